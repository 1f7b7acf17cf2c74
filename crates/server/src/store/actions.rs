//! The record of what operators did.

use rusqlite::{Connection, Row};
use serde::Serialize;

use super::sql::Sql;
use crate::refusal::Result;
use crate::time::Time;

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Action {
    pub(crate) action: String,
    pub(crate) player: Option<String>,
    pub(crate) entry: Option<i64>,
    /// A challenge, a token, a reserved name or a player's former name.
    pub(crate) subject: Option<String>,
    pub(crate) reason: Option<String>,
}

impl Action {
    pub(crate) fn new(action: &str) -> Self {
        Self { action: action.to_owned(), ..Self::default() }
    }

    pub(crate) fn on(action: &str, subject: &str) -> Self {
        Self { subject: Some(subject.to_owned()), ..Self::new(action) }
    }
}

#[derive(Serialize)]
pub(crate) struct Recorded {
    pub(crate) number: i64,
    at: Time,
    operator: String,
    #[serde(flatten)]
    pub(crate) action: Action,
}

pub(crate) fn add(db: &Connection, operator: &str, action: &Action, now: Time) -> Result<()> {
    let Action { action, player, entry, subject, reason } = action;
    let sql = "INSERT INTO actions (at, operator, action, player, entry, subject, reason)
               VALUES (?, ?, ?, (SELECT id FROM players WHERE name = ?), ?, ?, ?)";
    Ok(db.run(sql, (now, operator, action, player, entry, subject, reason))?)
}

/// The latest actions before `after`.
pub(crate) fn latest(db: &Connection, after: i64, limit: usize) -> Result<Vec<Recorded>> {
    let sql = "SELECT actions.*, name FROM actions LEFT JOIN players ON players.id = player
               WHERE actions.id < ? ORDER BY actions.id DESC LIMIT ?";
    Ok(db.all(sql, (after, limit), read)?)
}

fn read(row: &Row<'_>) -> rusqlite::Result<Recorded> {
    Ok(Recorded {
        number: row.get("id")?,
        at: row.get("at")?,
        operator: row.get("operator")?,
        action: Action {
            action: row.get("action")?,
            player: row.get("name")?,
            entry: row.get("entry")?,
            subject: row.get("subject")?,
            reason: row.get("reason")?,
        },
    })
}
