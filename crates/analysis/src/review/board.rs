use std::collections::BTreeMap;

use serde::Serialize;
use tileproof_core::{Board, Direction, Rules};

use super::error::{ReviewError, require_classic};
use super::options::{Measure, Options, serialize_board};
use crate::exact::Solution;

/// The moves of one board. It serializes as `tileproof review --json --board`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BoardReview {
    /// The board.
    #[serde(serialize_with = "serialize_board")]
    pub board: Board,
    /// Each move's [`Measure::Value`]; none without a solution.
    pub values: Option<Options>,
    /// For each tile that can still be made, each move's best chance of it; none without a solution.
    pub chance_of_tile: Option<BTreeMap<u64, Options>>,
    /// Each move's [`Measure::Risk`].
    pub risks: Options,
    horizon: usize,
    /// The names of the moves with the best value, or else the least risk.
    pub best: Vec<&'static str>,
}

impl BoardReview {
    /// Reviews `board`, with exact values if there is a `solution` of the rules. A board that no game
    /// reaches is solved from there.
    pub fn of(
        rules: Rules,
        board: &Board,
        solution: Option<&Solution>,
    ) -> Result<Self, ReviewError> {
        require_classic(rules)?;
        let reached = board.max_tile().ok_or(ReviewError::Empty)?;
        let solve =
            |solution: &Solution| solution.solve_moves(board).ok_or(ReviewError::Unreachable);
        let moves = solution.map(solve).transpose()?;
        let chance_of_tile = moves.map(|moves| {
            let tiles = moves.iter().flatten().flat_map(|worth| worth.chances_above(reached));
            tiles.map(|(tile, _)| (tile.value(), Options::of_chances(&moves, tile))).collect()
        });
        let values = moves.as_ref().map(Options::of_values);
        let risks = Options::of_risks(rules, board);
        let best = values.unwrap_or(risks).best().map(Direction::name).collect();
        Ok(Self { board: *board, values, chance_of_tile, risks, horizon: Measure::HORIZON, best })
    }
}
