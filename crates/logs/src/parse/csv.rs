//! CSV and its relatives: rows and cells, for step logs and tables of games alike.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use tileproof_record::names::Name;
use tileproof_record::{ReadError, bytes};

use super::batch::{ColumnBatch, Scope};
use super::batches::{Job, Parser};
use super::cell::CellParser;
use super::digits;
use super::lines::{CHUNK_BYTES, Lines};
use super::search::length_before;
use super::shape::Shape;
use super::value::Value;
use crate::stream::input::Input;
use crate::stream::split::{Framing, Splitter};

/// Two one-hot boards with a column for each flag, and much besides.
const MOST_CELLS: usize = 2 * Shape::MOST_NUMBERS;

/// The cell that starts at `start`, without its quotes and padding, and where it ends.
#[inline(always)]
fn cell_at(row: &str, start: usize, delimiter: u8) -> (Cow<'_, str>, usize) {
    let end_from = |from: usize| from + length_before(&row.as_bytes()[from..], [delimiter; 2]);
    // People type a space after a comma, and a quote after that still opens the cell.
    let Some(quoted) = row[start..].trim_start_matches(' ').strip_prefix('"') else {
        let end = end_from(start);
        return (row[start..end].trim_ascii().into(), end);
    };
    let mut length = 0;
    while let Some(quote) = memchr::memchr(b'"', &quoted.as_bytes()[length..]) {
        if !quoted[length + quote..].starts_with("\"\"") {
            let after = row.len() - quoted.len() + length + quote + 1;
            let end = end_from(after);
            let inside = &quoted[..length + quote];
            let outside = row[after..end].trim_end();
            let is_plain = length == 0 && outside.is_empty();
            let text = || (inside.replace("\"\"", "\"") + outside).trim().to_owned().into();
            return (if is_plain { inside.trim().into() } else { text() }, end);
        }
        length += quote + 2;
    }
    (quoted.trim().into(), row.len())
}

/// A row without the bar that starts a row of a Markdown table. None for the rule under its header,
/// or a blank row.
#[inline]
fn content(row: &str, delimiter: u8) -> Option<&str> {
    let row = row.strip_suffix('\r').unwrap_or(row);
    let row = row.strip_prefix('|').filter(|_| delimiter == b'|').unwrap_or(row);
    (!row.bytes().all(|byte| b"|-: ".contains(&byte))).then_some(row)
}

fn too_many_cells() -> ReadError {
    ReadError::over_limit(format_args!("the row has more than {MOST_CELLS} cells"))
}

/// The text of each cell of a row.
pub(crate) fn cells(row: &[u8], delimiter: u8) -> Result<Vec<String>, ReadError> {
    let Some(row) = content(bytes::text(row)?, delimiter) else { return Ok(Vec::new()) };
    let mut cells = Vec::new();
    let mut start = 0;
    while start <= row.len() {
        if cells.len() == MOST_CELLS {
            return Err(too_many_cells());
        }
        let (cell, end) = cell_at(row, start, delimiter);
        cells.push(cell.into_owned());
        start = end + 1;
    }
    Ok(cells)
}

/// The cells without the empty ones at the end.
pub(crate) fn filled(cells: &[String]) -> &[String] {
    &cells[..cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)]
}

/// A column's name without its digits, which the cells of a board share.
pub(crate) fn stem(name: &str) -> String {
    name.replace(|c: char| c.is_ascii_digit(), "")
}

/// A guess at a table's delimiter and header.
#[derive(Clone)]
pub(crate) struct Dialect {
    pub delimiter: u8,
    /// Empty if there is no header.
    pub header: Vec<String>,
    /// The line of the header, or 0.
    pub line: u64,
    /// The first rows below the header.
    pub body: Arc<[Vec<String>]>,
}

