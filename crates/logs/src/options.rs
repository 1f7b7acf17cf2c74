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
    /// Reads a game from a file that a table's row names. Without it, such a row is refused.
    pub attachments: Option<Attachments>,
    /// The threads that may parse a long step log ahead of its reader.
    pub parser_threads: usize,
    /// A fixed limit on the bytes that an input unpacks to. Without it, the file's size sets the limit.
    pub max_unpacked: Option<u64>,
    /// Whether the policy compares rewards with each move's points. It affects only `explanations`.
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
            parser_threads: 0,
            max_unpacked: None,
            checks_rewards: false,
        }
    }
}
