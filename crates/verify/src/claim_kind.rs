use crate::Code;

tileproof_core::named! {
    /// Something that a log can claim about its game.
    #[non_exhaustive]
    pub enum ClaimKind {
        /// The score.
        Score = "score",
        /// The largest tile.
        MaxTile = "max_tile",
        /// Whether the game is over.
        Over = "over",
        /// Whether a 2048 tile was made.
        Won = "won",
        /// The last board.
        Board = "board",
        /// The number of moves.
        Moves = "moves",
        /// The moves that are legal.
        Legal = "legal",
        /// The reward of each move, as the points of its merges.
        Reward = "reward",
    }
}

impl ClaimKind {
    pub(crate) fn code(self) -> Code {
        match self {
            Self::Score => Code::ScoreMismatch,
            Self::MaxTile => Code::MaxTileMismatch,
            Self::Over | Self::Won => Code::EndStateMismatch,
            Self::Board => Code::BoardMismatch,
            Self::Moves => Code::MoveCountMismatch,
            Self::Legal => Code::LegalMovesMismatch,
            Self::Reward => Code::RewardMismatch,
        }
    }
}

/// A set of claims.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ClaimKinds(u8);

impl ClaimKinds {
    pub(crate) fn insert(&mut self, claim: ClaimKind) {
        self.0 |= 1 << claim as u8;
    }

    pub(crate) fn remove(&mut self, claim: ClaimKind) {
        self.0 &= !(1 << claim as u8);
    }

    pub(crate) fn contains(self, claim: ClaimKind) -> bool {
        self.0 >> claim as u8 & 1 == 1
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = ClaimKind> + Clone {
        ClaimKind::ALL.iter().copied().filter(move |&claim| self.contains(claim))
    }
}
