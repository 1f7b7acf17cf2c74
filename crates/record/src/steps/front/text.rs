//! Rows from plain text: printed arrays, drawn grids, and lines of numbers.
//!
//! Labels vary from one line to the next, so grids share the column `board`, and words for
//! directions the column `direction`. Any other value is in the column of its label.

use std::collections::VecDeque;

use tileproof_core::Size;

use super::line::{Item, items};
use super::rows::FrontEnd;
use super::screen::{Screen, Style, after_prompt, without_escapes};
use crate::steps::names::{TUTORIAL_PROMPT, direction_in};
use crate::steps::table::{Columns, MOST_FIELDS, Row, Scope};
use crate::steps::value::Value;
use crate::stream::input::Input;
use crate::stream::split::{Framing, Splitter};
use crate::vocabulary::Words;
use crate::{ReadError, ReadOptions};

pub(super) struct Text<'a> {
    lines: Splitter<'a>,
    screen: Screen,
    flat_size: Option<Size>,
    page: Page,
}

/// What has been read and not yet handed on.
#[derive(Default)]
struct Page {
    /// The rows of a grid that is not yet whole, and its label.
    grid: Vec<Vec<Value>>,
    grid_label: String,
    /// The fields on the lines of that grid, or on the current line, each with its label.
    fields: Vec<(String, Value)>,
    line: u64,
    /// The words on the line before, which may be a board's heading.
    heading: String,
    /// The last board, if it was labelled as the result of a move.
    result: Option<Value>,
    /// The number of cells of the last board, and whether it was one list.
    last_board: Option<(usize, bool)>,
    /// Whether the last line was all bars, and had no rule above it.
    may_be_table_header: bool,
    is_under_rule: bool,
    ready: VecDeque<(u64, Vec<(String, Value)>)>,
}

impl<'a> Text<'a> {
    pub(super) fn new(input: Input<'a>, style: Style, options: &ReadOptions) -> Self {
        let lines = Splitter::new(input, Framing::Rows { quoted: false }, options.max_size);
        Self { lines, screen: Screen::new(style), flat_size: options.size, page: Page::default() }
    }

    fn read(&mut self, number: u64, line: &str) {
        let (page, Style { size, is_framed, .. }) = (&mut self.page, self.screen.style);
        if after_prompt(line).is_some() {
            page.ready.push_back((number, vec![(TUTORIAL_PROMPT.into(), Value::Flag(true))]));
        }
        let line = self.screen.content(line);
        page.drop_table_header(line);
        let items = items(line, is_framed);
        let is_grid_row = |item: &Item| {
            matches!(item, Item::Run { cells, .. }
                if size.map(Size::cols) == Some(cells.len()) && cells.iter().all(|cell| cell.cell().is_some()))
        };
        if items.is_empty() {
            return;
        } else if !items.iter().any(is_grid_row) {
            page.abandon_grid(size);
            page.finish_row();
        }
        if page.grid.is_empty() {
            page.line = number;
        }
        page.add_announcement(line, &items);
        let is_direction = |item: &&Item| matches!(item, Item::Single(_, Value::Word(word)) if direction_in(word).is_some());
        let is_menu = items.iter().filter(is_direction).count() > 2;
        let mut heading = String::new();
        for item in items {
            match (is_grid_row(&item), item) {
                (true, Item::Run { label, cells, opens_grid }) => {
                    page.add_grid_row(label, cells, opens_grid, size)
                }
                (_, Item::Run { label, cells, .. }) => page.add_run(label, cells, self.flat_size),
                (_, Item::Single(label, Value::Blank)) => heading = label,
                (_, Item::Single(_, Value::Word(_))) if is_menu => {}
                (_, Item::Single(label, value)) => page.add(label, value),
            }
        }
        if page.grid.is_empty() || page.fields.len() > MOST_FIELDS {
            page.heading = heading;
            page.finish_row();
        }
    }
}

