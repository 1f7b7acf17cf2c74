//! Entries' replays in bulk, oldest first.

use std::collections::HashMap;

use rusqlite::Connection;

use super::sql::Sql;
use crate::kind::Mode;
use crate::refusal::Result;

/// As much as is quick to work through.
const BATCH_BYTES: usize = 32 << 10;

#[derive(Clone, Default)]
pub(crate) struct Selection {
    pub(crate) mode: Option<Mode>,
    pub(crate) challenge: Option<String>,
    /// Whether hidden entries and those of banned players are left out.
    pub(crate) visible_only: bool,
    /// The last entry to take; none for no end.
    pub(crate) last: Option<i64>,
}

pub(crate) struct StoredReplay {
    pub(crate) entry: i64,
    pub(crate) player: i64,
    pub(crate) challenge: Option<String>,
    pub(crate) is_on_show: bool,
    pub(crate) replay: Vec<u8>,
}

impl Selection {
    /// The next batch of entries; empty at the end.
    pub(crate) fn after(&self, db: &Connection, after: i64) -> Result<Vec<StoredReplay>> {
        let mut statement = db.prepare_cached(
            "SELECT entries.id, player, challenge, hidden IS NULL AND NOT banned AS on_show, replay
             FROM entries CROSS JOIN leaderboards ON leaderboards.id = leaderboard
             CROSS JOIN players ON players.id = player
             WHERE (?1 IS NULL OR mode = ?1) AND (?2 IS NULL OR challenge = ?2)
                 AND (on_show OR NOT ?3) AND NOT removed AND entries.id > ?4 AND entries.id <= ?5
             ORDER BY entries.id",
        )?;
        let mode = self.mode.map(Mode::name);
        let last = self.last.unwrap_or(i64::MAX);
        let mut rows = statement.query((mode, &self.challenge, self.visible_only, after, last))?;
        let mut batch = Vec::new();
        let mut bytes = 0;
        while bytes < BATCH_BYTES
            && let Some(row) = rows.next()?
        {
            let (entry, player, challenge, is_on_show, replay) = row.try_into()?;
            let stored = StoredReplay { entry, player, challenge, is_on_show, replay };
            bytes += stored.replay.len();
            batch.push(stored);
        }
        Ok(batch)
    }

    /// For each player who has any, the attempts with no entry: open, lapsed, closed or removed.
    pub(crate) fn attempts_without_game(&self, db: &Connection) -> Result<HashMap<i64, u64>> {
        let sql = "SELECT player, count(*)
                   FROM attempts CROSS JOIN leaderboards ON leaderboards.id = leaderboard
                   WHERE (?1 IS NULL OR mode = ?1) AND (?2 IS NULL OR challenge = ?2)
                       AND NOT EXISTS (SELECT * FROM entries WHERE entries.id = attempts.entry AND NOT removed)
                   AND (challenge IS NOT NULL OR NOT EXISTS (SELECT * FROM games WHERE attempt = attempts.id AND moves = 0))
                   GROUP BY player";
        let counts =
            db.all(sql, (self.mode.map(Mode::name), &self.challenge), |row| row.try_into());
        Ok(counts?.into_iter().collect())
    }
}
