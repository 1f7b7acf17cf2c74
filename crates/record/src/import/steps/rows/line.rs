//! The values on one line of plain text, each with the words that label it.

use super::{MOST_FIELDS, Value};
use crate::import::steps::names::direction_in;

pub(super) enum Item {
    /// Two or more numbers or empty cells in a row, or a list of them in brackets.
    Run {
        label: String,
        cells: Vec<Value>,
        opens_grid: bool,
    },
    Single(String, Value),
}

const BARS: [char; 5] = ['|', '│', '┃', '║', '¦'];

pub(super) fn items(line: &str) -> Vec<Item> {
    let mut line = without_escapes(line).replace("**", "");
    // `[ 2][  ][ 4]` is drawn, not printed from a list.
    if line.contains("][")
        && line.split("][").all(|cell| {
            cell.trim_matches(['[', ']', ' ', '\r']).bytes().all(|byte| byte.is_ascii_digit())
        })
    {
        line = line.replace("][", "|").replace(['[', ']'], "|");
    }
    let mut parser = Parser::default();
    let segments = Vec::from_iter(line.splitn(MOST_FIELDS, BARS));
    let cell = |segment: &&str| {
        Some(Value::of_word(segment.trim()))
            .filter(|value| segment.len() < 32 && value.cell().is_some())
    };
    // Between the bars of a drawn grid, blank space is an empty cell.
    let is_framed = segments.len() > 3
        && !(cell(&segments[0]).is_some_and(|first| first != Value::Blank)
            && cell(&segments[segments.len() - 1]).is_some_and(|last| last != Value::Blank));
    let inner = if is_framed { &segments[1..segments.len() - 1] } else { &segments[..] };
    match inner.iter().map(cell).collect::<Option<Vec<_>>>().filter(|cells| cells.len() > 1) {
        Some(cells) => {
            parser.items.push(Item::Run { label: String::new(), cells, opens_grid: false });
            parser.read(if is_framed { segments[segments.len() - 1] } else { "" });
        }
        None => parser.read(&line),
    }
    parser.items
}

/// A line without the sequences that colour a terminal.
fn without_escapes(line: &str) -> String {
    let mut parts = line.split('\u{1b}');
    let first = parts.next();
    let text = parts.map(|part| {
        part.split_once(|c: char| c.is_ascii_alphabetic()).map_or("", |(_, text)| text)
    });
    first.into_iter().chain(text).collect()
}

#[derive(Default)]
struct Parser<'a> {
    items: Vec<Item>,
    /// The last words, which label the next value.
    label: Vec<&'a str>,
    run: Vec<Value>,
    /// Brackets opened since the last value.
    opened: usize,
    depth: usize,
    is_assigned: bool,
}

impl<'a> Parser<'a> {
    fn read(&mut self, mut rest: &'a str) {
        while let Some(first) = rest.chars().next()
            && self.items.len() + self.run.len() < MOST_FIELDS
        {
            let mut length = first.len_utf8();
            match first {
                '[' | '(' | '{' => {
                    self.end_run(false);
                    (self.opened, self.depth) = (self.opened + 1, self.depth + 1);
                }
                ']' | ')' | '}' => {
                    self.end_run(self.opened > 0);
                    (self.opened, self.depth) = (0, self.depth.saturating_sub(1));
                }
                ':' | '=' => {
                    self.end_run(false);
                    self.is_assigned = true;
                }
                '/' | ';' | '|' | '│' => self.end_run(false),
                'a' | 't'
                    if let Some(name) =
                        ["array(", "tensor("].iter().find(|name| rest.starts_with(**name)) =>
                {
                    length = name.len() - 1
                }
                // NumPy 2 prints each number of a list as `np.int64(2)`.
                'n' if let Some((number, after)) = numpy_scalar(rest) => {
                    self.take(number);
                    length = rest.len() - after.len();
                }
                _ if first.is_alphanumeric() || "-+._·*↑→↓←".contains(first) => {
                    length = token_length(rest);
                    self.take(&rest[..length]);
                }
                _ => {}
            }
            rest = &rest[length..];
        }
        self.end_run(false);
        if !self.label.is_empty() {
            self.push(Value::Blank);
        }
    }

    fn take(&mut self, token: &'a str) {
        let word = token.trim_end_matches('.');
        match Value::of_word(if word.is_empty() { token } else { word }) {
            Value::Word(_)
                if !token.contains(char::is_alphanumeric) && direction_in(token).is_none() => {}
            Value::Word(_) => self.take_word(word),
            // Outside a list, `Done: False` is one value and nothing runs on from it.
            flag @ Value::Flag(_) if self.opened == 0 => {
                self.end_run(false);
                self.push(flag);
            }
            value => self.run.push(value),
        }
    }

    fn take_word(&mut self, word: &'a str) {
        let direction = direction_in(word);
        if self.opened > 0 && direction.is_some() {
            return self.run.push(Value::Word(word.into()));
        }
        self.end_run(false);
        if direction.is_some()
            || (word.len() == 1
                && (self.is_assigned || self.items.is_empty() && self.label.is_empty()))
        {
            self.push(Value::Word(word.into()));
            // In `t=3`, the letter was a label after all.
            self.label.extend(direction.is_none().then_some(word));
            return;
        }
        if self.is_assigned {
            self.push(Value::Word(word.into()));
        }
        if self.label.len() == 2 {
            let words = self.label.join(" ").to_lowercase();
            self.items.extend((words == "game over").then_some(Item::Single(words, Value::Blank)));
            self.label.remove(0);
        }
        self.label.push(word);
        self.opened = 0;
    }

    fn take_label(&mut self) -> String {
        self.is_assigned = false;
        std::mem::take(&mut self.label).join(" ").to_lowercase()
    }

    fn push(&mut self, value: Value) {
        let label = self.take_label();
        self.items.push(Item::Single(label, value));
    }

    fn end_run(&mut self, is_list: bool) {
        let mut cells = std::mem::take(&mut self.run);
        let directions: Option<_> =
            cells.iter().map(|cell| direction_in(&cell.symbol()?)).collect();
        match (cells.len(), directions) {
            (0, _) => return,
            (1, _) if !is_list || self.depth < 2 => self.push(cells.remove(0)),
            (_, Some(set)) => self.push(Value::Directions(set)),
            _ => {
                let label = self.take_label();
                self.items.push(Item::Run { label, cells, opens_grid: self.opened > 1 });
            }
        }
        self.opened = 0;
    }
}

fn numpy_scalar(text: &str) -> Option<(&str, &str)> {
    let call = text.strip_prefix("np.")?;
    let end = call.bytes().take(48).position(|byte| byte == b')')?;
    Some((call[..end].split_once('(')?.1, &call[end + 1..]))
}

/// A word, a number, or a date or time, whose parts must not be taken for cells.
fn token_length(text: &str) -> usize {
    let is_numeric = text.starts_with(|c: char| c.is_ascii_digit());
    let mut is_time = false;
    let mut chars = text.char_indices().skip(1).peekable();
    while let Some((at, c)) = chars.next() {
        let joins_digits =
            is_numeric && chars.peek().is_some_and(|(_, next)| next.is_ascii_digit());
        is_time |= joins_digits && c == ':';
        if !(c.is_alphanumeric()
            || "-+._".contains(c)
            || joins_digits && is_time && ":,".contains(c))
        {
            return at;
        }
    }
    text.len()
}
