//! The ways in which a text may draw its grids. Detection tries each of them.

use std::borrow::Cow;

use tileproof_core::Size;

use super::drawing::{BARS, DOTS, DrawnBoard, commonest};
use super::line::{TextLine, Token};

/// How the Python tutorial's prompt ends. The move, or the next board, follows on the same line.
const PROMPT_END: &str = "l for left and r for right";
/// A style is guessed from this many lines.
const FIRST_LINES: usize = 2000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GridStyle {
    pub(super) drawing: DrawnBoard,
    pub(super) margins: Margins,
    /// None if each board is on one line, as a flat list.
    pub(super) grid: Option<GridLines>,
    pub(super) flat_size: Option<Size>,
}

/// The lines of one grid. Tall cells have lines of padding around each row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct GridLines {
    pub cols: usize,
    pub lines: usize,
    /// The line of the first row, and the distance between rows.
    pub first_row: usize,
    pub row_step: usize,
}

impl GridLines {
    fn unpadded(rows: usize, cols: usize) -> Self {
        Self { cols, lines: rows, first_row: 0, row_step: 1 }
    }

    pub(super) fn rows(self) -> usize {
        (self.lines - self.first_row).div_ceil(self.row_step)
    }
}

/// The numbers that stand beside a grid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Margins {
    has_column_numbers: bool,
    has_row_numbers: bool,
    is_under_column_numbers: bool,
}

impl GridStyle {
    /// The styles that a text may have, likeliest first.
    pub(crate) fn candidates(head: &[u8], size: Option<Size>) -> Vec<Self> {
        let head = String::from_utf8_lossy(head);
        let lines = Vec::from_iter(head.lines().take(FIRST_LINES).map(without_escapes));
        let margins = Margins::of(&lines);
        let mut reader = margins;
        let lines = lines.iter().map(|line| reader.content(line));
        let lines = Vec::from_iter(lines.map(|line| after_prompt(line).unwrap_or(line)));

        let bars = DrawnBoard::of(&lines, BARS);
        let has_dots = lines
            .iter()
            .any(|line| line.contains(" .") && ["2.", "4."].iter().any(|tile| line.contains(tile)));
        let others = [bars.with_slots(&lines), has_dots.then(|| DrawnBoard::of(&lines, DOTS))];
        let mut styles = Vec::new();
        for drawing in [bars].into_iter().chain(others.into_iter().flatten()) {
            for grid in grids(&lines, &drawing, size).into_iter().map(Some).chain([None]) {
                let style = Self { drawing: drawing.clone(), margins, grid, flat_size: size };
                if !styles.contains(&style) {
                    styles.push(style);
                }
            }
        }
        styles
    }
}

/// The grids that some lines may have: a square one, and those as high as their groups of rows.
fn grids(lines: &[&str], drawing: &DrawnBoard, size: Option<Size>) -> Vec<GridLines> {
    // For each run of each line, its length and whether it has any number. A rule has no entry.
    let mut reader = TextLine::default();
    let mut runs: Vec<Vec<(usize, bool)>> = Vec::new();
    for line in lines {
        reader.read(line, drawing);
        let run = |token: &Token| match token {
            Token::Run { cells, .. }
                if cells.len() <= 8 && is_whole(&reader.numbers[cells.clone()]) =>
            {
                Some((cells.len(), reader.numbers[cells.clone()].iter().any(|cell| !cell.is_nan())))
            }
            _ => None,
        };
        if !reader.items.is_empty() || line.trim().is_empty() {
            runs.push(reader.items.iter().filter_map(|item| run(&item.token)).collect());
        }
    }
    let widths = runs.iter().flatten().map(|&(width, _)| width);
    let usual = size.map(Size::cols).or(commonest(widths.clone()));
    let second = commonest(widths.filter(|&width| Some(width) != usual)).filter(|_| size.is_none());

    let mut grids = Vec::new();
    for cols in usual.into_iter().chain(second) {
        let rows_on = |line: &Vec<(usize, bool)>| {
            Vec::from_iter(line.iter().filter(|run| run.0 == cols).map(|run| run.1))
        };
        let rows = Vec::from_iter(runs.iter().map(rows_on));
        let groups = rows.split(Vec::is_empty).flat_map(|group| {
            match group.iter().any(|line| line.len() > 1) {
                true => group.to_vec(),
                false => vec![group.concat()],
            }
        });
        let groups = Vec::from_iter(groups);
        grids.push(GridLines::unpadded(size.map_or(cols, Size::rows), cols));
        // Two grids may have nothing but rules between them.
        let Some(height) = commonest(groups.iter().map(Vec::len)) else { continue };
        for lines in
            [height, height / 2].into_iter().filter(|&lines| lines > 1 && height % lines == 0)
        {
            let used = groups
                .iter()
                .filter(|group| group.len() == height)
                .flat_map(|group| group.chunks(lines));
            let used =
                Vec::from_iter(used.flat_map(|group| (0..lines).filter(|&line| group[line])));
            for row_step in 1..=3 {
                let first_row = used.first().map_or(0, |line| line % row_step);
                let grid = GridLines { cols, lines, first_row, row_step };
                let is_size =
                    size.map_or((2..=8).contains(&grid.rows()), |size| size.rows() == grid.rows());
                if is_size
                    && (lines == height || grid.rows() == cols)
                    && used.iter().all(|line| line % row_step == first_row)
                {
                    grids.push(grid);
                }
            }
        }
    }
    grids
}

