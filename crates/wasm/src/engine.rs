//! The seeded game behind JavaScript's `Game` and `Dealer`.

use std::fmt::Display;

use tileproof_core::{Board, Dealer, Direction, Game, Rules, Seed, Spawn, ValueError};
use tileproof_record::{Action, Events, Replay};
use tileproof_verify::ticket::Ticket;
use wasm_bindgen::prelude::*;

/// What stands for a time that is not known.
pub(crate) const NO_TIME: f64 = -1.0;

/// A seeded game. Directions are numbered as in [`Direction::ALL`].
#[wasm_bindgen]
pub struct Engine {
    game: Game,
    /// The undos that were made before the game was resumed.
    earlier_undos: u32,
    /// The milliseconds that each move that stands took.
    times: Vec<Option<u32>>,
    /// The milliseconds of the moves taken back or skipped since the last move that stands. They
    /// count towards the next.
    spent: u32,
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
        let game = Game::new(rules(set, size, four_percent)?, seed.parse()?);
        Ok(Self { game, earlier_undos: 0, times: Vec::new(), spent: 0 })
    }

    /// The seed, the rule set, the size and the percentage of 4s.
    pub fn terms(&self) -> Vec<String> {
        terms(self.game.seed(), self.game.rules()).into()
    }

    /// Plays `moves`, which may be in any alphabet, and counts `undos` that are not among them.
    /// `times` has one for each of the moves, or none.
    pub fn resume(&mut self, moves: &str, undos: u32, times: &[f64]) -> Result<(), JsError> {
        self.earlier_undos = undos;
        let events: Events = moves.parse()?;
        if !times.is_empty() && times.len() != events.len() {
            return Err(JsError::new("times: expected one for each of the moves"));
        }
        for (index, event) in events.iter().enumerate() {
            let millis = times.get(index).filter(|&&time| time != NO_TIME).map(|&time| time as u32);
            let counts = match event.action {
                Action::Move(_) if self.game.is_over() => {
                    return Err(JsError::new(&format!("move {} comes after game over", index + 1)));
                }
                // The rules skip a move that changes nothing.
                Action::Move(direction) => self.play(direction as usize, millis).is_some(),
                _ => {
                    self.undo();
                    false
                }
            };
            if !counts {
                self.spent = self.spent.saturating_add(millis.unwrap_or(0));
            }
        }
        Ok(())
    }

    /// Row, column and value of each opening tile, in the order dealt.
    pub fn opening(&self) -> Vec<f64> {
        let rules = self.game.rules();
        let mut dealer = Dealer::new(rules, self.game.seed());
        let mut board = Board::empty(rules.size());
        let spawns = (0..rules.opening_tiles()).filter_map(|_| {
            dealer.deal(&board).inspect(|spawn| board.set(spawn.cell, Some(spawn.tile)))
        });
        spawns.flat_map(numbers).collect()
    }

    /// Plays a move that took `millis`. If it counts, gives row, column and value of its spawn, if it has one.
    pub fn play(&mut self, direction: usize, millis: Option<u32>) -> Option<Vec<f64>> {
        let turn = self.game.play(*Direction::ALL.get(direction)?).ok()?;
        let spent = std::mem::take(&mut self.spent);
        self.times.push(millis.map(|millis| millis.saturating_add(spent)));
        Some(turn.spawn.into_iter().flat_map(numbers).collect())
    }

    /// Takes back the last move, and tells whether there was one.
    pub fn undo(&mut self) -> bool {
        self.spent = self.spent.saturating_add(self.times.pop().flatten().unwrap_or(0));
        self.game.undo().is_some()
    }

    /// The milliseconds of each move that stands, with -1 for an unknown time.
    pub fn times(&self) -> Vec<f64> {
        self.times.iter().map(|millis| millis.map_or(NO_TIME, f64::from)).collect()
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
        let mut replay = self.replay();
        replay.claims.score = score.map(|score| score as u64).or(replay.claims.score);
        replay.undos = self.undos().into();
        replay.player = player;
        replay.ticket = ticket;
        Ok(replay.to_token()?)
    }
}

impl Engine {
    pub(crate) fn replay(&self) -> Replay {
        let mut replay = Replay::from(&self.game);
        replay.events = Events::default();
        for (&direction, &millis) in self.game.moves().iter().zip(&self.times) {
            replay.events.push(Action::Move(direction), millis);
        }
        replay
    }
}

/// The id, player, seed, rule set, size, percentage of 4s, time of issue and expiry of a ticket.
#[wasm_bindgen]
pub fn read_ticket(ticket: &str) -> Result<Vec<String>, JsError> {
    let ticket = Ticket::read_unchecked(ticket)?;
    let mut fields = vec![ticket.id().into(), ticket.player().into()];
    fields.extend(terms(ticket.seed(), ticket.rules()));
    fields.extend([ticket.issued_at(), ticket.expires_at()].map(|time| time.to_string()));
    fields.extend(ticket.challenge().map(String::from));
    Ok(fields)
}

/// Six numbers for each tile in a slide of `cells`, which are in rows of `cols`: its row, column and
/// value, the row and column where it goes, and 1 if it merges there.
#[wasm_bindgen]
pub fn slide(cells: &[f64], cols: usize, direction: usize) -> Result<Vec<f64>, JsError> {
    let values: Vec<u64> = cells.iter().map(|&value| value as u64).collect();
    let board = Board::from_rows(&values.chunks(cols.max(1)).collect::<Vec<_>>())?;
    let mut flat = Vec::new();
    for motion in board.motions(Direction::ALL[direction % Direction::ALL.len()]) {
        flat.extend(numbers(Spawn { cell: motion.from, tile: motion.tile }));
        flat.extend([motion.to.row, motion.to.col, motion.merged.into()].map(f64::from));
    }
    Ok(flat)
}

fn terms(seed: &Seed, rules: Rules) -> [String; 4] {
    [seed as &dyn Display, &rules.set(), &rules.size(), &rules.four_percent()]
        .map(ToString::to_string)
}

/// The rules with these parts, and the default for each that is missing.
pub(crate) fn rules(
    set: Option<String>,
    size: Option<String>,
    four_percent: Option<u32>,
) -> Result<Rules, ValueError> {
    Rules::from_parts(
        set.map(|set| set.parse()).transpose()?,
        size.map(|size| size.parse()).transpose()?,
        four_percent,
    )
}

fn numbers(Spawn { cell, tile }: Spawn) -> [f64; 3] {
    [cell.row.into(), cell.col.into(), tile.value() as f64]
}
