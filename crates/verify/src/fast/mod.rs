//! SIMD engines for the common case: a classic 4x4 game with a seed, in which every move counts.
//!
//! They find only the last board. For any other game, and at the first move that changes nothing,
//! they give up, and the plain engine replays the game and explains it.

mod boards;
mod chacha;
mod lanes;
#[cfg(target_arch = "x86_64")]
mod nibbles;
mod register;
#[cfg(test)]
mod tests;

use std::hint::black_box;

use fearless_simd::{Level, dispatch};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use tileproof_core::{Board, Position, RuleSet, Size};
use tileproof_record::Replay;

use crate::outcome::Outcome;

/// A board's exponents in reading order.
pub(crate) type Cells = [u8; 16];

const OPENING_TILES: usize = 2;

/// With fewer games than this, turning a whole vector of lanes costs more than one game at a time.
const FEWEST_FOR_LANES: usize = 8;

/// A game, part of the way through.
#[derive(Clone, Copy)]
struct Run<'a> {
    /// Its place in the batch.
    index: usize,
    key: [u8; 32],
    /// A word below this deals a 4.
    fours_below: u32,
    /// Two bits for each move.
    moves: &'a [u8],
    /// The spawns of the whole game, and those that are on `cells` already. Lanes take a run
    /// only at a multiple of 16.
    spawns: usize,
    dealt: usize,
    cells: Cells,
}

impl<'a> Run<'a> {
    #[inline]
    fn start(index: usize, replay: &'a Replay) -> Option<Self> {
        let rules = replay.rules;
        let is_common = rules.set() == RuleSet::Classic
            && rules.size() == Size::STANDARD
            && replay.spawns.is_none();
        Some(Self {
            index,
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
    fn direction(&self, played: usize) -> usize {
        usize::from(self.moves[played / 4] >> (played % 4 * 2) & 3)
    }

    /// For each coming spawn: the fraction that picks its cell, and its exponent.
    #[inline(always)]
    fn dealer(&self) -> impl FnMut() -> (u32, u8) + use<> {
        let (mut words, fours_below) = (ChaCha8Rng::from_seed(self.key), self.fours_below);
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

/// The last board of a replay; none if the plain engine is needed.
pub(crate) fn end(replay: &Replay) -> Option<Cells> {
    run_alone(Level::new(), Run::start(0, replay)?)
}

/// The same for each of many replays.
pub(crate) fn ends<'a>(
    replays: impl ExactSizeIterator<Item = Option<&'a Replay>>,
) -> Vec<Option<Cells>> {
    let (mut ends, mut runs) = (vec![None; replays.len()], Vec::with_capacity(replays.len()));
    for (index, replay) in replays.enumerate() {
        if let Some(run) = replay.and_then(|replay| Run::start(index, replay)) {
            runs.push(run);
        }
    }
    // Touching all moves first lets the cache misses overlap, instead of stalling a lane's refill.
    for run in &runs {
        black_box((run.moves.first().copied(), run.moves.last().copied()));
    }
    run_all(Level::new(), &mut runs, &mut ends);
    ends
}

fn run_all(level: Level, runs: &mut [Run], ends: &mut [Option<Cells>]) {
    let left = match runs.len() {
        ..FEWEST_FOR_LANES => runs.to_vec(),
        _ => dispatch!(level, simd => lanes::run(simd, runs, ends)),
    };
    left.into_iter().for_each(|run| ends[run.index] = run_alone(level, run));
}

fn run_alone(level: Level, run: Run) -> Option<Cells> {
    #[cfg(target_arch = "x86_64")]
    let (level, run) = match level.as_avx2() {
        // AMD's processors before Zen 3 are very slow at bit deposit, and lack VAES. The register
        // goes on with AVX2, since AVX-512's mask registers would lengthen its chain.
        Some(avx2) if is_x86_feature_detected!("vaes") => {
            let mut run = run;
            nibbles::advance(avx2, &mut run).then_some((fearless_simd::Simd::level(avx2), run))?
        }
        _ => (level, run),
    };
    if run.dealt == run.spawns {
        return Some(run.cells);
    }
    dispatch!(level, simd => register::run(simd, &run))
}

/// Every spawn adds 2 to the tile sum and a 4 adds 2 more, so the last board tells the rest.
#[inline]
pub(crate) fn outcome(replay: &Replay, cells: &Cells) -> Option<Outcome> {
    let board = Board::from_exponents(Size::STANDARD, cells).ok()?;
    let (moves, spawns) =
        (replay.events.len() as u64, (OPENING_TILES + replay.events.len()) as u64);
    let fours = board.tile_sum() / 2 - spawns;
    let position = Position::resume(replay.rules, board, board.score_ceiling() - 4 * fours);
    Some(Outcome { moves, spawns, fours, undos: replay.undos, ..Outcome::at(position) })
}
