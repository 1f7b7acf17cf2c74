//! Tickets issued and refereed games started. One that is counted stays so, whatever becomes of it.

use std::time::Duration;

use rusqlite::{Connection, Row};
use tileproof_core::Seed;
use tileproof_verify::ticket::Ticket;

use super::challenges::{self, Challenge, State};
use super::leaderboards::{self, LeaderboardName};
use super::players::Player;
use super::shared_seeds;
use super::sql::{self, Sql};
use crate::kind::{GameKind, Mode};
use crate::refusal::{Code, Result};
use crate::replays;
use crate::time::{DAY, Time};

/// The reasons for which an attempt will never have an entry.
pub(super) const GIVEN_UP: &str = "it was given up";
pub(super) const NO_MOVE: &str = "no move was made";
pub(super) const BANNED: &str = "its player was banned";
pub(super) const RESTORED: &str = "the server was restored from a backup";

#[derive(Clone, Debug)]
pub(crate) struct Attempt {
    pub(super) id: i64,
    pub(super) leaderboard: i64,
    /// The id of the ticket or the game, as clients know it.
    pub(crate) handle: String,
    pub(crate) player: Player,
    pub(crate) kind: GameKind,
    pub(crate) challenge: Option<String>,
    pub(crate) seed: Seed,
    /// For a shared seed, when it may be told.
    pub(crate) sealed_until: Option<Time>,
    pub(crate) issued_at: Time,
    pub(crate) expires_at: Time,
    pub(crate) entry: Option<i64>,
    /// Why it will never have an entry.
    pub(crate) closed: Option<String>,
}

impl Attempt {
    pub(crate) fn require_not_closed(&self) -> Result<()> {
        let Some(reason) = &self.closed else { return Ok(()) };
        self.player.require_not_banned()?;
        Err(Code::AttemptClosed.because(format_args!("this attempt is closed: {reason}")))
    }

    /// The ticket of a ticketed attempt, which follows from its terms and so is not stored.
    pub(crate) fn ticket(&self) -> Result<Ticket> {
        let life = self.issued_at.0..self.expires_at.0;
        replays::ticket(
            &self.handle,
            &self.player.name,
            self.challenge.as_deref(),
            self.kind.rules,
            &self.seed,
            life,
        )
    }
}

pub(crate) struct Request {
    pub(crate) mode: Mode,
    pub(crate) choice: LeaderboardName,
    /// The client's name for this request. Asking again with it gives the same attempt.
    pub(crate) request_id: Option<String>,
    pub(crate) handle: String,
    pub(crate) seed: Seed,
    /// How long the operator lets any attempt last.
    pub(crate) life: Option<Duration>,
}

macro_rules! select_where {
    ($condition:literal) => {
        concat!(
            "SELECT attempts.*, name, key_hash, banned, mode, rules, size, four_percent, challenge,
                 iif(shared_seed = seed, closes_at, NULL) AS sealed_until
             FROM attempts JOIN players ON players.id = player
             JOIN leaderboards ON leaderboards.id = leaderboard WHERE ",
            $condition
        )
    };
}

pub(crate) fn begin(
    db: &Connection,
    player: &Player,
    request: Request,
    now: Time,
) -> Result<Attempt> {
    player.require_not_banned()?;
    let (leaderboard, kind, challenge) = match request.choice {
        LeaderboardName::Kind(kind) => (leaderboards::find_or_create(db, kind)?, kind, None),
        LeaderboardName::Challenge(name) => {
            let (leaderboard, challenge) = challenges::named(db, &name)?;
            (leaderboard, challenge.kind, Some(challenge))
        }
    };
    if kind.mode != request.mode {
        let message = format!("that challenge takes {} games", kind.mode.name());
        return Err(Code::BadRequest.because(message));
    }
    let same_request = select_where!("player = ? AND request_id = ?");
    match db.first(same_request, (player.id, &request.request_id), read)? {
        Some(earlier) if earlier.leaderboard == leaderboard => return Ok(earlier),
        Some(_) => return Err(Code::RequestIdUsed.because("that request_id began another game")),
        None => {}
    }

    // A ticket shows its seed at once. An ordinary refereed game is counted at its first move.
    let is_counted = challenge.is_some() || kind.mode == Mode::Ticketed;
    let number =
        if is_counted { leaderboards::count_attempt(db, leaderboard, player.id)? } else { 0 };
    let mut seed = request.seed;
    let mut expires_at = now.plus(request.life.unwrap_or(DAY));
    if let Some(challenge) = challenge {
        admit(&challenge, player, number, now)?;
        expires_at = challenge.expiry(now, request.life);
        // A visitor can take any number of names, and so could have rehearsed under another.
        let may_have_seen_it = player.is_visitor
            || number > 1
            || challenge.is_seed_retired
            || shared_seeds::was_dealt_to(db, leaderboard, &player.name)?;
        seed = challenge.shared_seed.filter(|_| !may_have_seen_it).unwrap_or(seed);
    }
    db.run(
        "INSERT INTO attempts (handle, leaderboard, player, request_id, seed, issued_at, expires_at)
         VALUES (?, ?, ?, ?, ?, ?, ?)",
        (&request.handle, leaderboard, player.id, request.request_id, seed.as_str(), now, expires_at),
    )?;
    get(db, &request.handle, request.mode)
}

