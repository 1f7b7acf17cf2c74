//! Reads one JSON value in one pass, into a flat list of nodes. Strings and single values are only
//! marked, and a list of numbers becomes one node.
//!
//! It also takes what Python and NumPy print: single quotes, tuples, `True`, missing commas, and calls
//! such as `array(...)`.

use std::ops::Range;

use crate::parse::digits;
use crate::parse::search::length_before;
use crate::parse::shape::Shape;
use crate::parse::value::Value;
use crate::stream::json_scan::value_length;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::parse) enum NodeKind {
    /// A number, `true`, `null` or any other text without quotes.
    Word,
    String,
    /// A string that has a backslash.
    EscapedString,
    /// An element of an array.
    Number(f64),
    /// A list of numbers, or a list of such lists that has this shape and may be a board.
    Array(Option<Shape>),
    List,
    Object,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::parse) struct Node {
    pub kind: NodeKind,
    /// Where its key and its own text start and end, without quotes.
    key: [u32; 2],
    source: [u32; 2],
    /// The nodes inside a list or an object, or the numbers of an array.
    contents: [u32; 2],
}

fn range([start, end]: [u32; 2]) -> Range<usize> {
    start as usize..end as usize
}

impl Node {
    pub(in crate::parse) fn key(&self) -> Range<usize> {
        range(self.key)
    }

    pub(in crate::parse) fn source(&self) -> Range<usize> {
        range(self.source)
    }

    pub(in crate::parse) fn end(&self) -> usize {
        self.source().end
    }

    pub(in crate::parse) fn is_list(&self) -> bool {
        matches!(self.kind, NodeKind::List | NodeKind::Array(_))
    }

    pub(in crate::parse) fn is_container(&self) -> bool {
        self.is_list() || self.kind == NodeKind::Object
    }

    fn new(kind: NodeKind, source: Range<usize>, contents: Range<usize>) -> Self {
        let span = |range: Range<usize>| [range.start as u32, range.end as u32];
        Self { kind, key: [0; 2], source: span(source), contents: span(contents) }
    }
}

/// Values nested deeper than this are passed over.
pub(super) const DEEPEST: usize = 32;

#[derive(Default)]
pub(in crate::parse) struct Tape {
    nodes: Vec<Node>,
    numbers: Vec<f64>,
    /// Whether the last text ended inside its value.
    pub is_cut: bool,
    pub is_too_deep: bool,
    pub is_too_large: bool,
}

impl Tape {
    /// Reads the value that `text` starts with.
    pub(in crate::parse) fn parse(&mut self, text: &str, most_nodes: usize) -> Node {
        self.nodes.clear();
        self.numbers.clear();
        self.is_cut = false;
        self.is_too_deep = false;
        self.is_too_large = u32::try_from(text.len()).is_err();
        let mut scanner = JsonScanner { text, at: 0, tape: self, most_nodes };
        scanner.skip_separators();
        scanner.value(0);
        self.nodes[0]
    }

    /// The shape and numbers of an array.
    #[inline]
    pub(in crate::parse) fn array(&self, node: &Node) -> Option<(Shape, &[f64])> {
        let (NodeKind::Array(shape), numbers) = (node.kind, self.numbers(node)?) else {
            return None;
        };
        Some((shape.or_else(|| Shape::new(&[numbers.len()]))?, numbers))
    }

    #[inline]
    pub(in crate::parse) fn numbers(&self, node: &Node) -> Option<&[f64]> {
        matches!(node.kind, NodeKind::Array(_)).then(|| &self.numbers[range(node.contents)])
    }

    /// The members of an object, or the elements of a list or an array.
    #[inline]
    pub(in crate::parse) fn children(&self, node: &Node) -> Children<'_> {
        let rest = if node.is_container() { range(node.contents) } else { 0..0 };
        Children { tape: self, parent: *node, rest }
    }

    /// The members of an object, with no copy of each.
    #[inline(always)]
    pub(in crate::parse) fn members(&self, object: &Node) -> impl Iterator<Item = &Node> {
        let mut rest = if object.kind == NodeKind::Object { range(object.contents) } else { 0..0 };
        std::iter::from_fn(move || {
            let member = &self.nodes[rest.next()?];
            if matches!(member.kind, NodeKind::List | NodeKind::Object) {
                rest.start = range(member.contents).end;
            }
            Some(member)
        })
    }

    /// The characters of a string, each as a string.
    pub(in crate::parse) fn letters(&self, node: &Node) -> Children<'_> {
        Children { tape: self, parent: *node, rest: node.source() }
    }
}

#[derive(Clone)]
pub(in crate::parse) struct Children<'a> {
    tape: &'a Tape,
    parent: Node,
    rest: Range<usize>,
}

