//! Slides a board of up to 4x4 in one 128-bit register, with no branch.
//!
//! Each cell is a byte and each row a 32-bit lane. A shuffle turns the board so that the move points
//! left. In a game each move waits for the one before, so the chain of dependent instructions is
//! kept short.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u32x4};

use crate::{Board, Cell, Direction, Directions, Size};

/// The exponents of a board in rows of four. The cells outside a smaller board are 0.
pub type SmallBoard = [u8; 16];

/// The shuffles for one direction.
#[derive(Clone, Copy, Debug)]
struct Shuffles {
    /// Makes the move point left.
    there: SmallBoard,
    /// Undoes `there`.
    back: SmallBoard,
    /// Fills each turned row with its cell number 0, 1 or 2.
    spread: [SmallBoard; 3],
}

impl Shuffles {
    /// `along` is the distance between the cells of a line, and `across` that between lines. The
    /// first `reversed` cells of each line are taken backwards.
    const fn new(across: usize, along: usize, reversed: usize) -> Self {
        let mut shuffles = Self { there: [0; 16], back: [0; 16], spread: [[0; 16]; 3] };
        let mut at = 0;
        while at < 16 {
            let place = if at % 4 < reversed { reversed - 1 - at % 4 } else { at % 4 };
            let cell = at / 4 * across + place * along;
            shuffles.there[at] = cell as u8;
            shuffles.back[cell] = at as u8;
            at += 1;
        }
        while at < 4 * 16 {
            let place = at / 16 - 1;
            let cell = at % 16;
            shuffles.spread[place][cell] = shuffles.there[cell / 4 * 4 + place];
            at += 1;
        }
        shuffles
    }
}

/// Slides the boards of one size.
#[derive(Clone, Copy, Debug)]
pub struct Slider {
    size: Size,
    /// In the order of [`Direction::ALL`].
    by_direction: [Shuffles; 4],
    /// 1 in each cell of the board.
    on_board: SmallBoard,
}

/// By the number of rows and of columns, from 2.
static SLIDERS: [Slider; 9] = {
    let mut sliders = [Slider::new(4, 4); 9];
    let mut at = 0;
    while at < 9 {
        sliders[at] = Slider::new(2 + at / 3, 2 + at % 3);
        at += 1;
    }
    sliders
};

/// A board after a slide.
#[derive(Clone, Copy, Debug)]
pub struct Slid<S: Simd> {
    /// The exponents.
    pub board: u8x16<S>,
    /// 1 in each empty cell.
    pub is_empty: u8x16<S>,
    pub(super) direction: Direction,
    before: u8x16<S>,
    /// The tiles that merges made, in the turned board.
    merged: u8x16<S>,
}

impl Slider {
    const fn new(rows: usize, cols: usize) -> Self {
        let mut on_board = [0; 16];
        let mut at = 0;
        while at < 16 {
            on_board[at] = (at / 4 < rows && at % 4 < cols) as u8;
            at += 1;
        }
        let by_direction = [
            Shuffles::new(1, 4, 0),
            Shuffles::new(4, 1, cols),
            Shuffles::new(1, 4, rows),
            Shuffles::new(4, 1, 0),
        ];
        Self { size: Size { rows: rows as u8, cols: cols as u8 }, by_direction, on_board }
    }

    /// The slider for `size`, unless that has a side over 4.
    #[inline]
    pub fn of(size: Size) -> Option<&'static Self> {
        let fits = size.rows() <= 4 && size.cols() <= 4;
        fits.then(|| &SLIDERS[(size.rows() - 2) * 3 + size.cols() - 2])
    }

    /// The cell at a place in [`SmallBoard`].
    #[inline(always)]
    pub fn cell(place: u32) -> Cell {
        Cell { row: place as u8 / 4, col: place as u8 % 4 }
    }

    /// The size of its boards.
    pub fn size(&self) -> Size {
        self.size
    }

    /// 1 in each cell of the board, and 0 outside it.
    pub fn on_board(&self) -> &SmallBoard {
        &self.on_board
    }

    /// A board of this size as it stands in a register.
    #[inline]
    pub fn cells(&self, board: &Board) -> SmallBoard {
        let mut cells = [0; 16];
        for (row, padded) in cells.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let start = row * self.size.cols();
            *padded = std::array::from_fn(|col| board.cells[start + col] * self.on_board[col]);
        }
        cells
    }

    /// The board that some cells hold.
    #[inline]
    pub fn board(&self, cells: &SmallBoard) -> Board {
        let mut board = Board::empty(self.size);
        // Each row overwrites the zeros that pad the row before it.
        for (row, padded) in cells.as_chunks::<4>().0.iter().enumerate() {
            board.cells[row * self.size.cols()..][..4].copy_from_slice(padded);
        }
        board
    }

    /// Makes a move.
    #[inline(always)]
    pub fn slide<S: Simd>(&self, before: u8x16<S>, direction: Direction) -> Slid<S> {
        let shuffles = &self.by_direction[direction as usize];
        let [rows, is_empty, merged] = merge(close_gaps(before, shuffles));
        let on_board = u8x16::simd_from(before.token(), self.on_board);
        let is_empty = is_empty.swizzle_dyn(shuffles.back) & on_board;
        Slid { board: rows.swizzle_dyn(shuffles.back), is_empty, direction, before, merged }
    }

    /// The moves that change a board.
    #[inline(always)]
    pub fn legal_moves<S: Simd>(&self, board: u8x16<S>) -> Directions {
        const NOT_LAST_COLUMN: u64 = 0x7777;
        let zeros = u8x16::splat(board.token(), 0);
        let tiles = !board.simd_eq(0).to_bitmask() & 0xffff;
        let empty = !tiles & !zeros.simd_eq(self.on_board).to_bitmask() & 0xffff;
        let in_rows = tiles & board.simd_eq(ahead(board, 1)).to_bitmask();
        let in_columns = tiles & board.simd_eq(board.slide::<4>(zeros)).to_bitmask();
        Directions::from_flags([
            in_columns | empty & tiles >> 4 != 0,
            in_rows | tiles & empty >> 1 & NOT_LAST_COLUMN != 0,
            in_columns | tiles & empty >> 4 != 0,
            in_rows | empty & tiles >> 1 & NOT_LAST_COLUMN != 0,
        ])
    }
}

