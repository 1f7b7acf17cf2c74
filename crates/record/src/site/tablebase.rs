//! The Tablebase site's generator: xoshiro128**, with one draw for the cell and one for the value.

use std::ops::RangeInclusive;

use tileproof_core::{Board, Spawn, Tile};

/// The thousandths of 4s that a ranked game's player can pick. The least is the usual rate.
const RATES: RangeInclusive<u32> = 100..=800;

/// The Tablebase site's generator for one game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TablebaseDealer {
    state: [u32; 4],
    /// Of a ranked game, the least and most of the rates that fit it best.
    pub(super) rates: Option<[u32; 2]>,
}

impl TablebaseDealer {
    /// The dealer of an `.hpr` file. None for a seed that the site refuses.
    pub fn new(seed: u128) -> Option<Self> {
        let state = [96, 64, 32, 0].map(|shift| (seed >> shift) as u32);
        (!state.contains(&0)).then_some(Self { state, rates: None })
    }

    /// The dealer of a ranked game with these spawns. Only the site's server keeps the rate of 4s, so
    /// it is taken to be the one that explains the most of them.
    pub fn ranked(self, spawns: &[Spawn]) -> Self {
        // By roll, how many more 4s than 2s came.
        let mut ahead = self.clone();
        let mut lead = [0_i64; 1000];
        for (number, spawn) in spawns.iter().enumerate() {
            for _ in 0..if number < 2 { 1 } else { 2 } {
                ahead.draw();
            }
            lead[ahead.roll() as usize] += if spawn.tile == Tile::FOUR { 1 } else { -1 };
        }
        let mut fit = 0;
        let mut best_fit = 0;
        let mut rates = [*RATES.start(); 2];
        for rate in RATES.skip(1) {
            fit += lead[rate as usize - 1];
            if fit > best_fit {
                best_fit = fit;
                rates = [rate; 2];
            } else if fit == best_fit && rates[1] == rate - 1 {
                rates[1] = rate;
            }
        }
        Self { rates: Some(rates), ..self }
    }

    /// The whole percentage of 4s that is nearest to the least rate, from above if that fits.
    pub fn four_percent(&self) -> u32 {
        let [least, most] = self.rates.unwrap_or([*RATES.start(); 2]);
        if least.next_multiple_of(10) <= most { least.div_ceil(10) } else { (least + 5) / 10 }
    }

    fn draw(&mut self) -> u32 {
        let [a, b, c, d] = self.state;
        self.state = [a ^ b ^ d, a ^ b ^ c, a ^ c ^ (b << 9), (b ^ d).rotate_left(11)];
        b.wrapping_mul(5).rotate_left(7).wrapping_mul(9)
    }

    fn roll(&mut self) -> u32 {
        ((u64::from(self.draw()) * 1000) >> 32) as u32
    }

    pub(super) fn spawn(&mut self, board: &Board) -> Option<Spawn> {
        let place = (self.draw() as usize).checked_rem(board.empty_cells().count())?;
        let rate = self.rates.map_or(*RATES.start(), |[least, _]| least);
        let tile = if self.roll() < rate { Tile::FOUR } else { Tile::TWO };
        Some(Spawn { cell: board.empty_cells().nth(place)?, tile })
    }

    pub(super) fn deal(&mut self, slid: &Board) -> Option<Spawn> {
        if self.rates.is_some() {
            // A ranked game first asks whether the adversary moves, even if that is switched off.
            self.draw();
        }
        self.spawn(slid)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_draws_are_the_sites() {
        for (seed, draws) in [
            (0x00000001_00000002_00000003_00000004, [11520, 0, 5927040, 70819200, 2031721883]),
            (
                0x9e3779b9_243f6a88_b7e15162_12345678,
                [2463954730, 5524658, 3566893527, 3794986392, 933487703],
            ),
            (
                0x0badcafe_00c0ffee_deadbeef_7f4a7c15,
                [4135480073, 1817045574, 2774903556, 2870207266, 3339466007],
            ),
        ] {
            let mut dealer = TablebaseDealer::new(seed).unwrap();
            assert_eq!(draws.map(|_: u32| dealer.draw()), draws);
        }
        assert_eq!(TablebaseDealer::new(0x00000001_00000000_00000003_00000004), None);
    }
}
