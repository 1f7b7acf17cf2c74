//! The luck of each entry, which only the operator sees.

use rusqlite::Connection;
use serde_json::{Value, json};
use tileproof_analysis::Luck;

use super::sql::Sql;
use crate::refusal::{Refusal, Result};

/// The last entry that was audited. All before it were too.
pub(crate) fn latest(db: &Connection) -> Result<i64> {
    let sql = "SELECT entry FROM audits ORDER BY entry DESC LIMIT 1";
    Ok(db.first(sql, [], |row| row.get(0))?.unwrap_or(0))
}

/// Stores the audit, unless the entry was removed meanwhile.
pub(crate) fn add(db: &Connection, entry: i64, luck: &Luck) -> Result<()> {
    let sql = "INSERT OR IGNORE INTO audits SELECT id, ?, ? FROM entries WHERE id = ?";
    Ok(db.run(sql, (luck.is_flagged(), json!(luck).to_string(), entry))?)
}

/// The `luck` object of `tileproof audit`, or null while the audit is pending.
pub(crate) fn luck(db: &Connection, entry: i64) -> Result<Value> {
    let text = db.first("SELECT luck FROM audits WHERE entry = ?", [entry], |row| row.get(0))?;
    text.map_or(Ok(Value::Null), |text: String| text.parse().map_err(Refusal::internal))
}

/// The latest flagged entries before `after`: all, or one player's.
pub(crate) fn flagged(
    db: &Connection,
    player: Option<&str>,
    after: i64,
    limit: usize,
) -> Result<Vec<i64>> {
    let sql = "SELECT entry FROM audits
               CROSS JOIN entries ON entries.id = entry CROSS JOIN players ON players.id = player
               WHERE flagged AND entry < ?2 AND (?1 IS NULL OR name = ?1)
               ORDER BY entry DESC LIMIT ?3";
    Ok(db.all(sql, (player, after, limit), |row| row.get(0))?)
}

/// How far the audit is behind, in entries, counting any that were removed in between.
pub(crate) fn pending(db: &Connection) -> Result<i64> {
    let last = db.first("SELECT id FROM entries ORDER BY id DESC LIMIT 1", [], |row| row.get(0))?;
    Ok(last.unwrap_or(0) - latest(db)?)
}
