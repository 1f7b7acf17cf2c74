//! The operator's keys, for the commands that sign or check tickets.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use jiff::Timestamp;
use tileproof_verify::ticket::{Gate, Keys, RefereeKey};
use tileproof_verify::{Run, Verifier};

use crate::key_file::{VARIABLE, read_key_file};
use crate::values::{parse_time, seconds_of};

const NO_KEY: &str =
    "no key: give --key-file or set TILEPROOF_KEY; `tileproof ticket new-key` makes one";

#[derive(clap::Args)]
pub(crate) struct KeySource {
    /// The file with your secret signing keys [default: the variable TILEPROOF_KEY]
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
    pub(crate) fn file(&self) -> Option<&std::path::Path> {
        self.key_file.as_deref()
    }

    pub(crate) fn required(&self) -> anyhow::Result<Keys> {
        self.keys()?.context(NO_KEY)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Tickets and signatures")]
pub(crate) struct KeyArgs {
    #[command(flatten)]
    source: KeySource,
    /// Require the signature of the server with this public key. Repeat it for several
    #[arg(long, value_name = "KEY")]
    referee_key: Vec<String>,
    /// Fail if no signing key or public key is given, as when TILEPROOF_KEY is unset
    #[arg(long)]
    signed: bool,
    /// Require that each ticket or signature names this player
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Require that each ticket or signature was made for this challenge
    #[arg(long, value_name = "NAME")]
    challenge: Option<String>,
    /// Fail a game that was received after this time, such as 2030-01-31T18:00:00Z
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    deadline: Option<Timestamp>,
    /// The time at which games with no receipt were received [default: now]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    received_at: Option<Timestamp>,
    /// Require the seed whose hash the referee published at the start
    #[arg(long, value_name = "HASH")]
    seed_hash: Option<String>,
}

impl KeyArgs {
    /// A run of `verifier`, behind the gate that these flags ask for.
    pub(crate) fn run_of(&self, verifier: Verifier) -> anyhow::Result<Run> {
        Ok(self.run_behind(self.gate()?, verifier))
    }

    /// The same, for a caller that has the gate already. Keys from a pipe can be read only once.
    pub(crate) fn run_behind(&self, gate: Option<Gate>, verifier: Verifier) -> Run {
        let verifier = gate.into_iter().fold(verifier, Verifier::with_gate);
        let run = Run::new(
            self.deadline.map(seconds_of).into_iter().fold(verifier, Verifier::with_deadline),
        );
        self.received_at.map(seconds_of).into_iter().fold(run, Run::received_at)
    }

    pub(crate) fn has_public_key(&self) -> bool {
        !self.referee_key.is_empty()
    }

    /// Whether a flag asks for something that only a game's own ticket or signature can show.
    pub(crate) fn is_about_single_games(&self) -> bool {
        self.player.is_some()
            || self.seed_hash.is_some()
            || self.deadline.or(self.received_at).is_some()
    }

    pub(crate) fn gate(&self) -> anyhow::Result<Option<Gate>> {
        let needs_key = self.signed
            || self.player.is_some()
            || self.challenge.is_some()
            || (self.received_at.is_some() && self.deadline.is_none())
            || self.seed_hash.is_some();
        let mut gate = if self.has_public_key() {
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
        if let Some(name) = &self.challenge {
            gate = gate.with_challenge(name);
        }
        if let Some(hash) = &self.seed_hash {
            gate = gate.with_seed_hash(hash);
        }
        Ok(Some(gate))
    }
}
