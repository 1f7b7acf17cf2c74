//! Walks some arrays together, a chunk of rows at a time.

use std::ops::Range;
use std::sync::Arc;

use tileproof_record::ReadError;

use super::budget::Budget;
use super::data::Data;
use crate::parse::batch::{ColumnBatch, Row, Scope};
use crate::parse::batches::{Job, Parser};
use crate::parse::cell::CellParser;

/// The columns of this many rows stay in a core's cache.
const CHUNK_ROWS: u64 = 2048;
/// What a row counts for against the budget, beside its values.
const ROW_BYTES: u64 = 16;

/// Gives the next so many rows of an array.
pub(super) type ReadRows<'a> = Box<dyn FnMut(usize) -> Result<Data, ReadError> + Send + 'a>;

/// An array with a value for each step.
pub(super) struct Member<'a> {
    pub name: Arc<str>,
    /// The names of its columns, if it is a matrix with a field in each.
    pub parts: Arc<[String]>,
    /// The number of lists, and of rows in each. Boards may have one more than the others.
    pub extent: [u64; 2],
    pub open: Box<dyn Fn(Budget) -> ReadRows<'a> + Send + 'a>,
}

pub(crate) struct Table<'a> {
    pub(super) members: Vec<Member<'a>>,
    /// Whether rows have two indices: time and environment, in either order.
    pub(super) is_nested: bool,
    /// What stands beside the steps.
    pub(super) beside: Arc<[(String, Data)]>,
    pub(super) budget: Budget,
}

impl<'a> Table<'a> {
    /// Whether it has nothing in it, as a shard of a data set may.
    pub(crate) fn has_no_rows(&self) -> bool {
        self.beside.is_empty() && self.members.iter().all(|member| member.extent.contains(&0))
    }

    pub(crate) fn open(&self) -> Box<dyn Parser + 'a> {
        let budget = self.budget.renewed();
        let open = |member: &Member<'a>| Open {
            name: member.name.clone(),
            parts: member.parts.clone(),
            extent: member.extent,
            read: (member.open)(budget.clone()),
        };
        let [outer, inner] = [0, 1]
            .map(|axis| self.members.iter().map(|member| member.extent[axis]).max().unwrap_or(0));
        let members = self.members.iter().map(open).collect();
        let beside = Some(self.beside.clone());
        Box::new(TableParser {
            members,
            beside,
            is_nested: self.is_nested,
            inner,
            rest: 0..outer.saturating_mul(inner),
            budget,
        })
    }
}

struct Open<'a> {
    name: Arc<str>,
    parts: Arc<[String]>,
    extent: [u64; 2],
    read: ReadRows<'a>,
}

struct TableParser<'a> {
    members: Vec<Open<'a>>,
    /// None once it has been given.
    beside: Option<Arc<[(String, Data)]>>,
    is_nested: bool,
    /// The rows in each list.
    inner: u64,
    /// The rows that are still to be read.
    rest: Range<u64>,
    budget: Budget,
}

/// Some rows of one member, with their places in the batch.
type MemberRows = (Arc<str>, Arc<[String]>, Range<usize>, Data);

impl TableParser<'_> {
    /// Adds the next rows up to `end`, as far as each member has all of them or none.
    fn read_rows(
        &mut self,
        batch: &mut ColumnBatch,
        mut end: u64,
        pieces: &mut Vec<MemberRows>,
    ) -> Result<(), ReadError> {
        let start = self.rest.start;
        let inner = self.inner;
        let list = start / inner;
        let place = start % inner;
        for &Open { extent: [lists, length], .. } in &self.members {
            if length < inner {
                end = end.min(list * inner + if place < length { length } else { inner });
            } else if list < lists {
                end = end.min(lists * inner);
            }
        }
        self.budget.spend(ROW_BYTES * (end - start))?;
        let rows = batch.rows.len()..batch.rows.len() + (end - start) as usize;
        let mut read = Vec::new();
        for member in self
            .members
            .iter_mut()
            .filter(|member| list < member.extent[0] && place < member.extent[1])
        {
            let data = match batch.known.skipped.contains(&member.name) {
                true => Data::Skipped,
                false => {
                    (member.read)(rows.len()).map_err(|damage| damage.in_field(&member.name))?
                }
            };
            read.push((member.name.clone(), member.parts.clone(), rows.clone(), data));
        }
        pieces.append(&mut read);
        let line = |row: u64| u32::try_from(row + 1).unwrap_or(u32::MAX);
        match self.is_nested {
            true => batch.rows.extend((start..end).map(|row| Row {
                line: line(row),
                place: Some((row % inner) as u32),
                list: row / inner,
            })),
            false => {
                batch.rows.extend((start..end).map(|row| Row { line: line(row), ..Row::default() }))
            }
        }
        self.rest.start = end;
        Ok(())
    }
}

impl Parser for TableParser<'_> {
    fn read(&mut self, batch: &mut ColumnBatch) -> Option<Job> {
        if let Some(beside) = self.beside.take().filter(|beside| !beside.is_empty()) {
            // Of parallel games, nothing says which one a value is about.
            let scope = if self.is_nested { Scope::File } else { Scope::Game };
            let row = batch.rows.len();
            batch.start_row(1);
            for (name, data) in beside.iter() {
                let column = batch.column(name, scope);
                data.add_to(batch, column, row..row + 1, &mut CellParser::default());
            }
        } else if self.rest.is_empty() {
            return None;
        }
        let end = self.rest.end.min(self.rest.start + CHUNK_ROWS);
        let mut pieces = Vec::new();
        while self.rest.start < end {
            if let Err(damage) = self.read_rows(batch, end, &mut pieces) {
                batch.add_damage(damage.on_line(Some(self.rest.start + 1)));
                self.rest.start = self.rest.end;
            }
        }
        Some(Box::new(move |batch| {
            let mut cells = CellParser::default();
            for (name, parts, rows, data) in pieces {
                for (place, part) in parts.iter().enumerate() {
                    let column = batch.column(part, Scope::Step);
                    data.place(place).add_to(batch, column, rows.clone(), &mut cells);
                }
                if parts.is_empty() {
                    let column = batch.column(&name, Scope::Step);
                    data.add_to(batch, column, rows, &mut cells);
                }
            }
        }))
    }
}
