//! Where the spawns of a game on a small board landed and could have, in whole numbers.

use fearless_simd::{Level, dispatch};
use tileproof_core::Tile;

use crate::history::PlayedMove;

/// The cells of the first row and of the first column, with a bit for each cell.
const ROW: u32 = 0xf;
const COLUMN: u32 = 0x1111;

/// The spawns that came onto boards with one number of empty cells.
#[derive(Clone, Copy, Default)]
pub(super) struct WithEmpties {
    /// By the number of rows, and of columns, with an empty cell.
    pub by_rows: [u16; 8],
    pub by_columns: [u16; 8],
    /// For each row, how often each of its cells was empty, in 16 bits each.
    rows: [u64; 4],
}

impl WithEmpties {
    /// In reading order on a 4x4 board.
    pub(super) fn times_empty(&self) -> [u16; 16] {
        std::array::from_fn(|cell| (self.rows[cell / 4] >> (cell % 4 * 16)) as u16)
    }
}

#[derive(Default)]
pub(super) struct SmallCounts {
    pub by_empties: [WithEmpties; 16],
    /// The spawns in each of `SpawnCell::CLASSES`.
    pub in_classes: [u16; 10],
    pub in_cells: [u16; 16],
    pub fours: u16,
}

/// The quarter that each rank is in, by the number of empty cells.
static QUARTERS: [[u8; 16]; 16] = {
    let mut quarters = [[0; 16]; 16];
    let mut at = 16;
    while at < 256 {
        quarters[at / 16][at % 16] = (4 * (at % 16) / (at / 16)) as u8;
        at += 1;
    }
    quarters
};

impl SmallCounts {
    pub(super) const MOST_SPAWNS: usize = u16::MAX as usize;

    pub(super) fn of(moves: &[PlayedMove]) -> Self {
        dispatch!(Level::new(), _ => Self::tally(moves))
    }

    #[inline(always)]
    fn tally(moves: &[PlayedMove]) -> Self {
        let mut counts = Self::default();
        // Six counts of 16 bits each.
        let mut at_ends = 0_u128;
        for played in moves {
            let (Some(spawn), empty) = (played.spawn, u32::from(played.empty)) else { continue };
            let row = spawn.cell.row & 3;
            let col = spawn.cell.col & 3;
            let cell = 1_u32 << (4 * row + col);
            let earlier = empty & (cell - 1);
            let later = empty & !(cell | (cell - 1));
            let own_row = ROW << (4 * row);
            let own_column = COLUMN << col;
            let others = [
                earlier & own_row,
                later & own_row,
                earlier & own_column,
                later & own_column,
                earlier,
                later,
            ];
            at_ends += others
                .iter()
                .rev()
                .fold(0, |counts, &others| counts << 16 | u128::from(others == 0));
            let empties = count(empty) & 15;
            counts.in_classes[4 + usize::from(QUARTERS[empties][count(earlier) & 15] & 3)] += 1;
            counts.in_cells[usize::from(4 * row + col)] += 1;
            counts.fours += u16::from(spawn.tile == Tile::FOUR);

            let with_empties = &mut counts.by_empties[empties];
            let pairs = empty | empty >> 2;
            let halves = empty | empty >> 8;
            with_empties.by_rows[count((pairs | pairs >> 1) & COLUMN) & 7] += 1;
            with_empties.by_columns[count((halves | halves >> 4) & ROW) & 7] += 1;
            for (row, times) in with_empties.rows.iter_mut().enumerate() {
                *times += widened(empty >> (4 * row) & ROW);
            }
        }
        let at_ends: [u16; 6] = std::array::from_fn(|group| (at_ends >> (16 * group)) as u16);
        counts.in_classes[..4].copy_from_slice(&at_ends[..4]);
        counts.in_classes[8..].copy_from_slice(&at_ends[4..]);
        counts
    }
}

/// Four bits, with 16 for each.
#[inline(always)]
fn widened(bits: u32) -> u64 {
    (u64::from(bits) * 0x0000_2000_4000_8001) & 0x0001_0001_0001_0001
}

#[inline(always)]
fn count(cells: u32) -> usize {
    cells.count_ones() as usize
}
