//! The SQLite file, which holds all the state there is.
//!
//! The public modules here are functions of a connection, to be called through [`Store::read`] or
//! [`Store::write`].

pub(crate) mod actions;
pub(crate) mod attempts;
pub(crate) mod audits;
mod backup;
pub(crate) mod challenges;
pub(crate) mod closing;
pub(crate) mod entries;
pub(crate) mod export;
mod file;
mod fingerprints;
pub(crate) mod games;
pub(crate) mod leaderboards;
pub(crate) mod moderation;
mod places;
pub(crate) mod players;
pub(crate) mod results;
mod schema;
pub(crate) mod shared_seeds;
mod sql;
pub(crate) mod tokens;
pub(crate) mod totals;
mod writer;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use rusqlite::{Connection, TransactionBehavior};
use tileproof_verify::ticket::Keys;

pub use self::backup::{back_up, restore};
pub use self::file::make_private;
use self::sql::Sql;
use self::writer::Writer;
use crate::error::ServerError;
use crate::fair_semaphore::FairSemaphore;
use crate::refusal::{Code, Refusal, Result};
use crate::time::Time;

const READERS: usize = 4;
/// The writes that may wait for the writer, in all and from one address.
const WRITES: usize = 4096;
const SHARE_OF_WRITES: usize = 64;
/// More than an ordinary write needs.
const LARGE_PROBE_BYTES: usize = 256 << 10;

pub(crate) struct Store {
    path: PathBuf,
    readers: Arc<Mutex<Vec<Connection>>>,
    reads: FairSemaphore,
    writes: FairSemaphore,
    /// Whether a write has failed since the last probe that passed.
    has_failed: AtomicBool,
    /// Whether the write-ahead log may hold something that was erased.
    has_erasure_in_log: tokio::sync::Mutex<bool>,
    // Dropped last, so that its connection folds the write-ahead log into the file.
    writer: Writer,
}

impl Store {
    /// Creates or migrates the database. One that is refused is left as it was.
    pub(crate) fn open(
        database: &Path,
        keys: &Keys,
        accept_new_key: bool,
        now: Time,
    ) -> Result<Self, ServerError> {
        file::at(database, || {
            let path = file::find_or_create(database)?;
            let is_backup = backup::recognise(&path)?;
            let mut db = file::open_for_writing(&path)?;
            let change = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
            if is_backup {
                backup::check_whole(&change)?;
            }
            schema::migrate(&change)?;
            fingerprints::admit(&change, keys, accept_new_key)?;
            if is_backup {
                closing::after_restore(&change, keys, now)?;
            }
            change.commit()?;
            file::go_live(&db, &path)?;
            let readers = (0..READERS).map(|_| file::open_for_reading(&path));
            Ok(Self {
                readers: Arc::new(Mutex::new(readers.collect::<Result<_, _>>()?)),
                reads: FairSemaphore::new(READERS, READERS / 2),
                writes: FairSemaphore::new(WRITES, SHARE_OF_WRITES),
                has_failed: AtomicBool::new(false),
                // The last run may have stopped before it could finish one.
                has_erasure_in_log: true.into(),
                writer: Writer::start(db),
                path,
            })
        })
    }

    /// Runs `job` on one snapshot of what is committed.
    pub(crate) async fn read<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let readers = Arc::clone(&self.readers);
        let read = move || {
            let lock = || readers.lock().unwrap_or_else(PoisonError::into_inner);
            let mut db = lock().pop().ok_or_else(|| Refusal::internal("a reader was lost"))?;
            let result = db.transaction().map_err(Refusal::from).and_then(|view| job(&view));
            lock().push(db);
            result
        };
        self.reads.run(read).await
    }

    /// Runs `job` alone, and returns once its changes are on disk. If it fails it changes nothing.
    pub(crate) async fn write<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let turn = self.writes.take().await?;
        let result = self.writer.run(|db| turn.spend(|| job(db))).await;
        if result.as_ref().is_err_and(|refusal| refusal.code() == Code::Internal) {
            self.has_failed.store(true, Relaxed);
        }
        result
    }

    /// Makes a write that matters to nobody. After a failure it is a large one, since a full disk
    /// may still have room for a small one.
    pub(crate) async fn probe(&self) -> Result<()> {
        let has_failed = self.has_failed.load(Relaxed);
        let bytes = if has_failed { LARGE_PROBE_BYTES } else { 16 };
        let sql = "REPLACE INTO probe VALUES (1, randomblob(?))";
        self.write(move |db| Ok(db.run(sql, [bytes])?)).await?;
        if has_failed {
            self.has_failed.store(false, Relaxed);
        }
        Ok(())
    }

    /// Says that something was erased, and so must leave the write-ahead log too.
    pub(crate) async fn note_erasure(&self) {
        *self.has_erasure_in_log.lock().await = true;
    }

    /// Empties the write-ahead log if it may hold what was erased. False if a reader still needs it.
    pub(crate) async fn finish_erasures(&self) -> Result<bool> {
        let mut is_due = self.has_erasure_in_log.lock().await;
        if *is_due {
            let path = self.path.clone();
            *is_due = !tokio::task::spawn_blocking(move || file::empty_log(&path))
                .await
                .map_err(Refusal::internal)??;
        }
        Ok(!*is_due)
    }
}
