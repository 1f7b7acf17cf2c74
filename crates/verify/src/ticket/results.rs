//! The signed results of a challenge: all its entries in one file that cannot be changed unseen.

use std::collections::BTreeMap;

use base64::Engine;
use ed25519_dalek::{Signature, Signer};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{BASE64, Gate, Keys, decode_array};

/// Why a file of results cannot be trusted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ResultsError {
    /// The file lacks a part of the format.
    #[error("the signed results are damaged, or were changed")]
    Malformed(#[from] serde_json::Error),
    /// The signature does not fit the file.
    #[error("the results were changed since they were signed, or were signed with another key")]
    Forged,
    /// The file is about another challenge than the one required.
    #[error("the results are for the challenge {0:?}")]
    OtherChallenge(String),
}

/// The results of a challenge. As JSON they are a list of games that `verify` reads.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Results {
    /// What is said about the challenge as a whole.
    pub meta: ResultsSummary,
    /// Every entry, oldest first.
    pub games: Vec<ResultsGame>,
}

/// A challenge and its players.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ResultsSummary {
    /// The challenge's name.
    #[serde(rename = "tileproof_results")]
    pub challenge: String,
    /// The challenge's terms, as the server shows them.
    pub terms: BTreeMap<String, Value>,
    /// Everyone who began an attempt.
    pub players: Vec<ResultsPlayer>,
    /// The referee's signature on everything else in the file.
    pub signature: String,
}

/// One player of a challenge.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ResultsPlayer {
    /// Their name.
    pub player: String,
    /// Their place, unless none of their games counts.
    pub rank: Option<u64>,
    /// The games that they began, and the tickets that they took.
    pub attempts: u64,
}

/// One entry of a challenge.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ResultsGame {
    /// Who played it.
    pub player: String,
    /// Its score.
    pub score: u64,
    /// Its replay, with its own ticket and receipt.
    pub token: String,
    /// What the server says of it.
    pub meta: ResultsEntry,
}

/// What the server says of an entry.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ResultsEntry {
    /// The challenge's name, by which an entry that was cut out of its file is known.
    #[serde(rename = "tileproof_results")]
    pub challenge: String,
    /// Its number on the server.
    pub entry: i64,
    /// Why the operator does not count it.
    pub disqualified: Option<String>,
}

impl Results {
    /// A JSON key that the file has in its summary, and in each game.
    pub const MARK: &str = "\"tileproof_results\"";

    /// Reads a file of results, without checking its signature.
    pub fn read_unchecked(text: &str) -> Result<Self, ResultsError> {
        Ok(serde_json::from_str(text)?)
    }

    /// Signs the results with the newest key.
    pub fn sign(mut self, keys: &Keys) -> Self {
        self.meta.signature = BASE64.encode(keys.referee().sign(&self.signed_bytes()).to_bytes());
        self
    }

    /// Compact JSON with sorted keys, so that the layout of a saved file does not matter.
    fn signed_bytes(&self) -> Vec<u8> {
        let mut content = json!(self);
        content["meta"]["signature"] = "".into();
        content.sort_all_objects();
        format!("tpc1.{content}").into_bytes()
    }
}

impl Gate {
    /// Checks that one of the gate's referees signed exactly these results.
    pub fn check_results(&self, results: &Results) -> Result<(), ResultsError> {
        let signature = decode_array(&results.meta.signature).ok_or(ResultsError::Forged)?;
        let message = results.signed_bytes();
        let signature = Signature::from_bytes(&signature);
        if !self.referees.iter().any(|key| key.0.verify_strict(&message, &signature).is_ok()) {
            return Err(ResultsError::Forged);
        }
        match &results.meta.challenge {
            found if self.challenge.as_ref().is_some_and(|required| required != found) => {
                Err(ResultsError::OtherChallenge(found.clone()))
            }
            _ => Ok(()),
        }
    }
}
