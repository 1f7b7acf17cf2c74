//! Some rows of a log, as a typed buffer for each field.

#[cfg(feature = "numpy")]
use std::ops::Range;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use tileproof_record::ReadError;

use super::shape::Shape;
use super::value::{Array, Value};

/// What a field's values are about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Scope {
    #[default]
    Step,
    /// They stand beside a game's list of steps.
    Game,
    /// They stand beside a list of games.
    File,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Row {
    pub line: u32,
    /// The row's place in its list, if that is a list of bare boards. They may be parallel games.
    pub place: Option<u32>,
    /// The rows of different lists have different numbers.
    pub list: u64,
}

/// A [`Value`] whose text or numbers are in the batch's buffers.
#[derive(Clone, Copy)]
enum StoredValue {
    Null,
    Number(f64),
    Flag(bool),
    Text { start: u32, end: u32 },
    Array { start: u32, shape: Shape },
    Skipped,
}

#[derive(Default)]
pub(crate) struct Column {
    pub name: Arc<str>,
    pub scope: Scope,
    /// Whether its values need not be decoded.
    pub is_skipped: bool,
    cells: Vec<StoredValue>,
    /// The row of each cell. It stays empty while each row has one cell.
    rows: Vec<u32>,
    /// The column that came after this one in the last row, and most likely does again.
    follower: usize,
}

/// The most columns that a log has. Any further fields share one.
const MOST_COLUMNS: usize = 8192;
const LONGEST_NAME: usize = 200;
/// Longer text is cut, since no move, flag or id is that long.
const LONGEST_TEXT: usize = 256;

/// A field that is spread over several columns, and those columns.
pub(crate) type Join = (Arc<str>, Vec<Arc<str>>);

/// What is known of a log's fields once its layout is.
#[derive(Default)]
pub(crate) struct KnownFields {
    /// The columns that need not be decoded.
    pub skipped: HashSet<Arc<str>>,
    /// A parser may put the parts of these straight into the joined column.
    pub joins: Vec<Join>,
}

#[derive(Default)]
pub(crate) struct ColumnBatch {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    /// What could not be parsed, each with the number of rows before it.
    pub damage: Vec<(usize, ReadError)>,
    pub known: Arc<KnownFields>,
    /// Whether the text has the Python tutorial's prompt.
    pub has_tutorial_prompt: bool,
    /// Whether some value is nested too deep to be read.
    pub is_too_deep: bool,
    by_name: [HashMap<Arc<str>, usize>; 3],
    last_column: usize,
    text: String,
    numbers: Vec<f32>,
}

/// Whether a user's `name` means the column with this path, or with this last part of a path. Spaces
/// do not count, since a text log's label `totalScore` is kept as `total score`.
pub(crate) fn is_called(path: &str, name: &str) -> bool {
    let plain = |name: &str| name.replace(' ', "").to_ascii_lowercase();
    [path, path.rsplit('.').next().unwrap_or("")].map(plain).contains(&plain(name))
}

impl StoredValue {
    #[inline(always)]
    fn of_number(number: f64) -> Self {
        if number.is_nan() { Self::Null } else { Self::Number(number) }
    }
}

impl Column {
    #[inline(always)]
    fn push(&mut self, row: usize, cell: StoredValue) {
        if row != self.cells.len() || !self.rows.is_empty() {
            self.push_row(row);
        }
        self.cells.push(cell);
    }

    #[cfg(feature = "numpy")]
    fn extend(&mut self, rows: Range<usize>, cells: impl Iterator<Item = StoredValue>) {
        if rows.start != self.cells.len() || !self.rows.is_empty() {
            rows.for_each(|row| self.push_row(row));
        }
        self.cells.extend(cells);
    }

    #[inline(never)]
    fn push_row(&mut self, row: usize) {
        self.rows.extend(self.rows.len() as u32..self.cells.len() as u32);
        self.rows.push(row as u32);
    }

    #[inline(always)]
    fn row(&self, index: usize) -> usize {
        self.rows.get(index).map_or(index, |&row| row as usize)
    }

    fn clear(&mut self) {
        self.cells.clear();
        self.rows.clear();
    }
}

impl ColumnBatch {
    /// Drops the rows, and keeps the columns and their room.
    pub(crate) fn clear(&mut self) {
        self.columns.iter_mut().for_each(Column::clear);
        self.rows.clear();
        self.damage.clear();
        self.text.clear();
        self.numbers.clear();
    }

    pub(crate) fn find(&self, name: &str, scope: Scope) -> Option<usize> {
        self.by_name[scope as usize].get(name).copied()
    }

    /// The index of a column, which is added if it is new.
    #[inline(always)]
    pub(crate) fn column(&mut self, name: &str, scope: Scope) -> usize {
        let likely = self.columns.get(self.last_column).map_or(0, |last| last.follower);
        self.last_column = match self.columns.get(likely) {
            Some(column) if column.scope == scope && is_same_name(&column.name, name) => likely,
            _ => self.find_or_add(name, scope),
        };
        self.last_column
    }

