//! Rows from JSON: finds the lists that hold boards, however deep, and flattens their elements.

use std::collections::HashSet;
use std::sync::Arc;

use tileproof_core::Size;

use super::json_document::{DEEPEST, Document};
use super::json_text::{Children, Span, is_list, is_object, unquoted, value_length};
use super::{
    FIRST_BOARD, Field, MOST_FIELDS, Row, RowResult, Syntax, Value, as_final, column_name,
};
use crate::fields::Field as OurField;
use crate::import::steps::names::Words;
use crate::read::detect::{self, Start};
use crate::read::input::Input;
use crate::read::split::{Framing, Splitter};
use crate::{ReadError, ReadOptions};

/// Whether a text starts with games in our own JSON: a seed or spawns, moves that are not steps,
/// and no list of boards beside them. The first may be damaged, or longer than `head`.
pub(crate) fn is_our_json(head: &[u8]) -> bool {
    let text = String::from_utf8_lossy(head);
    let starts = text.match_indices("\n{").map(|(at, _)| at + 1).take(64);
    let starts = starts.filter(|&start| !text[..start].trim_end().ends_with(['[', ',']));
    text.find('{').into_iter().chain(starts).any(|start| {
        let (mut is_dealt, mut has_moves) = (false, false);
        let mut end = start;
        for (key, value) in Children::of(&text, &(start..text.len())).iter(&text) {
            end = value.end;
            let first = Children::of(&text, &value).next(&text).map(|(_, first)| first);
            let is_nested =
                first.is_some_and(|first| is_object(&text, &first) || is_list(&text, &first));
            match OurField::named(key) {
                Some(OurField::Seed | OurField::Spawns) => is_dealt = true,
                Some(OurField::Moves) if is_nested => return false,
                Some(OurField::Moves) => {
                    has_moves = !text[value].starts_with(|c: char| c.is_ascii_digit())
                }
                None if (Document { text: &text, size: None }).steps_in(&value, 1).is_some() => {
                    return false;
                }
                _ => {}
            }
        }
        let cut = text[end..].trim_start_matches([',', ' ', '\t', '\r', '\n']);
        match cut.strip_prefix("\"moves\"") {
            Some(moves) => is_dealt && !moves.contains('{'),
            None => is_dealt && has_moves,
        }
    })
}

pub(super) fn syntax(head: &[u8]) -> Option<Syntax> {
    let start = Start::of(head);
    if start.decoder.is_some() && start.games.starts_with(b"{") {
        return Some(Syntax::Json {
            in_list: false,
            lines: start.framing(&detect::JSON) == detect::EACH_LINE,
        });
    }
    let head = start.games.trim_ascii_start();
    // Plain text with printed lists has words outside strings, or lists without commas.
    let outside_strings = head.split(|byte| b"\"'".contains(byte)).next().unwrap_or(head);
    let mut words = outside_strings.split(|byte| !byte.is_ascii_alphabetic());
    let is_json = words.all(|word| {
        word.len() < 2 || !matches!(Value::of_word(&String::from_utf8_lossy(word)), Value::Word(_))
    }) && head
        .split(|&byte| byte == b']')
        .next()
        .is_some_and(|first| first.contains(&b',') || first.contains(&b'{'));
    let has_more = value_length(head).is_some_and(|length| !head[length..].trim_ascii().is_empty());
    let is_printed_rows =
        has_more && !head[1..].trim_ascii_start().starts_with(b"[") && !head.contains(&b'{');
    (head.starts_with(b"[") && is_json && !is_printed_rows)
        .then_some(Syntax::Json { in_list: !has_more, lines: false })
}

/// A series being walked.
struct Walk {
    name: String,
    elements: Children,
    /// Lists that run beside it, as `moves` beside `boards`.
    beside: Vec<(String, Children)>,
    /// The names of the parts of each element, as a data frame gives them.
    columns: Vec<Arc<str>>,
    /// What its owner says about the game as a whole.
    summary: Vec<Field>,
    list: u64,
    has_rows: bool,
}

pub(super) struct Rows<'a> {
    values: Splitter<'a>,
    size: Option<Size>,
    text: String,
    /// A place in `text`, and its line.
    place: (usize, u64),
    walks: Vec<Walk>,
    lists: u64,
    names: HashSet<Arc<str>>,
}

impl<'a> Rows<'a> {
    pub(super) fn new(input: Input<'a>, in_list: bool, lines: bool, options: &ReadOptions) -> Self {
        let framing = if lines { detect::EACH_LINE } else { Framing::Json { in_list } };
        let values = Splitter::new(input, framing, options.max_size);
        let (text, place, walks, lists, names) = Default::default();
        Self { values, size: options.size, text, place, walks, lists, names }
    }

