//! A game's signals, as data and in words.

use std::fmt;

use serde::Serialize;
use tileproof_verify::Verdict;

use super::finding::Exhibit;
use crate::{Luck, Pace};

/// The order of the inputs is no evidence.
const UNDATED: &str = "nothing shows which was played first";

/// A signal other than luck.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    Duplicate,
    SharedOpening,
    SameSeed,
    Pace,
}

impl Trigger {
    pub const ALL: [Self; 4] = [Self::Duplicate, Self::SharedOpening, Self::SameSeed, Self::Pace];

    pub fn name(self) -> &'static str {
        ["duplicate", "shared-opening", "same-seed", "pace"][self as usize]
    }
}

/// A game's verdict and signals: the object of `audit --json`.
#[derive(Serialize)]
pub struct Audited {
    #[serde(flatten)]
    pub verdict: Verdict,
    pub luck: Option<Luck>,
    pub duplicate_of: Option<String>,
    pub shared_opening: Option<SharedOpening>,
    pub same_seed_as: Option<String>,
    pub pace: Option<JudgedPace>,
    #[serde(skip)]
    pub source: String,
    #[serde(skip)]
    pub is_turned: bool,
    #[serde(skip)]
    pub is_short: bool,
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

impl Audited {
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
