//! The `tileproof` command.

mod atomic_file;
mod columns;
mod commands;
mod guard;
mod inputs;
mod key_args;
mod parallel;
mod policy_args;
mod read_args;
mod report;
mod setting_flags;
mod signals;
mod solutions;
mod streams;
mod terminal;
mod writing;

use std::io::ErrorKind;
use std::process::ExitCode;

use anyhow::{bail, ensure};
use clap::Parser;
use tileproof_record::holds_key;

use crate::commands::Cli;
use crate::report::TROUBLE;

/// What a shell reports for a closed pipe. Not 0, since the work was left unfinished.
const CLOSED_PIPE: u8 = 141;

fn main() -> ExitCode {
    // Once glibc has freed a block this large, it stops handing each batch's memory back to the
    // kernel, only to fault it in again. The block is never touched, so it costs nothing.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(8 << 20)));
    arguments().and_then(Cli::run).unwrap_or_else(|error| {
        let kind = error.chain().find_map(|cause| {
            let in_json = || cause.downcast_ref::<serde_json::Error>()?.io_error_kind();
            cause.downcast_ref::<std::io::Error>().map(std::io::Error::kind).or_else(in_json)
        });
        if kind == Some(ErrorKind::BrokenPipe) {
            return CLOSED_PIPE.into();
        }
        terminal::error(format_args!("{error:#}"));
        TROUBLE.into()
    })
}

/// Reads the command line, which messages and reports may quote.
fn arguments() -> anyhow::Result<Cli> {
    let words = Vec::from_iter(std::env::args_os().map(|word| word.to_string_lossy().into_owned()));
    ensure!(
        !words.iter().any(|word| holds_key(word)),
        "found a secret key among the arguments; a key goes in TILEPROOF_KEY, or in the file that \
         --key-file names"
    );
    match Cli::try_parse() {
        Ok(cli) => Ok(cli),
        Err(error)
            if error.use_stderr() && words.iter().any(|word| word.contains(['\r', '\n'])) =>
        {
            bail!("{}", error.to_string().trim_start_matches("error: ").trim_end())
        }
        Err(error) => error.exit(),
    }
}
