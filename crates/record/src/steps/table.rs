//! A log as a table, whatever its syntax. Rows are sparse, since a text has other fields on each line.

use std::collections::HashMap;
use std::sync::Arc;

use super::value::Value;
use crate::vocabulary::Words;

/// What a column's values are about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Scope {
    #[default]
    Step,
    /// They stand beside a game's list of steps.
    Game,
    /// They stand beside a list of games.
    File,
}

pub(super) struct Column {
    pub path: Arc<String>,
    pub scope: Scope,
    pub words: Words,
}

/// The columns so far, in the order in which they first appear. A field has an index into them.
#[derive(Default)]
pub(super) struct Columns {
    pub list: Vec<Column>,
    by_path: [HashMap<String, usize>; 3],
}

/// Any further ones share a column.
const MOST_COLUMNS: usize = 4096;

/// The most fields that one row has, or that wait for a board.
pub(super) const MOST_FIELDS: usize = 1024;

impl Columns {
    pub(super) fn index(&mut self, path: &str, scope: Scope) -> usize {
        let known = &mut self.by_path[scope as usize];
        let is_one_too_many = self.list.len() >= MOST_COLUMNS && !known.contains_key(path);
        let path = if is_one_too_many { "further fields" } else { path };
        if let Some(&index) = known.get(path) {
            return index;
        }
        known.insert(path.into(), self.list.len());
        self.list.push(Column { path: Arc::new(path.into()), scope, words: Words::of(path) });
        self.list.len() - 1
    }

    /// The column of a value with no name, at this place of its row.
    pub(super) fn unnamed(&mut self, place: usize) -> usize {
        self.index(&format!("column {}", place + 1), Scope::Step)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Field {
    pub column: usize,
    pub line: u32,
    pub value: Value,
}

#[derive(Clone, Default)]
pub(super) struct Row {
    pub line: u64,
    /// Rows from different JSON lists have different numbers.
    pub list: u64,
    /// Its place in a list of boards, which may be those of parallel games.
    pub place: Option<u32>,
    /// A row about a game or a file comes before its steps.
    pub scope: Scope,
    pub fields: Vec<Field>,
}

impl Row {
    pub(super) fn push(&mut self, column: usize, value: Value) {
        self.fields.push(Field { column, line: u32::try_from(self.line).unwrap_or(0), value });
    }

    pub(super) fn get(&self, column: usize) -> Option<&Value> {
        values(&self.fields, column).next()
    }
}

/// The values that some fields have in one column, without the blank ones.
pub(super) fn values(
    fields: &[Field],
    column: usize,
) -> impl DoubleEndedIterator<Item = &Value> + Clone {
    let in_column = fields.iter().filter(move |field| field.column == column);
    in_column
        .map(|field| &field.value)
        .filter(|value| !matches!(value, Value::Blank | Value::Missing))
}
