//! What the parts of a JSON value are: boards, single values, or series of steps.

use tileproof_core::Size;

use super::json_text::{Children, Span, is_list, is_object, unquoted};
use super::{MOST_FIELDS, Value};
use crate::import::steps::names::{Words, direction_in};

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
            b'"' if source.len() > LONGEST_BOARD => Some(Value::Blank),
            b'"' if source.contains('\\') => Some(
                serde_json::from_str::<String>(source)
                    .map_or(Value::Blank, |text| Value::of_text(&text, self.size)),
            ),
            _ => Some(Value::of_text(unquoted(self.text, span), self.size)),
        }
    }

    fn list(self, span: &Span, depth: usize) -> Option<Value> {
        let elements = (span.len() <= LONGEST_BOARD)
            .then(|| Vec::from_iter(self.children(span).map(|(_, span)| span).take(65)))?;
        let cells = |spans: &mut dyn Iterator<Item = Span>| {
            spans.map(|cell| self.cell(&cell)).collect::<Option<Vec<_>>>()
        };
        match &elements[..] {
            [only] if depth < 2 && is_list(self.text, only) => {
                self.list(only, depth + 1).filter(|_| self.children(only).count() < 9)
            }
            [first, ..]
                if self
                    .children(first)
                    .next()
                    .is_some_and(|(_, inner)| is_list(self.text, &inner)) =>
            {
                self.one_hot(&elements)
            }
            [first, ..] if is_list(self.text, first) => {
                let rows = elements
                    .iter()
                    .map(|row| cells(&mut self.children(row).map(|(_, cell)| cell).take(9)));
                Value::of_rows(&rows.collect::<Option<Vec<_>>>()?)
            }
            _ => {
                match elements.iter().map(|word| direction_in(unquoted(self.text, word))).collect()
                {
                    Some(directions) if elements.len() <= 4 => Some(Value::Directions(directions)),
                    _ => Value::of_flat(&cells(&mut elements.into_iter())?, self.size),
                }
            }
        }
    }

    /// A board with a flag for each exponent, in its first dimension or its last.
    fn one_hot(self, layers: &[Span]) -> Option<Value> {
        let flag = |(_, span): (_, Span)| self.cell(&span).filter(|flag| (0..=1).contains(flag));
        let rows = |layer| {
            self.children(layer).map(|(_, row)| self.children(&row).map(flag).collect()).collect()
        };
        let flags: Vec<Vec<Vec<i64>>> = layers.iter().map(rows).collect::<Option<_>>()?;
        let [a, b, c] = [flags.len(), flags.first()?.len(), flags.first()?.first()?.len()];
        let (height, width, depth) = if c > 10 { (a, b, c) } else { (b, c, a) };
        Size::new(height, width).ok().filter(|_| depth > 10)?;
        let hot = |row: usize, col: usize| {
            let flag = |[a, b, c]: [usize; 3]| flags.get(a)?.get(b)?.get(c).copied();
            let mut hot = (0..depth).filter(|&at| {
                flag(if c > 10 { [row, col, at] } else { [at, row, col] }) == Some(1)
            });
            let first = hot.next().map_or(0, |at| at as i64 + 1);
            hot.next().is_none().then_some(first)
        };
        let mut cells: Vec<Vec<i64>> = (0..height)
            .map(|row| (0..width).map(|col| hot(row, col)).collect())
            .collect::<Option<_>>()?;
        // Without a flag for empty cells, a full board could not be told from one that has it.
        cells.iter_mut().flatten().for_each(|cell| *cell -= 1);
        cells
            .iter()
            .flatten()
            .all(|&cell| cell >= 0)
            .then(|| Value::of_rows(&cells))
            .flatten()
            .or(Some(Value::Blank))
    }

    /// A number, null, or a tile as the original game has it: an object with a `value`.
    fn cell(self, span: &Span) -> Option<i64> {
        let inner = is_object(self.text, span)
            .then(|| self.children(span).find(|(key, _)| *key == "value"))
            .flatten();
        let text = unquoted(self.text, inner.as_ref().map_or(span, |(_, value)| value));
        (text.len() < 32).then(|| Value::of_word(text).cell())?
    }

    pub(super) fn is_grid(self, span: &Span) -> bool {
        // A list of pairs is likelier a list of cells than a board.
        matches!(self.value(span), Some(Value::Grid(grid)) if grid.size.cols() > 2 || grid.size.rows() == 2 || self.size.is_some())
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
            (1..=2).contains(&grids.len()) && (1..=10).contains(&others.len())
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
