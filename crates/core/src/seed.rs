use std::{fmt, str::FromStr};

use sha2::{Digest, Sha256};
use smol_str::SmolStr;

use crate::ValueError;

/// The seed: any text, which decides every new tile of a game: 1 to 128 printable ASCII characters, with no space
/// at either end. `42` and `042` are different seeds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seed(SmolStr);

impl Seed {
    /// The most characters that one has.
    pub const LONGEST: usize = 128;

    /// The seed's text.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The key of the seed's ChaCha8 stream: `SHA-256("tileproof/1:" + seed)`.
    pub fn key(&self) -> [u8; 32] {
        Sha256::new_with_prefix("tileproof/1:").chain_update(self.as_str()).finalize().into()
    }
}

impl FromStr for Seed {
    type Err = ValueError;

    #[inline]
    fn from_str(text: &str) -> Result<Self, ValueError> {
        let printable = text.bytes().all(|byte| (b' '..=b'~').contains(&byte));
        if printable && (1..=Self::LONGEST).contains(&text.len()) && text.trim_ascii() == text {
            Ok(Self(text.into()))
        } else {
            Err(ValueError::text(
                text,
                "a seed of 1 to 128 printable ASCII characters, with no space at either end",
            ))
        }
    }
}

impl From<u64> for Seed {
    /// The seed that is the number's decimal digits.
    fn from(number: u64) -> Self {
        Self(number.to_string().into())
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
