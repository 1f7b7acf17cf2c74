//! Diagrams of a move, or a range of moves, of a game.

use std::str::FromStr;

use tileproof_core::{Board, Direction};

use crate::{Diagram, Panel};

/// One move of a game.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    /// The board that the move is made on.
    pub before: Board,
    /// The move.
    pub direction: Direction,
    /// The board after the move and its spawn.
    pub after: Board,
    /// The score after the move.
    pub score: u64,
}

/// Which moves of a game to draw. Move N is the board after that move and its spawn, and move 0 is
/// the opening. As text it is `N`, or a range `A..B`, `A..`, `..B` or `..` with both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    /// None for a single move.
    first: Option<usize>,
    /// None for the game's last move.
    last: Option<usize>,
}

/// Moves that cannot be drawn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SpanError {
    /// The text is not a span.
    #[error("expected a move such as 12, or a rising range such as 10..12, 10.. or ..12")]
    Spelling,
    /// The game is shorter.
    #[error("found move {found}, expected a move from 0 to {last}")]
    PastTheEnd {
        /// The move asked for.
        found: usize,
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
    pub const END: Self = Self { first: None, last: None };
    /// Every board from the opening on.
    pub const ALL: Self = Self { first: Some(0), last: None };

    /// Whether the span has an end of its own, at move `last` or before.
    pub fn ends_by(self, last: usize) -> bool {
        self.last.is_some_and(|end| end <= last)
    }

    /// The span's first and last move in a game of `moves` moves, if that is at most `most` boards.
    pub fn bounds(self, moves: usize, most: usize) -> Result<(usize, usize), SpanError> {
        let last = self.last.unwrap_or(moves);
        let first = self.first.unwrap_or(last);
        if first.max(last) > moves {
            return Err(SpanError::PastTheEnd { found: first.max(last), last: moves });
        }
        if last - first >= most {
            return Err(SpanError::TooMany { found: last - first + 1, most });
        }
        Ok((first, last))
    }
}

impl FromStr for Span {
    type Err = SpanError;

    fn from_str(text: &str) -> Result<Self, SpanError> {
        let number = |text: &str| text.trim().parse().map_err(|_| SpanError::Spelling);
        let end = |text: &str| (!text.trim().is_empty()).then(|| number(text)).transpose();
        let dashed = text.split_once('-').filter(|(first, _)| !first.is_empty());
        let Some((first, last)) = text.split_once("..").or(dashed) else {
            return Ok(Self { first: None, last: Some(number(text)?) });
        };
        match (end(first)?.unwrap_or(0), end(last)?) {
            (first, Some(last)) if last < first => Err(SpanError::Spelling),
            (first, last) => Ok(Self { first: Some(first), last }),
        }
    }
}

impl Diagram {
    /// As many boards as text can have in modest memory.
    pub const MOST_IN_TEXT: usize = 100_000;
    /// As many boards as a still picture can have and open promptly.
    pub const MOST_IN_PICTURE: usize = 1_000;
    /// As many boards as an animation can have and still play.
    pub const MOST_IN_ANIMATION: usize = 10_000;

    /// The moves in `span` of the game that `frames` make of `opening`, in at most `most` boards.
    /// A single move is a bare board. In a range, each board has its move and score for a title.
    pub fn replay(
        opening: &Board,
        frames: impl ExactSizeIterator<Item = Frame>,
        span: Span,
        most: usize,
    ) -> Result<Self, SpanError> {
        let (first, last) = span.bounds(frames.len(), most)?;
        let moves = (1..=last).zip(frames).skip(first.saturating_sub(1));
        let moves = moves.map(|(number, Frame { before, direction, after, score })| {
            let title = format!("move {number}: {direction}, score {score}");
            Panel::moved(before, direction, after).title(title)
        });
        let opening = (first == 0).then(|| Panel::new(opening).title("move 0"));
        let bare = |panel: Panel| if span.first.is_none() { Panel::new(panel.grid) } else { panel };
        Ok(Self::new(opening.into_iter().chain(moves).map(bare)))
    }
}