impl Iterator for Children<'_> {
    type Item = Node;

    #[inline(always)]
    fn next(&mut self) -> Option<Node> {
        let at = self.rest.next()?;
        let source = self.parent.source();
        Some(match self.parent.kind {
            NodeKind::String => Node::new(NodeKind::String, at..at + 1, 0..0),
            NodeKind::Array(None) => {
                Node::new(NodeKind::Number(self.tape.numbers[at]), source, 0..0)
            }
            NodeKind::Array(Some(shape)) => {
                let [count, rows, cols] = shape.lengths();
                self.rest.start = at + shape.len() / count;
                let inner = if cols == 0 { None } else { Shape::new(&[rows, cols]) };
                Node::new(NodeKind::Array(inner), source, at..self.rest.start)
            }
            _ => {
                let node = self.tape.nodes[at];
                if matches!(node.kind, NodeKind::List | NodeKind::Object) {
                    self.rest.start = range(node.contents).end;
                }
                node
            }
        })
    }
}

struct JsonScanner<'a> {
    text: &'a str,
    at: usize,
    tape: &'a mut Tape,
    most_nodes: usize,
}

const SEPARATOR: u8 = 1;
/// A bracket of any kind.
const BRACKET: u8 = 2;
static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let marks = b" \t\r\n,:[](){}";
    let mut at = 0;
    while at < marks.len() {
        classes[marks[at] as usize] = if at < 6 { SEPARATOR } else { BRACKET };
        at += 1;
    }
    classes
};

