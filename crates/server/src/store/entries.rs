//! Finished games.

use rusqlite::{Connection, Row, params};
use serde::{Serialize, Serializer};
use tileproof_core::{Board, Tile};

use super::places::{self, Ranking};
use super::players::Player;
use super::sql::{self, Sql};
use crate::kind::GameKind;
use crate::refusal::{Code, Refusal, Result};
use crate::replays::VerifiedGame;
use crate::time::Time;

/// It serializes as what anyone may know of it.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Entry {
    #[serde(rename = "entry")]
    pub(crate) id: i64,
    #[serde(serialize_with = "name")]
    pub(crate) player: Player,
    #[serde(flatten)]
    kind: GameKind,
    pub(super) challenge: Option<String>,
    /// The verdict's `id`.
    #[serde(rename = "id")]
    pub(crate) game_id: String,
    pub(crate) score: u64,
    max_tile: Option<u64>,
    moves: u64,
    won: bool,
    over: bool,
    #[serde(serialize_with = "crate::json::board")]
    pub(crate) board: Board,
    pub(super) issued_at: Time,
    pub(crate) received_at: Time,
    /// For a game on a shared seed, when its replay may be told.
    pub(crate) sealed_until: Option<Time>,
    /// The operator's reason, while it is hidden.
    #[serde(skip)]
    pub(crate) hidden: Option<String>,
    #[serde(skip)]
    pub(super) leaderboard: i64,
    #[serde(skip)]
    pub(crate) inhuman_pace: Option<f64>,
    #[serde(skip)]
    is_removed: bool,
    /// Why it does not count, as its player and the results of its challenge are told.
    #[serde(skip)]
    pub(crate) disqualified: Option<String>,
}

fn name<S: Serializer>(player: &Player, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&player.name)
}

impl Entry {
    /// Refuses an entry that only the operator may see.
    pub(crate) fn on_show(self) -> Result<Self> {
        if self.hidden.is_some() || self.player.is_banned {
            Err(removed(self.id))
        } else {
            Ok(self)
        }
    }

    /// The player's place on this entry's leaderboard, which is that of their best entry there.
    pub(crate) fn rank(&self, db: &Connection) -> Result<Option<u64>> {
        let found = Ranking::of_all_time(self.leaderboard).find(db, self.player.id)?;
        Ok(found.map(|(_, rank)| rank))
    }
}

/// Stores the outcome of an attempt that has no entry yet, and returns the entry's id.
pub(crate) fn add(db: &Connection, attempt: &str, proof: &VerifiedGame, now: Time) -> Result<i64> {
    let sql = "SELECT leaderboard, player, issued_at, iif(shared_seed = seed, closes_at, NULL)
               FROM attempts JOIN leaderboards ON leaderboards.id = leaderboard WHERE handle = ?";
    let (leaderboard, player, issued_at, sealed_until): (i64, i64, Time, Option<Time>) =
        db.prepare_cached(sql)?.query_row([attempt], |row| row.try_into())?;
    db.run(
        "INSERT INTO entries (leaderboard, player, game_id, score, moves, board, over,
             issued_at, received_at, sealed_until, replay)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        params![
            leaderboard,
            player,
            proof.game_id,
            proof.score,
            proof.moves,
            proof.board.exponents(),
            proof.over,
            issued_at,
            now,
            sealed_until,
            proof.replay,
        ],
    )?;
    let id = db.last_insert_rowid();
    db.run("UPDATE attempts SET entry = ? WHERE handle = ?", (id, attempt))?;
    places::offer(db, id)?;
    Ok(id)
}

pub(crate) fn get(db: &Connection, id: i64) -> Result<Entry> {
    Some(get_even_if_removed(db, id)?).filter(|entry| !entry.is_removed).ok_or_else(|| removed(id))
}

/// The player's latest entries that were hidden or removed.
pub(crate) fn disqualified(db: &Connection, player: i64) -> Result<Vec<Entry>> {
    let sql =
        "SELECT id FROM entries WHERE player = ? AND hidden IS NOT NULL ORDER BY id DESC LIMIT 100";
    db.all(sql, [player], |row| row.get(0))?
        .into_iter()
        .map(|id| get_even_if_removed(db, id))
        .collect()
}