pub(super) fn is_whole(cells: &[f64]) -> bool {
    cells.iter().all(|&cell| cell.is_nan() || cell as i64 as f64 == cell)
}

impl Margins {
    fn of(lines: &[Cow<str>]) -> Self {
        /// A grid of eight rows with a rule under each has its column numbers this often.
        const MOST_LINES_FOR_A_GRID: usize = 16;
        let numbered = lines.iter().filter(|line| is_column_numbers(line)).count();
        let has_column_numbers = numbered * MOST_LINES_FOR_A_GRID > lines.len();
        let rows = lines.iter().filter(|line| !(has_column_numbers && is_column_numbers(line)));
        let numbers = Vec::from_iter(rows.filter_map(|line| Some(row_number(line)?.0)));
        // Row numbers count up to the same height again and again.
        let counts = || numbers.chunk_by(|a, b| a + 1 == *b);
        let height = counts().next().map_or(0, <[u32]>::len);
        let grids = counts().filter(|count| count.len() == height && count[0] <= 1).count();
        let has_row_numbers = height > 1
            && grids > 1
            && tileproof_record::is_nearly_all(grids * height, numbers.len());
        Self { has_column_numbers, has_row_numbers, is_under_column_numbers: false }
    }

    /// The next line without its margin.
    pub(super) fn content<'a>(&mut self, line: &'a str) -> &'a str {
        // A board of exponents can have the row 0 1 2 3, but not as its first line.
        if self.has_column_numbers && !self.is_under_column_numbers && is_column_numbers(line) {
            self.is_under_column_numbers = true;
            return "";
        }
        let numbered = self.has_row_numbers.then(|| row_number(line)).flatten();
        self.is_under_column_numbers = self.is_under_column_numbers
            && numbered
                .map_or_else(|| !line.contains(char::is_alphanumeric), |(number, _)| number == 0);
        numbered.map_or(line, |(_, row)| row)
    }
}

/// A line without the sequences that colour a terminal.
pub(super) fn without_escapes(line: &str) -> Cow<'_, str> {
    let Some((first, rest)) = line.split_once('\u{1b}') else { return line.into() };
    let after_sequence = |part| {
        str::split_once(part, |c: char| c.is_ascii_alphabetic()).map_or("", |(_, text)| text)
    };
    [first].into_iter().chain(rest.split('\u{1b}').map(after_sequence)).collect()
}

/// What follows the Python tutorial's prompt, if the line has that.
pub(super) fn after_prompt(line: &str) -> Option<&str> {
    let start =
        (line.len() >= PROMPT_END.len() && line.contains('f')).then(|| line.find("l for "))??;
    let is_prompt = line.get(start..start + PROMPT_END.len())?.eq_ignore_ascii_case(PROMPT_END);
    is_prompt.then(|| &line[start + PROMPT_END.len()..])
}

/// Whether a line counts columns, from 0, 1 or A.
fn is_column_numbers(line: &str) -> bool {
    let marks = || line.split(|c: char| !c.is_alphanumeric()).filter(|mark| !mark.is_empty());
    let counts_from =
        |first: u8| marks().zip(first..first + 9).all(|(mark, due)| mark.as_bytes() == [due]);
    b"01Aa".iter().any(|&first| counts_from(first)) && (3..=8).contains(&marks().count())
}

/// The digit that a line starts with, and the row after it.
fn row_number(line: &str) -> Option<(u32, &str)> {
    let mut chars = line.trim_start().chars();
    let number = chars.next()?.to_digit(10)?;
    let rest = chars.as_str();
    let row = rest
        .strip_prefix([':', ')'])
        .or(rest.starts_with([' ', '\t', '|', '│']).then_some(rest))?;
    // A single bar parts the number from the row, and is no frame.
    let unparted = row.trim_start().strip_prefix(BARS).filter(|cells| !cells.contains(BARS));
    // A whole board on one line starts with the number of its step.
    let cells = row.split(|c: char| !c.is_ascii_digit()).filter(|cell| !cell.is_empty()).count();
    (cells <= 8).then_some((number, unparted.unwrap_or(row)))
}
