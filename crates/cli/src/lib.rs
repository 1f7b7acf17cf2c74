//! The `tileproof` command, for its binary and its Python package. The library for Rust programs is
//! `tileproof-verify`.

mod atomic_file;
mod columns;
mod commands;
mod guard;
mod inputs;
mod key_args;
mod key_file;
mod parallel;
mod policy_args;
mod read_args;
mod report;
mod setting_flags;
mod signals;
mod solutions;
mod streams;
mod terminal;
mod values;
mod web_page;
mod writing;

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{bail, ensure};
use clap::Parser;
use tileproof_record::{holds_key, may_be_bare_key};
use tileproof_verify::{Run, Verdict};

use crate::commands::Cli;
use crate::report::ERROR_STATUS;

/// What a shell reports for a closed pipe. Not 0, since the work was left unfinished.
const CLOSED_PIPE: u8 = 141;

/// Runs the command with these arguments, the first of which is its name.
pub fn run(words: Vec<OsString>) -> ExitCode {
    // Once glibc has freed a block this large, it stops handing each batch's memory back to the
    // kernel, only to fault it in again. The block is never touched, so it costs nothing.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(8 << 20)));
    signals::survive_size_limit();
    arguments(words).and_then(|cli| cli.command.run()).unwrap_or_else(|error| {
        let kind = error.chain().find_map(|cause| {
            let in_json = || cause.downcast_ref::<serde_json::Error>()?.io_error_kind();
            cause.downcast_ref::<std::io::Error>().map(std::io::Error::kind).or_else(in_json)
        });
        if kind == Some(ErrorKind::BrokenPipe) {
            return CLOSED_PIPE.into();
        }
        terminal::error(format_args!("{error:#}"));
        ERROR_STATUS.into()
    })
}

/// Adds the games at and under `paths` to `run`, as `tileproof verify` does.
pub fn verify(paths: &[PathBuf], run: &mut Run) -> anyhow::Result<Vec<Verdict>> {
    let blank = run.clone();
    let mut verdicts = Vec::new();
    let mut options = run.verifier().policy().read_options();
    options.attachments = Some(inputs::read_attachment);
    let threads = parallel::JobsArg::default().threads();
    let settle = |batch| {
        verdicts.extend(run.add_all(batch));
        Ok(())
    };
    let inputs = inputs::Inputs::new(paths, options)?;
    inputs.process(threads, |entries| blank.verify_without_counting(&entries), settle)?.add_to(run);
    Ok(verdicts)
}

/// Reads the command line, which messages and reports may quote.
fn arguments(given: Vec<OsString>) -> anyhow::Result<Cli> {
    let words = Vec::from_iter(given.iter().map(|word| word.to_string_lossy()));
    ensure!(
        !words.iter().any(|word| holds_key(word)),
        "found a secret key among the arguments; a key goes in TILEPROOF_KEY, or in the file that \
         --key-file names"
    );
    let has_line_break = words.iter().any(|word| word.contains(['\r', '\n']));
    let bare_key = words.iter().flat_map(|word| word.split('=')).find(|word| may_be_bare_key(word));
    match Cli::try_parse_from(&given) {
        Ok(cli) => Ok(cli),
        Err(error) if error.use_stderr() && (has_line_break || bare_key.is_some()) => {
            let mut message = error.to_string();
            if let Some(digits) = bare_key {
                message = message.replace(digits, "[secret]");
            }
            bail!("{}", message.trim_start_matches("error: ").trim_end())
        }
        Err(error) => error.exit(),
    }
}
