//! The values on one line of plain text, each with the words that label it.

use std::ops::Range;

use tileproof_record::names::{Name, is_known_word, is_log_level};

use super::drawing::DrawnBoard;
use crate::parse::value::Value;
use crate::spelling::direction_in;

/// A line has at most this many values.
const MOST_VALUES: usize = 4096;
/// More words than this before a value are a sentence, and no label.
const LONGEST_LABEL: usize = 4;

pub(super) enum Token {
    /// Two or more numbers or empty cells in a row, or a list in brackets.
    Run {
        cells: Range<usize>,
        opens_grid: bool,
    },
    Number(f64),
    Flag(bool),
    Text(Range<usize>),
    /// The label has no value, and may be a heading.
    Nothing,
}

pub(super) struct Item {
    label: Range<usize>,
    /// Whether the label is part of a sentence, in which any word may turn up.
    pub is_prose: bool,
    pub token: Token,
}

/// Keeps its buffers from one line to the next.
#[derive(Default)]
pub(super) struct TextLine {
    pub items: Vec<Item>,
    /// The cells of the runs.
    pub numbers: Vec<f64>,
    /// The labels and the words.
    pub text: String,
    /// The words since the last value, in lower case.
    label: String,
    label_words: usize,
    /// The label of the dictionary that is open, with a dot, and the depth outside that.
    outer: String,
    outer_depth: usize,
    /// Whether the first of those words was also the value of the label before it.
    starts_with_value: bool,
    /// Whether the rest of the line is under a label such as `Reasoning:`.
    is_under_prose_label: bool,
    /// Whether that ends with the next value, as in `prompt=off score=4`.
    is_prose_one_value: bool,
    /// Whether the last word was a log level.
    is_after_level: bool,
    /// Where the run under way starts among the numbers, and the words of a list under way.
    run_start: usize,
    listed_words: String,
    /// The brackets opened since the last value, and those that are open.
    opened: usize,
    depth: usize,
    is_assigned: bool,
}

impl TextLine {
    pub(super) fn label(&self, item: &Item) -> &str {
        &self.text[item.label.clone()]
    }