    #[cold]
    fn find_or_add(&mut self, name: &str, scope: Scope) -> usize {
        let has_room = self.columns.len() < MOST_COLUMNS && name.len() <= LONGEST_NAME;
        let name =
            if has_room || self.find(name, scope).is_some() { name } else { "further fields" };
        let index = self.find(name, scope).unwrap_or_else(|| {
            let is_skipped = self.known.skipped.contains(name);
            let name = Arc::<str>::from(name);
            self.by_name[scope as usize].insert(name.clone(), self.columns.len());
            self.columns.push(Column { name, scope, is_skipped, ..Column::default() });
            self.columns.len() - 1
        });
        if let Some(last) = self.columns.get_mut(self.last_column) {
            last.follower = index;
        }
        index
    }

    /// The column of a value with no name, at this place of its row.
    pub(super) fn unnamed_column(&mut self, place: usize) -> usize {
        self.column(&format!("column {}", place + 1), Scope::Step)
    }

    /// Begins a row that is in no list.
    #[inline]
    pub(super) fn start_row(&mut self, line: u64) {
        self.rows.push(Row { line: line.try_into().unwrap_or(u32::MAX), ..Row::default() });
    }

    pub(super) fn add_damage(&mut self, damage: ReadError) {
        self.damage.push((self.rows.len(), damage));
    }

    pub(super) fn drop_last_row(&mut self) {
        self.rows.pop();
        for column in &mut self.columns {
            if column
                .cells
                .len()
                .checked_sub(1)
                .is_some_and(|last| column.row(last) == self.rows.len())
            {
                column.cells.pop();
                column.rows.pop();
            }
        }
    }

    /// Adds a value to the last row.
    #[inline(always)]
    pub(super) fn push(&mut self, column: usize, value: Value) {
        self.push_at(self.rows.len() - 1, column, value);
    }

    #[inline(always)]
    pub(super) fn push_at(&mut self, row: usize, column: usize, value: Value) {
        let cell = match value {
            Value::Null => StoredValue::Null,
            Value::Number(number) => StoredValue::Number(number),
            Value::Flag(flag) => StoredValue::Flag(flag),
            Value::Skipped => StoredValue::Skipped,
            Value::Text(text) => {
                let start = self.text.len() as u32;
                if text.len() <= LONGEST_TEXT {
                    self.text.push_str(text);
                } else {
                    // Long ids, such as paths, tend to differ at their ends.
                    self.text.push_str(&text[..text.floor_char_boundary(LONGEST_TEXT / 2)]);
                    self.text
                        .push_str(&text[text.ceil_char_boundary(text.len() - LONGEST_TEXT / 2)..]);
                }
                StoredValue::Text { start, end: self.text.len() as u32 }
            }
            Value::Array(Array { shape, numbers }) => {
                self.numbers.extend_from_slice(numbers);
                StoredValue::Array { start: (self.numbers.len() - numbers.len()) as u32, shape }
            }
        };
        self.columns[column].push(row, cell);
    }

    /// Adds a number to each of some columns of the last row.
    #[inline]
    pub(super) fn push_numbers(&mut self, columns: &[usize], numbers: &[f64]) {
        let row = self.rows.len() - 1;
        for (&column, &number) in columns.iter().zip(numbers) {
            self.columns[column].push(row, StoredValue::Number(number));
        }
    }

    /// Adds an array to the last row.
    #[inline(always)]
    pub(super) fn push_array(&mut self, column: usize, shape: Shape, numbers: &[f64]) {
        self.push_array_at(self.rows.len() - 1, column, shape, numbers);
    }

    /// An array of one number is that number.
    #[inline(always)]
    pub(super) fn push_array_at(
        &mut self,
        row: usize,
        column: usize,
        shape: Shape,
        numbers: &[f64],
    ) {
        if let &[number] = numbers {
            return self.columns[column].push(row, StoredValue::of_number(number));
        }
        self.columns[column]
            .push(row, StoredValue::Array { start: self.numbers.len() as u32, shape });
        self.numbers.extend(numbers.iter().copied().map(narrowed));
    }

    /// Adds a number to each of some rows.
    #[cfg(feature = "numpy")]
    pub(super) fn extend_numbers(&mut self, rows: Range<usize>, column: usize, numbers: &[f64]) {
        self.columns[column].extend(rows, numbers.iter().copied().map(StoredValue::of_number));
    }

    /// Adds an array of one shape to each of some rows. `fill` appends their numbers.
    #[cfg(feature = "numpy")]
    pub(super) fn extend_arrays(
        &mut self,
        rows: Range<usize>,
        column: usize,
        shape: Shape,
        fill: impl FnOnce(&mut Vec<f32>),
    ) {
        let first = self.numbers.len();
        let length = shape.len();
        let arrays = (0..rows.len())
            .map(|row| StoredValue::Array { start: (first + row * length) as u32, shape });
        self.columns[column].extend(rows, arrays);
        fill(&mut self.numbers);
    }