impl Page {
    /// The blank header of a Markdown table is no row of a grid.
    fn drop_table_header(&mut self, line: &str) {
        let is_rule = line.contains("--") && !line.contains(char::is_alphanumeric);
        if is_rule && line.starts_with('|') && self.may_be_table_header && self.grid.len() == 1 {
            self.grid.clear();
        }
        self.may_be_table_header =
            !self.is_under_rule && line.chars().all(|c| c == '|' || c.is_whitespace());
        self.is_under_rule = is_rule;
    }

    fn add(&mut self, label: String, value: Value) {
        let is_played =
            |word: String| direction_in(&word).is_some() && !Words::of(&label).is_aside();
        let is_named_move = matches!(value, Value::Word(_)) && Words::of(&label).is_move();
        let label = if is_named_move || value.symbol().is_some_and(is_played) {
            "direction".into()
        } else {
            label
        };
        self.fields.push((label, value));
    }

    /// Keeps the words that announce the end of a game as a flag. Above the first board they explain it.
    fn add_announcement(&mut self, line: &str, items: &[Item]) {
        let has_flag = items.iter().any(|item| match item {
            Item::Single(label, value) => value.flag().is_some() && Words::of(label).is_over(),
            Item::Run { .. } => false,
        });
        let line = line.to_lowercase();
        let says = |words: &&str| {
            let Some((before, after)) = line.split_once(*words) else { return false };
            !after.starts_with('?')
                && !Words::of(&before.replace('.', " "))
                    .has("not no if check checking until when and")
        };
        let flags = [
            ("game over", &["game over", "gameover", "you lose", "you lost"][..]),
            ("you won", &["you win", "you won"]),
        ];
        for (label, phrases) in flags {
            if self.last_board.is_some() && !has_flag && phrases.iter().any(says) {
                self.fields.push((label.into(), Value::Flag(true)));
            }
        }
    }

    fn add_run(&mut self, label: String, cells: Vec<Value>, flat_size: Option<Size>) {
        let groups =
            cells.iter().map(|cell| cell.whole().filter(|group| (0..1000).contains(group)));
        let thousands = groups.collect::<Option<Vec<_>>>().filter(|groups| groups.len() <= 3);
        let is_part_of_board = matches!(self.last_board, Some((area, true)) if (area / 2..area + 2).contains(&(cells.len() + 1)));
        let words = Words::of(&label);
        match (Value::of_flat(&cells, flat_size), thousands) {
            (Some(grid @ Value::Grid(..)), _) => self.add_board(&label, grid, true),
            (_, Some(groups)) if words.is_score() => {
                self.add(label, Value::Number(groups.iter().fold(0, |score, group| score * 1000 + group) as f64));
            }
            (Some(list), _) if words.may_be_mask() || matches!(cells[0], Value::Word(_)) => {
                self.add(label, list)
            }
            _ if is_part_of_board && cells.len() > 4 => self.add_part_of_board(),
            _ => {
                let labels = std::iter::once(label).chain(std::iter::repeat(String::new()));
                self.fields.extend(labels.zip(cells));
            }
        }
    }

    fn add_grid_row(
        &mut self,
        label: String,
        cells: Vec<Value>,
        opens_grid: bool,
        size: Option<Size>,
    ) {
        if opens_grid || !(label.is_empty() || label == self.grid_label) {
            self.abandon_grid(size);
        }
        if self.grid.is_empty() {
            self.grid_label = label;
        }
        self.grid.push(cells);
        if size.map(Size::rows) == Some(self.grid.len()) {
            let (rows, label) =
                (std::mem::take(&mut self.grid), std::mem::take(&mut self.grid_label));
            self.add_board(&label, Value::of_rows(&rows).unwrap_or(Value::Blank), false);
        }
    }

