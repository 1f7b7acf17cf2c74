use std::sync::mpsc::Sender;

use tileproof_core::{RuleSet, Size};

use crate::Reading;
use tileproof_record::{ReadError, Replay};

/// How to read an input.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The most bytes that one game may take, after decompression. 64 MiB by default.
    pub max_size: usize,
    /// What is known about the input, and so need not be worked out.
    pub reading: Reading,
    /// The rule set of logs that have no way to state one.
    pub rules: Option<RuleSet>,
    /// The size of boards that are logged as a flat list.
    pub size: Option<Size>,
    /// The rate of 4s of logs that have no way to state one.
    pub four_percent: Option<u8>,
    /// Gets an account of how each input was read, as TOML.
    pub explanations: Option<Sender<String>>,
    /// Without it, a table's row cannot name a file.
    pub attachments: Option<Attachments>,
    /// The threads that may parse a long step log ahead of its reader.
    pub helpers: usize,
    /// The most bytes that an input may unpack to, where that does not depend on its size.
    pub max_unpacked: Option<u64>,
    /// Whether a reward must be the merge gain, for the account of how an input was read.
    pub checks_rewards: bool,
}

/// Given a table's name and a path in one of its rows, reads the game of that file.
pub type Attachments = fn(&str, &str, &ReadOptions) -> Result<Replay, ReadError>;

impl ReadOptions {
    /// The most that a file of so many bytes may unpack to. Gzip cannot exceed this ratio.
    #[cfg(feature = "numpy")]
    pub(crate) fn most_unpacked(&self, file_bytes: u64) -> u64 {
        const LARGEST_RATIO: u64 = 1032;
        self.max_unpacked.unwrap_or(
            file_bytes.saturating_mul(LARGEST_RATIO).saturating_add(self.max_size as u64),
        )
    }

    pub(crate) fn explain(&self, name: &str, account: impl FnOnce() -> String) {
        if let Some(explanations) = &self.explanations {
            drop(explanations.send(format!("# {}{}", name.escape_debug(), account())));
        }
    }
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            max_size: 64 << 20,
            reading: Reading::default(),
            rules: None,
            size: None,
            four_percent: None,
            explanations: None,
            attachments: None,
            helpers: 0,
            max_unpacked: None,
            checks_rewards: false,
        }
    }
}
