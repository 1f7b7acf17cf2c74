//! Who owns which name.

use rusqlite::{Connection, Row};

use super::sql::Sql;
use crate::name;
use crate::refusal::{Code, Refusal, Result};
use crate::secret::hash;

#[derive(Clone, Debug)]
pub(crate) struct Player {
    pub(crate) id: i64,
    pub(crate) name: String,
    /// Whether they claimed a nickname, and are not one of the operator's own users.
    pub(crate) is_visitor: bool,
    pub(crate) is_banned: bool,
}

impl Player {
    /// From the columns `player`, `name`, `key_hash` and `banned`.
    pub(super) fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get("player")?,
            name: row.get("name")?,
            is_visitor: row.get_ref("key_hash")?.as_blob_or_null()?.is_some(),
            is_banned: row.get("banned")?,
        })
    }

    pub(crate) fn require_not_banned(&self) -> Result<()> {
        let message = "the operator has banned this player";
        if self.is_banned { Err(Code::PlayerBanned.because(message)) } else { Ok(()) }
    }
}

/// The player with this key, who is given the nickname if the key is new and no other name could
/// pass for it.
pub(crate) fn claim(db: &Connection, name: &str, key: &str) -> Result<Player> {
    if let Some(earlier) = find_by_key(db, key)? {
        return Ok(earlier);
    }
    let [looks, looks_lower] = name::looks(name);
    let sql = "SELECT 1 FROM reserved_names WHERE looks IN (?1, ?2) OR looks_lower IN (?1, ?2)";
    if db.first(sql, (looks, looks_lower), |_| Ok(()))?.is_some() {
        return Err(taken(name));
    }
    require_unlike_others(db, name, None)?;
    insert(db, name, Some(hash(key)))
}

pub(crate) fn with_key(db: &Connection, key: &str) -> Result<Player> {
    find_by_key(db, key)?
        .ok_or_else(|| Code::Unauthorized.because("this server does not know that key"))
}

pub(crate) fn named(db: &Connection, name: &str) -> Result<Player> {
    find(db, name)?.ok_or_else(|| Code::NotFound.because("there is no player of that name"))
}

/// One of the operator's own users, whose names the operator keeps apart.
pub(crate) fn of_operator(db: &Connection, name: &str) -> Result<Player> {
    match find(db, name)? {
        Some(player) if player.is_visitor => Err(taken(name)),
        Some(player) => Ok(player),
        None => name::check(name).and_then(|()| insert(db, name, None)),
    }
}

pub(crate) fn banned(db: &Connection) -> Result<Vec<String>> {
    Ok(db.all("SELECT name FROM players WHERE banned ORDER BY name", [], |row| row.get(0))?)
}

/// The names with a part that looks like `text`, the shortest first.
pub(crate) fn search(db: &Connection, text: &str, limit: usize) -> Result<Vec<String>> {
    let [looks, looks_lower] = name::looks(text);
    let sql = "SELECT name FROM players WHERE instr(looks, ?) OR instr(looks_lower, ?)
               ORDER BY name != ?, length(name), name LIMIT ?";
    Ok(db.all(sql, (looks, looks_lower, text, limit), |row| row.get(0))?)
}

/// Why a player is banned. Only an operator is told a reason that was given before reasons were public.
pub(crate) fn ban_reason(
    db: &Connection,
    player: &Player,
    is_for_operator: bool,
) -> Result<Option<String>> {
    let sql = "SELECT coalesce(public_reason, (SELECT reason FROM actions
               WHERE ?1 AND player = ?2 AND action = 'ban' ORDER BY id DESC LIMIT 1))
               FROM players WHERE id = ?2 AND banned";
    Ok(db.number(sql, (is_for_operator, player.id))?)
}

pub(crate) fn reserve(db: &Connection, name: &str) -> Result<()> {
    let [looks, looks_lower] = name::looks(name);
    Ok(db.run("REPLACE INTO reserved_names VALUES (?, ?, ?)", (name, looks, looks_lower))?)
}

pub(crate) fn release(db: &Connection, name: &str) -> Result<()> {
    db.first("DELETE FROM reserved_names WHERE name = ? RETURNING 1", [name], |_| Ok(()))?
        .ok_or_else(|| Code::NotFound.because("that name is not reserved"))
}

pub(crate) fn reserved(db: &Connection) -> Result<Vec<String>> {
    Ok(db.all("SELECT name FROM reserved_names ORDER BY name", [], |row| row.get(0))?)
}

pub(super) fn rename(db: &Connection, player: i64, name: &str) -> Result<()> {
    name::check(name)?;
    require_unlike_others(db, name, Some(player))?;
    set_name(db, player, name)
}

pub(super) fn refresh_looks(db: &Connection) -> Result<()> {
    let sql = "SELECT id, name FROM players";
    for (id, name) in db.all(sql, [], |row| <(_, String)>::try_from(row))? {
        set_name(db, id, &name)?;
    }
    for name in reserved(db)? {
        reserve(db, &name)?;
    }
    Ok(())
}

fn set_name(db: &Connection, player: i64, name: &str) -> Result<()> {
    let [looks, looks_lower] = name::looks(name);
    let sql = "UPDATE players SET (name, looks, looks_lower) = (?, ?, ?) WHERE id = ?";
    Ok(db.run(sql, (name, looks, looks_lower, player))?)
}

fn require_unlike_others(db: &Connection, name: &str, player: Option<i64>) -> Result<()> {
    let [looks, looks_lower] = name::looks(name);
    let sql = "SELECT 1 FROM players
               WHERE (looks IN (?1, ?2) OR looks_lower IN (?1, ?2)) AND id IS NOT ?3";
    match db.first(sql, (looks, looks_lower, player), |_| Ok(()))? {
        Some(()) => Err(taken(name)),
        None => Ok(()),
    }
}

pub(super) fn find(db: &Connection, name: &str) -> Result<Option<Player>> {
    Ok(db.first("SELECT id AS player, * FROM players WHERE name = ?", [name], Player::read)?)
}

fn find_by_key(db: &Connection, key: &str) -> Result<Option<Player>> {
    let sql = "SELECT id AS player, * FROM players WHERE key_hash = ?";
    Ok(db.first(sql, [hash(key)], Player::read)?)
}

fn insert(db: &Connection, name: &str, key_hash: Option<[u8; 32]>) -> Result<Player> {
    let [looks, looks_lower] = name::looks(name);
    let sql = "INSERT INTO players (name, looks, looks_lower, key_hash) VALUES (?, ?, ?, ?)";
    db.run(sql, (name, looks, looks_lower, key_hash))?;
    let id = db.last_insert_rowid();
    let is_visitor = key_hash.is_some();
    Ok(Player { id, name: name.to_owned(), is_visitor, is_banned: false })
}

fn taken(name: &str) -> Refusal {
    Code::NameTaken.because(format_args!("the name {name:?}, or one that looks like it, is taken"))
}
