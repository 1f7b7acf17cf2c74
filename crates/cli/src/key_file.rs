//! Files of the operator's keys.

use std::path::Path;

use anyhow::{Context, ensure};
use tileproof_logs::decode_text;
use tileproof_verify::ticket::Keys;

use crate::atomic_file::{AtomicFile, Lock};
use crate::guard::OutputKind;
use crate::inputs::read_whole;

/// The environment variable that holds the keys in place of a file.
pub(crate) const VARIABLE: &str = "TILEPROOF_KEY";
/// Far more than any key file takes.
const MOST_KEY_BYTES: usize = 1 << 16;
const KEY_DIGITS: usize = 64;

/// The keys in a file.
pub(crate) fn read_key_file(path: &Path) -> anyhow::Result<Keys> {
    let name = name_of_key_file(path)?;
    decode_text(&read_whole(path, MOST_KEY_BYTES, "a key file")?).parse().context(name)
}

/// The path as errors quote it, unless it is the digits of a key.
fn name_of_key_file(path: &Path) -> anyhow::Result<String> {
    let name = path.display().to_string();
    let has_digits =
        name.split(|c: char| !c.is_ascii_hexdigit()).any(|run| run.len() >= KEY_DIGITS / 2);
    ensure!(
        path.exists() || !has_digits,
        "found a key, expected a key file; a key itself goes in {VARIABLE}"
    );
    Ok(name)
}

/// Writes a new key to a new file that only its owner can read.
pub(crate) fn create_key_file(path: &Path) -> anyhow::Result<Keys> {
    ensure!(!path.exists(), "{} exists; --rotate adds a key to it", path.display());
    let keys = Keys::new(random()?);
    AtomicFile::replace(path, OutputKind::NewSecret, keys.reveal_newest() + "\n")?;
    Ok(keys)
}

/// Puts a new key first in a key file.
pub(crate) fn rotate_key_file(path: &Path) -> anyhow::Result<()> {
    let name = name_of_key_file(path)?;
    ensure!(path.is_file(), "found no key file at {name}");
    let lock = Lock::wait_for(path).with_context(|| format!("cannot read {name}"))?;
    let older = lock.read(MOST_KEY_BYTES)?;
    let keys = format!("{}\n{}", Keys::new(random()?).reveal_newest(), decode_text(&older));
    ensure!(
        older.len().max(keys.len()) < MOST_KEY_BYTES,
        "{name} is too large to take another key"
    );
    decode_text(&older).parse::<Keys>().context(name)?;
    AtomicFile::replace(path, OutputKind::SecretUpdate, keys)
}

pub(crate) fn random() -> anyhow::Result<[u8; 32]> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).context("the system gave no random bytes")?;
    Ok(bytes)
}
