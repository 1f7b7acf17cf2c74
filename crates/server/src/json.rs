//! The API's JSON forms: a board is rows of tile values, and a spawn is `[row, column, value]`.

use serde::Serializer;
use tileproof_core::{Board, Spawn};

pub(crate) fn rows(board: &Board) -> Vec<Vec<u64>> {
    board.rows().map(Iterator::collect).collect()
}

pub(crate) fn board<S: Serializer>(board: &Board, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(rows(board))
}

pub(crate) fn spawn(spawn: Spawn) -> (u8, u8, u64) {
    (spawn.cell.row, spawn.cell.col, spawn.tile.value())
}
