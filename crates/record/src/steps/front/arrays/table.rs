//! Walks some arrays together, a chunk of rows at a time.

use std::sync::Arc;

use tileproof_core::Size;

use super::data::Data;
use crate::ReadError;
use crate::steps::front::gather::gather;
use crate::steps::front::rows::FrontEnd;
use crate::steps::table::{Columns, Row, Scope};
use crate::steps::typed::{Form, TypedRow};
use crate::steps::value::Value;

/// Typed rows of this many stay in a core's cache.
const CHUNK_ROWS: u64 = 1024;

/// Gives the next so many rows of an array.
pub(super) type Reader<'a> = Box<dyn FnMut(usize) -> Result<Data, ReadError> + Send + 'a>;

/// An array with a value for each step.
pub(super) struct Member<'a> {
    pub name: String,
    /// The number of lists, and of rows in each. Boards may have one more than the others.
    pub extent: [u64; 2],
    pub open: Box<dyn Fn() -> Reader<'a> + Send + 'a>,
}

pub(crate) struct Arrays<'a> {
    pub(super) members: Vec<Member<'a>>,
    /// Whether rows have two indices: time and environment, in either order.
    pub(super) is_nested: bool,
    /// What stands beside the steps.
    pub(super) beside: Vec<(String, Scope, Value)>,
    pub(super) size: Option<Size>,
}

impl<'a> Arrays<'a> {
    fn extent(&self) -> [u64; 2] {
        [0, 1].map(|axis| self.members.iter().map(|member| member.extent[axis]).max().unwrap_or(0))
    }

    /// The rows that show two steps of each game, if the lists are steps of time.
    pub(in crate::steps) fn rows_for_two_steps(&self) -> usize {
        const MOST_ENVIRONMENTS: u64 = 1 << 16;
        let [_, inner] = self.extent();
        if self.is_nested && inner <= MOST_ENVIRONMENTS { 3 * inner as usize } else { 0 }
    }

    pub(in crate::steps) fn rows(&self) -> Rows<'a> {
        let open = |member: &Member<'a>| Open {
            name: member.name.clone(),
            extent: member.extent,
            read: (member.open)(),
            data: Data::Absent,
        };
        let [outer, inner] = self.extent();
        Rows {
            members: self.members.iter().map(open).collect(),
            beside: self.beside.clone(),
            size: self.size,
            is_nested: self.is_nested,
            inner,
            end: outer * inner,
            chunk: 0..0,
            next: 0,
            damage: None,
            typed: Vec::new(),
            is_odd: Vec::new(),
            numbers: Vec::new(),
        }
    }
}

struct Open<'a> {
    name: String,
    extent: [u64; 2],
    read: Reader<'a>,
    data: Data,
}

pub(in crate::steps) struct Rows<'a> {
    members: Vec<Open<'a>>,
    beside: Vec<(String, Scope, Value)>,
    size: Option<Size>,
    is_nested: bool,
    /// The rows in each list, and in all.
    inner: u64,
    end: u64,
    chunk: std::ops::Range<u64>,
    next: u64,
    damage: Option<ReadError>,
    /// The chunk's rows once they are typed, and which of them could not be.
    typed: Vec<TypedRow>,
    is_odd: Vec<bool>,
    numbers: Vec<f64>,
}

impl Rows<'_> {
    /// The place of the next row in the chunk, which is read if need be.
    fn advance(&mut self) -> Option<usize> {
        if self.next < self.chunk.end {
            return Some((self.next - self.chunk.start) as usize);
        }
        if self.next >= self.end {
            return None;
        }
        let (list, place) = (self.next / self.inner, self.next % self.inner);
        // Each array has all rows of a chunk, or none.
        let mut end = self.end.min(self.next + CHUNK_ROWS);
        for &Open { extent: [lists, length], .. } in &self.members {
            if length < self.inner {
                end = end.min(list * self.inner + if place < length { length } else { self.inner });
            } else if list < lists {
                end = end.min(lists * self.inner);
            }
        }
        for member in &mut self.members {
            member.data = Data::Absent;
            if list < member.extent[0] && place < member.extent[1] {
                match (member.read)((end - self.next) as usize) {
                    Ok(data) => member.data = data,
                    Err(damage) => {
                        self.damage =
                            Some(damage.in_field(&member.name).on_line(Some(self.next + 1)));
                        self.end = 0;
                        return None;
                    }
                }
            }
        }
        self.chunk = self.next..end;
        self.typed.clear();
        Some(0)
    }

    /// The list and the place of a row.
    fn indices(&self, row: u64) -> (u64, Option<u32>) {
        if self.is_nested { (row / self.inner, Some((row % self.inner) as u32)) } else { (0, None) }
    }

    fn type_chunk(&mut self, form: &Form) {
        let mut typed = std::mem::take(&mut self.typed);
        typed.extend(self.chunk.clone().map(|row| {
            let (list, place) = self.indices(row);
            TypedRow {
                line: u32::try_from(row + 1).unwrap_or(0),
                list: list as u32,
                place,
                ..TypedRow::default()
            }
        }));
        self.is_odd.clear();
        // Columns that are gathered into one value have no slots of their own.
        self.is_odd.resize(typed.len(), form.slots.len() != self.members.len());
        for ((member, &slot), model) in self.members.iter().zip(&form.slots).zip(&form.model.fields)
        {
            member.data.put(
                form,
                (slot, &model.value),
                &mut typed,
                &mut self.is_odd,
                &mut self.numbers,
            );
        }
        self.typed = typed;
    }
}

impl FrontEnd for Rows<'_> {
    fn next_row(&mut self, columns: &mut Columns) -> Option<Result<Row, ReadError>> {
        if let Some((name, scope, value)) = self.beside.pop() {
            let mut row = Row { scope, ..Row::default() };
            row.push(columns.index(&name, scope), value);
            return Some(Ok(row));
        }
        let Some(at) = self.advance() else { return self.damage.take().map(Err) };
        let (list, place) = self.indices(self.next);
        self.next += 1;
        let mut row = Row { line: self.next, list, place, ..Row::default() };
        for member in &self.members {
            if let Some(value) = member.data.value(at, self.size) {
                row.push(columns.index(&member.name, Scope::Step), value);
            }
        }
        gather(&mut row, columns);
        Some(Ok(row))
    }

    fn typed_rows(&mut self, form: &Arc<Form>, rows: &mut Vec<TypedRow>) {
        rows.clear();
        let Some(at) = self.beside.is_empty().then(|| self.advance()).flatten() else { return };
        if self.typed.is_empty() {
            self.type_chunk(form);
        }
        let count = self.is_odd[at..].iter().take_while(|is_odd| !**is_odd).count();
        if count == self.typed.len() {
            std::mem::swap(rows, &mut self.typed);
        } else {
            rows.extend_from_slice(&self.typed[at..at + count]);
        }
        self.next += count as u64;
    }
}
