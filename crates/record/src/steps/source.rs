//! Where a row has a board, and how that is written.

use tileproof_core::{Board, Size, Tile};

use super::table::Row;
use super::value::Value;
use crate::{Cells, Layout};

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
}

impl Coding {
    pub(super) fn read(self, value: &Value) -> Option<Sighting> {
        let unpacked;
        let (size, numbers) = match (value, self.radix) {
            (Value::Grid(size, numbers), _) => (*size, &numbers[..]),
            (_, radix) => {
                unpacked = unpack(&value.symbol()?, radix?)?;
                (Size::STANDARD, &unpacked[..])
            }
        };
        let (mut board, mut stray) = (Board::empty(size), None);
        for (cell, &number) in
            size.cells().zip(numbers).filter(|(_, number)| **number != self.empty)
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
        let first = row.fields.iter().position(|field| field.column == self.columns[0])?;
        let fields = row.fields.get(first..first + self.columns.len())?;
        let Some(size) = self.size else { return Some((first, coding.read(&fields[0].value)?)) };
        let is_in_order = fields.iter().map(|field| &field.column).eq(&self.columns);
        if !is_in_order || fields.iter().all(|field| field.value == Value::Blank) {
            return None;
        }
        Some((first, coding.read(&Value::grid(size, fields.iter().map(|field| &field.value))?)?))
    }
}
