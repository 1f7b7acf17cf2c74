use std::{fmt, str::FromStr};

use crate::ValueError;

/// A place on a board. Rows and columns count from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// Rows above this one.
    pub row: u8,
    /// Columns left of this one.
    pub col: u8,
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}, column {}", self.row, self.col)
    }
}

/// The shape of a board, written `ROWSxCOLS`, from 2x2 to 8x8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Size {
    pub(crate) rows: u8,
    pub(crate) cols: u8,
}

impl Size {
    /// 4x4.
    pub const STANDARD: Self = Self { rows: 4, cols: 4 };

    const EXPECTED: &str = "a size ROWSxCOLS from 2x2 to 8x8";

    /// A size of 2 to 8 rows and 2 to 8 columns.
    pub fn new(rows: usize, cols: usize) -> Result<Self, ValueError> {
        if (2..=8).contains(&rows) && (2..=8).contains(&cols) {
            Ok(Self { rows: rows as u8, cols: cols as u8 })
        } else {
            Err(ValueError::new(format_args!("{rows}x{cols}"), Self::EXPECTED))
        }
    }

    /// The number of rows.
    pub const fn rows(self) -> usize {
        self.rows as usize
    }

    /// The number of columns.
    pub const fn cols(self) -> usize {
        self.cols as usize
    }

    /// The number of cells.
    pub const fn area(self) -> usize {
        self.rows() * self.cols()
    }

    /// Every cell, in reading order.
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.rows).flat_map(move |row| (0..self.cols).map(move |col| Cell { row, col }))
    }

    /// The place of `cell` in reading order, if it is on the board.
    #[inline]
    pub fn index(self, cell: Cell) -> Option<usize> {
        (cell.row < self.rows && cell.col < self.cols)
            .then(|| usize::from(cell.row) * self.cols() + usize::from(cell.col))
    }

    /// The cell at `index` in reading order. An index past the end gives a cell below the board.
    #[inline]
    pub fn cell(self, index: usize) -> Cell {
        let index = u8::try_from(index).unwrap_or(u8::MAX);
        Cell { row: index / self.cols, col: index % self.cols }
    }

    pub(crate) fn transposed(self) -> Self {
        Self { rows: self.cols, cols: self.rows }
    }
}

impl Default for Size {
    fn default() -> Self {
        Self::STANDARD
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = [b'0' + self.rows, b'x', b'0' + self.cols];
        f.pad(str::from_utf8(&text).map_err(|_| fmt::Error)?)
    }
}

impl FromStr for Size {
    type Err = ValueError;

    /// Reads `3x4`, or `4` for a square.
    fn from_str(text: &str) -> Result<Self, ValueError> {
        let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        match (rows.trim().parse(), cols.trim().parse()) {
            (Ok(rows), Ok(cols)) => Self::new(rows, cols),
            _ => Err(ValueError::text(text, Self::EXPECTED)),
        }
    }
}
