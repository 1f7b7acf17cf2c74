//! Boards of up to nine cells in one word: 16 bits a row and 4 a cell, with the first cell lowest.

use tileproof_core::{Board, Direction, Size};

use crate::grid::transposed;

/// A board with less than this on it never gets a tile that four bits cannot hold: nine cells
/// cannot add up to the sums just below it, and spawns cannot jump them.
const SUM_LIMIT: u64 = 1 << 16;

/// The size of the boards, which has no more rows than columns, and how their words move.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    size: Size,
    /// The lowest bit of each cell.
    cells: u64,
}

impl Shape {
    /// None for a board that is too large to solve.
    pub(super) fn new(size: Size) -> Option<Self> {
        let size = Size::new(size.rows().min(size.cols()), size.rows().max(size.cols())).ok()?;
        let places = size.cells().map(|cell| 1 << (16 * cell.row + 4 * cell.col));
        (size.area() <= 9).then(|| Self { size, cells: places.sum() })
    }

    pub(super) fn size(self) -> Size {
        self.size
    }

    /// The word of a board of this size, or of this size on its side.
    pub(super) fn pack(self, board: &Board) -> Option<u64> {
        if Self::new(board.size())?.size != self.size || board.tile_sum() >= SUM_LIMIT {
            return None;
        }
        let mut bits = 0;
        for (row, exponents) in board.exponents().chunks(board.size().cols()).enumerate() {
            for (col, &exponent) in exponents.iter().enumerate() {
                bits |= u64::from(exponent) << (16 * row + 4 * col);
            }
        }
        Some(if board.size() == self.size { bits } else { transposed(bits) })
    }

    /// The least of a board's mirror images, which stands for them all.
    #[inline]
    pub(super) fn least_image(self, bits: u64) -> u64 {
        let least = |bits: u64| {
            let mirrored = self.mirrored(bits);
            bits.min(mirrored).min(self.flipped(bits)).min(self.flipped(mirrored))
        };
        let is_square = self.size.rows() == self.size.cols();
        if is_square { least(bits).min(least(transposed(bits))) } else { least(bits) }
    }

    #[inline]
    fn mirrored(self, bits: u64) -> u64 {
        let pairs = (bits & 0x0f0f_0f0f_0f0f) << 4 | bits >> 4 & 0x0f0f_0f0f_0f0f;
        let rows = (pairs & 0x00ff_00ff_00ff) << 8 | pairs >> 8 & 0x00ff_00ff_00ff;
        rows >> (4 * (4 - self.size.cols()))
    }

    #[inline]
    fn flipped(self, bits: u64) -> u64 {
        let rows = (bits & 0xffff) << 32 | bits & 0xffff_0000 | bits >> 32;
        rows >> (16 * (3 - self.size.rows()))
    }

    /// Every cell but the first, which the sum of the tiles gives. It keeps the order of the words.
    pub(super) fn key(self, bits: u64) -> u32 {
        let width = 4 * self.size.cols();
        let cells = bits & 0xffff | (bits >> 16 & 0xffff) << width | (bits >> 32) << (2 * width);
        (cells >> 4) as u32
    }

    /// The lowest bit of each empty cell, which times an exponent is that tile there.
    #[inline]
    pub(super) fn gaps(self, bits: u64) -> impl ExactSizeIterator<Item = u64> {
        let pairs = bits | bits >> 2;
        let mut remaining = !(pairs | pairs >> 1) & self.cells;
        (0..remaining.count_ones()).map(move |_| {
            let lowest = remaining & remaining.wrapping_neg();
            remaining ^= lowest;
            lowest
        })
    }
}

fn exponents(bits: u64) -> impl Iterator<Item = u8> {
    (0..12).map(move |cell| (bits >> (4 * cell) & 15) as u8)
}

pub(super) fn tile_sum(bits: u64) -> u32 {
    exponents(bits).map(|exponent| (1 << exponent) & !1).sum()
}

pub(super) fn largest_exponent(bits: u64) -> u8 {
    exponents(bits).max().unwrap_or(0)
}

/// Slides words by a table of rows.
pub(super) struct Slider {
    shape: Shape,
    /// Each row after a slide to the left, and the points of that slide.
    rows: Vec<(u16, u32)>,
}

impl Slider {
    pub(super) fn new(shape: Shape) -> Self {
        let slide = |row: u64| {
            let cells = std::array::from_fn::<_, 16, _>(|cell| (row >> (4 * cell) & 15) as u8);
            let board = Board::from_exponents(Size::STANDARD, &cells).expect("16 small tiles");
            let slide = board.slide(Direction::Left);
            let slid = slide.board.exponents()[..4].iter().rev();
            (slid.fold(0, |row, &exponent| row << 4 | u16::from(exponent)), slide.points as u32)
        };
        Self { shape, rows: (0..1 << (4 * shape.size.cols())).map(slide).collect() }
    }

    /// The least image of each slide that changes the board, with its points.
    #[inline]
    pub(super) fn moves(&self, bits: u64) -> impl Iterator<Item = (u64, u32)> {
        let shape = self.shape;
        let along_rows = [bits, shape.mirrored(bits)].map(|image| self.left(image));
        let along_columns = [bits, shape.flipped(bits)].map(|image| {
            self.left(transposed(image)).map(|(slid, points)| (transposed(slid), points))
        });
        let slides = along_rows.into_iter().chain(along_columns).flatten();
        slides.map(move |(slid, points)| (shape.least_image(slid), points))
    }

    #[inline]
    fn left(&self, bits: u64) -> Option<(u64, u32)> {
        let (mut slid, mut points) = (0, 0);
        for shift in [0, 16, 32, 48] {
            let row = self.rows[usize::from((bits >> shift) as u16)];
            slid |= u64::from(row.0) << shift;
            points += row.1;
        }
        (slid != bits).then_some((slid, points))
    }
}
