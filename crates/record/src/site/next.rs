//! 2048next's generator: a hash of the seed and the step, with no state.

use tileproof_core::{Board, Cell, Spawn, Tile};

/// The top tenth of the hashes give a 4.
const LEAST_FOR_A_FOUR: u32 = 3_865_470_567;

/// 2048next's generator for one game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NextDealer {
    /// The seed in the file.
    pub seed: u64,
    /// Version 1 of the sequence uses the opening's two steps again.
    pub is_version_2: bool,
    /// Whether the game's mode allows undo, which changes some spawns.
    pub mode_has_undo: bool,
    /// For each move, the last first, how many move and undo records come before it.
    pub records_before: Vec<u32>,
}

/// FNV-1a, and then the final mix of MurmurHash3.
fn hash(seed: u64, step: u32, word: &str) -> u32 {
    let mut hash = 0x811c_9dc5_u32;
    for byte in format!("{seed}|{step}|spawn:{word}").bytes() {
        hash = (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    }
    hash = (hash ^ hash >> 16).wrapping_mul(0x85eb_ca6b);
    hash = (hash ^ hash >> 13).wrapping_mul(0xc2b2_ae35);
    hash ^ hash >> 16
}

impl NextDealer {
    pub(super) fn spawn(&self, step: u32, board: &Board) -> Option<Spawn> {
        // The site lists the empty cells column by column.
        let by_columns = board.transposed();
        let empty = by_columns.empty_cells().map(|cell| Cell { row: cell.col, col: cell.row });
        let empty = Vec::from_iter(empty);
        let place = (u64::from(hash(self.seed, step, "cell")) * empty.len() as u64) >> 32;
        let is_four = hash(self.seed, step, "value") >= LEAST_FOR_A_FOUR;
        let tile = if is_four { Tile::FOUR } else { Tile::TWO };
        Some(Spawn { cell: *empty.get(place as usize)?, tile })
    }

    pub(super) fn deal(&mut self, slid: &Board, logged: Spawn) -> Option<Spawn> {
        let step = self.records_before.pop()? + if self.is_version_2 { 2 } else { 0 };
        let hashed = self.spawn(step, slid)?;
        // Builds that wrote version 1 came with and without forced spawns.
        let may_be_unforced = !self.mode_has_undo || (!self.is_version_2 && logged == hashed);
        let forced = forced_tile(slid).filter(|_| !may_be_unforced);
        Some(Spawn { tile: forced.unwrap_or(hashed.tile), ..hashed })
    }
}

/// With one cell left and no two tiles equal, a mode with undo deals the smallest tile again.
fn forced_tile(slid: &Board) -> Option<Tile> {
    let values = slid.tiles().fold(0, |values, found| values | found.tile.value());
    let are_all_different = values.count_ones() as usize == slid.size().area() - 1;
    let is_forced = are_all_different && slid.empty_cells().count() == 1;
    slid.tiles().map(|found| found.tile).min().filter(|_| is_forced)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_is_the_sites() {
        for (seed, step, cell, value) in [
            (424_242, 0, 3_978_125_272, 1_390_591_520),
            (424_242, 1, 869_744_814, 2_323_031_935),
            (424_242, 2, 2_467_236_979, 745_972_177),
            (9_007_199_254_740_991, 0, 1_783_852_673, 1_387_012_303),
        ] {
            assert_eq!((hash(seed, step, "cell"), hash(seed, step, "value")), (cell, value));
        }
    }

    #[test]
    fn version_1_may_force_a_spawn_and_version_2_must() {
        let slid = "4 8 . / 64 32 512 / 256 128 16".parse().unwrap();
        let deal = |is_version_2, mode_has_undo, tile| {
            let records_before = vec![0];
            let mut dealer =
                NextDealer { seed: 424_242, is_version_2, mode_has_undo, records_before };
            dealer.deal(&slid, Spawn { cell: Cell { row: 0, col: 2 }, tile }).unwrap().tile == tile
        };
        let accepted = |version_2, undo| [Tile::TWO, Tile::FOUR].map(|t| deal(version_2, undo, t));
        assert_eq!(accepted(false, true), [true, true]);
        assert_eq!(accepted(true, true), [false, true]);
        assert_eq!(accepted(true, false), [true, false]);
    }
}
