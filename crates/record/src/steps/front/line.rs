//! The values on one line of plain text, each with the words that label it.

use tileproof_core::Size;

use crate::scalar::grouped;
use crate::steps::names::direction_in;
use crate::steps::one_hot::OneHot;
use crate::steps::table::MOST_FIELDS;
use crate::steps::value::Value;

pub(super) enum Item {
    /// Two or more numbers or empty cells in a row, or a list in brackets.
    Run {
        label: String,
        cells: Vec<Value>,
        opens_grid: bool,
    },
    Single(String, Value),
}

const BARS: [char; 5] = ['|', '│', '┃', '║', '¦'];

/// The cell that a drawn grid shows between two bars, with its padding and any mark on a new tile.
fn drawn_cell(segment: &str) -> Option<Value> {
    let cell = Value::of_word(
        segment.trim_matches(|c: char| c.is_whitespace() || "_*<>!()[]+".contains(c)),
    );
    (segment.len() < 32 && cell.cell().is_some()).then_some(cell)
}

/// Whether a line has a tile to the right of its last bar, so that its grid has no frame.
pub(super) fn has_unframed_cell(line: &str) -> bool {
    let segments = Vec::from_iter(line.splitn(MOST_FIELDS, BARS).map(drawn_cell));
    segments.len() > 1 && !segments.contains(&None) && segments.last() != Some(&Some(Value::Blank))
}

/// `is_framed` says that a drawn grid has a bar at each edge, and not only between its cells.
pub(super) fn items(line: &str, is_framed: bool) -> Vec<Item> {
    let mut line = line.replace("**", "");
    // `[ 2][  ][ 4]` is drawn, not printed from a list.
    if line.contains("][") && line.split("][").all(|cell| drawn_cell(cell).is_some()) {
        line = line.replace("][", "|").replace(['[', ']'], "|");
    }
    let mut segments = Vec::from_iter(line.splitn(MOST_FIELDS, BARS));
    let mut note = "";
    if is_framed && segments.len() > 3 {
        note = segments.pop().unwrap_or_default();
        segments.remove(0);
        // Where each cell has two bars of its own, nothing stands between `||`.
        if segments.iter().skip(1).step_by(2).all(|between| between.is_empty())
            && !segments[0].is_empty()
        {
            segments.retain(|segment| !segment.is_empty());
        }
    }
    let mut parser = Parser::default();
    match segments.into_iter().map(drawn_cell).collect::<Option<Vec<_>>>() {
        Some(cells) if cells.len() > 1 => {
            parser.items.push(Item::Run { label: String::new(), cells, opens_grid: false });
            parser.read(note);
        }
        _ => parser.read(&line),
    }
    parser.items
}

/// What a table's cell or a JSON string holds. `size` is that of flat boards, if it is known.
pub(super) fn value_of(text: &str, size: Option<Size>) -> Value {
    /// An 8x8 board of six-digit tiles drawn with boxes, or a one-hot board of printed floats.
    const LONGEST_BOARD: usize = 8192;
    let text = text.trim();
    let word = Value::of_word(text);
    if !matches!(word, Value::Word(_) | Value::Other(_)) || text.len() > LONGEST_BOARD {
        return word;
    }
    if !text.contains([' ', ',', '[', ';', '|', '\n']) {
        // A board as `0-2-0-4-...` has more parts than any date or time.
        let cells = Vec::from_iter(text.split(['-', ':', '_']).take(65).map(Value::of_word));
        let is_board = cells.len() > 8 && !cells.contains(&Value::Blank);
        return Value::of_flat(&cells, size).filter(|_| is_board).unwrap_or(word);
    }
    if let Some(flags) = OneHot::printed(text, size) {
        return Value::OneHot(flags.into());
    }
    let thousands = grouped(text).filter(|_| !text.contains(' ')).map(|number| number as f64);
    let number = thousands.or_else(|| text.replace(',', ".").parse().ok());
    number.map(Value::Number).or_else(|| printed(text, size)).unwrap_or(word)
}