pub(crate) fn get_even_if_removed(db: &Connection, id: i64) -> Result<Entry> {
    let sql = "SELECT entries.id, player, name, key_hash, banned, mode, rules, size, four_percent,
                   challenge, game_id, score, moves, over, board, issued_at, received_at,
                   sealed_until, hidden, leaderboard,
               inhuman_pace, removed, entries.public_reason, players.public_reason AS ban_reason
               FROM entries JOIN players ON players.id = player
               JOIN leaderboards ON leaderboards.id = leaderboard WHERE entries.id = ?";
    db.first(sql, [id], read)?.ok_or_else(|| missing(db, id))
}

/// The entry's replay in the binary format.
pub(crate) fn replay(db: &Connection, id: i64) -> Result<Vec<u8>> {
    db.first("SELECT replay FROM entries WHERE id = ?", [id], |row| row.get(0))?
        .ok_or_else(|| missing(db, id))
}

/// The id of the latest entry, or 0.
pub(crate) fn last(db: &Connection) -> Result<i64> {
    Ok(db.number("SELECT id FROM entries WHERE NOT removed ORDER BY id DESC LIMIT 1", [])?)
}

/// Each field that is given must match.
pub(crate) struct Filter {
    pub(crate) player: Option<String>,
    pub(crate) challenge: Option<String>,
    /// Asks for flagged entries: those whose flag is cleared, or those whose flag stands.
    pub(crate) flags_cleared: Option<bool>,
    pub(crate) hidden: Option<bool>,
    pub(crate) banned: Option<bool>,
}

/// The ids of the latest entries before `after`.
pub(crate) fn latest(
    db: &Connection,
    filter: &Filter,
    after: i64,
    limit: usize,
) -> Result<Vec<i64>> {
    let Filter { player, challenge, flags_cleared, hidden, banned } = filter;
    // Spelt out so that SQLite starts from the index that has the fewest rows.
    let narrowing = if flags_cleared.is_some() {
        "entries.id IN (SELECT entry FROM audits WHERE flagged AND cleared = ?3)"
    } else if player.is_some() {
        "player = (SELECT id FROM players WHERE name = ?1)"
    } else if *hidden == Some(true) {
        "hidden IS NOT NULL"
    } else {
        "true"
    };
    let sql = format!(
        "SELECT entries.id FROM entries CROSS JOIN players ON players.id = player
         CROSS JOIN leaderboards ON leaderboards.id = leaderboard
         WHERE {narrowing} AND NOT removed AND (?1 IS NULL OR name = ?1) AND (?2 IS NULL OR challenge = ?2)
             AND (?4 IS NULL OR (hidden IS NOT NULL) = ?4) AND (?5 IS NULL OR banned = ?5)
             AND entries.id < ?6
         ORDER BY entries.id DESC LIMIT ?7"
    );
    let values = (player, challenge, flags_cleared, hidden, banned, after, limit);
    Ok(db.all(&sql, values, |row| row.get(0))?)
}

fn removed(id: i64) -> Refusal {
    Code::EntryRemoved.because(format_args!("the operator removed entry {id}"))
}

fn missing(db: &Connection, id: i64) -> Refusal {
    let once_given = "SELECT 1 FROM sqlite_sequence WHERE name = 'entries' AND ? BETWEEN 1 AND seq";
    match db.first(once_given, [id], |_| Ok(())) {
        Ok(Some(())) => removed(id),
        Ok(None) => Code::NotFound.because(format_args!("there is no entry {id}")),
        Err(error) => error.into(),
    }
}

fn disqualification(row: &Row<'_>) -> rusqlite::Result<Option<String>> {
    let (action, reason) = if row.get("removed")? {
        ("removed", "public_reason")
    } else if row.get::<_, Option<String>>("hidden")?.is_some() {
        ("hidden", "public_reason")
    } else if row.get("banned")? {
        ("its player is banned", "ban_reason")
    } else {
        return Ok(None);
    };
    let reason: Option<String> = row.get(reason)?;
    Ok(Some(format!("{action}: {}", reason.as_deref().unwrap_or("no reason was published"))))
}

fn read(row: &Row<'_>) -> rusqlite::Result<Entry> {
    let kind = sql::kind(row)?;
    let board = sql::board(row, kind.rules.size())?;
    Ok(Entry {
        id: row.get("id")?,
        player: Player::read(row)?,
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
        sealed_until: row.get("sealed_until")?,
        hidden: row.get("hidden")?,
        leaderboard: row.get("leaderboard")?,
        inhuman_pace: row.get("inhuman_pace")?,
        is_removed: row.get("removed")?,
        disqualified: disqualification(row)?,
    })
}
