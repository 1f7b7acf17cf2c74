//! Values of a log that do not fit into a replay's moves, boards and claims.

use std::sync::Arc;

use tileproof_core::Board;

use crate::ReadError;

/// A value that a reader could not take as it stands. The verifier reports it.
#[derive(Clone, Debug, PartialEq)]
pub struct Anomaly {
    /// The entry that it is about, counting from 1. None if it is about the whole game.
    pub entry: Option<u32>,
    /// Its line in the input, if that is known.
    pub line: Option<u32>,
    /// The key or column that has it.
    pub field: Arc<str>,
    /// What is odd about it.
    pub kind: AnomalyKind,
}

/// What is odd about a value.
#[derive(Clone, Debug, PartialEq)]
pub enum AnomalyKind {
    /// The entry starts from this board, which is not the one that the entry before it left.
    StartsFrom(Box<Board>),
    /// The board after the entry has this number, which is no tile. Its cell is left empty.
    InvalidCell(i64),
    /// The value cannot be used, for this reason.
    Unusable(ReadError),
    /// The value stands beside a replay, as in its row of a table, and the replay has another.
    Contradicts(ReadError),
}
