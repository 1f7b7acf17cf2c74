//! Turns the lines of a text into rows. A grid makes one row, and so does any other line.
//!
//! Labels vary from one line to the next, so grids share the column `board`, and words for directions
//! the column `direction`, unless their label is named by the user or competes with another label.
//! Any other value is in the column of its label. A label inside a sentence is under `text.`, which
//! marks it as a guess.

use foldhash::HashMap;
use tileproof_record::names::{Certainty, Name, Role};

use super::direction_labels::{LabelCounts, RegularLabels};
use super::line::{Item, TextLine, Token};
use super::style::{GridStyle, after_prompt, is_whole, without_escapes};
use crate::Reading;
use crate::parse::batch::{ColumnBatch, Scope, is_called};
use crate::parse::shape::Shape;
use crate::parse::value::Value;
use crate::spelling::direction_in;

/// What a label says about its value.
#[derive(Clone, Copy, Default)]
struct Meaning {
    role: Option<(Role, Certainty)>,
    is_aside: bool,
    is_next: bool,
    is_final: bool,
    /// Its place among the labels that the user has named.
    named: Option<usize>,
}

pub(super) struct TextPage {
    style: GridStyle,
    line: TextLine,
    rows: Rows,
    /// Whether the last line was all bars and had no rule above it, and whether it was a rule.
    may_be_table_header: bool,
    is_under_rule: bool,
}

/// The row under way, and what is remembered of earlier ones.
#[derive(Default)]
struct Rows {
    /// The row's line, and the values and boards that it has so far.
    line: u64,
    values: usize,
    boards: usize,
    is_started: bool,
    /// The cells of a grid that is not yet whole, its lines so far, and its label.
    cells: Vec<f64>,
    grid_lines: usize,
    grid_label: String,
    /// The label on the line before, which may be a board's heading.
    heading: Meaning,
    /// The number of cells of the last board, and whether it was one list.
    last_board: Option<(usize, bool)>,
    meanings: HashMap<String, Meaning>,
    named_labels: Vec<String>,
    regular_labels: RegularLabels,
    /// Only while the regular labels are being found.
    label_counts: Option<LabelCounts>,
}

impl TextPage {
    pub(super) fn new(style: GridStyle, regular_labels: RegularLabels, reading: &Reading) -> Self {
        const SHARED_COLUMNS: [&str; 4] = ["board", "next board", "final board", "direction"];
        let fields = [&reading.board_field, &reading.next_board_field, &reading.move_field];
        let with_roles = reading.field.iter().filter_map(|field| Some(field.rsplit_once('=')?.0));
        let names = fields.into_iter().flatten().chain(&reading.ignore_field).map(String::as_str);
        let named_labels = names
            .chain(with_roles)
            .filter(|name| !SHARED_COLUMNS.iter().any(|shared| is_called(shared, name)))
            .map(String::from)
            .collect();
        Self {
            style,
            line: TextLine::default(),
            rows: Rows { named_labels, regular_labels, ..Rows::default() },
            may_be_table_header: false,
            is_under_rule: false,
        }
    }

    /// The labels that give a direction in nearly every step at the start of `text`.
    pub(super) fn regular_labels(style: &GridStyle, text: &str) -> RegularLabels {
        const MOST_LINES: usize = 400;
        let mut page = Self::new(style.clone(), RegularLabels::default(), &Reading::default());
        page.rows.label_counts = Some(LabelCounts::default());
        let mut batch = ColumnBatch::default();
        for (number, line) in (1..).zip(text.lines().take(MOST_LINES)) {
            page.read(&mut batch, number, line);
            if page.rows.label_counts.as_ref().is_some_and(LabelCounts::has_enough) {
                break;
            }
        }
        page.rows.label_counts.unwrap_or_default().regular_labels()
    }

    pub(super) fn is_in_grid(&self) -> bool {
        self.rows.grid_lines > 0
    }

    pub(super) fn end_batch(&mut self) {
        self.rows.is_started = false;
    }

