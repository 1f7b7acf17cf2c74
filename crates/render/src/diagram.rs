use tileproof_core::{Cell, Direction};
use unicode_width::UnicodeWidthStr;

use crate::grid::TileGrid;
use crate::palette::Theme;
use crate::panel::{MAX_TITLE, Panel, printable};

const MAX_CAPTION: usize = 1_000;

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
    pub(crate) caption: String,
    pub(crate) theme: Theme,
    pub(crate) has_legend: bool,
    pub(crate) alt: Option<String>,
}

/// Something that cannot be added to a diagram.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DiagramError {
    /// A board has no such cell.
    #[error("found {cell}, expected a row from 0 to {} and a column from 0 to {}", .last.row, .last.col)]
    OffBoard {
        /// The cell asked for.
        cell: Cell,
        /// The board's bottom right cell.
        last: Cell,
    },
    /// A path has one cell, or a leg that is not straight.
    #[error("expected two or more cells, each in the row or the column of the one before it")]
    Path,
    /// There is not one label for each board.
    #[error("found {found}, expected {expected}: one for each board")]
    Labels {
        /// The labels given.
        found: usize,
        /// The boards.
        expected: usize,
    },
    /// A label or caption has more characters than this.
    #[error("expected at most {0} characters")]
    TooLong(usize),
}

impl Diagram {
    /// A diagram of `panels`, in order.
    pub fn new(panels: impl IntoIterator<Item = Panel>) -> Self {
        let panels = panels.into_iter().collect();
        Self {
            panels,
            columns: None,
            caption: String::new(),
            theme: Theme::default(),
            has_legend: true,
            alt: None,
        }
    }

    /// One board, with no title.
    pub fn board(board: impl Into<TileGrid>) -> Self {
        Self::new([Panel::new(board)])
    }

    /// `start`, and what each of `moves` makes of it in turn. No tile spawns.
    pub fn slides(start: TileGrid, moves: impl IntoIterator<Item = Direction>) -> Self {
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

    /// Sets the colours of pictures and of boxed boards.
    #[must_use]
    pub fn theme(self, theme: Theme) -> Self {
        Self { theme, ..self }
    }

    /// Sets whether a picture explains its frames for merged and new tiles, as it does by default.
    #[must_use]
    pub fn legend(self, has_legend: bool) -> Self {
        Self { has_legend, ..self }
    }

    /// Sets the [description](Self::description), in place of the automatic one.
    #[must_use]
    pub fn alt(self, text: &str) -> Self {
        Self { alt: Some(printable(text)), ..self }
    }

    /// Puts plain text under the diagram.
    pub fn caption(self, caption: &str) -> Result<Self, DiagramError> {
        Ok(Self { caption: one_line(caption, MAX_CAPTION)?, ..self })
    }

    /// Gives each board a title of plain text, in place of the one that it has.
    pub fn labels(mut self, labels: &[impl AsRef<str>]) -> Result<Self, DiagramError> {
        if labels.len() != self.panels.len() {
            return Err(DiagramError::Labels { found: labels.len(), expected: self.panels.len() });
        }
        for (panel, label) in self.panels.iter_mut().zip(labels) {
            panel.title = one_line(label.as_ref(), MAX_TITLE)?;
        }
        Ok(self)
    }

    /// Points out `cells` on every board, as [`Panel::mark`] does.
    pub fn highlight(self, cells: &[Cell]) -> Result<Self, DiagramError> {
        self.check_cells(cells)?;
        let marked = |panel: Panel| panel.mark(cells.iter().copied());
        Ok(Self { panels: self.panels.into_iter().map(marked).collect(), ..self })
    }

    /// Draws arrows on every board, in straight lines from each of `corners` to the next.
    pub fn path(mut self, corners: &[Cell]) -> Result<Self, DiagramError> {
        self.check_cells(corners)?;
        let mut arrows = Vec::new();
        for leg in corners.windows(2) {
            let from = leg[0];
            let to = leg[1];
            let along_row = |col, direction| (Cell { col, ..from }, direction);
            let along_column = |row, direction| (Cell { row, ..from }, direction);
            if (from.row == to.row) == (from.col == to.col) {
                return Err(DiagramError::Path);
            }
            // Of these four ranges, three are empty.
            arrows.extend((from.col..to.col).map(|col| along_row(col, Direction::Right)));
            arrows.extend((to.col..from.col).map(|col| along_row(col + 1, Direction::Left)));
            arrows.extend((from.row..to.row).map(|row| along_column(row, Direction::Down)));
            arrows.extend((to.row..from.row).map(|row| along_column(row + 1, Direction::Up)));
        }
        if arrows.is_empty() {
            return Err(DiagramError::Path);
        }
        for panel in &mut self.panels {
            for arrow in &arrows {
                if !panel.arrows.contains(arrow) {
                    panel.arrows.push(*arrow);
                }
            }
        }
        Ok(self)
    }

    fn check_cells(&self, cells: &[Cell]) -> Result<(), DiagramError> {
        for Panel { grid, .. } in &self.panels {
            if let Some(&cell) = cells.iter().find(|&&cell| !grid.contains(cell)) {
                let last = Cell { row: grid.rows() as u8 - 1, col: grid.cols() as u8 - 1 };
                return Err(DiagramError::OffBoard { cell, last });
            }
        }
        Ok(())
    }

    /// Whether every panel is a single row. Those are stacked, with their titles on the left.
    pub(crate) fn is_rows(&self) -> bool {
        self.panels.iter().all(|panel| panel.grid.rows() == 1)
    }

    /// The length of the longest cell as text.
    pub(crate) fn label_width(&self) -> usize {
        let labels = self.panels.iter().flat_map(|p| p.grid.cells().map(|cell| p.label(cell)));
        labels.map(|label| label.width()).max().unwrap_or(0)
    }

    /// The width of the longest title on a screen.
    pub(crate) fn title_width(&self) -> usize {
        self.panels.iter().map(|panel| panel.title.width()).max().unwrap_or(0)
    }
}

fn one_line(text: &str, most: usize) -> Result<String, DiagramError> {
    if text.chars().count() > most {
        return Err(DiagramError::TooLong(most));
    }
    Ok(printable(text).trim().into())
}
