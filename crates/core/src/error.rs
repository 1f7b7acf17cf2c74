use std::fmt::Display;

/// A value that is not a tile, size, seed, direction, rule set or board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("found {found}, expected {expected}")]
pub struct ValueError {
    found: String,
    expected: &'static str,
}

impl ValueError {
    pub(crate) fn new(found: impl Display, expected: &'static str) -> Self {
        Self { found: found.to_string(), expected }
    }

    /// Quotes the start of `found`, escaped, so that the message is short and safe to print.
    pub(crate) fn text(found: &str, expected: &'static str) -> Self {
        let start: String = found.chars().take(40).collect();
        let more = if start.len() < found.len() { "..." } else { "" };
        Self::new(format_args!("{start:?}{more}"), expected)
    }
}
