//! From games to the replays that entries keep, and back.

use std::ops::Range;

use tileproof_core::{Board, Rules, Seed};
use tileproof_logs::{ReadOptions, Reader};
use tileproof_record::{Format, Replay};
use tileproof_verify::ticket::{Gate, Keys, RefereeTerms, Ticket};
use tileproof_verify::{GameId, History, Verdict, Verifier};

use crate::refusal::{Refusal, Result};

/// The longest game that can be entered. The longest possible on 4x4 has about 131,000 moves.
pub(crate) const MAX_MOVES: u64 = 1_000_000;

/// A valid game's computed figures, and its replay in the binary format.
pub(crate) struct VerifiedGame {
    pub(crate) game_id: String,
    pub(crate) score: u64,
    pub(crate) moves: u64,
    pub(crate) board: Board,
    pub(crate) over: bool,
    pub(crate) replay: Vec<u8>,
}

impl VerifiedGame {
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
        claims.score = Some(score);
        claims.max_tile = board.max_tile().map(|tile| tile.value());
        claims.over = verdict.over();
        claims.won = verdict.won();
        claims.board = Some(board);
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

/// The referee's signed account of a seeded game that it dealt.
pub(crate) fn refereed(
    mut replay: Replay,
    terms: &RefereeTerms,
    keys: &Keys,
) -> Result<VerifiedGame> {
    let seed = replay.seed().cloned().ok_or_else(|| Refusal::internal("an entry has no seed"))?;
    replay.player = Some(terms.player.to_owned());
    let verdict = Verifier::default().verify(&replay);
    VerifiedGame::new(replay, &verdict, |id| keys.referee_receipt(terms, &seed, id))
}

/// The ticket with these terms, whose `life` runs from its issue to its expiry.
pub(crate) fn ticket(
    id: &str,
    player: &str,
    challenge: Option<&str>,
    rules: Rules,
    seed: &Seed,
    life: Range<u64>,
) -> Result<Ticket> {
    // The id and seed are given, so the ticket needs no random bytes.
    let ticket = Ticket::new(player, rules, life.start, life.end - life.start, [0; 32]);
    let ticket = ticket.and_then(|ticket| {
        challenge.into_iter().try_fold(ticket.with_id(id)?, Ticket::with_challenge)
    });
    Ok(ticket.map_err(Refusal::internal)?.with_seed(seed.clone()))
}

/// A stored replay with another name in it, and in its ticket or signature.
pub(crate) fn renamed(stored: &[u8], terms: &RefereeTerms, keys: &Keys) -> Result<Vec<u8>> {
    let mut replay = read(stored)?;
    let Some(text) = &replay.ticket else {
        return Ok(refereed(replay, terms, keys)?.replay);
    };
    let old = Ticket::read_unchecked(text).map_err(Refusal::internal)?;
    let new = ticket(
        old.id(),
        terms.player,
        old.challenge(),
        old.rules(),
        old.seed(),
        old.issued_at()..old.expires_at(),
    )?;
    replay.player = Some(terms.player.to_owned());
    replay.ticket = Some(new.sign(keys));
    replay.to_binary().map_err(Refusal::internal)
}

pub(crate) fn is_signed_with(stored: &[u8], keys: &Keys) -> Result<bool> {
    let verifier = Verifier::default().with_gate(Gate::new(keys.clone()));
    Ok(verifier.verify(&read(stored)?).is_valid())
}

pub(crate) fn read(stored: &[u8]) -> Result<Replay> {
    let mut options = ReadOptions::default();
    options.reading.format = Some(Format::Binary);
    Reader::new(stored, "entry", &options).single().map_err(Refusal::internal)
}

pub(crate) fn history(stored: &[u8]) -> Result<History> {
    History::of(&read(stored)?).ok_or_else(|| Refusal::internal("an entry has no moves"))
}
