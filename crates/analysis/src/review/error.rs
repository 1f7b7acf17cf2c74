use tileproof_core::{RuleSet, Rules};

/// Why there is no review.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReviewError {
    /// The rules are not the classic ones.
    #[error("found the {0} rules; only games under the classic rules can be reviewed")]
    Rules(RuleSet),
    /// A move of the game is not legal.
    #[error("move {0} breaks the rules, so the game cannot be reviewed")]
    Fault(u64),
    /// The board has no tile.
    #[error("found an empty board, expected at least one tile")]
    Empty,
    /// The board is not in the table, and is too much work to solve.
    #[error("no game reaches this board, and it leads to too many others to be solved from there")]
    Unreachable,
}

pub(super) fn require_classic(rules: Rules) -> Result<(), ReviewError> {
    if rules.set() == RuleSet::Classic { Ok(()) } else { Err(ReviewError::Rules(rules.set())) }
}
