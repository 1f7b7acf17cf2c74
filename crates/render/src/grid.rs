use std::{fmt, str::FromStr};

use tileproof_core::{Board, Cell, Direction, Motion, Tile, ValueError};

use crate::printed;

/// What a panel shows: a board, or a single row or column of one.
///
/// As text it is written like a [`Board`]: `2 2 2 .` is a row and `2 / 2 / 2 / .` a column. `?` or
/// `x` stands for any tile. A list is read as Python or JSON prints it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileGrid {
    /// A board has at least two rows and columns, so a single one lies beside an empty one.
    board: Board,
    rows: u8,
    cols: u8,
    /// A bit for each cell, in reading order, that holds any tile. In `board` it is empty.
    unknown: u64,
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

impl TileGrid {
    /// Whether there is room to slide in `direction`: a single row has none for up and down.
    pub fn has_room(&self, direction: Direction) -> bool {
        match direction {
            Direction::Up | Direction::Down => self.rows > 1,
            Direction::Left | Direction::Right => self.cols > 1,
        }
    }

    /// Whether no cell stands for any tile.
    pub fn is_definite(&self) -> bool {
        self.unknown == 0
    }

    /// Whether a slide in `direction` does the same to the known tiles, whatever the others are.
    pub(crate) fn is_predictable(&self, direction: Direction) -> bool {
        let line = |cell: Cell| match direction {
            Direction::Up | Direction::Down => cell.col,
            Direction::Left | Direction::Right => cell.row,
        };
        let mut unknown = self.cells().filter(|&cell| self.is_unknown(cell));
        unknown.all(|cell| self.board.tiles().all(|known| line(known.cell) != line(cell)))
    }

    /// The board, if this is a whole and definite one.
    pub fn board(&self) -> Option<Board> {
        (self.rows > 1 && self.cols > 1 && self.is_definite()).then_some(self.board)
    }

    pub(crate) fn contains(&self, cell: Cell) -> bool {
        cell.row < self.rows && cell.col < self.cols
    }

    pub(crate) fn is_unknown(&self, cell: Cell) -> bool {
        self.contains(cell) && self.unknown & self.bit(cell) != 0
    }

    fn bit(&self, cell: Cell) -> u64 {
        1 << (cell.row * self.cols + cell.col)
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

    /// The number in `cell`, `?` for any tile, or `.` if it is empty.
    pub(crate) fn label(&self, cell: Cell) -> String {
        match self.get(cell) {
            Some(tile) => tile.to_string(),
            None if self.is_unknown(cell) => "?".into(),
            None => ".".into(),
        }
    }

    /// The grid after a slide. Unknown tiles move to the wall, and do not merge.
    pub(crate) fn slide(&self, direction: Direction) -> Self {
        if !self.can_slide(direction) {
            return *self;
        }
        let mut stand_ins = self.board;
        for cell in self.cells() {
            // No two cells of a row or of a column get the same tile.
            let stand_in = Tile::from_exponent(1 + cell.row + cell.col).ok();
            stand_ins.set(cell, stand_in.filter(|_| self.is_unknown(cell)));
        }
        let stand_ins = stand_ins.slide(direction).board;
        let unknown = stand_ins.tiles().map(|tile| self.bit(tile.cell)).sum();
        Self { board: self.board.slide(direction).board, unknown, ..*self }
    }

    pub(crate) fn motions(&self, direction: Direction) -> Vec<Motion> {
        if self.can_slide(direction) { self.board.motions(direction) } else { Vec::new() }
    }

    pub(crate) fn points(&self, direction: Direction) -> u64 {
        if self.can_slide(direction) { self.board.slide(direction).points } else { 0 }
    }

    fn can_slide(&self, direction: Direction) -> bool {
        self.has_room(direction) && self.is_predictable(direction)
    }
}

impl From<Board> for TileGrid {
    fn from(board: Board) -> Self {
        Self { board, rows: board.size().rows() as u8, cols: board.size().cols() as u8, unknown: 0 }
    }
}

impl From<&Board> for TileGrid {
    fn from(board: &Board) -> Self {
        (*board).into()
    }
}

impl FromStr for TileGrid {
    type Err = GridError;

    fn from_str(text: &str) -> Result<Self, GridError> {
        let listed = printed::as_rows(text);
        let text = listed.as_deref().unwrap_or(text);
        let is_boundary = |c: char| c.is_whitespace() || "/;,".contains(c);
        let mut known = String::new();
        let mut cells = 0;
        let mut unknown = 0;
        for piece in text.split_inclusive(is_boundary) {
            let word = piece.trim_end_matches(is_boundary);
            if matches!(word, "?" | "x" | "X") {
                unknown |= 1u64.unbounded_shl(cells as u32);
                known += &piece.replace(word, ".");
            } else {
                known += piece;
            }
            cells += usize::from(!word.is_empty());
        }
        let rows = known.split(['/', ';', '\n']).filter(|row| !row.trim().is_empty()).count();
        if rows > 1 && rows != cells {
            return Ok(Self { unknown, ..known.parse::<Board>()?.into() });
        }
        if !(2..=8).contains(&cells) {
            return Err(GridError::Length(cells));
        }
        let line = known.replace(is_boundary, " ");
        let board: Board = format!("{line} / {}", ". ".repeat(cells)).parse()?;
        Ok(match rows {
            1 => Self { board, rows: 1, cols: cells as u8, unknown },
            _ => Self { board: board.transposed(), rows: cells as u8, cols: 1, unknown },
        })
    }
}

impl fmt::Display for TileGrid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |row| self.row(row).map(|cell| self.label(cell)).collect::<Vec<_>>().join(" ");
        f.write_str(&(0..self.rows()).map(row).collect::<Vec<_>>().join(" / "))
    }
}
