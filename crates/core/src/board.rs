use std::{fmt, str::FromStr};

use crate::{Cell, Size, Spawn, Tile, ValueError};

/// A grid of tiles and empty cells.
///
/// As text, rows are separated by `/` or line breaks, and `.` is an empty cell:
///
/// ```
/// use tileproof_core::{Board, Direction};
///
/// let board: Board = "2 2 2 . / 4 . . 4".parse()?;
/// assert_eq!(board.slide(Direction::Left).board.to_string(), "4 2 . . / 8 . . .");
/// # Ok::<(), tileproof_core::ValueError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Board {
    /// Exponents in reading order; 0 is empty, as is everything past the board's area.
    pub(crate) cells: [u8; 64],
    size: Size,
}

impl Board {
    /// A board with no tiles.
    pub const fn empty(size: Size) -> Self {
        Self { cells: [0; 64], size }
    }

    /// A board from rows of tile values, with 0 for an empty cell.
    pub fn from_rows<R: AsRef<[u64]>>(rows: &[R]) -> Result<Self, ValueError> {
        let cols = rows.first().map_or(0, |row| row.as_ref().len());
        if let Some(ragged) = rows.iter().position(|row| row.as_ref().len() != cols) {
            let cells = rows[ragged].as_ref().len();
            let found = format_args!("{cols} cells in row 0 and {cells} in row {ragged}");
            return Err(ValueError::new(found, "rows of one length"));
        }
        let mut board = Self::empty(Size::new(rows.len(), cols)?);
        for (cell, &value) in board.cells.iter_mut().zip(rows.iter().flat_map(AsRef::as_ref)) {
            if value != 0 {
                *cell = Tile::from_value(value)?.exponent();
            }
        }
        Ok(board)
    }

    /// A board from one exponent for each cell in reading order, with 0 for an empty cell.
    #[inline]
    pub fn from_exponents(size: Size, exponents: &[u8]) -> Result<Self, ValueError> {
        if exponents.len() != size.area() {
            let found = format_args!("{} cells for {size}", exponents.len());
            return Err(ValueError::new(found, "one for each cell of the board"));
        }
        Tile::from_exponent(exponents.iter().fold(1, |largest, &e| largest.max(e)))?;
        let mut board = Self::empty(size);
        board.cells[..exponents.len()].copy_from_slice(exponents);
        Ok(board)
    }

    /// The board's shape.
    pub const fn size(&self) -> Size {
        self.size
    }

    /// Each cell's exponent in reading order, with 0 for an empty cell.
    #[inline]
    pub fn exponents(&self) -> &[u8] {
        &self.cells[..self.size.area()]
    }

    /// The rows from the top, as tile values with 0 for an empty cell.
    pub fn rows(&self) -> impl Iterator<Item = impl Iterator<Item = u64>> {
        self.exponents().chunks(self.size.cols()).map(|row| row.iter().map(|&e| value(e)))
    }

    /// The tile in `cell`; none if the cell is empty or off the board.
    #[inline]
    pub fn get(&self, cell: Cell) -> Option<Tile> {
        let exponent = self.cells[self.size.index(cell)?];
        (exponent != 0).then_some(Tile(exponent))
    }

    /// Fills or empties `cell`. A cell off the board is ignored.
    #[inline]
    pub fn set(&mut self, cell: Cell, tile: Option<Tile>) {
        if let Some(index) = self.size.index(cell) {
            self.cells[index] = tile.map_or(0, Tile::exponent);
        }
    }

    /// The tiles and their cells, in reading order.
    pub fn tiles(&self) -> impl Iterator<Item = Spawn> + Clone {
        self.size.cells().filter_map(|cell| Some(Spawn { cell, tile: self.get(cell)? }))
    }

    /// The empty cells, in reading order.
    pub fn empty_cells(&self) -> impl Iterator<Item = Cell> + Clone {
        self.size.cells().filter(|&cell| self.get(cell).is_none())
    }

    /// Whether no cell is empty.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.exponents().iter().fold(true, |full, &e| full & (e != 0))
    }

    /// The largest tile, if there is any.
    #[inline]
    pub fn max_tile(&self) -> Option<Tile> {
        let largest = self.cells.iter().fold(0, |largest, &e| largest.max(e));
        (largest != 0).then_some(Tile(largest))
    }

    /// The sum of the tiles' values.
    pub fn tile_sum(&self) -> u64 {
        self.exponents().iter().map(|&e| value(e)).sum()
    }

    /// The score of a game that reached this board from 2s alone. Each 4 that was spawned, and not
    /// merged from two 2s, takes 4 off it.
    #[inline]
    pub fn score_ceiling(&self) -> u64 {
        self.exponents().iter().map(|&e| u64::from(e.saturating_sub(1)) << e).sum()
    }

    /// The cells, in reading order, in which `other` has something else.
    pub fn differences(&self, other: &Self) -> impl Iterator<Item = Cell> + Clone {
        self.size.cells().filter(|&cell| self.get(cell) != other.get(cell))
    }

    /// The new tile of `later`, if that is this board with one more tile.
    #[inline]
    pub fn spawn_in(&self, later: &Self) -> Option<Spawn> {
        let pairs = || self.cells.iter().zip(&later.cells);
        if self.size != later.size || pairs().map(|(a, b)| u8::from(a != b)).sum::<u8>() != 1 {
            return None;
        }
        let index = pairs().position(|(&was, &is)| was == 0 && is != 0)?;
        Some(Spawn { cell: self.size.cell(index), tile: Tile(later.cells[index]) })
    }

    /// The board with rows and columns swapped.
    pub fn transposed(&self) -> Self {
        self.rearranged(self.size.transposed(), |cell| Cell { row: cell.col, col: cell.row })
    }

    /// The board with left and right swapped.
    pub fn mirrored(&self) -> Self {
        let last = self.size.cols() as u8 - 1;
        self.rearranged(self.size, |cell| Cell { col: last - cell.col, ..cell })
    }

    fn rearranged(&self, size: Size, place: impl Fn(Cell) -> Cell) -> Self {
        let mut board = Self::empty(size);
        for found in self.tiles() {
            board.set(place(found.cell), Some(found.tile));
        }
        board
    }
}

fn value(exponent: u8) -> u64 {
    (1 << exponent) & !1
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for cell in self.size.cells() {
            match (cell.row, cell.col) {
                (0, 0) => {}
                (_, 0) => f.write_str(" / ")?,
                _ => f.write_str(" ")?,
            }
            match self.get(cell) {
                Some(tile) => write!(f, "{tile}")?,
                None => f.write_str(".")?,
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Board({self})")
    }
}

impl FromStr for Board {
    type Err = ValueError;

    /// Reads rows separated by `/`, `;` or line breaks, of cells separated by spaces or commas.
    /// An empty cell is `.`, `-`, `_` or `0`.
    fn from_str(text: &str) -> Result<Self, ValueError> {
        let cell = |word: &str| match word {
            "." | "-" | "_" => Ok(0),
            _ => word.parse().map_err(|_| ValueError::text(word, "a tile, or . for an empty cell")),
        };
        // One more than any board has is enough to refuse the text.
        let row = |line: &str| {
            let words = line.split(|c: char| c.is_whitespace() || c == ',');
            words.filter(|word| !word.is_empty()).take(65).map(cell).collect()
        };
        let lines = text.split(['/', ';', '\n']).filter(|line| !line.trim().is_empty());
        Self::from_rows(&lines.take(65).map(row).collect::<Result<Vec<Vec<u64>>, _>>()?)
    }
}