    /// The line of the board that the text ends in.
    pub(super) fn take_cut_board(&mut self) -> Option<u64> {
        let is_cut = std::mem::take(&mut self.rows.grid_lines) > 0;
        (is_cut && self.rows.last_board.is_some_and(|(_, is_flat)| !is_flat))
            .then_some(self.rows.line)
    }

    pub(super) fn read(&mut self, batch: &mut ColumnBatch, number: u64, text: &str) {
        /// Fewer numbers on a line cannot be the cells of a board.
        const FEWEST_CELLS: usize = 9;
        let text = without_escapes(text);
        let text = self.style.margins.content(&text);
        let after_prompt = after_prompt(text);
        batch.has_tutorial_prompt |= after_prompt.is_some();
        let text = after_prompt.unwrap_or(text);
        self.drop_table_header(text);
        self.line.read(text, &self.style.drawing);

        let Self { style, line, rows, .. } = self;
        let is_grid_row = |item: &Item| match &item.token {
            Token::Run { cells, .. } => {
                style.grid.is_some_and(|grid| grid.cols == cells.len())
                    && is_whole(&line.numbers[cells.clone()])
            }
            _ => false,
        };
        if line.items.is_empty() {
            return;
        }
        if !line.items.iter().any(is_grid_row) {
            rows.abandon_grid(batch, style);
        }
        if rows.grid_lines == 0 {
            rows.start(number);
        }
        rows.add_announcement(batch, text, line);
        let is_direction = |item: &&Item| direction_in(line.value(item).text()).is_some();
        let is_menu = line.items.iter().filter(is_direction).count() > 2;
        let is_long = line.items.len() + line.numbers.len() > FEWEST_CELLS;
        let mut heading = Meaning::default();
        for item in &line.items {
            let label = line.label(item);
            match &item.token {
                Token::Run { cells, opens_grid } if is_grid_row(item) => {
                    rows.add_grid_row(
                        batch,
                        style,
                        label,
                        &line.numbers[cells.clone()],
                        *opens_grid,
                    );
                }
                Token::Run { cells, .. } => {
                    rows.add_run(batch, style, label, &line.numbers[cells.clone()], is_long)
                }
                Token::Nothing => heading = rows.meaning(label),
                Token::Text(_) if is_menu => {}
                _ => rows.add(batch, label, item.is_prose, line.value(item), is_long),
            }
        }
        // A grid that has several rows on one line has them all there.
        if line.items.iter().filter(|item| is_grid_row(item)).count() > 1 {
            rows.abandon_grid(batch, style);
        }
        if rows.grid_lines == 0 {
            rows.heading = heading;
        }
    }

    /// The blank header of a Markdown table is no row of a grid.
    fn drop_table_header(&mut self, line: &str) {
        let is_rule = line.bytes().all(|byte| !byte.is_ascii_alphanumeric()) && line.contains("--");
        let is_unpadded = self.style.grid.is_some_and(|grid| grid.row_step == 1);
        if is_rule
            && line.starts_with('|')
            && self.may_be_table_header
            && self.rows.grid_lines == 1
            && is_unpadded
        {
            self.rows.grid_lines = 0;
        }
        self.may_be_table_header =
            !self.is_under_rule && line.bytes().all(|byte| b"| \r".contains(&byte));
        self.is_under_rule = is_rule;
    }
}

impl Rows {
    fn start(&mut self, line: u64) {
        self.line = line;
        self.values = 0;
        self.boards = 0;
        self.is_started = false;
    }

    fn meaning(&mut self, label: &str) -> Meaning {
        const MOST_KEPT: usize = 4096;
        if label.is_empty() {
            return Meaning::default();
        } else if let Some(&meaning) = self.meanings.get(label) {
            return meaning;
        }
        let name = Name::of(label);
        let is_final = name.has("final terminal");
        let meaning = Meaning {
            role: name.role(),
            is_aside: name.is_aside(),
            is_next: name.has("after next new result"),
            is_final,
            named: self.named_labels.iter().position(|name| is_called(label, name)),
        };
        if self.meanings.len() < MOST_KEPT {
            self.meanings.insert(label.into(), meaning);
        }
        meaning
    }

