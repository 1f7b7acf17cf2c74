//! Holds the board that a log shows after each entry against the replay.

use tileproof_core::{Board, Direction, MoveError, Spawn, Tile};
use tileproof_record::{Action, Says, Seen};

use super::Replayer;
use super::statements::can_be_goal;
use crate::diagnosis::{diagnose, legal_step, likeliest_move};
use crate::outcome::Ending;
use crate::{Boards, Code};

impl Replayer<'_> {
    pub(super) fn enter_observed(&mut self, action: Action, seen: &Seen, stated: Option<Spawn>) {
        self.faults.line = seen.line;
        let before = self.now.position;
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
            _ if stray.is_none() && self.wins_before_spawn(candidates, logged) => {}
            _ => self.refuse_step(
                named.unwrap_or_else(|| likeliest_move(&before, logged)),
                logged,
                stray,
            ),
        }
    }

    /// Makes the last move of a program that stops on making its goal tile, before the spawn.
    fn wins_before_spawn(&mut self, candidates: &[Direction], logged: &Board) -> bool {
        let before = *self.now.position.board();
        let is_flagged = self
            .statements
            .iter()
            .any(|found| matches!(found.says, Says::Over(true) | Says::Done(true)));
        let is_goal = logged.max_tile() > before.max_tile()
            && (logged.max_tile() == Some(Tile::WINNING)
                || is_flagged && logged.max_tile().is_some_and(can_be_goal));
        let played = candidates.iter().find(|&&direction| before.slide(direction).board == *logged);
        let Some(&direction) = played.filter(|_| is_goal && self.is_at_last_entry()) else {
            return false;
        };
        self.play(direction, None);
        true
    }

    fn refuse_step(&mut self, direction: Direction, logged: &Board, stray: Option<i64>) {
        let before = self.now.position;
        let diagnosis = diagnose(&before, direction, logged, stray);
        let expected = Some(before.board().slide(direction).board);
        // Where only the move's name is wrong, the points are those of the slide that was made.
        let made = match diagnosis.code {
            Code::WrongDirection => Direction::ALL
                .into_iter()
                .find(|&other| legal_step(&before, other, logged).is_some()),
            _ => None,
        };
        let direction = made.unwrap_or(direction);
        let is_move = diagnosis.is_move() && self.now.position.slide(direction).is_ok();
        self.fault(diagnosis.code, || {
            (
                diagnosis.message,
                Boards { before: Some(*before.board()), expected, logged: Some(*logged) },
            )
        });
        self.observed.score_is_adrift |= made.is_none();
        if is_move {
            self.remember(before);
            self.resume_from(*logged);
            self.record(direction, None, true);
        } else {
            self.jump_to(*logged);
        }
    }

    pub(super) fn expect_board(&mut self, logged: &Board, message: &str) {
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
}
