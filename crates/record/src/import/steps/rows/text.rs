//! Rows from plain text: printed arrays, drawn grids, and lines of numbers.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use tileproof_core::Size;

use super::line::{Item, items};
use super::{Field, Row, RowResult, TUTORIAL_PROMPT, Value, column_name};
use crate::ReadOptions;
use crate::import::steps::names::{Words, direction_in};
use crate::read::input::Input;
use crate::read::split::{Framing, Splitter};

/// How the tutorial's prompt ends. The move, or the next board, follows on the same line.
const PROMPT_END: &str = "l for left and r for right";

/// The width of a line's run that may be a row of a grid.
fn row_widths(line: &str) -> impl Iterator<Item = usize> {
    items(after_prompt(line).unwrap_or(line)).into_iter().filter_map(|item| match item {
        Item::Run { cells, .. }
            if cells.len() <= 8 && cells.iter().all(|cell| cell.cell().is_some()) =>
        {
            Some(cells.len())
        }
        _ => None,
    })
}

fn after_prompt(line: &str) -> Option<&str> {
    let start = line.get(..line.floor_char_boundary(200))?.to_ascii_lowercase().find(PROMPT_END)?;
    Some(&line[start + PROMPT_END.len()..])
}

/// Takes the index off the rows of a printed data frame, which follow a line of column numbers.
#[derive(Default)]
struct Frames {
    /// The frame's columns, and the index of its next row.
    open: Option<(usize, usize)>,
}

impl Frames {
    fn unindexed<'a>(&mut self, line: &'a str) -> &'a str {
        let words = line.split_whitespace().take(10);
        let count = words.clone().count();
        match self.open.take() {
            Some((cols, index)) if count == cols + 1 && line.starts_with(&format!("{index} ")) => {
                self.open = Some((cols, index + 1));
                line.trim_start_matches(|c: char| c.is_ascii_digit())
            }
            _ => {
                self.open = words
                    .enumerate()
                    .all(|(col, word)| word.parse() == Ok(col))
                    .then_some((count, 0));
                line
            }
        }
    }
}

fn commonest(counts: impl Iterator<Item = usize>) -> Option<usize> {
    let mut cells = BTreeMap::new();
    counts.for_each(|count| *cells.entry(count).or_insert(0) += count);
    cells.into_iter().max_by_key(|&(_, cells)| cells).map(|(count, _)| count)
}

/// The size of the grids in a text: square, unless its rows come in groups of another number.
pub(super) fn grid_size(head: &[u8]) -> Option<Size> {
    let text = String::from_utf8_lossy(head);
    let mut frames = Frames::default();
    let lines = Vec::from_iter(
        text.lines()
            .take(2000)
            .map(|line| frames.unindexed(line))
            .map(|line| (line, Vec::from_iter(row_widths(line)))),
    );
    let cols = commonest(lines.iter().flat_map(|(_, widths)| widths.iter().copied()))?;
    let is_rule = |line: &str| !line.trim().is_empty() && !line.contains(char::is_alphanumeric);
    let rows_on = lines.iter().filter(|(line, widths)| !widths.is_empty() || !is_rule(line));
    let rows_on = Vec::from_iter(
        rows_on.map(|(_, widths)| widths.iter().filter(|&&width| width == cols).count()),
    );
    let groups = rows_on.split(|&rows| rows == 0).flat_map(|group| {
        match group.iter().any(|&rows| rows > 1) {
            true => group.to_vec(),
            false => vec![group.len()],
        }
    });
    // One more row than columns is likelier a mask or a heading than a taller board.
    let rows = commonest(groups)
        .filter(|&rows| (2..=8).contains(&rows) && rows % cols != 0 && (cols, rows) != (4, 5));
    Size::new(rows.unwrap_or(cols), cols).ok()
}

