//! Random ids, seeds and keys.

use sha2::{Digest, Sha256};
use tileproof_core::Seed;
use tileproof_record::without_keys;
use tileproof_verify::ticket::Keys;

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

/// An operator's free text, without any key or token that was pasted into it.
pub(crate) fn without_secrets(text: &str, keys: &Keys) -> String {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let without = |word: &str| {
        let (word, mark) = word.split_at(word.trim_end_matches(|c| !is_in_word(c)).len());
        let is_secret =
            [PLAYER_KEY_PREFIX, TOKEN_PREFIX].iter().any(|prefix| word.contains(prefix))
                || keys.are_in(word);
        [if is_secret { "[secret]" } else { word }, mark].concat()
    };
    without_keys(text).split_inclusive(|c| !is_in_word(c)).map(without).collect()
}

/// What is stored of a key or a token.
pub(crate) fn hash(key: &str) -> [u8; 32] {
    Sha256::digest(key).into()
}

fn hex(bytes: [u8; 16]) -> String {
    format!("{:032x}", u128::from_be_bytes(bytes))
}
