//! Holds what a log states along the way against the replay: scores, rewards, flags and masks.

use tileproof_core::{Board, Directions, Spawn, Tile};
use tileproof_record::{Moment, Says, Spawns, Statement, quote};

use super::Replayer;
use crate::outcome::Ending;
use crate::{Boards, Claim, Code, Leniency, Note};

/// Whether a program may stop its games at this tile.
pub(super) fn can_be_goal(tile: Tile) -> bool {
    tile.value() >= 128
}

impl Replayer<'_> {
    /// Checks the statements up to `moment`.
    #[inline]
    pub(super) fn observe(&mut self, moment: Moment) {
        if self.statements.first().is_some_and(|first| first.moment <= moment) {
            let count = self.statements.iter().take_while(|found| found.moment <= moment).count();
            let due = self.statements.split_off(..count).unwrap_or_default();
            for statement in if self.now.ending == Ending::Lost { &[] } else { due } {
                self.check(statement, due);
            }
        }
    }

    pub(super) fn is_at_last_entry(&self) -> bool {
        self.faults.entry == self.replay.events.len() as u64
    }

    /// `beside` has the statements of the same moment.
    fn check(&mut self, statement: &Statement, beside: &[Statement]) {
        let board = *self.now.position.board();
        let has_spawn = self.now.ending == Ending::Known;
        let largest = board.max_tile().map_or(0, Tile::value);
        let (code, message) = match statement.says {
            Says::Score(logged) => return self.check_score(logged, statement),
            Says::Reward(reward) => return self.check_reward(reward, statement),
            Says::Legal(logged) => return self.check_legal_moves(logged, statement),
            Says::Over(true) | Says::Done(true) => return self.check_end(statement, beside),
            Says::Board(ref logged) => {
                self.faults.line = Some(statement.line);
                return self.expect_board(
                    logged,
                    "the step does not start from the board that the one before it left",
                );
            }
            Says::Over(false) | Says::Done(false)
                if has_spawn
                    && board.is_stuck()
                    && self.replay.rules.is_classic()
                    && !is_cut_off(beside) =>
            {
                (Code::GameOverLate, "no move is left, and the game is not declared over".into())
            }
            Says::MaxTile(tile) if tile != largest && (has_spawn || (largest, tile) != (2, 4)) => (
                Code::MaxTileMismatch,
                format!("the largest tile is logged as {tile}, and is {largest}"),
            ),
            Says::Won(won) if won != self.now.position.is_won() => {
                let what = if won { "won" } else { "not won" };
                (
                    Code::EndStateMismatch,
                    format!("the game is logged as {what}, and its largest tile is {largest}"),
                )
            }
            Says::OthersOpenWith(usual)
                if board.tiles().count() != usual && self.now.position.score() == 0 =>
            {
                let tiles = board.tiles().count();
                (
                    Code::UnevenOpenings,
                    format!(
                        "the log's other games open with {usual} tiles, and this one with {tiles}"
                    ),
                )
            }
            _ => return,
        };
        self.observed.asides.at(statement).add(code, || (message, logged(board)));
    }

    /// Checks that the logged score has grown by the points since the last.
    pub(super) fn check_score(&mut self, logged: u64, statement: &Statement) {
        let board = *self.now.position.board();
        // The last spawn may be missing from the board, and not from its sum.
        let spawns: &[u64] = if self.now.ending == Ending::Known { &[0] } else { &[2, 4] };
        let is_tile_sum = spawns.iter().any(|spawn| board.tile_sum() + spawn == logged);
        if self.now.unlogged_points > 0 && !is_tile_sum {
            self.anchor_score(logged);
        }
        let observed = &mut self.observed;
        (observed.scores, observed.tile_sums) =
            (observed.scores + 1, observed.tile_sums + u64::from(is_tile_sum));
        let offset = i128::from(logged) - i128::from(self.now.position.score());
        let slip = offset - std::mem::replace(&mut observed.score_offset, offset);
        if std::mem::take(&mut observed.score_is_adrift) || slip == 0 || offset == 0 {
            return;
        }
        let motions = observed
            .last_move
            .map(|direction| observed.before.motions(direction))
            .unwrap_or_default();
        let merges = motions
            .iter()
            .filter(|motion| motion.merged)
            .step_by(2)
            .map(|motion| motion.tile.value() * 2);
        let misses_merge = logged > 0
            && u64::try_from(-slip).is_ok_and(|missing| is_sum_of_some(missing, merges.collect()));
        let boards =
            Boards { before: observed.last_move.map(|_| observed.before), ..self::logged(board) };
        let found =
            format!("the score is logged as {logged} and should be {}", i128::from(logged) - slip);
        let advice = match self.replay.spawns {
            Spawns::Boards { .. } => format!(
                "; if {} is not the running score, pass --score-field none or --reward-field",
                quote(&*statement.field)
            ),
            _ => String::new(),
        };
        let (code, cause) = if misses_merge {
            (Code::ScoreMissesMerge, "; it leaves out a merge")
        } else {
            (Code::ScoreMismatch, "")
        };
        observed.as_tile_sums.at(statement).add(Code::ScoreIsTileSum, || {
            (format!("{found}; it is the sum of the tiles{advice}"), boards)
        });
        observed.as_scores.at(statement).add(code, || (format!("{found}{cause}{advice}"), boards));
    }

    pub(super) fn check_reward(&mut self, reward: f64, statement: &Statement) {
        let Some(points) = self.observed.points else { return };
        self.observed.has_rewards = true;
        if reward != points as f64 {
            let message = || {
                format!(
                    "the reward is not the merge gain: {reward}, where the move scores {points}"
                )
            };
            self.observed
                .asides
                .at(statement)
                .add(Code::RewardMismatch, || (message(), Boards::default()));
        }
    }

    fn check_legal_moves(&mut self, logged: Directions, statement: &Statement) {
        self.observed.has_legal_moves = true;
        let (legal, boards) = (self.now.position.legal_moves(), self.this_board());
        // Environments put anything on a game's last board, so that a sampler has a move to pick.
        let is_on_last_board =
            statement.moment >= Moment::after(self.replay.events.len()) || legal.is_empty();
        if logged != legal && !is_on_last_board {
            let message = || format!("the legal moves are logged as {logged}, and are {legal}");
            self.observed
                .asides
                .at(statement)
                .add(Code::LegalMovesMismatch, || (message(), boards));
        }
    }

    /// Checks a flag which says that the game has ended.
    fn check_end(&mut self, flag: &Statement, beside: &[Statement]) {
        let (position, is_last) = (self.now.position, self.is_at_last_entry());
        if position.is_over() && is_last {
            self.observed.checked.insert(Claim::Over);
        }
        if position.is_over() || self.may_be_over() {
            return;
        }
        let largest = position.board().max_tile();
        let made = largest.filter(|_| largest > self.observed.before.max_tile());
        self.observed.ends_at_win |= made == Some(Tile::WINNING);
        let is_at_fixed_length = beside.iter().any(|other| other.says == Says::AtFixedLength);
        let leniency = match flag.says {
            _ if self.observed.ends_at_win && (made.is_some() || flag.says == Says::Done(true)) => {
                Some(Leniency::Win)
            }
            Says::Done(_) if is_last && (is_cut_off(beside) || is_at_fixed_length) => {
                Some(Leniency::Truncation)
            }
            Says::Done(_) if is_last && self.observed.is_idle => Some(Leniency::IllegalMove),
            Says::Done(_) if is_last && made.is_some_and(can_be_goal) => Some(Leniency::Win),
            _ => None,
        };
        match leniency.map(Note::EndExcused) {
            Some(note) if self.notes.contains(&note) => {}
            Some(note) => self.notes.push(note),
            None => {
                let message = || {
                    format!(
                        "the game is declared over, with moves left: {}",
                        position.legal_moves()
                    )
                };
                self.observed
                    .asides
                    .at(flag)
                    .add(Code::GameOverEarly, || (message(), logged(*position.board())));
            }
        }
    }

    /// Whether what the log does not show can have ended the game: its last spawn, or under the
    /// tutorial's rules a last move.
    fn may_be_over(&self) -> bool {
        let position = self.now.position;
        let ends_it = |spawn| {
            let mut after = position;
            after.place(spawn).is_ok() && after.board().is_stuck()
        };
        let mut spawns = position
            .board()
            .empty_cells()
            .flat_map(|cell| [Tile::TWO, Tile::FOUR].map(|tile| Spawn { cell, tile }));
        match self.now.ending {
            Ending::Known => !position.rules().is_classic() && position.board().is_full(),
            _ => spawns.any(ends_it),
        }
    }
}

fn is_cut_off(statements: &[Statement]) -> bool {
    statements.iter().any(|statement| statement.says == Says::Truncated)
}

fn logged(board: Board) -> Boards {
    Boards { logged: Some(board), ..Boards::default() }
}

/// Whether some of these powers of two add up to `sum`.
pub(crate) fn is_sum_of_some(sum: u64, mut powers: Vec<u64>) -> bool {
    powers.sort_unstable();
    powers.into_iter().rev().fold(sum, |left, power| left.checked_sub(power).unwrap_or(left)) == 0
}
