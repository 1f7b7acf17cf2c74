//! The operator's keys, for the commands that sign or check tickets.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use jiff::Timestamp;
use tileproof_record::decode_text;
use tileproof_verify::ticket::{Gate, Keys, RefereeKey};
use tileproof_verify::{Run, Verifier};

use crate::atomic_file::{AtomicFile, Lock};
use crate::guard::Content;
use crate::inputs::read_whole;

const VARIABLE: &str = "TILEPROOF_KEY";
const NO_KEY: &str =
    "no key: give --key-file or set TILEPROOF_KEY; `tileproof ticket new-key` makes one";
/// Far more than any key file takes.
const MOST_KEY_BYTES: usize = 1 << 16;
const KEY_DIGITS: usize = 64;

#[derive(clap::Args)]
pub(crate) struct KeySource {
    /// The operator's keys, newest first [default: those in the variable TILEPROOF_KEY]
    #[arg(long, value_name = "FILE")]
    key_file: Option<PathBuf>,
}

impl KeySource {
    /// None if neither the flag nor the variable is given. One that is given must hold a key.
    pub(crate) fn keys(&self) -> anyhow::Result<Option<Keys>> {
        match (&self.key_file, env::var_os(VARIABLE)) {
            (Some(path), _) => Ok(Some(read_key_file(path)?)),
            (None, Some(text)) => Ok(Some(text.to_string_lossy().parse().context(VARIABLE)?)),
            (None, None) => Ok(None),
        }
    }

    #[cfg(feature = "server")]
    pub(crate) fn file(&self) -> Option<&Path> {
        self.key_file.as_deref()
    }

    pub(crate) fn required(&self) -> anyhow::Result<Keys> {
        self.keys()?.context(NO_KEY)
    }
}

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
    AtomicFile::replace(path, Content::NewSecret, keys.reveal_newest() + "\n")?;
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
    AtomicFile::replace(path, Content::SecretUpdate, keys)
}

pub(crate) fn random() -> anyhow::Result<[u8; 32]> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).context("the system gave no random bytes")?;
    Ok(bytes)
}

/// The given time, or else now, in seconds since 1970.
pub(crate) fn time_or_now(time: Option<Timestamp>) -> u64 {
    time.unwrap_or_else(Timestamp::now).as_second().try_into().unwrap_or(0)
}

/// Reads `2030-01-31T18:00:00Z`, with any offset, or seconds since 1970.
pub(crate) fn parse_time(text: &str) -> Result<Timestamp, &'static str> {
    let time = text.parse().map_or_else(|_| text.parse(), Timestamp::from_second);
    time.map_err(
        |_| "expected a time with its offset, such as 2030-01-31T18:00:00Z, or seconds since 1970",
    )
}

/// Reads `90`, `90s`, `30m`, `12h` or `7d` as whole seconds.
pub(crate) fn parse_seconds(text: &str) -> Result<u64, &'static str> {
    let span = text.parse::<jiff::Span>().or_else(|_| format!("{text}s").parse()).ok();
    let duration =
        span.and_then(|span| span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok());
    match duration.map(|duration| duration.as_secs()) {
        Some(seconds @ 1..=315_360_000) => Ok(seconds as u64),
        _ => Err("expected a time such as 90s, 30m, 12h or 7d, of at most 10 years"),
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Tickets and signatures")]
pub(crate) struct KeyArgs {
    #[command(flatten)]
    source: KeySource,
    /// Require a signature that this public key checks; may be repeated
    #[arg(long, value_name = "KEY")]
    referee_key: Vec<String>,
    /// Fail if no key is given. With one, every game needs a ticket or a referee's signature
    #[arg(long)]
    signed: bool,
    /// Require that each ticket or signature is this player's
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// When games without a receipt were received [default: now]
    #[arg(long, value_name = "TIME", value_parser = parse_time, conflicts_with = "referee_key")]
    received_at: Option<Timestamp>,
    /// Require the seed whose hash the referee published at the start
    #[arg(long, value_name = "HASH")]
    seed_hash: Option<String>,
}

impl KeyArgs {
    /// A run of `verifier`, behind the gate that these flags ask for.
    pub(crate) fn run_of(&self, verifier: Verifier) -> anyhow::Result<Run> {
        let Some(gate) = self.gate()? else { return Ok(Run::new(verifier)) };
        Ok(Run::new(verifier.with_gate(gate)).received_at(time_or_now(self.received_at)))
    }

    fn gate(&self) -> anyhow::Result<Option<Gate>> {
        let needs_key = self.signed
            || self.player.is_some()
            || self.received_at.is_some()
            || self.seed_hash.is_some();
        let mut gate = if !self.referee_key.is_empty() {
            ensure!(self.source.key_file.is_none(), "give --key-file or --referee-key, not both");
            // Parsed here, since clap would quote a secret key that was given by mistake.
            let keys = self.referee_key.iter().map(|key| key.parse::<RefereeKey>());
            Gate::refereed(keys.collect::<Result<Vec<_>, _>>().context("--referee-key")?)
        } else if let Some(keys) = self.source.keys()? {
            Gate::new(keys)
        } else {
            ensure!(!needs_key, "no key: give --key-file or --referee-key, or set {VARIABLE}");
            return Ok(None);
        };
        if let Some(player) = &self.player {
            gate = gate.with_player(player);
        }
        if let Some(hash) = &self.seed_hash {
            gate = gate.with_seed_hash(hash);
        }
        Ok(Some(gate))
    }
}
