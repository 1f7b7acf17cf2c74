//! SIMD engines for the common case: a classic game of up to 4x4 with a seed, in which every move
//! counts.
//!
//! They find only the last board. For any other game, and at the first move that changes nothing,
//! they give up, and the plain engine replays the game and explains it.

mod boards;
mod chacha;
mod lanes;

mod register;
mod seeded_game;
#[cfg(test)]
mod tests;

use std::hint::black_box;

use fearless_simd::{Level, dispatch};
use tileproof_core::kernel::{Slider, SmallBoard};
use tileproof_core::{Position, Size};
use tileproof_record::Replay;

use self::lanes::FEWEST_FOR_LANES;

use self::seeded_game::{OPENING_TILES, SeededGame};
use crate::game_end::GameEnd;

/// The last board of a replay; none if the plain engine is needed.
pub(crate) fn end(replay: &Replay) -> Option<SmallBoard> {
    run_alone(Level::new(), SeededGame::start(0, replay)?)
}

/// The last board of each of many replays; none where the plain engine is needed.
pub(crate) fn ends<'a>(
    replays: impl ExactSizeIterator<Item = Option<&'a Replay>>,
) -> Vec<Option<SmallBoard>> {
    let mut ends = vec![None; replays.len()];
    let mut runs = Vec::with_capacity(replays.len());
    for (index, replay) in replays.enumerate() {
        match replay.and_then(|replay| SeededGame::start(index, replay)) {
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

fn run_all(level: Level, runs: &mut [SeededGame], ends: &mut [Option<SmallBoard>]) {
    let left = match runs.len() {
        ..FEWEST_FOR_LANES => runs.to_vec(),
        _ => dispatch!(level, simd => lanes::run(simd, runs, ends)),
    };
    for run in left {
        ends[run.index] = run_alone(level, run);
    }
}

fn run_alone(level: Level, run: SeededGame) -> Option<SmallBoard> {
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
pub(crate) fn outcome(replay: &Replay, cells: &SmallBoard) -> Option<GameEnd> {
    let board = Slider::of(replay.rules.size())?.board(cells);
    let moves = replay.events.len() as u64;
    let spawns = (OPENING_TILES + replay.events.len()) as u64;
    let fours = board.tile_sum() / 2 - spawns;
    let position = Position::resume(replay.rules, board, board.score_ceiling() - 4 * fours);
    Some(GameEnd { moves, spawns, fours, undos: replay.undos, ..GameEnd::at(position) })
}
