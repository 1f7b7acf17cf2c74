use std::fmt;
use std::sync::Arc;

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
    /// The Tablebase site marks that its AI played.
    SiteAi,
    /// What a step log was taken to mean.
    StepLog(Arc<str>),
    /// The moves of a step log fit only if its boards are read column by column.
    ByColumns,
    /// This field of a step log fits only one row away from its step.
    Shifted(Arc<str>),
    /// A move is logged on the game's last board, and was not made.
    MoveNotMade,
    /// These settings do nothing for the input's format.
    UnusedSettings(Vec<&'static str>),
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Title(title) => write!(f, "skipped the title {}", quote(title)),
            Self::ForeignSeed(seed) => write!(
                f,
                "the log's seed {} belongs to its own generator, and was not checked",
                quote(seed)
            ),
            Self::UnusedSettings(settings) => {
                write!(f, "these settings are for other formats, and were ignored: {}", settings.join(", "))
            }
            Self::FromFileName => {
                f.write_str("the player and the claimed score come from the file's name")
            }
            Self::SiteAi => f.write_str("the site's AI made some of the moves"),
            Self::StepLog(reading) => write!(f, "read as a step log: {reading}"),
            Self::ByColumns => f.write_str(
                "the moves are legal only if each board is logged column by column; an engine that swaps \
                 up with left and down with right looks the same, and --layout rows tests for that",
            ),
            Self::Shifted(field) => write!(
                f,
                "{} is logged one row away from its step, and was checked there",
                quote(&**field)
            ),
            Self::MoveNotMade => {
                f.write_str("the move logged after the game's last board was not made")
            }
        }
    }
}