    /// The row that a span is, or else starts a walk of the series in it.
    fn visit(&mut self, span: &Span, name: &str, beside: Vec<(String, Span)>) -> Option<Row> {
        let document = Document { text: &self.text, size: self.size };
        let mut flattener = Flattener { document, names: &mut self.names, fields: Vec::new() };
        if span.start > self.place.0 {
            let lines =
                memchr::memchr_iter(b'\n', &self.text.as_bytes()[self.place.0..span.start]).count();
            self.place = (span.start, self.place.1 + lines as u64);
        }
        let Some((series, owner)) = document.steps_in(span, self.walks.len()) else {
            let is_single = document.value(span).is_some();
            flattener.add(
                span,
                if !is_single {
                    ""
                } else if name.is_empty() {
                    "board"
                } else {
                    name
                },
                0,
            );
            let columns = self
                .walks
                .last()
                .map_or(&[][..], |walk| &walk.columns)
                .iter()
                .filter(|_| !is_single);
            flattener
                .fields
                .iter_mut()
                .zip(columns)
                .for_each(|(field, name)| field.0 = name.clone());
            beside.iter().for_each(|(name, span)| flattener.add(span, name, 1));
            let list = self.walks.last_mut().map_or(0, |walk| {
                walk.has_rows = true;
                walk.list
            });
            let mut row = Row { line: self.place.1, list, fields: flattener.fields };
            if !row.fields.iter().any(|(_, value)| matches!(value, Value::Grid(_)))
                && row.fields.len() < 16
            {
                row.fields.extend(Vec::from_iter(
                    row.fields
                        .iter()
                        .filter(|(name, _)| Words::of(name).is_running_score())
                        .map(as_final),
                ));
            }
            row.gather_flags();
            return Some(row);
        };
        self.lists += 1;
        let mut walk = Walk {
            name: String::new(),
            elements: Children::of(&self.text, &series),
            beside: Vec::new(),
            columns: Vec::new(),
            summary: Vec::new(),
            list: self.lists,
            has_rows: false,
        };
        let length = document.children(&series).count();
        for (key, member) in document.children(&owner).take(MOST_FIELDS).filter(|_| owner != series)
        {
            let elements = if Words::of(key).is_move() {
                Children::or_letters(&self.text, &member)
            } else {
                Children::of(&self.text, &member)
            };
            let is_as_long = !(is_object(&self.text, &member) && is_list(&self.text, &series))
                && elements
                    .clone()
                    .iter(&self.text)
                    .count()
                    .checked_sub(1)
                    .is_some_and(|last| (last + 1).abs_diff(length) <= 1);
            if key == "columns" {
                walk.columns = elements
                    .clone()
                    .iter(&self.text)
                    .take(64)
                    .map(|(_, name)| unquoted(&self.text, &name).into())
                    .collect();
            }
            if member == series {
                walk.name = key.into();
            } else if is_as_long
                && !(document.is_grid(&member)
                    && (Words::of(key).is_first() || Words::of(key).is_final()))
                && walk.beside.len() < 16
            {
                walk.beside.push((key.into(), elements));
            }
        }
        flattener.add(span, "", 0);
        let mut first = None;
        for field in flattener.fields.into_iter().filter(|_| *span != series) {
            let words = Words::of(&field.0);
            match field.1 {
                Value::Grid(_) if words.is_first() => {
                    first = Some(vec![(FIRST_BOARD.into(), field.1)])
                }
                Value::Grid(_) if !words.is_final() => {}
                _ => walk.summary.push(as_final(&field)),
            }
        }
        self.walks.push(walk);
        first.map(|fields| Row { line: self.place.1, list: self.lists, fields })
    }
}

impl Iterator for Rows<'_> {
    type Item = RowResult;

    fn next(&mut self) -> Option<RowResult> {
        loop {
            let row = match self.walks.last_mut() {
                Some(walk) => match walk.elements.next(&self.text) {
                    Some((_, element)) => {
                        let beside = walk.beside.iter_mut().filter_map(|(name, list)| {
                            Some((name.clone(), list.next(&self.text)?.1))
                        });
                        let (beside, name) = (beside.collect(), walk.name.clone());
                        self.visit(&element, &name, beside)
                    }
                    None => self.walks.pop().filter(|walk| walk.has_rows).map(|walk| Row {
                        line: self.place.1,
                        list: walk.list,
                        fields: walk.summary,
                    }),
                },
                None => {
                    let piece = self.values.next()?;
                    match piece.bytes.map(|bytes| String::from_utf8_lossy(bytes.trim_ascii_end())) {
                        Ok(text)
                            if text.starts_with(['{', '['])
                                && value_length(text.as_bytes()).is_none() =>
                        {
                            return Some(Err((
                                piece.line,
                                ReadError::malformed(
                                    "the JSON is cut short: a bracket or quote is not closed",
                                ),
                            )));
                        }
                        Ok(text) => {
                            (self.text, self.place) =
                                (text.into_owned(), (0, piece.line.unwrap_or(1)))
                        }
                        Err(error) => return Some(Err((piece.line, error))),
                    }
                    self.visit(&(0..self.text.len()), "", Vec::new())
                }
            };
            if let Some(row) = row {
                return Some(Ok(row));
            }
        }
    }
}

/// Collects the values under a span, each named by its path.
struct Flattener<'a> {
    document: Document<'a>,
    /// Rows share their names.
    names: &'a mut HashSet<Arc<str>>,
    fields: Vec<Field>,
}

impl Flattener<'_> {
    fn add(&mut self, span: &Span, path: &str, depth: usize) {
        if self.fields.len() >= MOST_FIELDS || path.len() > 200 {
            return;
        }
        if let Some(value) = self.document.value(span) {
            let name = self.names.get(path).cloned().unwrap_or_else(|| path.into());
            self.names.extend((self.names.len() < 4096).then(|| name.clone()));
            self.fields.push((name, value));
        } else if is_object(self.document.text, span) && depth < DEEPEST {
            for (key, member) in self.document.children(span) {
                self.add(
                    &member,
                    &if path.is_empty() { key.into() } else { format!("{path}.{key}") },
                    depth + 1,
                );
            }
        } else if depth == 0 {
            for (index, (_, element)) in self.document.children(span).take(MOST_FIELDS).enumerate()
            {
                self.add(&element, &column_name(index), depth + 1);
            }
        }
    }
}
