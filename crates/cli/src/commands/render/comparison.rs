//! Moves side by side, each with the risk and the value that `review` gives it.

use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use tileproof_analysis::Measure;
use tileproof_core::Direction;
use tileproof_record::Events;
use tileproof_render::{Diagram, Situation};

use crate::solutions::review_board;
use crate::terminal::chance;

/// The moves to compare. None stands for all that change the board.
#[derive(Clone)]
pub(super) struct Comparison(Option<Vec<Direction>>);

impl FromStr for Comparison {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.eq_ignore_ascii_case("all") {
            return Ok(Self(None));
        }
        let moves = text.parse::<Events>()?.slides()?;
        ensure!(
            (1..=Direction::ALL.len()).contains(&moves.len()),
            "expected one to four moves, or all"
        );
        Ok(Self(Some(moves)))
    }
}

impl Comparison {
    pub(super) fn diagram(&self, situation: &Situation) -> Result<Diagram> {
        let position =
            situation.position().context("found a row or a `?`, expected a whole board")?;
        ensure!(
            !position.is_over(),
            "the game is over on this board, so there is no move to compare"
        );
        let review = review_board(position.rules(), position.board())?;
        let label = |direction| {
            let risk = chance(review.risks.get(direction).unwrap_or_default());
            match review.values.and_then(|values| values.get(direction)) {
                Some(value) => format!("{risk} risk, {value:.2} points"),
                None => format!("{risk} risk"),
            }
        };
        let moves = self.0.clone().unwrap_or_else(|| position.legal_moves().iter().collect());
        let mut caption =
            format!("Risk is the chance of losing within {} moves.", Measure::HORIZON);
        if review.values.is_some() {
            caption += " Points are those expected from here on.";
        }
        Ok(situation.side_by_side(moves, label)?.caption(&caption)?)
    }
}
