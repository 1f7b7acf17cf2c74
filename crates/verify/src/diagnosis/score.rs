//! Names the bug behind a wrong score.

use std::borrow::Cow;

use tileproof_core::{Board, Direction};

use super::{Author, Diagnosis};
use crate::Code;

/// A code, and the bug in words if one fits.
pub(crate) type ScoreBug = (Code, Option<Cow<'static, str>>);

pub(crate) const IS_TILE_SUM: ScoreBug =
    (Code::ScoreIsTileSum, Some(Cow::Borrowed("it is the sum of the tiles")));

/// One step whose score is wrong.
pub(crate) struct WrongScore {
    /// The score before the step.
    pub earlier: f64,
    pub due: f64,
    pub found: f64,
    /// The tiles that the step's merges made.
    pub merges: Vec<u64>,
    /// Whether the step is a move that changes nothing.
    pub is_no_op: bool,
    pub is_undo: bool,
}

impl WrongScore {
    /// The problem, given the code and the bug from [`bug`](Self::bug) or from a pattern in many steps.
    pub(crate) fn describe(&self, author: Author, (code, bug): ScoreBug) -> Diagnosis {
        let Self { found, due, .. } = self;
        let cause = bug.map_or(String::new(), |bug| format!("; {bug}"));
        Diagnosis::new(
            code,
            format!("the score is {} as {found} and should be {due}{cause}", author.verb),
        )
    }

    /// The bug that explains this one step.
    pub(crate) fn bug(&self) -> ScoreBug {
        let Self { earlier, due, found, .. } = *self;
        let short = due - found;
        let wraps = |&bits: &i32| {
            let range = 2_f64.powi(bits);
            short > 0.0 && short % range == 0.0 && found < range
        };
        // A score that is kept in few bits has left them before, or leaves them now.
        let bits = [8, 16, 32].into_iter().filter(|&bits| earlier < 2_f64.powi(bits)).find(wraps);
        let bug = match () {
            _ if self.is_undo && found == earlier => "the undo did not take its points back".into(),
            _ if self.is_no_op && found > earlier => "a move that changes nothing scored".into(),
            _ if found > 0.0 && self.leaves_out_a_merge(short) => {
                return (Code::ScoreMissesMerge, Some("it leaves out a merge".into()));
            }
            _ if found == due - earlier && found > 0.0 => "it is only this move's points".into(),
            _ if let Some(bits) = bits.or([32, 16, 8].into_iter().find(wraps)) => {
                format!("it wraps at {bits} bits").into()
            }
            _ => return (Code::ScoreMismatch, None),
        };
        (Code::ScoreMismatch, Some(bug))
    }

    fn leaves_out_a_merge(&self, short: f64) -> bool {
        // Among powers of two, taking the largest that fits finds a sum if there is one.
        let mut merges = self.merges.clone();
        tiny_sort::stable::sort(&mut merges);
        let take =
            |left: f64, &merge: &u64| if merge as f64 <= left { left - merge as f64 } else { left };
        short > 0.0 && merges.iter().rev().fold(short, take) == 0.0
    }
}

/// The tiles that a move's merges make, in the order of the lines and from the wall on.
pub(crate) fn merges(board: &Board, direction: Direction) -> Vec<u64> {
    let merged = board.motions(direction).into_iter().filter(|motion| motion.merged);
    merged.step_by(2).map(|motion| 2 * motion.tile.value()).collect()
}