pub(super) struct Rows<'a> {
    lines: Splitter<'a>,
    grid_size: Option<Size>,
    flat_size: Option<Size>,
    /// The rows of a grid that is not yet whole, and its label.
    grid: Vec<Vec<i64>>,
    grid_label: String,
    /// The fields on the lines of that grid, or on the current line.
    row: Row,
    /// The words on the line before, which may be a board's heading.
    heading: String,
    /// The last board, if it was labelled as the result of a move.
    result: Option<Value>,
    frames: Frames,
    /// Whether the last line, and the one before it, drew a rule.
    rules: [bool; 2],
    is_blank_row: bool,
    ready: VecDeque<Row>,
}

impl<'a> Rows<'a> {
    pub(super) fn new(input: Input<'a>, grid_size: Option<Size>, options: &ReadOptions) -> Self {
        let lines = Splitter::new(input, Framing::Rows { quoted: false }, options.max_size);
        let (grid, grid_label, row, heading, result, frames, rules, is_blank_row, ready) =
            Default::default();
        Self {
            lines,
            grid_size,
            flat_size: options.size,
            grid,
            grid_label,
            row,
            heading,
            result,
            frames,
            rules,
            is_blank_row,
            ready,
        }
    }

    fn read(&mut self, number: u64, line: &str) {
        let line = self.frames.unindexed(line);
        // Neither a data frame's column numbers nor a Markdown table's blank header is a row.
        let is_rule = line.contains("--") && !line.contains(char::is_alphanumeric);
        let is_under_header =
            is_rule && line.starts_with('|') && self.rules == [false; 2] && self.is_blank_row;
        if self.grid.len() == 1 && is_under_header || matches!(self.frames.open, Some((_, 1))) {
            self.grid.clear();
        }
        self.rules = [is_rule, self.rules[0]];
        self.is_blank_row = line.chars().all(|c| c == '|' || c.is_whitespace());
        let prompted = after_prompt(line);
        let items = items(prompted.unwrap_or(line));
        if prompted.is_some() {
            self.ready.push_back(Row {
                line: number,
                list: 0,
                fields: vec![(TUTORIAL_PROMPT.into(), Value::Flag(true))],
            });
        }
        let is_grid_row = |cells: &[Value]| {
            self.grid_size.is_some_and(|size| size.cols() == cells.len())
                && cells.iter().all(|cell| cell.cell().is_some())
        };
        let grid_rows = Vec::from_iter(
            items.iter().map(|item| matches!(item, Item::Run { cells, .. } if is_grid_row(cells))),
        );
        if items.is_empty() {
            return;
        } else if !grid_rows.contains(&true) {
            self.abandon_grid();
            self.finish_row();
        }
        if self.grid.is_empty() {
            self.row.line = number;
        }
        let is_direction = |item: &&Item| matches!(item, Item::Single(_, Value::Word(word)) if direction_in(word).is_some());
        let is_menu = items.iter().filter(is_direction).count() > 2;
        let mut heading = String::new();
        for (item, is_grid_row) in items.into_iter().zip(grid_rows) {
            match item {
                Item::Run { label, cells, opens_grid } if is_grid_row => {
                    if opens_grid || !(label.is_empty() || label == self.grid_label) {
                        self.abandon_grid();
                    }
                    self.add_grid_row(label, &cells);
                }
                Item::Run { label, cells, .. } => self.add_run(&label, cells),
                Item::Single(label, Value::Blank) => {
                    self.add_end(&label);
                    heading = label;
                }
                Item::Single(_, Value::Word(_)) if is_menu => {}
                Item::Single(label, value) => self.add(&label, value),
            }
        }
        if self.grid.is_empty() {
            self.heading = heading;
            self.finish_row();
        }
    }

    fn add(&mut self, label: &str, value: Value) {
        let name: Arc<str> =
            if label.is_empty() { column_name(self.row.fields.len()) } else { label.into() };
        if value.flag().is_none() {
            self.add_end(label);
        }
        // Programs word the same thing in several ways: `Moved left`, `Trying left`.
        let is_direction = value.symbol().is_some_and(|word| direction_in(&word).is_some());
        let copy = is_direction.then(|| ("any direction word".into(), value.clone()));
        self.row.fields.extend([(name, value)].into_iter().chain(copy));
    }

