//! What the parts of a JSON value are: boards, single values, or series of steps.

use tileproof_core::Size;

use super::json_text::{Children, Span, is_list, is_object, unquoted};
use super::line::value_of;
use crate::field::Field;
use crate::steps::one_hot::OneHot;
use crate::steps::table::MOST_FIELDS;
use crate::steps::value::Value;
use crate::vocabulary::Words;

/// How deep boards are looked for.
pub(super) const DEEPEST: usize = 6;

/// A board has no more text than this, however it is indented or escaped, or its tiles described.
const LONGEST_BOARD: usize = 1 << 15;

#[derive(Clone, Copy)]
pub(super) struct Document<'a> {
    pub text: &'a str,
    /// The size of flat boards, if it is known.
    pub size: Option<Size>,
}

impl<'a> Document<'a> {
    pub(super) fn children(
        self,
        span: &Span,
    ) -> impl Iterator<Item = (&'a str, Span)> + Clone + use<'a> {
        Children::of(self.text, span).iter(self.text)
    }

    /// A span as one value; none for an object, or a list that is no board or short list.
    pub(super) fn value(self, span: &Span) -> Option<Value> {
        let source = &self.text[span.clone()];
        match source.as_bytes().first()? {
            b'{' => None,
            b'[' | b'(' => self.list(span, 0),
            _ if source.len() > LONGEST_BOARD => Some(Value::other(source)),
            b'"' if source.contains('\\') => Some(match serde_json::from_str::<String>(source) {
                Ok(text) => value_of(&text, self.size),
                Err(_) => Value::other(source),
            }),
            _ => Some(value_of(unquoted(self.text, span), self.size)),
        }
    }

    fn list(self, span: &Span, depth: usize) -> Option<Value> {
        if span.len() > LONGEST_BOARD {
            return None;
        }
        if let Some(flags) = OneHot::printed(&self.text[span.clone()], self.size) {
            return Some(Value::OneHot(flags.into()));
        }
        let elements = Vec::from_iter(self.children(span).map(|(_, span)| span).take(65));
        match &elements[..] {
            [only] if depth < 2 && is_list(self.text, only) => {
                self.list(only, depth + 1).filter(|_| self.children(only).count() < 9)
            }
            [first, ..] if is_list(self.text, first) => {
                let rows = elements.iter().map(|row| self.items(row));
                Value::of_rows(&rows.collect::<Option<Vec<_>>>()?)
            }
            _ => Value::of_flat(&self.items(span)?, self.size),
        }
    }

    /// The single values of a list. A tile as the original game has it is an object with a `value`.
    fn items(self, list: &Span) -> Option<Vec<Value>> {
        let item = |(_, span): (_, Span)| {
            let span = match is_object(self.text, &span) {
                true => self.children(&span).find(|(key, _)| *key == "value")?.1,
                false => span,
            };
            (!is_list(self.text, &span)).then(|| Value::of_word(unquoted(self.text, &span).trim()))
        };
        self.children(list).take(65).map(item).collect()
    }

    pub(super) fn is_grid(self, span: &Span) -> bool {
        // A list of pairs is likelier a list of cells than a board.
        let is_likely = |size: Size| size.cols() > 2 || size.rows() == 2 || self.size.is_some();
        match self.value(span) {
            Some(Value::Grid(size, _)) => is_likely(size),
            // Chances and estimates come in such lists too, and seldom repeat a number.
            Some(Value::Fractions(size, cells)) => {
                is_likely(size)
                    && cells
                        .iter()
                        .any(|cell| cells.iter().filter(|other| *other == cell).count() > 1)
            }
            other => matches!(other, Some(Value::OneHot(_))),
        }
    }

    fn has_grid(self, span: &Span, depth: usize) -> bool {
        let most = if is_list(self.text, span) { 4 } else { 64 };
        self.is_grid(span)
            || depth < DEEPEST
                && self.children(span).take(most).any(|(_, child)| self.has_grid(&child, depth + 1))
    }

    /// Whether a span lists steps or games: a list, or an object with numbered keys.
    fn is_series(self, span: &Span, depth: usize) -> bool {
        let mut children = self.children(span).take(13);
        if is_object(self.text, span) {
            let is_numbered = children
                .clone()
                .take(3)
                .all(|(key, _)| key.ends_with(|c: char| c.is_ascii_digit()));
            return is_numbered
                && children.take(2).filter(|(_, child)| self.has_grid(child, depth + 1)).count()
                    == 2;
        }
        // `[board, move, reward, next board]` is one step.
        let is_tuple = |children: &mut dyn Iterator<Item = (&str, Span)>| {
            let (grids, others) = children.partition::<Vec<_>, _>(|(_, child)| self.is_grid(child));
            let has_single = others
                .iter()
                .any(|(_, other)| !is_list(self.text, other) || self.value(other).is_some());
            (1..=2).contains(&grids.len()) && has_single && others.len() <= 10
        };
        is_list(self.text, span)
            && !self.is_grid(span)
            && self.has_grid(span, depth)
            && !is_tuple(&mut children)
    }

    /// The longest series at or under a span, and the object that has it.
    pub(super) fn steps_in(self, span: &Span, depth: usize) -> Option<(Span, Span)> {
        if depth < DEEPEST && self.is_series(span, depth) {
            return Some((span.clone(), span.clone()));
        }
        let members = self
            .children(span)
            .take(MOST_FIELDS)
            .filter(|_| depth < DEEPEST && is_object(self.text, span));
        let found = members.filter_map(|(_, member)| {
            self.steps_in(&member, depth + 1).map(|(series, owner)| {
                (series.clone(), if owner == series { span.clone() } else { owner })
            })
        });
        let (series, owner) =
            found.reduce(
                |longest, next| if next.0.len() > longest.0.len() * 2 { next } else { longest },
            )?;
        // A step with a board of its own may also list a few others, such as one for each move.
        let is_aside =
            self.children(&series).take(5).filter(|(_, child)| self.is_grid(child)).count() % 5
                != 0
                && self.children(span).any(|(key, member)| {
                    self.is_grid(&member)
                        && !Words::of(key).is_first()
                        && !Words::of(key).is_final()
                });
        (!is_aside).then_some((series, owner))
    }
}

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
            match Field::named(key) {
                Some(Field::Seed | Field::Spawns) => is_dealt = true,
                Some(Field::Moves) if is_nested => return false,
                Some(Field::Moves) => {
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
