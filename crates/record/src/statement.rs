//! What a log says beside its moves, its columns and its first claims. None of it has been checked.

use std::sync::Arc;

use tileproof_core::Board;

use crate::ReadError;

/// One value of a log.
#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    /// The entry that it is about, counting from 1. None if it is about the end of the game.
    pub entry: Option<u32>,
    /// Its line in the input, if that is known.
    pub line: Option<u32>,
    /// The key or column that has it.
    pub field: Arc<str>,
    /// What it states.
    pub says: Says,
}

impl Statement {
    /// A statement about the end of the game, or about the game as a whole.
    pub fn of_game(field: &str, says: Says) -> Self {
        Self { entry: None, line: None, field: field.into(), says }
    }
}

/// What one value states.
#[derive(Clone, Debug, PartialEq)]
pub enum Says {
    /// The final score.
    Score(u64),
    /// The largest tile.
    MaxTile(u64),
    /// Whether a 2048 was made.
    Won(bool),
    /// Whether no move is left.
    Over(bool),
    /// The last board. In a statement about an entry, it is the board that the entry starts from.
    Board(Box<Board>),
    /// The number of moves.
    MoveCount(u64),
    /// The board after the entry has this number, which is no tile. Its cell is left empty.
    InvalidCell(i64),
    /// The value cannot be used, for this reason.
    Unusable(ReadError),
    /// The value stands beside a replay that has another.
    Contradicts(ReadError),
}
