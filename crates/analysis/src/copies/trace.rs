//! A game reduced to what happened on its board.

use std::ops::Range;

use tileproof_core::{Board, Direction, RuleSet, Spawn};
use tileproof_verify::History;

use super::symmetry::Symmetry;

/// The opening, moves and spawns of a game, without its seed, name, claims, times or format.
pub(super) struct Trace {
    set: RuleSet,
    opening: Board,
    steps: Vec<(Direction, Option<Spawn>)>,
    /// Before each move and after the last, how unlikely the cells of the spawns so far were. Whole
    /// numbers give a stretch the same sum wherever it lies.
    surprise: Vec<u64>,
}

/// Games whose spawns took fewer bits than this can match by chance in a large corpus.
pub(super) const COINCIDENCE_BITS: u64 = 48;
/// The units of surprise in a bit.
const BIT: u64 = 256;

impl Trace {
    pub(super) fn of(history: &History) -> Self {
        let rules = history.rules();
        let mut steps = Vec::new();
        let mut surprise = vec![0];
        for step in history.steps() {
            let likeliest = rules.spawn_cells(&step.slid).map(|cell| cell.chance).reduce(f64::max);
            let chance = likeliest.filter(|_| step.spawn.is_some()).unwrap_or(1.0);
            surprise.push(surprise[steps.len()] + (-chance.log2() * BIT as f64) as u64);
            steps.push((step.direction, step.spawn));
        }
        Self { set: rules.set(), opening: *history.opening(), steps, surprise }
    }

    pub(super) fn len(&self) -> usize {
        self.steps.len()
    }

    /// The bits that it takes to say where the spawns of these moves landed.
    pub(super) fn bits(&self, moves: Range<usize>) -> u64 {
        (self.surprise[moves.end] - self.surprise[moves.start]) / BIT
    }

    /// The rule set, size and first board, as they look through `symmetry`.
    pub(super) fn opening(&self, symmetry: Symmetry) -> Vec<u8> {
        let board = symmetry.board(&self.opening);
        let head = [self.set as u8, board.size().rows() as u8, board.size().cols() as u8];
        [&head, board.exponents()].concat()
    }

    /// Each move and its spawn, as they look through `symmetry`.
    pub(super) fn steps(&self, symmetry: Symmetry) -> impl Iterator<Item = [u8; 2]> {
        self.steps.iter().map(move |&(direction, spawn)| {
            let (exponent, place) = spawn.map_or((0, 0), |Spawn { cell, tile }| {
                let cell = symmetry.cell(self.opening.size(), cell);
                (tile.exponent(), 8 * cell.row + cell.col)
            });
            [symmetry.direction(direction) as u8 | exponent << 2, place]
        })
    }

    /// The symmetry that puts the game first in order. All its mirror images then look alike, and
    /// so do the shared moves of two games that part later.
    pub(super) fn canonical_symmetry(&self) -> Symmetry {
        let openings = Symmetry::all().map(|symmetry| (self.opening(symmetry), symmetry));
        let first = openings
            .min_by(|a, b| a.0.cmp(&b.0).then_with(|| self.steps(a.1).cmp(self.steps(b.1))));
        first.map_or_else(Symmetry::default, |(_, symmetry)| symmetry)
    }
}
