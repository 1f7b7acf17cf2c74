//! Turns a JSON value into rows: one for each step of its series, however deep that is.

use tileproof_core::Size;
use tileproof_record::ReadError;
use tileproof_record::names::{Certainty, Name, Role};

use super::series::{Document, Series, unescaped};
use super::tape::{Children, Node, NodeKind, Tape};
use crate::parse::batch::{ColumnBatch, Row, Scope};
use crate::parse::cell::CellParser;
use crate::parse::value::Value;

/// Keeps its buffers from one value to the next.
pub(super) struct RowWriter {
    tape: Tape,
    cells: CellParser,
    path: String,
    flat_size: Option<Size>,
    most_nodes: usize,
    /// The number of the last list of steps.
    lists: u64,
}

impl RowWriter {
    pub(super) fn new(flat_size: Option<Size>, most_nodes: usize, lists: u64) -> Self {
        Self {
            tape: Default::default(),
            cells: Default::default(),
            path: Default::default(),
            flat_size,
            most_nodes,
            lists,
        }
    }

    /// Adds the rows of the value `text`, which starts on `line`.
    pub(super) fn write(
        &mut self,
        batch: &mut ColumnBatch,
        line: u64,
        text: &str,
    ) -> Result<(), ReadError> {
        let text = text.trim_start_matches([' ', '\t', '\u{1e}', '\u{feff}']);
        if !text.starts_with(['{', '[']) {
            let is_blank =
                text.trim_matches(|c: char| c.is_whitespace() || c.is_control()).is_empty();
            if !is_blank && !["#", "//", "```"].iter().any(|comment| text.starts_with(comment)) {
                let remarks = batch.column("text", Scope::Step);
                batch.start_row(line);
                batch.push(remarks, Value::Text(text.trim_end()));
            }
            return Ok(());
        }
        let root = self.tape.parse(text, self.most_nodes);
        if self.tape.is_too_large {
            let most = self.most_nodes;
            return Err(ReadError::over_limit(format_args!(
                "one JSON value has more than {most} parts, the limit that --max-size raises"
            )));
        }
        if self.tape.is_cut {
            return Err(ReadError::malformed(
                "the JSON is cut short: a bracket or quote is not closed",
            ));
        }
        batch.is_too_deep |= self.tape.is_too_deep;
        let Self { tape, cells, path, lists, .. } = self;
        let document = Document::new(text, tape, self.flat_size);
        let mut walk =
            Walk { document, batch, cells, path, lists, offset: 0, line, walked: Vec::new() };
        walk.visit(Some(root), &[], &StepSeries::default(), None);
        // Values that are run together on a line are each read.
        let rest = text[root.end()..].trim_start_matches([',', ' ', '\r']);
        if rest.starts_with(['{', '[']) {
            return Err(ReadError::found(rest, "the end of the line"));
        }
        Ok(())
    }
}

/// The series that a step is in.
#[derive(Default)]
struct StepSeries<'a> {
    number: u64,
    name: &'a str,
    /// The names of the parts of each step, as a data frame gives them.
    part_names: Vec<&'a str>,
}

struct Walk<'a> {
    document: Document<'a>,
    batch: &'a mut ColumnBatch,
    cells: &'a mut CellParser,
    path: &'a mut String,
    lists: &'a mut u64,
    /// A place in the text, and its line.
    offset: usize,
    line: u64,
    /// The lists that give rows of their own, while the fields around them are added.
    walked: Vec<Node>,
}

