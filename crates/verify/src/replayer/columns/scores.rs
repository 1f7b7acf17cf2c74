//! Checks columns of scores and of rewards.

use tileproof_record::Trust;
use tileproof_record::{Action, Spawns, quote};

use super::{ColumnFindings, logged};

use crate::diagnosis::Author;
use crate::diagnosis::score::{IS_TILE_SUM, ScoreBug, WrongScore};
use crate::replayer::Replayer;
use crate::{Boards, ClaimKind, Code, Note};

/// One or two values can fit a bug by chance.
const FEWEST_FOR_PATTERN: usize = 3;

/// A logged score that has not grown by the points since the one before it.
struct WrongEntry {
    index: usize,
    /// The score logged before it, if there is one.
    earlier: Option<f64>,
    due: f64,
    found: f64,
}

impl Replayer<'_> {
    /// Checks that each logged score has grown by the points since the last, so that one slip is one
    /// fault.
    pub(super) fn check_scores(&mut self, found: &mut ColumnFindings) -> Option<ClaimKind> {
        let stated = found.column.values.iter().copied().take(self.trace.scores.len()).enumerate();
        let stated = stated.filter(|(_, score)| !score.is_nan());
        if self.now.unlogged_points > 0 {
            let first = stated.clone().find(|&(index, score)| !self.is_tile_sum(index, score));
            if let Some((index, score)) = first {
                self.anchor_score(score as u64, index, self.board_at(index));
            }
        }
        if found.differing(&self.trace.scores, |&score| score as f64).is_empty() {
            return Some(ClaimKind::Score);
        }

        let mut wrong_entries = Vec::new();
        let mut last = None;
        for (index, score) in stated.clone() {
            let truth = self.trace.scores[index] as f64;
            let (since, earlier) = last.replace((index, score)).unzip();
            let offset = since
                .zip(earlier)
                .map(|(since, earlier)| earlier - self.trace.scores[since] as f64);
            let due = truth + offset.unwrap_or(0.0);
            let first_faulty = self.trace.faulty.partition_point(|&entry| Some(entry) <= since);
            let follows_a_fault =
                self.trace.faulty.get(first_faulty).is_some_and(|&entry| entry <= index);
            if score != due && score != truth && !follows_a_fault {
                wrong_entries.push(WrongEntry { index, earlier, due, found: score });
            }
        }
        // A column that starts out false may count something else, such as the points of all games.
        if wrong_entries.first().is_none_or(|wrong_entry| wrong_entry.earlier.is_some()) {
            found.wrong = wrong_entries.len();
        }
        let is_pattern = |fits: &dyn Fn(usize, f64) -> bool| {
            let fitting = stated.clone().filter(|&(index, score)| fits(index, score)).count();
            fitting >= FEWEST_FOR_PATTERN && fitting * 4 >= stated.clone().count() * 3
        };
        let pattern = if is_pattern(&|index, score| self.is_tile_sum(index, score)) {
            Some(IS_TILE_SUM)
        } else if is_pattern(&|index, score| self.points_at(index) == Some(score))
            && wrong_entries.iter().any(|wrong_entry| wrong_entry.found > 0.0)
        {
            Some((Code::ScoreMismatch, Some("it is only the last move's points".into())))
        } else if is_pattern(&|index, score| {
            self.board_at(index).max_tile().is_some_and(|tile| tile.value() as f64 == score)
        }) {
            Some((Code::ScoreMismatch, Some("it is the largest tile".into())))
        } else {
            None
        };
        for wrong_entry in &wrong_entries {
            self.add_wrong_score(found, wrong_entry, pattern.clone(), wrong_entries.len() == 1);
        }
        Some(ClaimKind::Score)
    }

    fn add_wrong_score(
        &self,
        found: &mut ColumnFindings,
        wrong_entry: &WrongEntry,
        pattern: Option<ScoreBug>,
        is_only_error: bool,
    ) {
        let &WrongEntry { index, earlier, due, found: score } = wrong_entry;
        let is_no_op = self.is_no_op_at(index);
        let is_undo = self.action_at(index) == Some(Action::Undo);
        let merges = self.merges_at(index);
        let step = WrongScore {
            earlier: earlier.unwrap_or(0.0),
            due,
            found: score,
            merges,
            is_no_op,
            is_undo,
        };
        let is_carried_over = is_only_error && earlier.is_none() && index <= 1 && score > due;
        let is_pattern = pattern.is_some();
        let bug = pattern.unwrap_or_else(|| match is_carried_over && !self.now.partial {
            true => (
                Code::ScoreMismatch,
                Some("the score did not go back to 0 when the game began".into()),
            ),
            false => step.bug(),
        });
        // Where the field is plainly a running score, advice to skip it would hide the bug.
        let may_be_misread = (is_pattern || bug.1.is_none()) && found.column.trust != Trust::Given;
        let field = &found.column.field;
        found.add(index, bug.0, || {
            let mut message = step.describe(Author::LOG, bug).message;
            if may_be_misread && matches!(self.replay.spawns, Spawns::Boards { .. }) {
                let field = quote(&**field);
                message += &format!(
                    "; if {field} is not the running score, pass --score-field none or --reward-field"
                );
            }
            let before = (index > 0 && !is_no_op && !is_undo).then(|| self.board_at(index - 1));
            (message, Boards { before, ..logged(self.board_at(index)) })
        });
    }

    fn is_tile_sum(&self, index: usize, score: f64) -> bool {
        // The last spawn may be missing from the board, and not from its sum.
        let spawns: &[u64] = if self.has_spawn_at(index) { &[0] } else { &[2, 4] };
        spawns.iter().any(|spawn| (self.board_at(index).tile_sum() + spawn) as f64 == score)
    }

    /// The points of an entry, unless it lowers the score.
    fn points_at(&self, index: usize) -> Option<f64> {
        let scores = &self.trace.scores;
        Some(scores[index].checked_sub(scores[index.saturating_sub(1)])? as f64)
    }

    /// Rewards are often shaped, so one that is not the merge gain is a fault only if a named bug
    /// explains every difference.
    pub(super) fn check_rewards(&mut self, found: &mut ColumnFindings) -> Option<ClaimKind> {
        let later = self.trace.scores.windows(2).map(|two| two[1].wrapping_sub(two[0]) as i64);
        let gains = Vec::from_iter([0].into_iter().chain(later));
        let mut differing = found.differing(&gains, |&gain| gain as f64);
        if self.earlier.is_some() {
            differing.retain(|&(index, _)| self.action_at(index) != Some(Action::Undo));
        }
        let is_one_merge = |&(index, reward): &(usize, f64)| {
            self.merges_at(index).iter().any(|&merge| merge as f64 == reward)
        };
        // The largest merge alone is a reward that some environments choose.
        let is_not_largest = |&(index, reward): &(usize, f64)| {
            self.merges_at(index).iter().any(|&merge| merge as f64 > reward)
        };
        let is_bug = differing.len() >= FEWEST_FOR_PATTERN
            && differing.iter().all(is_one_merge)
            && differing.iter().any(is_not_largest);
        let bug = if is_bug { "; it counts only one merge of each move" } else { "" };
        for &(index, reward) in &differing {
            found.add(index, Code::RewardMismatch, || {
                let gain = gains[index];
                let message = format!("the reward is {reward}, but the move scores {gain}{bug}");
                (message, Boards::default())
            });
        }
        if differing.is_empty() || is_bug || found.column.misaligned.is_some() {
            return Some(ClaimKind::Reward);
        }
        let shaped = std::mem::take(&mut found.faults).into_problems();
        found.notes.extend(shaped.into_iter().map(|problem| Note::ShapedReward(problem.into())));
        None
    }
}
