//! SIMD engines for the common case: a classic 4x4 game with a seed, in which every move counts.
//!
//! They find only the last board. For any other game, and at the first move that changes nothing,
//! they give up, and the plain engine replays the game and explains it.

mod chacha;
mod lanes;
mod register;
#[cfg(test)]
mod tests;

use fearless_simd::{Level, dispatch};
use tileproof_core::{Board, Position, RuleSet, Size};
use tileproof_record::Replay;

use crate::outcome::Outcome;

/// A board's exponents in reading order.
type Cells = [u8; 16];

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
    /// The spawns of the whole game, and those that are on `cells` already: a multiple of 16.
    spawns: usize,
    dealt: usize,
    cells: Cells,
}

impl<'a> Run<'a> {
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
}

/// The outcome of each replay; none where the plain engine is needed.
pub(crate) fn replay_all<'a>(
    replays: impl IntoIterator<Item = Option<&'a Replay>, IntoIter: ExactSizeIterator + Clone>,
) -> impl Iterator<Item = Option<Outcome>> {
    let replays = replays.into_iter();
    let mut runs =
        replays.clone().enumerate().filter_map(|(index, replay)| Run::start(index, replay?));
    let mut ends = vec![None; replays.len()];
    run_all(Level::new(), &mut runs, &mut ends);
    replays.zip(ends).map(|(replay, end)| outcome(replay?, &end?))
}

fn run_all(level: Level, runs: &mut dyn Iterator<Item = Run>, ends: &mut [Option<Cells>]) {
    let stragglers = match ends.len() {
        ..FEWEST_FOR_LANES => runs.collect(),
        _ => dispatch!(level, simd => lanes::run(simd, runs, ends)),
    };
    // AVX-512 compares into mask registers, which lengthens a chain of dependent steps.
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let level = level.as_avx2().map_or(level, fearless_simd::Simd::level);
    for run in &stragglers {
        ends[run.index] = dispatch!(level, simd => register::run(simd, run));
    }
}

/// Every spawn adds 2 to the tile sum and a 4 adds 2 more, so the last board tells the rest.
#[inline]
fn outcome(replay: &Replay, cells: &Cells) -> Option<Outcome> {
    let board = Board::from_exponents(Size::STANDARD, cells).ok()?;
    let (moves, spawns) =
        (replay.events.len() as u64, (OPENING_TILES + replay.events.len()) as u64);
    let fours = board.tile_sum() / 2 - spawns;
    let position = Position::resume(replay.rules, board, board.score_ceiling() - 4 * fours);
    Some(Outcome { moves, spawns, fours, undos: replay.undos, ..Outcome::at(position) })
}
