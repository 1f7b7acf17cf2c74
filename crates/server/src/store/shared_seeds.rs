//! Who may have seen a challenge's shared seed. It is never dealt to them.

use rusqlite::Connection;

use super::players::Player;
use super::sql::Sql;
use crate::refusal::Result;
use crate::secret::hash;
use crate::time::Time;

/// Whether the seed of some challenge may be revealed at `now`, and is not yet retired.
pub(crate) fn is_any_revealed(db: &Connection, now: Time) -> Result<bool> {
    let sql = "SELECT 1 FROM leaderboards WHERE challenge IS NOT NULL AND closes_at <= ?
               AND shared_seed IS NOT NULL AND NOT seed_retired";
    Ok(db.first(sql, [now], |_| Ok(()))?.is_some())
}

/// Retires those seeds for good, since a clock that is put back would open their challenges again.
pub(crate) fn retire_revealed(db: &Connection, now: Time) -> Result<()> {
    db.run(
        "UPDATE leaderboards SET seed_retired = 1 WHERE closes_at <= ? AND NOT seed_retired",
        [now],
    )?;
    Ok(db.run("DELETE FROM freed_names WHERE leaderboard IN (SELECT id FROM leaderboards WHERE seed_retired)", [])?)
}

/// Remembers the seeds that a player was dealt, before their name is freed.
pub(super) fn before_freeing(db: &Connection, player: &Player) -> Result<()> {
    let sql = "SELECT leaderboard FROM attempts JOIN leaderboards ON leaderboards.id = leaderboard
               WHERE player = ? AND seed = shared_seed AND NOT seed_retired";
    for leaderboard in db.all(sql, [player.id], |row| row.get(0))? {
        db.run(
            "REPLACE INTO freed_names VALUES (?, ?)",
            (leaderboard, mark(leaderboard, &player.name)),
        )?;
    }
    Ok(())
}

/// Whether an earlier owner of a name may have been dealt a challenge's seed.
pub(super) fn was_dealt_to(db: &Connection, leaderboard: i64, name: &str) -> Result<bool> {
    let sql = "SELECT 1 FROM freed_names WHERE leaderboard = ? AND mark = ?";
    Ok(db.first(sql, (leaderboard, mark(leaderboard, name)), |_| Ok(()))?.is_some())
}

fn mark(leaderboard: i64, name: &str) -> [u8; 2] {
    let [first, second, ..] = hash(&format!("{leaderboard}\n{name}"));
    [first, second]
}
