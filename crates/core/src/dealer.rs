use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::{Board, Cell, Rules, Seed, Spawn, Tile};

/// The frozen spawn rule: spawn `n` of a game is decided by word `n` of its seed's ChaCha8 stream.
#[derive(Clone, Debug)]
pub struct Dealer {
    rules: Rules,
    words: ChaCha8Rng,
    dealt: u64,
}

impl Dealer {
    /// A dealer at spawn 0, the first opening tile.
    pub fn new(rules: Rules, seed: &Seed) -> Self {
        Self { rules, words: ChaCha8Rng::from_seed(seed.key()), dealt: 0 }
    }

    /// The next spawn for `board`, which the caller places. A full board gets none and uses no word.
    #[inline]
    pub fn deal(&mut self, board: &Board) -> Option<Spawn> {
        let mut empty_cells = [0; 64];
        let mut empties = 0;
        for (index, &exponent) in board.exponents().iter().enumerate() {
            empty_cells[empties] = index as u8;
            empties += usize::from(exponent == 0);
        }
        if empties == 0 {
            return None;
        }
        let is_opening = self.dealt == 0;
        let (pick, tile) = self.pick(empties);
        let mut cell = board.size().cell(empty_cells[pick].into());
        if self.rules.spawns_leftmost() && !is_opening {
            cell = leftmost_empty(board, cell);
        }
        Some(Spawn { cell, tile })
    }

    /// The next spawn, as a place among so many empty cells in reading order, and a tile.
    #[inline]
    pub fn pick(&mut self, empties: usize) -> (usize, Tile) {
        let scaled = u64::from(self.words.next_u32()) * 100;
        let is_four = scaled >> 32 < u64::from(self.rules.four_percent());
        self.dealt += 1;
        let pick = ((scaled & 0xffff_ffff) * empties as u64) >> 32;
        (pick as usize, if is_four { Tile::FOUR } else { Tile::TWO })
    }

    /// The number of spawns dealt, opening tiles included.
    pub fn dealt(&self) -> u64 {
        self.dealt
    }

    /// Goes back or on to spawn `n`. An undo does this, so it cannot re-roll.
    pub fn seek(&mut self, n: u64) {
        self.words.set_word_pos(n.into());
        self.dealt = n;
    }
}

/// The leftmost empty cell in the row of `empty`.
pub(crate) fn leftmost_empty(board: &Board, empty: Cell) -> Cell {
    let mut to_the_left = (0..empty.col).map(|col| Cell { col, ..empty });
    to_the_left.find(|&cell| board.get(cell).is_none()).unwrap_or(empty)
}