    /// The value of an item that is no run.
    pub(super) fn value(&self, item: &Item) -> Value<'_> {
        match &item.token {
            &Token::Number(number) => Value::Number(number),
            &Token::Flag(flag) => Value::Flag(flag),
            Token::Text(text) => Value::Text(&self.text[text.clone()]),
            Token::Run { .. } | Token::Nothing => Value::Null,
        }
    }

    pub(super) fn read(&mut self, line: &str, drawing: &DrawnBoard) {
        self.items.clear();
        self.numbers.clear();
        self.text.clear();
        self.outer.clear();
        self.run_start = 0;
        self.opened = 0;
        self.depth = 0;
        self.is_assigned = false;
        self.is_under_prose_label = false;
        self.is_after_level = false;
        let beside = drawing.read(line, &mut self.numbers);
        match beside {
            Some(_) => self.end_run(false),
            None => self.numbers.clear(),
        }
        self.read_tokens(beside.unwrap_or(line));
    }

    fn read_tokens(&mut self, mut rest: &str) {
        while let Some(first) = rest.chars().next()
            && self.items.len() + self.numbers.len() < MOST_VALUES
        {
            let mut length = first.len_utf8();
            match first {
                ' ' | '\t' => {}
                '(' | '[' if let Some(menu) = menu_length(rest) => length = menu,
                '"' if self.is_assigned
                    && self.is_under_prose_label
                    && let Some(end) = rest[1..].find('"') =>
                {
                    self.push_word("...");
                    self.is_under_prose_label = false;
                    length = end + 2;
                }
                '[' | '(' | '{' => {
                    if first == '{'
                        && self.is_assigned
                        && self.outer.is_empty()
                        && self.label_words == 1
                    {
                        self.outer.extend([&self.label, "."]);
                        self.outer_depth = self.depth;
                        self.clear_label();
                    }
                    self.end_run(false);
                    self.opened += 1;
                    self.depth += 1;
                }
                ']' | ')' | '}' => {
                    self.end_run(self.opened > 0);
                    self.opened = 0;
                    self.depth = self.depth.saturating_sub(1);
                    if self.depth <= self.outer_depth {
                        self.outer.clear();
                    }
                }
                ':' | '=' | '?' | '>' => {
                    self.end_run(false);
                    self.is_assigned = true;
                    if !self.is_under_prose_label
                        && may_be_unusual(&self.label)
                        && Name::of(&self.label).is_prose()
                    {
                        self.is_under_prose_label = true;
                        self.is_prose_one_value =
                            first == '=' && !rest[1..].starts_with([' ', '\'']);
                    }
                }
                '/' | ';' | '|' | '│' => self.end_run(false),
                '!' => self.end_phrase(),
                '\'' | '"'
                    if self.opened > 0
                        && let Some(blank) = blank_string_length(rest, first) =>
                {
                    self.numbers.push(f64::NAN);
                    length = blank;
                }
                'a' if rest.starts_with("array(") => length = "array".len(),
                't' if rest.starts_with("tensor(") => length = "tensor".len(),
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

    fn take(&mut self, token: &str, after: &str) {
        // A star marks a new tile, and underscores pad a cell.
        let word = token.trim_matches(['*', '_']).trim_end_matches('.');
        match Value::of_word(word) {
            Value::Text(_)
                if !word.contains(char::is_alphanumeric) && direction_in(word).is_none() => {}
            Value::Text(_) => {
                self.take_word(word, after);
                if token.ends_with('.') && after.starts_with(' ') {
                    self.end_phrase();
                }
            }
            Value::Null if token.starts_with("..") || token.starts_with("**") => {}
            // Outside a list, `Done: False` is one value and nothing runs on from it.
            Value::Flag(flag) if self.opened == 0 => {
                self.end_run(false);
                self.push(Token::Flag(flag));
            }
            value => self.numbers.extend(value.element()),
        }
    }

    fn take_word(&mut self, word: &str, after: &str) {
        // Python's logging puts the logger's name before a message, as in `INFO:root:{...}`.
        if std::mem::take(&mut self.is_after_level) && after.starts_with(":{") {
            return;
        }
        let is_direction = direction_in(word).is_some();
        let is_in_list = self.opened > 0 && self.numbers.len() == self.run_start;
        if is_in_list && (is_direction || word.len() == 1 && after.starts_with(['\'', '"'])) {
            return self.listed_words.extend([word, " "]);
        }
        self.end_run(false);
        let mark = after.trim_start_matches(['\'', '"', '*']).chars().next();
        let is_key = matches!(mark, Some(':' | '='));
        let is_letter =
            word.len() == 1 && (self.is_assigned || !after.contains(char::is_alphanumeric));
        let is_number = word.starts_with(|c: char| c.is_ascii_digit() || c == '-');
        // In `N/A`, neither letter is a move.
        if is_direction || is_number || is_letter && !is_key && mark != Some('/') {
            return self.push_word(word);
        }
        let was_assigned = self.is_assigned && !is_key;
        if was_assigned {
            // In `Score: Score(sum=750)` the word names a type, and is no value.
            if after.starts_with('(') {
                return self.push(Token::Nothing);
            }
            let placeholder = after.strip_prefix('/').map_or(0, |rest| 1 + token_length(rest));
            self.push_word(&[word, &after[..placeholder]].concat());
        }
        let is_after_unknown_value =
            self.starts_with_value && self.label_words == 1 && !is_known_word(&self.label);
        if self.is_assigned || mark == Some('=') || is_after_unknown_value {
            self.clear_label();
        }
        self.starts_with_value = was_assigned || self.starts_with_value && self.label_words > 0;
        let start = self.label.len() + usize::from(self.label_words > 0);
        let mut previous = if self.label_words > 0 { 'a' } else { ' ' };
        for (index, letter) in word.chars().enumerate() {
            // The words of `totalScore` stay apart in lower case.
            if previous.is_ascii_lowercase() && (index == 0 || letter.is_ascii_uppercase()) {
                self.label.push(' ');
            }
            self.label.push(letter.to_ascii_lowercase());
            previous = letter;
        }
        self.label_words += 1;
        if self.label_words > LONGEST_LABEL {
            self.label.drain(..self.label.find(' ').map_or(0, |space| space + 1));
        } else if word.len() <= "warning".len()
            && word.starts_with(char::is_uppercase)
            && may_be_unusual(&self.label)
            && is_log_level(&self.label[start..])
        {
            self.clear_label();
            self.is_after_level = after.starts_with(':');
        }
        self.opened = 0;
    }

    fn clear_label(&mut self) {
        self.label.clear();
        self.label_words = 0;
        self.is_assigned = false;
    }

    fn end_phrase(&mut self) {
        self.end_run(false);
        if self.label_words > 0 {
            self.push(Token::Nothing);
        }
    }

    fn push_word(&mut self, word: &str) {
        self.text.push_str(word);
        self.push(Token::Text(self.text.len() - word.len()..self.text.len()));
    }

    fn push(&mut self, token: Token) {
        let is_prose = self.is_under_prose_label || self.label_words > LONGEST_LABEL;
        let start = self.text.len();
        if !self.label.is_empty() {
            self.text.extend([&self.outer[..], &self.label]);
        }
        let label = start..self.text.len();
        self.items.push(Item { label, is_prose, token });
        self.is_under_prose_label &= !self.is_prose_one_value;
        self.clear_label();
    }

    fn end_run(&mut self, is_list: bool) {
        let cells = self.run_start..self.numbers.len();
        self.run_start = cells.end;
        if !self.listed_words.is_empty() {
            let mut words = std::mem::take(&mut self.listed_words);
            let is_single = !words.trim_end().contains(' ') && self.depth < 2;
            self.push_word(&if is_single { words.trim_end().into() } else { format!("[{words}]") });
            words.clear();
            self.listed_words = words;
        }
        match self.numbers[cells.clone()] {
            [] => return,
            [number] if !is_list || self.depth < 2 => {
                self.push(if number.is_nan() { Token::Nothing } else { Token::Number(number) });
            }
            _ => self.push(Token::Run { cells, opens_grid: self.opened > 1 }),
        }
        self.opened = 0;
    }
}

/// Rules out the labels of nearly all lines, before the table of names is asked.
fn may_be_unusual(label: &str) -> bool {
    !matches!(label, "" | "score" | "move" | "action" | "board" | "reward" | "step")
}

/// The length of a prompt's choices, as in `(w/a/s/d)`.
fn menu_length(text: &str) -> Option<usize> {
    let end =
        text.bytes().take(80).position(|byte| byte.is_ascii_digit() || b")]".contains(&byte))?;
    (text[..end].contains('/') && text[end..].starts_with([')', ']'])).then_some(end + 1)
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
        let is_inside = c.is_alphanumeric() || matches!(c, '-' | '+' | '.' | '_' | '*');
        if !(is_inside || joins_digits && is_time && matches!(c, ':' | ',')) {
            return at;
        }
    }
    text.len()
}
