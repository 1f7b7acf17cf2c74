//! Refereed games: the server keeps the seed, and deals each tile once its move is stored.

use rusqlite::Connection;
use tileproof_core::{Dealer, Direction, Game, Position, Spawn};
use tileproof_verify::ticket::Keys;

use super::attempts::{self, Attempt};
use super::entries;
use super::sql::{self, Sql};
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
    let (rules, id) = (attempt.kind.rules, attempt.id);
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
        })
    })?)
}

impl Refereed {
    /// Makes move `number`. Repeating the last move changes nothing and gives the same game.
    pub(crate) fn play(
        mut self,
        db: &Connection,
        (number, direction): (u64, Direction),
        keys: &Keys,
        now: Time,
    ) -> Result<Self> {
        if number == self.moves && self.last_direction == Some(direction) {
            return Ok(self);
        }
        self.expect(number, now)?;
        let rules = self.position.rules();
        self.position.slide(direction).map_err(|error| Code::NoChange.because(error))?;
        let mut dealer = Dealer::new(rules, &self.attempt.seed);
        dealer.seek(rules.opening_tiles() as u64 + self.moves);
        let spawn = dealer.deal(self.position.board());
        spawn.map(|spawn| self.position.place(spawn)).transpose().map_err(Refusal::internal)?;
        (self.moves, self.over) = (number, self.position.is_over());
        (self.last_direction, self.last_spawn) = (Some(direction), spawn);

        let id = self.attempt.id;
        db.run("INSERT INTO moves VALUES (?, ?, ?)", (id, number, direction as u8))?;
        db.run(
            "UPDATE games SET (moves, score, board, over, last_direction, last_spawn_cell) =
                 (?, ?, ?, ?, ?, ?) WHERE attempt = ?",
            (
                number,
                self.position.score(),
                self.position.board().exponents(),
                self.over,
                direction as u8,
                spawn.and_then(|spawn| rules.size().index(spawn.cell)),
                id,
            ),
        )?;
        if self.over || number == MAX_MOVES { self.finish(db, keys, now) } else { Ok(self) }
    }

    fn expect(&self, number: u64, now: Time) -> Result<()> {
        let (next, expires_at) = (self.moves + 1, self.attempt.expires_at);
        Err(if (1..next).contains(&number) {
            Code::MoveTaken.because(format_args!("move {number} was already made, and it stands"))
        } else if now >= expires_at {
            Code::GameFinished.because(format_args!("the game's time ran out at {expires_at}"))
        } else if self.attempt.entry.is_some() {
            Code::GameFinished.because("the game is finished")
        } else if number != next {
            Code::MoveOutOfOrder.because(format_args!("found move {number}, expected move {next}"))
        } else {
            return Ok(());
        })
    }

    /// Ends the game where it stands, and enters it with the referee's signature.
    pub(crate) fn finish(mut self, db: &Connection, keys: &Keys, now: Time) -> Result<Self> {
        if self.attempt.entry.is_none() {
            let id = self.attempt.id;
            let sql = "SELECT direction FROM moves WHERE attempt = ? ORDER BY number";
            let moves = db.all(sql, [id], |row| row.get(0).map(sql::direction))?;
            let proof = replays::refereed(&self.attempt, &moves, keys)?;
            let received_at = now.min(self.attempt.expires_at);
            self.attempt.entry = Some(entries::add(db, &self.attempt, &proof, received_at)?);
            db.run("DELETE FROM moves WHERE attempt = ?", [id])?;
            db.run("UPDATE games SET due_at = NULL WHERE attempt = ?", [id])?;
        }
        Ok(self)
    }
}

/// Some of the open games whose time has run out.
pub(crate) fn overdue(db: &Connection, now: Time) -> Result<Vec<String>> {
    let sql = "SELECT handle FROM games JOIN attempts ON attempts.id = attempt
               WHERE due_at <= ? ORDER BY due_at LIMIT 256";
    Ok(db.all(sql, [now], |row| row.get(0))?)
}
