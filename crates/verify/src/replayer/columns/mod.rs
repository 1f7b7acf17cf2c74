//! Checks a log's columns of claims against the replay. Each column is compared in one pass, and only
//! the rows that differ are looked at closely.

mod end_flags;
mod scores;

use tileproof_core::kernel::{BoardColumn, check_step};
use tileproof_core::{Board, Direction, Directions, Tile};
use tileproof_record::names::Role;
use tileproof_record::{Action, ClaimColumn, StepLog, Trust, is_nearly_all};

pub(super) use self::end_flags::can_be_goal;
use super::Replayer;
use crate::board_claim::may_follow_a_move;
use crate::diagnosis::flags::{wrong_legal_moves, wrong_win};
use crate::diagnosis::score::merges;
use crate::diagnosis::{Author, Diagnosis};
use crate::game_end::Ending;
use crate::problem::Faults;
use crate::{Boards, ClaimKind, Code, Note};

/// What is found in one column.
struct ColumnFindings<'a> {
    log: &'a StepLog,
    column: &'a ClaimColumn,
    faults: Faults,
    notes: Vec<Note>,
    /// The number of values that are false, which may be more than the faults that caused them.
    wrong: usize,
}

impl ColumnFindings<'_> {
    /// Adds a fault in the value at `index`.
    fn add(&mut self, index: usize, code: Code, describe: impl FnOnce() -> (String, Boards)) {
        let row = index + usize::from(self.column.is_before_move);
        let entry = if self.column.role == Role::LegalMoves { row } else { index };
        self.faults.entry = entry as u64;
        self.faults.line = self.log.line(row);
        self.faults.field = Some(self.column.field.clone());
        self.faults.add(code, || {
            let (message, boards) = describe();
            let Some(when) = self.column.misaligned else { return (message, boards) };
            (format!("{} fit one step {when}: {message}", self.column.field.escape_debug()), boards)
        });
    }

    /// Adds what a check found wrong with the value at `index`, if anything.
    fn report(&mut self, index: usize, found: Option<Diagnosis>, boards: Boards) {
        if let Some(Diagnosis { code, message }) = found {
            self.add(index, code, || (message, boards));
        }
    }

    /// The index and value of each claim that is not the same as its truth.
    fn differing<T>(&mut self, truths: &[T], as_number: impl Fn(&T) -> f64) -> Vec<(usize, f64)> {
        let is_wrong = |(&value, truth): (&f64, &T)| value != as_number(truth) && !value.is_nan();
        let pairs = self.column.values.iter().zip(truths);
        self.wrong = pairs.clone().filter(|&pair| is_wrong(pair)).count();
        let wrong = pairs.enumerate().filter(|&(_, pair)| is_wrong(pair)).take(self.wrong);
        wrong.map(|(index, (&value, _))| (index, value)).collect()
    }
}

fn logged(board: Board) -> Boards {
    Boards { logged: Some(board), ..Boards::default() }
}

impl<'a> Replayer<'a> {
    pub(super) fn check_columns(&mut self, log: &'a StepLog) {
        if log.has_odd_opening {
            self.check_opening(log);
        }
        for column in &log.claims {
            let faults = Faults::default();
            let mut found = ColumnFindings { log, column, faults, notes: Vec::new(), wrong: 0 };
            let claim = match column.role {
                Role::Score => self.check_scores(&mut found),
                Role::Reward => self.check_rewards(&mut found),
                Role::MaxTile | Role::Won => self.check_max_tiles(&mut found),
                Role::LegalMoves => self.check_legal_moves(&mut found),
                Role::Over | Role::Done => self.check_end_flags(&mut found),
                _ => continue,
            };
            let stated = column.values.iter().filter(|value| !value.is_nan()).count();
            if column.trust == Trust::Guessed
                && (found.wrong == stated || !is_nearly_all(stated - found.wrong, stated))
            {
                self.unchecked.push(column.field.to_string());
                continue;
            }
            if let Some(claim) = claim.filter(|_| stated > 0) {
                self.checked.insert(claim);
            }
            self.notes.append(&mut found.notes);
            self.false_claims.extend(found.faults.into_problems());
        }
    }

