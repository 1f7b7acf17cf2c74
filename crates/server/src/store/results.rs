//! All that became of a challenge.

use rusqlite::Connection;
use tileproof_verify::ticket::ResultsPlayer;

use super::entries::{self, Entry};
use super::sql::Sql;
use crate::refusal::{Code, Result};
use crate::time::{Period, Time};

/// The results are built in memory, and `standings` reads at most 64 MiB of them.
const MOST_BYTES: u64 = 32 << 20;
/// About what an entry or a player adds to the file, beside a replay.
const BYTES_OF_A_ROW: u64 = 200;

/// The refereed games of a leaderboard that are still open.
pub(crate) fn open_games(db: &Connection, leaderboard: i64) -> Result<Vec<String>> {
    let sql = "SELECT handle FROM games CROSS JOIN attempts ON attempts.id = attempt
               WHERE due_at IS NOT NULL AND leaderboard = ? ORDER BY due_at";
    Ok(db.all(sql, [leaderboard], |row| row.get(0))?)
}

pub(crate) fn require_modest_size(db: &Connection, leaderboard: i64) -> Result<()> {
    let sql =
        "SELECT (SELECT coalesce(sum(length(replay) + ?2), 0) FROM entries WHERE leaderboard = ?1)
                    + (SELECT count(*) * ?2 FROM tallies WHERE leaderboard = ?1)";
    if db.number::<u64>(sql, (leaderboard, BYTES_OF_A_ROW))? > MOST_BYTES {
        return Err(Code::TooLarge.because(
            "these results are too large for one file; the operator can export the entries",
        ));
    }
    Ok(())
}

/// Everyone who began an attempt, in order of rank, each with the entry that holds their place.
pub(crate) fn players(
    db: &Connection,
    leaderboard: i64,
) -> Result<Vec<(ResultsPlayer, Option<i64>)>> {
    let sql = "SELECT name, attempts, entry FROM tallies JOIN players ON players.id = tallies.player
               LEFT JOIN places ON (places.player, places.leaderboard, period) = (tallies.player, ?1, ?2)
               WHERE tallies.leaderboard = ?1 ORDER BY minus_score NULLS LAST, entry, name";
    let rows: Vec<(String, u64, Option<i64>)> =
        db.all(sql, (leaderboard, Period::All.number_at(Time(0))), |row| row.try_into())?;
    let ranked = (1..).zip(rows).map(|(rank, (player, attempts, entry))| {
        (ResultsPlayer { player, rank: entry.and(Some(rank)), attempts }, entry)
    });
    Ok(ranked.collect())
}

/// Every entry with its replay, oldest first, whether it counts or not.
pub(crate) fn games(db: &Connection, leaderboard: i64) -> Result<Vec<(Entry, Vec<u8>)>> {
    let sql = "SELECT id, replay FROM entries WHERE leaderboard = ? AND moves > 0 ORDER BY id";
    let rows: Vec<(i64, Vec<u8>)> = db.all(sql, [leaderboard], |row| row.try_into())?;
    rows.into_iter()
        .map(|(id, replay)| Ok((entries::get_even_if_removed(db, id)?, replay)))
        .collect()
}
