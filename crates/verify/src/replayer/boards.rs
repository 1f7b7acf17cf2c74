//! Explains the entries of a log of boards that the kernel did not accept.

use tileproof_core::{Board, Direction, MoveError, Spawn, Tile};
use tileproof_record::names::Role;
use tileproof_record::{Action, AnomalyKind, StepLog};

use super::Replayer;
use super::columns::can_be_goal;
use crate::diagnosis::Author;
use crate::diagnosis::board::{diagnose, legal_step, likeliest_move};
use crate::game_end::Ending;
use crate::{Boards, Code};

impl Replayer<'_> {
    pub(super) fn enter_logged(&mut self, log: &StepLog, action: Action, stated: Option<Spawn>) {
        let entry = self.faults.entry as u32;
        self.faults.line = log.line(entry as usize);
        let mut invalid_cell = None;
        while let Some((anomaly, later)) = self.anomalies.split_first()
            && let Some(about) = anomaly.entry.filter(|&about| about <= entry)
        {
            self.anomalies = later;
            match &anomaly.kind {
                AnomalyKind::InvalidCell(number) if about == entry => invalid_cell = Some(*number),
                AnomalyKind::StartsFrom(start) => self.expect_board(
                    start,
                    "the step does not start from the board that the previous step ended with",
                ),
                _ => {}
            }
        }
        let before = self.now.position;
        match (action, log.boards.get(entry as usize)) {
            (Action::Unnamed, Some(logged)) => self.follow(None, &logged, invalid_cell),
            (Action::Move(direction), Some(logged))
                if stated.is_none() || legal_step(&before, direction, &logged).is_none() =>
            {
                self.follow(Some(direction), &logged, invalid_cell);
            }
            (_, logged) => {
                self.act(action, stated);
                if let Some(logged) = logged.filter(|_| self.now.ending == Ending::Known) {
                    self.expect_board(&logged, "the next board does not follow from this move");
                }
            }
        }
        self.extend_trace();
    }

    /// Makes a move whose resulting board is logged, and carries on from that board whatever it is.
    fn follow(&mut self, named: Option<Direction>, logged: &Board, invalid_cell: Option<i64>) {
        let before = self.now.position;
        let candidates = named.as_ref().map_or(&Direction::ALL[..], std::slice::from_ref);
        let legal = candidates
            .iter()
            .find_map(|&direction| Some((direction, legal_step(&before, direction, logged)?)));
        if let Some((direction, spawn)) = legal.filter(|_| invalid_cell.is_none()) {
            self.remember(before);
            let _ = self.now.position.slide(direction);
            if let Some(spawn) = spawn {
                let _ = self.now.position.place(spawn);
                self.count_spawn(spawn.tile);
            }
            return self.record(direction, spawn, false);
        }
        let is_same = logged == before.board() && invalid_cell.is_none();
        match named.map(|direction| (direction, { before }.slide(direction))) {
            // Where moves are not logged, a board shown twice says nothing about them.
            None if is_same => self.now.skipped += 1,
            Some((direction, Err(MoveError::NoChange))) if is_same => self.play(direction, None),
            // A key that is pressed on a dead board changes nothing, as any other no-op move.
            Some((_, Err(_))) if is_same && !self.replay.spawns.is_compact() => {
                self.now.skipped += 1
            }
            _ if before.is_over() => {
                self.refuse_late_move();
                self.jump_to(*logged);
            }
            _ if invalid_cell.is_none() && self.wins_before_spawn(candidates, logged) => {}
            _ => self.refuse_step(
                named.unwrap_or_else(|| likeliest_move(&before, logged)),
                logged,
                invalid_cell,
            ),
        }
    }

    /// Makes the last move of a program that stops on making its goal tile, before the spawn.
    fn wins_before_spawn(&mut self, candidates: &[Direction], logged: &Board) -> bool {
        let before = *self.now.position.board();
        let entry = self.faults.entry as usize;
        let is_flagged = self.replay.steps.as_ref().is_some_and(|log| {
            log.is_flagged(Role::Over, entry) || log.is_flagged(Role::Done, entry)
        });
        let is_goal = logged.max_tile() > before.max_tile()
            && (logged.max_tile() == Some(Tile::WINNING)
                || is_flagged && logged.max_tile().is_some_and(can_be_goal));
        let played = candidates.iter().find(|&&direction| before.slide(direction).board == *logged);
        let Some(&direction) = played.filter(|_| is_goal && entry == self.replay.events.len())
        else {
            return false;
        };
        self.play(direction, None);
        true
    }

    fn refuse_step(&mut self, direction: Direction, logged: &Board, invalid_cell: Option<i64>) {
        let before = self.now.position;
        let diagnosis = diagnose(Author::LOG, &before, direction, logged, invalid_cell);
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
        if made.is_none() {
            self.trace.faulty.push(self.faults.entry as usize);
        }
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
            self.trace.faulty.push(self.faults.entry as usize);
            self.jump_to(*logged);
        }
    }
}
