//! The score and the board that the replayer computed after each entry of a log. The log's columns of
//! claims are compared with them.

use tileproof_core::kernel::BoardColumn;

/// Index 0 is about the first board, and index `n` about the board after entry `n`.
#[derive(Default)]
pub(super) struct ReplayTrace {
    pub scores: Vec<u64>,
    /// The replayed boards. It is empty if the log has boards of its own.
    pub boards: BoardColumn,
    /// The entries that broke the rules, whose points are therefore unknown.
    pub faulty: Vec<usize>,
}
