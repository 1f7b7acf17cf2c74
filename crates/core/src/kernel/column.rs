//! The boards of one game, stored so that the kernel can go through them in one pass.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16};

use super::slider::{Slider, SmallBoard};
use crate::{Board, Directions, Size};

/// Boards of one size, in order of play.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BoardColumn {
    size: Size,
    /// The boards are here if they fit a register, and in `large` if they do not.
    small: Vec<SmallBoard>,
    large: Vec<Board>,
}

impl BoardColumn {
    /// A column with no boards.
    pub fn new(size: Size) -> Self {
        Self { size, ..Self::default() }
    }

    /// The size of its boards.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The number of boards.
    #[inline]
    pub fn len(&self) -> usize {
        self.small.len() + self.large.len()
    }

    /// Whether it has no boards.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The boards, if they are 4x4 or smaller.
    #[inline]
    pub fn small(&self) -> &[SmallBoard] {
        &self.small
    }

    pub(super) fn large(&self) -> &[Board] {
        &self.large
    }

    /// The board at `index`.
    pub fn get(&self, index: usize) -> Option<Board> {
        match Slider::of(self.size) {
            Some(slider) => Some(slider.board(self.small.get(index)?)),
            None => self.large.get(index).copied(),
        }
    }

    /// Whether the board at `index` is the same as the one before it.
    #[inline]
    pub fn repeats(&self, index: usize) -> bool {
        match self.large.is_empty() {
            true => self.small[index] == self.small[index - 1],
            false => self.large[index] == self.large[index - 1],
        }
    }

    /// Adds a board of the column's size.
    pub fn push(&mut self, board: &Board) {
        match Slider::of(self.size) {
            Some(slider) => self.small.push(slider.cells(board)),
            None => self.large.push(*board),
        }
    }

    /// Keeps the first `length` boards.
    pub fn truncate(&mut self, length: usize) {
        self.small.truncate(length);
        self.large.truncate(length);
    }

    /// Adds boards to a column of boards that are 4x4 or smaller.
    #[inline]
    pub fn extend_small(&mut self, boards: &[SmallBoard]) {
        self.small.extend_from_slice(boards);
    }

    /// The moves that change each board.
    pub fn legal_moves(&self) -> Vec<Directions> {
        let Some(slider) = Slider::of(self.size) else {
            return self.large.iter().map(Board::legal_moves).collect();
        };
        let mut moves = vec![Directions::default(); self.len()];
        dispatch!(Level::new(), simd => {
            for (legal, &cells) in moves.iter_mut().zip(&self.small) {
                *legal = slider.legal_moves(u8x16::simd_from(simd, cells));
            }
        });
        moves
    }

    /// The value of each board's largest tile.
    pub fn max_tiles(&self) -> Vec<u64> {
        let small = self.small.iter().map(|cells| &cells[..]);
        let all = small.chain(self.large.iter().map(Board::exponents));
        all.map(|cells| (1 << cells.iter().fold(0, |most, &cell| cell.max(most))) & !1).collect()
    }
}
