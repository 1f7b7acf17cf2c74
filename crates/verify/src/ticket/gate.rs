//! Checks a game against its ticket or its referee's signature.

use tileproof_record::{Replay, quote};

use super::receipt::{Receipt, RefereeReceipt, TicketReceipt};
use super::{Keys, RefereeKey, Ticket, now, seed_hash};
use crate::{Code, Evidence, GameId, Note, Verdict};

/// How far the clocks of the player, the issuer and the receiver may disagree, in seconds.
const CLOCK_SLACK: u64 = 5;

/// Makes a [`Verifier`](crate::Verifier) refuse games that the operator did not ask for.
#[derive(Clone, Debug)]
pub struct Gate {
    /// The operator's keys.
    keys: Option<Keys>,
    pub(super) referees: Vec<RefereeKey>,
    player: Option<String>,
    seed_hash: Option<String>,
    pub(super) challenge: Option<String>,
}

impl Gate {
    /// The operator's gate: a game needs a ticket or a referee's signature made with one of `keys`.
    /// One with no receipt is taken to be received when it is judged.
    pub fn new(keys: Keys) -> Self {
        let gate = Self::refereed(keys.referee_keys());
        Self { keys: Some(keys), ..gate }
    }

    /// Anyone's gate: a game needs the signature of one of these referees.
    pub fn refereed(keys: impl IntoIterator<Item = RefereeKey>) -> Self {
        Self {
            keys: None,
            referees: keys.into_iter().collect(),
            player: None,
            seed_hash: None,
            challenge: None,
        }
    }

    /// Also requires that the game is this player's, who is the one that sent it in.
    pub fn with_player(self, player: &str) -> Self {
        Self { player: Some(player.to_owned()), ..self }
    }

    /// Also requires that the ticket or the signature was made for this challenge.
    pub fn with_challenge(self, name: &str) -> Self {
        Self { challenge: Some(name.to_owned()), ..self }
    }

    /// Also requires that the seed has the [hash](seed_hash) that was published before the game.
    pub fn with_seed_hash(self, hash: &str) -> Self {
        Self { seed_hash: Some(hash.trim().to_ascii_lowercase()), ..self }
    }

    fn check(&self, replay: &Replay, verdict: &mut Verdict) {
        match (replay.receipt.as_deref().map(Receipt::read), &self.keys) {
            (Some(None), _) => verdict.refuse(Code::ReceiptForged, "the receipt is malformed"),
            (Some(Some(Receipt::Referee(receipt))), _) => {
                self.check_referee(&receipt, replay, verdict);
                read_ticket(replay, verdict);
            }
            (Some(Some(Receipt::Ticket(receipt))), Some(keys)) => {
                self.check_ticket(keys, Some(&receipt), replay, verdict);
            }
            (None, Some(keys)) => self.check_ticket(keys, None, replay, verdict),
            (_, None) => {
                verdict.refuse(Code::ReceiptMissing, "the game has no referee's signature")
            }
        }
        if self.seed_hash.is_some() && self.seed_hash != replay.seed().map(seed_hash) {
            verdict
                .refuse(Code::SeedMismatch, "the seed does not have the hash that was published");
        }
    }

    /// Takes the challenge from a ticket or a signature that has proved genuine.
    fn check_challenge(&self, signed: Option<&str>, verdict: &mut Verdict) {
        verdict.notes.extend(signed.map(|name| Note::Challenge(name.into())));
        if let Some(required) = self.challenge.as_deref().filter(|&name| Some(name) != signed) {
            let found = signed
                .map_or("names no challenge".into(), |name| format!("is for {}", quote(name)));
            verdict.refuse(
                Code::ChallengeMismatch,
                format_args!(
                    "the game must be an entry to {}, and its ticket or signature {found}",
                    quote(required)
                ),
            );
        }
    }

    fn check_referee(&self, receipt: &RefereeReceipt, replay: &Replay, verdict: &mut Verdict) {
        let Some(id) = signed_id(verdict) else { return };
        let player = replay.player.as_deref().unwrap_or_default();
        if !receipt.is_for(player, id, &self.referees) {
            return verdict
                .refuse(Code::ReceiptForged, "the referee did not sign this game for this player");
        }
        if !check_seed_hash(receipt, replay, verdict) {
            return;
        }
        if let Some(sender) = self.player.as_deref().filter(|&sender| sender != player) {
            let message = format_args!("the game was played by {player:?}, not by {sender:?}");
            return verdict.refuse(Code::TicketBorrowed, message);
        }
        verdict.evidence = Some(Evidence::Refereed);
        verdict.received_at = receipt.received_at.or(verdict.received_at);
        self.check_challenge(receipt.challenge, verdict);
        if replay.events.is_timed() {
            verdict.unchecked.push("times".into());
            verdict.notes.push(Note::TimesNotSigned);
        }
        if receipt.is_shared {
            verdict.notes.push(Note::SharedSeed);
        }
    }

