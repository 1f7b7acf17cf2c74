//! Diagrams in Markdown's own syntax.

use crate::diagram::Mark;
use crate::{Diagram, Panel};

impl Diagram {
    /// Markdown tables: one for each board, or one for all the lines of a row diagram. Merged and
    /// marked tiles are bold, and new tiles italic.
    pub fn table(&self) -> String {
        if self.is_rows() && self.title_width() > 0 {
            let titled = |panel: &Panel| [vec![escape(&panel.title)], cells(panel, 0)].concat();
            return table(self.panels.iter().map(titled).collect());
        }
        let board = |panel: &Panel| {
            let rows = table((0..panel.grid.rows()).map(|row| cells(panel, row)).collect());
            match panel.title.trim() {
                "" => rows,
                title => format!("**{}**\n\n{rows}", escape(title)),
            }
        };
        self.panels.iter().map(board).collect::<Vec<_>>().join("\n")
    }
}

/// A Markdown image with the text `alt`, for a relative `path` with `/` between its parts.
pub fn image_link(alt: &str, path: &str) -> String {
    let encode = |c: char| match c {
        '-' | '.' | '_' | '~' | '/' => c.into(),
        _ if c.is_ascii() && !c.is_ascii_alphanumeric() => format!("%{:02X}", u32::from(c)),
        _ => String::from(c),
    };
    format!("![{}]({})", escape(alt), path.chars().map(encode).collect::<String>())
}

fn cells(panel: &Panel, row: usize) -> Vec<String> {
    let cell = |cell| {
        let emphasis = match panel.mark_at(cell) {
            Some(Mark::Spawned) => "*",
            Some(_) => "**",
            None => "",
        };
        [emphasis, &panel.grid.label(cell), emphasis].concat()
    };
    panel.grid.row(row).map(cell).collect()
}

/// A table under an empty header, since Markdown has no table without one.
fn table(rows: Vec<Vec<String>>) -> String {
    let cols = rows.iter().map(Vec::len).max().unwrap_or(0);
    let width = rows.iter().flatten().map(|cell| cell.chars().count()).fold(3, usize::max);
    let header = [Vec::new(), vec![format!(":{}:", "-".repeat(width - 2)); cols]];
    let line = |row: &Vec<String>| {
        let cell = |col| format!("| {:width$} ", row.get(col).map_or("", String::as_str));
        (0..cols).map(cell).collect::<String>() + "|\n"
    };
    header.iter().chain(&rows).map(line).collect()
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if "\\`*_[]<>|&~$".contains(c) {
            escaped.push('\\');
        }
        escaped.push(if c.is_control() { ' ' } else { c });
    }
    escaped
}