fn admit(challenge: &Challenge, player: &Player, attempt: u32, now: Time) -> Result<()> {
    let Challenge { name, opens_at, closes_at, max_attempts, .. } = challenge;
    if player.is_visitor && !challenge.takes_visitors {
        let message = format!("the challenge {name} is for the operator's own users");
        return Err(Code::Forbidden.because(message));
    }
    if challenge.state(now) != State::Open {
        let message = format!("the challenge {name} runs from {opens_at} to {closes_at}");
        return Err(Code::ChallengeNotOpen.because(message));
    }
    match max_attempts {
        Some(most) if attempt > most.get() => Err(Code::NoAttemptsLeft
            .because(format_args!("no attempt is left at {name}, which gives each player {most}"))),
        _ => Ok(()),
    }
}

pub(crate) fn get(db: &Connection, handle: &str, mode: Mode) -> Result<Attempt> {
    let attempt = db.first(select_where!("handle = ?"), [handle], read)?;
    attempt.filter(|attempt| attempt.kind.mode == mode).ok_or_else(|| match mode {
        Mode::Refereed => Code::NotFound.because("there is no game with that id"),
        Mode::Ticketed => Code::TicketUnknown
            .because("this server did not issue the ticket; it takes those from POST /v1/tickets"),
    })
}

/// The player's unfinished games and unused tickets, oldest first.
pub(crate) fn open(db: &Connection, player: i64, now: Time) -> Result<Vec<Attempt>> {
    let sql = select_where!(
        "player = ? AND entry IS NULL AND closed IS NULL AND expires_at > ? ORDER BY attempts.id"
    );
    Ok(db.all(sql, (player, now), read)?)
}

pub(crate) fn count_open(db: &Connection, player: i64, now: Time) -> Result<u32> {
    let sql = "SELECT count(*) FROM attempts
               WHERE player = ? AND entry IS NULL AND closed IS NULL AND expires_at > ?";
    Ok(db.number(sql, (player, now))?)
}

/// Lets the attempts that were cut short by a challenge's earlier close go on.
pub(super) fn extend(
    db: &Connection,
    leaderboard: i64,
    challenge: &Challenge,
    old_close: Time,
    life: Option<Duration>,
) -> Result<()> {
    let sql =
        select_where!("leaderboard = ? AND entry IS NULL AND closed IS NULL AND expires_at = ?");
    for attempt in db.all(sql, (leaderboard, old_close), read)? {
        let expires_at = challenge.expiry(attempt.issued_at, life).max(old_close);
        db.run("UPDATE attempts SET expires_at = ? WHERE id = ?", (expires_at, attempt.id))?;
        db.run("UPDATE games SET due_at = ? WHERE attempt = ?", (expires_at, attempt.id))?;
    }
    Ok(())
}

/// Whether `handle` is the id of the game or the ticket that made `entry`.
pub(crate) fn has_made(db: &Connection, handle: &str, entry: i64) -> Result<bool> {
    Ok(db.number("SELECT 1 FROM attempts WHERE handle = ? AND entry = ?", (handle, entry))?)
}

fn read(row: &Row<'_>) -> rusqlite::Result<Attempt> {
    Ok(Attempt {
        id: row.get("id")?,
        leaderboard: row.get("leaderboard")?,
        handle: row.get("handle")?,
        player: Player::read(row)?,
        kind: sql::kind(row)?,
        challenge: row.get("challenge")?,
        seed: sql::parsed(row.get("seed")?)?,
        sealed_until: row.get("sealed_until")?,
        issued_at: row.get("issued_at")?,
        expires_at: row.get("expires_at")?,
        entry: row.get("entry")?,
        closed: row.get("closed")?,
    })
}