    /// The boards that are known with their spawns.
    fn boards(&self) -> &BoardColumn {
        let logged = self.replay.steps.as_ref().map(|log| &log.boards);
        logged.filter(|boards| !boards.is_empty()).unwrap_or(&self.trace.boards)
    }

    /// The board after an entry. The last one may lack its spawn.
    fn board_at(&self, index: usize) -> Board {
        self.boards().get(index).unwrap_or(*self.now.position.board())
    }

    fn has_spawn_at(&self, index: usize) -> bool {
        self.now.ending == Ending::Known || index < self.replay.events.len()
    }

    fn action_at(&self, index: usize) -> Option<Action> {
        Some(self.replay.events.iter().nth(index.checked_sub(1)?)?.action)
    }

    /// Whether an entry left the board as it was.
    fn is_no_op_at(&self, index: usize) -> bool {
        index > 0 && self.board_at(index - 1) == self.board_at(index)
    }

    /// The tiles that an entry's merges made.
    fn merges_at(&self, index: usize) -> Vec<u64> {
        let before = self.board_at(index.saturating_sub(1));
        let direction = match self.action_at(index) {
            Some(Action::Move(direction)) => Some(direction),
            Some(Action::Unnamed) => {
                check_step(self.replay.rules, &before, None, &self.board_at(index))
                    .map(|step| step.direction)
            }
            _ => None,
        };
        direction.map_or(Vec::new(), |direction| merges(&before, direction))
    }

    fn check_opening(&mut self, log: &StepLog) {
        let board = *self.opening.board();
        if !may_follow_a_move(&board) {
            let tiles = board.tiles().count();
            let message =
                format!("the log's other games open with 2 tiles, and this one with {tiles}");
            let mut faults = Faults::default();
            faults.line = log.line(0);
            faults.add(Code::UnevenOpenings, || (message, logged(board)));
            self.false_claims.extend(faults.into_problems());
        }
    }

    /// Checks a column of largest tiles, or of flags which say that one is 2048 or more.
    fn check_max_tiles(&self, found: &mut ColumnFindings) -> Option<ClaimKind> {
        let mut largest = self.boards().max_tiles();
        largest.resize(self.trace.scores.len(), self.now.position.board().max_tile()?.value());
        let is_win = found.column.role == Role::Won;
        let truth = |&tile: &u64| match is_win {
            true => f64::from(tile >= Tile::WINNING.value()),
            false => tile as f64,
        };
        for (index, value) in found.differing(&largest, truth) {
            let largest = largest[index];
            let wrong = if is_win {
                wrong_win(Author::LOG, value == 1.0, largest)
            } else if self.has_spawn_at(index) || (largest, value) != (2, 4.0) {
                let message = format!("the largest tile is logged as {value}, and is {largest}");
                Some(Diagnosis::new(Code::MaxTileMismatch, message))
            } else {
                return None;
            };
            found.report(index, wrong, logged(self.board_at(index)));
        }
        Some(if is_win { ClaimKind::Won } else { ClaimKind::MaxTile })
    }

    fn check_legal_moves(&self, found: &mut ColumnFindings) -> Option<ClaimKind> {
        let mut legal = self.boards().legal_moves();
        if self.replay.rules.spawns_after_any_move() {
            legal.fill(Direction::ALL.into_iter().collect());
        }
        for (index, bits) in found.differing(&legal, |moves| moves.bits().into()) {
            let listed = Directions::from_flags([1, 2, 4, 8].map(|bit| bits as u8 & bit != 0));
            // Environments put anything on a dead board, so that a sampler has a move to pick.
            if !legal[index].is_empty() {
                let boards = Boards { before: Some(self.board_at(index)), ..Boards::default() };
                found.report(index, wrong_legal_moves(Author::LOG, listed, legal[index]), boards);
            }
        }
        Some(ClaimKind::Legal)
    }
}
