//! JSON, JSON Lines, and the lists and dictionaries that Python prints.

mod rows;
mod series;
mod tape;

use tileproof_core::Size;
use tileproof_record::fields::Field;
use tileproof_record::{ReadError, bytes};

use self::rows::RowWriter;
use self::series::Document;
#[cfg(feature = "numpy")]
pub(super) use self::tape::Node;
use self::tape::NodeKind;
pub(super) use self::tape::Tape;
use super::batch::ColumnBatch;
use super::batches::{Job, Parser};
use super::lines::{CHUNK_BYTES, Lines};
use super::value::Value;
use crate::ReadOptions;
use crate::decoder::EACH_LINE;
use crate::decoders::{self, GamesStart};
use crate::stream::json_scan::value_length;
use crate::stream::split::{Framing, Splitter};

/// How a text's values are cut apart, if it is JSON.
pub(crate) fn framing(head: &[u8]) -> Option<Framing> {
    /// A short list may be one step, and not a list of them.
    const LONGEST_STEP: usize = 512;
    let start = GamesStart::of(head);
    if start.decoder.is_some() && start.games.starts_with(b"{") {
        return Some(start.framing(&decoders::JSON));
    }
    let head = start.games.trim_ascii_start();
    // Plain text with printed lists has words outside strings, or lists without commas.
    let before_strings = head.split(|byte| b"\"'".contains(byte)).next()?;
    let has_words = String::from_utf8_lossy(before_strings)
        .split(|c: char| !c.is_ascii_alphabetic())
        .any(|word| word.len() > 1 && matches!(Value::of_word(word), Value::Text(_)));
    let first_list = head.split(|&byte| byte == b']').next()?;
    if !head.starts_with(b"[") || has_words || !first_list.iter().any(|byte| b",{".contains(byte)) {
        return None;
    }
    let has_more = value_length(head).is_some_and(|length| !head[length..].trim_ascii().is_empty());
    let is_printed_rows =
        has_more && !head[1..].trim_ascii_start().starts_with(b"[") && !head.contains(&b'{');
    (!is_printed_rows).then_some(Framing::Json { in_list: !has_more && head.len() > LONGEST_STEP })
}

/// Whether a text starts with games in our own JSON: a seed or spawns, moves that are not steps,
/// and no list of boards beside them. The first may be damaged, or longer than `head`.
pub(crate) fn is_our_json(head: &[u8]) -> bool {
    const MOST_TRIED: usize = 64;
    let text = String::from_utf8_lossy(head);
    let mut tape = Tape::default();
    let starts = text.match_indices("\n{").map(|(at, _)| at + 1).take(MOST_TRIED);
    let starts = starts.filter(|&start| !text[..start].trim_end().ends_with(['[', ',']));
    text.find('{').into_iter().chain(starts).any(|start| {
        let object = tape.parse(&text[start..], usize::MAX);
        let mut document = Document::new(&text[start..], &tape, None);
        let mut is_dealt = false;
        let mut has_moves = false;
        for member in tape.children(&object) {
            let first = tape.children(&member).next();
            let is_nested = first.is_some_and(|first| first.is_container());
            match Field::named(document.key(&member)) {
                Some(Field::Seed | Field::Spawns) => is_dealt = true,
                Some(Field::Moves) if is_nested => return false,
                Some(Field::Moves) => {
                    has_moves = member.kind != NodeKind::Word || document.source(&member) == "null"
                }
                None if document.steps_in(&member).is_some() => return false,
                _ => {}
            }
        }
        is_dealt && has_moves
    })
}

pub(super) struct JsonParser<'a> {
    values: Splitter<'a>,
    flat_size: Option<Size>,
    /// The most lists, objects and strings in one value.
    most_nodes: usize,
    jobs: u64,
}

impl<'a> JsonParser<'a> {
    pub(super) fn new(values: Splitter<'a>, options: &ReadOptions) -> Self {
        /// The size limit allows one node for so many bytes. An ordinary log takes more for each.
        const BYTES_FOR_A_NODE: usize = 8;
        Self {
            values,
            flat_size: options.size,
            most_nodes: options.max_size / BYTES_FOR_A_NODE,
            jobs: 0,
        }
    }
}

impl Parser for JsonParser<'_> {
    fn read(&mut self, _: &mut ColumnBatch) -> Option<Job> {
        self.jobs += 1;
        let mut writer = RowWriter::new(self.flat_size, self.most_nodes, self.jobs << 32);
        if self.values.framing() == EACH_LINE {
            let lines = Lines::from(self.values.next_lines(CHUNK_BYTES)?);
            return Some(Box::new(move |batch| {
                lines.parse(batch, false, |batch, line, text, _| writer.write(batch, line, text));
            }));
        }
        let mut values = Vec::new();
        let mut length = 0;
        while length < CHUNK_BYTES
            && let Some(piece) = self.values.next()
        {
            let value: Result<String, ReadError> =
                piece.bytes.and_then(bytes::text).map(String::from);
            length += value.as_ref().map_or(0, String::len) + size_of_val(&value);
            values.push((piece.line.unwrap_or(1), value));
        }
        (!values.is_empty()).then_some(Box::new(move |batch: &mut ColumnBatch| {
            for (line, value) in values {
                if let Err(damage) = value.and_then(|text| writer.write(batch, line, &text)) {
                    batch.add_damage(damage.on_line(Some(line)));
                }
            }
        }))
    }
}
