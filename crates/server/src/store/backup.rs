//! Making a backup, knowing one, and putting one in place.
//!
//! A database that a server has opened is in write-ahead mode for good, and a copy that `VACUUM INTO`
//! made is not. So the file's header tells them apart, before SQLite has touched it.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, ErrorCode};
use tempfile::NamedTempFile;

use super::file::{self, Cause, JOURNALS, at, with_ending};
use super::schema::{self, APPLICATION_ID};
use crate::error::ServerError;

/// Places in the header of an SQLite file.
const WRITE_VERSION_AT: usize = 18;
const APPLICATION_ID_AT: usize = 68;
const NOT_WRITE_AHEAD: u8 = 1;

/// Copies `database`, which a server may be using, to the new file `copy`.
pub fn back_up(database: &Path, copy: &Path) -> Result<(), ServerError> {
    let source = open_source(database)?;
    at(copy, || {
        draft(&source, copy)?.persist_noclobber(copy).map_err(|failure| failure.error)?;
        Ok(())
    })
}

/// Puts a copy of `backup` in the place of `database`, which no server may be using, and returns
/// where the file that was there now is. The next start closes the games that were open.
pub fn restore(backup: &Path, database: &Path) -> Result<Option<PathBuf>, ServerError> {
    let source = open_source(backup)?;
    at(backup, || check_whole(&source))?;
    at(database, || {
        let path = database.canonicalize().or_else(|_| std::path::absolute(database))?;
        let draft = draft(&source, &path)?;
        drop(source);
        let former = if path.exists() { Some(set_aside(&path)?) } else { None };
        for ending in JOURNALS {
            unless_missing(fs::remove_file(with_ending(&path, ending)))?;
        }
        draft.persist(&path).map_err(|failure| failure.error)?;
        Ok(former)
    })
}

/// Whether the file is a backup. If it is, a write-ahead log beside it is that of the database that
/// it replaced, which SQLite would fold into it, and is deleted.
pub(super) fn recognise(path: &Path) -> io::Result<bool> {
    let mut header = Vec::new();
    File::open(path)?
        .take((APPLICATION_ID_AT + APPLICATION_ID.len()) as u64)
        .read_to_end(&mut header)?;
    let is_backup = header.get(APPLICATION_ID_AT..) == Some(&APPLICATION_ID)
        && header[WRITE_VERSION_AT] == NOT_WRITE_AHEAD;
    if is_backup {
        unless_missing(fs::remove_file(with_ending(path, "-wal")))?;
        unless_missing(fs::remove_file(with_ending(path, "-shm")))?;
    }
    Ok(is_backup)
}

pub(super) fn check_whole(db: &Connection) -> Result<(), Cause> {
    let finding: String = db.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    if finding == "ok" { Ok(()) } else { Err(format!("it is damaged: {finding:?}").into()) }
}

fn open_source(path: &Path) -> Result<Connection, ServerError> {
    at(path, || {
        let db = file::open_for_reading(&path.canonicalize()?)?;
        if schema::version(&db)? == 0 { Err("it is empty".into()) } else { Ok(db) }
    })
}

/// A whole copy on disk, in the folder of `destination`.
fn draft(source: &Connection, destination: &Path) -> Result<NamedTempFile, Cause> {
    let destination = std::path::absolute(destination)?;
    let draft = NamedTempFile::new_in(destination.parent().ok_or("it is a folder")?)?;
    source.execute("VACUUM INTO ?", [draft.path().to_str().ok_or("the path is not UTF-8")?])?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

/// Gives the database and its journals a new name, unless a server has it open.
fn set_aside(path: &Path) -> Result<PathBuf, Cause> {
    recognise(path)?;
    let lock = || {
        let db = Connection::open(path)?;
        db.busy_timeout(Duration::ZERO)?;
        db.execute_batch("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
    };
    // Any other failure is damage, which is what a restore is for.
    if lock().is_err_and(|error| error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)) {
        return Err("it is in use; stop the server first".into());
    }
    let mut names = (1..=u32::MAX).map(|number| with_ending(path, &format!(".replaced-{number}")));
    let former = names.find(|name| !name.exists()).ok_or("there is no name left for it")?;
    for ending in [""].into_iter().chain(JOURNALS) {
        unless_missing(fs::rename(with_ending(path, ending), with_ending(&former, ending)))?;
    }
    Ok(former)
}

fn unless_missing(outcome: io::Result<()>) -> io::Result<()> {
    outcome.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