impl JsonScanner<'_> {
    #[inline(always)]
    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    #[inline(always)]
    fn skip_while(&mut self, class: u8) {
        while self.peek().is_some_and(|byte| CLASSES[usize::from(byte)] == class) {
            self.at += 1;
        }
    }

    #[inline(always)]
    fn skip_separators(&mut self) {
        // Most are a comma or a colon with one space after it.
        if let Some(&[b',' | b':', b' ', next, ..]) = self.text.as_bytes().get(self.at..) {
            self.at += 2;
            if CLASSES[usize::from(next)] != SEPARATOR {
                return;
            }
        }
        self.skip_while(SEPARATOR);
    }

    /// Passes over separators, and over a closing bracket if that comes next. Returns whether the
    /// list or object has ended.
    #[inline(always)]
    fn is_at_close(&mut self) -> bool {
        self.skip_separators();
        match self.peek() {
            Some(b']' | b')' | b'}') => self.at += 1,
            Some(_) if self.tape.nodes.len() < self.most_nodes => return false,
            Some(_) => self.tape.is_too_large = true,
            None => self.tape.is_cut = true,
        }
        true
    }

    /// Adds the nodes of the next value.
    #[inline(always)]
    fn value(&mut self, depth: usize) {
        let start = self.at;
        match self.peek() {
            Some(b'[' | b'(' | b'{') if depth == DEEPEST => {
                let rest = &self.text.as_bytes()[start..];
                self.at += value_length(rest).unwrap_or(rest.len());
                self.tape.is_too_deep = true;
                self.tape.nodes.push(Node::new(NodeKind::Word, start..self.at, 0..0));
            }
            Some(b'[' | b'(') => self.list(depth + 1),
            Some(b'{') => self.object(depth + 1),
            _ => {
                let node = self.single();
                if node.kind == NodeKind::Word && self.peek() == Some(b'(') && depth < DEEPEST {
                    return self.call(depth + 1);
                }
                self.tape.nodes.push(node);
            }
        }
    }

    /// A call such as `np.int64(2)` or `array([2, 4], dtype=uint8)` stands for its first argument.
    #[cold]
    fn call(&mut self, depth: usize) {
        let rest = &self.text.as_bytes()[self.at..];
        let end = self.at + value_length(rest).unwrap_or(rest.len());
        self.at += 1;
        self.value(depth);
        self.at = self.at.max(end);
    }

    #[inline(always)]
    fn single(&mut self) -> Node {
        let Some(quote @ (b'"' | b'\'')) = self.peek() else {
            let start = self.at;
            self.skip_while(0);
            return Node::new(NodeKind::Word, start..self.at, 0..0);
        };
        let start = self.at + 1;
        let mut kind = NodeKind::String;
        self.at = start;
        loop {
            self.at += length_before(
                self.text.as_bytes().get(self.at..).unwrap_or_default(),
                [quote, b'\\'],
            );
            match self.peek() {
                Some(b'\\') => kind = NodeKind::EscapedString,
                Some(_) => break,
                None => {
                    self.tape.is_cut = true;
                    self.at = self.text.len();
                    return Node::new(kind, start..self.at, 0..0);
                }
            }
            self.at += 2;
        }
        self.at += 1;
        Node::new(kind, start..self.at - 1, 0..0)
    }

    #[inline(never)]
    fn object(&mut self, depth: usize) {
        let start = self.at;
        let index = self.tape.nodes.len();
        self.tape.nodes.push(Node::new(NodeKind::Object, 0..0, 0..0));
        self.at += 1;
        while !self.is_at_close() {
            let key = self.single().source;
            if self.is_at_close() {
                break;
            }
            let member = self.tape.nodes.len();
            self.value(depth);
            self.tape.nodes[member].key = key;
        }
        self.tape.nodes[index] =
            Node::new(NodeKind::Object, start..self.at, index + 1..self.tape.nodes.len());
    }

    #[inline(never)]
    fn list(&mut self, depth: usize) {
        let start = self.at;
        let index = self.tape.nodes.len();
        let first = self.tape.numbers.len();
        self.at += 1;
        if let Some(shape) = self.whole_numbers(first) {
            let array =
                Node::new(NodeKind::Array(shape), start..self.at, first..self.tape.numbers.len());
            return self.tape.nodes.push(array);
        }
        self.tape.numbers.truncate(first);
        self.at = start + 1;
        self.tape.nodes.push(Node::new(NodeKind::List, 0..0, 0..0));
        while !self.is_at_close() {
            self.value(depth);
        }
        let list = Node::new(NodeKind::List, start..self.at, index + 1..self.tape.nodes.len());
        self.tape.nodes[index] = list;
        if let Some(shape) = self.as_array(&list, first) {
            self.tape.nodes.truncate(index);
            self.tape.nodes.push(Node::new(
                NodeKind::Array(shape),
                start..self.at,
                first..self.tape.numbers.len(),
            ));
        }
    }

    /// Reads on to the end of a flat list or a grid of whole numbers, and gives what
    /// [`Self::as_array`] would.
    #[inline(always)]
    fn whole_numbers(&mut self, first: usize) -> Option<Option<Shape>> {
        if self.peek() == Some(b'"') {
            return None;
        }
        let (end, rows) = digits::read_list(self.text.as_bytes(), self.at, &mut self.tape.numbers)?;
        self.at = end;
        match (rows, (self.tape.numbers.len() - first) as u32 / rows.max(1) as u32) {
            (0 | 1, _) => Some(None),
            (2..=8, cols @ 2..=8) => Some(Some(Shape::grid(rows as u16, cols as u16))),
            _ => None,
        }
    }

    /// The shape of a list whose elements make one array, with its numbers from `first` on. The shape
    /// of a flat one is none.
    fn as_array(&mut self, list: &Node, first: usize) -> Option<Option<Shape>> {
        let Self { text, tape, .. } = self;
        let elements = range(list.contents);
        let Some(&Node { kind: kind @ NodeKind::Array(inner), contents, .. }) =
            tape.nodes.get(elements.start)
        else {
            let is_move = |first: &Node| {
                first.kind == NodeKind::String
                    && text[first.source()].starts_with(['u', 'r', 'd', 'l', 'U', 'R', 'D', 'L'])
            };
            if tape.nodes.get(elements.start).is_some_and(is_move) {
                return None;
            }
            let mut numbers = std::mem::take(&mut tape.numbers);
            let length = numbers.len();
            let is_flat = tape.children(list).all(|child| {
                element(text, tape, &child).map(|number| numbers.push(number)).is_some()
            });
            // A tile that is an object may have had arrays of its own.
            numbers.drain(if is_flat { first..length } else { length..numbers.len() });
            tape.numbers = numbers;
            return is_flat.then_some(None);
        };
        let length = range(contents).len();
        let is_alike = |node: &Node| node.kind == kind && range(node.contents).len() == length;
        if !tape.nodes[elements.clone()].iter().all(is_alike) {
            return None;
        }
        let shape = match inner.map(Shape::lengths) {
            _ if elements.len() == 1 => return Some(inner),
            _ if length == 1 => return Some(None),
            None => Shape::new(&[elements.len(), length])?,
            Some([rows, cols, planes]) => Shape::new(&[elements.len(), rows, cols, planes.max(1)])?,
        };
        // A part of a one-hot board is a row of cells, each with its flags.
        let [rows, cols, planes] = shape.lengths();
        let numbers = || tape.numbers[first..].iter().copied();
        let is_part = || {
            rows <= 8
                && planes == 0
                && numbers().all(|flag| flag == 0.0 || flag == 1.0)
                && numbers().filter(|&flag| flag == 1.0).count() <= rows
        };
        let is_grid = length > 0 && rows <= 8 && cols <= 8 && planes == 0;
        (is_grid || length > 0 && is_part() || shape.is_one_hot(numbers(), None))
            .then_some(Some(shape))
    }
}

/// The number that an element of a list stands for. A tile as the original game has it is an object
/// with a `value`.
fn element(text: &str, tape: &Tape, node: &Node) -> Option<f64> {
    match node.kind {
        NodeKind::Word | NodeKind::String => Value::of_word(text[node.source()].trim()).element(),
        NodeKind::Object => {
            let is_flat = |member: &Node| !matches!(member.kind, NodeKind::Array(_));
            let is_step = |member: &Node| !is_flat(member) && range(member.contents).len() > 2;
            let value = tape.children(node).find(|member| &text[member.key()] == "value")?;
            let is_tile =
                value.kind == NodeKind::Word && !tape.children(node).any(|member| is_step(&member));
            is_tile.then(|| element(text, tape, &value)).flatten()
        }
        _ => None,
    }
}
