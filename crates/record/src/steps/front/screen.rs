//! How a text draws its grids: their size, their frame, and the numbers beside them.

use std::collections::BTreeMap;

use tileproof_core::Size;

use super::line::{Item, has_unframed_cell, items};

/// How the Python tutorial's prompt ends. The move, or the next board, follows on the same line.
const PROMPT_END: &str = "l for left and r for right";

#[derive(Clone, Copy)]
pub(in crate::steps) struct Style {
    pub(super) size: Option<Size>,
    pub(super) is_framed: bool,
    /// Whether a line of column numbers heads each grid, and whether each row starts with its number.
    has_headings: bool,
    has_row_numbers: bool,
}

impl Style {
    pub(super) fn of(head: &str, size: Option<Size>) -> Self {
        let lines = Vec::from_iter(head.lines().take(2000).map(without_escapes));
        let share = |is: fn(&str) -> bool| lines.iter().filter(|line| is(line)).count();
        let has_headings = share(is_heading) * 16 > lines.len();
        let rows = lines.iter().filter(|line| !(has_headings && is_heading(line)));
        let numbers = Vec::from_iter(rows.filter_map(|line| Some(row_number(line)?.0)));
        let mut style = Self {
            size,
            is_framed: true,
            has_headings,
            has_row_numbers: are_row_numbers(&numbers),
        };
        let mut screen = Screen::new(style);
        let lines = Vec::from_iter(lines.iter().map(|line| screen.content(line)));
        style.is_framed = !lines.iter().any(|line| has_unframed_cell(line));
        style.size = size.or_else(|| grid_size(&lines, style.is_framed));
        style
    }
}

/// Takes off each line what only decorates a grid.
pub(super) struct Screen {
    pub style: Style,
    is_under_heading: bool,
}

impl Screen {
    pub(super) fn new(style: Style) -> Self {
        Self { style, is_under_heading: false }
    }

    pub(super) fn content<'a>(&mut self, line: &'a str) -> &'a str {
        // A board of exponents can have the row 0 1 2 3, but that has its number or no heading.
        if self.style.has_headings && is_heading(line) && !self.is_under_heading {
            self.is_under_heading = true;
            return "";
        }
        let numbered = row_number(line).filter(|_| self.style.has_row_numbers);
        self.is_under_heading &= numbered.is_some() || !line.contains(char::is_alphanumeric);
        self.is_under_heading &= numbered.is_none_or(|(number, _)| number == 0);
        numbered.map_or_else(|| after_prompt(line).unwrap_or(line), |(_, row)| row)
    }
}

/// A line without the sequences that colour a terminal.
pub(super) fn without_escapes(line: &str) -> String {
    let mut parts = line.split('\u{1b}');
    let first = parts.next();
    let text = parts.map(|part| {
        part.split_once(|c: char| c.is_ascii_alphabetic()).map_or("", |(_, text)| text)
    });
    first.into_iter().chain(text).collect()
}

pub(super) fn after_prompt(line: &str) -> Option<&str> {
    let start = line.get(..line.floor_char_boundary(200))?.to_ascii_lowercase().find(PROMPT_END)?;
    Some(&line[start + PROMPT_END.len()..])
}

/// Whether a line counts columns, from 0, 1 or A.
fn is_heading(line: &str) -> bool {
    let marks = Vec::from_iter(
        line.split(|c: char| !c.is_alphanumeric()).filter(|mark| !mark.is_empty()).take(10),
    );
    let counts = |from: &str| marks.len() > 2 && from.starts_with(&marks.join(" "));
    ["0 1 2 3 4 5 6 7", "1 2 3 4 5 6 7 8", "A B C D E F G H", "a b c d e f g h"]
        .into_iter()
        .any(counts)
}

/// The digit that a line starts with, and the row after it.
fn row_number(line: &str) -> Option<(u32, &str)> {
    let mut chars = line.trim_start().chars();
    let (number, rest) = (chars.next()?.to_digit(10)?, chars.as_str());
    let row = rest
        .strip_prefix([':', ')'])
        .or(rest.starts_with([' ', '\t', '|', '│']).then_some(rest))?;
    // A single bar parts the number from the row, and is no frame.
    let unparted =
        row.trim_start().strip_prefix(['|', '│']).filter(|cells| !cells.contains(['|', '│']));
    // A whole board on one line starts with the number of its step.
    let cells = row.split(|c: char| !c.is_ascii_digit()).filter(|cell| !cell.is_empty()).count();
    (cells <= 8).then_some((number, unparted.unwrap_or(row)))
}

/// Whether the numbers count up to the same height again and again.
fn are_row_numbers(numbers: &[u32]) -> bool {
    let height = numbers.chunk_by(|a, b| a + 1 == *b).next().map_or(0, <[u32]>::len);
    let counts =
        numbers.chunk_by(|a, b| a + 1 == *b).filter(|count| count.len() == height && count[0] <= 1);
    let grids = counts.count();
    height > 1 && grids > 1 && grids * height * 10 >= numbers.len() * 9
}

/// The count that accounts for the most cells.
fn commonest(counts: impl Iterator<Item = usize>) -> Option<usize> {
    let mut cells = BTreeMap::new();
    for count in counts {
        *cells.entry(count).or_insert(0) += count;
    }
    cells.into_iter().max_by_key(|&(_, cells)| cells).map(|(count, _)| count)
}

/// The size of the grids in a text: square, unless its rows come in groups of another number.
fn grid_size(lines: &[&str], is_framed: bool) -> Option<Size> {
    let width = |item| match item {
        Item::Run { cells, .. }
            if cells.len() <= 8 && cells.iter().all(|cell| cell.cell().is_some()) =>
        {
            Some(cells.len())
        }
        _ => None,
    };
    let widths = Vec::from_iter(
        lines
            .iter()
            .map(|line| Vec::from_iter(items(line, is_framed).into_iter().filter_map(width))),
    );
    let cols = commonest(widths.iter().flatten().copied())?;
    let is_rule = |line: &str| !line.trim().is_empty() && !line.contains(char::is_alphanumeric);
    let unruled =
        lines.iter().zip(&widths).filter(|(line, widths)| !widths.is_empty() || !is_rule(line));
    let rows_on = Vec::from_iter(
        unruled.map(|(_, widths)| widths.iter().filter(|&&width| width == cols).count()),
    );
    let groups = rows_on.split(|&rows| rows == 0).flat_map(|group| {
        if group.iter().any(|&rows| rows > 1) { group.to_vec() } else { vec![group.len()] }
    });
    // One more row than columns is likelier a mask or a heading than a taller board.
    let rows = commonest(groups)
        .filter(|&rows| (2..=8).contains(&rows) && rows % cols != 0 && (cols, rows) != (4, 5));
    Size::new(rows.unwrap_or(cols), cols).ok()
}
