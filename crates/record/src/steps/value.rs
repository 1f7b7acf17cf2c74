//! The value in one cell of a log: a typed one, none, or one that nothing can use.

use std::fmt;

use tileproof_core::{Direction, Size};

use super::one_hot::OneHot;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    /// Null, or an empty cell.
    Blank,
    /// The row ends before this cell.
    Missing,
    Number(f64),
    Flag(bool),
    Word(Box<str>),
    /// A move that a typed row has read already.
    Move(Direction),
    /// The whole numbers of a board, in the order logged.
    Grid(Size, Box<[i64]>),
    /// Those of a board that was scaled to about 1.
    Fractions(Size, Box<[f64]>),
    OneHot(Box<OneHot>),
    /// Up to four single values.
    List(Box<[Value]>),
    /// The start of anything else.
    Other(Box<str>),
}

const LONGEST_WORD: usize = 64;

/// A whole number with more digits than this would lose some as a float.
const MOST_DIGITS: usize = 15;

impl Value {
    pub(super) fn of_word(text: &str) -> Self {
        let is_any = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
        match text.parse::<f64>() {
            _ if text.len() > LONGEST_WORD => Self::other(text),
            Ok(_) if text.len() > MOST_DIGITS && !text.contains('.') => Self::Word(text.into()),
            Ok(number) if number.is_finite() => Self::Number(number),
            _ if is_any(&["true", "false"]) => Self::Flag(text.len() == 4),
            _ if is_any(&["", ".", "-", "_", "·", "*", "null", "none", "nil"]) => Self::Blank,
            _ => Self::Word(text.into()),
        }
    }

    pub(super) fn other(text: &str) -> Self {
        Self::Other(text[..text.floor_char_boundary(LONGEST_WORD)].into())
    }

    /// A flat list: a board if it is square or has the area of `size`, or else a short list.
    pub(super) fn of_flat(items: &[Self], size: Option<Size>) -> Option<Self> {
        let side = items.len().isqrt();
        let square = Size::new(side, side).ok().filter(|_| side > 2);
        let size = size.into_iter().chain(square).find(|size| size.area() == items.len());
        let grid = size.and_then(|size| Self::grid(size, items.iter()));
        grid.or_else(|| (items.len() <= 4).then(|| Self::List(items.into())))
    }

    pub(super) fn of_rows(rows: &[Vec<Self>]) -> Option<Self> {
        let size = Size::new(rows.len(), rows.first()?.len()).ok()?;
        let is_even = rows.iter().all(|row| row.len() == size.cols());
        Self::grid(size, rows.iter().flatten()).filter(|_| is_even)
    }

    pub(super) fn grid<'a>(
        size: Size,
        cells: impl Iterator<Item = &'a Self> + Clone,
    ) -> Option<Self> {
        if let Some(numbers) = cells.clone().map(Self::cell).collect() {
            return Some(Self::Grid(size, numbers));
        }
        let fraction = |cell: &Self| cell.number().filter(|number| (0.0..=2.0).contains(number));
        Some(Self::Fractions(size, cells.map(fraction).collect::<Option<_>>()?))
    }

    /// Whether it is what an array about the ends of games has at the other steps.
    pub(super) fn is_padding(&self) -> bool {
        match self {
            Self::Grid(_, cells) => cells.iter().all(|&cell| cell == 0),
            Self::Word(word) => word.eq_ignore_ascii_case("nan"),
            _ => false,
        }
    }

    /// Whether it can only be a board.
    pub(super) fn is_board(&self) -> bool {
        matches!(self, Self::Grid(..) | Self::Fractions(..) | Self::OneHot(_))
    }

    /// The only item of a list, as vector environments of one give it, or else the value itself.
    fn single(&self) -> &Self {
        match self {
            Self::List(items) if items.len() == 1 => &items[0],
            _ => self,
        }
    }

    pub(super) fn number(&self) -> Option<f64> {
        if let Self::Number(number) = *self.single() { Some(number) } else { None }
    }

    pub(super) fn whole(&self) -> Option<i64> {
        let is_exact = |number: &f64| number.fract() == 0.0 && number.abs() < 9e15;
        self.number().filter(is_exact).map(|number| number as i64)
    }

    /// The value as a board's cell.
    pub(super) fn cell(&self) -> Option<i64> {
        match self {
            Self::Blank => Some(0),
            Self::Number(_) => self.whole(),
            _ => None,
        }
    }

    pub(super) fn flag(&self) -> Option<bool> {
        match self.single() {
            Self::Flag(flag) => Some(*flag),
            Self::Word(word) if word.len() > 1 => crate::scalar::flag(word),
            _ => self.whole().filter(|number| (0..=1).contains(number)).map(|number| number == 1),
        }
    }

    /// The value as text, if it is a single number or word.
    pub(super) fn symbol(&self) -> Option<String> {
        matches!(self.single(), Self::Number(_) | Self::Word(_)).then(|| self.single().to_string())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Blank | Self::Missing => Ok(()),
            Self::Number(number) => number.fmt(f),
            Self::Flag(flag) => flag.fmt(f),
            Self::Move(direction) => direction.fmt(f),
            Self::Word(text) | Self::Other(text) => f.write_str(text),
            Self::Grid(size, numbers) => write!(f, "{size}: {numbers:?}"),
            Self::Fractions(size, numbers) => write!(f, "{size}: {numbers:?}"),
            Self::OneHot(_) => f.write_str("one-hot planes"),
            Self::List(items) => {
                write!(f, "[{}]", Vec::from_iter(items.iter().map(Self::to_string)).join(", "))
            }
        }
    }
}
