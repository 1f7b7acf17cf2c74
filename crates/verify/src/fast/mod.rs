//! SIMD engines for the common case: a classic game of up to 4x4 with a seed, in which every move
//! counts.
//!
//! They find only the last board. For any other game, and at the first move that changes nothing,
//! they give up, and the plain engine replays the game and explains it.

mod boards;
mod chacha;
mod lanes;

mod progress;
mod register;
#[cfg(test)]
mod tests;

use std::hint::black_box;

use fearless_simd::{Level, dispatch};
use tileproof_core::kernel::{Cells, Slider};
use tileproof_core::{Position, Size};
use tileproof_record::Replay;

use self::lanes::FEWEST_FOR_LANES;

use self::progress::{OPENING_TILES, Progress};
use crate::outcome::Outcome;

/// The last board of a replay; none if the plain engine is needed.
pub(crate) fn end(replay: &Replay) -> Option<Cells> {
    run_alone(Level::new(), Progress::start(0, replay)?)
}

/// The same for each of many replays.
pub(crate) fn ends<'a>(
    replays: impl ExactSizeIterator<Item = Option<&'a Replay>>,
) -> Vec<Option<Cells>> {
    let (mut ends, mut runs) = (vec![None; replays.len()], Vec::with_capacity(replays.len()));
    for (index, replay) in replays.enumerate() {
        match replay.and_then(|replay| Progress::start(index, replay)) {
            Some(run) if run.slider.size() == Size::STANDARD => runs.push(run),
            Some(run) => ends[index] = run_alone(Level::new(), run),
            None => {}
        }
    }
    // Touching all moves first lets the cache misses overlap, instead of stalling a lane's refill.
    for run in &runs {
        black_box((run.moves.first().copied(), run.moves.last().copied()));
    }
    run_all(Level::new(), &mut runs, &mut ends);
    ends
}

fn run_all(level: Level, runs: &mut [Progress], ends: &mut [Option<Cells>]) {
    let left = match runs.len() {
        ..FEWEST_FOR_LANES => runs.to_vec(),
        _ => dispatch!(level, simd => lanes::run(simd, runs, ends)),
    };
    for run in left {
        ends[run.index] = run_alone(level, run);
    }
}

fn run_alone(level: Level, run: Progress) -> Option<Cells> {
    // AVX-512's mask registers would lengthen the chain of one game.
    #[cfg(target_arch = "x86_64")]
    let level = level.as_avx2().map_or(level, fearless_simd::Simd::level);
    if run.dealt == run.spawns {
        return Some(run.cells);
    }
    dispatch!(level, simd => register::run(simd, &run))
}

/// Every spawn adds 2 to the tile sum and a 4 adds 2 more, so the last board tells the rest.
#[inline]
pub(crate) fn outcome(replay: &Replay, cells: &Cells) -> Option<Outcome> {
    let board = Slider::of(replay.rules.size())?.board(cells);
    let (moves, spawns) =
        (replay.events.len() as u64, (OPENING_TILES + replay.events.len()) as u64);
    let fours = board.tile_sum() / 2 - spawns;
    let position = Position::resume(replay.rules, board, board.score_ceiling() - 4 * fours);
    Some(Outcome { moves, spawns, fours, undos: replay.undos, ..Outcome::at(position) })
}
