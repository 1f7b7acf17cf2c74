//! What a table's cell or a JSON string holds: a single value, or a board or list that was printed
//! into it.

use tileproof_record::scalar::grouped;

use super::batch::ColumnBatch;
use super::json::Tape;
use super::shape::Shape;
use super::text::printed_grid;
use super::value::Value;

/// An 8x8 board of six-digit tiles drawn with boxes, or a one-hot board of printed floats.
const LONGEST_BOARD: usize = 1 << 14;

/// Keeps its buffers from one cell to the next.
#[derive(Default)]
pub(super) struct CellParser {
    tape: Tape,
    numbers: Vec<f64>,
}

impl CellParser {
    /// Adds the value of `text` to the batch's last row.
    #[inline]
    pub(super) fn push(&mut self, batch: &mut ColumnBatch, column: usize, text: &str) {
        self.push_at(batch, batch.rows.len() - 1, column, text);
    }

    #[inline]
    pub(super) fn push_at(
        &mut self,
        batch: &mut ColumnBatch,
        row: usize,
        column: usize,
        text: &str,
    ) {
        let text = text.trim();
        let value = Value::of_word(text);
        let is_word = || text.bytes().all(|byte| byte.is_ascii_alphabetic());
        if !matches!(value, Value::Text(_)) || is_word() {
            batch.push_at(row, column, value);
        } else if let Some(number) = local_number(text) {
            batch.push_at(row, column, Value::Number(number));
        } else if let Some((shape, numbers)) = self.array(text) {
            batch.push_array_at(row, column, shape, numbers);
        } else {
            batch.push_at(row, column, value);
        }
    }

    /// The array that was printed as `text`.
    pub(super) fn array(&mut self, text: &str) -> Option<(Shape, &[f64])> {
        /// Any date, time or UUID has fewer parts.
        const FEWEST_JOINED_CELLS: usize = 9;
        if text.len() > LONGEST_BOARD {
            return None;
        }
        self.numbers.clear();
        if !text.contains([' ', '\t', ',', '[', ';', '|', '\n']) {
            for part in text.split(['-', ':', '_']) {
                let Value::Number(number) = Value::of_word(part) else { return None };
                self.numbers.push(number);
            }
            let shape = Shape::new(&[self.numbers.len()])?;
            return (shape.len() >= FEWEST_JOINED_CELLS).then_some((shape, &self.numbers));
        }
        if let Some(start) =
            text.find('[').filter(|&start| !text[..start].contains(char::is_whitespace))
            && let list = self.tape.parse(&text[start..], usize::MAX)
            && text[start + list.end()..].split_whitespace().count() <= 2
            && !text[start + list.end()..].contains('[')
            && let Some(array) = self.tape.array(&list)
        {
            return Some(array);
        }
        Some((printed_grid(text, &mut self.numbers)?, &self.numbers))
    }
}

/// A number with its thousands marked, or with a decimal comma.
fn local_number(text: &str) -> Option<f64> {
    let is_numeric =
        text.contains(',') && text.bytes().all(|byte| b"0123456789,.-".contains(&byte));
    let number =
        || grouped(text).map(|number| number as f64).or(text.replace(',', ".").parse().ok());
    is_numeric.then(number).flatten()
}
