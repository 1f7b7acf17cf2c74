//! Box-drawn boards for terminals.

use tileproof_core::Cell;

use super::layout::TextBlock;
use crate::diagram::Diagram;
use crate::palette::{Rgb, Theme};
use crate::panel::Panel;

/// The colours that a terminal can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Colors {
    /// No escape codes at all.
    None,
    /// The 256 colours of xterm.
    Indexed,
    /// 24-bit colour.
    Rgb,
}

impl Diagram {
    /// Boards drawn with Unicode box characters, and tiles coloured with ANSI escape codes.
    pub fn boxed(&self, colors: Colors) -> String {
        let width = self.label_width().max(4) + 2;
        self.lay_out(|panel| {
            let cols = panel.grid.cols();
            let rule = |[left, joint, right]: [&str; 3]| {
                [left, &vec!["─".repeat(width); cols].join(joint), right].concat()
            };
            let mut lines = Vec::new();
            for row in 0..panel.grid.rows() {
                lines.push(rule(if row == 0 {
                    ["┌", "┬", "┐"]
                } else {
                    ["├", "┼", "┤"]
                }));
                let cells =
                    panel.grid.row(row).map(|cell| painted(panel, cell, width, self.theme, colors));
                lines.push(cells.fold("│".to_owned(), |line, cell| line + &cell + "│"));
            }
            lines.push(rule(["└", "┴", "┘"]));
            TextBlock { lines, width: cols * (width + 1) + 1 }
        })
    }
}

fn painted(panel: &Panel, cell: Cell, width: usize, theme: Theme, colors: Colors) -> String {
    let label = format!("{:^width$}", panel.label(cell).trim_start_matches('.'));
    let color = |color @ Rgb(red, green, blue)| match colors {
        Colors::Rgb => format!("2;{red};{green};{blue}"),
        _ => format!("5;{}", color.indexed()),
    };
    match panel.grid.get(cell) {
        Some(tile) if colors != Colors::None => {
            let ink = color(theme.ink(tile));
            let fill = color(theme.fill(tile));
            format!("\x1b[1;38;{ink};48;{fill}m{label}\x1b[0m")
        }
        _ => label,
    }
}