    /// The column for the row's next value.
    fn column(&mut self, batch: &mut ColumnBatch, name: &str) -> usize {
        if !std::mem::replace(&mut self.is_started, true) {
            batch.start_row(self.line);
        }
        self.values += 1;
        batch.column(name, Scope::Step)
    }

    fn add(
        &mut self,
        batch: &mut ColumnBatch,
        label: &str,
        is_prose: bool,
        value: Value,
        is_long: bool,
    ) {
        let meaning @ Meaning { role, is_aside, .. } = self.meaning(label);
        let is_move = match value {
            Value::Text(_) if role == Some((Role::Move, Certainty::Sure)) => true,
            Value::Text(word) => {
                direction_in(word).is_some()
                    && !is_aside
                    && role.is_none_or(|(role, _)| role != Role::LegalMoves)
            }
            _ => false,
        };
        let column = match label {
            _ if is_move => self.direction_column(batch, label, meaning, is_prose),
            "" => self.column(
                batch,
                &format!("{} {}", if is_long { "column" } else { "value" }, self.values + 1),
            ),
            _ if is_prose && role.is_none() => self.column(batch, "text"),
            _ if is_prose => self.column(batch, &format!("text.{label}")),
            // In `board=oops next_board=[[...]]`, the word stands where a board should.
            "board" | "next_board" if matches!(value, Value::Text(_)) => {
                self.board_column(batch, label)
            }
            _ => self.column(batch, label),
        };
        batch.push(column, value);
    }

    fn direction_column(
        &mut self,
        batch: &mut ColumnBatch,
        label: &str,
        Meaning { role, named, .. }: Meaning,
        is_prose: bool,
    ) -> usize {
        self.label_counts.iter_mut().for_each(|counts| counts.add(label));
        if named.is_some() || self.regular_labels.has_rival(label) {
            return self
                .column(batch, &if is_prose { format!("text.{label}") } else { label.into() });
        }
        let is_remark = self.regular_labels.names_move && !matches!(role, Some((Role::Move, _)));
        self.column(batch, if is_prose || is_remark { "text.direction" } else { "direction" })
    }

    /// Keeps the words that announce the end of a game as a flag. Above the first board they
    /// explain it.
    fn add_announcement(&mut self, batch: &mut ColumnBatch, text: &str, line: &TextLine) {
        const FLAGS: [(&str, &[&str]); 2] = [
            ("game over", &["game over", "gameover", "you lose", "you lost"]),
            ("you won", &["you win", "you won"]),
        ];
        let is_announced = |(_, phrases): &&(&str, &[&str])| {
            phrases.iter().any(|phrase| line.text.contains(phrase))
        };
        if self.last_board.is_none() || !line.text.contains('y') && !line.text.contains("ver") {
            return;
        }
        for (name, phrases) in FLAGS.iter().filter(is_announced) {
            let is_about_it =
                |item: &&Item| phrases.iter().any(|phrase| line.label(item).contains(phrase));
            let has_flag =
                line.items.iter().filter(is_about_it).any(|item| line.value(item).flag().is_some());
            let is_prose = line.items.iter().filter(is_about_it).all(|item| item.is_prose);
            let text = text.to_lowercase();
            let is_stated = |phrase: &&str| {
                text.split_once(*phrase).is_some_and(|(before, after)| {
                    let before = Name::of(&before.replace('.', " "));
                    !after.starts_with('?')
                        && !before.has("not no if check checking until when and avoid")
                })
            };
            if !has_flag && phrases.iter().any(is_stated) {
                self.add(batch, name, is_prose, Value::Flag(true), false);
            }
        }
    }

