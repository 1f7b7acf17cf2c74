//! The operator's secret keys, and the public keys that follow from them.

use std::{fmt, str::FromStr};

use ed25519_dalek::{SigningKey, VerifyingKey};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use super::hex;

const SECRET_PREFIX: &str = "tpkey_";
const PUBLIC_PREFIX: &str = "tppub_";

/// Why a text is not a key. It never quotes the text, which may be secret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum KeyError {
    /// The text has only blank lines and comments.
    #[error("found no key; `tileproof ticket new-key` makes one")]
    Empty,
    /// This line, counted from 1, holds something other than a secret key.
    #[error("line {0} is not a key: expected {SECRET_PREFIX} and 64 hex digits")]
    NotSecretKey(usize),
    /// The text is not a referee key.
    #[error("expected a referee key: {PUBLIC_PREFIX} and 64 hex digits")]
    NotRefereeKey,
}

/// An operator's secret keys, newest first. The newest signs, and all of them check.
///
/// As text it is one key a line, each `tpkey_` and 64 hex digits. Commas or spaces may separate
/// them too, and `#` starts a comment.
#[derive(Clone)]
pub struct Keys {
    newest: Key,
    older: Vec<Key>,
}

#[derive(Clone)]
struct Key {
    secret: [u8; 32],
    referee: SigningKey,
}

impl Key {
    fn new(secret: [u8; 32]) -> Self {
        let referee = hmac(&secret, b"tileproof/1:referee").finalize().into_bytes();
        Self { secret, referee: SigningKey::from_bytes(&referee.into()) }
    }
}

impl Keys {
    /// One key, from bytes of a cryptographic generator.
    pub fn new(random: [u8; 32]) -> Self {
        Self { newest: Key::new(random), older: Vec::new() }
    }

    /// The newest key as a line of a key file. This is the only way to print a secret.
    pub fn reveal_newest(&self) -> String {
        format!("{SECRET_PREFIX}{}", hex(&self.newest.secret))
    }

    /// Whether `text` is the newest key. The time taken tells nothing of the key.
    pub fn is_newest(&self, text: &str) -> bool {
        let tag = |secret: &[u8; 32]| hmac(secret, b"tileproof/1:operator");
        decode(text, SECRET_PREFIX).is_some_and(|secret| {
            tag(&self.newest.secret).verify(&tag(&secret).finalize().into_bytes()).is_ok()
        })
    }

    /// Whether `text` has the digits of any of the keys, with or without their prefix.
    pub fn are_in(&self, text: &str) -> bool {
        let text = text.to_ascii_lowercase();
        self.all().any(|key| text.contains(&hex(&key.secret).to_string()))
    }

    /// The public keys that check the referee's signatures, newest first.
    pub fn referee_keys(&self) -> impl Iterator<Item = RefereeKey> {
        self.all().map(|key| RefereeKey(key.referee.verifying_key()))
    }

    pub(super) fn referee(&self) -> &SigningKey {
        &self.newest.referee
    }

    /// The first 16 bytes of the HMAC of `message`.
    pub(super) fn tag(&self, message: &str) -> [u8; 16] {
        let full = hmac(&self.newest.secret, message.as_bytes()).finalize().into_bytes();
        std::array::from_fn(|index| full[index])
    }

    pub(super) fn made(&self, tag: &[u8; 16], message: &str) -> bool {
        self.all()
            .any(|key| hmac(&key.secret, message.as_bytes()).verify_truncated_left(tag).is_ok())
    }

    fn all(&self) -> impl Iterator<Item = &Key> {
        std::iter::once(&self.newest).chain(&self.older)
    }
}

impl FromStr for Keys {
    type Err = KeyError;

    fn from_str(text: &str) -> Result<Self, KeyError> {
        let mut keys = (1..).zip(text.lines()).flat_map(|(number, line)| {
            let line = line.split_once('#').map_or(line, |(before, _comment)| before);
            line.split(|c: char| c.is_whitespace() || ",;\"'\u{feff}".contains(c))
                .filter(|word| !word.is_empty())
                .map(move |word| decode(word, SECRET_PREFIX).ok_or(KeyError::NotSecretKey(number)))
                .map(|secret| secret.map(Key::new))
        });
        let newest = keys.next().ok_or(KeyError::Empty)??;
        Ok(Self { newest, older: keys.collect::<Result<_, _>>()? })
    }
}

impl fmt::Debug for Keys {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Keys").finish_non_exhaustive()
    }
}

/// The public key that checks a referee's signatures: `tppub_` and 64 hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RefereeKey(pub(super) VerifyingKey);

impl FromStr for RefereeKey {
    type Err = KeyError;

    fn from_str(text: &str) -> Result<Self, KeyError> {
        let bytes = decode(text.trim(), PUBLIC_PREFIX).ok_or(KeyError::NotRefereeKey)?;
        VerifyingKey::from_bytes(&bytes).map(Self).map_err(|_| KeyError::NotRefereeKey)
    }
}

impl fmt::Display for RefereeKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{PUBLIC_PREFIX}{}", hex(self.0.as_bytes()))
    }
}

fn decode(word: &str, prefix: &str) -> Option<[u8; 32]> {
    let (start, digits) = word.split_at_checked(prefix.len())?;
    let digits: Vec<u8> =
        digits.chars().map(|c| Some(c.to_digit(16)? as u8)).collect::<Option<_>>()?;
    let is_key = digits.len() == 64 && start.eq_ignore_ascii_case(prefix);
    is_key.then(|| std::array::from_fn(|index| digits[2 * index] * 16 + digits[2 * index + 1]))
}

fn hmac(secret: &[u8; 32], message: &[u8]) -> Hmac<Sha256> {
    // HMAC pads a short key with zeros, so this is the same key in the one length that cannot fail.
    let mut block = [0; 64];
    block[..32].copy_from_slice(secret);
    Hmac::new(&block.into()).chain_update(message)
}
