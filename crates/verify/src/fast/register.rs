//! One game in one 128-bit register, a byte for each cell and a 32-bit lane for each row. Each
//! move waits for the one before, so the board never leaves the register.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u16x16, u32x4};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::{Cells, OPENING_TILES, Run};

/// For up, right, down and left: the shuffle that makes the move point left, and its inverse.
const TURNS: [[Cells; 2]; 4] = [
    [
        [0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15],
        [0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15],
    ],
    [
        [3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12],
        [3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12],
    ],
    [
        [12, 8, 4, 0, 13, 9, 5, 1, 14, 10, 6, 2, 15, 11, 7, 3],
        [3, 7, 11, 15, 2, 6, 10, 14, 1, 5, 9, 13, 0, 4, 8, 12],
    ],
    [
        [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
        [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
    ],
];

/// The end of a run, if all its moves count.
#[inline(always)]
pub(super) fn run<S: Simd>(simd: S, run: &Run) -> Option<Cells> {
    let mut words = ChaCha8Rng::from_seed(run.key);
    if run.dealt > 0 {
        words.set_word_pos(run.dealt as u128);
    }
    let mut board = u8x16::simd_from(simd, run.cells);
    for dealt in run.dealt..run.spawns {
        if let Some(played) = dealt.checked_sub(OPENING_TILES) {
            let [turn, back] = TURNS[usize::from(run.moves[played / 4] >> (played % 4 * 2) & 3)];
            let before = board.swizzle_dyn(turn);
            let slid: u8x16<S> = slide_left(before.bitcast()).bitcast();
            if slid.simd_eq(before).all_true() {
                return None;
            }
            board = slid.swizzle_dyn(back);
        }
        let word = words.next_u32();
        board = spawn(simd, board, word.wrapping_mul(100), 1 + u8::from(word < run.fours_below));
    }
    Some(board.into())
}

/// All ones in the bytes that are equal.
#[inline(always)]
fn equal<S: Simd>(a: u32x4<S>, b: u32x4<S>) -> u32x4<S> {
    a.bitcast::<u8x16<S>>().simd_eq(b.bitcast::<u8x16<S>>()).to_vector().bitcast()
}

/// Takes the first marked cell out of each row, and moves up those behind it.
#[inline(always)]
fn remove_first<S: Simd>(rows: u32x4<S>, marked: u32x4<S>) -> u32x4<S> {
    let in_front = (marked - 1) & !marked;
    (rows & in_front) | ((rows >> 8) & !in_front)
}

#[inline(always)]
fn slide_left<S: Simd>(mut rows: u32x4<S>) -> u32x4<S> {
    let zero = u32x4::splat(rows.token(), 0);
    for _ in 0..3 {
        rows = remove_first(rows, equal(rows, zero));
    }
    let pairs = equal(rows, rows >> 8) & !equal(rows, zero);
    // A pair does not merge if its front tile is the back of one that does.
    let merges = pairs & !((pairs & !(pairs << 8)) << 8);
    let taken = merges << 8;
    // A second merge leaves its gap at the row's end, where it belongs.
    remove_first((rows + (merges & 0x0101_0101)) & !taken, taken)
}

#[inline(always)]
fn spawn<S: Simd>(simd: S, board: u8x16<S>, fraction: u32, tile: u8) -> u8x16<S> {
    // The pick for each number of empty cells does not wait for the board. It is the high half of
    // `fraction * count`, by long multiplication in 16 bits.
    let counts = u16x16::from_fn(simd, |count| count as u16);
    let carry = (counts * (fraction & 0xff) as u16) >> 8;
    let carry = (counts * (fraction >> 8 & 0xfff) as u16 + carry) >> 12;
    let (low, high) = ((counts * (fraction >> 20) as u16 + carry) >> 12).split();
    // Sixteen empty cells have no place of their own, and none never happens.
    let mut picks = low.relaxed_narrow(high);
    picks |= u8x16::from_fn(simd, |count| if count == 0 { 15 } else { 0 }) & (fraction >> 28) as u8;

    let zero = u8x16::splat(simd, 0);
    let is_empty = u8x16::splat(simd, 1).saturating_sub(board);
    let rows: u32x4<S> = is_empty.bitcast();
    let in_row: u8x16<S> = ((rows + (rows << 8)) + ((rows << 16) + (rows << 24))).bitcast();
    let whole_row = in_row.swizzle_dyn(u8x16::from_fn(simd, |cell| cell as u8 | 3));
    let up_to = (in_row + zero.slide::<12>(whole_row))
        + (zero.slide::<8>(whole_row) + zero.slide::<4>(whole_row));
    let pick = picks.swizzle_dyn(up_to & 15).swizzle_dyn(u8x16::splat(simd, 15));
    let is_picked: u8x16<S> = (up_to - 1).simd_eq(pick).to_vector().bitcast();
    board | (is_picked & (zero - is_empty) & tile)
}
