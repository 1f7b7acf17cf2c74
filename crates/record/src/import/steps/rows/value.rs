//! The values in a log's rows.

use tileproof_core::{Board, Directions, Size, Tile};

use super::line::{self, Item};
use crate::Cells;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    /// Null, an empty cell, or something too long to matter.
    Blank,
    Number(f64),
    Flag(bool),
    Word(Box<str>),
    Grid(Grid),
    /// Up to four whole numbers.
    List(Box<[i64]>),
    Directions(Directions),
}

/// The numbers of a board, in reading order.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Grid {
    pub size: Size,
    pub numbers: Box<[i64]>,
}

const LONGEST_WORD: usize = 64;

/// An 8x8 board of six-digit tiles, drawn with boxes.
const LONGEST_GRID: usize = 4096;

impl Value {
    /// What a table's cell or a JSON string holds. `size` is that of flat boards, if it is known.
    pub(super) fn of_text(text: &str, size: Option<Size>) -> Self {
        let text = text.trim();
        match Self::of_word(text) {
            Self::Word(_) | Self::Blank
                if text.len() > 1
                    && text.len() <= LONGEST_GRID
                    && text.contains([' ', ',', '[', ';', '|', '\n']) =>
            {
                let decimal = || text.replace(',', ".").parse().ok().map(Self::Number);
                decimal()
                    .or_else(|| Self::of_printed(text, size))
                    .unwrap_or_else(|| Self::of_word(text))
            }
            value @ (Self::Word(_) | Self::Blank) => Self::of_joined(text, size).unwrap_or(value),
            value => value,
        }
    }

    /// A board as `0-2-0-4-...`, with more parts than any date or time has.
    fn of_joined(text: &str, size: Option<Size>) -> Option<Self> {
        let cells = text.split(['-', ':', '_']).take(65).map(|cell| cell.parse().ok());
        Self::of_flat(&cells.collect::<Option<Vec<_>>>().filter(|cells| cells.len() > 8)?, size)
    }

    pub(super) fn of_word(text: &str) -> Self {
        let is_any = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
        if let Ok(number) = text.parse::<f64>() {
            // A long id would lose digits as a number.
            return if text.len() > 15 && !text.contains('.') {
                Self::Word(text.chars().take(LONGEST_WORD).collect())
            } else if number.is_finite() {
                Self::Number(number)
            } else {
                Self::Blank
            };
        }
        match text {
            _ if is_any(&["true", "false"]) => Self::Flag(text.len() == 4),
            _ if text.len() > LONGEST_WORD
                || is_any(&["", ".", "-", "_", "·", "*", "null", "none", "nil"]) =>
            {
                Self::Blank
            }
            _ => Self::Word(text.into()),
        }
    }

    /// A board or a list that was printed into a string.
    fn of_printed(text: &str, size: Option<Size>) -> Option<Self> {
        let (mut rows, mut others) = (Vec::new(), Vec::new());
        for item in text.lines().flat_map(line::items) {
            match item {
                Item::Run { cells, .. } => {
                    rows.push(cells.iter().map(Self::cell).collect::<Option<Vec<_>>>()?)
                }
                Item::Single(_, value) => others.push(value),
            }
        }
        match (&rows[..], &others[..]) {
            ([], [Self::Directions(set)]) => Some(Self::Directions(*set)),
            // Prose that quotes a board is not the board; `array` and `dtype` are let through.
            (_, [_, _, _, _, ..]) => None,
            ([flat], _) => Self::of_flat(flat, size),
            _ => Self::of_rows(&rows),
        }
    }

    pub(super) fn of_flat(numbers: &[i64], size: Option<Size>) -> Option<Self> {
        let side = numbers.len().isqrt();
        let square = Size::new(side, side).ok().filter(|_| side > 2);
        match size.into_iter().chain(square).find(|size| size.area() == numbers.len()) {
            Some(size) => Some(Self::Grid(Grid { size, numbers: numbers.into() })),
            None => (numbers.len() <= 4).then(|| Self::List(numbers.into())),
        }
    }

    pub(super) fn of_rows(rows: &[Vec<i64>]) -> Option<Self> {
        let size = Size::new(rows.len(), rows.first()?.len()).ok()?;
        rows.iter()
            .all(|row| row.len() == size.cols())
            .then(|| Self::Grid(Grid { size, numbers: rows.concat().into() }))
    }

    pub(crate) fn number(&self) -> Option<f64> {
        if let Self::Number(number) = *self { Some(number) } else { None }
    }

    pub(crate) fn whole(&self) -> Option<i64> {
        self.number().filter(|number| number.fract() == 0.0).map(|number| number as i64)
    }

    /// The value as a board's cell, or as one of a list of flags.
    pub(crate) fn cell(&self) -> Option<i64> {
        match *self {
            Self::Blank => Some(0),
            Self::Flag(flag) => Some(flag.into()),
            _ => self.whole(),
        }
    }

    pub(crate) fn flag(&self) -> Option<bool> {
        match self {
            Self::Flag(flag) => Some(*flag),
            Self::Word(word) if word.len() > 1 => crate::scalar::flag(word),
            _ => self.whole().filter(|number| (0..=1).contains(number)).map(|number| number == 1),
        }
    }

    /// The value as text, if it is a single one.
    pub(crate) fn symbol(&self) -> Option<String> {
        match self {
            Self::Number(number) => Some(number.to_string()),
            Self::Word(word) => Some(word.to_string()),
            _ => None,
        }
    }
}

impl Grid {
    /// The board, and the first number on it that is no tile.
    pub(crate) fn board(&self, cells: Cells) -> (Board, Option<i64>) {
        let (mut board, mut stray) = (Board::empty(self.size), None);
        for (cell, &number) in
            self.size.cells().zip(&self.numbers).filter(|(_, number)| !(-1..=0).contains(*number))
        {
            let tile = match cells {
                Cells::Values => u64::try_from(number)
                    .ok()
                    .filter(|value| value.is_power_of_two())
                    .map(u64::ilog2)
                    .map(|e| e as u8),
                Cells::Exponents => u8::try_from(number).ok(),
            };
            let tile = tile
                .filter(|exponent| (1..=Tile::MAX.exponent()).contains(exponent))
                .and_then(|e| Tile::from_exponent(e).ok());
            board.set(cell, tile);
            stray = stray.or(tile.is_none().then_some(number));
        }
        (board, stray)
    }
}
