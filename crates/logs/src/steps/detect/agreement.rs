//! What the rules say of a sample's games, and how well a field agrees with that.

use tileproof_core::{Board, Tile};
use tileproof_record::is_nearly_all;
use tileproof_record::names::Role;

use super::probe::{Probe, ProbedColumn, ProbedGame};
use crate::steps::link::looks_like_opening;
use crate::steps::schema::{SchemaField, symbol};

/// What the rules say of one game.
pub(super) struct Truth {
    /// The last may lack its spawn.
    boards: Vec<Board>,
    /// The points up to each board, and the number of steps so far whose points are not known.
    scores: Vec<(f64, usize)>,
}

impl Truth {
    pub(super) fn of(game: &ProbedGame, moves: Option<&(&ProbedColumn, SchemaField)>) -> Self {
        let mut boards = game.boards.clone();
        let mut points = game.points();
        let last_move = moves.and_then(|(column, field)| {
            let (record, value) = game.values(column).last()?;
            field.direction(&symbol(value)?).filter(|_| {
                record.checked_add_signed(field.shift.unwrap_or(0)) == Some(boards.len())
            })
        });
        if let Some(slide) = last_move.map(|direction| boards[boards.len() - 1].slide(direction)) {
            boards.push(slide.board);
            points.push(slide.points.try_into().ok());
        }
        let scores = points.iter().scan((0.0, 0), |(score, unknown), points| {
            *score += f64::from(points.unwrap_or(0));
            *unknown += usize::from(points.is_none());
            Some((*score, *unknown))
        });
        Self { scores: scores.collect(), boards }
    }

    /// The points between two boards, if they are known.
    fn points(&self, from: usize, to: usize) -> Option<f64> {
        let &(before, unknown) = self.scores.get(from)?;
        let &(after, still_unknown) = self.scores.get(to)?;
        (unknown == still_unknown).then_some(after - before)
    }
}

/// How a field's values agree with the boards.
#[derive(Clone, Copy, Default)]
pub(super) struct Agreement {
    pub right: usize,
    pub wrong: usize,
    /// The right values that are about a step which scores.
    pub telling: usize,
    /// The wrong scores that are the sum of their board's tiles.
    pub tile_sums: usize,
}

impl Agreement {
    /// The values that are right or wrong for a known reason, less the others.
    pub(super) fn balance(self) -> isize {
        (self.right + 2 * self.tile_sums) as isize - self.wrong as isize
    }

    pub(super) fn is_nearly_full(self) -> bool {
        self.right > 0 && is_nearly_all(self.right, self.right + self.wrong)
    }

    /// `truths` has one for each of the probe's games.
    pub(super) fn of(
        probe: &Probe,
        truths: &[Truth],
        column: &ProbedColumn,
        field: &SchemaField,
    ) -> Self {
        let mut agreement = Self::default();
        for (game, truth) in probe.games.iter().zip(truths) {
            let mut last_score = looks_like_opening(&truth.boards[0]).then_some((0, 0.0));
            for (record, value) in game.values(column) {
                let index = field
                    .shift
                    .map_or(Some(truth.boards.len() - 1), |shift| record.checked_add_signed(shift));
                // With no moves, a game may end on a board that the log does not show.
                let ends_unseen = field.is_flag()
                    && field.is_beside_boards
                    && index == Some(truth.boards.len())
                    && value.flag() == Some(true);
                agreement.right += usize::from(
                    ends_unseen && truth.boards[truth.boards.len() - 1].empty_cells().count() <= 1,
                );
                let Some((index, board)) =
                    index.and_then(|index| Some((index, truth.boards.get(index)?)))
                else {
                    continue;
                };
                let Ok(number) = field.number(field.role, value) else {
                    agreement.wrong += 1;
                    continue;
                };
                let largest = board.max_tile().map_or(0, Tile::value);
                let (due, points) = match field.role {
                    Role::Score => {
                        let earlier = if field.shift.is_some() {
                            last_score.replace((index, number))
                        } else {
                            last_score
                        };
                        let Some((score, points)) = earlier
                            .and_then(|(since, score)| Some((score, truth.points(since, index)?)))
                        else {
                            continue;
                        };
                        (score + points, points)
                    }
                    Role::Reward
                        if let Some(points) = truth.points(index.wrapping_sub(1), index) =>
                    {
                        (points, points)
                    }
                    Role::MaxTile => (largest as f64, 0.0),
                    Role::Won => ((largest >= Tile::WINNING.value()).into(), 0.0),
                    Role::LegalMoves if index + 1 < truth.boards.len() => {
                        (board.legal_moves().bits().into(), 0.0)
                    }
                    Role::Over | Role::Done
                        if index < game.boards.len() && (number == 1.0 || board.is_stuck()) =>
                    {
                        (board.is_stuck().into(), 0.0)
                    }
                    Role::Over | Role::Done
                        if number == 1.0 && board.empty_cells().count() <= 1 =>
                    {
                        (1.0, 0.0)
                    }
                    _ => continue,
                };
                agreement.right += usize::from(number == due);
                agreement.wrong += usize::from(number != due);
                agreement.telling += usize::from(number == due && points > 0.0);
                agreement.tile_sums += usize::from(
                    number != due && field.role == Role::Score && number == board.tile_sum() as f64,
                );
            }
        }
        agreement
    }
}
