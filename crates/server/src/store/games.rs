//! Refereed games: the server keeps the seed, and deals each tile once its move is stored.

use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use tileproof_analysis::Pace;
use tileproof_core::{Dealer, Direction, Game, MoveError, Position, Spawn};
use tileproof_record::Replay;
use tileproof_verify::ticket::{Keys, RefereeTerms};

use super::attempts::{self, Attempt, NO_MOVE};
use super::sql::{self, Sql};
use super::{audits, entries, leaderboards};
use crate::json;
use crate::kind::Mode;
use crate::refusal::{Code, Refusal, Result};
use crate::replays::{self, MAX_MOVES};
use crate::time::Time;

#[derive(Debug)]
pub(crate) struct Refereed {
    pub(crate) attempt: Attempt,
    pub(crate) position: Position,
    /// Kept apart from the position, since a tutorial board does not show it.
    pub(crate) over: bool,
    pub(crate) moves: u64,
    last_direction: Option<Direction>,
    pub(crate) last_spawn: Option<Spawn>,
    /// A [`MoveBatch`] as JSON, if the last request had several moves.
    last_batch: Option<String>,
    /// Why its entry does not count.
    pub(crate) disqualified: Option<String>,
}

/// What became of one direction in a request for several.
#[derive(Serialize, Deserialize)]
pub(crate) struct Step {
    moved: bool,
    spawn: Option<(u8, u8, u64)>,
}

#[derive(Serialize, Deserialize)]
struct MoveBatch {
    first: u64,
    letters: String,
    steps: Vec<Step>,
}

/// Deals the attempt's opening, unless an earlier request did.
pub(crate) fn start(db: &Connection, attempt: &Attempt) -> Result<Refereed> {
    let opening = Game::new(attempt.kind.rules, attempt.seed.clone());
    db.run(
        "INSERT INTO games (attempt, moves, score, board, over, due_at) VALUES (?, 0, 0, ?, 0, ?)
         ON CONFLICT DO NOTHING",
        (attempt.id, opening.board().exponents(), attempt.expires_at),
    )?;
    get(db, &attempt.handle)
}

pub(crate) fn get(db: &Connection, handle: &str) -> Result<Refereed> {
    let attempt = attempts::get(db, handle, Mode::Refereed)?;
    let rules = attempt.kind.rules;
    let id = attempt.id;
    // An earlier version deleted the entries that it removed.
    let disqualified =
        attempt.entry.and_then(|id| entries::get_even_if_removed(db, id).ok()?.disqualified);
    let mut statement = db.prepare_cached("SELECT * FROM games WHERE attempt = ?")?;
    Ok(statement.query_row([id], |row| {
        let board = sql::board(row, rules.size())?;
        let cell = row.get::<_, Option<_>>("last_spawn_cell")?.map(|i| rules.size().cell(i));
        Ok(Refereed {
            attempt,
            position: Position::resume(rules, board, row.get("score")?),
            over: row.get("over")?,
            moves: row.get("moves")?,
            last_direction: row.get::<_, Option<_>>("last_direction")?.map(sql::direction),
            last_spawn: board.tiles().find(|found| Some(found.cell) == cell),
            last_batch: row.get("last_batch")?,
            disqualified,
        })
    })?)
}

impl Refereed {
    /// Makes move `number`. Repeating the last move changes nothing and gives the same game.
    pub(crate) fn play(
        mut self,
        db: &Connection,
        number: u64,
        direction: Direction,
        keys: &Keys,
        now: Time,
    ) -> Result<Self> {
        if number == self.moves && self.last_direction == Some(direction) {
            return Ok(self);
        }
        self.expect(number, now)?;
        let position = self.slid(direction).map_err(|error| Code::NoChange.because(error))?;
        self.deal(db, direction, position, now)?;
        self.last_batch = None;
        self.save(db, keys, now)
    }

    /// Makes moves in order, the first of them numbered `first`, and skips those that change
    /// nothing. Repeating the last request changes nothing and gives the same answer.
    pub(crate) fn play_all(
        mut self,
        db: &Connection,
        first: u64,
        directions: &[Direction],
        keys: &Keys,
        now: Time,
    ) -> Result<(Self, Vec<Step>)> {
        let letters: String = directions.iter().map(|direction| direction.letter()).collect();
        if first <= self.moves
            && let Some(stored) = &self.last_batch
        {
            let last: MoveBatch = serde_json::from_str(stored).map_err(Refusal::internal)?;
            if (last.first, &last.letters) == (first, &letters) {
                return Ok((self, last.steps));
            }
        }
        self.expect(first, now)?;
        let mut batch = MoveBatch { first, letters, steps: Vec::new() };
        for &direction in directions {
            let step = match self.slid(direction) {
                Ok(position) if self.moves < MAX_MOVES => {
                    self.deal(db, direction, position, now)?;
                    Step { moved: true, spawn: self.last_spawn.map(json::spawn) }
                }
                _ => Step { moved: false, spawn: None },
            };
            batch.steps.push(step);
        }
        if self.moves < first {
            return Ok((self, batch.steps));
        }
        self.last_batch = Some(serde_json::to_string(&batch).map_err(Refusal::internal)?);
        Ok((self.save(db, keys, now)?, batch.steps))
    }

