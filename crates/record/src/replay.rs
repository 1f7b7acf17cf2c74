use std::str::FromStr;

use tileproof_core::{Board, Game, Position, Rules, Seed, Spawn};

use crate::{Events, ReadError, ReadOptions, Reader};

/// How a game begins.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Opening {
    /// The seed deals every tile.
    Seed(Seed),
    /// The first of the replay's [`spawns`](Replay::spawns) are the opening tiles.
    Tiles,
    /// Like `Tiles`, but the importer derived the spawns from this seed of another program.
    ForeignSeed(String),
    /// The log's first board, which may be part of the way through a game.
    Board {
        /// The board.
        board: Board,
        /// The score logged with it.
        score: Option<u64>,
    },
    /// No play was logged: there are only claims.
    None,
}

/// What a log says about the end of its game. None of it has been checked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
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
            max_tile: position.board().max_tile().map(|tile| tile.value()),
            over: Some(position.is_over()),
            won: Some(position.is_won()),
            board: Some(*position.board()),
            moves: None,
        }
    }
}

/// One game as a log tells it, legal or not.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Replay {
    /// The rules that the log states or implies.
    pub rules: Rules,
    /// How the game begins.
    pub opening: Opening,
    /// What was played.
    pub events: Events,
    /// The spawns, if the log lists them: the opening tiles, then one for each move that counts,
    /// even if it is later taken back.
    pub spawns: Option<Vec<Spawn>>,
    /// What the log says about the end.
    pub claims: Claims,
    /// Whether the format holds effective moves only, so that any other move is a fault.
    pub compact: bool,
    /// The number of undos that were made but are not among the events.
    pub undos: u64,
    /// The player's name, as given.
    pub player: Option<String>,
    /// Any JSON text, carried and never checked.
    pub meta: Option<String>,
    /// The ticket that an operator issued for this game.
    pub ticket: Option<String>,
    /// What an operator attests about this game.
    pub receipt: Option<String>,
    /// Keys of the log that mean nothing to us.
    pub unknown_keys: Vec<String>,
    /// Remarks on how the log was read.
    pub notes: Vec<String>,
}

impl Replay {
    /// The longest player name, in bytes.
    pub const MAX_PLAYER_BYTES: usize = 256;

    /// A replay with no events and no claims.
    pub fn new(rules: Rules, opening: Opening) -> Self {
        Self {
            rules,
            opening,
            events: Events::default(),
            spawns: None,
            claims: Claims::default(),
            compact: false,
            undos: 0,
            player: None,
            meta: None,
            ticket: None,
            receipt: None,
            unknown_keys: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// The seed, if the game is dealt by our spawn rule.
    pub fn seed(&self) -> Option<&Seed> {
        match &self.opening {
            Opening::Seed(seed) => Some(seed),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn check_lengths(&self) -> Result<(), ReadError> {
        let texts = [
            ("player's name", &self.player, Self::MAX_PLAYER_BYTES),
            ("ticket", &self.ticket, 4096),
            ("receipt", &self.receipt, 4096),
        ];
        texts.into_iter().try_for_each(|(what, text, limit)| {
            match text.as_ref().map_or(0, String::len) {
                length if length > limit => Err(ReadError::over_limit(format_args!(
                    "the {what} has {length} bytes; the limit is {limit}"
                ))),
                _ => Ok(()),
            }
        })
    }
}

impl From<&Game> for Replay {
    /// The game's seed and moves, with true claims.
    fn from(game: &Game) -> Self {
        Self {
            events: game.moves().iter().copied().collect(),
            claims: Claims::of(game.position()),
            ..Self::new(game.rules(), Opening::Seed(game.seed().clone()))
        }
    }
}

impl FromStr for Replay {
    type Err = ReadError;

    /// Reads text that holds exactly one game, in any format.
    fn from_str(text: &str) -> Result<Self, ReadError> {
        Reader::new(text.as_bytes(), "text", &ReadOptions::default()).single()
    }
}
