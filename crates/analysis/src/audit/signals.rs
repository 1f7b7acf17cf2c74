//! A game's signals, as data and in words.

use std::fmt;

use serde::Serialize;
use tileproof_verify::Verdict;

use super::finding::Exhibit;
use crate::{Luck, Pace};

/// The order of the inputs is no evidence.
const UNDATED: &str = "nothing shows which was played first";

tileproof_core::named! {
    /// A signal other than luck.
    pub enum Trigger {
        /// The game is the same as an earlier one.
        Duplicate = "duplicate",
        /// It shares a long run of play with an earlier game.
        SharedOpening = "shared-opening",
        /// It has the seed of an earlier game.
        SameSeed = "same-seed",
        /// Its moves are faster than a person's.
        Pace = "pace",
    }
}

/// A game's verdict and signals: the object of `audit --json`.
#[derive(Serialize)]
pub struct AuditedGame {
    /// The verdict of `verify`.
    #[serde(flatten)]
    pub verdict: Verdict,
    /// None if the game has no spawns to test.
    pub luck: Option<Luck>,
    /// The first game that is the same.
    pub duplicate_of: Option<String>,
    /// A game with which it shares a long run of play.
    pub shared_opening: Option<SharedOpening>,
    /// The first game with the same seed.
    pub same_seed_as: Option<String>,
    /// Its fastest stretch, if the log has times.
    pub pace: Option<JudgedPace>,
    /// Where the game was read.
    #[serde(skip)]
    pub source: String,
    /// Whether the duplicate is a mirrored or rotated image.
    #[serde(skip)]
    pub is_turned: bool,
    /// Whether the game is so short that a duplicate may be chance.
    #[serde(skip)]
    pub is_short: bool,
    /// What a report shows of it.
    #[serde(skip)]
    pub exhibit: Option<Exhibit>,
}

#[derive(Serialize)]
pub struct SharedOpening {
    pub with: String,
    pub moves: usize,
    pub from_move: usize,
}

#[derive(Serialize)]
pub struct JudgedPace {
    #[serde(flatten)]
    pub pace: Pace,
    pub human_limit: u32,
    pub flagged: bool,
}

impl fmt::Display for JudgedPace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Pace { moves_per_second, from_move, to_move } = self.pace;
        write!(f, "{moves_per_second:.1} moves a second over moves {from_move} to {to_move}, ")?;
        write!(f, "above the human limit of {}", self.human_limit)
    }
}

impl AuditedGame {
    /// The p of its luck, or 1 if that was not tested.
    pub fn p(&self) -> f64 {
        self.luck.as_ref().map_or(1.0, Luck::p)
    }

    /// A game's signals other than luck.
    pub fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        if let Some(first) = &self.duplicate_of {
            let turned = if self.is_turned { ", mirrored or rotated" } else { "" };
            let short = if self.is_short { ", but so short that it may be chance" } else { "" };
            remarks.push(format!("the same game as {first}{turned}{short}; {UNDATED}"));
        }
        if let Some(SharedOpening { with, moves, from_move }) = &self.shared_opening {
            let run = match from_move {
                1 => format!("its first {moves} moves"),
                _ => format!("{moves} moves, from move {from_move},"),
            };
            remarks.push(format!("shares at least {run} with {with}; {UNDATED}"));
        }
        if let (Some(first), None) = (&self.same_seed_as, &self.duplicate_of) {
            remarks.push(format!("the same seed as {first}"));
        }
        remarks.extend(self.pace.iter().filter(|pace| pace.flagged).map(ToString::to_string));
        remarks
    }

    /// Whether each [`Trigger`] applies.
    pub(super) fn triggers(&self) -> [bool; 4] {
        let is_fast = self.pace.as_ref().is_some_and(|pace| pace.flagged);
        [
            self.duplicate_of.is_some(),
            self.shared_opening.is_some(),
            self.same_seed_as.is_some(),
            is_fast,
        ]
    }
}
