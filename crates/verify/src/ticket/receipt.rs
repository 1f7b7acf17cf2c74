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

    /// The receipt that says that `player` was dealt the game with this id one tile at a time.
    /// `is_shared` says that other games were dealt the same seed.
    pub fn referee_receipt(
        &self,
        player: &str,
        seed: &Seed,
        is_shared: bool,
        game_id: GameId,
    ) -> String {
        let head = format!("tps1.{}.{}", if is_shared { "shared" } else { "own" }, seed_hash(seed));
        let signature = self.referee().sign(format!("{head}.{game_id}.{player}").as_bytes());
        format!("{head}.{}", BASE64.encode(signature.to_bytes()))
    }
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
}

impl<'a> Receipt<'a> {
    pub(super) fn read(text: &'a str) -> Option<Self> {
        let (head, proof) = text.trim().rsplit_once('.')?;
        match head.splitn(4, '.').collect::<Vec<_>>()[..] {
            ["tpr1", time] => Some(Self::Ticket(TicketReceipt {
                head,
                tag: decode_array(proof)?,
                received_at: time.parse().ok()?,
            })),
            ["tps1", sharing @ ("own" | "shared"), seed_hash] => {
                Some(Self::Referee(RefereeReceipt {
                    head,
                    signature: Signature::from_bytes(&decode_array(proof)?),
                    is_shared: sharing == "shared",
                    seed_hash,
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
