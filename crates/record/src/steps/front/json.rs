//! Rows from JSON: finds the lists that hold boards, however deep, and flattens their elements.

use std::sync::Arc;

use tileproof_core::Size;

use super::gather::gather;
use super::json_document::{DEEPEST, Document};
use super::json_text::{Children, Span, is_list, is_object, unquoted};
use super::rows::FrontEnd;
use super::typed_lines::TypedLines;
use crate::decoders::{self, Start};
use crate::steps::table::{Columns, MOST_FIELDS, Row, Scope};
use crate::steps::typed::{Form, TypedRow};
use crate::steps::value::Value;
use crate::stream::input::Input;
use crate::stream::json_scan::value_length;
use crate::stream::split::{Framing, Splitter};
use crate::vocabulary::Words;
use crate::{ReadError, ReadOptions, encoding};

/// How a text's values are cut apart, if it is JSON.
pub(super) fn framing(head: &[u8]) -> Option<Framing> {
    let start = Start::of(head);
    if start.decoder.is_some() && start.games.starts_with(b"{") {
        return Some(start.framing(&decoders::JSON));
    }
    let head = start.games.trim_ascii_start();
    // Plain text with printed lists has words outside strings, or lists without commas.
    let before_strings = head.split(|byte| b"\"'".contains(byte)).next()?;
    let has_words = String::from_utf8_lossy(before_strings)
        .split(|c: char| !c.is_ascii_alphabetic())
        .any(|word| word.len() > 1 && matches!(Value::of_word(word), Value::Word(_)));
    let first_list = head.split(|&byte| byte == b']').next()?;
    if !head.starts_with(b"[") || has_words || !first_list.iter().any(|byte| b",{".contains(byte)) {
        return None;
    }
    let has_more = value_length(head).is_some_and(|length| !head[length..].trim_ascii().is_empty());
    let is_printed_rows =
        has_more && !head[1..].trim_ascii_start().starts_with(b"[") && !head.contains(&b'{');
    // A short list may be one step, and not a list of them.
    const LONGEST_STEP: usize = 512;
    (!is_printed_rows).then_some(Framing::Json { in_list: !has_more && head.len() > LONGEST_STEP })
}

/// A series being walked.
struct Walk {
    name: String,
    elements: Children,
    /// Lists that run beside it, as `moves` beside `boards`.
    beside: Vec<(String, Children)>,
    /// The names of the parts of each element, as a data frame gives them.
    part_names: Vec<String>,
    list: u64,
    /// The elements taken, if they are bare boards.
    taken: Option<u32>,
}

impl Walk {
    /// A list of boards may have one more than the lists beside it.
    fn is_as_long_as(&self, items: &Children, text: &str) -> bool {
        let [own, other] = [&self.elements, items].map(|list| list.clone().iter(text).count());
        other > 0 && own.abs_diff(other) <= 1
    }
}

pub(super) struct Json<'a> {
    values: Splitter<'a>,
    typed: TypedLines,
    size: Option<Size>,
    text: String,
    /// A place in `text`, and its line.
    place: (usize, u64),
    walks: Vec<Walk>,
    lists: u64,
}

impl<'a> Json<'a> {
    pub(super) fn new(input: Input<'a>, framing: Framing, options: &ReadOptions) -> Self {
        let values = Splitter::new(input, framing, options.max_size);
        let (text, place, walks, lists) = Default::default();
        Self {
            values,
            typed: TypedLines::new(options.helpers),
            size: options.size,
            text,
            place,
            walks,
            lists,
        }
    }

    fn load_next_value(&mut self) -> Option<Result<(), ReadError>> {
        let piece = self.values.next()?;
        let loaded =
            piece.bytes.and_then(|bytes| encoding::text(bytes.trim_ascii_end())).and_then(|text| {
                if text.starts_with(['{', '[']) && value_length(text.as_bytes()).is_none() {
                    return Err(ReadError::malformed(
                        "the JSON is cut short: a bracket or quote is not closed",
                    ));
                }
                text.clone_into(&mut self.text);
                Ok(())
            });
        self.place = (0, piece.line.unwrap_or(1));
        Some(loaded.map_err(|error| error.on_line(piece.line)))
    }

    /// The row that `element` makes with the values `beside` it. If it holds a series, that is walked
    /// next, and the row has what stands around the series.
    fn visit(
        &mut self,
        element: Option<Span>,
        beside: &[(String, Span)],
        columns: &mut Columns,
    ) -> Row {
        if let Some(passed) =
            element.as_ref().and_then(|span| self.text.get(self.place.0..span.start))
        {
            let lines = memchr::memchr_iter(b'\n', passed.as_bytes()).count() as u64;
            self.place = (self.place.0 + passed.len(), self.place.1 + lines);
        }
        let place = self.walks.last_mut().and_then(|walk| walk.taken.as_mut()).map(|taken| {
            *taken += 1;
            *taken - 1
        });
        let (document, walk) = (Document { text: &self.text, size: self.size }, self.walks.last());
        let list = walk.map_or(0, |walk| walk.list);
        let row = Row { line: self.place.1, list, place, ..Row::default() };
        let mut flat = Flattener { document, columns, walked: Vec::new(), row };
        let series = element.as_ref().and_then(|span| document.steps_in(span, self.walks.len()));
        let mut inner = None;
        match (&element, series) {
            (Some(span), Some((series, owner))) => {
                self.lists += 1;
                inner = Some(flat.around(span, series, &owner, self.lists));
            }
            (Some(span), None) => flat.step(span, walk),
            (None, _) => {}
        }
        for (name, span) in beside {
            // In arrays of time by environment, each has a list where the boards have one.
            let items = Children::of(&self.text, span);
            match &mut inner {
                Some(inner)
                    if inner.is_as_long_as(&items, &self.text)
                        && is_list(&self.text, span)
                        && !document.is_grid(span) =>
                {
                    inner.beside.push((name.clone(), items));
                }
                _ => flat.add(span, name, 0),
            }
        }
        if let (Some(inner), Some(outer)) = (&mut inner, walk)
            && inner.name.is_empty()
        {
            inner.name.clone_from(&outer.name);
        }
        let mut row = flat.row;
        gather(&mut row, columns);
        self.walks.extend(inner);
        row
    }
}

