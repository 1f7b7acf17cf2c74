//! What a replay found at each entry, for checking a log's columns of claims against it.

use tileproof_core::kernel::BoardColumn;

/// Index 0 is about the first board, and index `n` about the board after entry `n`.
#[derive(Default)]
pub(super) struct ReplayTrace {
    pub scores: Vec<u64>,
    /// The boards, where the log has claims at each step and no boards of its own.
    pub boards: BoardColumn,
    /// The entries that broke the rules, so that their points are anyone's guess.
    pub faulty: Vec<usize>,
}