    fn add_board(&mut self, label: &str, grid: Value, is_flat: bool) {
        if let Value::Grid(size, _) = grid {
            self.last_board = Some((size.area(), is_flat));
        }
        // In `board=oops next_board=[[...]]`, the word stands where a board should.
        for (label, value) in &mut self.fields {
            if matches!(value, Value::Word(_)) && label.rsplit(' ').next() == Some("board") {
                *label = "board".into();
            }
        }
        let earlier = self.fields.iter().filter(|(label, _)| label.starts_with("board")).count();
        let is_called =
            |list| [label, &self.heading].iter().any(|words| Words::of(words).has(list));
        let is_next = is_called("after next new result");
        let (is_result, is_final) = (is_next && earlier == 0, is_called("final terminal"));
        // A step that shows both its boards repeats the result of the one before.
        let last_result = std::mem::replace(&mut self.result, is_result.then(|| grid.clone()));
        let label = match earlier {
            _ if is_final => "final board".into(),
            0 if !is_result && last_result.as_ref() == Some(&grid) => return,
            0 => "board".into(),
            1 if is_next => "next board".into(),
            _ => format!("board {}", earlier + 1),
        };
        self.fields.push((label, grid));
    }

    fn add_part_of_board(&mut self) {
        self.add_board("", Value::other("part of a board"), false);
    }

    /// Rows that make no grid are a damaged one, or else a list of something else.
    fn abandon_grid(&mut self, size: Option<Size>) {
        let (mut rows, label) =
            (std::mem::take(&mut self.grid), std::mem::take(&mut self.grid_label));
        let is_board =
            rows.len() > 1 || label.is_empty() && size.is_some_and(|size| size.rows() < 4);
        match rows.pop() {
            Some(_) if is_board && self.last_board.is_none_or(|(_, is_flat)| !is_flat) => {
                self.add_part_of_board()
            }
            Some(row) => self.fields.push((label, Value::List(row.into()))),
            None => {}
        }
    }

    fn finish_row(&mut self) {
        // In `board=[[...]] next_board=oops`, the word stands where a board should.
        if self.fields.iter().any(|(_, value)| matches!(value, Value::Grid(..))) {
            for (label, _) in &mut self.fields {
                if label == "next_board" {
                    *label = "next board".into();
                }
            }
        }
        if !self.fields.is_empty() {
            self.ready.push_back((self.line, std::mem::take(&mut self.fields)));
        }
    }
}

impl FrontEnd for Text<'_> {
    fn next_row(&mut self, columns: &mut Columns) -> Option<Result<Row, ReadError>> {
        /// The fewest numbers on a line that may hold the cells of a board.
        const FEWEST_CELLS: usize = 9;
        while self.page.ready.is_empty() {
            let Some(piece) = self.lines.next() else {
                let (line, is_cut) =
                    (self.page.line, !std::mem::take(&mut self.page.grid).is_empty());
                self.page.finish_row();
                if is_cut && self.page.last_board.is_some() {
                    return Some(Err(ReadError::malformed("the file is cut short in this board")
                        .on_line(Some(line))));
                }
                break;
            };
            // What is not UTF-8 can only be a label or a frame, since cells and moves are ASCII.
            match piece.bytes.map(|line| without_escapes(&String::from_utf8_lossy(line))) {
                Ok(line) => {
                    let number = piece.line.unwrap_or(1);
                    self.read(number, &line);
                }
                Err(damage) => return Some(Err(damage.on_line(piece.line))),
            }
        }
        let (line, fields) = self.page.ready.pop_front()?;
        let (mut row, is_short) = (Row { line, ..Row::default() }, fields.len() < FEWEST_CELLS);
        for (place, (label, value)) in fields.into_iter().enumerate() {
            let column = match label.as_str() {
                "" if is_short => columns.index(&format!("value {}", place + 1), Scope::Step),
                "" => columns.unnamed(place),
                label => columns.index(label, Scope::Step),
            };
            row.push(column, value);
        }
        Some(Ok(row))
    }
}
