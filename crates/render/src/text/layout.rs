//! Plain text, and the layout that all text styles share.

use unicode_width::UnicodeWidthStr;

use crate::diagram::Diagram;
use crate::panel::Panel;

const INDENT: &str = "  ";
const TITLE_WIDTH: usize = 8;
const CELL_WIDTH: usize = 5;
const BETWEEN_BOARDS: usize = 4;

/// A board drawn as lines that each take `width` columns on the screen.
pub(super) struct TextBlock {
    pub(super) lines: Vec<String>,
    pub(super) width: usize,
}

impl Diagram {
    /// Plain text: a two-space indent, cells padded to 5 (all wider when a tile needs it), `.` for
    /// an empty cell, and a line break after every line. A title stands above a board, and on the
    /// left of a single row.
    pub fn ascii(&self) -> String {
        let width = CELL_WIDTH.max(self.label_width() + 1);
        self.lay_out(|panel| {
            let cell = |cell| format!("{:width$}", panel.label(cell));
            let lines = (0..panel.grid.rows()).map(|row| panel.grid.row(row).map(cell).collect());
            TextBlock { lines: lines.collect(), width: width * panel.grid.cols() }
        })
    }

    pub(super) fn lay_out(&self, draw: impl Fn(&Panel) -> TextBlock) -> String {
        let mut text = self.lay_out_boards(draw);
        if !self.caption.is_empty() {
            text.push('\n');
            push_line(&mut text, &self.caption);
        }
        text
    }

    fn lay_out_boards(&self, draw: impl Fn(&Panel) -> TextBlock) -> String {
        let mut text = String::new();
        if self.is_rows() {
            let width = match self.title_width() {
                0 => 0,
                longest => TITLE_WIDTH.max(longest + 1),
            };
            for panel in &self.panels {
                let lines = draw(panel).lines;
                for (index, line) in lines.iter().enumerate() {
                    let title = if index == lines.len() / 2 { &panel.title } else { "" };
                    push_line(&mut text, &(pad(title, width) + line));
                }
            }
            return text;
        }
        let columns = self.columns.unwrap_or(1).min(self.panels.len()).max(1);
        let longest_title = |column| {
            let panels = self.panels.iter().skip(column).step_by(columns);
            panels.map(|panel| panel.title.width()).max().unwrap_or(0)
        };
        let title_widths: Vec<usize> = (0..columns).map(longest_title).collect();
        for panels in self.panels.chunks(columns) {
            if !text.is_empty() {
                text.push('\n');
            }
            for line in side_by_side(panels, &title_widths, &draw) {
                push_line(&mut text, &line);
            }
        }
        text
    }
}

fn side_by_side(
    panels: &[Panel],
    title_widths: &[usize],
    draw: impl Fn(&Panel) -> TextBlock,
) -> Vec<String> {
    let blocks: Vec<TextBlock> = panels.iter().map(draw).collect();
    let height = blocks.iter().map(|block| block.lines.len()).max().unwrap_or(0);
    let mut lines = vec![String::new(); 1 + height];
    for ((panel, block), &title_width) in panels.iter().zip(blocks).zip(title_widths) {
        let width = block.width.max(title_width) + BETWEEN_BOARDS;
        lines[0] += &pad(&panel.title, width);
        for (index, line) in lines[1..].iter_mut().enumerate() {
            *line += &match block.lines.get(index) {
                Some(drawn) => drawn.clone() + &pad("", width - block.width),
                None => pad("", width),
            };
        }
    }
    if lines[0].trim().is_empty() {
        lines.remove(0);
    }
    lines
}

pub(super) fn pad(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width.saturating_sub(text.width()))
}

fn push_line(text: &mut String, line: &str) {
    text.extend([INDENT, line.trim_end(), "\n"]);
}
