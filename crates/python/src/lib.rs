//! The module `tileproof._native`. The Python beside it gives each call its signature and its types.

#![cfg(feature = "extension")]

mod diagram;
mod error;
mod game;
mod judge;
mod monitor;
mod policy;
mod report;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use pyo3::prelude::*;

/// Runs the `tileproof` command, and gives its exit status.
#[pyfunction]
fn run(py: Python<'_>, words: Vec<OsString>) -> u8 {
    let status = py.detach(|| tileproof_cli::run(words));
    let _ = std::io::stdout().flush();
    // An `ExitCode` does not tell its number.
    (0..u8::MAX).find(|&number| ExitCode::from(number) == status).unwrap_or(u8::MAX)
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::diagram::{render_board, render_replay};
    #[pymodule_export]
    use super::game::Game;
    #[pymodule_export]
    use super::judge::{check, test_engine, test_play, verify_bytes, verify_paths};
    #[pymodule_export]
    use super::monitor::Monitor;
    #[pymodule_export]
    use super::policy::Policy;
    #[pymodule_export]
    use super::report::{Report, restore};
    #[pymodule_export]
    use super::run;
}
