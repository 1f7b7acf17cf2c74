//! Some rows of one array, on their way into a batch.

use std::ops::Range;

use super::element::Element;
use crate::parse::batch::{ColumnBatch, narrowed};
use crate::parse::cell::CellParser;
use crate::parse::shape::Shape;
use crate::parse::value::{MOST_DIGITS, Value};

pub(super) enum Data {
    /// Each row has elements in this shape.
    Even { element: Element, shape: Shape, bytes: Vec<u8> },
    /// Each row is by itself. A null has no data.
    #[cfg(feature = "parquet")]
    Uneven(Vec<Option<Data>>),
    /// The text of one row.
    #[cfg(feature = "parquet")]
    Text(String),
    /// The rows have values that are not read.
    Skipped,
}

impl Data {
    /// Gives each of some rows its value in one column.
    pub(super) fn add_to(
        &self,
        batch: &mut ColumnBatch,
        column: usize,
        rows: Range<usize>,
        cells: &mut CellParser,
    ) {
        match self {
            &Self::Even { element, shape, ref bytes }
                if element.is_number() && shape.len() != 1 =>
            {
                batch.extend_arrays(rows, column, shape, |numbers| {
                    element.decode(bytes, numbers, narrowed)
                });
            }
            &Self::Even { element, shape, ref bytes }
                if shape.len() == 1 && element != Element::Other(element.bytes()) =>
            {
                let mut numbers = Vec::new();
                element.decode(bytes, &mut numbers, |number| number);
                // A packed board or an id has more digits than a float keeps.
                let is_long = |any: bool, number: &f64| {
                    any | (number.abs() >= 10_f64.powi(MOST_DIGITS as i32))
                };
                if matches!(element, Element::Float(_))
                    || element.is_number() && !numbers.iter().fold(false, is_long)
                {
                    return batch.extend_numbers(rows, column, &numbers);
                }
                for (row, bytes) in rows.zip(bytes.chunks(element.bytes().max(1))) {
                    cells.push_at(batch, row, column, &element.text(bytes));
                }
            }
            &Self::Even { element: element @ Element::Text { .. }, shape, ref bytes } => {
                for (row, bytes) in rows.zip(bytes.chunks((element.bytes() * shape.len()).max(1))) {
                    let words = Vec::from_iter(
                        bytes.chunks(element.bytes().max(1)).map(|word| element.text(word)),
                    );
                    cells.push_at(batch, row, column, &format!("{words:?}"));
                }
            }
            #[cfg(feature = "parquet")]
            Self::Uneven(each) => {
                for (row, data) in rows.zip(each) {
                    match data {
                        Some(data) => data.add_to(batch, column, row..row + 1, cells),
                        None => batch.push_at(row, column, Value::Null),
                    }
                }
            }
            #[cfg(feature = "parquet")]
            Self::Text(text) => cells.push_at(batch, rows.start, column, text),
            _ => rows.for_each(|row| batch.push_at(row, column, Value::Skipped)),
        }
    }

    /// The elements at one place of each row.
    pub(super) fn place(&self, place: usize) -> Self {
        let (&Self::Even { element, shape, ref bytes }, Some(single)) = (self, Shape::new(&[]))
        else {
            return Self::Skipped;
        };
        let own = bytes.chunks(element.bytes()).skip(place).step_by(shape.len());
        Self::Even { element, shape: single, bytes: own.flatten().copied().collect() }
    }
}
