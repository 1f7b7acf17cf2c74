//! What a log says about the end of its game.

use tileproof_core::{Board, Position, Tile};

/// What a log says about the end of its game. None of it has been checked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Claims {
    /// The score.
    pub score: Option<u64>,
    /// The value of the largest tile.
    pub max_tile: Option<u64>,
    /// Whether the game is over.
    pub over: Option<bool>,
    /// Whether a 2048 tile was made.
    pub won: Option<bool>,
    /// The last board.
    pub board: Option<Board>,
    /// The number of moves.
    pub moves: Option<u64>,
}

impl Claims {
    /// The true score, max tile, end state and board of a position.
    pub fn of(position: &Position) -> Self {
        Self {
            score: Some(position.score()),
            max_tile: position.board().max_tile().map(Tile::value),
            over: Some(position.is_over()),
            won: Some(position.is_won()),
            board: Some(*position.board()),
            moves: None,
        }
    }

    /// Takes in each of `more` that is new, and returns any that differ from those already here.
    pub(crate) fn merge(&mut self, more: Self) -> Option<Self> {
        fn differing<T: Copy + PartialEq>(own: &mut Option<T>, more: Option<T>) -> Option<T> {
            more.filter(|&more| *own.get_or_insert(more) != more)
        }
        let left = Self {
            score: differing(&mut self.score, more.score),
            max_tile: differing(&mut self.max_tile, more.max_tile),
            over: differing(&mut self.over, more.over),
            won: differing(&mut self.won, more.won),
            board: differing(&mut self.board, more.board),
            moves: differing(&mut self.moves, more.moves),
        };
        (left != Self::default()).then_some(left)
    }
}