impl<S: Simd> Slid<S> {
    /// Whether the move changed the board.
    #[inline(always)]
    pub fn has_moved(&self) -> bool {
        !self.board.simd_eq(self.before).all_true()
    }

    /// A bit for each empty cell.
    #[inline(always)]
    pub fn empty_cells(&self) -> u16 {
        self.is_empty.simd_eq(1).to_bitmask() as u16
    }

    /// The points of the move. None if a merge is too large for their sum to fit 32 bits.
    #[inline(always)]
    pub fn points(&self) -> Option<u32> {
        const LARGEST_EXPONENT: u8 = 28;
        // A row has at most one merged tile in its second cell, and one in its first or third.
        let merged: u32x4<S> = self.merged.bitcast();
        let second = (merged >> 8) & 0xff;
        let other = (merged | (merged >> 16)) & 0xff;
        let one = u32x4::splat(merged.token(), 1);
        let values = ((one << (second & 31)) & !1) + ((one << (other & 31)) & !1);
        self.merged.simd_le(LARGEST_EXPONENT).all_true().then_some(values.reduce_sum())
    }
}

/// All ones in the bytes that are equal.
#[inline(always)]
fn equal<S: Simd>(a: u8x16<S>, b: impl SimdInto<u8x16<S>, S>) -> u8x16<S> {
    a.simd_eq(b).to_vector().bitcast()
}

/// Each row moved by some cells toward the wall, with zeros behind it.
#[inline(always)]
fn ahead<S: Simd>(rows: u8x16<S>, cells: u32) -> u8x16<S> {
    (rows.bitcast::<u32x4<S>>() >> (8 * cells)).bitcast()
}

/// Each row moved by some cells away from the wall.
#[inline(always)]
fn behind<S: Simd>(rows: u8x16<S>, cells: u32) -> u8x16<S> {
    (rows.bitcast::<u32x4<S>>() << (8 * cells)).bitcast()
}

/// The turned board with each row's tiles against the wall. From the back, each empty cell is
/// rotated to its row's end, and all three shuffles are made side by side.
#[inline(always)]
fn close_gaps<S: Simd>(board: u8x16<S>, shuffles: &Shuffles) -> u8x16<S> {
    // The bits that turn a row's places into those of the rotation that starts at 0, 1 or 2.
    const ROTATIONS: [[u8; 4]; 3] = [[1, 3, 1, 3], [0, 3, 1, 2], [0, 0, 1, 1]];
    let simd = board.token();
    let is_empty = equal(board, 0);
    let unmoved = u8x16::from_fn(simd, |cell| cell as u8);
    let mut rows = board.swizzle_dyn(shuffles.there);
    for place in [2, 1, 0] {
        let rotation: u8x16<S> = u32x4::splat(simd, u32::from_le_bytes(ROTATIONS[place])).bitcast();
        rows =
            rows.swizzle_dyn(unmoved ^ (is_empty.swizzle_dyn(shuffles.spread[place]) & rotation));
    }
    rows
}

/// Merges rows that have no gaps. Returns the rows, all ones in each cell that is then empty, and
/// the merged tiles alone.
#[inline(always)]
fn merge<S: Simd>(rows: u8x16<S>) -> [u8x16<S>; 3] {
    let next = ahead(rows, 1);
    let is_empty = equal(rows, 0);
    let is_last = equal(next, 0);
    let pairs = equal(rows, next) & !is_empty;

    // The first pair merges, and the cells behind it move up. A second pair can only be the last
    // two cells, which by then are in places 1 and 2.
    let moves_up = behind(pairs, 1) | behind(pairs, 2) | behind(pairs, 3);
    let has_two = pairs & ahead(pairs, 2);
    let grows = (pairs & !moves_up) | behind(has_two, 1);
    let vanishes = behind(has_two, 2);
    let moved = (rows & !moves_up) | (next & moves_up);
    let merged = (moved - grows) & !vanishes;
    [merged, (is_empty | vanishes) | (is_last & moves_up), merged & grows]
}
