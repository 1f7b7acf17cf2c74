use std::fmt::Display;

use tileproof_core::ValueError;

/// Why a game cannot be read. None of these says that the game is false.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReadErrorKind {
    /// The input is damaged, ambiguous or in no known format.
    Malformed,
    /// The input is well formed, but of a newer version or another game.
    Unsupported,
    /// The input is larger than a limit allows.
    OverLimit,
    /// The input holds boards that do not follow from each other.
    NotAGameLog,
    /// The input could not be opened or read.
    Io,
}

/// A game that cannot be read. The message is safe to print: any quoted input is escaped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ReadError {
    kind: ReadErrorKind,
    message: String,
}

impl ReadError {
    /// The kind of failure.
    pub fn kind(&self) -> ReadErrorKind {
        self.kind
    }

    #[cold]
    pub(crate) fn new(kind: ReadErrorKind, message: impl Display) -> Self {
        Self { kind, message: message.to_string() }
    }

    pub(crate) fn malformed(message: impl Display) -> Self {
        Self::new(ReadErrorKind::Malformed, message)
    }

    pub(crate) fn unsupported(message: impl Display) -> Self {
        Self::new(ReadErrorKind::Unsupported, message)
    }

    pub(crate) fn over_limit(message: impl Display) -> Self {
        Self::new(ReadErrorKind::OverLimit, message)
    }

    pub(crate) fn found(text: impl AsRef<[u8]>, expected: impl Display) -> Self {
        Self::malformed(format_args!("found {}, expected {expected}", quote(text)))
    }

    /// Says where in the game the error is.
    pub(crate) fn at(self, place: impl Display) -> Self {
        Self::new(self.kind, format_args!("{place}: {}", self.message))
    }
}

impl From<ValueError> for ReadError {
    fn from(error: ValueError) -> Self {
        Self::malformed(error)
    }
}

impl From<std::io::Error> for ReadError {
    fn from(error: std::io::Error) -> Self {
        Self::new(ReadErrorKind::Io, format_args!("cannot read it: {error}"))
    }
}

/// A replay that a format cannot hold.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this format cannot hold {0}")]
pub struct WriteError(pub(crate) &'static str);

/// The start of some input, in quotes and escaped, so that a message stays short and safe to print.
pub(crate) fn quote(text: impl AsRef<[u8]>) -> String {
    let text = text.as_ref();
    let start = String::from_utf8_lossy(&text[..text.len().min(160)]);
    let shown: String = start.chars().take(40).collect();
    match shown.len() {
        0 => "nothing".into(),
        length if length < start.len() => format!("{shown:?}..."),
        _ => format!("{shown:?}"),
    }
}
