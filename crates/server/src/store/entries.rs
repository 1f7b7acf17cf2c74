//! Finished games.

use rusqlite::{Connection, Row, params};
use serde::Serialize;
use tileproof_core::Tile;

use super::attempts::Attempt;
use super::leaderboards;
use super::sql::{self, Sql};
use crate::kind::{Kind, Mode};
use crate::refusal::{Code, Refusal, Result};
use crate::replays::Proof;
use crate::time::Time;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Entry {
    #[serde(rename = "entry")]
    pub(crate) id: i64,
    pub(crate) player: String,
    #[serde(flatten)]
    kind: Kind,
    challenge: Option<String>,
    /// The verdict's `id`.
    #[serde(rename = "id")]
    pub(crate) game_id: String,
    pub(crate) score: u64,
    max_tile: Option<u64>,
    pub(crate) moves: u64,
    won: bool,
    over: bool,
    #[serde(serialize_with = "crate::json::board")]
    pub(crate) board: tileproof_core::Board,
    issued_at: Time,
    pub(crate) received_at: Time,
}

/// Stores the outcome of an attempt that has no entry yet, and returns the entry's id.
pub(crate) fn add(db: &Connection, attempt: &Attempt, proof: &Proof, now: Time) -> Result<i64> {
    db.run(
        "INSERT INTO entries (leaderboard, player, game_id, score, moves, board, over,
             issued_at, received_at, replay)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        params![
            attempt.leaderboard,
            attempt.player.id,
            proof.game_id,
            proof.score,
            proof.moves,
            proof.board.exponents(),
            proof.over,
            attempt.issued_at,
            now,
            proof.replay,
        ],
    )?;
    let id = db.last_insert_rowid();
    db.run("UPDATE attempts SET entry = ? WHERE id = ?", (id, attempt.id))?;
    leaderboards::rank(db, attempt.leaderboard, attempt.player.id)?;
    Ok(id)
}

pub(crate) fn get(db: &Connection, id: i64) -> Result<Entry> {
    let sql = "SELECT entries.id, name, mode, rules, size, four_percent, challenge, game_id, score,
                   moves, over, board, issued_at, received_at
               FROM entries JOIN players ON players.id = player
               JOIN leaderboards ON leaderboards.id = leaderboard WHERE entries.id = ?";
    db.first(sql, [id], read)?.ok_or_else(|| missing(db, id))
}

/// The entry's replay in the binary format, and for a shared seed the time when it may be told.
pub(crate) fn replay(db: &Connection, id: i64) -> Result<(Vec<u8>, Option<Time>)> {
    let sql = "SELECT replay, iif(shared_seed IS NULL, NULL, closes_at)
               FROM entries JOIN leaderboards ON leaderboards.id = leaderboard WHERE entries.id = ?";
    db.first(sql, [id], |row| row.try_into())?.ok_or_else(|| missing(db, id))
}

/// Deletes the entry. Its attempt stays counted, and its ticket spent.
pub(crate) fn remove(db: &Connection, id: i64) -> Result<()> {
    let sql = "DELETE FROM entries WHERE id = ? RETURNING leaderboard, player";
    let (leaderboard, player) =
        db.first(sql, [id], |row| row.try_into())?.ok_or_else(|| missing(db, id))?;
    leaderboards::rank(db, leaderboard, player)
}

/// The ids of the latest entries before `after`: all, or one player's.
pub(crate) fn latest(
    db: &Connection,
    player: Option<&str>,
    after: i64,
    limit: usize,
) -> Result<Vec<i64>> {
    let sql = match player {
        None => "SELECT id FROM entries WHERE id < ?2 ORDER BY id DESC LIMIT ?3",
        Some(_) => {
            "SELECT id FROM entries WHERE player = (SELECT id FROM players WHERE name = ?1)
             AND id < ?2 ORDER BY id DESC LIMIT ?3"
        }
    };
    Ok(db.all(sql, (player, after, limit), |row| row.get(0))?)
}

/// The next ids and replays after `after`, oldest first: as many as are quick to work through.
pub(crate) fn replays_after(
    db: &Connection,
    (mode, challenge): (Option<Mode>, Option<&str>),
    after: i64,
) -> Result<Vec<(i64, Vec<u8>)>> {
    const BATCH_BYTES: usize = 32 << 10;
    let sql = "SELECT entries.id, replay FROM entries
               CROSS JOIN leaderboards ON leaderboards.id = leaderboard
               WHERE entries.id > ?1 AND (?2 IS NULL OR mode = ?2) AND (?3 IS NULL OR challenge = ?3)
               ORDER BY entries.id";
    let mut statement = db.prepare_cached(sql)?;
    let mut rows = statement.query((after, mode.map(Mode::name), challenge))?;
    let (mut batch, mut bytes) = (Vec::new(), 0);
    while bytes < BATCH_BYTES
        && let Some(row) = rows.next()?
    {
        let (id, replay): (i64, Vec<u8>) = row.try_into()?;
        bytes += replay.len();
        batch.push((id, replay));
    }
    Ok(batch)
}

fn missing(db: &Connection, id: i64) -> Refusal {
    let once_given = "SELECT 1 FROM sqlite_sequence WHERE name = 'entries' AND ? BETWEEN 1 AND seq";
    match db.first(once_given, [id], |_| Ok(())) {
        Ok(Some(())) => Code::EntryRemoved.because(format_args!("the operator removed entry {id}")),
        Ok(None) => Code::NotFound.because(format_args!("there is no entry {id}")),
        Err(error) => error.into(),
    }
}

fn read(row: &Row<'_>) -> rusqlite::Result<Entry> {
    let kind = sql::kind(row)?;
    let board = sql::board(row, kind.rules.size())?;
    Ok(Entry {
        id: row.get("id")?,
        player: row.get("name")?,
        kind,
        challenge: row.get("challenge")?,
        game_id: row.get("game_id")?,
        score: row.get("score")?,
        max_tile: board.max_tile().map(Tile::value),
        moves: row.get("moves")?,
        won: board.max_tile() >= Some(Tile::WINNING),
        over: row.get("over")?,
        board,
        issued_at: row.get("issued_at")?,
        received_at: row.get("received_at")?,
    })
}
