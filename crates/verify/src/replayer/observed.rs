//! Holds what a log observed at each entry against the replay: boards, scores, rewards and the rest.

use tileproof_core::{Board, Direction, Directions, MoveError, Spawn};
use tileproof_record::{Action, Seen};

use super::Replayer;
use crate::diagnosis::{diagnose, legal_step, likeliest_move};
use crate::outcome::Ending;
use crate::{Boards, Code};

impl Replayer<'_> {
    pub(super) fn enter_observed(&mut self, action: Action, seen: &Seen, stated: Option<Spawn>) {
        self.faults.line = seen.line;
        (self.observed.asides.entry, self.observed.asides.line) = (self.faults.entry, seen.line);
        if let Some(logged) = &seen.before {
            self.expect_board(
                logged,
                "the step does not start from the board that the one before it left",
            );
        }
        self.check_legal_moves(seen.legal_before);
        let (before, moves) = (self.now.position, self.played.len());
        match (action, &seen.board) {
            (Action::Move(direction), Some(logged)) if stated.is_none() => {
                self.follow(Some(direction), logged, seen.stray)
            }
            (Action::Unnamed, Some(logged)) => self.follow(None, logged, seen.stray),
            (Action::Move(direction), Some(logged))
                if legal_step(&before, direction, logged).is_none() =>
            {
                self.follow(Some(direction), logged, seen.stray);
            }
            (_, logged) => {
                self.act(action, stated);
                if let Some(logged) = logged.filter(|_| self.now.ending == Ending::Known) {
                    self.expect_board(&logged, "the next board is not what this entry leaves");
                }
            }
        }
        let last = self.played.last().filter(|_| self.played.len() > moves);
        self.check_score(seen.score, last.map(|played| (*before.board(), played.direction)));
        if let Some(reward) = seen.reward.filter(|_| action != Action::Undo) {
            self.check_reward(reward, self.now.position.score().saturating_sub(before.score()));
        }
        if self.now.ending == Ending::Known {
            self.check_legal_moves(seen.legal_after);
            self.check_over(seen.over);
        }
    }

    /// Makes a move whose resulting board is logged, and carries on from that board whatever it is.
    fn follow(&mut self, named: Option<Direction>, logged: &Board, stray: Option<i64>) {
        let before = self.now.position;
        let candidates = named.as_ref().map_or(&Direction::ALL[..], std::slice::from_ref);
        let legal = candidates
            .iter()
            .find_map(|&direction| Some((direction, legal_step(&before, direction, logged)?)));
        if let Some((direction, spawn)) = legal.filter(|_| stray.is_none()) {
            self.remember(before);
            let _ = self.now.position.slide(direction);
            if let Some(spawn) = spawn {
                let _ = self.now.position.place(spawn);
                self.count_spawn(spawn.tile);
            }
            return self.record(direction, spawn, false);
        }
        let is_same = logged == before.board() && stray.is_none();
        match named.map(|direction| (direction, { before }.slide(direction))) {
            // Where moves are not logged, a board shown twice says nothing about them.
            None if is_same => self.now.skipped += u64::from(!before.is_over()),
            Some((direction, Err(MoveError::NoChange))) if is_same => self.play(direction, None),
            _ if before.is_over() => {
                self.refuse_late_move();
                self.jump_to(*logged);
            }
            _ => self.refuse_step(
                named.unwrap_or_else(|| likeliest_move(&before, logged)),
                logged,
                stray,
            ),
        }
    }

    fn refuse_step(&mut self, direction: Direction, logged: &Board, stray: Option<i64>) {
        let before = self.now.position;
        let diagnosis = diagnose(&before, direction, logged, stray);
        let expected = Some(before.board().slide(direction).board);
        let is_move = diagnosis.is_move() && self.now.position.slide(direction).is_ok();
        self.fault(diagnosis.code, || {
            (
                diagnosis.message,
                Boards { before: Some(*before.board()), expected, logged: Some(*logged) },
            )
        });
        self.observed.score_is_adrift = true;
        if is_move {
            self.remember(before);
            self.resume_from(*logged);
            self.record(direction, None, true);
        } else {
            self.jump_to(*logged);
        }
    }

    fn expect_board(&mut self, logged: &Board, message: &str) {
        let expected = *self.now.position.board();
        if *logged != expected {
            self.fault(Code::BoardMismatch, || {
                (
                    message.into(),
                    Boards { before: None, expected: Some(expected), logged: Some(*logged) },
                )
            });
            self.observed.score_is_adrift = true;
            self.jump_to(*logged);
        }
    }

    /// Checks that the logged score has grown by the points of `last_move`.
    pub(super) fn check_score(
        &mut self,
        logged: Option<u64>,
        last_move: Option<(Board, Direction)>,
    ) {
        let Some(logged) = logged.filter(|_| self.now.ending != Ending::Lost) else { return };
        if self.now.unlogged_points > 0 && logged != self.now.position.board().tile_sum() {
            self.anchor_score(logged);
        }
        let offset = i128::from(logged) - i128::from(self.now.position.score());
        let slip = offset - std::mem::replace(&mut self.observed.score_offset, offset);
        if std::mem::take(&mut self.observed.score_is_adrift) || slip == 0 || offset == 0 {
            return;
        }
        let due = i128::from(logged) - slip;
        let motions =
            last_move.map(|(board, direction)| board.motions(direction)).unwrap_or_default();
        let merges = Vec::from_iter(
            motions
                .iter()
                .filter(|motion| motion.merged)
                .step_by(2)
                .map(|motion| motion.tile.value() * 2),
        );
        let (code, cause) = match u64::try_from(-slip) {
            _ if logged == self.now.position.board().tile_sum() => {
                (Code::ScoreIsTileSum, "; it is the sum of the tiles")
            }
            Ok(missing) if logged > 0 && is_sum_of_some(missing, merges) => {
                (Code::ScoreMissesMerge, "; it leaves out a merge")
            }
            _ => (Code::ScoreMismatch, ""),
        };
        let before = last_move.map(|(board, _)| board);
        let boards =
            Boards { before, logged: Some(*self.now.position.board()), ..Boards::default() };
        self.fault(code, || {
            (format!("the score is logged as {logged} and should be {due}{cause}"), boards)
        });
    }

    fn check_reward(&mut self, reward: f64, points: u64) {
        self.observed.has_rewards = true;
        if reward != points as f64 {
            let message = || {
                format!(
                    "the reward is not the merge gain: {reward}, where the move scores {points}"
                )
            };
            self.observed.asides.add(Code::RewardMismatch, || (message(), Boards::default()));
        }
    }

    fn check_legal_moves(&mut self, logged: Option<Directions>) {
        let Some(logged) = logged else { return };
        self.observed.has_legal_moves = true;
        let (legal, boards) = (self.now.position.legal_moves(), self.this_board());
        // Some environments allow every move on a dead board, so that a sampler has one to pick.
        if logged != legal && !(legal.is_empty() && logged.iter().count() == 4) {
            let message = || format!("the legal moves are logged as {logged}, and are {legal}");
            self.observed.asides.add(Code::LegalMovesMismatch, || (message(), boards));
        }
    }

    fn check_over(&mut self, logged: Option<bool>) {
        let position = self.now.position;
        let boards = Boards { logged: Some(*position.board()), ..Boards::default() };
        match logged.filter(|&over| over != position.is_over()) {
            Some(true) => self.fault(Code::GameOverEarly, || {
                (
                    format!(
                        "the game is declared over, with moves left: {}",
                        position.legal_moves()
                    ),
                    boards,
                )
            }),
            Some(false) => self.fault(Code::GameOverLate, || {
                ("no move is left, and the game is not declared over".into(), boards)
            }),
            None => {}
        }
    }
}

/// Whether some of these powers of two add up to `sum`.
pub(crate) fn is_sum_of_some(sum: u64, mut powers: Vec<u64>) -> bool {
    powers.sort_unstable();
    powers.into_iter().rev().fold(sum, |left, power| left.checked_sub(power).unwrap_or(left)) == 0
}
