//! A diagram as tables, for any markup to write.

use crate::diagram::Diagram;
use crate::panel::{Mark, Panel};

/// How a markup writes the inside of a table's cell.
pub(crate) struct Inline {
    /// Keeps someone's text from being read as markup.
    pub(crate) escape: fn(&str) -> String,
    pub(crate) bold: [&'static str; 2],
    pub(crate) italic: [&'static str; 2],
}

/// A board, or all the lines of a row diagram, with its text in the markup.
pub(crate) struct Table {
    pub(crate) title: String,
    /// All of one length.
    pub(crate) rows: Vec<Vec<String>>,
}

impl Diagram {
    pub(crate) fn tables(&self, inline: &Inline) -> Vec<Table> {
        let title = |panel: &Panel| (inline.escape)(panel.title.trim());
        if self.is_rows() && self.title_width() > 0 {
            let longest = self.panels.iter().map(|panel| panel.grid.cols()).max().unwrap_or(0);
            let titled = |panel| {
                let mut row = [vec![title(panel)], cells(panel, 0, inline)].concat();
                row.resize(1 + longest, String::new());
                row
            };
            let rows = self.panels.iter().map(titled).collect();
            return vec![Table { title: String::new(), rows }];
        }
        let table = |panel: &Panel| {
            let rows = (0..panel.grid.rows()).map(|row| cells(panel, row, inline)).collect();
            Table { title: title(panel), rows }
        };
        self.panels.iter().map(table).collect()
    }
}

fn cells(panel: &Panel, row: usize, inline: &Inline) -> Vec<String> {
    let cell = |cell| {
        let [open, close] = match panel.mark_at(cell) {
            Some(Mark::Spawned) => inline.italic,
            Some(_) => inline.bold,
            None => ["", ""],
        };
        [open, &panel.grid.label(cell), &panel.arrows_at(cell), close].concat()
    };
    panel.grid.row(row).map(cell).collect()
}

/// `text` with a backslash before each of the `special` characters.
pub(crate) fn backslashed(text: &str, special: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if special.contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}
