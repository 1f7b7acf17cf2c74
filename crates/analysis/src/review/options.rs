//! The moves of one board, side by side.

use serde::ser::{Serialize, Serializer};
use tileproof_core::{Board, Direction, Rules, Tile};

use crate::exact::{PerMove, Worth};
use crate::grid;
use crate::risk::risk_of_slide;

/// What a move is judged by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// The expected further score under best play, with the move's own points.
    Value,
    /// The chance that the game is over within [`HORIZON`](Self::HORIZON) moves, this one included,
    /// under the play that makes it least.
    Risk,
}

/// The figure of each move on one board. It serializes as an object with the four directions, and
/// null for a move that changes nothing.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Which of two figures is the better.
    better: fn(f64, f64) -> f64,
    /// Figures that differ by no more than this differ by rounding.
    tie: f64,
    figures: PerMove<f64>,
}

impl Measure {
    /// The moves that a risk looks ahead.
    pub const HORIZON: usize = 5;
}

impl Options {
    pub(super) fn of_values(moves: &PerMove<Worth>) -> Self {
        let figures = moves.map(|worth| Some(rounded(worth?.score(), 5)));
        Self { better: f64::max, tie: 1.5e-5, figures }
    }

    pub(super) fn of_chances(moves: &PerMove<Worth>, tile: Tile) -> Self {
        let figures = moves.map(|worth| Some(rounded(worth?.chance(tile), 9)));
        Self { better: f64::max, tie: 1.5e-9, figures }
    }

    pub(super) fn of_risks(rules: Rules, board: &Board) -> Self {
        let figures = Direction::ALL.map(|direction| {
            let slide = Some(board.slide(direction)).filter(|slide| slide.changed)?;
            let risk = match grid::packed(&slide.board) {
                Some(packed) => risk_of_slide(packed, Measure::HORIZON, rules),
                None => risk_of_slide(slide.board, Measure::HORIZON, rules),
            };
            Some(rounded(risk, 12))
        });
        Self { better: f64::min, tie: 1e-9, figures }
    }

    /// The figure of a move; none if it changes nothing.
    pub fn get(&self, direction: Direction) -> Option<f64> {
        self.figures[direction as usize]
    }

    /// The best figure; none if the game is over.
    fn best_figure(&self) -> Option<f64> {
        self.figures.into_iter().flatten().reduce(self.better)
    }

    /// How much worse a move is than the best one; none if it changes nothing.
    pub fn cost(&self, direction: Direction) -> Option<f64> {
        let cost = (self.best_figure()? - self.get(direction)?).abs();
        Some(if cost > self.tie { rounded(cost, 9) } else { 0.0 })
    }

    /// The moves that no other beats.
    pub fn best(&self) -> impl Iterator<Item = Direction> {
        Direction::ALL.into_iter().filter(|&direction| self.cost(direction) == Some(0.0))
    }
}

impl Serialize for Options {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(Direction::ALL.map(Direction::name).into_iter().zip(self.figures))
    }
}

/// Drops the digits that only the arithmetic put there.
pub(super) fn rounded(figure: f64, decimals: i32) -> f64 {
    let parts = 10_f64.powi(decimals);
    (figure * parts).round() / parts + 0.0
}

pub(super) fn serialize_board<S: Serializer>(board: &Board, to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(board.rows().map(Vec::from_iter))
}