impl FrontEnd for Json<'_> {
    fn typed_rows(&mut self, form: &Arc<Form>, rows: &mut Vec<TypedRow>) {
        rows.clear();
        if self.walks.is_empty() && form.model.list == 0 {
            self.typed.read(&mut self.values, form, rows);
        }
    }

    fn next_row(&mut self, columns: &mut Columns) -> Option<Result<Row, ReadError>> {
        loop {
            let row = if let Some(walk) = self.walks.last_mut() {
                let element = walk.elements.next(&self.text).map(|(_, span)| span);
                let next = |(name, list): &mut (String, Children)| {
                    Some((name.clone(), list.next(&self.text)?.1))
                };
                let beside = Vec::from_iter(walk.beside.iter_mut().filter_map(next));
                if element.is_none() && beside.is_empty() {
                    self.walks.pop();
                }
                self.visit(element, &beside, columns)
            } else if let Err(damage) = self.load_next_value()? {
                return Some(Err(damage));
            } else {
                self.visit(Some(0..self.text.len()), &[], columns)
            };
            if !row.fields.is_empty() {
                return Some(Ok(row));
            }
        }
    }
}

/// Collects the values under a span, each named by its path.
struct Flattener<'a> {
    document: Document<'a>,
    columns: &'a mut Columns,
    /// The lists that give rows of their own.
    walked: Vec<Span>,
    row: Row,
}

impl Flattener<'_> {
    fn step(&mut self, span: &Span, walk: Option<&Walk>) {
        let (document, text) = (self.document, self.document.text);
        if is_object(text, span) {
            return self.add(span, "", 0);
        }
        let parts = Vec::from_iter(document.children(span).take(MOST_FIELDS).map(|(_, part)| part));
        let is_tuple = parts.iter().any(|part| document.is_grid(part))
            || parts.len() > 4 && !is_list(text, &parts[0]) && !document.is_grid(span);
        if !is_tuple {
            let unnamed = if is_list(text, span) || walk.is_some() { "board" } else { "text" };
            let name = walk.map(|walk| walk.name.as_str()).filter(|name| !name.is_empty());
            return self.add(span, name.unwrap_or(unnamed), 0);
        }
        for (place, part) in parts.iter().enumerate() {
            let name = walk.and_then(|walk| walk.part_names.get(place).cloned());
            self.add(part, &name.unwrap_or_else(|| format!("column {}", place + 1)), 1);
        }
    }

    /// Takes what `span` has beside `series`, a member of `owner`, and returns the walk of that.
    fn around(&mut self, span: &Span, series: Span, owner: &Span, list: u64) -> Walk {
        const MOST_BESIDE: usize = 64;
        let (document, text) = (self.document, self.document.text);
        let elements = Children::of(text, &series);
        let first = document.children(&series).next().map(|(_, first)| first);
        let mut walk = Walk {
            taken: first.as_ref().is_some_and(|first| document.is_grid(first)).then_some(0),
            name: String::new(),
            elements,
            beside: Vec::new(),
            part_names: Vec::new(),
            list,
        };
        let length = document.children(&series).count();
        let members = document.children(owner).take(MOST_FIELDS).filter(|_| *owner != series);
        for (key, member) in members {
            let words = Words::of(key);
            let items = if words.is_move() {
                Children::or_letters(text, &member)
            } else {
                Children::of(text, &member)
            };
            let count = items.clone().iter(text).count();
            let is_board = document.is_grid(&member) && (words.is_first() || words.is_final());
            let is_alike = !is_object(text, &member) || is_object(text, &series);
            if member == series {
                walk.name = key.into();
            } else if key == "columns" {
                walk.part_names = items
                    .iter(text)
                    .take(MOST_BESIDE)
                    .map(|(_, name)| unquoted(text, &name).into())
                    .collect();
            } else if count > 0
                && count.abs_diff(length) <= 1
                && is_alike
                && !is_board
                && walk.beside.len() < MOST_BESIDE
            {
                walk.beside.push((key.into(), items));
            } else {
                continue;
            }
            self.walked.push(member);
        }
        let has_games = first.is_some_and(|first| document.steps_in(&first, 1).is_some());
        self.row.scope = if has_games { Scope::File } else { Scope::Game };
        self.walked.push(series);
        self.add(span, "", 0);
        walk
    }

    fn add(&mut self, span: &Span, path: &str, depth: usize) {
        const LONGEST_PATH: usize = 200;
        let text = self.document.text;
        if self.walked.contains(span) || self.row.fields.len() > MOST_FIELDS {
            return;
        }
        if self.row.fields.len() == MOST_FIELDS || path.len() > LONGEST_PATH {
            return self
                .row
                .push(self.columns.index("further fields", self.row.scope), Value::other("..."));
        }
        if is_object(text, span) && depth < DEEPEST {
            for (key, member) in self.document.children(span) {
                let path = if path.is_empty() { key.into() } else { format!("{path}.{key}") };
                self.add(&member, &path, depth + 1);
            }
        } else {
            let value =
                self.document.value(span).unwrap_or_else(|| Value::other(&text[span.clone()]));
            self.row.push(self.columns.index(path, self.row.scope), value);
        }
    }
}
