//! The SQLite file, which holds all the state there is.
//!
//! The other modules here are functions of a connection, to be called through [`Store::read`] or
//! [`Store::write`].

pub(crate) mod attempts;
pub(crate) mod audits;
pub(crate) mod challenges;
pub(crate) mod entries;
mod file;
pub(crate) mod games;
pub(crate) mod leaderboards;
pub(crate) mod players;
mod sql;
mod writer;

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use rusqlite::Connection;
use tokio::sync::Semaphore;

pub use self::file::back_up;
use self::writer::Writer;
use crate::ServerError;
use crate::refusal::{Refusal, Result};

const READERS: usize = 4;

pub(crate) struct Store {
    readers: Arc<Mutex<Vec<Connection>>>,
    free_readers: Arc<Semaphore>,
    // Dropped last, so that its connection folds the write-ahead log into the file.
    writer: Writer,
}

impl Store {
    pub(crate) fn open(path: &Path) -> Result<Self, ServerError> {
        let writer = Writer::start(file::open_for_writing(path)?);
        let readers: Result<_, _> = (0..READERS).map(|_| file::open_for_reading(path)).collect();
        let free_readers = Arc::new(Semaphore::new(READERS));
        Ok(Self { readers: Arc::new(Mutex::new(readers?)), free_readers, writer })
    }

    /// Runs `job` on one snapshot of what is committed.
    pub(crate) async fn read<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let readers = Arc::clone(&self.readers);
        crate::app::in_turn(&self.free_readers, move || {
            let lock = || readers.lock().unwrap_or_else(PoisonError::into_inner);
            let mut db = lock().pop().ok_or_else(|| Refusal::internal("a reader was lost"))?;
            let result = db.transaction().map_err(Refusal::from).and_then(|view| job(&view));
            lock().push(db);
            result
        })
        .await
    }

    /// Runs `job` alone, and returns once its changes are on disk. If it fails it changes nothing.
    pub(crate) async fn write<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.writer.run(job).await
    }
}
