//! The luck and the pace of each entry, which only the operator sees.

use rusqlite::Connection;
use serde_json::{Value, json};
use tileproof_analysis::Luck;

use super::entries;
use super::sql::Sql;
use crate::refusal::{Refusal, Result};

/// The last entry that was audited. All before it were too.
pub(crate) fn latest(db: &Connection) -> Result<i64> {
    Ok(db.number("SELECT entry FROM audits ORDER BY entry DESC LIMIT 1", [])?)
}

/// Stores the audit, unless the entry was removed meanwhile.
pub(crate) fn add(db: &Connection, entry: i64, luck: &Luck) -> Result<()> {
    let sql = "INSERT OR IGNORE INTO audits (entry, flagged, luck)
               SELECT id, ? OR inhuman_pace IS NOT NULL, ? FROM entries WHERE id = ?";
    Ok(db.run(sql, (luck.is_flagged(), json!(luck).to_string(), entry))?)
}

/// Has the audit flag an entry for its pace, unless its challenge is open to bots.
pub(super) fn add_inhuman_pace(db: &Connection, entry: i64, pace: f64) -> Result<()> {
    let sql = "UPDATE entries SET inhuman_pace = ?
               WHERE id = ? AND NOT (SELECT bots FROM leaderboards WHERE leaderboards.id = leaderboard)";
    Ok(db.run(sql, (pace, entry))?)
}

/// The `luck` object of `tileproof audit`, or null while the audit is pending, and whether the
/// operator has cleared its flag.
pub(crate) fn of(db: &Connection, entry: i64) -> Result<(Value, bool)> {
    let sql = "SELECT luck, cleared FROM audits WHERE entry = ?";
    match db.first(sql, [entry], |row| <(String, bool)>::try_from(row))? {
        Some((luck, is_cleared)) => Ok((luck.parse().map_err(Refusal::internal)?, is_cleared)),
        None => Ok((Value::Null, false)),
    }
}

/// How far the audit is behind, in entries, counting any that were removed in between.
pub(crate) fn pending(db: &Connection) -> Result<i64> {
    Ok((entries::last(db)? - latest(db)?).max(0))
}
