//! Leaderboards, and their pages.

use std::{fmt, str::FromStr};

use rusqlite::Connection;
use serde::Serialize;
use tileproof_core::Rules;

use super::entries::{self, Entry};
use super::places::{RankKey, Ranking};
use super::sql::{self, Sql};
use super::{challenges, players};
use crate::kind::{GameKind, Mode};
use crate::refusal::{Code, Refusal, Result};
use crate::time::{Period, Time};

/// How a request names a leaderboard.
#[derive(Clone, Debug)]
pub(crate) enum LeaderboardName {
    Kind(GameKind),
    Challenge(String),
}

impl LeaderboardName {
    /// A challenge's mode and rules are its own, so a request gives one or the others.
    pub(crate) fn new(challenge: Option<String>, mode: Mode, rules: Option<Rules>) -> Result<Self> {
        match (challenge, rules) {
            (None, rules) => Ok(Self::Kind(GameKind { mode, rules: rules.unwrap_or_default() })),
            (Some(name), None) => Ok(Self::Challenge(name)),
            (Some(_), Some(_)) => Err(Code::BadRequest
                .because("a challenge has its own rules: leave out rules, size and four_percent")),
        }
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct Standing {
    rank: u64,
    attempts: u64,
    #[serde(flatten)]
    entry: Entry,
}

impl Standing {
    fn read(db: &Connection, rank: u64, entry: i64) -> Result<Self> {
        let entry = entries::get(db, entry)?;
        let sql = "SELECT attempts FROM tallies WHERE player = ? AND leaderboard = ?";
        Ok(Self { rank, attempts: db.number(sql, (entry.player.id, entry.leaderboard))?, entry })
    }

    pub(crate) fn cursor(&self) -> Cursor {
        Cursor(RankKey { minus_score: -(self.entry.score as i64), entry: self.entry.id })
    }
}

/// The row before a page.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor(RankKey);

/// Which page of a leaderboard.
pub(crate) enum PageStart {
    Top,
    After(Cursor),
    /// The page that holds this player.
    Around(String),
    /// The one page of players whose names have this part.
    Search(String),
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}", self.0.minus_score, self.0.entry)
    }
}

impl FromStr for Cursor {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self> {
        match text.splitn(3, '_').map(str::parse::<i64>).collect::<Vec<_>>()[..] {
            [Ok(minus_score), Ok(entry)] => Ok(Self(RankKey { minus_score, entry })),
            _ => Err(Code::BadRequest.because("`after` must be the `next` of an earlier page")),
        }
    }
}

/// The leaderboard's id; none for a kind of game that nobody has started.
fn find(db: &Connection, choice: &LeaderboardName) -> Result<Option<i64>> {
    match choice {
        LeaderboardName::Challenge(name) => Ok(Some(challenges::named(db, name)?.0)),
        LeaderboardName::Kind(kind) => Ok(db.first(
            "SELECT id FROM leaderboards
             WHERE challenge IS NULL AND (mode, rules, size, four_percent) = (?, ?, ?, ?)",
            sql::kind_columns(*kind),
            |row| row.get(0),
        )?),
    }
}

pub(super) fn find_or_create(db: &Connection, kind: GameKind) -> Result<i64> {
    if let Some(id) = find(db, &LeaderboardName::Kind(kind))? {
        return Ok(id);
    }
    let sql = "INSERT INTO leaderboards (mode, rules, size, four_percent) VALUES (?, ?, ?, ?)";
    db.run(sql, sql::kind_columns(kind))?;
    Ok(db.last_insert_rowid())
}

/// The kinds of game that have an entry outside challenges.
pub(crate) fn kinds(db: &Connection) -> Result<Vec<GameKind>> {
    let sql = "SELECT * FROM leaderboards WHERE challenge IS NULL AND EXISTS
                   (SELECT * FROM places WHERE leaderboard = leaderboards.id)
               ORDER BY mode, rules, size, four_percent";
    Ok(db.all(sql, [], sql::kind)?)
}

/// A page of `size` rows, and one more if another page follows.
pub(crate) fn page(
    db: &Connection,
    choice: &LeaderboardName,
    period: Period,
    now: Time,
    start: PageStart,
    size: usize,
) -> Result<Vec<Standing>> {
    // Ids start at 1, so a kind of game that nobody has started has no rows.
    let leaderboard = find(db, choice)?.unwrap_or(0);
    let ranking = Ranking { leaderboard, period: period.number_at(now) };
    let after = match start {
        PageStart::Top => RankKey::BEFORE_ALL,
        PageStart::After(Cursor(place)) => place,
        PageStart::Around(name) => {
            let absent = || Code::NotFound.because("that player is not on this leaderboard");
            let player = players::find(db, &name)?.ok_or_else(absent)?;
            let (place, rank) = ranking.find(db, player.id)?.ok_or_else(absent)?;
            ranking.above(db, place, (rank - 1) % size as u64)?
        }
        PageStart::Search(text) => {
            let read =
                |place: RankKey| Standing::read(db, ranking.count_to(db, place)?, place.entry);
            return ranking.search(db, &text, size)?.into_iter().map(read).collect();
        }
    };
    let places = (ranking.count_to(db, after)? + 1..).zip(ranking.below(db, after, size + 1)?);
    places.map(|(rank, place)| Standing::read(db, rank, place.entry)).collect()
}

/// A player's number of attempts on one leaderboard.
#[derive(Serialize)]
pub(crate) struct Tally {
    #[serde(flatten)]
    kind: GameKind,
    challenge: Option<String>,
    attempts: u64,
}

/// The player's attempts on up to 100 leaderboards, whether or not an entry of theirs is on show.
pub(crate) fn tallies(db: &Connection, player: i64) -> Result<Vec<Tally>> {
    let sql = "SELECT * FROM tallies JOIN leaderboards ON leaderboards.id = leaderboard
               WHERE player = ? AND attempts > 0 ORDER BY closes_at DESC NULLS FIRST, leaderboard LIMIT 100";
    Ok(db.all(sql, [player], |row| {
        Ok(Tally {
            kind: sql::kind(row)?,
            challenge: row.get("challenge")?,
            attempts: row.get("attempts")?,
        })
    })?)
}

/// The player's best entry on up to 100 leaderboards: those of rules, then the latest challenges.
pub(crate) fn bests(db: &Connection, player: i64) -> Result<Vec<Standing>> {
    let sql = "SELECT leaderboard FROM tallies JOIN leaderboards ON leaderboards.id = leaderboard
               WHERE player = ? ORDER BY closes_at DESC NULLS FIRST, leaderboard LIMIT 100";
    let mut bests = Vec::new();
    for leaderboard in db.all(sql, [player], |row| row.get(0))? {
        if let Some((place, rank)) = Ranking::of_all_time(leaderboard).find(db, player)? {
            bests.push(Standing::read(db, rank, place.entry)?);
        }
    }
    Ok(bests)
}

/// Adds one to the player's attempts, and returns how many there are.
pub(super) fn count_attempt(db: &Connection, leaderboard: i64, player: i64) -> Result<u32> {
    let sql = "INSERT INTO tallies VALUES (?, ?, 1)
               ON CONFLICT DO UPDATE SET attempts = attempts + 1 RETURNING attempts";
    Ok(db.number(sql, (player, leaderboard))?)
}
