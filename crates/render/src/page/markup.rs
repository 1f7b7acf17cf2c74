//! What each format of page has to provide.

use std::fmt::Debug;

use super::lines::indent;
use crate::diagram::Diagram;

/// Follows a page line by line, as far as markers need.
pub(super) trait PageScanner {
    /// What the next line is part of.
    fn place(&mut self, line: &str) -> MarkerPlace;

    /// How to write under the line that was placed last.
    fn markup(&self) -> Box<dyn Markup>;

    /// Whether that line is in a code block that has yet to be closed.
    fn is_fenced(&self) -> bool;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MarkerPlace {
    Prose,
    /// A marker here is an example.
    Code,
    /// A marker here would be published as text; this was expected.
    Unfit(&'static str),
}

/// Writes diagrams at one place in a page. A blank first or last line is one that the place needs.
pub(super) trait Markup: Debug {
    fn code(&self, text: &str) -> String;

    fn tables(&self, diagram: &Diagram) -> String;

    fn image(&self, image: &Image<'_>) -> String;

    /// The folder from which the path of an image starts, if that is not the page's own.
    fn images_folder(&self) -> &str {
        ""
    }

    /// Whether [`image`](Self::image) heeds a width.
    fn sizes_images(&self) -> bool {
        true
    }

    /// How much of the marker's indent a formatter may take from what is under it.
    fn spare_indent(&self) -> usize {
        0
    }

    /// `content` without what a formatter may change.
    fn essence(&self, content: &str) -> String {
        content.into()
    }
}

pub(super) struct Image<'a> {
    pub(super) alt: &'a str,
    /// From the folder of images, with `/` between its parts.
    pub(super) path: &'a str,
    /// In the pixels of the page, if the file's own size is another.
    pub(super) width: Option<i64>,
}

impl Image<'_> {
    pub(super) fn url(&self) -> String {
        let encode = |c: char| match c {
            '-' | '.' | '_' | '~' | '/' => c.into(),
            _ if c.is_ascii() && !c.is_ascii_alphanumeric() => format!("%{:02X}", u32::from(c)),
            _ => String::from(c),
        };
        self.path.chars().map(encode).collect()
    }
}

/// Whether `text` could be a diagram in plain or boxed text, right or wrong: boards, each perhaps
/// under a title, and then perhaps a caption.
pub(super) fn is_drawing(text: &str) -> bool {
    let is_board = |block: &str| {
        let (first, rest) = block.split_once('\n').unwrap_or((block, ""));
        if rest.is_empty() { has_cells(first) } else { rest.lines().all(has_cells) }
    };
    match text.trim().rsplit_once("\n\n") {
        Some((boards, last)) => {
            // A remark that someone typed seldom lines up with the boards, as a caption does.
            let first_line = text.lines().find(|line| !line.is_empty()).unwrap_or_default();
            let is_caption = !last.contains('\n') && indent(last) == indent(first_line);
            boards.split("\n\n").all(is_board) && (is_board(last) || is_caption)
        }
        None => is_board(text.trim()),
    }
}

fn has_cells(line: &str) -> bool {
    line.ends_with(['┐', '│', '┤', '┘']) || line.rsplit(' ').next().is_some_and(is_cell)
}

/// Whether a diagram in text ends in a line of words, as its caption would be.
pub(super) fn has_caption(content: &str) -> bool {
    let inside = content.trim_end().trim_end_matches(['`', '~', '-']).trim_end();
    let is_table = |line: &str| line.trim_start().starts_with(['|', '"']);
    inside
        .rsplit_once("\n\n")
        .is_some_and(|(_, last)| !is_table(last) && !last.contains('\n') && !has_cells(last))
}

/// Whether `word` is a number, `.` or `?`, with or without marks.
pub(super) fn is_cell(word: &str) -> bool {
    let cell = word.trim_matches(['*', '_', '↑', '→', '↓', '←']);
    matches!(cell, "." | "?") || cell.parse::<u64>().is_ok()
}
