use tileproof_core::{Cell, Direction};

use crate::Grid;

const MAX_TITLE: usize = 200;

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
    pub(crate) grid: Grid,
    pub(crate) title: String,
    /// The move that led here.
    pub(crate) direction: Option<Direction>,
    marks: Vec<(Cell, Mark)>,
}

impl Panel {
    /// A board with no title and no marks.
    pub fn new(board: impl Into<Grid>) -> Self {
        Self { grid: board.into(), title: String::new(), direction: None, marks: Vec::new() }
    }

    /// The board `after` a move, titled with its direction. Pictures show an arrow, and mark the
    /// merged tiles and any that the slide does not account for: the spawn.
    pub fn moved(before: impl Into<Grid>, direction: Direction, after: impl Into<Grid>) -> Self {
        let (before, grid) = (before.into(), after.into());
        let slid = before.slide(direction);
        let merged = before.motions(direction).into_iter().filter(|motion| motion.merged);
        let spawned = grid.cells().filter(|&c| slid.get(c).is_none() && grid.get(c).is_some());
        let marks = merged
            .map(|motion| (motion.to, Mark::Merged))
            .chain(spawned.map(|cell| (cell, Mark::Spawned)))
            .collect();
        Self { grid, title: direction.name().into(), direction: Some(direction), marks }
    }

    /// Sets the title, which is one line of plain text: control characters become spaces, and it
    /// is cut at 200 characters.
    #[must_use]
    pub fn title(self, title: impl AsRef<str>) -> Self {
        let unprintable = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        let title: String = title.as_ref().chars().take(MAX_TITLE).collect();
        Self { title: title.replace(unprintable, " "), ..self }
    }

    /// Points out `cells`: with a `*` in text, and with a frame in pictures.
    #[must_use]
    pub fn mark(mut self, cells: impl IntoIterator<Item = Cell>) -> Self {
        self.marks.extend(cells.into_iter().map(|cell| (cell, Mark::Chosen)));
        self
    }

    /// The last mark given to `cell`.
    pub(crate) fn mark_at(&self, cell: Cell) -> Option<Mark> {
        self.marks.iter().rfind(|(marked, _)| *marked == cell).map(|&(_, mark)| mark)
    }

    /// The cell as text, with a `*` if it was pointed out.
    pub(crate) fn label(&self, cell: Cell) -> String {
        let star = if self.mark_at(cell) == Some(Mark::Chosen) { "*" } else { "" };
        self.grid.label(cell) + star
    }
}

/// Boards to be drawn together.
///
/// ```
/// use tileproof_core::{Board, Cell};
/// use tileproof_render::{Diagram, Panel};
///
/// let (expected, logged): (Board, Board) = ("4 4 / . .".parse()?, "8 4 / . .".parse()?);
/// let diagram = Diagram::new([
///     Panel::new(expected).title("expected"),
///     Panel::new(logged).title("logged").mark([Cell { row: 0, col: 0 }]),
/// ]);
/// assert_eq!(
///     diagram.columns(2).ascii(),
///     "  expected      logged\n  4    4        8*   4\n  .    .        .    .\n"
/// );
/// # Ok::<(), tileproof_core::ValueError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Diagram {
    pub(crate) panels: Vec<Panel>,
    pub(crate) columns: Option<usize>,
}

impl Diagram {
    /// A diagram of `panels`, in order.
    pub fn new(panels: impl IntoIterator<Item = Panel>) -> Self {
        Self { panels: panels.into_iter().collect(), columns: None }
    }

    /// One board, with no title.
    pub fn board(board: impl Into<Grid>) -> Self {
        Self::new([Panel::new(board)])
    }

    /// `start`, and what each of `moves` makes of it in turn. No tile spawns.
    pub fn slides(start: Grid, moves: impl IntoIterator<Item = Direction>) -> Self {
        let later = moves.into_iter().scan(start, |grid, direction| {
            let before = std::mem::replace(grid, grid.slide(direction));
            Some(Panel::moved(before, direction, *grid))
        });
        Self::new([Panel::new(start).title("start")].into_iter().chain(later))
    }

    /// Puts up to `columns` boards side by side. Without it, text has one and pictures have four.
    #[must_use]
    pub fn columns(self, columns: usize) -> Self {
        Self { columns: Some(columns.max(1)), ..self }
    }

    /// The diagram in one line of words, for those who cannot see the picture. Of more than eight
    /// boards, it gives the first and the last.
    pub fn description(&self) -> String {
        let describe = |panel: &Panel| match panel.title.as_str() {
            "" => panel.grid.to_string(),
            title => format!("{title}: {}", panel.grid),
        };
        let parts = match self.panels.as_slice() {
            [first, between @ .., last] if between.len() > 6 => {
                vec![describe(first), format!("{} boards between", between.len()), describe(last)]
            }
            panels => panels.iter().map(describe).collect(),
        };
        let subject = if self.is_rows() { "row" } else { "board" };
        format!("2048 {subject}, {}", parts.join("; "))
    }

    /// Whether every panel is a single row. Those are stacked, with their titles on the left.
    pub(crate) fn is_rows(&self) -> bool {
        self.panels.iter().all(|panel| panel.grid.rows() == 1)
    }

    /// The length of the longest cell as text.
    pub(crate) fn label_width(&self) -> usize {
        let labels = self.panels.iter().flat_map(|p| p.grid.cells().map(|cell| p.label(cell)));
        labels.map(|label| label.len()).max().unwrap_or(0)
    }

    /// The number of characters in the longest title.
    pub(crate) fn title_width(&self) -> usize {
        self.panels.iter().map(|panel| panel.title.chars().count()).max().unwrap_or(0)
    }
}
