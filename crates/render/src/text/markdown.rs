//! Tables in Markdown.

use unicode_width::UnicodeWidthStr;

use super::layout::pad;
use super::table::{Inline, Table, backslashed};
use crate::diagram::Diagram;

const INLINE: Inline = Inline { escape, bold: ["**", "**"], italic: ["*", "*"] };

/// Characters that Python-Markdown does not always leave alone after a backslash.
pub(crate) const ENTITIES: [(&str, &str); 5] =
    [("&", "&amp;"), ("<", "&lt;"), ("`", "&#96;"), ("~", "&#126;"), ("$", "&#36;")];

impl Diagram {
    /// Markdown tables: one for each board, or one for all the lines of a row diagram. Merged and
    /// marked tiles are bold, and new tiles italic.
    pub fn table(&self) -> String {
        let mut blocks = Vec::new();
        for Table { title, rows } in self.tables(&INLINE) {
            if !title.is_empty() {
                blocks.push(format!("**{title}**\n"));
            }
            blocks.push(table(&rows));
        }
        if !self.caption.is_empty() {
            blocks.push(format!("_{}_\n", escape(&self.caption)));
        }
        blocks.join("\n")
    }
}

/// A table under an empty header, since Markdown has no table without one.
fn table(rows: &[Vec<String>]) -> String {
    let cols = rows.first().map_or(0, Vec::len);
    let width = rows.iter().flatten().map(|cell| cell.width()).fold(3, usize::max);
    let header = [vec![String::new(); cols], vec![format!(":{}:", "-".repeat(width - 2)); cols]];
    let line = |row: &Vec<String>| {
        row.iter().map(|cell| format!("| {} ", pad(cell, width))).collect::<String>() + "|\n"
    };
    header.iter().chain(rows).map(line).collect()
}

/// `text` as text in CommonMark, MDX and Python-Markdown.
pub(crate) fn escape(text: &str) -> String {
    let text = backslashed(text, "\\*_[]{}>|");
    ENTITIES.iter().fold(text, |text, (character, entity)| text.replace(character, entity))
}