    /// Keeps the words that announce the end of a game as a flag.
    fn add_end(&mut self, label: &str) {
        if ["game over", "gameover", "you lose", "you lost"].contains(&label) {
            self.row.fields.push(("game ended".into(), Value::Flag(true)));
        }
    }

    fn add_run(&mut self, label: &str, cells: Vec<Value>) {
        let numbers = cells.iter().map(Value::cell).collect::<Option<Vec<_>>>();
        let is_grouped = |numbers: &[i64]| {
            numbers.len() <= 3
                && !cells.contains(&Value::Blank)
                && numbers.iter().all(|n| (0..1000).contains(n))
        };
        match numbers.as_deref().map(|numbers| (numbers, Value::of_flat(numbers, self.flat_size))) {
            Some((_, Some(grid @ Value::Grid(_)))) => self.add_board(label, grid),
            // A score with its thousands marked.
            Some((numbers, _)) if label.ends_with("score") && is_grouped(numbers) => {
                self.add(
                    label,
                    Value::Number(
                        numbers.iter().fold(0, |score, group| score * 1000 + group) as f64
                    ),
                );
            }
            Some((_, Some(list))) if Words::of(label).is_legal_moves() => self.add(label, list),
            _ => {
                let labels = std::iter::once(label).chain(std::iter::repeat(""));
                labels.zip(cells).for_each(|(label, value)| self.add(label, value));
            }
        }
    }

    fn add_grid_row(&mut self, label: String, cells: &[Value]) {
        if self.grid.is_empty() {
            self.grid_label = label;
        }
        self.grid.push(cells.iter().filter_map(Value::cell).collect());
        if self.grid_size.is_some_and(|size| size.rows() == self.grid.len()) {
            let (rows, label) =
                (std::mem::take(&mut self.grid), std::mem::take(&mut self.grid_label));
            Value::of_rows(&rows).into_iter().for_each(|grid| self.add_board(&label, grid));
        }
    }

    /// Boards get one name whatever their labels, which vary from one to the next.
    fn add_board(&mut self, label: &str, grid: Value) {
        let earlier =
            self.row.fields.iter().filter(|(_, value)| matches!(value, Value::Grid(_))).count();
        let is_called =
            |list| [label, &self.heading].iter().any(|words| Words::of(words).has(list));
        let (is_result, is_final) =
            (is_called("after next new result") && earlier == 0, is_called("final terminal"));
        // A step that shows both its boards repeats the result of the one before.
        let last_result = std::mem::replace(&mut self.result, is_result.then(|| grid.clone()));
        let name = match earlier {
            _ if is_final => "final board".into(),
            0 if !is_result && last_result.as_ref() == Some(&grid) => return,
            0 => "board".into(),
            _ => format!("board {}", earlier + 1),
        };
        self.row.fields.push((name.into(), grid));
    }

    /// Rows that make no grid were lists of something else.
    fn abandon_grid(&mut self) {
        let label = std::mem::take(&mut self.grid_label);
        let lists = std::mem::take(&mut self.grid)
            .into_iter()
            .map(|row| -> Field { (label.as_str().into(), Value::List(row.into())) });
        self.row.fields.extend(lists);
    }

    fn finish_row(&mut self) {
        if !self.row.fields.is_empty() {
            self.ready.push_back(std::mem::take(&mut self.row));
        }
    }
}

impl Iterator for Rows<'_> {
    type Item = RowResult;

    fn next(&mut self) -> Option<RowResult> {
        while self.ready.is_empty() {
            let Some(piece) = self.lines.next() else {
                self.finish_row();
                break;
            };
            match piece.bytes.map(|line| String::from_utf8_lossy(line).into_owned()) {
                Ok(line) => {
                    let number = piece.line.unwrap_or(1);
                    self.read(number, &line);
                    if self.row.fields.len() > super::MOST_FIELDS {
                        self.finish_row();
                    }
                }
                Err(error) => return Some(Err((piece.line, error))),
            }
        }
        self.ready.pop_front().map(Ok)
    }
}
