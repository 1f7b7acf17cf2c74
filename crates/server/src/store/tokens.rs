//! Operators' tokens, which open the operator's routes and sign nothing.

use rusqlite::Connection;
use serde::Serialize;

use super::sql::Sql;
use crate::refusal::{Code, Result};
use crate::secret::hash;
use crate::time::Time;

#[derive(Serialize)]
pub(crate) struct Listed {
    name: String,
    created_at: Time,
}

pub(crate) fn add(db: &Connection, name: &str, token: &str, now: Time) -> Result<()> {
    let sql = "INSERT INTO tokens VALUES (?, ?, ?) ON CONFLICT DO NOTHING RETURNING 1";
    db.first(sql, (name, hash(token), now), |_| Ok(()))?
        .ok_or_else(|| Code::NameTaken.because("a token has that name; revoke it first"))
}

pub(crate) fn revoke(db: &Connection, name: &str) -> Result<()> {
    db.first("DELETE FROM tokens WHERE name = ? RETURNING 1", [name], |_| Ok(()))?
        .ok_or_else(|| Code::NotFound.because("there is no token of that name"))
}

pub(crate) fn name_of(db: &Connection, token: &str) -> Result<String> {
    db.first("SELECT name FROM tokens WHERE hash = ?", [hash(token)], |row| row.get(0))?
        .ok_or_else(|| Code::Unauthorized.because("that token is unknown, or was revoked"))
}

pub(crate) fn list(db: &Connection) -> Result<Vec<Listed>> {
    let sql = "SELECT name, created_at FROM tokens ORDER BY name";
    Ok(db.all(sql, [], |row| Ok(Listed { name: row.get(0)?, created_at: row.get(1)? }))?)
}
