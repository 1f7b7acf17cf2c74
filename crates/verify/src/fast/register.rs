//! One game in one 128-bit register, a byte for each cell and a 32-bit lane for each row.
//!
//! Each move waits for the one before, so what counts is the longest chain of dependent
//! instructions. The board never leaves the register, and whatever can be worked out beside that
//! chain is.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u32x4};

use super::progress::{Cells, OPENING_TILES, Progress};

/// The shuffles for one direction.
struct Turn {
    /// Makes the move point left, and turns the board back.
    there: Cells,
    back: Cells,
    /// Fills each turned row with its cell number 0, 1 or 2.
    spread: [Cells; 3],
}

impl Turn {
    /// The cell at `place` in `line` is `first + line * across + place * along`.
    const fn new(first: i8, across: i8, along: i8) -> Self {
        let mut turn = Self { there: [0; 16], back: [0; 16], spread: [[0; 16]; 3] };
        let mut at = 0;
        while at < 16 {
            let (wall, place) = (first + at as i8 / 4 * across, at as i8 % 4);
            turn.there[at] = (wall + place * along) as u8;
            turn.back[turn.there[at] as usize] = at as u8;
            (turn.spread[0][at], turn.spread[1][at], turn.spread[2][at]) =
                (wall as u8, (wall + along) as u8, (wall + 2 * along) as u8);
            at += 1;
        }
        turn
    }
}

/// Up, right, down and left.
static TURNS: [Turn; 4] =
    [Turn::new(0, 1, 4), Turn::new(3, 4, -1), Turn::new(12, 1, -4), Turn::new(0, 4, 1)];

/// Which empty cell a spawn picks, for every number of them at once, so that the choice need not
/// wait for the board.
///
/// The pick changes only where the spawn's fraction passes some `k / count`, and those are more
/// than 1/256 apart. So every fraction picks like its top byte, or like the next one.
struct Picks {
    /// The last fraction that picks like each top byte.
    last_alike: [u32; 256],
    /// By top byte and count; the first empty cell is 1.
    places: [Cells; 257],
}

static PICKS: Picks = {
    let mut picks = Picks { last_alike: [u32::MAX; 256], places: [[0; 16]; 257] };
    let mut entry = 0;
    while entry < 256 * 16 {
        let (top, count) = (entry / 16, entry % 16);
        let pick = top * count / 256;
        picks.places[top][count] = pick as u8 + 1;
        if (top + 1) * count > (pick + 1) * 256 {
            picks.last_alike[top] = (((pick as u64 + 1) << 32).div_ceil(count as u64) - 1) as u32;
        }
        entry += 1;
    }
    picks
};

/// The end of a run, if all its moves count.
#[inline(always)]
pub(super) fn run<S: Simd>(simd: S, run: &Progress) -> Option<Cells> {
    let mut deal = run.dealer();
    let mut cells = run.cells;
    for dealt in run.dealt..OPENING_TILES {
        let (fraction, tile) = deal();
        let pick = (u64::from(fraction) * (16 - dealt as u64)) >> 32;
        *cells.iter_mut().filter(|cell| **cell == 0).nth(pick as usize)? = tile;
    }

    let mut board = u8x16::simd_from(simd, cells);
    for played in run.dealt.saturating_sub(OPENING_TILES)..run.spawns - OPENING_TILES {
        let turn = &TURNS[run.direction(played)];
        let (slid, is_empty) = merge(close_gaps(simd, board, turn));
        let (slid, is_empty) = (slid.swizzle_dyn(turn.back), is_empty.swizzle_dyn(turn.back));
        if slid.simd_eq(board).all_true() {
            return None;
        }
        let (fraction, tile) = deal();
        board = slid | (picked(simd, is_empty, fraction) & (equal(is_empty, 1) & tile));
    }
    Some(board.into())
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

#[inline(always)]
fn each_row<S: Simd>(simd: S, row: [u8; 4]) -> u8x16<S> {
    u32x4::splat(simd, u32::from_le_bytes(row)).bitcast()
}

/// The turned board with each row's tiles against the wall. From the back, each empty cell is
/// rotated to its row's end, and all three shuffles are made side by side.
#[inline(always)]
fn close_gaps<S: Simd>(simd: S, board: u8x16<S>, turn: &Turn) -> u8x16<S> {
    // The bits that turn a row's places into those of the rotation that starts at 0, 1 or 2.
    const ROTATIONS: [[u8; 4]; 3] = [[1, 3, 1, 3], [0, 3, 1, 2], [0, 0, 1, 1]];
    let (is_empty, unmoved) = (equal(board, 0), u8x16::from_fn(simd, |cell| cell as u8));
    let mut rows = board.swizzle_dyn(turn.there);
    for place in [2, 1, 0] {
        let rotation = is_empty.swizzle_dyn(turn.spread[place]) & each_row(simd, ROTATIONS[place]);
        rows = rows.swizzle_dyn(unmoved ^ rotation);
    }
    rows
}

/// Rows without gaps after their merges, and 1 in each cell that is then empty.
#[inline(always)]
fn merge<S: Simd>(rows: u8x16<S>) -> (u8x16<S>, u8x16<S>) {
    let (simd, next) = (rows.token(), ahead(rows, 1));
    let (is_empty, is_last) = (equal(rows, 0), equal(next, 0));
    let pairs = equal(rows, next) & !is_empty;
    // The first pair merges, and the cells behind it move up. A second pair can only be the last
    // two cells, which by then are in places 1 and 2.
    let moves_up = behind(pairs, 1) | behind(pairs, 2) | behind(pairs, 3);
    let has_two = pairs & ahead(pairs, 2);
    let (grows, vanishes) = ((pairs & !moves_up) | behind(has_two, 1), behind(has_two, 2));
    let moved = (rows & !moves_up) | (next & moves_up);
    let is_left_empty = (is_empty | vanishes) | (is_last & moves_up);
    ((moved - grows) & !vanishes, is_left_empty & u8x16::splat(simd, 1))
}

/// All ones from the picked empty cell up to the next empty one.
#[inline(always)]
fn picked<S: Simd>(simd: S, is_empty: u8x16<S>, fraction: u32) -> u8x16<S> {
    let top = (fraction >> 24) as usize;
    let places =
        u8x16::simd_from(simd, PICKS.places[top + usize::from(fraction > PICKS.last_alike[top])]);

    let zero = u8x16::splat(simd, 0);
    let in_row = (is_empty + behind(is_empty, 1)) + (behind(is_empty, 2) + behind(is_empty, 3));
    let whole_row = in_row.swizzle_dyn(u8x16::from_fn(simd, |cell| cell as u8 | 3));
    let up_to = (in_row + zero.slide::<12>(whole_row))
        + (zero.slide::<8>(whole_row) + zero.slide::<4>(whole_row));
    equal(up_to, places.swizzle_dyn(up_to).swizzle_dyn(u8x16::splat(simd, 15)))
}
