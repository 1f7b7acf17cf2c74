use std::fmt;

use crate::error::quote;

/// A remark on how a log was read. It casts no doubt on the game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// This line of prose stands above the games.
    Title(String),
    /// The log has this seed, for a generator that is not known.
    ForeignSeed(String),
    /// The player and the claimed score come from the file's name.
    FromFileName,
    /// What a step log was taken to mean.
    StepLog(String),
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Title(title) => write!(f, "passed over the title {}", quote(title)),
            Self::ForeignSeed(seed) => write!(
                f,
                "the log's seed {} belongs to its own generator, and was not checked",
                quote(seed)
            ),
            Self::FromFileName => {
                f.write_str("the player and the claimed score come from the file's name")
            }
            Self::StepLog(reading) => f.write_str(reading),
        }
    }
}