impl Dialect {
    /// Each delimiter with no header, and with each of the first rows as its header.
    pub(crate) fn candidates(head: &[u8]) -> Vec<Self> {
        const FIRST_ROWS: usize = 64;
        /// A header is among this many rows.
        const MOST_TITLES: usize = 20;
        let mut candidates = Vec::new();
        for delimiter in *b",;\t|" {
            let mut pieces =
                Splitter::new(Input::new(head), Framing::Rows { quoted: true }, usize::MAX);
            let mut lines = Vec::new();
            let mut rows = Vec::new();
            while let Some(piece) = pieces.next().filter(|_| rows.len() < FIRST_ROWS) {
                let row = piece.bytes.and_then(|row| cells(row, delimiter)).unwrap_or_default();
                if let row @ [_, ..] = filled(&row) {
                    lines.push(piece.line.unwrap_or(1));
                    rows.push(row.to_vec());
                }
            }
            candidates.push(Self { delimiter, header: Vec::new(), line: 0, body: rows[..].into() });
            let is_text = |cell: &String| matches!(Value::of_word(cell), Value::Text(_));
            let is_numbering = |row: &[String]| {
                let counts_from =
                    |first: usize| (first..first + 8).map(|number| number.to_string());
                row.windows(8)
                    .any(|eight| (0..2).any(|first| counts_from(first).eq(eight.iter().cloned())))
            };
            for (index, row) in rows.iter().enumerate().take(MOST_TITLES) {
                // A data frame without names numbers its columns.
                if row.iter().filter(|cell| is_text(cell)).count() * 2 >= row.len()
                    || is_numbering(row)
                {
                    let header = row.clone();
                    let body = rows[index + 1..].into();
                    candidates.push(Self { delimiter, header, line: lines[index], body });
                }
            }
        }
        candidates
    }

    /// The likeliest candidate for a step log: the delimiter that gives the most columns, and the
    /// last header above the first row with a board's worth of numbers.
    pub(crate) fn of_steps(candidates: &[Self]) -> Option<&Self> {
        // Commas inside a list that is one cell do not make columns.
        let is_cut = |cell: &String| cell.matches('[').count() != cell.matches(']').count();
        let width = |dialect: &Self| {
            let whole = || dialect.body.iter().filter(|row| !row.iter().any(is_cut)).map(Vec::len);
            let is_common = |&width: &usize| {
                whole().filter(|&other| other >= width).count() * 2 >= dialect.body.len()
            };
            whole()
                .filter(is_common)
                .max()
                .filter(|_| whole().count() * 4 >= dialect.body.len() * 3)
        };
        let bare = candidates
            .iter()
            .filter(|dialect| dialect.line == 0)
            .max_by_key(|dialect| width(dialect))?;
        let width = width(bare).filter(|&width| width > 1)?;
        let has_data = |cell: &String| {
            let digits = cell.bytes().filter(u8::is_ascii_digit).count();
            let gaps =
                cell.split_whitespace().filter(|word| [".", "-", "_"].contains(word)).count();
            digits + gaps >= 4 && !cell.starts_with(char::is_alphabetic)
                || cell.starts_with('[')
                || cell.starts_with("0x")
        };
        let is_data = |row: &[String]| row.iter().any(has_data);
        let is_numbers =
            |row: &[String]| row.iter().filter(|cell| cell.parse::<f64>().is_ok()).count() >= 4;
        let first = bare
            .body
            .iter()
            .skip(1)
            .position(|row| row.len() > 1 && (is_data(row) || is_numbers(row)));
        let is_header = |dialect: &&Self| {
            let is_above_data = Some(bare.body.len() - dialect.body.len() - 1) <= first;
            dialect.header.len() >= width && is_above_data && !is_data(&dialect.header)
        };
        let mut headed = candidates
            .iter()
            .filter(|dialect| dialect.delimiter == bare.delimiter && dialect.line > 0);
        headed.rfind(is_header).or(Some(bare))
    }

