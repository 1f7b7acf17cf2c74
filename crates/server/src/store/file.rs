//! The database as files, and connections to it.

use std::error::Error;
use std::fs::OpenOptions;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, OpenFlags};

use crate::error::ServerError;

/// The endings of the files that SQLite keeps beside a database.
pub(super) const JOURNALS: [&str; 3] = ["-wal", "-shm", "-journal"];

pub(super) type Cause = Box<dyn Error + Send + Sync>;

pub(super) fn at<T>(
    path: &Path,
    work: impl FnOnce() -> Result<T, Cause>,
) -> Result<T, ServerError> {
    work().map_err(|source| ServerError::Database { path: path.to_owned(), source })
}

pub(super) fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

/// The real path, beside which SQLite keeps its journals, and which it cannot take for a URI.
pub(super) fn find_or_create(path: &Path) -> io::Result<PathBuf> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    match options.write(true).create_new(true).open(path) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
        _ => path.canonicalize(),
    }
}

pub(super) fn open_for_writing(path: &Path) -> rusqlite::Result<Connection> {
    let db = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    // With less than FULL, and on macOS `fullfsync`, a power cut could take back a move whose tile
    // was already shown. Without `secure_delete`, an erased player would stay in the free pages.
    db.execute_batch(
        "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON;
         PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY",
    )?;
    Ok(db)
}

pub(super) fn open_for_reading(path: &Path) -> rusqlite::Result<Connection> {
    connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY)
}

/// Starts the write-ahead log, from when on the file is no backup.
pub(super) fn go_live(db: &Connection, path: &Path) -> rusqlite::Result<()> {
    // They hold the seeds of games in play.
    make_private(path);
    for ending in JOURNALS {
        make_private(&with_ending(path, ending));
    }
    db.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA cache_size = -32000; PRAGMA wal_autocheckpoint = 4000",
    )?;
    // Only a connection that has used the log folds it into the file when it closes.
    db.execute_batch("BEGIN IMMEDIATE; COMMIT")
}

/// Moves all of the write-ahead log into the file, and empties it. False if a reader still needs it.
pub(super) fn empty_log(path: &Path) -> rusqlite::Result<bool> {
    /// Emptying holds up every write while it waits for readers.
    const LONGEST_WAIT: Duration = Duration::from_millis(20);
    let db = open_for_writing(path)?;
    db.busy_timeout(LONGEST_WAIT)?;
    // SQLite tells of a blocked checkpoint in its row, and not by an error.
    let is_complete = |sql| -> rusqlite::Result<bool> {
        let (is_blocked, pages, moved): (bool, i64, i64) =
            db.query_row(sql, [], |row| row.try_into())?;
        Ok(!is_blocked && pages == moved)
    };
    Ok(is_complete("PRAGMA wal_checkpoint(PASSIVE)")?
        && is_complete("PRAGMA wal_checkpoint(TRUNCATE)")?)
}

/// On Unix, makes a file that holds secrets its owner's alone. Where that is not allowed, as on a
/// read-only mount, it logs a warning.
pub fn make_private(path: &Path) {
    #[cfg(unix)]
    if let Ok(found) = path.metadata() {
        use std::os::unix::fs::PermissionsExt;
        let mode = found.permissions().mode();
        if found.is_file()
            && mode & 0o077 != 0
            && let Err(error) =
                std::fs::set_permissions(path, PermissionsExt::from_mode(mode & 0o700))
        {
            tracing::warn!(?path, %error, "others may read a file of secrets");
        }
    }
    #[cfg(not(unix))]
    let _ = path;
}

fn connect(path: &Path, access: OpenFlags) -> rusqlite::Result<Connection> {
    let db = Connection::open_with_flags(path, access | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    db.set_prepared_statement_cache_capacity(128);
    Ok(db)
}
