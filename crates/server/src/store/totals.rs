//! Figures of the database as a whole, for monitoring.

use rusqlite::Connection;

use super::sql::Sql;
use crate::refusal::Result;

pub(crate) struct Totals {
    pub(crate) entries: i64,
    pub(crate) flags: i64,
    pub(crate) open_games: i64,
    pub(crate) bytes: i64,
}

pub(crate) fn read(db: &Connection) -> Result<Totals> {
    let flags = "SELECT count(*) FROM audits
                 CROSS JOIN entries ON entries.id = entry CROSS JOIN players ON players.id = player
                 WHERE flagged AND NOT cleared AND hidden IS NULL AND NOT banned";
    let bytes = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
    Ok(Totals {
        entries: db.number("SELECT seq FROM sqlite_sequence WHERE name = 'entries'", [])?,
        flags: db.number(flags, [])?,
        open_games: db.number("SELECT count(*) FROM games WHERE due_at IS NOT NULL", [])?,
        bytes: db.number(bytes, [])?,
    })
}
