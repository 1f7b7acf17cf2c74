use tileproof_core::{Board, Size};

/// OispaHalla's extra action: for a price in points, every tile under 16 is removed. Nothing spawns.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PaidBreak;

impl PaidBreak {
    /// How many a game may have.
    pub const LIMIT: u64 = 3;

    /// The price on a board of `size`.
    pub fn cost(size: Size) -> u64 {
        match (size.rows().min(size.cols()), size.rows().max(size.cols())) {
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
