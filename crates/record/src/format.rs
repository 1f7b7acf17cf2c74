use std::{fmt, str::FromStr};

use crate::ReadError;

/// A way of writing games down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Our JSON: one object, an array of them, or one per line.
    Json,
    /// Our binary `.2048`.
    Binary,
    /// Our binary record as one line of text.
    Token,
    /// A CSV or TSV table with one game or claim in each row.
    Table,
    /// 2048verse's `.vrs`.
    VerseNew,
    /// 2048verse's earlier `replay_` text.
    VerseOld,
    /// 2048next's RPL1.
    NextRpl1,
    /// OispaHalla's list of boards.
    OispaV1,
    /// OispaHalla's seed and moves.
    OispaV2,
    /// Episodes of NYCU's Theory of Computer Games framework.
    Tcg,
    /// The original game's saved `gameState`.
    GameState,
    /// Any program's log of boards, step by step.
    Steps,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[
        Self::Json,
        Self::Binary,
        Self::Token,
        Self::Table,
        Self::VerseNew,
        Self::VerseOld,
        Self::NextRpl1,
        Self::OispaV1,
        Self::OispaV2,
        Self::Tcg,
        Self::GameState,
        Self::Steps,
    ];

    /// The format's name in flags and reports.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Binary => "binary",
            Self::Token => "token",
            Self::Table => "table",
            Self::VerseNew => "verse-new",
            Self::VerseOld => "verse-old",
            Self::NextRpl1 => "next-rpl1",
            Self::OispaV1 => "oispa-v1",
            Self::OispaV2 => "oispa-v2",
            Self::Tcg => "tcg",
            Self::GameState => "gamestate",
            Self::Steps => "steps",
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Format {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        Self::ALL
            .iter()
            .copied()
            .find(|format| format.name().eq_ignore_ascii_case(text))
            .ok_or_else(|| {
                let names: Vec<_> = Self::ALL.iter().map(|format| format.name()).collect();
                ReadError::found(text, format_args!("one of {}", names.join(", ")))
            })
    }
}