    /// Whether its first cells say what they are, as `score=4` does.
    pub(crate) fn has_labels(&self) -> bool {
        let is_labelled = |cell: &String| {
            cell.split_once(['=', ':'])
                .is_some_and(|(label, _)| label.ends_with(char::is_alphabetic))
        };
        self.line == 0 && self.body.iter().take(4).flatten().any(is_labelled)
    }

    /// Whether the header has a telling name, so that the text can be nothing but a table.
    pub(crate) fn names_steps(&self) -> bool {
        self.header.iter().any(|name| !name.contains([':', '=']) && Name::of(name).role().is_some())
    }
}

pub(super) struct CsvParser<'a> {
    rows: Splitter<'a>,
    dialect: Arc<Dialect>,
}

impl<'a> CsvParser<'a> {
    pub(super) fn new(rows: Splitter<'a>, dialect: &Dialect) -> Self {
        Self { rows, dialect: dialect.clone().into() }
    }
}

impl Parser for CsvParser<'_> {
    fn read(&mut self, _: &mut ColumnBatch) -> Option<Job> {
        let lines = Lines::from(self.rows.next_lines(CHUNK_BYTES)?);
        let dialect = self.dialect.clone();
        Some(Box::new(move |batch| {
            let mut parser = RowParser::new(&dialect, batch);
            let is_unended = lines.is_unended;
            lines.parse(batch, true, |batch, line, row, rest| parser.parse(batch, line, row, rest));
            if is_unended && parser.is_last_row_cut(batch) {
                let line = batch.rows.last().map(|row| row.line.into());
                batch.drop_last_row();
                batch.add_damage(
                    ReadError::malformed("the file is cut short in this row").on_line(line),
                );
            }
        }))
    }
}

struct RowParser<'a> {
    dialect: &'a Dialect,
    /// The column of each place in a row.
    columns: Vec<usize>,
    /// The places of each field that has neighbouring ones, with its shape and its column.
    joins: Vec<(Range<usize>, Shape, usize)>,
    cells: CellParser,
    numbers: Vec<f64>,
    /// The number of cells in the last row but one, and in the last.
    widths: [usize; 2],
}

impl<'a> RowParser<'a> {
    fn new(dialect: &'a Dialect, batch: &mut ColumnBatch) -> Self {
        let mut columns: Vec<usize> = Vec::new();
        let mut named = foldhash::HashSet::default();
        for (place, name) in dialect.header.iter().enumerate() {
            let is_own = !name.is_empty() && named.insert(name);
            columns.push(if is_own {
                batch.column(name, Scope::Step)
            } else {
                batch.unnamed_column(place)
            });
        }
        columns.extend(
            (columns.len()..dialect.body.first().map_or(0, Vec::len))
                .map(|place| batch.unnamed_column(place)),
        );
        let mut joins = Vec::new();
        for (name, parts) in &batch.known.clone().joins {
            let are_parts =
                |own: &[usize]| own.iter().map(|&column| &batch.columns[column].name).eq(parts);
            if let Some((first, shape)) =
                columns.windows(parts.len()).position(are_parts).zip(Shape::new(&[parts.len()]))
            {
                joins.push((first..first + parts.len(), shape, batch.column(name, Scope::Step)));
            }
        }
        tiny_sort::stable::sort_by_key(&mut joins, |(places, ..)| places.start);
        Self {
            dialect,
            columns,
            joins,
            cells: CellParser::default(),
            numbers: Vec::new(),
            widths: [0; 2],
        }
    }

