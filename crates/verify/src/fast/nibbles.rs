//! The start of one game in a 64-bit register, four bits for each cell.
//!
//! One game is a chain of dependent instructions, and this chain is shorter than a vector's. With
//! bit extract and deposit, rows and columns alike are looked up in a table that is made at compile
//! time. Four bits end at 32768, so this hands a long game on.

use std::arch::x86_64::{_pdep_u64, _pext_u64};

use fearless_simd::kernel;

use super::progress::{OPENING_TILES, Progress};

/// For up, right, down and left: the first line's bits, and the distance to the next line's.
const LINES: [(u64, u32); 4] = [(COLUMN, 4), (ROW, 16), (COLUMN, 4), (ROW, 16)];
const ROW: u64 = 0xffff;
const COLUMN: u64 = 0x000f_000f_000f_000f;
const LOW_BITS: u64 = 0x1111_1111_1111_1111;

/// Each line after a slide toward its first cell, and after one toward its last.
static SLID: [[u16; 1 << 16]; 2] = {
    let mut slid = [[0; 1 << 16]; 2];
    let mut line = 0;
    while line < 1 << 16 {
        // Each entry follows from that of a smaller line: the same without its first cell or two.
        let (first, rest) = (line as u16 & 15, line >> 4);
        let second_at = (rest as u16).trailing_zeros() & 12;
        let toward_first = match first {
            0 => slid[0][rest],
            1..15 if first == (rest >> second_at) as u16 & 15 => {
                (first + 1) | slid[0][rest >> second_at >> 4] << 4
            }
            _ => first | slid[0][rest] << 4,
        };
        slid[0][line] = toward_first;
        slid[1][reversed(line as u16) as usize] = reversed(toward_first);
        line += 1;
    }
    slid
};

const fn reversed(line: u16) -> u16 {
    line << 12 | (line & 0xf0) << 4 | (line >> 4 & 0xf0) | line >> 12
}

kernel!(
    /// Plays a run on for as long as no tile can pass 32768. False if a move changes nothing.
    pub(super) fn advance(avx2: Avx2, run: &mut Progress) -> bool {
        let sum: usize = run.cells.iter().map(|&exponent| 1 << exponent).sum();
        let until = run.spawns.min(run.dealt + 0xffff_usize.saturating_sub(sum) / 4);
        if until == run.dealt {
            return true;
        }
        let mut deal = run.dealer();
        let mut board =
            run.cells.iter().rev().fold(0, |board, &exponent| board << 4 | u64::from(exponent));
        for dealt in run.dealt..until {
            if let Some(played) = dealt.checked_sub(OPENING_TILES) {
                let direction = run.direction(played);
                let ((first, step), table) =
                    (LINES[direction], &SLID[(direction ^ direction >> 1) & 1]);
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
