use tileproof_core::{Cell, Direction};

use crate::grid::TileGrid;

pub(crate) const MAX_TITLE: usize = 200;

/// Why a cell stands out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Merged,
    Spawned,
    Chosen,
}

/// One board of a diagram, with its title and marked cells.
#[derive(Clone, Debug)]
pub struct Panel {
    pub(crate) grid: TileGrid,
    pub(crate) title: String,
    /// The move that led here.
    pub(crate) direction: Option<Direction>,
    /// Whether that move does not count, so that the board is as it was.
    pub(crate) is_no_op: bool,
    marks: Vec<(Cell, Mark)>,
    /// The steps of paths: each leads from a cell to its neighbour.
    pub(crate) arrows: Vec<(Cell, Direction)>,
}

impl Panel {
    /// A board with no title and no marks.
    pub fn new(board: impl Into<TileGrid>) -> Self {
        Self {
            grid: board.into(),
            title: String::new(),
            direction: None,
            is_no_op: false,
            marks: Vec::new(),
            arrows: Vec::new(),
        }
    }

    /// The board `after` a move, titled with its direction. Pictures show an arrow, and mark the
    /// merged tiles and any that the slide does not account for: the spawn.
    pub fn moved(
        before: impl Into<TileGrid>,
        direction: Direction,
        after: impl Into<TileGrid>,
    ) -> Self {
        let before = before.into();
        let grid = after.into();
        let slid = before.slide(direction);
        let merged = before.motions(direction).into_iter().filter(|motion| motion.merged);
        let spawned = grid.cells().filter(|&c| slid.get(c).is_none() && grid.get(c).is_some());
        let marks = merged
            .map(|motion| (motion.to, Mark::Merged))
            .chain(spawned.map(|cell| (cell, Mark::Spawned)))
            .collect();
        Self {
            title: direction.name().into(),
            direction: Some(direction),
            marks,
            ..Self::new(grid)
        }
    }

    /// Sets the title, which is one line of plain text: control characters become spaces, and it
    /// is cut at 200 characters.
    #[must_use]
    pub fn title(self, title: impl AsRef<str>) -> Self {
        let title: String = title.as_ref().chars().take(MAX_TITLE).collect();
        Self { title: printable(&title), ..self }
    }

    /// Points out `cells`: with a `*` in text, and with a frame in pictures.
    #[must_use]
    pub fn mark(mut self, cells: impl IntoIterator<Item = Cell>) -> Self {
        for cell in cells {
            if !self.has_mark(cell, Mark::Chosen) {
                self.marks.push((cell, Mark::Chosen));
            }
        }
        self
    }

    /// The last mark given to `cell`.
    pub(crate) fn mark_at(&self, cell: Cell) -> Option<Mark> {
        self.marks.iter().rfind(|(marked, _)| *marked == cell).map(|&(_, mark)| mark)
    }

    pub(crate) fn has_mark(&self, cell: Cell, mark: Mark) -> bool {
        self.marks.contains(&(cell, mark))
    }

    /// The arrows that leave `cell`, as text.
    pub(crate) fn arrows_at(&self, cell: Cell) -> String {
        let leaving = self.arrows.iter().filter(|(from, _)| *from == cell);
        let arrow = |&(_, direction): &(Cell, Direction)| match direction {
            Direction::Up => '↑',
            Direction::Right => '→',
            Direction::Down => '↓',
            Direction::Left => '←',
        };
        leaving.map(arrow).collect()
    }

    /// The cell as text, with a `*` if it was pointed out, and its arrows.
    pub(crate) fn label(&self, cell: Cell) -> String {
        let star = if self.mark_at(cell) == Some(Mark::Chosen) { "*" } else { "" };
        self.grid.label(cell) + star + &self.arrows_at(cell)
    }
}

/// `text` as one line that a terminal and XML can hold.
pub(crate) fn printable(text: &str) -> String {
    let breaks_it = |c: char| c.is_control() || "\u{2028}\u{2029}\u{fffe}\u{ffff}".contains(c);
    text.replace(breaks_it, " ")
}

/// The cell that an arrow of a path leads to.
pub(crate) fn neighbour(cell: Cell, direction: Direction) -> Cell {
    match direction {
        Direction::Up => Cell { row: cell.row - 1, ..cell },
        Direction::Down => Cell { row: cell.row + 1, ..cell },
        Direction::Left => Cell { col: cell.col - 1, ..cell },
        Direction::Right => Cell { col: cell.col + 1, ..cell },
    }
}