    #[inline(always)]
    fn value(&self, cell: StoredValue) -> Value<'_> {
        match cell {
            StoredValue::Null => Value::Null,
            StoredValue::Number(number) => Value::Number(number),
            StoredValue::Flag(flag) => Value::Flag(flag),
            StoredValue::Text { start, end } => {
                Value::Text(&self.text[start as usize..end as usize])
            }
            StoredValue::Array { start, shape } => Value::Array(Array {
                shape,
                numbers: &self.numbers[start as usize..][..shape.len()],
            }),
            StoredValue::Skipped => Value::Skipped,
        }
    }

    /// The values of a column that are not null, each with its row.
    #[inline(always)]
    pub(crate) fn values(
        &self,
        column: usize,
    ) -> impl DoubleEndedIterator<Item = (usize, Value<'_>)> + Clone {
        let column = &self.columns[column];
        let cells =
            column.cells.iter().enumerate().filter(|(_, cell)| !matches!(cell, StoredValue::Null));
        cells.map(move |(index, &cell)| (column.row(index), self.value(cell)))
    }

    /// Calls `visit` with each of [`Self::values`], in a loop that the compiler makes tight.
    #[inline(always)]
    pub(crate) fn visit_values<'a>(
        &'a self,
        column: usize,
        mut visit: impl FnMut(usize, Value<'a>),
    ) {
        let column = &self.columns[column];
        for (index, &cell) in column.cells.iter().enumerate() {
            if !matches!(cell, StoredValue::Null) {
                visit(column.row(index), self.value(cell));
            }
        }
    }

    /// The rows that have a cell in a column, even a null.
    pub(crate) fn rows_with(&self, column: usize) -> impl Iterator<Item = usize> {
        let column = &self.columns[column];
        (0..column.cells.len()).map(|index| column.row(index))
    }

    pub(crate) fn get(&self, column: usize, row: usize) -> Option<Value<'_>> {
        let column = &self.columns[column];
        let index = if column.rows.is_empty() {
            row
        } else {
            column.rows.binary_search(&(row as u32)).ok()?
        };
        Some(self.value(*column.cells.get(index)?))
    }

    /// Joins the columns `parts` into a column of arrays. A row that lacks a
    /// part gets no array, and one with a part that is no number gets that part instead.
    pub(crate) fn join(&mut self, name: &str, parts: &[usize]) {
        let joined = self.column(name, Scope::Step);
        let width = parts.len();
        if parts.iter().all(|&part| self.columns[part].cells.is_empty()) {
            return;
        }
        let start = self.numbers.len();
        let rows = self.rows.len();
        self.numbers.resize(start + rows * width, f32::NAN);
        let mut missing = vec![false; rows];
        let mut others = vec![None; rows];
        for (place, &part) in parts.iter().enumerate() {
            let column = &self.columns[part];
            let numbers = &mut self.numbers[start + place.min(rows * width)..];
            for (index, &cell) in column.cells.iter().enumerate() {
                let row = column.row(index);
                match cell {
                    StoredValue::Number(number) => numbers[row * width] = narrowed(number),
                    StoredValue::Flag(flag) => numbers[row * width] = flag.into(),
                    StoredValue::Null => {}
                    other => others[row] = Some(other),
                }
            }
            if column.cells.len() != rows || !column.rows.is_empty() {
                let mut present = self.rows_with(part).peekable();
                for (row, is_missing) in missing.iter_mut().enumerate() {
                    *is_missing |= std::iter::from_fn(|| present.next_if_eq(&row)).count() != 1;
                }
            }
        }
        let column = &mut self.columns[joined];
        for (index, &cell) in column.cells.iter().enumerate() {
            missing[column.row(index)] = false;
            others[column.row(index)] = Some(cell);
        }
        column.clear();
        if let Some(shape) = Shape::new(&[width]) {
            for row in (0..rows).filter(|&row| !missing[row]) {
                let array = StoredValue::Array { start: (start + row * width) as u32, shape };
                column.push(row, others[row].unwrap_or(array));
            }
        }
    }

    /// Puts the last row first.
    pub(crate) fn reverse(&mut self) {
        self.rows.reverse();
        for column in &mut self.columns {
            let rows =
                (0..column.cells.len()).rev().map(|index| self.rows.len() - 1 - column.row(index));
            column.rows = rows.map(|row| row as u32).collect();
            column.cells.reverse();
        }
    }
}

/// Most names are short enough to compare as their first and last four or eight bytes, with no call.
#[inline(always)]
fn is_same_name(first: &str, second: &str) -> bool {
    fn ends<const N: usize>(name: &str) -> Option<(&[u8; N], &[u8; N])> {
        name.as_bytes().first_chunk().zip(name.as_bytes().last_chunk())
    }
    first.len() == second.len()
        && match first.len() {
            4..8 => ends::<4>(first) == ends(second),
            8..=16 => ends::<8>(first) == ends(second),
            _ => first == second,
        }
}

/// A number as an element of an array. One that loses digits gets an odd mantissa, so that it cannot
/// become a tile.
#[inline(always)]
pub(super) fn narrowed(number: f64) -> f32 {
    let narrow = number as f32;
    f32::from_bits(narrow.to_bits() | u32::from(f64::from(narrow) != number))
}
