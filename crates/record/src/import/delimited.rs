//! The rows and cells of CSV and its relatives.

use csv_core::{ReadFieldResult, ReaderBuilder};

use crate::read::input::Input;
use crate::read::split::{Framing, Splitter};
use crate::{ReadError, encoding};

pub(super) const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];

/// Two 8x8 boards and much besides.
const MOST_CELLS: usize = 1024;

/// The line on which a row starts, and its trimmed cells without the empty ones at its end.
pub(super) type TableRow = (u64, Result<Vec<String>, ReadError>);

/// The rows of `input` that are not blank.
pub(super) fn rows<'a>(
    input: Input<'a>,
    delimiter: u8,
    max_size: usize,
) -> impl Iterator<Item = TableRow> + Send + 'a {
    let mut splitter = Splitter::new(input, Framing::Rows { quoted: true }, max_size);
    let mut parser = ReaderBuilder::new().delimiter(delimiter).build();
    let rows = std::iter::from_fn(move || {
        let piece = splitter.next()?;
        Some((
            piece.line.unwrap_or(1),
            piece.bytes.and_then(|row| cells(&mut parser, row, delimiter)),
        ))
    });
    rows.filter(|(_, cells)| !cells.as_ref().is_ok_and(Vec::is_empty))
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
    cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
    Ok(cells)
}

/// The first rows of a text, for finding its header.
pub(super) fn first_rows(head: &[u8], delimiter: u8) -> Vec<(u64, Vec<String>)> {
    let rows = rows(Input::new(head), delimiter, usize::MAX).take(64);
    rows.filter_map(|(line, cells)| Some((line, cells.ok()?))).collect()
}

/// A column's name without its digits, which the cells of a board share.
pub(super) fn stem(name: &str) -> String {
    name.replace(|c: char| c.is_ascii_digit(), "")
}
