//! From games to the replays that entries keep, and back.

use tileproof_core::{Board, Direction};
use tileproof_record::{Format, ReadOptions, Reader, Replay};
use tileproof_verify::ticket::Keys;
use tileproof_verify::{GameId, History, Verdict, Verifier};

use crate::refusal::{Refusal, Result};
use crate::store::attempts::Attempt;

/// The longest game that can be entered. The longest possible on 4x4 has about 131,000 moves.
pub(crate) const MAX_MOVES: u64 = 1_000_000;

/// A valid game's computed figures, and its replay in the binary format.
pub(crate) struct Proof {
    pub(crate) game_id: String,
    pub(crate) score: u64,
    pub(crate) moves: u64,
    pub(crate) board: Board,
    pub(crate) over: bool,
    pub(crate) replay: Vec<u8>,
}

impl Proof {
    /// Gives a valid replay its player, true claims, and the receipt that `sign` makes for its id.
    pub(crate) fn new(
        mut replay: Replay,
        verdict: &Verdict,
        sign: impl FnOnce(GameId) -> String,
    ) -> Result<Self> {
        let figures =
            || Some((verdict.id()?, verdict.score()?, verdict.moves()?, *verdict.board()?));
        let (id, score, moves, board) =
            figures().ok_or_else(|| Refusal::internal("an entry is not valid"))?;
        if verdict.skipped() > 0 || replay.events.packed().is_none() {
            replay = History::compact(&replay).map_err(Refusal::internal)?;
        }
        let claims = &mut replay.claims;
        (claims.score, claims.max_tile) = (Some(score), board.max_tile().map(|tile| tile.value()));
        (claims.over, claims.won, claims.board) = (verdict.over(), verdict.won(), Some(board));
        if let Some(seed) = verdict.seed() {
            replay.spawns = seed.clone().into();
        }
        replay.player = verdict.player().map(Into::into);
        replay.receipt = Some(sign(id));
        let replay = replay.to_binary().map_err(Refusal::internal)?;
        Ok(Self {
            game_id: id.to_string(),
            score,
            moves,
            board,
            over: verdict.over() == Some(true),
            replay,
        })
    }
}

/// The referee's signed account of a game that it dealt.
pub(crate) fn refereed(attempt: &Attempt, moves: &[Direction], keys: &Keys) -> Result<Proof> {
    let Attempt { player, kind, seed, sealed_until, .. } = attempt;
    let mut replay = Replay::new(kind.rules, seed.clone());
    (replay.events, replay.player) = (moves.iter().copied().collect(), Some(player.name.clone()));
    let verdict = Verifier::default().verify(&replay);
    let sign = |id| keys.referee_receipt(&player.name, seed, sealed_until.is_some(), id);
    Proof::new(replay, &verdict, sign)
}

pub(crate) fn read(stored: &[u8]) -> Result<Replay> {
    let mut options = ReadOptions::default();
    options.reading.format = Some(Format::Binary);
    Reader::new(stored, "entry", &options).single().map_err(Refusal::internal)
}

pub(crate) fn history(stored: &[u8]) -> Result<History> {
    History::of(&read(stored)?).ok_or_else(|| Refusal::internal("an entry has no moves"))
}
