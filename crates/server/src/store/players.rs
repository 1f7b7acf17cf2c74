//! Who owns which name.

use rusqlite::Connection;
use sha2::{Digest, Sha256};

use super::sql::Sql;
use crate::name;
use crate::refusal::{Code, Refusal, Result};

#[derive(Clone, Debug)]
pub(crate) struct Player {
    pub(crate) id: i64,
    pub(crate) name: String,
}

/// Gives a visitor a nickname that no other name could pass for.
pub(crate) fn claim(db: &Connection, name: &str, key: &str) -> Result<()> {
    let [looks, looks_lower] = name::looks(name);
    let alike = "SELECT id FROM players WHERE looks = ? OR looks_lower = ?";
    if db.first(alike, [looks, looks_lower], |_| Ok(()))?.is_some() {
        return Err(taken(name));
    }
    insert(db, name, Some(hash(key))).map(drop)
}

pub(crate) fn with_key(db: &Connection, key: &str) -> Result<Player> {
    let sql = "SELECT id, name FROM players WHERE key_hash = ?";
    db.first(sql, [hash(key)], |row| Ok(Player { id: row.get(0)?, name: row.get(1)? }))?
        .ok_or_else(|| Code::Unauthorized.because("this server does not know that key"))
}

/// One of the operator's own users, whose names the operator keeps apart.
pub(crate) fn of_operator(db: &Connection, name: &str) -> Result<Player> {
    let sql = "SELECT id, key_hash IS NOT NULL FROM players WHERE name = ?";
    let id = match db.first(sql, [name], |row| row.try_into())? {
        Some((_, true)) => return Err(taken(name)),
        Some((id, false)) => id,
        None => insert(db, name, None)?,
    };
    Ok(Player { id, name: name.to_owned() })
}

fn insert(db: &Connection, name: &str, key_hash: Option<[u8; 32]>) -> Result<i64> {
    let [looks, looks_lower] = name::looks(name);
    let sql = "INSERT INTO players (name, looks, looks_lower, key_hash) VALUES (?, ?, ?, ?)";
    db.run(sql, (name, looks, looks_lower, key_hash))?;
    Ok(db.last_insert_rowid())
}

fn hash(key: &str) -> [u8; 32] {
    Sha256::digest(key).into()
}

fn taken(name: &str) -> Refusal {
    Code::NameTaken.because(format_args!("the name {name:?}, or one that looks like it, is taken"))
}
