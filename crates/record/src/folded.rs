//! The ordinary steps of a log, kept in few bytes. They are claims like any others.

use std::sync::Arc;

use tileproof_core::{Board, Direction, Directions, Size};

use crate::{Moment, Says, Statement};

/// A board of up to 4x4 with four bits for each exponent, and 16 for each row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Nibbles(pub u64);

impl Nibbles {
    /// The lowest bit of each cell.
    pub const CELLS: u64 = 0x1111_1111_1111_1111;

    /// Whether boards of this size fit.
    pub fn fits(size: Size) -> bool {
        size.rows() <= 4 && size.cols() <= 4
    }

    /// None for a larger board, or one with a tile over 32768.
    #[inline]
    pub fn of(board: &Board) -> Option<Self> {
        let mut cells = [0; 16];
        if board.size() == Size::STANDARD {
            cells.copy_from_slice(board.exponents());
        } else if Self::fits(board.size()) {
            for (row, exponents) in board.exponents().chunks(board.size().cols()).enumerate() {
                cells[4 * row..][..exponents.len()].copy_from_slice(exponents);
            }
        } else {
            return None;
        }
        Self::of_exponents(cells)
    }

    /// The same, of a 4x4 board in reading order.
    #[inline]
    pub fn of_exponents(cells: [u8; 16]) -> Option<Self> {
        let packed = |bytes: u64| {
            let pairs = (bytes | bytes >> 4) & 0x00ff_00ff_00ff_00ff;
            let rows = (pairs | pairs >> 8) & 0x0000_ffff_0000_ffff;
            (rows | rows >> 16) & 0xffff_ffff
        };
        let bytes = u128::from_le_bytes(cells);
        let (top, bottom) = (bytes as u64, (bytes >> 64) as u64);
        ((top | bottom) & 0xf0f0_f0f0_f0f0_f0f0 == 0)
            .then(|| Self(packed(top) | packed(bottom) << 32))
    }

    /// The board, given its size.
    #[inline]
    pub fn board(self, size: Size) -> Board {
        let mut cells: [u8; 16] = std::array::from_fn(|cell| (self.0 >> (4 * cell) & 15) as u8);
        if size.cols() < 4 {
            for row in 1..size.rows() {
                cells.copy_within(4 * row..4 * row + size.cols(), row * size.cols());
            }
        }
        Board::from_exponents(size, &cells[..size.area()]).unwrap_or(Board::empty(size))
    }

    /// The lowest bit of each cell that has a tile.
    #[inline]
    pub fn tiles(self) -> u64 {
        let pairs = self.0 | self.0 >> 2;
        (pairs | pairs >> 1) & Self::CELLS
    }
}

/// A move with the board that it led to, and the values that [`FoldedClaim`]s give a meaning.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs)]
pub struct FoldedStep {
    pub board: Nibbles,
    pub reward: f64,
    pub score: u32,
    /// Its place among the game's entries, counting from 1.
    pub entry: u32,
    pub line: u32,
    pub max_tile: u16,
    pub direction: Direction,
    pub legal: Directions,
}

/// What a field states at every folded step.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs)]
pub struct FoldedClaim {
    pub field: Arc<String>,
    pub kind: Claimed,
    pub is_before_move: bool,
}

/// The statements that can be folded. A flag that is set ends a game, and is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum Claimed {
    Score,
    Reward,
    MaxTile,
    Legal,
    NotWon,
    NotOver,
    NotDone,
}

impl FoldedStep {
    /// What `claim` states at this step.
    pub fn statement(&self, claim: &FoldedClaim) -> Statement {
        let says = match claim.kind {
            Claimed::Score => Says::Score(self.score.into()),
            Claimed::Reward => Says::Reward(self.reward),
            Claimed::MaxTile => Says::MaxTile(self.max_tile.into()),
            Claimed::Legal => Says::Legal(self.legal),
            Claimed::NotWon => Says::Won(false),
            Claimed::NotOver => Says::Over(false),
            Claimed::NotDone => Says::Done(false),
        };
        let entry = self.entry as usize;
        let moment = match (claim.is_before_move, claim.kind) {
            (true, Claimed::Legal) => Moment::before(entry),
            (true, _) => Moment::after(entry - 1),
            (false, _) => Moment::after(entry),
        };
        Statement { moment, line: self.line, field: claim.field.clone(), says }
    }
}
