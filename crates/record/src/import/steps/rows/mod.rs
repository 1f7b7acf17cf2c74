//! A log as rows of named values, whatever its syntax.

mod json;
mod json_document;
mod json_text;
mod line;
mod table;
mod text;
mod value;

use std::sync::Arc;

pub(crate) use json::is_our_json;
use tileproof_core::Direction;
pub(super) use value::{Grid, Value};

use super::names::{Words, direction_in};
use crate::read::input::Input;
use crate::{ReadError, ReadOptions};

/// The name of a board that opens a game, and is logged apart from its steps.
pub(super) const FIRST_BOARD: &str = "first board";

/// How the names of a game's header start: a row above its steps, with claims about its end.
pub(super) const HEADER: &str = "header ";

/// The name under which the Python tutorial's prompt is kept.
pub(super) const TUTORIAL_PROMPT: &str = "tutorial prompt";

/// The most fields that a row keeps.
pub(super) const MOST_FIELDS: usize = 1024;

pub(super) type Field = (Arc<str>, Value);

#[derive(Clone, Default)]
pub(super) struct Row {
    pub line: u64,
    /// Rows from different JSON lists have different numbers.
    pub list: u64,
    pub fields: Vec<Field>,
}

impl Row {
    pub(super) fn get(&self, name: &str) -> Option<&Value> {
        self.fields.iter().find(|(own, _)| **own == *name).map(|(_, value)| value)
    }

    pub(super) fn has_final_claim(&self) -> bool {
        let mut numbers =
            self.fields.iter().filter(|(_, value)| value.whole().is_some_and(|number| number > 0));
        numbers.any(|(name, _)| Words::of(name).is_final() && Words::of(name).is_claim())
    }

    /// JSON with no grid is taken to sum up a game, and its score is copied as a final one. This
    /// takes that back, for a row that turns out to have a packed board.
    pub(super) fn drop_final_copies(&mut self) {
        let scores = self.fields.iter().filter(|(name, _)| Words::of(name).is_running_score());
        let copies = Vec::from_iter(scores.map(as_final));
        self.fields.retain(|field| !copies.contains(field));
    }

    /// Adds a field for each four in a row that hold one flag for each move, such as `legal.up`
    /// to `legal.left`, or `mask_0` to `mask_3`; and for a move that is a vector.
    fn gather_flags(&mut self) {
        let gathered = self.fields.windows(4).filter_map(|four| {
            let flags = four.iter().map(|(_, value)| value.flag());
            flags.clone().all(|flag| flag.is_some()).then_some(())?;
            if let Some(stem) = four[0].0.strip_suffix('0') {
                let is_numbered =
                    (1..4).all(|n| four[n].0.strip_prefix(stem) == Some(&n.to_string()));
                let stem = stem.trim_end_matches(|c: char| !c.is_alphanumeric());
                let is_about_moves =
                    || Words::of(stem).is_legal_moves() || Words::of(stem).is_move();
                return (is_numbered && is_about_moves())
                    .then(|| (stem.into(), Value::List(flags.flatten().map(i64::from).collect())));
            }
            let named =
                four.iter().map(|(name, _)| direction_in(name)).collect::<Option<Vec<_>>>()?;
            let stem = four[0].0[..four[0].0.len().saturating_sub(named[0].name().len())]
                .trim_end_matches(|c: char| !c.is_alphanumeric());
            let set = named
                .iter()
                .zip(flags)
                .filter(|(_, flag)| *flag == Some(true))
                .map(|(&direction, _)| direction);
            let name = if stem.is_empty() { "one-hot move" } else { stem };
            Direction::ALL
                .iter()
                .all(|each| named.contains(each))
                .then(|| (name.into(), Value::Directions(set.collect())))
        });
        let vectors = self.fields.windows(2).filter_map(|pair| {
            let stem = pair[0]
                .0
                .strip_suffix(".x")
                .filter(|stem| pair[1].0.strip_suffix(".y") == Some(stem))?;
            let vector = format!("({}, {})", pair[0].1.whole()?, pair[1].1.whole()?);
            Words::of(stem).is_move().then(|| (stem.into(), Value::Word(vector.into())))
        });
        self.fields.extend(Vec::from_iter(gathered.chain(vectors)));
    }
}

fn as_final((name, value): &Field) -> Field {
    (format!("final {}", name.rsplit('.').next().unwrap_or(name)).into(), value.clone())
}

fn column_name(index: usize) -> Arc<str> {
    format!("column {}", index + 1).into()
}

/// A row, or the line and reason of one that is damaged.
pub(super) type RowResult = Result<Row, (Option<u64>, ReadError)>;

pub(super) type Rows<'a> = Box<dyn Iterator<Item = RowResult> + Send + 'a>;

pub(super) enum Syntax {
    Json { in_list: bool, lines: bool },
    Table(table::Shape),
    Text(Option<tileproof_core::Size>),
}

impl Syntax {
    /// The syntaxes that a text may have, likeliest first.
    pub(super) fn candidates(head: &[u8], options: &ReadOptions) -> Vec<Self> {
        let text = || Self::Text(options.size.or_else(|| text::grid_size(head)));
        let Some(json) = json::syntax(head) else {
            return table::Shape::of(head).map(Self::Table).into_iter().chain([text()]).collect();
        };
        // A program may print its settings as JSON before it prints boards.
        let lines = head.split(|&byte| byte == b'\n').take(64);
        let is_drawn = |line: &&[u8]| {
            line.iter().any(u8::is_ascii_digit) && !line.iter().any(|byte| b"\"{},".contains(byte))
        };
        let is_mostly_text = lines.clone().filter(is_drawn).count() * 2 > lines.count();
        is_mostly_text.then(text).into_iter().chain([json]).collect()
    }

    pub(super) fn rows<'a>(&self, input: Input<'a>, options: &ReadOptions) -> Rows<'a> {
        match self {
            Self::Json { in_list, lines } => {
                Box::new(json::Rows::new(input, *in_list, *lines, options))
            }
            Self::Table(shape) => Box::new(shape.clone().rows(input, options)),
            Self::Text(size) => Box::new(text::Rows::new(input, *size, options)),
        }
    }
}
