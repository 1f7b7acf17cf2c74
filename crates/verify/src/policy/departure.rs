//! The departures from the rules that a policy can allow.

use crate::Code;

tileproof_core::named! {
    /// A departure from the rules that a program may make on purpose. Its name is the code of the
    /// problem that it would be.
    #[non_exhaustive]
    pub enum Departure {
        /// Another share of 4s.
        FourRate = "four_rate_mismatch",
        /// Spawns that favour some cells.
        CellBias = "spawn_cell_bias",
        /// Masks that are not the legal moves.
        LegalMoves = "legal_moves_mismatch",
        /// A game that ends with moves left.
        EarlyEnd = "game_over_early",
        /// Games that open with different numbers of tiles.
        UnevenOpenings = "uneven_openings",
        /// An environment whose seed does not decide its spawns.
        UnusedSeed = "not_reproducible",
        /// Legal spawns that do not follow from the seed in a site's file.
        SiteSeed = "spawn_mismatch",
    }
}

impl Departure {
    /// The departure that every problem with this code is. An illegal spawn has the same code as
    /// [`SiteSeed`](Self::SiteSeed), and is no departure.
    pub(crate) fn of(code: Code) -> Option<Self> {
        Some(match code {
            Code::FourRateMismatch => Self::FourRate,
            Code::SpawnCellBias => Self::CellBias,
            Code::LegalMovesMismatch => Self::LegalMoves,
            Code::GameOverEarly => Self::EarlyEnd,
            Code::UnevenOpenings => Self::UnevenOpenings,
            Code::NotReproducible => Self::UnusedSeed,
            _ => return None,
        })
    }
}
