//! One seeded game in one 128-bit register.
//!
//! Each move waits for the one before, so what counts is the longest chain of dependent
//! instructions. The board never leaves the register, and whatever can be worked out beside that
//! chain is.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u32x4};
use tileproof_core::Direction;
use tileproof_core::kernel::SmallBoard;

use super::seeded_game::{OPENING_TILES, SeededGame};

/// Which empty cell a spawn picks, for every number of them at once, so that the choice need not
/// wait for the board.
///
/// The pick changes only where the spawn's fraction passes some `k / count`, and those are more
/// than 1/256 apart. So every fraction picks like its top byte, or like the next one.
struct Picks {
    /// The last fraction that picks like each top byte.
    last_alike: [u32; 256],
    /// By top byte and count; the first empty cell is 1.
    places: [SmallBoard; 257],
}

static PICKS: Picks = {
    let mut picks = Picks { last_alike: [u32::MAX; 256], places: [[0; 16]; 257] };
    let mut entry = 0;
    while entry < 256 * 16 {
        let top = entry / 16;
        let count = entry % 16;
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
pub(super) fn run<S: Simd>(simd: S, run: &SeededGame) -> Option<SmallBoard> {
    let mut deal = run.dealer();
    let mut cells = run.cells;
    for dealt in run.dealt..OPENING_TILES {
        let (fraction, tile) = deal();
        let pick = (u64::from(fraction) * (run.slider.size().area() - dealt) as u64) >> 32;
        let on_board = cells.iter_mut().zip(run.slider.on_board());
        *on_board.filter(|(cell, is_on)| **cell == 0 && **is_on == 1).nth(pick as usize)?.0 = tile;
    }
    let mut board = u8x16::simd_from(simd, cells);

    for played in run.dealt.saturating_sub(OPENING_TILES)..run.spawns - OPENING_TILES {
        let slid = run.slider.slide(board, Direction::ALL[run.direction(played)]);
        if !slid.has_moved() {
            return None;
        }
        let (fraction, tile) = deal();
        let new_tile = picked(simd, slid.is_empty, fraction) & (equal(slid.is_empty, 1) & tile);
        board = slid.board | new_tile;
    }
    Some(board.into())
}

/// All ones in the bytes that are equal.
#[inline(always)]
fn equal<S: Simd>(a: u8x16<S>, b: impl SimdInto<u8x16<S>, S>) -> u8x16<S> {
    a.simd_eq(b).to_vector().bitcast()
}

/// Each row moved by some cells toward its end.
#[inline(always)]
fn behind<S: Simd>(rows: u8x16<S>, cells: u32) -> u8x16<S> {
    (rows.bitcast::<u32x4<S>>() << (8 * cells)).bitcast()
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
