//! The `tileproof` command.

mod atomic_file;
mod commands;
mod inputs;
mod key_args;
mod parallel;
mod policy_args;
mod read_args;
mod report;
mod setting_flags;
mod terminal;
mod writing;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

use crate::commands::Cli;
use crate::report::TROUBLE;

/// What a shell reports for a closed pipe. Not 0, since the work was left unfinished.
const CLOSED_PIPE: u8 = 141;

fn main() -> ExitCode {
    // Once glibc has freed a block this large, it stops handing each batch's memory back to the
    // kernel, only to fault it in again. The block is never touched, so it costs nothing.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(8 << 20)));
    Cli::parse().run().unwrap_or_else(|error| {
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