    fn slid(&self, direction: Direction) -> Result<Position, MoveError> {
        let mut position = self.position;
        position.slide(direction).map(|_| position)
    }

    /// Stores a move, and deals its tile on the position that it `slid` to.
    fn deal(
        &mut self,
        db: &Connection,
        direction: Direction,
        mut slid: Position,
        now: Time,
    ) -> Result<()> {
        let rules = slid.rules();
        let mut dealer = Dealer::new(rules, &self.attempt.seed);
        dealer.seek(rules.opening_tiles() as u64 + self.moves);
        let spawn = dealer.deal(slid.board());
        spawn.map(|spawn| slid.place(spawn)).transpose().map_err(Refusal::internal)?;
        self.position = slid;
        self.moves += 1;
        self.over = slid.is_over();
        self.last_direction = Some(direction);
        self.last_spawn = spawn;
        if self.moves == 1 && self.attempt.challenge.is_none() {
            leaderboards::count_attempt(db, self.attempt.leaderboard, self.attempt.player.id)?;
        }
        let sql = "INSERT INTO moves VALUES (?, ?, ?, ?)";
        Ok(db.run(sql, (self.attempt.id, self.moves, direction as u8, now))?)
    }

    fn save(self, db: &Connection, keys: &Keys, now: Time) -> Result<Self> {
        let board = self.position.board();
        db.run(
            "UPDATE games SET (moves, score, board, over, last_direction, last_spawn_cell, last_batch)
                 = (?, ?, ?, ?, ?, ?, ?) WHERE attempt = ?",
            (
                self.moves,
                self.position.score(),
                board.exponents(),
                self.over,
                self.last_direction.map(|direction| direction as u8),
                self.last_spawn.and_then(|spawn| board.size().index(spawn.cell)),
                &self.last_batch,
                self.attempt.id,
            ),
        )?;
        if self.over || self.moves == MAX_MOVES { self.finish(db, keys, now) } else { Ok(self) }
    }

    /// Whether it has ended in the ordinary way, with an entry or with no move.
    fn is_finished(&self) -> bool {
        self.attempt.entry.is_some() || self.attempt.closed.as_deref() == Some(NO_MOVE)
    }

    fn expect(&self, number: u64, now: Time) -> Result<()> {
        if !self.is_finished() {
            self.attempt.require_not_closed()?;
        }
        let next = self.moves + 1;
        let expires_at = self.attempt.expires_at;
        Err(if (1..next).contains(&number) {
            Code::MoveTaken.because(format_args!("move {number} was already made, and it stands"))
        } else if now >= expires_at {
            Code::GameFinished.because(format_args!("the game's time ran out at {expires_at}"))
        } else if self.is_finished() {
            Code::GameFinished.because("the game is finished")
        } else if number != next {
            Code::MoveOutOfOrder.because(format_args!("found move {number}, expected move {next}"))
        } else {
            return Ok(());
        })
    }

    /// Ends the game where it stands. If a move was made, it is entered with the referee's signature.
    pub(crate) fn finish(mut self, db: &Connection, keys: &Keys, now: Time) -> Result<Self> {
        if self.is_finished() {
            return Ok(self);
        }
        self.attempt.require_not_closed()?;
        let id = self.attempt.id;
        if self.moves == 0 {
            self.attempt.closed = Some(NO_MOVE.into());
            db.run("UPDATE attempts SET closed = ? WHERE id = ?", (NO_MOVE, id))?;
        } else {
            self.attempt.entry = Some(self.enter(db, keys, now.min(self.attempt.expires_at))?);
            db.run("DELETE FROM moves WHERE attempt = ?", [id])?;
        }
        db.run("UPDATE games SET due_at = NULL WHERE attempt = ?", [id])?;
        Ok(self)
    }

    fn enter(&self, db: &Connection, keys: &Keys, received_at: Time) -> Result<i64> {
        let attempt = &self.attempt;
        let sql = "SELECT direction, at FROM moves WHERE attempt = ? ORDER BY number";
        let moves: Vec<(u8, Option<u64>)> = db.all(sql, [attempt.id], |row| row.try_into())?;
        let mut replay = Replay::new(attempt.kind.rules, attempt.seed.clone());
        replay.events = moves.iter().map(|&(direction, _)| sql::direction(direction)).collect();
        let terms = RefereeTerms {
            player: &attempt.player.name,
            challenge: attempt.challenge.as_deref(),
            issued_at: attempt.issued_at.0,
            received_at: received_at.0,
            is_shared: attempt.sealed_until.is_some(),
        };
        let entry = entries::add(
            db,
            &attempt.handle,
            &replays::refereed(replay, &terms, keys)?,
            received_at,
        )?;
        let times = Vec::from_iter(moves.iter().filter_map(|&(_, time)| time));
        if let Some(pace) = Pace::beyond_human(&times) {
            audits::add_inhuman_pace(db, entry, pace)?;
        }
        Ok(entry)
    }
}

/// Some of the open games whose time has run out.
pub(crate) fn overdue(db: &Connection, now: Time) -> Result<Vec<String>> {
    let sql = "SELECT handle FROM games JOIN attempts ON attempts.id = attempt
               WHERE due_at <= ? ORDER BY due_at LIMIT 256";
    Ok(db.all(sql, [now], |row| row.get(0))?)
}
