//! Each player's best entry on each leaderboard in each period, and its rank.

use rusqlite::{Connection, Row};

use super::sql::Sql;
use crate::refusal::Result;
use crate::time::{Period, Time};

/// One leaderboard in one period.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ranking {
    pub(super) leaderboard: i64,
    pub(super) period: u64,
}

/// Places sort as they rank: of equal scores the earlier comes first.
#[derive(Clone, Copy, Debug)]
pub(super) struct RankKey {
    pub(super) minus_score: i64,
    pub(super) entry: i64,
}

impl RankKey {
    pub(super) const BEFORE_ALL: Self = Self { minus_score: i64::MIN, entry: 0 };

    fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self { minus_score: row.get(0)?, entry: row.get(1)? })
    }
}

macro_rules! on_show_where {
    ($condition:literal) => {
        concat!(
            "SELECT player, leaderboard, -score, entries.id, received_at
             FROM entries CROSS JOIN players ON players.id = player
             WHERE hidden IS NULL AND NOT banned AND moves > 0 AND ",
            $condition,
            " ORDER BY entries.id"
        )
    };
}

/// Gives a new entry each place in which it is its player's best.
pub(super) fn offer(db: &Connection, entry: i64) -> Result<()> {
    offer_all(db, on_show_where!("entries.id = ?"), entry)
}

/// Finds a player's places again, after a change to which of their entries are on show.
pub(super) fn review(db: &Connection, player: i64) -> Result<()> {
    db.run("DELETE FROM places WHERE player = ?", [player])?;
    offer_all(db, on_show_where!("player = ?"), player)
}

pub(super) fn rebuild(db: &Connection) -> Result<()> {
    db.run("DELETE FROM places", [])?;
    offer_all(db, on_show_where!("entries.id > ?"), 0)
}

fn offer_all(db: &Connection, select: &str, parameter: i64) -> Result<()> {
    let mut offer = db.prepare_cached(
        "INSERT INTO places VALUES (?, ?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET minus_score = excluded.minus_score, entry = excluded.entry
         WHERE excluded.minus_score < minus_score",
    )?;
    let mut select = db.prepare_cached(select)?;
    for found in select.query_map([parameter], |row| row.try_into())? {
        let (player, leaderboard, minus_score, entry, at): (i64, i64, i64, i64, Time) = found?;
        for period in Period::EACH {
            offer.execute((player, leaderboard, period.number_at(at), minus_score, entry))?;
        }
    }
    Ok(())
}

impl Ranking {
    pub(super) fn of_all_time(leaderboard: i64) -> Self {
        Self { leaderboard, period: Period::All.number_at(Time(0)) }
    }

    /// The player's place and its rank, from 1.
    pub(super) fn find(self, db: &Connection, player: i64) -> Result<Option<(RankKey, u64)>> {
        let sql = "SELECT minus_score, entry FROM places WHERE player = ? AND leaderboard = ? AND period = ?";
        let place = db.first(sql, (player, self.leaderboard, self.period), RankKey::read)?;
        place.map(|place| Ok((place, self.count_to(db, place)?))).transpose()
    }

    /// The number of places from the top down to `place`, with that one if it is still taken.
    pub(super) fn count_to(self, db: &Connection, place: RankKey) -> Result<u64> {
        let sql = "SELECT (SELECT coalesce(sum(places), 0) FROM bands
                    WHERE leaderboard = ?1 AND period = ?2 AND band < ?3 >> 6)
                 + (SELECT count(*) FROM places WHERE leaderboard = ?1 AND period = ?2
                    AND minus_score >= ?3 >> 6 << 6 AND minus_score < ?3)
                 + (SELECT count(*) FROM places WHERE leaderboard = ?1 AND period = ?2
                    AND minus_score = ?3 AND entry <= ?4)";
        Ok(db.number(sql, (self.leaderboard, self.period, place.minus_score, place.entry))?)
    }

    /// The best places of the players whose names have a part that looks like `text`.
    pub(super) fn search(self, db: &Connection, text: &str, limit: usize) -> Result<Vec<RankKey>> {
        let [looks, looks_lower] = crate::name::looks(text);
        let sql = "SELECT minus_score, entry FROM places CROSS JOIN players ON players.id = player
                   WHERE leaderboard = ? AND period = ? AND (instr(looks, ?) OR instr(looks_lower, ?))
                   ORDER BY minus_score, entry LIMIT ?";
        Ok(db.all(
            sql,
            (self.leaderboard, self.period, looks, looks_lower, limit),
            RankKey::read,
        )?)
    }

    /// The next places below `place`.
    pub(super) fn below(
        self,
        db: &Connection,
        place: RankKey,
        limit: usize,
    ) -> Result<Vec<RankKey>> {
        // Two ranges, since SQLite would serve `(minus_score, entry) > (?, ?)` by score alone when
        // many players tie.
        let sql = "SELECT minus_score, entry FROM places
                   WHERE leaderboard = ?1 AND period = ?2 AND minus_score = ?3 AND entry > ?4
                   UNION ALL
                   SELECT minus_score, entry FROM places
                   WHERE leaderboard = ?1 AND period = ?2 AND minus_score > ?3
                   ORDER BY minus_score, entry LIMIT ?5";
        let range = (self.leaderboard, self.period, place.minus_score, place.entry, limit);
        Ok(db.all(sql, range, RankKey::read)?)
    }

    /// The place above `place` that has `between` others in between.
    pub(super) fn above(self, db: &Connection, place: RankKey, between: u64) -> Result<RankKey> {
        let sql = "SELECT minus_score, entry FROM places
                   WHERE leaderboard = ?1 AND period = ?2 AND minus_score = ?3 AND entry < ?4
                   UNION ALL
                   SELECT minus_score, entry FROM places
                   WHERE leaderboard = ?1 AND period = ?2 AND minus_score < ?3
                   ORDER BY minus_score DESC, entry DESC LIMIT 1 OFFSET ?5";
        let range = (self.leaderboard, self.period, place.minus_score, place.entry, between);
        Ok(db.first(sql, range, RankKey::read)?.unwrap_or(RankKey::BEFORE_ALL))
    }
}
