use std::str::FromStr;

use tileproof_core::{Board, Game, Position, Rules, Seed, Spawn};

use crate::{Events, Note, ReadError, Says, SiteGame, Statement, StepLog, json, token};

/// Where a game's tiles come from.
///
/// A list has the opening tiles and then one spawn for each move that counts, even if that is later
/// taken back. A `compact` log holds effective moves only, so that any other move is a fault.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant tells its fields")]
pub enum Spawns {
    /// The seed deals them. If the log lists them too, they must be the same.
    Seeded { seed: Seed, listed: Option<Vec<Spawn>>, compact: bool },
    /// The log lists them.
    Listed { spawns: Vec<Spawn>, compact: bool },
    /// Another program's generator deals these from its seed, in a compact log.
    Generated { seed: String, spawns: Vec<Spawn> },
    /// A site's compact log lists them, and may have a seed that they must follow from.
    Site { spawns: Vec<Spawn>, game: Box<SiteGame> },
    /// They follow from the log's boards. The first, which has `score`, may be part of the way
    /// through a game.
    Boards { first: Board, score: Option<u64> },
    /// The same, in a compact log that may also state the spawn of each move.
    Frames { first: Board, score: Option<u64>, spawns: Vec<Option<Spawn>> },
    /// No play was logged: there are only claims.
    Unknown,
}

impl From<Seed> for Spawns {
    fn from(seed: Seed) -> Self {
        Self::Seeded { seed, listed: None, compact: false }
    }
}

impl From<Vec<Spawn>> for Spawns {
    fn from(spawns: Vec<Spawn>) -> Self {
        Self::Listed { spawns, compact: false }
    }
}

impl Spawns {
    /// The list of them all, if there is one.
    #[inline]
    pub fn list(&self) -> Option<&[Spawn]> {
        match self {
            Self::Seeded { listed, .. } => listed.as_deref(),
            Self::Listed { spawns, .. }
            | Self::Generated { spawns, .. }
            | Self::Site { spawns, .. } => Some(spawns),
            _ => None,
        }
    }

    /// Whether the log holds effective moves only.
    pub fn is_compact(&self) -> bool {
        match self {
            Self::Seeded { compact, .. } | Self::Listed { compact, .. } => *compact,
            Self::Generated { .. } | Self::Site { .. } | Self::Frames { .. } => true,
            Self::Boards { .. } | Self::Unknown => false,
        }
    }

    /// Those of one of our formats, which has a seed, a list or both.
    #[inline]
    pub(crate) fn ours(seed: Option<Seed>, listed: Option<Vec<Spawn>>, compact: bool) -> Self {
        match (seed, listed) {
            (Some(seed), listed) => Self::Seeded { seed, listed, compact },
            (None, Some(spawns)) => Self::Listed { spawns, compact },
            (None, None) => Self::Unknown,
        }
    }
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
    /// Where the tiles come from.
    pub spawns: Spawns,
    /// What was played.
    pub events: Events,
    /// What the log says about the end.
    pub claims: Claims,
    /// What else it says, in order of play.
    #[doc(hidden)]
    pub statements: Vec<Statement>,
    /// The boards and claims that it logs at each step.
    #[doc(hidden)]
    pub steps: Option<Box<StepLog>>,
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
    /// Other fields that it states and that cannot be checked.
    pub unchecked: Vec<String>,
    /// Remarks on how the log was read.
    pub notes: Vec<Note>,
    pub(crate) unknown_members: Option<Box<UnknownMembers>>,
}

/// The unknown keys of a JSON object with their values, to be written again.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct UnknownMembers {
    /// How many of the replay's `unknown_keys` these account for.
    pub named: usize,
    /// As JSON, each after a comma.
    pub text: String,
}

impl Replay {
    /// The longest player name, in bytes.
    pub const MAX_PLAYER_BYTES: usize = 256;

    /// A replay with no events and no claims.
    pub fn new(rules: Rules, spawns: impl Into<Spawns>) -> Self {
        Self {
            rules,
            spawns: spawns.into(),
            events: Events::default(),
            claims: Claims::default(),
            statements: Vec::new(),
            steps: None,
            undos: 0,
            player: None,
            meta: None,
            ticket: None,
            receipt: None,
            unknown_keys: Vec::new(),
            unchecked: Vec::new(),
            notes: Vec::new(),
            unknown_members: None,
        }
    }

    /// The seed, if the game is dealt by our spawn rule.
    pub fn seed(&self) -> Option<&Seed> {
        match &self.spawns {
            Spawns::Seeded { seed, .. } => Some(seed),
            _ => None,
        }
    }

    /// Takes a statement about the end of the game. The first of its kind becomes a claim, and one
    /// that differs stays a statement, so that both are checked.
    #[doc(hidden)]
    pub fn claim(&mut self, statement: Statement) {
        let claims = &mut self.claims;
        let is_claimed = match statement.says {
            Says::Score(score) => *claims.score.get_or_insert(score) == score,
            Says::MaxTile(tile) => *claims.max_tile.get_or_insert(tile) == tile,
            Says::Over(over) => *claims.over.get_or_insert(over) == over,
            Says::Won(won) => *claims.won.get_or_insert(won) == won,
            Says::Board(ref board) => *claims.board.get_or_insert(**board) == **board,
            Says::MoveCount(moves) => *claims.moves.get_or_insert(moves) == moves,
            _ => false,
        };
        if !is_claimed {
            self.statements.push(statement);
        }
    }

    /// What a site's file says about how the game was dealt.
    #[inline]
    pub fn site_game(&self) -> Option<&SiteGame> {
        match &self.spawns {
            Spawns::Site { game, .. } => Some(game),
            _ => None,
        }
    }

    #[inline]
    #[doc(hidden)]
    pub fn check_lengths(&self) -> Result<(), ReadError> {
        const MOST_SIGNED_BYTES: usize = 4096;
        let texts = [
            ("player's name", &self.player, Self::MAX_PLAYER_BYTES),
            ("ticket", &self.ticket, MOST_SIGNED_BYTES),
            ("receipt", &self.receipt, MOST_SIGNED_BYTES),
        ];
        for (what, text, limit) in texts {
            let length = text.as_ref().map_or(0, String::len);
            if length > limit {
                return Err(ReadError::over_limit(format_args!(
                    "the {what} has {length} bytes; the limit is {limit}"
                )));
            }
        }
        Ok(())
    }
}

impl FromStr for Replay {
    type Err = ReadError;

    /// Reads one game, as a JSON object or a token.
    fn from_str(text: &str) -> Result<Self, ReadError> {
        let text = text.trim_start_matches('\u{feff}').trim().as_bytes();
        if token::recognises(text) { token::decode(text) } else { json::decode(text) }
    }
}

impl From<&Game> for Replay {
    /// The game's seed, moves and count of undos, with true claims.
    fn from(game: &Game) -> Self {
        Self {
            events: game.moves().iter().copied().collect(),
            claims: Claims::of(game.position()),
            undos: game.undos(),
            ..Self::new(game.rules(), game.seed().clone())
        }
    }
}
