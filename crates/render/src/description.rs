//! A diagram in sentences, for those who cannot see its picture.

use tileproof_core::Cell;

use crate::diagram::Diagram;
use crate::grid::TileGrid;
use crate::panel::{Mark, Panel, neighbour};

/// Of more boards, only the first and the last are described.
const MOST_BOARDS: usize = 8;

impl Diagram {
    /// The diagram in sentences, for use as alt text.
    pub fn description(&self) -> String {
        if let Some(alt) = &self.alt {
            return alt.clone();
        }
        let count = self.panels.len();
        let subject = if self.is_rows() { "row" } else { "board" };
        let mut text = match count {
            1 => format!("A 2048 {subject}."),
            _ => format!("A 2048 diagram with {count} {subject}s."),
        };
        let step = if count > MOST_BOARDS { count - 1 } else { 1 };
        let described: Vec<&Panel> = self.panels.iter().step_by(step).collect();
        let share_marks = described.windows(2).all(|pair| marks(pair[0]) == marks(pair[1]));
        for (index, panel) in described.iter().enumerate() {
            text += &match (panel.title.as_str(), panel.direction) {
                ("", _) if count == 1 => " Here".into(),
                ("", _) => format!(" In {subject} {}", index * step + 1),
                ("start", _) => " At the start".into(),
                (title, Some(direction)) if title == direction.name() => {
                    format!(" After a move {title}")
                }
                (title, _) => format!(" In \"{title}\""),
            };
            text += &format!(", {}.", tiles(&panel.grid));
            if !share_marks || index + 1 == described.len() {
                text += &marks(panel);
            }
        }
        [text, self.caption.clone()].join(" ").trim_end().into()
    }
}

fn tiles(grid: &TileGrid) -> String {
    let word = |cell| match grid.get(cell) {
        Some(tile) => tile.to_string(),
        None if grid.is_unknown(cell) => "any tile".into(),
        None => "empty".into(),
    };
    let line = |mut words: Vec<String>| {
        if words.iter().all(|word| word == "empty") {
            words.truncate(1);
        }
        words.join(", ")
    };
    match (grid.rows(), grid.cols()) {
        (1, _) => format!("the row is {}", line(grid.cells().map(word).collect())),
        (_, 1) => format!("the column is {}", line(grid.cells().map(word).collect())),
        (rows, _) => {
            let row =
                |row| format!("row {} is {}", row + 1, line(grid.row(row).map(word).collect()));
            Vec::from_iter((0..rows).map(row)).join("; ")
        }
    }
}

/// A sentence for the highlighted cells and one for each path, each after a space.
fn marks(panel: &Panel) -> String {
    let place = |cell: Cell| format!("row {}, column {}", cell.row + 1, cell.col + 1);
    let highlighted = panel.grid.cells().filter(|&cell| panel.has_mark(cell, Mark::Chosen));
    let mut text = match Vec::from_iter(highlighted.map(place)).as_slice() {
        [] => String::new(),
        [cell] => format!(" The cell at {cell} is highlighted."),
        cells => format!(" These cells are highlighted: {}.", cells.join("; ")),
    };
    for path in
        panel.arrows.chunk_by(|&(from, direction), &(next, _)| neighbour(from, direction) == next)
    {
        let steps = Vec::from_iter(path.iter().map(|(_, direction)| direction.name())).join(", ");
        text += &format!(" A path starts at {} and goes {steps}.", place(path[0].0));
    }
    text
}
