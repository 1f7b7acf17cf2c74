//! Random ids, seeds and keys.

use sha2::{Digest, Sha256};
use tileproof_core::Seed;

use crate::refusal::{Refusal, Result};

pub(crate) const PLAYER_KEY_PREFIX: &str = "tpplayer_";
pub(crate) const TOKEN_PREFIX: &str = "tptoken_";

/// 128 random bits in hex: too many to guess, or to find from a hash.
pub(crate) fn secret() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(Refusal::internal)?;
    Ok(hex(bytes))
}

pub(crate) fn secret_seed() -> Result<Seed> {
    secret()?.parse().map_err(Refusal::internal)
}

/// The key that follows from a claim, so that a repeat gets it again though it is stored nowhere.
pub(crate) fn player_key(name: &str, request_id: &str) -> String {
    let digest = hash(&format!("tileproof/1:claim\n{name}\n{request_id}"));
    format!("{PLAYER_KEY_PREFIX}{}", hex(std::array::from_fn(|index| digest[index])))
}

/// What is stored of a key or a token.
pub(crate) fn hash(key: &str) -> [u8; 32] {
    Sha256::digest(key).into()
}

fn hex(bytes: [u8; 16]) -> String {
    format!("{:032x}", u128::from_be_bytes(bytes))
}
