//! Markers and diagrams in reStructuredText.

use std::ops::Range;

use crate::diagram::Diagram;
use crate::page::lines::indent;
use crate::page::markup::{Image, MarkerPlace, Markup, PageScanner, is_drawing};
use crate::text::table::{Inline, Table, backslashed};

const CODE_DIRECTIVES: [&str; 5] = ["code", "code-block", "sourcecode", "parsed-literal", "raw"];
const CODE: &str = ".. code-block:: text";
const TABLE: &str = ".. csv-table::";
const TABLE_CLASS: &str = "   :class: tileproof";
const INLINE: Inline = Inline { escape, bold: ["**", "**"], italic: ["*", "*"] };

#[derive(Default)]
pub(super) struct RstScanner {
    /// Lines that are indented further than this are code.
    code_past: Option<usize>,
    /// The indents at which a line would continue the text of the last one.
    continuing: Range<usize>,
}

impl PageScanner for RstScanner {
    fn place(&mut self, line: &str) -> MarkerPlace {
        let continuing = std::mem::take(&mut self.continuing);
        if line.trim().is_empty() {
            return MarkerPlace::Prose;
        }
        if self.code_past.is_some_and(|depth| indent(line) > depth) {
            return MarkerPlace::Code;
        }
        let text = without_bullet(line.trim());
        let column = line.trim_end().len() - text.len();
        let is_continued = continuing.contains(&indent(line));
        self.code_past = None;
        if let Some(markup) = text.strip_prefix(".. ").filter(|_| !is_continued) {
            if let Some((name, argument)) = markup.split_once("::")
                && !name.trim().contains(' ')
            {
                self.code_past = CODE_DIRECTIVES.contains(&name.trim()).then_some(column);
                if !argument.is_empty() {
                    self.continuing = column + 1..usize::MAX;
                }
            }
        } else {
            self.code_past = text.ends_with("::").then_some(column);
            let is_underline = text.chars().all(|c| c.is_ascii_punctuation());
            if !is_underline {
                self.continuing = column..column + 1;
            }
        }
        if is_continued { MarkerPlace::Unfit("a blank line before it") } else { MarkerPlace::Prose }
    }

    fn markup(&self) -> Box<dyn Markup> {
        Box::new(Rst)
    }

    fn is_fenced(&self) -> bool {
        false
    }
}

fn without_bullet(text: &str) -> &str {
    let is_number = |word: &str| word == "#" || word.parse::<u32>().is_ok();
    let is_bullet = |word: &str| {
        ["-", "*", "+"].contains(&word) || word.strip_suffix(['.', ')']).is_some_and(is_number)
    };
    text.split_once(' ').filter(|(word, _)| is_bullet(word)).map_or(text, |(_, rest)| rest.trim())
}

#[derive(Debug)]
struct Rst;

impl Markup for Rst {
    fn code(&self, text: &str) -> String {
        let lines: String = text.lines().flat_map(|line| [" ", line, "\n"]).collect();
        format!("\n{CODE}\n\n{lines}\n")
    }

    fn tables(&self, diagram: &Diagram) -> String {
        let mut rst = String::from("\n");
        for Table { title, rows } in diagram.tables(&INLINE) {
            rst += &format!("{TABLE} {title}\n{TABLE_CLASS}\n\n");
            for row in rows {
                let quoted = |cell: &String| format!("\"{}\"", cell.replace('"', "\"\""));
                rst += &format!("   {}\n", row.iter().map(quoted).collect::<Vec<_>>().join(", "));
            }
            rst.push('\n');
        }
        if !diagram.caption.is_empty() {
            rst += &format!("*{}*\n\n", escape(&diagram.caption));
        }
        rst
    }

    fn image(&self, image: &Image<'_>) -> String {
        let width = image.width.map(|width| format!("   :width: {width}px\n")).unwrap_or_default();
        let path = image.path.replace(' ', "\\ ");
        format!("\n.. image:: {path}\n   :alt: {}\n{width}\n", image.alt)
    }
}

/// At the start of a cell, almost any punctuation opens a list or a block.
fn escape(text: &str) -> String {
    backslashed(text, "\\`*_|:@.-+#()>=~^•‣⁃")
}

pub(super) fn wrote(content: &str) -> bool {
    if let Some(code) = content.strip_prefix(CODE) {
        return code.lines().all(|line| line.is_empty() || indent(line) > 0) && is_drawing(code);
    }
    if content.starts_with(".. image:: ") {
        let is_ours = |line: &str| line.starts_with("   :alt:") || line.starts_with("   :width:");
        return content.lines().skip(1).all(is_ours);
    }
    let is_caption =
        |block: &str| block.starts_with('*') && block.ends_with('*') && !block.contains('\n');
    let tables = content.rsplit_once("\n\n").filter(|(_, last)| is_caption(last));
    let is_head = |block: &str| {
        block.starts_with(TABLE)
            && block.split_once('\n').is_some_and(|(_, rest)| rest == TABLE_CLASS)
    };
    let is_rows = |block: &str| block.lines().all(|line| line.starts_with("   \""));
    let mut blocks = tables.map_or(content, |(tables, _)| tables).split("\n\n");
    content.starts_with(TABLE) && blocks.all(|block| is_head(block) || is_rows(block))
}