/// A board or a list that was printed into a string.
fn printed(text: &str, size: Option<Size>) -> Option<Value> {
    // NumPy wraps a long flat list, and adds its type.
    let is_flat = text.matches('[').count() == 1;
    let text = text.split("dtype").next()?.replace('\n', if is_flat { " " } else { "\n" });
    let is_framed = !text.lines().any(has_unframed_cell);
    let (mut rows, mut singles) = (Vec::new(), Vec::new());
    for item in text.lines().flat_map(|line| items(line, is_framed)) {
        match item {
            Item::Run { cells, .. } => rows.push(cells),
            Item::Single(_, value) => singles.push(value),
        }
    }
    match &rows[..] {
        [] if is_flat && text.starts_with('[') => Value::of_flat(&singles, None),
        // Prose that quotes a board is not the board.
        _ if singles.len() > 3 => None,
        [flat] => Value::of_flat(flat, size),
        _ => Value::of_rows(&rows),
    }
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

const LONGEST_LABEL: usize = 3;

impl<'a> Parser<'a> {
    fn read(&mut self, mut rest: &'a str) {
        while let Some(first) = rest.chars().next()
            && self.items.len() + self.run.len() < MOST_FIELDS
        {
            let mut length = first.len_utf8();
            match first {
                '(' | '[' if let Some(menu) = menu_length(rest) => length = menu,
                '[' | '(' | '{' => {
                    self.end_run(false);
                    (self.opened, self.depth) = (self.opened + 1, self.depth + 1);
                }
                ']' | ')' | '}' => {
                    self.end_run(self.opened > 0);
                    (self.opened, self.depth) = (0, self.depth.saturating_sub(1));
                }
                ':' | '=' | '?' | '>' => {
                    self.end_run(false);
                    self.is_assigned = true;
                }
                '/' | ';' | '|' | '│' => self.end_run(false),
                '!' => self.end_phrase(),
                '\'' | '"'
                    if self.opened > 0
                        && let Some(blank) = blank_string_length(rest, first) =>
                {
                    self.run.push(Value::Blank);
                    length = blank;
                }
                'a' | 't'
                    if let Some(call) =
                        ["array(", "tensor("].iter().find(|call| rest.starts_with(**call)) =>
                {
                    length = call.len() - 1
                }
                // NumPy 2 prints each number of a list as `np.int64(2)`.
                'n' if let Some((number, after)) = numpy_scalar(rest) => {
                    self.take(number, after);
                    length = rest.len() - after.len();
                }
                _ if first.is_alphanumeric() || "-+._·*↑→↓←".contains(first) => {
                    length = token_length(rest);
                    self.take(&rest[..length], &rest[length..]);
                }
                _ => {}
            }
            rest = &rest[length..];
        }
        self.end_phrase();
    }

    fn take(&mut self, token: &'a str, after: &str) {
        // A star marks a new tile, and underscores pad a cell.
        let word = Some(token.trim_matches(['*', '_']).trim_end_matches('.'))
            .filter(|word| !word.is_empty());
        match word.map_or(Value::Blank, Value::of_word) {
            Value::Word(word)
                if !word.contains(char::is_alphanumeric) && direction_in(&word).is_none() => {}
            Value::Word(_) | Value::Other(_) => self.take_word(word.unwrap_or(token), after),
            Value::Blank if token.starts_with("..") => {}
            // Outside a list, `Done: False` is one value and nothing runs on from it.
            flag @ Value::Flag(_) if self.opened == 0 => {
                self.end_run(false);
                self.push(flag);
            }
            value => self.run.push(value),
        }
    }

    fn take_word(&mut self, word: &'a str, after: &str) {
        let is_direction = direction_in(word).is_some();
        let is_in_list = self.opened > 0 && !matches!(self.run.last(), Some(Value::Number(_)));
        if is_in_list && (is_direction || word.len() == 1 && after.starts_with(['\'', '"'])) {
            return self.run.push(Value::Word(word.into()));
        }
        self.end_run(false);
        let is_key = after.trim_start_matches(['\'', '"']).starts_with([':', '=']);
        let is_letter =
            word.len() == 1 && (self.is_assigned || !after.contains(char::is_alphanumeric));
        if is_direction || is_letter && !is_key {
            return self.push(Value::Word(word.into()));
        }
        // In `Score: Score(sum=750)` the word names a type, and is no value.
        if self.is_assigned && after.starts_with('(') {
            return self.push(Value::Blank);
        } else if self.is_assigned {
            self.push(Value::of_word(word));
        }
        if self.label.len() == LONGEST_LABEL {
            self.label.remove(0);
        }
        self.label.push(word);
        self.opened = 0;
    }

    fn end_phrase(&mut self) {
        self.end_run(false);
        if !self.label.is_empty() {
            self.push(Value::Blank);
        }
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
        match cells.len() {
            0 => return,
            1 if !is_list || self.depth < 2 => self.push(cells.remove(0)),
            _ => {
                let label = self.take_label();
                self.items.push(Item::Run { label, cells, opens_grid: self.opened > 1 });
            }
        }
        self.opened = 0;
    }
}

/// The length of a prompt's choices, as in `(w/a/s/d)`.
fn menu_length(text: &str) -> Option<usize> {
    let end = text.bytes().take(80).position(|byte| b")]".contains(&byte))?;
    (text[..end].contains('/') && !text[..end].contains(|c: char| c.is_ascii_digit()))
        .then_some(end + 1)
}

/// The length of `' '`, which is an empty cell, and not the gap between two strings.
fn blank_string_length(text: &str, quote: char) -> Option<usize> {
    let after = text[1..].trim_start_matches(' ').strip_prefix(quote)?;
    after.starts_with([',', ']', ')', ' ']).then_some(text.len() - after.len())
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
            || "-+._*".contains(c)
            || joins_digits && is_time && ":,".contains(c))
        {
            return at;
        }
    }
    text.len()
}
