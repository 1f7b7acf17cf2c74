use std::{fmt, str::FromStr};

use tileproof_core::{Board, Cell, Direction, Motion, Tile, ValueError};

/// What a panel shows: a board, or a single row or column of one.
///
/// As text it is written like a [`Board`]: `2 2 2 .` is a row and `2 / 2 / 2 / .` a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    /// A board has at least two rows and columns, so a single one lies beside an empty one.
    board: Board,
    rows: u8,
    cols: u8,
}

/// Text that is not a board, a row or a column.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// A single row or column has this many cells.
    #[error("found {0} cell{s}, expected a row of 2 to 8, or rows separated by \"/\"", s = if *.0 == 1 { "" } else { "s" })]
    Length(usize),
    /// A cell or the board's shape is wrong.
    #[error(transparent)]
    Board(#[from] ValueError),
}

impl Grid {
    /// Whether there is room to slide in `direction`: a single row has none for up and down.
    pub fn has_room(&self, direction: Direction) -> bool {
        match direction {
            Direction::Up | Direction::Down => self.rows > 1,
            Direction::Left | Direction::Right => self.cols > 1,
        }
    }

    pub(crate) fn rows(&self) -> usize {
        self.rows.into()
    }

    pub(crate) fn cols(&self) -> usize {
        self.cols.into()
    }

    pub(crate) fn get(&self, cell: Cell) -> Option<Tile> {
        self.board.get(cell)
    }

    /// The cells of one row, from the left.
    pub(crate) fn row(&self, row: usize) -> impl Iterator<Item = Cell> + use<> {
        (0..self.cols).map(move |col| Cell { row: row as u8, col })
    }

    /// Every cell, in reading order.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> {
        (0..self.rows()).flat_map(|row| self.row(row))
    }

    /// The number in `cell`, or `.` if it is empty.
    pub(crate) fn label(&self, cell: Cell) -> String {
        self.get(cell).map_or(".".into(), |tile| tile.to_string())
    }

    pub(crate) fn slide(&self, direction: Direction) -> Self {
        if self.has_room(direction) {
            Self { board: self.board.slide(direction).board, ..*self }
        } else {
            *self
        }
    }

    pub(crate) fn motions(&self, direction: Direction) -> Vec<Motion> {
        if self.has_room(direction) { self.board.motions(direction) } else { Vec::new() }
    }
}

impl From<Board> for Grid {
    fn from(board: Board) -> Self {
        Self { board, rows: board.size().rows() as u8, cols: board.size().cols() as u8 }
    }
}

impl From<&Board> for Grid {
    fn from(board: &Board) -> Self {
        (*board).into()
    }
}

impl FromStr for Grid {
    type Err = GridError;

    fn from_str(text: &str) -> Result<Self, GridError> {
        let words = text.split(|c: char| c.is_whitespace() || "/;,".contains(c));
        let words = words.filter(|word| !word.is_empty());
        let cells = words.clone().count();
        let rows = text.split(['/', ';', '\n']).filter(|row| !row.trim().is_empty()).count();
        if rows > 1 && rows != cells {
            return Ok(text.parse::<Board>()?.into());
        }
        if !(2..=8).contains(&cells) {
            return Err(GridError::Length(cells));
        }
        let line = words.collect::<Vec<_>>().join(" ");
        let board: Board = format!("{line} / {}", ". ".repeat(cells)).parse()?;
        Ok(match rows {
            1 => Self { board, rows: 1, cols: cells as u8 },
            _ => Self { board: board.transposed(), rows: cells as u8, cols: 1 },
        })
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |row| self.row(row).map(|cell| self.label(cell)).collect::<Vec<_>>().join(" ");
        f.write_str(&(0..self.rows()).map(row).collect::<Vec<_>>().join(" / "))
    }
}
