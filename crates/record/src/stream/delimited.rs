//! The rows and cells of CSV and its relatives.

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::input::Input;
use super::split::{Framing, Splitter};
use crate::{ReadError, encoding};

pub(crate) const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];

/// Two 8x8 boards and much besides.
const MOST_CELLS: usize = 1024;

/// One row.
pub(crate) struct Record {
    /// The line on which it starts.
    pub line: u64,
    /// Its cells, trimmed.
    pub cells: Result<Vec<String>, ReadError>,
    /// Whether the input ends in it, with no line break.
    pub is_unended: bool,
}

/// The rows of `input` that are not blank.
pub(crate) fn rows(input: Input<'_>, delimiter: u8, max_size: usize) -> Records<'_> {
    let lines = Splitter::new(input, Framing::Rows { quoted: true }, max_size);
    Records { lines, parser: ReaderBuilder::new().delimiter(delimiter).build(), delimiter }
}

pub(crate) struct Records<'a> {
    pub lines: Splitter<'a>,
    parser: csv_core::Reader,
    delimiter: u8,
}

impl Iterator for Records<'_> {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        loop {
            let piece = self.lines.next()?;
            let cells = piece.bytes.and_then(|row| cells(&mut self.parser, row, self.delimiter));
            if !cells.as_ref().is_ok_and(|cells| filled(cells).is_empty()) {
                let (line, is_unended) = (piece.line.unwrap_or(1), piece.is_unended);
                return Some(Record { line, cells, is_unended });
            }
        }
    }
}

/// The cells without the empty ones at the end.
pub(crate) fn filled(cells: &[String]) -> &[String] {
    &cells[..cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)]
}

fn cells(
    parser: &mut csv_core::Reader,
    row: &[u8],
    delimiter: u8,
) -> Result<Vec<String>, ReadError> {
    // A Markdown table has a bar at each edge, and a rule under its header.
    let mut rest = row.strip_prefix(b"|").filter(|_| delimiter == b'|').unwrap_or(row);
    if rest.iter().all(|byte| b"|-: \r".contains(byte)) {
        return Ok(Vec::new());
    }
    let (mut cells, mut cell, mut length) = (Vec::new(), vec![0; rest.len() + 1], 0);
    parser.reset();
    loop {
        // People type a space after a comma, and a quote after that still opens the cell.
        if length == 0 && rest.starts_with(b" \"") {
            rest = &rest[1..];
        }
        let (result, read, written) = parser.read_field(rest, &mut cell[length..]);
        (rest, length) = (&rest[read..], length + written);
        match result {
            ReadFieldResult::InputEmpty => continue,
            ReadFieldResult::Field { .. } => {
                cells.push(encoding::text(&cell[..length])?.trim().to_owned())
            }
            _ => break,
        }
        length = 0;
        if cells.len() > MOST_CELLS {
            return Err(ReadError::over_limit(format_args!(
                "the row has more than {MOST_CELLS} cells"
            )));
        }
    }
    Ok(cells)
}

/// The first rows of a text, for finding its header.
pub(crate) fn first_rows(head: &[u8], delimiter: u8) -> Vec<(u64, Vec<String>)> {
    let rows = rows(Input::new(head), delimiter, usize::MAX).take(64);
    rows.filter_map(|row| Some((row.line, filled(&row.cells.ok()?).to_vec()))).collect()
}

/// A column's name without its digits, which the cells of a board share.
pub(crate) fn stem(name: &str) -> String {
    name.replace(|c: char| c.is_ascii_digit(), "")
}
