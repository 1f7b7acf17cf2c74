//! Opening, migrating and copying the database file.

use std::error::Error;
use std::fs::OpenOptions;
use std::io::ErrorKind;
use std::path::Path;

use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use crate::ServerError;

/// `PRAGMA user_version` counts those that have run. A released one never changes.
const MIGRATIONS: [&str; 1] = [include_str!("001-first.sql")];
const APPLICATION_ID: u32 = u32::from_be_bytes(*b"2048");

type Cause = Box<dyn Error + Send + Sync>;

pub(super) fn open_for_writing(path: &Path) -> Result<Connection, ServerError> {
    at(path, || {
        match create_private(path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            created => created?,
        }
        let mut db = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        migrate(&mut db)?;
        // With less than FULL, a power cut could take back a move whose tile was already shown.
        db.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;
             PRAGMA temp_store = MEMORY; PRAGMA cache_size = -32000; PRAGMA wal_autocheckpoint = 4000",
        )?;
        // Only a connection that has used the log folds it into the file when it closes.
        db.execute_batch("BEGIN IMMEDIATE; COMMIT")?;
        Ok(db)
    })
}

pub(super) fn open_for_reading(path: &Path) -> Result<Connection, ServerError> {
    at(path, || {
        // The system says better than SQLite why a file cannot be opened.
        path.metadata()?;
        Ok(connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?)
    })
}

/// Copies `database`, which a server may be using, to the new file `copy`.
pub fn back_up(database: &Path, copy: &Path) -> Result<(), ServerError> {
    let db = open_for_reading(database)?;
    at(copy, || {
        let folder =
            copy.parent().filter(|folder| *folder != Path::new("")).unwrap_or(".".as_ref());
        let draft = tempfile::NamedTempFile::new_in(folder)?;
        db.execute("VACUUM INTO ?", [draft.path().to_str().ok_or("the path is not UTF-8")?])?;
        draft.as_file().sync_all()?;
        draft.persist_noclobber(copy).map_err(|failure| failure.error)?;
        Ok(())
    })
}

fn at<T>(path: &Path, work: impl FnOnce() -> Result<T, Cause>) -> Result<T, ServerError> {
    work().map_err(|source| ServerError::Database { path: path.to_owned(), source })
}

/// The file holds the seeds of games in play, so only its owner may read it.
fn create_private(path: &Path) -> std::io::Result<()> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path).map(drop)
}

fn connect(path: &Path, access: OpenFlags) -> rusqlite::Result<Connection> {
    let db = Connection::open_with_flags(path, access | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    db.set_prepared_statement_cache_capacity(64);
    Ok(db)
}

fn migrate(db: &mut Connection) -> Result<(), Cause> {
    let change = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let (id, version, is_empty): (i64, usize, bool) = change.query_row(
        "SELECT *, NOT EXISTS (SELECT * FROM sqlite_schema)
         FROM pragma_application_id, pragma_user_version",
        [],
        |row| row.try_into(),
    )?;
    if id != i64::from(APPLICATION_ID) && !is_empty {
        return Err("it is another program's database".into());
    }
    let known = MIGRATIONS.len();
    let pending = MIGRATIONS.get(version..).ok_or_else(|| {
        format!("a newer tileproof wrote it: found version {version}, expected at most {known}")
    })?;
    pending.iter().try_for_each(|migration| change.execute_batch(migration))?;
    change.pragma_update(None, "application_id", APPLICATION_ID)?;
    change.pragma_update(None, "user_version", known)?;
    Ok(change.commit()?)
}