    fn add_run(
        &mut self,
        batch: &mut ColumnBatch,
        style: &GridStyle,
        label: &str,
        cells: &[f64],
        is_long: bool,
    ) {
        let role = self.meaning(label).role.map(|(role, _)| role);
        let shape = Shape::new(&[cells.len()]);
        let is_group = |cell: &f64| (0.0..1000.0).contains(cell);
        let is_part_of_board = self
            .last_board
            .is_some_and(|(area, is_flat)| is_flat && (area / 2..area).contains(&cells.len()));
        match shape {
            Some(shape) if shape.is_board(cells.iter().copied(), style.flat_size) => {
                self.add_board(batch, label, shape, cells, true);
            }
            _ if matches!(role, Some(Role::Score | Role::FinalScore))
                && cells.len() <= 3
                && cells.iter().all(is_group) =>
            {
                let score = cells.iter().fold(0.0, |score, group| score * 1000.0 + group);
                self.add(batch, label, false, Value::Number(score), is_long);
            }
            Some(shape) if role == Some(Role::LegalMoves) => {
                let column = self.column(batch, label);
                batch.push_array(column, shape, cells);
            }
            _ if is_part_of_board && cells.len() > 4 && is_whole(cells) => {
                self.add_part_of_board(batch, label)
            }
            _ => {
                for (place, &cell) in cells.iter().enumerate() {
                    let value = if cell.is_nan() { Value::Null } else { Value::Number(cell) };
                    self.add(batch, if place == 0 { label } else { "" }, false, value, is_long);
                }
            }
        }
    }

    fn add_grid_row(
        &mut self,
        batch: &mut ColumnBatch,
        style: &GridStyle,
        label: &str,
        row: &[f64],
        opens_grid: bool,
    ) {
        let Some(grid) = style.grid else { return };
        if opens_grid || !(label.is_empty() || label == self.grid_label) {
            self.abandon_grid(batch, style);
        }
        if self.grid_lines == 0 {
            self.cells.clear();
            label.clone_into(&mut self.grid_label);
        }
        if self.grid_lines % grid.row_step == grid.first_row {
            self.cells.extend(row.iter().map(|&cell| if cell.is_nan() { 0.0 } else { cell }));
        }
        self.grid_lines = (self.grid_lines + 1) % grid.lines;
        if let Some(shape) = Shape::new(&[grid.rows(), grid.cols]).filter(|_| self.grid_lines == 0)
        {
            let cells = std::mem::take(&mut self.cells);
            let label = std::mem::take(&mut self.grid_label);
            self.add_board(batch, &label, shape, &cells, false);
            self.cells = cells;
            self.grid_label = label;
        }
    }

    fn board_column(&mut self, batch: &mut ColumnBatch, label: &str) -> usize {
        let meaning = self.meaning(label);
        let heading = self.heading;
        self.boards += 1;
        self.label_counts.iter_mut().for_each(LabelCounts::end_step);
        let is_under_heading = label.is_empty() && self.boards == 1;
        if let Some(place) = if is_under_heading { heading.named } else { meaning.named } {
            return self.column(batch, &self.named_labels[place].clone());
        }
        match self.boards {
            _ if meaning.is_final || heading.is_final => self.column(batch, "final board"),
            1 => self.column(batch, "board"),
            2 if meaning.is_next || heading.is_next => self.column(batch, "next board"),
            count => self.column(batch, &format!("board {count}")),
        }
    }

    fn add_board(
        &mut self,
        batch: &mut ColumnBatch,
        label: &str,
        shape: Shape,
        cells: &[f64],
        is_flat: bool,
    ) {
        self.last_board = Some((cells.len(), is_flat));
        let column = self.board_column(batch, label);
        batch.push_array(column, shape, cells);
    }

    fn add_part_of_board(&mut self, batch: &mut ColumnBatch, label: &str) {
        let column = self.board_column(batch, label);
        batch.push(column, Value::Text("part of a board"));
    }

    /// Lines that make no grid are a damaged one, or else a list of something else.
    fn abandon_grid(&mut self, batch: &mut ColumnBatch, style: &GridStyle) {
        let lines = std::mem::take(&mut self.grid_lines);
        let label = std::mem::take(&mut self.grid_label);
        let is_board =
            lines > 1 || label.is_empty() && style.grid.is_some_and(|grid| grid.rows() < 4);
        if lines > 0 && is_board && self.last_board.is_none_or(|(_, is_flat)| !is_flat) {
            self.add_part_of_board(batch, &label);
        } else if let Some(shape) = Shape::new(&[self.cells.len()]).filter(|_| lines > 0) {
            let column = self.column(batch, if label.is_empty() { "list" } else { &label });
            batch.push_array(column, shape, &self.cells);
        }
    }
}
