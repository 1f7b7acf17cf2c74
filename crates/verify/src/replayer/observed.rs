use tileproof_core::{Board, Direction};

use crate::Problem;
use crate::claim::Checked;
use crate::problem::Faults;

/// What a replay keeps for checking a log's statements.
pub(super) struct Observed {
    /// The board before the last entry, its move if that counted, its points unless it was an undo,
    /// and whether it was a move that changes nothing.
    pub before: Board,
    pub last_move: Option<Direction>,
    pub points: Option<u64>,
    pub is_idle: bool,
    /// The last logged score less the computed one, so that one slip is one fault.
    pub score_offset: i128,
    /// Whether a step since then broke the rules, so that its points are anyone's guess.
    pub score_is_adrift: bool,
    /// The logged scores, and those of them that are the sum of the tiles.
    pub scores: u64,
    pub tile_sums: u64,
    /// The false scores, if that is a pattern and if it is not.
    pub as_tile_sums: Faults,
    pub as_scores: Faults,
    /// What else is wrong beside the play, whose moves may all be legal.
    pub asides: Faults,
    /// Whether the game was flagged as ended on making 2048.
    pub ends_at_win: bool,
    pub checked: Checked,
    pub has_rewards: bool,
    pub has_legal_moves: bool,
}

impl Observed {
    pub(super) fn new(before: Board) -> Self {
        Self {
            before,
            last_move: None,
            points: None,
            is_idle: false,
            score_offset: 0,
            score_is_adrift: false,
            scores: 0,
            tile_sums: 0,
            as_tile_sums: Faults::default(),
            as_scores: Faults::default(),
            asides: Faults::default(),
            ends_at_win: false,
            checked: Checked::default(),
            has_rewards: false,
            has_legal_moves: false,
        }
    }

    pub(super) fn into_problems(self) -> Vec<Problem> {
        /// One or two scores can be the sum of the tiles by chance.
        const FEWEST_FOR_PATTERN: u64 = 3;
        let is_pattern =
            self.tile_sums >= FEWEST_FOR_PATTERN && self.tile_sums * 4 >= self.scores * 3;
        let scores = if is_pattern { self.as_tile_sums } else { self.as_scores };
        [scores.into_problems(), self.asides.into_problems()].concat()
    }
}
