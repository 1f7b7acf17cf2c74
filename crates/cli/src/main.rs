//! The `tileproof` command.

mod atomic_file;
mod commands;
mod inputs;
mod key_args;
mod parallel;
mod policy_args;
mod read_args;
mod report;
mod terminal;
mod writing;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

/// Replays and verifies 2048 games, audits their logs and draws their boards.
#[derive(Parser)]
#[command(version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

const EXAMPLES: &str = "\
Examples:
  tileproof verify --ranked --single game.json   Is this high score real?
  tileproof verify logs/                         Does my engine keep the rules?
  tileproof docs --check docs/                   Are my diagrams true?";

/// The status of a usage error, and of anything that could not be read or written.
const TROUBLE: u8 = 2;

/// What a shell reports for a closed pipe. Not 0, since the work was left unfinished.
const CLOSED_PIPE: u8 = 141;

fn main() -> ExitCode {
    // Once glibc has freed a block this large, it stops handing each batch's memory back to the
    // kernel, only to fault it in again. The block is never touched, so it costs nothing.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(8 << 20)));
    Cli::parse().command.run().unwrap_or_else(|error| {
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
