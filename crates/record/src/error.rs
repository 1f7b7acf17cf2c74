use std::fmt::Display;

use tileproof_core::ValueError;

use crate::Replay;
use crate::secret::without_keys;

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
#[error("{}{}", .0.field.as_ref().map_or(String::new(), |field| quote(field) + ": "), .0.message)]
pub struct ReadError(Box<ErrorDetails>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct ErrorDetails {
    kind: ReadErrorKind,
    message: String,
    line: Option<u64>,
    field: Option<String>,
    player: Option<String>,
}

impl ReadError {
    /// The kind of failure.
    pub fn kind(&self) -> ReadErrorKind {
        self.0.kind
    }

    /// The line of the input, counting from 1: that of the fault, or else of its game's start.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// The key or column whose value cannot be read.
    pub fn field(&self) -> Option<&str> {
        self.0.field.as_deref()
    }

    /// Whose game it is, if that could be read.
    pub fn player(&self) -> Option<&str> {
        self.0.player.as_deref()
    }

    /// Says whose game has the error.
    pub fn of_player(mut self, player: Option<&String>) -> Self {
        self.0.player =
            player.filter(|name| (1..=Replay::MAX_PLAYER_BYTES).contains(&name.len())).cloned();
        self
    }

    /// An error of any kind. Secret keys are left out of its message.
    #[cold]
    pub fn new(kind: ReadErrorKind, message: impl Display) -> Self {
        let message = without_keys(&message.to_string()).into_owned();
        Self(Box::new(ErrorDetails { kind, message, line: None, field: None, player: None }))
    }

    /// An error of the kind [`ReadErrorKind::Malformed`].
    pub fn malformed(message: impl Display) -> Self {
        Self::new(ReadErrorKind::Malformed, message)
    }

    /// An error of the kind [`ReadErrorKind::Unsupported`].
    pub fn unsupported(message: impl Display) -> Self {
        Self::new(ReadErrorKind::Unsupported, message)
    }

    /// An error of the kind [`ReadErrorKind::OverLimit`].
    pub fn over_limit(message: impl Display) -> Self {
        Self::new(ReadErrorKind::OverLimit, message)
    }

    /// The error for input that has `text` where something else is `expected`.
    pub fn found(text: impl AsRef<[u8]>, expected: impl Display) -> Self {
        Self::malformed(format_args!("found {}, expected {expected}", quote(text)))
    }

    /// Says where in a game or a value the error is.
    pub fn at(mut self, place: impl Display) -> Self {
        self.0.message = format!("{place}: {}", self.0.message);
        self
    }

    /// Says which key or column has the error.
    pub fn in_field(mut self, field: &str) -> Self {
        self.0.field = Some(field.into());
        self
    }

    /// Says that the text with the error starts on `line` of a longer one.
    pub fn on_line(mut self, line: Option<u64>) -> Self {
        self.0.line = line.map(|first| first + self.0.line.unwrap_or(1) - 1).or(self.0.line);
        self
    }
}

impl From<ValueError> for ReadError {
    fn from(error: ValueError) -> Self {
        if error.is_over_limit() { Self::over_limit(error) } else { Self::malformed(error) }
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
pub fn quote(text: impl AsRef<[u8]>) -> String {
    let text = text.as_ref();
    let start = String::from_utf8_lossy(&text[..text.len().min(160)]);
    let start = without_keys(&start);
    let shown: String = start.chars().take(40).collect();
    match shown.len() {
        0 => "nothing".into(),
        length if length < start.len() => format!("{shown:?}..."),
        _ => format!("{shown:?}"),
    }
}
