//! The seeded game behind JavaScript's `Game` and `Dealer`.

use std::fmt::Display;

use tileproof_core::{Board, Dealer, Direction, Game, Rules, Spawn, ValueError};
use tileproof_record::{Action, Events, Replay};
use tileproof_verify::ticket::Ticket;
use wasm_bindgen::prelude::*;

/// A seeded game. Directions are numbered as in [`Direction::ALL`].
#[wasm_bindgen]
pub struct Engine {
    game: Game,
    /// The undos that were made before the game was resumed.
    earlier_undos: u32,
}

#[wasm_bindgen]
impl Engine {
    /// A game at its opening.
    #[wasm_bindgen(constructor)]
    pub fn new(
        seed: &str,
        set: Option<String>,
        size: Option<String>,
        four_percent: Option<u32>,
    ) -> Result<Self, JsError> {
        Ok(Self {
            game: Game::new(rules(set, size, four_percent)?, seed.parse()?),
            earlier_undos: 0,
        })
    }

    /// A game at its opening, with the seed and rules that `ticket` names.
    pub fn of_ticket(ticket: &str) -> Result<Self, JsError> {
        let ticket = Ticket::read_unchecked(ticket)?;
        Ok(Self { game: Game::new(ticket.rules(), ticket.seed().clone()), earlier_undos: 0 })
    }

    /// The seed, the rule set, the size and the percentage of 4s.
    pub fn terms(&self) -> Vec<String> {
        let (seed, rules) = (self.game.seed(), self.game.rules());
        [seed as &dyn Display, &rules.set(), &rules.size(), &rules.four_percent()]
            .map(ToString::to_string)
            .into()
    }

    /// Plays `moves`, which may be in any alphabet, and counts `undos` that are not among them.
    pub fn resume(&mut self, moves: &str, undos: u32) -> Result<(), JsError> {
        self.earlier_undos = undos;
        for (number, event) in (1u32..).zip(moves.parse::<Events>()?.iter()) {
            match event.action {
                Action::Move(_) if self.game.is_over() => {
                    return Err(JsError::new(&format!("move {number} comes after game over")));
                }
                // The rules skip a move that changes nothing.
                Action::Move(direction) => drop(self.game.play(direction)),
                _ => drop(self.undo()),
            }
        }
        Ok(())
    }

    /// Row, column and value of each opening tile, in the order dealt.
    pub fn opening(&self) -> Vec<f64> {
        let rules = self.game.rules();
        let (mut dealer, mut board) =
            (Dealer::new(rules, self.game.seed()), Board::empty(rules.size()));
        let spawns = (0..rules.opening_tiles()).filter_map(|_| {
            dealer.deal(&board).inspect(|spawn| board.set(spawn.cell, Some(spawn.tile)))
        });
        spawns.flat_map(numbers).collect()
    }

    /// Plays a move. If it counts, gives row, column and value of its spawn, if it has one.
    pub fn play(&mut self, direction: usize) -> Option<Vec<f64>> {
        let turn = self.game.play(*Direction::ALL.get(direction)?).ok()?;
        Some(turn.spawn.into_iter().flat_map(numbers).collect())
    }

    /// Six numbers for each tile in a slide: its row, column and value, the row and column where it
    /// goes, and 1 if it merges there.
    pub fn motions(&self, direction: usize) -> Vec<f64> {
        let motions = Direction::ALL.get(direction).map(|&to| self.game.board().motions(to));
        let flat = motions.into_iter().flatten().flat_map(|motion| {
            let after = [motion.to.row, motion.to.col, motion.merged.into()].map(f64::from);
            numbers(Spawn { cell: motion.from, tile: motion.tile }).into_iter().chain(after)
        });
        flat.collect()
    }

    /// Takes back the last move, and tells whether there was one.
    pub fn undo(&mut self) -> bool {
        self.game.undo().is_some()
    }

    /// The number of moves taken back.
    pub fn undos(&self) -> u32 {
        self.earlier_undos.saturating_add(self.game.undos() as u32)
    }

    /// The moves that stand, as `UDLR` letters.
    pub fn moves(&self) -> String {
        self.game.moves().iter().map(|direction| direction.letter()).collect()
    }

    /// The moves that would count.
    pub fn legal_moves(&self) -> Vec<u8> {
        self.game.legal_moves().iter().map(|direction| direction as u8).collect()
    }

    /// The tile values in reading order, with 0 for an empty cell.
    pub fn cells(&self) -> Vec<f64> {
        self.game.board().rows().flatten().map(|value| value as f64).collect()
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.game.rules().size().cols()
    }

    /// The score, which stays below 2^53 and so is exact.
    pub fn score(&self) -> f64 {
        self.game.score() as f64
    }

    /// Whether a 2048 tile has been made.
    pub fn won(&self) -> bool {
        self.game.is_won()
    }

    /// Whether no further move counts.
    pub fn over(&self) -> bool {
        self.game.is_over()
    }

    /// The game as a token with true claims, but for a `score` that the caller kept itself.
    pub fn token(
        &self,
        score: Option<f64>,
        player: Option<String>,
        ticket: Option<String>,
    ) -> Result<String, JsError> {
        let mut replay = Replay::from(&self.game);
        replay.claims.score = score.map(|score| score as u64).or(replay.claims.score);
        (replay.undos, replay.player, replay.ticket) = (self.undos().into(), player, ticket);
        Ok(replay.to_token()?)
    }
}

/// The rules with these parts, and the default for each that is missing.
pub(crate) fn rules(
    set: Option<String>,
    size: Option<String>,
    four_percent: Option<u32>,
) -> Result<Rules, ValueError> {
    let set = set.map(|set| set.parse()).transpose()?.unwrap_or_default();
    let size = size.map(|size| size.parse()).transpose()?.unwrap_or_default();
    let rules = Rules::new(set, size);
    four_percent.map_or(Ok(rules), |percent| rules.with_four_percent(percent.into()))
}

fn numbers(Spawn { cell, tile }: Spawn) -> [f64; 3] {
    [cell.row.into(), cell.col.into(), tile.value() as f64]
}
