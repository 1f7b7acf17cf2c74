//! Each player's best entry, in order.

use std::{fmt, str::FromStr};

use rusqlite::Connection;
use serde::Serialize;
use tileproof_core::Rules;

use super::challenges;
use super::entries::{self, Entry};
use super::sql::{self, Sql};
use crate::kind::{Kind, Mode};
use crate::refusal::{Code, Refusal, Result};

/// How a request names a leaderboard.
#[derive(Clone, Debug)]
pub(crate) enum Choice {
    Kind(Kind),
    Challenge(String),
}

impl Choice {
    /// A challenge's mode and rules are its own, so a request gives one or the others.
    pub(crate) fn new(challenge: Option<String>, mode: Mode, rules: Option<Rules>) -> Result<Self> {
        match (challenge, rules) {
            (None, rules) => Ok(Self::Kind(Kind { mode, rules: rules.unwrap_or_default() })),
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
    pub(crate) fn cursor(&self) -> Cursor {
        Cursor { rank: self.rank, minus_score: -(self.entry.score as i64), entry: self.entry.id }
    }
}

/// The last row of a page. It carries the rank, which would cost a count of all rows above it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor {
    rank: u64,
    minus_score: i64,
    entry: i64,
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}_{}", self.rank, self.minus_score, self.entry)
    }
}

impl FromStr for Cursor {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self> {
        match text.splitn(3, '_').map(str::parse::<i64>).collect::<Vec<_>>()[..] {
            [Ok(rank @ 0..), Ok(minus_score), Ok(entry)] => {
                Ok(Self { rank: rank as u64, minus_score, entry })
            }
            _ => Err(Code::BadRequest.because("`after` must be the `next` of an earlier page")),
        }
    }
}

/// The leaderboard's id; none for a kind of game that nobody has started.
pub(crate) fn find(db: &Connection, choice: &Choice) -> Result<Option<i64>> {
    match choice {
        Choice::Challenge(name) => Ok(Some(challenges::named(db, name)?.0)),
        Choice::Kind(kind) => Ok(db.first(
            "SELECT id FROM leaderboards
             WHERE challenge IS NULL AND (mode, rules, size, four_percent) = (?, ?, ?, ?)",
            columns(*kind),
            |row| row.get(0),
        )?),
    }
}

pub(super) fn find_or_create(db: &Connection, kind: Kind) -> Result<i64> {
    if let Some(id) = find(db, &Choice::Kind(kind))? {
        return Ok(id);
    }
    let sql = "INSERT INTO leaderboards (mode, rules, size, four_percent) VALUES (?, ?, ?, ?)";
    db.run(sql, columns(kind))?;
    Ok(db.last_insert_rowid())
}

fn columns(Kind { mode, rules }: Kind) -> (&'static str, &'static str, String, u8) {
    (mode.name(), rules.set().name(), rules.size().to_string(), rules.four_percent())
}

/// The kinds of game that have an entry outside challenges.
pub(crate) fn kinds(db: &Connection) -> Result<Vec<Kind>> {
    let sql = "SELECT * FROM leaderboards WHERE challenge IS NULL AND EXISTS
                   (SELECT * FROM standings WHERE leaderboard = leaderboards.id AND entry IS NOT NULL)
               ORDER BY mode, rules, size, four_percent";
    Ok(db.all(sql, [], sql::kind)?)
}

/// The highest scores, or the highest below `after`. Of equal scores the earlier comes first.
pub(crate) fn page(
    db: &Connection,
    choice: &Choice,
    after: Option<Cursor>,
    limit: usize,
) -> Result<Vec<Standing>> {
    let after = after.unwrap_or(Cursor { rank: 0, minus_score: i64::MIN, entry: 0 });
    // Two ranges, since SQLite would serve `(minus_score, entry) > (?, ?)` by score alone when many
    // players tie.
    let best: Vec<(i64, u64, i64)> = db.all(
        "SELECT entry, attempts, minus_score FROM standings
         WHERE leaderboard = ?1 AND minus_score = ?2 AND entry > ?3
         UNION ALL
         SELECT entry, attempts, minus_score FROM standings
         WHERE leaderboard = ?1 AND minus_score > ?2 AND entry IS NOT NULL
         ORDER BY minus_score, entry LIMIT ?4",
        (find(db, choice)?, after.minus_score, after.entry, limit),
        |row| row.try_into(),
    )?;
    let standing =
        |(rank, (id, attempts, _))| Ok(Standing { rank, attempts, entry: entries::get(db, id)? });
    (after.rank + 1..).zip(best).map(standing).collect()
}

/// Adds one to the player's attempts, and returns how many there are.
pub(super) fn count_attempt(db: &Connection, leaderboard: i64, player: i64) -> Result<u32> {
    let sql = "INSERT INTO standings (leaderboard, player, attempts) VALUES (?, ?, 1)
               ON CONFLICT DO UPDATE SET attempts = attempts + 1 RETURNING attempts";
    Ok(db.first(sql, (leaderboard, player), |row| row.get(0))?.unwrap_or(1))
}

/// Finds the player's best entry again, after one was added or removed.
pub(super) fn rank(db: &Connection, leaderboard: i64, player: i64) -> Result<()> {
    let sql = "UPDATE standings SET (minus_score, entry) =
                   (SELECT -score, id FROM entries WHERE leaderboard = ?1 AND player = ?2
                    ORDER BY score DESC, id LIMIT 1)
               WHERE leaderboard = ?1 AND player = ?2";
    Ok(db.run(sql, (leaderboard, player))?)
}
