//! A game reduced to what happened on its board.

use tileproof_core::{Board, Direction, RuleSet, Spawn};
use tileproof_verify::History;

use super::Symmetry;
use crate::grid::Grid;

/// The opening, moves and spawns of a game, without its seed, name, claims, times or format.
pub(super) struct Trace {
    set: RuleSet,
    opening: Board,
    steps: Vec<(Direction, Option<Spawn>)>,
    /// For each move, the bits that it takes to say where all spawns so far landed.
    pub(super) bits: Vec<f32>,
}

impl Trace {
    pub(super) fn of(history: &History) -> Self {
        let mut bits = 0.0;
        let (steps, bits) = history
            .steps()
            .map(|step| {
                bits += (step.slid.empties().max(1) as f32).log2();
                ((step.direction, step.spawn), bits)
            })
            .unzip();
        Self { set: history.rules().set(), opening: *history.opening(), steps, bits }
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
