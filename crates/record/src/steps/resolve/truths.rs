//! What the rules say of a sample's steps, and how well a column agrees with that.

use tileproof_core::{Board, Direction};

use super::sample::{Sample, Trial};
use crate::Says;
use crate::steps::lanes::Kind;
use crate::steps::link::{Link, is_young};
use crate::steps::schema::{Binding, Role, Side};
use crate::steps::table::Column;
use crate::steps::value::Value;

/// What the rules say of a trial.
struct Truth<'a> {
    trial: &'a Trial,
    /// The board after it, which lacks its spawn if the log does.
    to: Option<Board>,
    /// None if no legal move explains it.
    points: Option<u64>,
    /// The game's last board.
    end: Option<Board>,
}

impl Truth<'_> {
    fn board(&self, side: Side) -> Option<Board> {
        match side {
            Side::Before => self.trial.from,
            Side::After => self.to,
            Side::End => self.end,
        }
    }
}

#[derive(Default)]
pub(super) struct Truths<'a>(Vec<Truth<'a>>);

impl<'a> Truths<'a> {
    pub(super) fn of(sample: &'a Sample, moves: Option<(usize, &Binding)>) -> Self {
        let mut truths = Vec::new();
        for game in sample.games() {
            let first = truths.len();
            for trial in game {
                let (to, points) = match (trial.from, trial.to) {
                    (Some(from), Some(to))
                        if trial.link == Link::Legal && trial.kind != Kind::Seam =>
                    {
                        let played = Direction::ALL
                            .into_iter()
                            .find(|&each| Link::by(each, &from, &to) == Link::Legal);
                        (Some(to), played.map(|played| from.slide(played).points))
                    }
                    (Some(from), None) => match moves
                        .and_then(|moves| move_in(trial, moves))
                        .map(|played| from.slide(played))
                    {
                        Some(slide) => (Some(slide.board), Some(slide.points)),
                        None => (Some(from), Some(0)),
                    },
                    (from, to) => (to, (from.is_none() || from == to).then_some(0)),
                };
                truths.push(Truth { trial, to, points, end: None });
            }
            let end = truths.last().and_then(|last| last.to);
            for truth in &mut truths[first..] {
                truth.end = end;
            }
        }
        Self(truths)
    }

    /// The number of steps that score.
    pub(super) fn scoring(&self) -> usize {
        self.0.iter().filter(|truth| truth.points > Some(0)).count()
    }

    /// How many of a column's values are true, and then minus how many are false.
    pub(super) fn agreement(
        &self,
        index: usize,
        column: &Column,
        binding: &Binding,
    ) -> (usize, isize) {
        /// Enough to choose among the orders of a mask.
        const MOST_TRIALS: usize = 2000;
        match binding.role {
            Role::Score => return self.score_fit(index, binding.side),
            Role::Reward => return self.gain_fit(index, binding.side),
            _ => {}
        }
        let (mut true_ones, mut false_ones) = (0, 0);
        let most = if binding.role == Role::LegalMoves { MOST_TRIALS } else { usize::MAX };
        for truth in self.0.iter().take(most) {
            let Some((value, board)) =
                truth.trial.value(index, binding.side).zip(truth.board(binding.side))
            else {
                continue;
            };
            let lacks_spawn = binding.side == Side::After
                && truth.trial.to.is_none()
                && truth.to != truth.trial.from;
            let is_true = match binding.says(column, value) {
                Ok(Some(Says::MaxTile(tile))) => {
                    board.max_tile().is_some_and(|largest| largest.value() == tile)
                }
                Ok(Some(Says::Won(won))) => {
                    won == board.max_tile().is_some_and(|largest| largest.value() >= 2048)
                }
                Err(_) if binding.role == Role::MaxTile => false,
                _ if lacks_spawn => continue,
                Ok(Some(Says::Legal(moves))) => moves == board.legal_moves(),
                Ok(Some(Says::Over(is_over) | Says::Done(is_over)))
                    if is_over || board.is_stuck() =>
                {
                    is_over == board.is_stuck()
                }
                _ => continue,
            };
            (true_ones, false_ones) =
                (true_ones + usize::from(is_true), false_ones + isize::from(!is_true));
        }
        if binding.role == Role::LegalMoves {
            (MOST_TRIALS - false_ones.unsigned_abs(), -false_ones)
        } else {
            (true_ones, -false_ones)
        }
    }

    /// How many scoring steps a column keeps up with as a running score. Then, for where those do not
    /// tell, how many of its other values are right.
    pub(super) fn score_fit(&self, index: usize, side: Side) -> (usize, isize) {
        let (mut scoring, mut others) = (0, 0);
        // The score that the next value should be, and whether any points have come since the last.
        let (mut due, mut has_scored) = (None, false);
        for truth in &self.0 {
            if truth.trial.from.is_none() {
                (due, has_scored) = (truth.to.filter(is_young).map(|_| 0.0), false);
            }
            let advance =
                |due: Option<f64>| due.zip(truth.points).map(|(due, points)| due + points as f64);
            if side == Side::After {
                (due, has_scored) = (advance(due), has_scored || truth.points > Some(0));
            }
            if let Some((number, board)) =
                truth.trial.value(index, side).and_then(Value::number).zip(truth.board(side))
            {
                scoring += usize::from(due == Some(number) && has_scored);
                others += isize::from(due == Some(number) || number == board.tile_sum() as f64);
                (due, has_scored) = (Some(number), false);
            }
            if side == Side::Before {
                (due, has_scored) = (advance(due), has_scored || truth.points > Some(0));
            }
        }
        (scoring, others)
    }

    /// How many scoring steps have their points in a column.
    pub(super) fn gain_fit(&self, index: usize, side: Side) -> (usize, isize) {
        let later = self.0.iter().skip(usize::from(side == Side::Before));
        let is_gain = |(step, later): &(&Truth, &Truth)| {
            let gain = later.trial.value(index, side).and_then(Value::number);
            step.points > Some(0) && gain == step.points.map(|points| points as f64)
        };
        (self.0.iter().zip(later).filter(is_gain).count(), 0)
    }
}

/// The move that a trial has in a column.
pub(super) fn move_in(trial: &Trial, (column, binding): (usize, &Binding)) -> Option<Direction> {
    binding.direction(trial.value(column, Side::After)?)
}
