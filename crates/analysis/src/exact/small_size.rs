//! Bitboards of up to nine cells, and their mirror images.

use tileproof_core::{Bitboard, Board, Size};

/// A board with less than this on it never gets a tile that four bits cannot hold: nine cells
/// cannot add up to the sums just below it, and spawns cannot jump them.
const SUM_LIMIT: u64 = 1 << 16;
const MOST_CELLS: usize = 9;

/// A size that can be solved. It has no more rows than columns.
#[derive(Clone, Copy)]
pub(super) struct SmallSize(Size);

impl SmallSize {
    /// None for a board that is too large to solve.
    pub(super) fn new(size: Size) -> Option<Self> {
        let size = Size::new(size.rows().min(size.cols()), size.rows().max(size.cols())).ok()?;
        (size.area() <= MOST_CELLS).then_some(Self(size))
    }

    pub(super) fn size(self) -> Size {
        self.0
    }

    /// The bitboard of a board of this size, or of this size on its side.
    pub(super) fn pack(self, board: &Board) -> Option<Bitboard> {
        if Self::new(board.size())?.0 != self.0 || board.tile_sum() >= SUM_LIMIT {
            return None;
        }
        let packed = Bitboard::new(board);
        Some(if board.size() == self.0 { packed } else { packed.transposed() })
    }

    /// The least of a board's mirror images, which stands for them all.
    #[inline]
    pub(super) fn least_image(self, board: Bitboard) -> Bitboard {
        let least = |board: Bitboard| {
            let mirrored = self.mirrored(board);
            board.min(mirrored).min(self.flipped(board)).min(self.flipped(mirrored))
        };
        let is_square = self.0.rows() == self.0.cols();
        if is_square { least(board).min(least(board.transposed())) } else { least(board) }
    }

    /// Swaps left and right.
    #[inline]
    fn mirrored(self, Bitboard(bits): Bitboard) -> Bitboard {
        let pairs = (bits & 0x0f0f_0f0f_0f0f) << 4 | bits >> 4 & 0x0f0f_0f0f_0f0f;
        let rows = (pairs & 0x00ff_00ff_00ff) << 8 | pairs >> 8 & 0x00ff_00ff_00ff;
        Bitboard(rows >> (4 * (4 - self.0.cols())))
    }

    /// Swaps top and bottom.
    #[inline]
    fn flipped(self, Bitboard(bits): Bitboard) -> Bitboard {
        let rows = (bits & 0xffff) << 32 | bits & 0xffff_0000 | bits >> 32;
        Bitboard(rows >> (16 * (3 - self.0.rows())))
    }

    /// Every cell but the first, which the sum of the tiles gives. Keys sort as their boards do.
    pub(super) fn key(self, Bitboard(bits): Bitboard) -> u32 {
        let width = 4 * self.0.cols();
        let cells = bits & 0xffff | (bits >> 16 & 0xffff) << width | (bits >> 32) << (2 * width);
        (cells >> 4) as u32
    }

    /// The least image of each slide that changes the board, with its points.
    #[inline]
    pub(super) fn moves(self, board: Bitboard) -> impl Iterator<Item = (Bitboard, u32)> {
        let left = |board: Bitboard| Some(board.slide_left()).filter(|&(slid, _)| slid != board);
        let along_rows = [board, self.mirrored(board)].map(left);
        let along_columns = [board, self.flipped(board)].map(|image| {
            left(image.transposed()).map(|(slid, points)| (slid.transposed(), points))
        });
        let slides = along_rows.into_iter().chain(along_columns).flatten();
        slides.map(move |(slid, points)| (self.least_image(slid), points))
    }
}

fn exponents(board: Bitboard) -> impl Iterator<Item = u8> {
    board.rows().into_iter().flat_map(Bitboard::exponents)
}

pub(super) fn tile_sum(board: Bitboard) -> u32 {
    exponents(board).map(|exponent| (1 << exponent) & !1).sum()
}

pub(super) fn largest_exponent(board: Bitboard) -> u8 {
    exponents(board).max().unwrap_or(0)
}