impl<'a> Walk<'a> {
    /// Adds the rows of `element`, an element of `list`. `beside` has the elements at the same place
    /// in the lists that run beside that, as `moves` does beside `boards`.
    fn visit(
        &mut self,
        element: Option<Node>,
        beside: &[(&'a str, Node)],
        list: &StepSeries<'a>,
        place: Option<u32>,
    ) {
        if let Some(passed) =
            element.and_then(|node| self.document.text.get(self.offset..node.source().start))
        {
            self.line += memchr::memchr_iter(b'\n', passed.as_bytes()).count() as u64;
            self.offset += passed.len();
        }
        let line = self.line.try_into().unwrap_or(u32::MAX);
        self.batch.rows.push(Row { line, place, list: list.number });
        if let Some(element) = element {
            if let Some(series) = self.document.steps_in(&element) {
                return self.visit_series(&element, &series, beside, list.name);
            }
            self.add_step(&element, list);
        }
        for (name, node) in beside {
            self.add_named(name, node, Scope::Step);
        }
    }

    /// Adds what `element` has around its series to the last row, and then the rows of the series.
    fn visit_series(
        &mut self,
        element: &Node,
        series: &Series,
        outer: &[(&'a str, Node)],
        outer_name: &'a str,
    ) {
        const MOST_BESIDE: usize = 64;
        let tape = self.document.tape;
        let mut steps = tape.children(&series.list);
        let length = steps.clone().count();
        let first = steps.clone().next();
        *self.lists += 1;
        let name = Some(self.document.key(&series.list))
            .filter(|key| series.owner.is_some() && !key.is_empty());
        let mut list = StepSeries {
            number: *self.lists,
            name: name.unwrap_or(outer_name),
            part_names: Vec::new(),
        };
        let has_games = first.is_some_and(|first| self.document.steps_in(&first).is_some());
        let scope = if has_games { Scope::File } else { Scope::Game };

        let mut beside: Vec<(&str, Children)> = Vec::new();
        self.walked = vec![series.list];
        let members = series.owner.iter().flat_map(|owner| tape.children(owner));
        let members = Vec::from_iter(members.map(|member| (self.document.key(&member), member)));
        for &(key, member) in
            members.iter().chain(outer).filter(|(_, member)| *member != series.list)
        {
            if key == "columns" {
                list.part_names =
                    tape.children(&member).map(|name| self.document.source(&name)).collect();
            } else if let Some(items) = self.items_beside(key, &member, &series.list, length)
                && beside.len() < MOST_BESIDE
            {
                beside.push((key, items));
            } else {
                continue;
            }
            self.walked.push(member);
        }
        self.add_named("", element, scope);
        for (name, node) in outer {
            self.add_named(name, node, scope);
        }
        self.walked.clear();

        let has_bare_boards = first.is_some_and(|first| self.document.is_board(&first));
        let mut items = Vec::new();
        for place in 0.. {
            items.clear();
            items.extend(beside.iter_mut().filter_map(|(name, list)| Some((*name, list.next()?))));
            let step = steps.next();
            if step.is_none() && items.is_empty() {
                break;
            }
            self.visit(step, &items, &list, has_bare_boards.then_some(place));
        }
    }

    /// The elements of `member`, if it has one for each of the `length` steps in `series`. There may
    /// be one more board than moves.
    fn items_beside(
        &self,
        key: &str,
        member: &Node,
        series: &Node,
        length: usize,
    ) -> Option<Children<'a>> {
        let tape = self.document.tape;
        let name = Name::of(key);
        let is_letters =
            self.document.source(member).bytes().all(|byte| byte.is_ascii_alphanumeric());
        let items = match member.kind {
            NodeKind::String if is_letters && name.is(Role::Move, Certainty::Sure) => {
                tape.letters(member)
            }
            NodeKind::Object if series.kind != NodeKind::Object => return None,
            _ if self.document.is_board(member)
                && (name.is_first() || name.is_final() || name.has("board grid")) =>
            {
                return None;
            }
            _ => tape.children(member),
        };
        let count = items.clone().count();
        (count > 0 && count.abs_diff(length) <= 1).then_some(items)
    }

    fn add_step(&mut self, step: &Node, list: &StepSeries) {
        /// A shorter list of single values is one value, such as a mask.
        const FEWEST_PARTS: usize = 5;
        if step.kind == NodeKind::Object {
            return self.add_named("", step, Scope::Step);
        }
        let parts = self.document.tape.children(step);
        let is_flat = parts.clone().nth(FEWEST_PARTS - 1).is_some()
            && !parts.clone().any(|part| part.is_list());
        if self.document.is_board(step)
            || !is_flat && !parts.clone().any(|part| self.document.is_board(&part))
        {
            return self.add_named(
                if list.name.is_empty() { "board" } else { list.name },
                step,
                Scope::Step,
            );
        }
        for (place, part) in parts.enumerate() {
            match list.part_names.get(place) {
                Some(name) => self.add_named(name, &part, Scope::Step),
                None => self.add_named(&format!("column {}", place + 1), &part, Scope::Step),
            }
        }
    }

    /// Adds the values at and under a node to the last row, each named by its path.
    #[inline(always)]
    fn add_named(&mut self, key: &str, node: &Node, scope: Scope) {
        if !self.walked.is_empty() && self.walked.contains(node) {
            return;
        } else if node.kind == NodeKind::Object {
            return self.add_members(key, node, scope);
        }
        let length = self.path.len();
        let column = if length == 0 {
            self.batch.column(key, scope)
        } else {
            self.path.push_str(key);
            let column = self.batch.column(self.path, scope);
            self.path.truncate(length);
            column
        };
        self.add_value(column, node);
    }

    fn add_members(&mut self, key: &str, object: &Node, scope: Scope) {
        let length = self.path.len();
        if !key.is_empty() {
            self.path.extend([key, "."]);
        }
        for member in self.document.tape.members(object) {
            self.add_named(self.document.key(member), member, scope);
        }
        self.path.truncate(length);
    }

    #[inline(always)]
    fn add_value(&mut self, column: usize, node: &Node) {
        let source = self.document.source(node);
        match node.kind {
            NodeKind::Word if matches!(source, "null" | "None" | "NaN" | "nan") => {
                self.batch.push(column, Value::Null)
            }
            NodeKind::Number(number) if number.is_nan() => self.batch.push(column, Value::Null),
            _ if self.batch.columns[column].is_skipped && !source.is_empty() => {
                self.batch.push(column, Value::Skipped)
            }
            NodeKind::Word => self.batch.push(column, Value::of_word(source)),
            NodeKind::Number(number) => self.batch.push(column, Value::Number(number)),
            NodeKind::String => self.cells.push(self.batch, column, source),
            NodeKind::EscapedString => self.cells.push(self.batch, column, &unescaped(source)),
            _ => match self.document.tape.array(node) {
                Some((shape, numbers)) => self.batch.push_array(column, shape, numbers),
                None => self.batch.push(column, Value::Text(source)),
            },
        }
    }
}
