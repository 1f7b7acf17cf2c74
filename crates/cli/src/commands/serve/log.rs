//! The server's log, on standard error.

use clap::ValueEnum;
use tracing::Level;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// Lines beyond these are dropped, so that a log that nobody reads cannot stall the server.
const MOST_WAITING_LINES: usize = 16_384;

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum LogFormat {
    Text,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum LogLevel {
    /// The server's own failures
    Error,
    /// Also refusals and operators' actions
    Warn,
    /// Also every other request
    Info,
}

/// Logs until the guard is dropped. That the server starts and stops is told at any detail.
pub(super) fn start(format: LogFormat, detail: LogLevel) -> WorkerGuard {
    let (writer, guard) = NonBlockingBuilder::default()
        .buffered_lines_limit(MOST_WAITING_LINES)
        .finish(std::io::stderr());
    let lines = tracing_subscriber::fmt::layer().with_target(false).with_writer(writer);
    let lines = match format {
        LogFormat::Text => lines.boxed(),
        LogFormat::Json => lines.json().flatten_event(true).boxed(),
    };
    let level = match detail {
        LogLevel::Error => Level::ERROR,
        LogLevel::Warn => Level::WARN,
        LogLevel::Info => Level::INFO,
    };
    let filter = Targets::new().with_target("tileproof_server", level).with_default(Level::INFO);
    tracing_subscriber::registry().with(lines).with(filter).init();
    guard
}
