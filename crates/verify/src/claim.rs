use crate::Code;

/// Something that a log can claim about the end of its game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Claim {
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
    /// The moves that are legal, as a live engine gives them.
    Legal,
}

impl Claim {
    const ALL: [Self; 7] =
        [Self::Score, Self::MaxTile, Self::Over, Self::Won, Self::Board, Self::Moves, Self::Legal];

    /// The name of the verdict's field that it was compared with.
    pub const fn name(self) -> &'static str {
        ["score", "max_tile", "over", "won", "board", "moves", "legal"][self as usize]
    }

    pub(crate) fn code(self) -> Code {
        match self {
            Self::Score => Code::ScoreMismatch,
            Self::MaxTile => Code::MaxTileMismatch,
            Self::Over | Self::Won => Code::EndStateMismatch,
            Self::Board => Code::BoardMismatch,
            Self::Moves => Code::MoveCountMismatch,
            Self::Legal => Code::LegalMovesMismatch,
        }
    }
}

/// A set of claims.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Checked(u8);

impl Checked {
    pub(crate) fn insert(&mut self, claim: Claim) {
        self.0 |= 1 << claim as u8;
    }

    pub(crate) fn contains(self, claim: Claim) -> bool {
        self.0 >> claim as u8 & 1 == 1
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Claim> + Clone {
        Claim::ALL.into_iter().filter(move |&claim| self.contains(claim))
    }
}
