use tileproof_core::Board;

use crate::{Replay, Spawns};

/// OispaHalla's extra action: for a price in points, every tile under 16 is removed. Nothing spawns.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PaidBreak;

impl PaidBreak {
    /// How many a game may have.
    pub const LIMIT: u64 = 3;

    /// The price in a game. It goes by the board's size, but not in the first format, that of frames.
    pub fn cost(replay: &Replay) -> u64 {
        let size = replay.rules.size();
        match (size.rows().min(size.cols()), size.rows().max(size.cols())) {
            _ if matches!(replay.spawns, Spawns::Frames { .. }) => 1000,
            (2, 2) => 100,
            (short, long @ ..=6) if long - short <= 1 => 250 * (short + long - 4) as u64,
            _ => 2500,
        }
    }

    /// The board after a break.
    pub fn clear(board: &Board) -> Board {
        let mut cleared = *board;
        for small in board.tiles().filter(|found| found.tile.value() < 16) {
            cleared.set(small.cell, None);
        }
        cleared
    }
}
