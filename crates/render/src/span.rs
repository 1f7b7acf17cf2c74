//! Which moves of a game to draw.

use std::str::FromStr;

/// Which moves of a game to draw. Move N is the board after that move and its spawn, move 0 is the
/// opening, and move -1 is the last. As text it is `N`, or a range `A..B`, `A..`, `..B` or `..`
/// with both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    /// None for a single move.
    first: Option<isize>,
    last: isize,
}

/// Moves that cannot be drawn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SpanError {
    /// The text is not a span, or its end comes before its start.
    #[error("expected a move such as 12 or -1, or a rising range such as 10..12, -3.. or ..12")]
    Spelling,
    /// The game is shorter.
    #[error("found move {found}, expected a move from 0 to {last}, or from -{} to -1", .last + 1)]
    PastTheEnd {
        /// The move asked for.
        found: isize,
        /// The game's last move.
        last: usize,
    },
    /// There are more boards than the style allows.
    #[error("found {found} boards, expected at most {most} in this style; choose fewer moves")]
    TooMany {
        /// The boards asked for.
        found: usize,
        /// The limit.
        most: usize,
    },
}

impl Span {
    /// The last board alone.
    pub const END: Self = Self { first: None, last: -1 };
    /// Every board from the opening on.
    pub const ALL: Self = Self { first: Some(0), last: -1 };

    /// Whether this is a range, even if of one move.
    pub fn is_range(self) -> bool {
        self.first.is_some()
    }

    /// The span's first and last move in a game of `moves` moves, if that is at most `most` boards.
    pub fn bounds(self, moves: usize, most: usize) -> Result<(usize, usize), SpanError> {
        let number = |found: isize| {
            let counted_from = if found < 0 { moves + 1 } else { 0 };
            let number = counted_from.checked_add_signed(found).filter(|&number| number <= moves);
            number.ok_or(SpanError::PastTheEnd { found, last: moves })
        };
        let last = number(self.last)?;
        let first = number(self.first.unwrap_or(self.last))?;
        match last.checked_sub(first) {
            None => Err(SpanError::Spelling),
            Some(later) if later >= most => Err(SpanError::TooMany { found: later + 1, most }),
            Some(_) => Ok((first, last)),
        }
    }
}

impl FromStr for Span {
    type Err = SpanError;

    fn from_str(text: &str) -> Result<Self, SpanError> {
        let number = |text: &str| text.trim().parse().map_err(|_| SpanError::Spelling);
        let end = |text: &str, open| if text.trim().is_empty() { Ok(open) } else { number(text) };
        let dashed = text.split_once('-').filter(|(first, _)| !first.is_empty());
        Ok(match text.split_once("..").or(dashed) {
            Some((first, last)) => Self { first: Some(end(first, 0)?), last: end(last, -1)? },
            None => Self { first: None, last: number(text)? },
        })
    }
}
