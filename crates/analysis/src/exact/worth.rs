//! What a board is worth under best play.

use tileproof_core::Tile;

/// The best expected further score, and the best chance of each tile. Each figure is under the play
/// that is best for it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Worth(
    /// The score, and then the chances by exponent.
    pub(super) [f64; 16],
);

impl Worth {
    /// The points still to come.
    pub fn score(&self) -> f64 {
        self.0[0]
    }

    /// The chance of making `tile`, which is 1 if the board has one as large.
    pub fn chance(&self, tile: Tile) -> f64 {
        self.0.get(usize::from(tile.exponent())).copied().unwrap_or(0.0)
    }

    /// The tiles above `reached` that can still be made, with their chances.
    pub fn chances_above(&self, reached: Tile) -> impl Iterator<Item = (Tile, f64)> {
        let tiles = (reached.exponent() + 1..16).flat_map(Tile::from_exponent);
        tiles.map(|tile| (tile, self.chance(tile))).filter(|&(_, chance)| chance > 0.0)
    }

    /// Adds the points of the move that led here.
    #[inline]
    pub(super) fn plus(mut self, points: f64) -> Self {
        self.0[0] += points;
        self
    }

    /// Makes certain every tile up to this exponent, since the board has one as large.
    pub(super) fn having(mut self, exponent: u8) -> Self {
        self.0[1..=usize::from(exponent)].fill(1.0);
        self
    }

    /// Takes the better of each figure.
    #[inline]
    pub(super) fn raise_to(&mut self, other: &Self) {
        for (mine, &other) in self.0.iter_mut().zip(&other.0) {
            *mine = if other > *mine { other } else { *mine };
        }
    }

    /// Adds an outcome to a mean.
    #[inline]
    pub(super) fn add(&mut self, chance: f64, outcome: &Self) {
        for (mine, outcome) in self.0.iter_mut().zip(&outcome.0) {
            *mine += chance * outcome;
        }
    }
}
