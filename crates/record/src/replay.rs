use std::str::FromStr;

use tileproof_core::{Board, Game, Rules, Seed, Spawn};

use crate::{Anomaly, Claims, Events, Note, ReadError, SiteGame, StepLog, WriteError, json, token};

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
    /// They follow from the boards of a compact log, which may also state the spawn of each move.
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

    /// The spawns of a game in one of our formats, which has a seed, a list or both.
    #[inline]
    pub(crate) fn ours(seed: Option<Seed>, listed: Option<Vec<Spawn>>, compact: bool) -> Self {
        match (seed, listed) {
            (Some(seed), listed) => Self::Seeded { seed, listed, compact },
            (None, Some(spawns)) => Self::Listed { spawns, compact },
            (None, None) => Self::Unknown,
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
    /// Further claims that differ from `claims`. At least one of the two is false.
    pub differing_claims: Vec<Claims>,
    /// The values that could not be taken as they stand, in order of play.
    pub anomalies: Vec<Anomaly>,
    /// The boards and claims that it logs at each step.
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
    /// When the game was received, in seconds since 1970, from a column that the operator has named.
    pub received_at: Option<u64>,
    /// The fields that the log states, and that cannot be checked.
    pub unchecked: Vec<UncheckedField>,
    /// Remarks on how the log was read.
    pub notes: Vec<Note>,
}

/// A field that a log states, and that cannot be checked.
#[derive(Clone, Debug, PartialEq)]
pub struct UncheckedField {
    /// Its key or column.
    pub name: String,
    /// Whether the name means nothing to tileproof. A strict policy refuses such a key.
    pub is_unknown: bool,
    /// The key and its value as JSON, if they can be written again.
    pub json: Option<String>,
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
            differing_claims: Vec::new(),
            anomalies: Vec::new(),
            steps: None,
            undos: 0,
            player: None,
            meta: None,
            ticket: None,
            receipt: None,
            received_at: None,

            unchecked: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// The seed, if the game is dealt by our spawn rule.
    pub fn seed(&self) -> Option<&Seed> {
        match &self.spawns {
            Spawns::Seeded { seed, .. } => Some(seed),
            _ => None,
        }
    }

    /// Adds claims about the end of the game. If one differs from an earlier one, both are kept.
    pub fn add_claims(&mut self, more: Claims) {
        self.differing_claims.extend(self.claims.merge(more));
    }

    /// Lists a field whose meaning is known, and that cannot be checked.
    pub fn leave_unchecked(&mut self, name: impl Into<String>) {
        self.unchecked.push(UncheckedField { name: name.into(), is_unknown: false, json: None });
    }

    /// Lists a field whose name means nothing to tileproof.
    pub fn add_unknown_key(&mut self, name: String) {
        self.unchecked.push(UncheckedField { name, is_unknown: true, json: None });
    }

    /// The unchecked fields whose names mean nothing to tileproof.
    pub fn unknown_keys(&self) -> impl Iterator<Item = &UncheckedField> + Clone {
        self.unchecked.iter().filter(|field| field.is_unknown)
    }

    /// Fails for what none of tileproof's formats can hold.
    pub(crate) fn check_writable(&self) -> Result<(), WriteError> {
        if self.differing_claims.is_empty() && self.anomalies.is_empty() && self.steps.is_none() {
            return Ok(());
        }
        Err(WriteError("values that contradict each other, or are about single moves"))
    }

    /// What a site's file says about how the game was dealt.
    #[inline]
    pub fn site_game(&self) -> Option<&SiteGame> {
        match &self.spawns {
            Spawns::Site { game, .. } => Some(game),
            _ => None,
        }
    }

    /// Fails if the name, the ticket or the receipt is too long.
    #[inline]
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
