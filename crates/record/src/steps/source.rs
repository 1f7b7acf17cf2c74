//! Where a row has a board, and how that is written.

use std::borrow::Cow;
use std::num::NonZeroU32;

use tileproof_core::{Board, Size, Tile};

use super::table::Row;
use super::value::Value;
use crate::{Cells, Layout, Planes};

/// A logged board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sighting {
    pub board: Board,
    /// The first number on it that is no tile. Its cell is left empty.
    pub stray: Option<i64>,
}

/// How a value becomes a board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Coding {
    pub cells: Cells,
    pub layout: Layout,
    /// The number in an empty cell.
    pub empty: i64,
    /// For a board that is packed into one number, the radix of one without `0x`.
    pub radix: Option<u32>,
    pub divisor: Option<NonZeroU32>,
    pub planes: Option<Planes>,
}

impl Coding {
    pub(super) fn read(self, value: &Value) -> Option<Sighting> {
        let (size, numbers) = self.numbers(value)?;
        let (mut board, mut stray) = (Board::empty(size), None);
        for (cell, &number) in
            size.cells().zip(&*numbers).filter(|(_, number)| **number != self.empty)
        {
            let tile = match self.cells {
                Cells::Values => {
                    u64::try_from(number).ok().and_then(|value| Tile::from_value(value).ok())
                }
                Cells::Exponents => {
                    u8::try_from(number).ok().and_then(|power| Tile::from_exponent(power).ok())
                }
            };
            board.set(cell, tile);
            stray = stray.or(tile.is_none().then_some(number));
        }
        let board = match self.layout {
            Layout::Rows => board,
            Layout::Columns => board.transposed(),
            Layout::Reversed => board.mirrored().transposed().mirrored().transposed(),
        };
        Some(Sighting { board, stray })
    }

    fn numbers(self, value: &Value) -> Option<(Size, Cow<'_, [i64]>)> {
        /// Half-precision floats and four printed digits stay well within this.
        const MOST_ERROR: f64 = 0.06;
        let unscaled = |fraction: f64| {
            let number = fraction * f64::from(self.divisor?.get());
            ((number - number.round()).abs() < MOST_ERROR).then_some(number.round() as i64)
        };
        Some(match value {
            Value::Grid(size, numbers) if self.divisor.is_none() => (*size, numbers[..].into()),
            Value::Grid(size, numbers) => {
                (*size, numbers.iter().map(|&each| unscaled(each as f64)).collect::<Option<_>>()?)
            }
            Value::Fractions(size, numbers) => {
                (*size, numbers.iter().map(|&each| unscaled(each)).collect::<Option<_>>()?)
            }
            Value::OneHot(flags) => {
                let (size, exponents) = flags.exponents(self.planes?)?;
                (size, exponents.into())
            }
            _ => {
                let radix = self.radix?;
                (Size::STANDARD, unpack(&value.symbol()?, radix)?.to_vec().into())
            }
        })
    }
}

/// The 16 exponents of four bits each that fast engines keep in one number, the lowest first.
pub(super) fn unpack(text: &str, radix: u32) -> Option<[i64; 16]> {
    let bits = match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) => u64::from_str_radix(digits, 16).ok()?,
        // Fewer hexadecimal digits may have been read as a number already, as in `1e5`.
        None if radix == 16 && text.len() != 16 => return None,
        // Languages with no unsigned type print the same bits as a negative number.
        None => {
            u64::from_str_radix(text, radix).ok().or(text.parse().ok().map(i64::cast_unsigned))?
        }
    };
    Some(std::array::from_fn(|cell| (bits >> (4 * cell) & 15) as i64))
}

/// The columns of a board: one that holds it whole, or one for each cell.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Source {
    pub columns: Vec<usize>,
    /// The size, if each cell has a column.
    pub size: Option<Size>,
}

impl Source {
    pub(super) fn whole(column: usize) -> Self {
        Self { columns: vec![column], size: None }
    }

    /// The row's board, and the place of its first field.
    pub(super) fn find(&self, row: &Row, coding: Coding) -> Option<(usize, Sighting)> {
        let (first, value) = self.value(row)?;
        Some((first, coding.read(&value)?))
    }

    /// The same, as it is written.
    pub(super) fn value<'a>(&self, row: &'a Row) -> Option<(usize, Cow<'a, Value>)> {
        let first = row.fields.iter().position(|field| field.column == self.columns[0])?;
        let fields = row.fields.get(first..first + self.columns.len())?;
        let Some(size) = self.size else { return Some((first, Cow::Borrowed(&fields[0].value))) };
        let is_in_order = fields.iter().map(|field| &field.column).eq(&self.columns);
        if !is_in_order || fields.iter().all(|field| field.value == Value::Blank) {
            return None;
        }
        Some((first, Cow::Owned(Value::grid(size, fields.iter().map(|field| &field.value))?)))
    }
}
