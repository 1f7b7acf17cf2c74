//! What a log shows at each step of one game, as columns. None of it has been checked.

use std::sync::Arc;

use tileproof_core::kernel::BoardColumn;

use crate::names::Role;

/// The columns of one game. Index 0 is about the first board, and index `n` about the board after
/// entry `n`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StepLog {
    /// The boards. The last entry may lack its board, and a log of spawns has none.
    pub boards: BoardColumn,
    /// The line of each entry's move, if the lines are known.
    pub lines: Vec<u32>,
    /// What is claimed along the way.
    pub claims: Vec<ClaimColumn>,
    /// Whether the log's games show a time limit that this one ran into.
    pub is_at_time_limit: bool,
    /// Whether other games of the log open with two tiles, and this one does not.
    pub has_odd_opening: bool,
}

/// One field's values through a game.
#[derive(Clone, Debug, PartialEq)]
pub struct ClaimColumn {
    /// The field's name.
    pub field: Arc<str>,
    /// What the field claims.
    pub role: Role,
    /// NaN where it claims nothing. A flag is 0 or 1, and a mask has a bit for each direction.
    pub values: Vec<f64>,
    /// Whether each value is logged with the move that follows its board.
    pub is_before_move: bool,
    /// How the field's meaning is known.
    pub trust: Trust,
    /// If the user gave its timing and its values fit a step away: "later" or "earlier".
    pub misaligned: Option<&'static str>,
}

/// How the meaning of a field is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    /// Its name or its values resemble the role. It counts only if it is nearly always right.
    Guessed,
    /// Its name can mean nothing else.
    Named,
    /// The user said so.
    Given,
}

impl StepLog {
    /// The line of an entry, if it is known.
    pub fn line(&self, entry: usize) -> Option<u32> {
        self.lines.get(entry).or(self.lines.last()).copied()
    }

    /// Whether a field with this role is true at an index.
    pub fn is_flagged(&self, role: Role, index: usize) -> bool {
        self.claims.iter().any(|claim| claim.role == role && claim.values.get(index) == Some(&1.0))
    }
}

/// Whether `right` is nearly all of `total`: nine in ten, rounded to the nearest.
///
/// This is the one margin for guesses. A guess must fit nearly all rows to be used, and the usual
/// reading of a log gives way to another only if it does not score nearly as well.
pub fn is_nearly_all(right: usize, total: usize) -> bool {
    total.saturating_sub(right) <= (total + 5) / 10
}