    #[inline]
    fn parse(
        &mut self,
        batch: &mut ColumnBatch,
        line: u64,
        row: &str,
        rest: &[u8],
    ) -> Result<(), ReadError> {
        let delimiter = self.dialect.delimiter;
        let rest = &rest[usize::from(delimiter == b'|' && row.starts_with('|'))..];
        let Some(row) = content(row, delimiter).filter(|_| line > self.dialect.line) else {
            return Ok(());
        };
        if !row.starts_with(|c: char| c.is_ascii_digit()) || row.starts_with("0,1,2,3") {
            let (first, end) = cell_at(row, 0, delimiter);
            let header = &self.dialect.header;
            if header.first().is_some_and(|name| *name == first)
                && filled(&cells(row.as_bytes(), delimiter)?) == header
            {
                return Ok(());
            }
            if first.starts_with(|c: char| c.is_alphabetic() || c == '`' || c == '#')
                && row[end..].bytes().all(|byte| byte == delimiter)
            {
                let remarks = batch.column("text", Scope::Step);
                batch.start_row(line);
                batch.push(remarks, Value::Text(&first));
                return Ok(());
            }
        }
        batch.start_row(line);
        let mut start = 0;
        let mut place = 0;
        while start <= row.len() {
            self.numbers.clear();
            if row.as_bytes().get(start).is_some_and(u8::is_ascii_digit) {
                start = digits::read_cells(rest, row.len(), start, delimiter, &mut self.numbers);
            }
            let has_text = start <= row.len();
            let end = place + self.numbers.len() + usize::from(has_text);
            if end > MOST_CELLS {
                batch.drop_last_row();
                return Err(too_many_cells());
            }
            while self.columns.len() < end {
                self.columns.push(batch.unnamed_column(self.columns.len()));
            }
            self.push_numbers(batch, place);
            if has_text {
                start = self.parse_text(batch, self.columns[end - 1], row, start) + 1;
            }
            place = end;
        }
        self.widths = [self.widths[1], place];
        Ok(())
    }

    /// Adds the numbers that were read from `place` on.
    #[inline(always)]
    fn push_numbers(&self, batch: &mut ColumnBatch, mut place: usize) {
        let mut numbers = &self.numbers[..];
        for (places, shape, column) in &self.joins {
            if let Some(cells) = places
                .start
                .checked_sub(place)
                .and_then(|before| numbers.get(before..places.end - place))
            {
                batch.push_numbers(&self.columns[place..places.start], numbers);
                batch.push_array(*column, *shape, cells);
                numbers = &numbers[places.end - place..];
                place = places.end;
            }
        }
        batch.push_numbers(&self.columns[place..], numbers);
    }

    /// Adds the cell at `start`, and returns where it ends.
    #[inline(always)]
    fn parse_text(
        &mut self,
        batch: &mut ColumnBatch,
        column: usize,
        row: &str,
        start: usize,
    ) -> usize {
        let (text, end) = cell_at(row, start, self.dialect.delimiter);
        if batch.columns[column].is_skipped && !text.is_empty() {
            batch.push(column, Value::Skipped);
        } else {
            self.cells.push(batch, column, &text);
        }
        end
    }

    /// Whether a last row with no line break lacks cells, or ends in a part of one.
    fn is_last_row_cut(&self, batch: &ColumnBatch) -> bool {
        let [usual, width] = self.widths;
        let Some(&column) = self.columns.get(width.wrapping_sub(1)) else { return false };
        let mut values = batch.values(column).rev();
        let (Some((row, last)), Some((_, earlier))) = (values.next(), values.next()) else {
            return width < usual;
        };
        let is_partial = match (earlier, last) {
            (Value::Number(earlier), Value::Number(last)) => {
                0.0 < last && last < earlier && Name::of(&batch.columns[column].name).has("score")
            }
            (Value::Text(earlier), Value::Text(last)) => {
                let is_start_of =
                    |word: &str| word.len() > last.len() && word.starts_with(&last.to_lowercase());
                let is_move = earlier.len() > 1
                    && ["up", "right", "down", "left"].into_iter().any(is_start_of);
                is_move || last.starts_with('[') && !last.ends_with(']')
            }
            (Value::Flag(_) | Value::Array(_), Value::Text(_))
            | (Value::Array(_), Value::Number(_)) => true,
            (Value::Array(earlier), Value::Array(last)) => last.shape.len() < earlier.shape.len(),
            _ => false,
        };
        width < usual || is_partial && row + 1 == batch.rows.len()
    }
}
