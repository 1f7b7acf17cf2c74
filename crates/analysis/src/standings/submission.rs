//! What a ranking needs to know of one game.

use serde::Serialize;
use tileproof_core::{Board, Rules};
use tileproof_record::{Replay, Spawns};
use tileproof_verify::{Evidence, GameId, Note, Status, Verdict};

/// A log may start one move into its game, with three tiles and one merge behind it.
const MOST_IN_AN_OPENING: u64 = 12;

/// A game and its player, on the way into the [`Standings`](super::Standings).
#[derive(Debug)]
#[non_exhaustive]
pub struct Submission {
    /// The verdict of `verify`.
    pub verdict: Verdict,
    /// Whose game it is.
    pub player: String,
    /// Why the game does not count, even if it is valid.
    pub objection: Option<String>,
    /// What its spawns are known to come from.
    pub evidence: Option<Evidence>,
    /// Of two equal scores or equal games, the one with the lower number came first.
    pub order: Option<u64>,
}

/// A game that counts.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CountedGame {
    /// Where it was read.
    pub source: String,
    /// Its fingerprint.
    pub id: GameId,
    /// Its effective moves.
    pub moves: u64,
    /// Its last board.
    #[serde(skip)]
    pub board: Option<Board>,
    #[serde(skip)]
    pub(super) figures: Figures,
}

#[derive(Clone, Debug)]
pub(super) struct Figures {
    pub(super) player: usize,
    pub(super) rules: Rules,
    pub(super) has_breaks: bool,
    pub(super) evidence: Evidence,
    pub(super) score: u64,
    pub(super) max_tile: u64,
    pub(super) no_op_moves: u64,
    pub(super) is_unfinished: bool,
    pub(super) has_undo: bool,
    pub(super) is_ai_assisted: bool,
    pub(super) seed: Option<String>,
    pub(super) order: Option<u64>,
}

impl Submission {
    /// The game of the player that it names, or else of `owner`.
    pub fn new(verdict: Verdict, replay: Option<&Replay>, owner: &str) -> Self {
        // The score at the start of such a log, and the tiles that lead to later points, are only stated.
        let starts_late = match replay.map(|replay| &replay.spawns) {
            Some(Spawns::Boards { first, score } | Spawns::Frames { first, score, .. }) => {
                first.tile_sum().max(score.unwrap_or(0)) > MOST_IN_AN_OPENING
            }
            _ => true,
        };
        let objection = if verdict.is_partial() && starts_late {
            Some("the log starts in the middle of a game, so its score is not proved")
        } else if verdict.source().is_some_and(|source| source.part().is_some()) {
            Some("single steps are no game")
        } else if verdict.is_valid() && verdict.moves() == Some(0) {
            Some("no move was made")
        } else {
            None
        };
        let player =
            verdict.player().map(str::trim).filter(|name| !name.is_empty()).unwrap_or(owner);
        Self {
            player: player.into(),
            objection: objection.map(String::from),
            evidence: verdict.evidence(),
            order: verdict.received_at(),
            verdict,
        }
    }

    pub(super) fn source(&self) -> String {
        self.verdict.source().map(ToString::to_string).unwrap_or_default()
    }

    /// None unless the game is valid, and nothing else speaks against it.
    pub(super) fn counted(&self, player: usize) -> Option<CountedGame> {
        let verdict = Some(&self.verdict)
            .filter(|it| it.status() == Status::Valid && self.objection.is_none())?;
        let notes = verdict.notes();
        let logged_seed = notes.iter().find_map(|note| match note {
            Note::SiteSeed { seed, .. }
            | Note::Reading(tileproof_record::Note::ForeignSeed(seed)) => Some(seed.clone()),
            _ => None,
        });
        let figures = Figures {
            player,
            rules: verdict.rules()?,
            has_breaks: notes.iter().any(|note| matches!(note, Note::PaidBreaks { .. })),
            evidence: self.evidence?,
            score: verdict.score()?,
            max_tile: verdict.max_tile()?.value(),
            no_op_moves: verdict.skipped(),
            is_unfinished: verdict.over() == Some(false),
            has_undo: verdict.undos() > 0,
            is_ai_assisted: notes.contains(&Note::Reading(tileproof_record::Note::SiteAi)),
            seed: verdict.seed().map(ToString::to_string).or(logged_seed),
            order: self.order,
        };
        Some(CountedGame {
            source: self.source(),
            id: verdict.id()?,
            moves: verdict.moves()?,
            board: verdict.board().copied(),
            figures,
        })
    }
}
