//! The eight ways to mirror or rotate a game.

use std::fmt;

use tileproof_core::{Board, Cell, Direction, Size, Spawn};

/// A way to mirror or rotate a board. It displays in words, such as `rotated by a half turn`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Symmetry(u8);

impl Symmetry {
    /// All eight, beginning with the one that changes nothing.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..8).map(Self)
    }

    /// Whether it leaves every board as it is.
    pub fn is_identity(self) -> bool {
        self.0 == 0
    }

    /// Whether it swaps left with right, then top with bottom, then rows with columns.
    fn swaps(self) -> [bool; 3] {
        [1, 2, 4].map(|bit| self.0 & bit != 0)
    }

    pub(super) fn board(self, board: &Board) -> Board {
        let size = board.size();
        let blank = Board::empty(size);
        let mut image = if self.swaps()[2] { blank.transposed() } else { blank };
        for Spawn { cell, tile } in board.tiles() {
            image.set(self.cell(size, cell), Some(tile));
        }
        image
    }

    /// Where `cell` of a board of `size` goes.
    pub(super) fn cell(self, size: Size, cell: Cell) -> Cell {
        let [sideways, upside_down, transposed] = self.swaps();
        let col = if sideways { size.cols() as u8 - 1 - cell.col } else { cell.col };
        let row = if upside_down { size.rows() as u8 - 1 - cell.row } else { cell.row };
        if transposed { Cell { row: col, col: row } } else { Cell { row, col } }
    }

    pub(super) fn direction(self, mut direction: Direction) -> Direction {
        let [sideways, upside_down, transposed] = self.swaps();
        if sideways {
            direction = direction.mirrored();
        }
        if upside_down {
            direction = direction.transposed().mirrored().transposed();
        }
        if transposed { direction.transposed() } else { direction }
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.swaps() {
            [false, false, false] => "as it is",
            [true, false, false] => "mirrored left to right",
            [false, true, false] => "mirrored top to bottom",
            [true, true, false] => "rotated by a half turn",
            [false, false, true] => "mirrored on the diagonal from the top left",
            [true, false, true] => "rotated a quarter turn anticlockwise",
            [false, true, true] => "rotated a quarter turn clockwise",
            [true, true, true] => "mirrored on the diagonal from the top right",
        })
    }
}
