use std::fmt::Display;
use std::time::Duration;

use tileproof_core::{Board, Rules, Seed, Tile};
use tileproof_logs::Source;

use crate::claim_kind::ClaimKinds;
use crate::fairness::run_spawns::GameSpawns;
use crate::{ClaimKind, Code, GameId, Note, Problem};

tileproof_core::named! {
    /// The answer for one game.
    pub enum Status {
        /// The game is legal, its claims are true and the policy is kept.
        Valid = "valid",
        /// The game or a claim is false, or the policy is broken.
        Invalid = "invalid",
        /// A claim with no moves that may be true.
        Consistent = "consistent",
        /// The game cannot be judged: it is damaged, unsupported or over a limit.
        Unreadable = "unreadable",
    }
}

tileproof_core::named! {
    /// Where a game's spawns come from, which bounds what its verdict proves.
    #[non_exhaustive]
    pub enum Evidence {
        /// They are derived from a seed that a referee kept secret, as its signature attests.
        Refereed = "refereed",
        /// They are derived from a seed.
        Seeded = "seeded",
        /// They follow from the seed in the file, by the generator of the site that wrote it.
        Site = "site",
        /// They are as the log states them.
        Logged = "logged",
        /// There are no moves, only a board and a score.
        Board = "board",
        /// There is no game: a live engine answered requests.
        Live = "live",
    }
}

/// What a [`Verifier`](crate::Verifier) found. Its figures are as computed, never as claimed, and
/// are none where the log cannot tell. It displays as the text of `tileproof verify`, and
/// serializes as the object of `--json`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Verdict {
    pub(crate) source: Option<Source>,
    pub(crate) evidence: Option<Evidence>,
    pub(crate) rules: Option<Rules>,
    pub(crate) seed: Option<Seed>,
    pub(crate) player: Option<String>,
    pub(crate) moves: Option<u64>,
    pub(crate) score: Option<u64>,
    pub(crate) max_tile: Option<Tile>,
    pub(crate) over: Option<bool>,
    pub(crate) won: Option<bool>,
    pub(crate) board: Option<Board>,
    pub(crate) partial: bool,
    pub(crate) skipped: u64,
    pub(crate) undos: u64,
    pub(crate) fours: Option<u64>,
    /// The logged spawns, for the test of a whole run.
    pub(crate) spawns: Option<Box<GameSpawns>>,
    pub(crate) id: Option<GameId>,
    pub(crate) ticket_id: Option<String>,
    /// What tells its ticket from others, signed or not.
    pub(crate) ticket: Option<Box<str>>,
    pub(crate) has_failed_signature: bool,
    pub(crate) received_at: Option<u64>,
    pub(crate) millis: Option<u64>,
    pub(crate) checked: ClaimKinds,
    pub(crate) unchecked: Vec<String>,
    pub(crate) problems: Vec<Problem>,
    pub(crate) notes: Vec<Note>,
}

impl Verdict {
    pub(crate) fn refuse(&mut self, code: Code, message: impl Display) {
        self.problems.push(Problem::new(code, message));
    }

    /// The answer.
    #[inline]
    pub fn status(&self) -> Status {
        match self.evidence {
            _ if self.problems.iter().any(|problem| problem.code().is_unreadable()) => {
                Status::Unreadable
            }
            _ if !self.problems.is_empty() => Status::Invalid,
            Some(Evidence::Board) => Status::Consistent,
            Some(_) => Status::Valid,
            None => Status::Unreadable,
        }
    }

    /// Whether the status is [`Status::Valid`].
    pub fn is_valid(&self) -> bool {
        self.status() == Status::Valid
    }

    /// Where the game was read.
    pub fn source(&self) -> Option<&Source> {
        self.source.as_ref()
    }

    /// Where the spawns come from.
    pub fn evidence(&self) -> Option<Evidence> {
        self.evidence
    }

    /// The rules under which the game was replayed.
    pub fn rules(&self) -> Option<Rules> {
        self.rules
    }

    /// The seed, if the game is dealt by our spawn rule.
    pub fn seed(&self) -> Option<&Seed> {
        self.seed.as_ref()
    }

    /// The player's name as the log gives it, unescaped.
    pub fn player(&self) -> Option<&str> {
        self.player.as_deref()
    }

    /// The effective moves left after undos, without steps that break the rules; of a board-only
    /// claim, those that it implies.
    pub fn moves(&self) -> Option<u64> {
        self.moves
    }

    /// The score.
    pub fn score(&self) -> Option<u64> {
        self.score
    }

    /// The largest tile.
    pub fn max_tile(&self) -> Option<Tile> {
        self.max_tile
    }

    /// Whether the game is over.
    pub fn over(&self) -> Option<bool> {
        self.over
    }

    /// Whether a 2048 tile was made.
    pub fn won(&self) -> Option<bool> {
        self.won
    }

    /// The last board.
    pub fn board(&self) -> Option<&Board> {
        self.board.as_ref()
    }

    /// Whether the log does not begin at a legal opening.
    pub fn is_partial(&self) -> bool {
        self.partial
    }

    /// The entries that changed nothing.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }

    /// The undos that the log admits to.
    pub fn undos(&self) -> u64 {
        self.undos
    }

    /// The 4s that were spawned, opening tiles included; of a board-only claim, those that it implies.
    pub fn fours(&self) -> Option<u64> {
        self.fours
    }

    /// The fingerprint of a valid game.
    pub fn id(&self) -> Option<GameId> {
        self.id
    }

    /// The id of the game's ticket, once that is known to be the operator's.
    pub fn ticket_id(&self) -> Option<&str> {
        self.ticket_id.as_deref()
    }

    /// Whether the game failed a check of its ticket or signature, and so may not be its player's.
    pub fn has_failed_signature(&self) -> bool {
        self.has_failed_signature
    }

    /// When the game was received, in seconds since 1970: by its checked receipt, or else as the
    /// operator says.
    pub fn received_at(&self) -> Option<u64> {
        self.received_at
    }

    /// The sum of the times that the log gives its moves, which are only its own claims.
    pub fn duration(&self) -> Option<Duration> {
        self.millis.map(Duration::from_millis)
    }

    /// The claims that were compared with the game, true or not.
    pub fn checked(&self) -> impl Iterator<Item = ClaimKind> + Clone + use<> {
        self.checked.iter()
    }

    /// The fields that the input states and that were not checked, unescaped.
    pub fn unchecked(&self) -> &[String] {
        &self.unchecked
    }

    /// What is wrong, in order of play.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// Remarks that change no verdict.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }
}
