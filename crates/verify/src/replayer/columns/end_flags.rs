//! Checks the flags which say that a game has ended.

use tileproof_core::{Directions, Position, Spawn, Tile};
use tileproof_record::names::Role;
use tileproof_record::{Trust, quote};

use super::{ColumnFindings, logged};
use crate::diagnosis::flags::wrong_end;
use crate::replayer::Replayer;
use crate::{ClaimKind, Leniency, Note};

/// Whether a program may stop its games at this tile.
pub(in crate::replayer) fn can_be_goal(tile: Tile) -> bool {
    tile.value() >= 128
}

impl Replayer<'_> {
    pub(super) fn check_end_flags(&self, found: &mut ColumnFindings) -> Option<ClaimKind> {
        let values = &found.column.values;
        let last = self.trace.scores.len() - 1;
        // A dead board is the last, or is followed by an entry that moves no tile.
        let may_be_dead = |index: usize| {
            index == last
                || self.now.skipped + self.now.undos > 0
                || self.steps_before_fault.is_some()
        };
        let is_quiet = !may_be_dead(0) && !values.iter().take(last).any(|&flag| flag == 1.0);
        let mut has_stopped_at_win = false;
        for (index, &flag) in
            values.iter().enumerate().take(last + 1).skip(if is_quiet { last } else { 0 })
        {
            if flag == 1.0 && !self.endings_at(index).contains(&true) {
                self.check_early_end(found, index, &mut has_stopped_at_win);
            } else if flag == 0.0
                && may_be_dead(index)
                && self.replay.rules.is_classic()
                && !self.endings_at(index).contains(&false)
                // Some logs flag a time limit in place of the end, but a flag that the user named is exact.
                && (found.column.trust == Trust::Given
                    || !found.log.is_flagged(Role::Truncated, index))
            {
                let mut wrong = wrong_end(false, Directions::default());
                if let Some(wrong) = wrong.as_mut().filter(|_| !self.has_spawn_at(index)) {
                    wrong.message += "; no new tile would leave a move";
                }
                found.report(index, wrong, logged(self.board_at(index)));
                found.wrong += 1;
            }
        }
        found.notes.is_empty().then_some(ClaimKind::Over)
    }

    /// Whether the game is over after an entry. There is an answer for each way in which what the log
    /// does not show may have gone: the last spawn, or under the tutorial's rules a last move.
    fn endings_at(&self, index: usize) -> [bool; 2] {
        let rules = self.replay.rules;
        let board = self.board_at(index);
        if self.has_spawn_at(index) {
            return [board.is_stuck(), board.is_stuck() || !rules.is_classic() && board.is_full()];
        }
        let mut empty = board.empty_cells();
        let (Some(cell), None) = (empty.next(), empty.next()) else { return [false; 2] };
        let ends_with = |tile| {
            let mut position = Position::resume(rules, board, 0);
            position.place(Spawn { cell, tile }).ok().map(|()| position.board().is_stuck())
        };
        let two = ends_with(Tile::TWO);
        let four = ends_with(Tile::FOUR);
        [two.or(four), four.or(two)].map(|ends| ends == Some(true))
    }

    /// Checks a flag which ends a game that has moves left.
    fn check_early_end(
        &self,
        found: &mut ColumnFindings,
        index: usize,
        has_stopped_at_win: &mut bool,
    ) {
        let board = self.board_at(index);
        let is_done = found.column.role == Role::Done;
        let before = self.board_at(index.saturating_sub(1));
        let made = board.max_tile().filter(|&tile| Some(tile) > before.max_tile());
        *has_stopped_at_win |= made == Some(Tile::WINNING);
        let is_cut_off = found.log.is_at_time_limit || found.log.is_flagged(Role::Truncated, index);
        let leniency = match () {
            _ if *has_stopped_at_win && (made.is_some() || is_done) => Some(Leniency::Win),
            _ if !is_done || index < self.replay.events.len() => None,
            _ if is_cut_off => Some(Leniency::Truncation),
            _ if self.is_no_op_at(index) => Some(Leniency::IllegalMove),
            _ => made.is_some_and(can_be_goal).then_some(Leniency::Win),
        };
        match leniency.map(Note::EndExcused) {
            Some(note) if found.notes.contains(&note) => {}
            Some(note) => found.notes.push(note),
            None => {
                found.wrong += 1;
                let moves = Position::resume(self.replay.rules, board, 0).legal_moves();
                let mut wrong = wrong_end(true, moves);
                if let Some(wrong) = wrong.as_mut().filter(|_| index <= 1 && !self.now.partial) {
                    let field = quote(&*found.column.field);
                    wrong.message +=
                        &format!("; if {field} marks a game's first row, pass --done-field none");
                }
                found.report(index, wrong, logged(board));
            }
        }
    }
}
