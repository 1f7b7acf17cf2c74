//! The start of one game in a 64-bit register, four bits for each cell.
//!
//! One game is a chain of dependent instructions, and this chain is shorter than a vector's. With
//! bit extract and deposit, rows and columns alike are looked up in one table.
//! Four bits end at 32768, so this hands a long game on.

use std::arch::x86_64::{_pdep_u64, _pext_u64};

use fearless_simd::kernel;

use super::progress::{OPENING_TILES, Progress};
use crate::slider::SLID_LINES;

/// For up, right, down and left: the first line's bits, and the distance to the next line's.
const LINES: [(u64, u32); 4] = [(COLUMN, 4), (ROW, 16), (COLUMN, 4), (ROW, 16)];
const ROW: u64 = 0xffff;
const COLUMN: u64 = 0x000f_000f_000f_000f;
const LOW_BITS: u64 = 0x1111_1111_1111_1111;

kernel!(
    /// Plays a run on for as long as no tile can pass 32768. False if a move changes nothing.
    pub(super) fn advance(avx2: Avx2, run: &mut Progress) -> bool {
        let sum: usize = run.cells.iter().map(|&exponent| 1 << exponent).sum();
        let until = run.spawns.min(run.dealt + 0xffff_usize.saturating_sub(sum) / 4);
        if until == run.dealt {
            return true;
        }
        let (mut deal, tables) = (run.dealer(), &**SLID_LINES);
        let mut board =
            run.cells.iter().rev().fold(0, |board, &exponent| board << 4 | u64::from(exponent));
        for dealt in run.dealt..until {
            if let Some(played) = dealt.checked_sub(OPENING_TILES) {
                let direction = run.direction(played);
                let ((first, step), table) =
                    (LINES[direction], &tables[(direction ^ direction >> 1) & 1]);
                let line = |bits| {
                    _pdep_u64(table[usize::from(_pext_u64(board, bits) as u16)].into(), bits)
                };
                let slid = (line(first) | line(first << step))
                    | (line(first << (2 * step)) | line(first << (3 * step)));
                if slid == board {
                    return false;
                }
                board = slid;
            }
            let (fraction, tile) = deal();
            let empty = !((board | board >> 1) | (board >> 2 | board >> 3)) & LOW_BITS;
            let pick = (u64::from(fraction) * u64::from(empty.count_ones())) >> 32;
            board |= _pdep_u64(1 << pick, empty << (tile - 1));
        }
        (run.dealt, run.cells) =
            (until, std::array::from_fn(|cell| (board >> (4 * cell) & 15) as u8));
        true
    }
);
