//! What an operator attests of a finished game.

use base64::Engine;
use ed25519_dalek::{Signature, Signer};
use sha2::{Digest, Sha256};
use tileproof_core::Seed;
use tileproof_record::Replay;

use super::{BASE64, Keys, RefereeKey, decode_array, hex};
use crate::{GameId, Verdict};

/// The SHA-256 of a seed in hex, which a referee publishes before the first move.
///
/// It tells nothing of the spawns, whose key is the hash of another text.
pub fn seed_hash(seed: &Seed) -> String {
    hex(&Sha256::digest(seed.as_str()))
}

impl Keys {
    /// `replay` with its player's name and a receipt, if `verdict`, which a gate with these keys gave
    /// at `received_at`, finds it valid.
    pub fn stamp(&self, mut replay: Replay, verdict: &Verdict, received_at: u64) -> Option<Replay> {
        let id = verdict.id()?;
        // A receipt that passed the gate is ours, and the first one stands.
        if let (None, Some(ticket_id)) = (&replay.receipt, verdict.ticket_id()) {
            replay.receipt = Some(self.ticket_receipt(ticket_id, id, received_at));
        }
        replay.player = verdict.player().map(Into::into);
        Some(replay)
    }

    /// The receipt that says when the game with this id came in on this ticket, so that it still
    /// verifies after the ticket's expiry.
    pub fn ticket_receipt(&self, ticket_id: &str, game_id: GameId, received_at: u64) -> String {
        let head = format!("tpr1.{received_at}");
        let tag = self.tag(&format!("{head}.{ticket_id}.{game_id}"));
        format!("{head}.{}", BASE64.encode(tag))
    }

    /// The receipt that says that the game with this id was dealt one tile at a time, on these terms.
    pub fn referee_receipt(&self, terms: &RefereeTerms, seed: &Seed, game_id: GameId) -> String {
        let RefereeTerms { player, challenge, issued_at, received_at, is_shared } = *terms;
        let sharing = if is_shared { "shared" } else { "own" };
        let challenge = challenge.unwrap_or_default();
        let head =
            format!("tps2.{sharing}.{}.{challenge}.{issued_at}.{received_at}", seed_hash(seed));
        let signature = self.referee().sign(format!("{head}.{game_id}.{player}").as_bytes());
        format!("{head}.{}", BASE64.encode(signature.to_bytes()))
    }
}

/// What a referee attests of a game, beside its seed and its moves.
#[derive(Clone, Copy, Debug, Default)]
pub struct RefereeTerms<'a> {
    /// Who played it.
    pub player: &'a str,
    /// The challenge that it entered, whose name has no dot.
    pub challenge: Option<&'a str>,
    /// When it began.
    pub issued_at: u64,
    /// When it ended.
    pub received_at: u64,
    /// Whether other games were dealt the same seed.
    pub is_shared: bool,
}

/// A receipt as read, whose proof is yet to be checked.
pub(super) enum Receipt<'a> {
    Ticket(TicketReceipt<'a>),
    Referee(RefereeReceipt<'a>),
}

pub(super) struct TicketReceipt<'a> {
    head: &'a str,
    tag: [u8; 16],
    pub(super) received_at: u64,
}

pub(super) struct RefereeReceipt<'a> {
    head: &'a str,
    signature: Signature,
    pub(super) is_shared: bool,
    pub(super) seed_hash: &'a str,
    /// Version 1 has neither of these.
    pub(super) challenge: Option<&'a str>,
    pub(super) received_at: Option<u64>,
}

impl<'a> Receipt<'a> {
    pub(super) fn read(text: &'a str) -> Option<Self> {
        let (head, proof) = text.trim().rsplit_once('.')?;
        match head.splitn(7, '.').collect::<Vec<_>>()[..] {
            ["tpr1", time] => Some(Self::Ticket(TicketReceipt {
                head,
                tag: decode_array(proof)?,
                received_at: time.parse().ok()?,
            })),
            [version, sharing @ ("own" | "shared"), seed_hash, ref rest @ ..] => {
                let (challenge, received_at) = match (version, rest) {
                    ("tps1", []) => ("", None),
                    ("tps2", [challenge, _issued_at, time]) => {
                        (*challenge, Some(time.parse().ok()?))
                    }
                    _ => return None,
                };
                Some(Self::Referee(RefereeReceipt {
                    head,
                    signature: Signature::from_bytes(&decode_array(proof)?),
                    is_shared: sharing == "shared",
                    seed_hash,
                    challenge: Some(challenge).filter(|name| !name.is_empty()),
                    received_at,
                }))
            }
            _ => None,
        }
    }
}

impl TicketReceipt<'_> {
    pub(super) fn is_for(&self, ticket_id: &str, game_id: GameId, keys: &Keys) -> bool {
        keys.made(&self.tag, &format!("{}.{ticket_id}.{game_id}", self.head))
    }
}

impl RefereeReceipt<'_> {
    pub(super) fn is_for(&self, player: &str, game_id: GameId, keys: &[RefereeKey]) -> bool {
        let message = format!("{}.{game_id}.{player}", self.head);
        keys.iter().any(|key| key.0.verify_strict(message.as_bytes(), &self.signature).is_ok())
    }
}
