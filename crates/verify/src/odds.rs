//! Where the next tile can spawn, and how likely each place is.

use tileproof_core::{Board, Rules};

/// A p-value at or below this is worth a look.
pub const FLAG: f64 = 1e-3;

/// A cell where the next tile can spawn.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    /// Its place in reading order.
    pub cell: usize,
    pub chance: f64,
    /// One bit for each of [`EDGES`] that it is.
    pub edges: usize,
    /// Its quarter of the list of empty cells, from 0 to 3.
    pub quarter: usize,
}

/// The cells that a careless scan for an empty one finds first.
pub const EDGES: [&str; 4] = [
    "the leftmost empty cell of a row",
    "the rightmost empty cell of a row",
    "the top empty cell of a column",
    "the bottom empty cell of a column",
];

pub fn four_chance(rules: Rules) -> f64 {
    f64::from(rules.four_percent()) / 100.0
}

/// Replaces `spots` with those of `slid`, a board after its slide.
pub fn find_spots(rules: Rules, slid: &Board, spots: &mut Vec<Spot>) {
    spots.clear();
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
    for rank in 0..empties {
        let bit = remaining.trailing_zeros() as usize;
        remaining &= remaining - 1;
        let in_row = empty & 0xff << (bit / 8 * 8);
        let in_column = empty & 0x0101_0101_0101_0101 << (bit % 8);
        let is_first = |line: u64| usize::from(line.trailing_zeros() as usize == bit);
        let is_last = |line: u64| usize::from(line >> bit == 1);
        let cells_drawn = match (rules.spawns_leftmost(), is_first(in_row)) {
            (true, 0) => continue,
            (true, _) => in_row.count_ones(),
            (false, _) => 1,
        };
        spots.push(Spot {
            cell: bit / 8 * cols + bit % 8,
            chance: share * f64::from(cells_drawn),
            edges: is_first(in_row)
                | is_last(in_row) << 1
                | is_first(in_column) << 2
                | is_last(in_column) << 3,
            quarter: (4 * rank / empties) as usize,
        });
    }
}

/// The logarithm of the mean of the numbers whose logarithms are `logs`.
pub fn log_mean(logs: impl Iterator<Item = f64> + Clone) -> f64 {
    let largest = logs.clone().fold(f64::MIN, f64::max);
    let count = logs.clone().count() as f64;
    largest + (logs.map(|log| (log - largest).exp()).sum::<f64>() / count).ln()
}

/// Ville's bound on the chance that a fair bet ever reaches `exp(log_wealth)`. It stops at 1e-300,
/// so that it is never 0.
pub fn p_value(log_wealth: f64) -> f64 {
    (-log_wealth).exp().clamp(1e-300, 1.0)
}
