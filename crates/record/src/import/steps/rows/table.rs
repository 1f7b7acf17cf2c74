//! Rows from CSV and its relatives, with or without a header.

use std::sync::Arc;

use super::{Row, RowResult, Value, column_name};
use crate::ReadOptions;
use crate::import::delimited;
use crate::import::steps::packed::Packing;
use crate::read::input::Input;

#[derive(Clone)]
pub(crate) struct Shape {
    delimiter: u8,
    header: Vec<String>,
    /// The line of the first row after the header and any title.
    first_line: u64,
}

impl Shape {
    pub(super) fn of(head: &[u8]) -> Option<Self> {
        let split = delimited::DELIMITERS
            .map(|delimiter| (delimiter, delimited::first_rows(head, delimiter)));
        let width = |rows: &[(u64, Vec<String>)]| {
            let mut widths = Vec::from_iter(rows.iter().map(|(_, cells)| cells.len()));
            widths.sort_unstable();
            widths.get(widths.len() / 2).copied().unwrap_or(0)
        };
        // Commas inside a list that is one cell do not make columns.
        let is_cut = |cell: &String| cell.matches('[').count() != cell.matches(']').count();
        let whole = split.into_iter().filter(|(_, rows)| {
            rows.iter().filter(|(_, cells)| cells.iter().any(is_cut)).count() * 4 <= rows.len()
        });
        let (delimiter, rows) = whole.max_by_key(|(_, rows)| width(rows))?;
        let width = Some(width(&rows)).filter(|&width| width > 1)?;

        let is_data = |cells: &[String]| {
            let values = cells.iter().map(|cell| Value::of_text(cell, None));
            let numbers: usize = values
                .map(|value| match value {
                    Value::Grid(grid) => grid.numbers.len(),
                    other => other.whole().is_some().into(),
                })
                .sum();
            // A data frame without names numbers its columns.
            numbers >= 4
                && !cells.windows(8).any(|eight| {
                    eight == ["0", "1", "2", "3", "4", "5", "6", "7"]
                        || eight == ["1", "2", "3", "4", "5", "6", "7", "8"]
                })
        };
        let has_number = |cells: &[String]| {
            cells.iter().any(|cell| {
                Packing::USUAL.iter().any(|packing| packing.grid(&Value::of_word(cell)).is_some())
            })
        };
        let first = rows.iter().position(|(_, cells)| is_data(cells));
        let first = first.or_else(|| {
            rows.iter().position(|(_, cells)| cells.len() >= width && has_number(cells))
        })?;
        let header =
            rows[..first].iter().rev().map(|(_, cells)| cells).find(|cells| cells.len() >= width);
        Some(Self {
            delimiter,
            header: header.cloned().unwrap_or_default(),
            first_line: rows[first].0,
        })
    }

    pub(super) fn rows<'a>(
        self,
        input: Input<'a>,
        options: &ReadOptions,
    ) -> impl Iterator<Item = RowResult> + Send + use<'a> {
        let order = numbered_order(&self.header);
        let (mut names, size) = (Vec::<Arc<str>>::new(), options.size);
        delimited::rows(input, self.delimiter, options.max_size).filter_map(move |(line, cells)| {
            let cells = match cells {
                Ok(cells) if line < self.first_line || cells == self.header => return None,
                Ok(cells) => cells,
                Err(error) => return Some(Err((Some(line), error))),
            };
            for column in names.len()..cells.len().max(self.header.len()) {
                let name = self
                    .header
                    .get(column)
                    .filter(|name| !name.is_empty() && !names.iter().any(|used| **used == **name));
                names.push(name.map_or_else(|| column_name(column), |name| name.as_str().into()));
            }
            // Empty cells at the end of a row may be those of its board, unless the row is a remark.
            let blanks =
                std::iter::repeat_n(Value::Blank, if cells.len() > 1 { names.len() } else { 0 });
            let values = cells.iter().map(|cell| Value::of_text(cell, size)).chain(blanks);
            let mut row =
                Row { line, list: 0, fields: names.iter().cloned().zip(values).collect() };
            if let Some(fields) = row.fields.get_mut(..order.len()) {
                let ordered = Vec::from_iter(order.iter().map(|&column| fields[column].clone()));
                fields.clone_from_slice(&ordered);
            }
            row.gather_flags();
            Some(Ok(row))
        })
    }
}

/// The columns with each run of cells in the order of its numbers, since sorting a header as text
/// puts `c10` before `c2`. Empty if they are in order already.
fn numbered_order(header: &[String]) -> Vec<usize> {
    let numbers = |column: &usize| {
        Vec::from_iter(
            header[*column]
                .split(|c: char| !c.is_ascii_digit())
                .filter_map(|digits| digits.parse::<u32>().ok()),
        )
    };
    let mut order = Vec::from_iter(0..header.len());
    let runs =
        order.chunk_by_mut(|&a, &b| delimited::stem(&header[a]) == delimited::stem(&header[b]));
    runs.filter(|run| run.len() >= 9 && numbers(&run[0]).len() == 1)
        .for_each(|run| run.sort_by_key(numbers));
    if order.is_sorted() { Vec::new() } else { order }
}
