//! Leaderboards with a name, a time window and a cap on attempts.

use std::num::NonZeroU32;
use std::time::Duration;

use rusqlite::{Connection, Row, params};
use serde::{Deserialize, Serialize};
use tileproof_core::{Rules, Seed};

use super::attempts;
use super::sql::{self, Sql};
use crate::kind::{GameKind, Mode};
use crate::refusal::{Code, Result};
use crate::time::{DAY, Time};

/// Stands for today's daily challenge, whose name is this, a dash and the date.
pub(crate) const DAILY: &str = "daily";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Challenge {
    pub(crate) name: String,
    pub(crate) kind: GameKind,
    pub(crate) opens_at: Time,
    pub(crate) closes_at: Time,
    pub(crate) max_attempts: Option<NonZeroU32>,
    pub(crate) shared_seed: Option<Seed>,
    /// Whether the shared seed is no longer dealt, since anyone may have seen it.
    pub(crate) is_seed_retired: bool,
    pub(crate) takes_visitors: bool,
    pub(crate) takes_bots: bool,
    /// The seconds for which a game or a ticket lasts, unless the challenge closes first.
    pub(crate) expires_in: Option<NonZeroU32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum State {
    Coming,
    Open,
    Closed,
}

impl Challenge {
    pub(crate) fn daily(now: Time, max_attempts: NonZeroU32, seed: Seed) -> Self {
        Self {
            name: full_name(DAILY, now),
            kind: GameKind { mode: Mode::Refereed, rules: Rules::default() },
            opens_at: now.midnight(),
            closes_at: now.midnight().plus(DAY),
            max_attempts: Some(max_attempts),
            shared_seed: Some(seed),
            is_seed_retired: false,
            takes_visitors: true,
            takes_bots: false,
            expires_in: None,
        }
    }

    /// When an attempt that began at `issued_at` ends. `life` is the server's own limit.
    pub(super) fn expiry(&self, issued_at: Time, life: Option<Duration>) -> Time {
        let life =
            self.expires_in.map(|seconds| Duration::from_secs(seconds.get().into())).or(life);
        life.map_or(self.closes_at, |life| issued_at.plus(life).min(self.closes_at))
    }

    pub(crate) fn state(&self, now: Time) -> State {
        if now >= self.closes_at {
            State::Closed
        } else if now < self.opens_at {
            State::Coming
        } else {
            State::Open
        }
    }
}

pub(crate) fn full_name(name: &str, now: Time) -> String {
    if name == DAILY { format!("{DAILY}-{}", now.date()) } else { name.to_owned() }
}

/// Stores the challenge unless its name is in use, and returns the one that has the name.
pub(crate) fn create(db: &Connection, new: &Challenge) -> Result<Challenge> {
    let (mode, rules, size, four_percent) = sql::kind_columns(new.kind);
    db.run(
        "INSERT INTO leaderboards (mode, rules, size, four_percent,
             challenge, opens_at, closes_at, max_attempts, shared_seed, visitors, seed_retired, bots, expires_in)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        params![
            mode,
            rules,
            size,
            four_percent,
            new.name,
            new.opens_at,
            new.closes_at,
            new.max_attempts,
            new.shared_seed.as_ref().map(Seed::as_str),
            new.takes_visitors,
            new.is_seed_retired,
            new.takes_bots,
            new.expires_in,
        ],
    )?;
    Ok(named(db, &new.name)?.1)
}

pub(crate) fn set_visitors(db: &Connection, name: &str, takes_visitors: bool) -> Result<()> {
    Ok(db.run("UPDATE leaderboards SET visitors = ? WHERE challenge = ?", (takes_visitors, name))?)
}

/// Puts off the close of a challenge, and with it the end of its games and tickets.
pub(crate) fn extend(
    db: &Connection,
    name: &str,
    closes_at: Time,
    life: Option<Duration>,
    now: Time,
) -> Result<()> {
    let (id, old) = named(db, name)?;
    // A closed challenge has told its seed and published its results.
    if old.state(now) == State::Closed {
        return Err(Code::ChallengeNotOpen.because(format_args!(
            "the challenge closed at {}, and cannot be opened again",
            old.closes_at
        )));
    }
    if closes_at < old.closes_at || is_daily(name) {
        return Err(Code::BadRequest
            .because("closes_at can only be made later, and a daily challenge ends at midnight"));
    }
    db.run("UPDATE leaderboards SET closes_at = ? WHERE id = ?", (closes_at, id))?;
    db.run(
        "UPDATE entries SET sealed_until = ? WHERE leaderboard = ? AND sealed_until IS NOT NULL",
        (closes_at, id),
    )?;
    attempts::extend(db, id, &Challenge { closes_at, ..old.clone() }, old.closes_at, life)
}

pub(crate) fn is_daily(name: &str) -> bool {
    name.split('-').next() == Some(DAILY)
}

pub(crate) fn delete(db: &Connection, name: &str) -> Result<()> {
    let (id, _) = named(db, name)?;
    if db.number("SELECT 1 FROM tallies WHERE leaderboard = ?", [id])? {
        return Err(
            Code::ChallengeHasAttempts.because("players have begun attempts at this challenge")
        );
    }
    db.run("DELETE FROM freed_names WHERE leaderboard = ?", [id])?;
    Ok(db.run("DELETE FROM leaderboards WHERE id = ?", [id])?)
}

/// The challenge and the id of its leaderboard.
pub(crate) fn named(db: &Connection, name: &str) -> Result<(i64, Challenge)> {
    let sql = "SELECT * FROM leaderboards WHERE challenge = ?";
    db.first(sql, [name], |row| Ok((row.get("id")?, read(row)?)))?
        .ok_or_else(|| Code::NotFound.because(format_args!("there is no challenge {name:?}")))
}

/// The challenges that close last, or last before `after` does.
pub(crate) fn page(
    db: &Connection,
    state: Option<State>,
    now: Time,
    after: Option<&str>,
    limit: usize,
) -> Result<Vec<Challenge>> {
    let (id, closes_at) = match after.map(|name| named(db, name)).transpose()? {
        Some((id, challenge)) => (id, challenge.closes_at),
        None => (0, Time(i64::MAX as u64)),
    };
    let sql = "SELECT * FROM leaderboards WHERE challenge IS NOT NULL AND (closes_at, id) < (?, ?)
               ORDER BY closes_at DESC, id DESC";
    let mut statement = db.prepare_cached(sql)?;
    let mut page = Vec::new();
    for challenge in statement.query_map((closes_at, id), read)? {
        let challenge = challenge?;
        if state.is_none_or(|state| state == challenge.state(now)) {
            page.push(challenge);
        }
        if page.len() == limit {
            break;
        }
    }
    Ok(page)
}

fn read(row: &Row<'_>) -> rusqlite::Result<Challenge> {
    Ok(Challenge {
        name: row.get("challenge")?,
        kind: sql::kind(row)?,
        opens_at: row.get("opens_at")?,
        closes_at: row.get("closes_at")?,
        max_attempts: row.get("max_attempts")?,
        shared_seed: row.get::<_, Option<_>>("shared_seed")?.map(sql::parsed).transpose()?,
        is_seed_retired: row.get("seed_retired")?,
        takes_visitors: row.get("visitors")?,
        takes_bots: row.get("bots")?,
        expires_in: row.get("expires_in")?,
    })
}
