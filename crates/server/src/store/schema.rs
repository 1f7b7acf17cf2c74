//! The versions of the database.

use rusqlite::Connection;

use super::file::Cause;
use super::{places, players};

/// `PRAGMA user_version` counts those that have run. A released one never changes.
const MIGRATIONS: [&str; 4] = [
    include_str!("001-first.sql"),
    include_str!("002-moderation.sql"),
    include_str!("003-freed-names.sql"),
    include_str!("004-results.sql"),
];
pub(super) const APPLICATION_ID: [u8; 4] = *b"2048";

/// The version of a database that is ours, or 0 for an empty one.
pub(super) fn version(db: &Connection) -> Result<usize, Cause> {
    let (id, version, is_empty): (i32, usize, bool) = db.query_row(
        "SELECT *, NOT EXISTS (SELECT * FROM sqlite_schema)
         FROM pragma_application_id, pragma_user_version",
        [],
        |row| row.try_into(),
    )?;
    let known = MIGRATIONS.len();
    if id.to_be_bytes() != APPLICATION_ID && !is_empty {
        Err("it is another program's database".into())
    } else if version > known {
        Err(format!(
            "a newer tileproof wrote it: found version {version}, expected at most {known}"
        ))?
    } else {
        Ok(version)
    }
}

pub(super) fn migrate(db: &Connection) -> Result<(), Cause> {
    let pending = &MIGRATIONS[version(db)?..];
    if pending.is_empty() {
        return Ok(());
    }
    // A million entries are ranked in memory, and not through the disk. `go_live` lowers it again.
    db.execute_batch("PRAGMA cache_size = -512000")?;
    for migration in pending {
        db.execute_batch(migration)?;
    }
    // What follows from other rows is worked out anew, so that no migration holds a copy of the rules.
    players::refresh_looks(db)?;
    places::rebuild(db)?;
    db.pragma_update(None, "application_id", i32::from_be_bytes(APPLICATION_ID))?;
    Ok(db.pragma_update(None, "user_version", MIGRATIONS.len())?)
}
