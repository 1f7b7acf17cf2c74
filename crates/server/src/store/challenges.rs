//! Leaderboards with a name, a time window and a cap on attempts.

use std::num::NonZeroU32;

use rusqlite::{Connection, Row, params};
use serde::{Deserialize, Serialize};
use tileproof_core::{Rules, Seed};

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
        }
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
             challenge, opens_at, closes_at, max_attempts, shared_seed, visitors, seed_retired)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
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
        ],
    )?;
    Ok(named(db, &new.name)?.1)
}

pub(crate) fn set_visitors(db: &Connection, name: &str, takes_visitors: bool) -> Result<()> {
    Ok(db.run("UPDATE leaderboards SET visitors = ? WHERE challenge = ?", (takes_visitors, name))?)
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
    })
}
