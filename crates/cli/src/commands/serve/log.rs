//! The server's log, on standard error.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use clap::ValueEnum;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// Lines beyond these are dropped, so that a log that nobody reads cannot stall the server.
const MOST_WAITING_LINES: usize = 16_384;
/// How long the last lines get to be read.
const LAST_WAIT: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Detail {
    /// The server's own failures
    Error,
    /// Also refusals and operators' actions
    Warn,
    /// Also every other request
    Info,
}

/// The lines that wait to be written. `None` ends the log.
struct Queue(SyncSender<Option<Vec<u8>>>);

impl Write for &Queue {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let _ = self.0.try_send(Some(line.into()));
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) struct Guard {
    queue: Arc<Queue>,
    /// Disconnects once the last line is written.
    ended: Receiver<()>,
}

impl Drop for Guard {
    fn drop(&mut self) {
        let _ = self.queue.0.try_send(None);
        let _ = self.ended.recv_timeout(LAST_WAIT);
    }
}

/// Logs until the guard is dropped. That the server starts and stops is told at any detail.
pub(super) fn start(format: Format, detail: Detail) -> io::Result<Guard> {
    let (queue, waiting) = mpsc::sync_channel(MOST_WAITING_LINES);
    let queue = Arc::new(Queue(queue));
    let (is_writing, ended) = mpsc::channel();
    std::thread::Builder::new().spawn(move || {
        while let Ok(Some(line)) = waiting.recv() {
            let _ = io::stderr().write_all(&line);
        }
        drop(is_writing);
    })?;

    let lines = tracing_subscriber::fmt::layer().with_target(false).with_writer(queue.clone());
    let lines = match format {
        Format::Text => lines.boxed(),
        Format::Json => lines.json().flatten_event(true).boxed(),
    };
    let level = match detail {
        Detail::Error => Level::ERROR,
        Detail::Warn => Level::WARN,
        Detail::Info => Level::INFO,
    };
    let filter = Targets::new().with_target("tileproof_server", level).with_default(Level::INFO);
    tracing_subscriber::registry().with(lines).with(filter).init();
    Ok(Guard { queue, ended })
}
