//! Plain text: printed arrays, drawn grids, a logger's lines and lines of numbers.

mod direction_labels;
mod drawing;
mod line;
mod page;
mod style;

use tileproof_record::ReadError;

use self::drawing::DrawnBoard;
use self::line::{TextLine, Token};
use self::page::TextPage;
pub(crate) use self::style::GridStyle;
use super::batch::ColumnBatch;
use super::batches::{Job, Parser};
use super::lines::CHUNK_BYTES;
use super::shape::Shape;
use super::value::Value;
use crate::ReadOptions;
use crate::stream::input::Input;
use crate::stream::split::{Framing, Splitter};

pub(super) struct TextParser<'a> {
    lines: Splitter<'a>,
    page: TextPage,
}

impl<'a> TextParser<'a> {
    pub(super) fn new(mut input: Input<'a>, style: &GridStyle, options: &ReadOptions) -> Self {
        // A sample and the whole log must be surveyed by the same bytes.
        let head = input.peek(Input::HEAD);
        let head = String::from_utf8_lossy(&head[..head.len().min(Input::HEAD)]);
        let regular_labels = TextPage::regular_labels(style, &head);
        Self {
            lines: Splitter::new(input, Framing::Rows { quoted: false }, options.max_size),
            page: TextPage::new(style.clone(), regular_labels, &options.reading),
        }
    }
}

impl Parser for TextParser<'_> {
    /// A grid spans several lines, so all the work is done in order.
    fn read(&mut self, batch: &mut ColumnBatch) -> Option<Job> {
        let mut length = 0;
        while length < CHUNK_BYTES || self.page.is_in_grid() && length < 2 * CHUNK_BYTES {
            let Some(piece) = self.lines.next() else {
                if let Some(line) = self.page.take_cut_board() {
                    batch.add_damage(
                        ReadError::malformed("the file is cut short in this board")
                            .on_line(Some(line)),
                    );
                    length += 1;
                }
                break;
            };
            length += 1 + piece.bytes.as_ref().map_or(0, |line| line.len());
            match piece.bytes {
                // What is not UTF-8 can only be a label or a frame, since cells and moves are ASCII.
                Ok(line) => {
                    let text = str::from_utf8(line)
                        .map_or_else(|_| String::from_utf8_lossy(line), Into::into);
                    self.page.read(batch, piece.line.unwrap_or(1), &text);
                }
                Err(damage) => batch.add_damage(damage.on_line(piece.line)),
            }
        }
        self.page.end_batch();
        (length > 0).then_some(Box::new(|_: &mut ColumnBatch| {}))
    }
}

/// Reads a grid or a list that was printed into a string, and returns its shape.
pub(super) fn printed_grid(text: &str, numbers: &mut Vec<f64>) -> Option<Shape> {
    /// Prose that quotes a board is not the board.
    const MOST_OTHER_VALUES: usize = 3;
    let drawing = DrawnBoard::of(&Vec::from_iter(text.lines()), drawing::BARS);
    let mut line = TextLine::default();
    let mut rows = 0;
    let mut cols = None;
    let mut others = 0;
    for text in text.lines() {
        line.read(text, &drawing);
        for item in &line.items {
            match &item.token {
                Token::Run { cells, .. } if *cols.get_or_insert(cells.len()) == cells.len() => {
                    numbers.extend_from_slice(&line.numbers[cells.clone()]);
                    rows += 1;
                }
                Token::Run { .. } => return None,
                _ => {
                    others += usize::from(line.value(item) != Value::Null)
                        + usize::from(item.is_prose) * MOST_OTHER_VALUES
                }
            }
        }
    }
    Shape::new(&[rows, cols?])
        .filter(|shape| others <= MOST_OTHER_VALUES && (others == 0 || shape.len() > 4))
}