    fn check_ticket(
        &self,
        keys: &Keys,
        receipt: Option<&TicketReceipt>,
        replay: &Replay,
        verdict: &mut Verdict,
    ) {
        let ticket = match replay.ticket.as_deref().map(|text| Ticket::check(text, keys)) {
            None => return verdict.refuse(Code::TicketMissing, "the game has no ticket"),
            Some(Err(error)) => return verdict.refuse(Code::TicketForged, error),
            Some(Ok(ticket)) => ticket,
        };
        verdict.ticket_id = Some(ticket.id().to_owned());
        verdict.player.get_or_insert_with(|| ticket.player().to_owned());
        verdict.ticket = Some(ticket.id().into());
        check_terms(&ticket, self.player.as_ref(), replay, verdict);
        self.check_challenge(ticket.challenge(), verdict);
        let Some(receipt) = receipt else {
            return check_times(&ticket, verdict.received_at.unwrap_or_else(now), replay, verdict);
        };
        let Some(id) = signed_id(verdict) else { return };
        if receipt.is_for(ticket.id(), id, keys) {
            verdict.received_at = Some(receipt.received_at);
            check_times(&ticket, receipt.received_at, replay, verdict);
        } else {
            verdict.refuse(
                Code::ReceiptForged,
                "the receipt was not made with this key for this game",
            );
        }
    }
}

/// Checks a game with `gate`. Without a gate, it checks what the game's ticket and receipt say. It
/// runs last, once the verdict has its id.
#[inline]
pub(crate) fn check(gate: Option<&Gate>, replay: &Replay, verdict: &mut Verdict) {
    let earlier_problems = verdict.problems.len();
    match gate {
        Some(gate) => gate.check(replay, verdict),
        None if replay.ticket.is_none() && replay.receipt.is_none() => return,
        None => check_unsigned(replay, verdict),
    }
    // A receipt can be checked only for a game with no other problem.
    let is_unproved = gate.is_some() && replay.receipt.is_some() && earlier_problems > 0;
    verdict.has_failed_signature = is_unproved || verdict.problems.len() > earlier_problems;
}

fn check_unsigned(replay: &Replay, verdict: &mut Verdict) {
    let ticket = read_ticket(replay, verdict);
    let Some(receipt) = replay.receipt.as_deref() else { return };
    match (Receipt::read(receipt), ticket) {
        (None, _) => return verdict.refuse(Code::ReceiptForged, "the receipt is malformed"),
        (Some(Receipt::Referee(receipt)), _) => _ = check_seed_hash(&receipt, replay, verdict),
        (Some(Receipt::Ticket(receipt)), Some(ticket)) => {
            check_times(&ticket, receipt.received_at, replay, verdict)
        }
        (Some(Receipt::Ticket(_)), None) if replay.ticket.is_some() => {}
        (Some(Receipt::Ticket(_)), None) => verdict
            .refuse(Code::TicketMissing, "the receipt is for a ticket, and the game has none"),
    }
    verdict.unchecked.push("receipt signature".into());
}

/// Checks the terms of a ticket whose signature cannot be checked.
fn read_ticket(replay: &Replay, verdict: &mut Verdict) -> Option<Ticket> {
    let text = replay.ticket.as_deref()?.trim();
    let ticket = Ticket::read_unchecked(text)
        .map_err(|error| verdict.refuse(Code::TicketForged, error))
        .ok()?;
    check_terms(&ticket, None, replay, verdict);
    verdict.unchecked.push("ticket signature".into());
    // Anyone can write a ticket with another's id, so only the same text is the same ticket.
    verdict.ticket = Some(text.into());
    Some(ticket)
}

fn check_seed_hash(receipt: &RefereeReceipt, replay: &Replay, verdict: &mut Verdict) -> bool {
    let is_same = replay.seed().map(seed_hash).as_deref() == Some(receipt.seed_hash);
    if !is_same {
        verdict
            .refuse(Code::SeedMismatch, "the seed does not have the hash that the referee signed");
    }
    is_same
}

fn check_terms(ticket: &Ticket, sender: Option<&String>, replay: &Replay, verdict: &mut Verdict) {
    let owner = ticket.player();
    if let Some(other) = sender.into_iter().chain(&replay.player).find(|&name| name != owner) {
        let message = format_args!("the ticket was issued to {owner:?}, not to {other:?}");
        verdict.refuse(Code::TicketBorrowed, message);
    }
    if replay.seed() != Some(ticket.seed()) {
        let found = replay.seed().map_or("none".into(), |seed| format!("{:?}", seed.as_str()));
        let issued = ticket.seed().as_str();
        let message =
            format_args!("the ticket is for the seed {issued:?}, and the game has {found}");
        verdict.refuse(Code::SeedMismatch, message);
    }
    if replay.rules != ticket.rules() {
        let issued = ticket.rules();
        let found = replay.rules;
        let message = format_args!("the ticket is for {issued}, and the game has {found}");
        verdict.refuse(Code::RulesMismatch, message);
    }
}

/// The id that a receipt must be for, which only a game with no problem so far has. Without one the
/// game is refused, if it was not already.
fn signed_id(verdict: &mut Verdict) -> Option<GameId> {
    if verdict.id.is_none() && verdict.problems.is_empty() {
        verdict
            .refuse(Code::ReceiptForged, "a receipt is for a game with moves, and this has none");
    }
    verdict.id.filter(|_| verdict.problems.is_empty())
}

fn check_times(ticket: &Ticket, received_at: u64, replay: &Replay, verdict: &mut Verdict) {
    if let Some(late) = received_at.checked_sub(ticket.expires_at()) {
        let message = format_args!("the game was received {late} s after its ticket expired");
        verdict.refuse(Code::TicketExpired, message);
    }
    let millis: u64 = replay.events.iter().filter_map(|event| event.millis).map(u64::from).sum();
    let claimed = millis / 1000;
    let passed = received_at.saturating_sub(ticket.issued_at());
    if claimed.saturating_sub(passed) > CLOCK_SLACK {
        let message = format_args!(
            "the moves' times add up to {claimed} s, and the game was received {passed} s after its ticket was issued"
        );
        verdict.refuse(Code::TicketTimeExceeded, message);
    }
}
