use crate::Code;

/// Something that a log can claim about its game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClaimKind {
    /// The score.
    Score,
    /// The largest tile.
    MaxTile,
    /// Whether the game is over.
    Over,
    /// Whether a 2048 tile was made.
    Won,
    /// The last board.
    Board,
    /// The number of moves.
    Moves,
    /// The moves that are legal.
    Legal,
    /// The reward of each move, as the points of its merges.
    Reward,
}

impl ClaimKind {
    const ALL: [Self; 8] = [
        Self::Score,
        Self::MaxTile,
        Self::Over,
        Self::Won,
        Self::Board,
        Self::Moves,
        Self::Legal,
        Self::Reward,
    ];

    /// The name of the verdict's field that it was compared with.
    pub const fn name(self) -> &'static str {
        ["score", "max_tile", "over", "won", "board", "moves", "legal", "reward"][self as usize]
    }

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

    pub(crate) fn contains(self, claim: ClaimKind) -> bool {
        self.0 >> claim as u8 & 1 == 1
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = ClaimKind> + Clone {
        ClaimKind::ALL.into_iter().filter(move |&claim| self.contains(claim))
    }
}
