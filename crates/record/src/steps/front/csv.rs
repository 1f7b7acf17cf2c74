//! Rows from CSV and its relatives, with or without a header.

use std::sync::Arc;

use tileproof_core::Size;

use super::gather::gather;
use super::line::value_of;
use super::rows::FrontEnd;
use super::typed_lines::TypedLines;
use crate::sort::Sort;
use crate::steps::names::direction_in;
use crate::steps::source::unpack;
use crate::steps::table::{Columns, Row, Scope};
use crate::steps::typed::{Form, TypedRow};
use crate::steps::value::Value;
use crate::stream::delimited::{self, Record, Records, filled};
use crate::stream::input::Input;
use crate::vocabulary::Words;
use crate::{ReadError, ReadOptions};

#[derive(Clone)]
pub(in crate::steps) struct Dialect {
    delimiter: u8,
    header: Vec<String>,
    /// Whether the cells are taken in the order of the columns.
    is_in_order: bool,
    /// The line of the first row after the header and any title.
    first_line: u64,
}

impl Dialect {
    pub(super) fn names_steps(&self) -> bool {
        let mut names = self.header.iter().map(|name| Words::of(&delimited::stem(name)));
        names.any(|words| words.is_board() || words.is_move())
    }

    pub(super) fn of(head: &[u8]) -> Option<Self> {
        let split = delimited::DELIMITERS
            .map(|delimiter| (delimiter, delimited::first_rows(head, delimiter)));
        let width = |rows: &[(u64, Vec<String>)]| {
            let mut widths = Vec::from_iter(rows.iter().map(|(_, cells)| cells.len()));
            widths.order_by(|&each| each);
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
            let values = cells.iter().map(|cell| value_of(cell, None));
            let numbers: usize = values
                .map(|value| match value {
                    board if board.is_board() => 4,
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
            cells.iter().any(|cell| [10, 16].into_iter().any(|radix| unpack(cell, radix).is_some()))
        };
        let first = rows.iter().position(|(_, cells)| is_data(cells));
        let first = first.or_else(|| {
            rows.iter().position(|(_, cells)| cells.len() >= width && has_number(cells))
        })?;
        // The first row may be too damaged to look like data, and is no header for that.
        let is_header = |cells: &[String]| {
            cells.len() >= width && !cells.iter().any(|cell| cell.starts_with('['))
        };
        let header = rows[..first].iter().find(|(_, cells)| is_header(cells) && !is_data(cells));
        let is_names = |(_, cells): &&(u64, Vec<String>)| is_header(cells) && !has_number(cells);
        let header = rows[..first].iter().rfind(is_names).or(header);
        let first_line = header.map_or(0, |(line, _)| line + 1);
        let header = header.map(|(_, cells)| cells.clone()).unwrap_or_default();
        Some(Self {
            delimiter,
            is_in_order: numbered_order(&header).is_sorted(),
            header,
            first_line,
        })
    }
}

pub(super) struct Csv<'a> {
    records: Records<'a>,
    typed: TypedLines,
    dialect: Dialect,
    size: Option<Size>,
    /// For each field of a row, the place of its cell and its column.
    fields: Vec<(usize, usize)>,
    /// The number of cells in the row before, and the last of them.
    last: (usize, Value),
}

impl<'a> Csv<'a> {
    pub(super) fn new(input: Input<'a>, dialect: Dialect, options: &ReadOptions) -> Self {
        let records = delimited::rows(input, dialect.delimiter, options.max_size);
        let typed = TypedLines::new(options.helpers);
        Self {
            records,
            typed,
            dialect,
            size: options.size,
            fields: Vec::new(),
            last: (0, Value::Blank),
        }
    }

    fn name_columns(&mut self, cells: usize, columns: &mut Columns) {
        let header = &self.dialect.header;
        if self.fields.is_empty() {
            for place in numbered_order(header) {
                let name = &header[place];
                let is_own = !name.is_empty() && !header[..place].contains(name);
                let column =
                    if is_own { columns.index(name, Scope::Step) } else { columns.unnamed(place) };
                self.fields.push((place, column));
            }
        }
        for place in self.fields.len()..cells {
            self.fields.push((place, columns.unnamed(place)));
        }
    }

    /// Whether a last row with no line break lacks cells, or ends in a part of one.
    fn is_cut(&self, cells: usize, last: &Value, columns: &Columns) -> bool {
        let is_score =
            || self.fields.last().is_some_and(|&(_, column)| columns.list[column].words.is_score());
        let is_partial = match (&self.last.1, last) {
            (Value::Number(before), Value::Number(now)) => now < before && *now > 0.0 && is_score(),
            (Value::Word(before), Value::Word(now)) => {
                direction_in(before).is_some() && direction_in(now).is_none()
            }
            (
                Value::Flag(_) | Value::Grid(..) | Value::Fractions(..) | Value::OneHot(_),
                Value::Word(_) | Value::Other(_) | Value::List(_),
            ) => true,
            _ => false,
        };
        cells < self.last.0 || is_partial
    }
}

impl FrontEnd for Csv<'_> {
    fn typed_rows(&mut self, form: &Arc<Form>, rows: &mut Vec<TypedRow>) {
        rows.clear();
        if self.dialect.is_in_order {
            self.typed.read(&mut self.records.lines, form, rows);
        }
    }

    fn next_row(&mut self, columns: &mut Columns) -> Option<Result<Row, ReadError>> {
        let Dialect { header, first_line, .. } = &self.dialect;
        let is_header =
            |record: &Record| record.cells.as_ref().is_ok_and(|cells| filled(cells) == header);
        let Record { line, cells, is_unended } =
            self.records.find(|record| record.line >= *first_line && !is_header(record))?;
        let cells = match cells {
            Ok(cells) => cells,
            Err(damage) => return Some(Err(damage.on_line(Some(line)))),
        };
        let mut row = Row { line, ..Row::default() };
        if let [remark] = filled(&cells)
            && let remark @ Value::Word(_) = value_of(remark, None)
        {
            row.push(columns.index("text", Scope::Step), remark);
            return Some(Ok(row));
        }
        self.name_columns(cells.len(), columns);
        for &(place, column) in &self.fields {
            row.push(
                column,
                cells.get(place).map_or(Value::Missing, |cell| value_of(cell, self.size)),
            );
        }
        let last =
            row.fields.get(cells.len() - 1).map_or(Value::Blank, |field| field.value.clone());
        if is_unended && self.is_cut(cells.len(), &last, columns) {
            return Some(Err(
                ReadError::malformed("the file is cut short in this row").on_line(Some(line))
            ));
        }
        self.last = (cells.len(), last);
        gather(&mut row, columns);
        Some(Ok(row))
    }
}

/// The columns with each run of cells in the order of its numbers, since sorting a header as text
/// puts `c10` before `c2`.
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
    for run in runs.filter(|run| run.len() >= 9 && numbers(&run[0]).len() == 1) {
        run.order_by(numbers);
    }
    order
}
