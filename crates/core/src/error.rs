use std::fmt::Display;

/// A value that is not a tile, size, seed, direction, rule set or board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("found {found}, expected {expected}")]
pub struct ValueError {
    found: String,
    expected: String,
    is_over_limit: bool,
}

impl ValueError {
    pub(crate) fn new(found: impl Display, expected: impl Display) -> Self {
        Self { found: found.to_string(), expected: expected.to_string(), is_over_limit: false }
    }

    /// The error for a value of the right kind that is too large.
    pub(crate) fn over_limit(found: impl Display, expected: impl Display) -> Self {
        Self { is_over_limit: true, ..Self::new(found, expected) }
    }

    /// Whether the value is of the right kind, and only too large.
    pub fn is_over_limit(&self) -> bool {
        self.is_over_limit
    }

    /// Quotes the start of `found`, escaped, so that the message is short and safe to print.
    pub(crate) fn text(found: &str, expected: impl Display) -> Self {
        let start: String = found.chars().take(40).collect();
        let more = if start.len() < found.len() { "..." } else { "" };
        Self::new(format_args!("{start:?}{more}"), expected)
    }
}
