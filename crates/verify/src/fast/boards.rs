//! One board in each byte lane. There is a vector for each cell, so a move needs no table and no
//! branch.
//!
//! A tile is `TOP` less its exponent, and any negative number is an empty cell. So a cell is its own
//! mask, adding a comparison's -1 doubles a tile, and doing so leaves an empty cell empty.

use fearless_simd::prelude::*;

use tileproof_core::kernel::SmallBoard;

const TOP: i8 = 64;

/// The cells that trade places in a reflection across each diagonal. Both make a half turn.
const FALLING: [(usize, usize); 6] = [(1, 4), (2, 8), (3, 12), (6, 9), (7, 13), (11, 14)];
const RISING: [(usize, usize); 6] = [(0, 15), (1, 11), (2, 7), (4, 14), (5, 10), (8, 13)];

/// A 32-bit value for each byte lane takes four vectors. Lane `n` is element `n / 4` of vector
/// `n % 4`, so its byte lies within its own element, and no shuffle is needed between the two.
pub(super) type Wide<S> = [<S as Simd>::u32s; 4];

#[derive(Clone, Copy)]
pub(super) struct LaneBoards<S: Simd> {
    cells: [S::i8s; 16],
    /// -1 where the board is upside down. That only reverses the reading order, so a board
    /// is left so after a move right or down.
    is_upturned: S::i8s,
}

impl<S: Simd> LaneBoards<S> {
    #[inline(always)]
    pub(super) fn empty(simd: S) -> Self {
        Self { cells: [S::i8s::splat(simd, -1); 16], is_upturned: S::i8s::splat(simd, 0) }
    }

    #[inline(always)]
    pub(super) fn get(&self, lane: usize) -> SmallBoard {
        let reversal = self.is_upturned[lane] as usize & 15;
        let cells: [i8; 16] = std::array::from_fn(|cell| self.cells[cell ^ reversal][lane]);
        cells.map(|cell| if cell < 0 { 0 } else { (TOP - cell) as u8 })
    }

    #[inline(always)]
    pub(super) fn set(&mut self, lane: usize, cells: &SmallBoard) {
        let cells = cells.map(|exponent| if exponent == 0 { -1 } else { TOP - exponent as i8 });
        for (vector, cell) in self.cells.iter_mut().zip(cells) {
            vector[lane] = cell;
        }
        self.is_upturned[lane] = 0;
    }

    /// Takes `other`'s board in some lanes.
    #[inline(always)]
    pub(super) fn take(&mut self, other: &Self, lanes: S::mask8s) {
        for cell in 0..16 {
            self.cells[cell] = lanes.select(other.cells[cell], self.cells[cell]);
        }
        self.is_upturned = lanes.select(other.is_upturned, self.is_upturned);
    }

    /// Turns each board so that its move points left, and slides it. `is_away` marks the moves
    /// right and down. The result is negative in the lanes that changed.
    #[inline(always)]
    pub(super) fn slide(&mut self, is_vertical: S::mask8s, is_away: S::mask8s) -> S::i8s {
        let half_turn = is_away ^ self.is_upturned.simd_lt(0);
        self.reflect(RISING, half_turn);
        self.reflect(FALLING, half_turn ^ is_vertical);
        let changes =
            self.slide_row(0) | self.slide_row(4) | self.slide_row(8) | self.slide_row(12);
        self.reflect(FALLING, is_vertical);
        self.is_upturned = is_away.to_vector();
        changes
    }

    #[inline(always)]
    fn reflect(&mut self, pairs: [(usize, usize); 6], lanes: S::mask8s) {
        for (a, b) in pairs {
            let at_a = self.cells[a];
            let at_b = self.cells[b];
            self.cells[a] = lanes.select(at_b, at_a);
            self.cells[b] = lanes.select(at_a, at_b);
        }
    }

    #[inline(always)]
    fn slide_row(&mut self, first: usize) -> S::i8s {
        let before = [0, 1, 2, 3].map(|place| self.cells[first + place]);
        let mut row = before;
        for place in [2, 1, 0] {
            let gap = row[place];
            move_up::<S>(&mut row, place, gap.simd_lt(0));
            row[3] = gap.simd_lt(0).select(gap, row[3]);
        }
        for place in [0, 1, 2] {
            let merges = row[place].simd_eq(row[place + 1]);
            row[place] += merges.to_vector();
            move_up::<S>(&mut row, place + 1, merges);
            row[3] |= merges.to_vector();
        }
        self.cells[first..first + 4].copy_from_slice(&row);
        // A row has changed if and only if its last tile has left its cell.
        (row[1] & !before[1]) | (row[2] & !before[2]) | (row[3] & !before[3])
    }

    /// Deals each lane's tile from its word.
    #[inline(always)]
    pub(super) fn spawn(&mut self, simd: S, words: Wide<S>, fours_below: &Wide<S>) {
        // The empty cells are numbered -1, -2 and so on.
        let mut last = S::i8s::splat(simd, 0);
        for cell in &mut self.cells {
            let is_empty = cell.simd_lt(0);
            last += is_empty.to_vector();
            *cell = is_empty.select(last, *cell);
        }
        let empties: S::u32s = (-last).bitcast();
        let mut picks = S::u32s::splat(simd, 0);
        let mut fours = S::u32s::splat(simd, 0);
        for (vector, word) in words.into_iter().enumerate() {
            let byte = 8 * vector as u32;
            let fraction = word * 100;
            let count = (empties >> byte) & 0xff;
            // The high half of `fraction * count`, from two products that fit 32 bits.
            picks |=
                (((fraction >> 16) * count + (((fraction & 0xffff) * count) >> 16)) >> 16) << byte;
            fours = word.simd_lt(fours_below[vector]).select(fours | (0xff << byte), fours);
        }
        let (pick, is_four): (S::i8s, S::i8s) = (picks.bitcast(), fours.bitcast());
        let picked = self.is_upturned.simd_lt(0).select(last + pick, !pick);
        for cell in &mut self.cells {
            *cell = cell.simd_eq(picked).select(is_four + (TOP - 1), *cell);
        }
    }
}

/// In some lanes, moves up the cells behind `place`. The last cell is left as it was.
#[inline(always)]
fn move_up<S: Simd>(row: &mut [S::i8s; 4], place: usize, lanes: S::mask8s) {
    for cell in place..3 {
        row[cell] = lanes.select(row[cell + 1], row[cell]);
    }
}
