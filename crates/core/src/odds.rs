//! Where the next tile can spawn, and how likely each place and value is.

use crate::{Board, Rules, Tile};

/// A cell where the next tile can spawn.
#[derive(Clone, Copy, Debug)]
pub struct SpawnCell {
    /// Its place in reading order.
    pub index: usize,
    /// The chance that the tile spawns here.
    pub chance: f64,
    /// One bit for each of the [`CLASSES`](Self::CLASSES) that it belongs to.
    pub classes: usize,
}

impl SpawnCell {
    /// The classes of cell that a careless search for an empty one may favour.
    pub const CLASSES: [&str; 10] = [
        "the leftmost empty cell of a row",
        "the rightmost empty cell of a row",
        "the top empty cell of a column",
        "the bottom empty cell of a column",
        "the first quarter of the empty cells",
        "the second quarter of the empty cells",
        "the third quarter of the empty cells",
        "the last quarter of the empty cells",
        "the first empty cell",
        "the last empty cell",
    ];

    /// One bit for each end of its row and column that it is nearest to: the first four classes.
    pub fn edges(&self) -> usize {
        self.classes & 15
    }

    /// Its quarter of the empty cells in reading order, from 0 to 3.
    pub fn quarter(&self) -> usize {
        (self.classes >> 4).trailing_zeros() as usize
    }
}

impl Rules {
    /// The chance that a spawn is a 4.
    #[inline]
    pub fn four_chance(self) -> f64 {
        f64::from(self.four_percent()) / 100.0
    }

    /// The tiles that can spawn, each with its chance.
    #[inline]
    pub fn tile_chances(self) -> impl Iterator<Item = (Tile, f64)> + Clone {
        let tiles = [(Tile::TWO, 1.0 - self.four_chance()), (Tile::FOUR, self.four_chance())];
        tiles.into_iter().filter(|&(_, chance)| chance > 0.0)
    }

    /// The cells where a tile can spawn on `slid`, a board after its slide, in reading order.
    pub fn spawn_cells(self, slid: &Board) -> impl Iterator<Item = SpawnCell> + Clone + use<> {
        let cols = slid.size().cols();
        // Bit `8 * row + col` is set for an empty cell.
        let mut empty = 0_u64;
        for (row, exponents) in slid.exponents().chunks(cols).enumerate() {
            for (col, &exponent) in exponents.iter().enumerate() {
                empty |= u64::from(exponent == 0) << (8 * row + col);
            }
        }
        let empties = empty.count_ones();
        let share = 1.0 / f64::from(empties);
        let mut remaining = empty;
        (0..empties).filter_map(move |rank| {
            let bit = remaining.trailing_zeros() as usize;
            remaining &= remaining - 1;
            let in_row = empty & 0xff << (bit / 8 * 8);
            let in_column = empty & 0x0101_0101_0101_0101 << (bit % 8);
            let ends = |cells: u64| {
                usize::from(cells.trailing_zeros() as usize == bit)
                    | usize::from(cells >> bit == 1) << 1
            };
            let cells_drawn = match (self.spawns_leftmost(), ends(in_row) & 1) {
                (true, 0) => return None,
                (true, _) => in_row.count_ones(),
                (false, _) => 1,
            };
            let quarter = 4 * rank / empties;
            Some(SpawnCell {
                index: bit / 8 * cols + bit % 8,
                chance: share * f64::from(cells_drawn),
                classes: ends(in_row) | ends(in_column) << 2 | 16 << quarter | ends(empty) << 8,
            })
        })
    }
}
