//! A game as the engines hand it on to each other.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use tileproof_core::kernel::{Slider, SmallBoard};
use tileproof_record::Replay;

pub(super) const OPENING_TILES: usize = 2;

/// A game, part of the way through.
#[derive(Clone, Copy)]
pub(super) struct SeededGame<'a> {
    /// Its place in the batch.
    pub index: usize,
    pub slider: &'static Slider,
    pub key: [u8; 32],
    /// A word below this deals a 4.
    pub fours_below: u32,
    /// Two bits for each move.
    pub moves: &'a [u8],
    /// The spawns of the whole game, and those that are on `cells` already. Lanes take a run
    /// only at a multiple of 16.
    pub spawns: usize,
    pub dealt: usize,
    pub cells: SmallBoard,
}

impl<'a> SeededGame<'a> {
    #[inline]
    pub(super) fn start(index: usize, replay: &'a Replay) -> Option<Self> {
        let rules = replay.rules;
        let is_common = rules.is_classic() && replay.spawns.list().is_none();
        Some(Self {
            index,
            slider: Slider::of(rules.size())?,
            moves: replay.events.packed().filter(|_| is_common)?,
            fours_below: u32::try_from((u64::from(rules.four_percent()) << 32).div_ceil(100))
                .ok()?,
            key: replay.seed()?.key(),
            spawns: OPENING_TILES + replay.events.len(),
            dealt: 0,
            cells: [0; 16],
        })
    }

    /// The place in `Direction::ALL` of the move after `played` others.
    #[inline(always)]
    pub(super) fn direction(&self, played: usize) -> usize {
        usize::from(self.moves[played / 4] >> (played % 4 * 2) & 3)
    }

    /// For each coming spawn: the fraction that picks its cell, and its exponent.
    #[inline(always)]
    pub(super) fn dealer(&self) -> impl FnMut() -> (u32, u8) + use<> {
        let mut words = ChaCha8Rng::from_seed(self.key);
        let fours_below = self.fours_below;
        if self.dealt > 0 {
            words.set_word_pos(self.dealt as u128);
        }
        #[inline(always)]
        move || {
            let word = words.next_u32();
            (word.wrapping_mul(100), 1 + u8::from(word < fours_below))
        }
    }
}
