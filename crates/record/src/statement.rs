//! What a log says beside its moves and its first claims. None of it has been checked.

use std::sync::Arc;

use tileproof_core::{Board, Directions};

use crate::ReadError;

/// A place in a game. Moments sort in order of play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment(u32);

impl Moment {
    /// After the last entry, whichever that is.
    pub const END: Self = Self(u32::MAX);

    /// Just before this entry, counting from 1.
    pub fn before(entry: usize) -> Self {
        Self((2 * entry as u32).saturating_sub(1))
    }

    /// Just after this entry. Entry 0 is the opening.
    pub fn after(entry: usize) -> Self {
        Self(2 * entry as u32)
    }

    /// The entry that it is before or after.
    pub fn entry(self) -> Option<u64> {
        (self != Self::END).then_some(self.0.div_ceil(2).into())
    }
}

/// One value of a log.
#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    /// What it is about.
    pub moment: Moment,
    /// Its line in the input, or 0.
    pub line: u32,
    /// The key or column that has it.
    pub field: Arc<String>,
    /// What it states.
    pub says: Says,
}

impl Statement {
    /// One about the end of the game, or the game as a whole.
    pub(crate) fn of_game(field: &str, says: Says) -> Self {
        Self { moment: Moment::END, line: 0, field: Arc::new(field.into()), says }
    }
}

/// What one value states.
#[derive(Clone, Debug, PartialEq)]
pub enum Says {
    /// The score so far.
    Score(u64),
    /// Of the entry before it. It need not be the points.
    Reward(f64),
    /// The largest tile.
    MaxTile(u64),
    /// A 2048 has been made.
    Won(bool),
    /// No move is left.
    Over(bool),
    /// The episode has ended, for whatever reason.
    Done(bool),
    /// The episode was cut off.
    Truncated,
    /// Other games of the log end after as many entries.
    AtFixedLength,
    /// The other games of the log open with this many tiles.
    OthersOpenWith(usize),
    /// The moves that would change the board.
    Legal(Directions),
    /// The board.
    Board(Box<Board>),
    /// The number of moves.
    MoveCount(u64),
    /// The value cannot be used, for this reason.
    Unusable(ReadError),
    /// The value stands beside a replay that has another.
    Contradicts(ReadError),
}
