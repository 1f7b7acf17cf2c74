//! How a text draws the cells of a row: between bars, each in brackets, each before a dot, or at fixed
//! places inside a frame.

use std::ops::Range;

use crate::parse::value::Value;

pub(super) const BARS: &[char] = &['|', '│', '┃', '║', '¦'];
pub(super) const DOTS: &[char] = &['.'];
const BRACKETS: &[char] = &['[', ']'];
/// A line with more parts than this is no row of a board.
const MOST_PARTS: usize = 2 * 64 + 2;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct DrawnBoard {
    separators: &'static [char],
    /// Whether the text before the first separator is a cell, and whether that after the last is.
    edges: [bool; 2],
    /// Whether each cell has two separators of its own, so that nothing stands between them.
    is_doubled: bool,
    /// Where the cells are in a frame that has no separators inside it.
    slots: Vec<Range<usize>>,
}

/// The number in a drawn cell, without its padding or any mark on a new tile. NaN for an empty one.
#[inline]
fn cell(text: &str) -> Option<f64> {
    const LONGEST: usize = 32;
    if let Ok(whole) = text.trim_ascii().parse::<u32>() {
        return Some(whole.into());
    }
    let word = text.trim_matches(|c: char| {
        c.is_whitespace() || matches!(c, '_' | '*' | '<' | '>' | '!' | '(' | ')' | '[' | ']' | '+')
    });
    match Value::of_word(word) {
        _ if text.len() >= LONGEST => None,
        Value::Null => Some(f64::NAN),
        Value::Number(number) => Some(number),
        _ => None,
    }
}

fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

/// The commonest of some counts, with each weighed by its size.
pub(super) fn commonest(counts: impl Iterator<Item = usize>) -> Option<usize> {
    let mut weights = [0; MOST_PARTS + 1];
    for count in counts.filter(|&count| count <= MOST_PARTS) {
        weights[count] += count;
    }
    (0..weights.len()).filter(|&count| weights[count] > 0).max_by_key(|&count| weights[count])
}

impl DrawnBoard {
    /// How some lines draw their cells, if `separators` part them.
    pub(super) fn of(lines: &[&str], separators: &'static [char]) -> Self {
        let split =
            lines.iter().map(|line| Vec::from_iter(line.split(separators).take(MOST_PARTS + 1)));
        let are_cells = |parts: &Vec<&str>| {
            parts.len() > 2 && parts[1..parts.len() - 1].iter().all(|part| cell(part).is_some())
        };
        let mut rows = Vec::from_iter(split.filter(are_cells));
        let width = commonest(rows.iter().map(Vec::len)).unwrap_or(0);
        rows.retain(|parts| parts.len() == width);

        let is_cell_at = |place: usize, is_cell: fn(&str) -> bool| {
            rows.iter().all(|parts| cell(parts[place]).is_some())
                && rows.iter().any(|parts| is_cell(parts[place]))
        };
        let places = [0, width.saturating_sub(1)];
        // In a short log, one edge of a grid with no frame may never have a tile.
        let is_unframed = places.into_iter().any(|place| is_cell_at(place, has_digit));
        let edges = places.map(|place| {
            is_unframed && is_cell_at(place, |part| has_digit(part) || part.len() > 2)
        });
        let is_doubled = width > 4
            && rows
                .iter()
                .all(|parts| parts[2..width - 1].iter().step_by(2).all(|part| part.is_empty()));
        Self { separators, edges, is_doubled, slots: Vec::new() }
    }

    /// The same drawing with cells at fixed places, if the lines have frames with blanks for empty
    /// cells.
    pub(super) fn with_slots(&self, lines: &[&str]) -> Option<Self> {
        let mut has_digits = Vec::new();
        for inside in lines.iter().filter_map(|line| self.inside_frame(line)) {
            has_digits.resize(has_digits.len().max(inside.len()), false);
            for (has, byte) in has_digits.iter_mut().zip(inside.bytes()) {
                *has |= byte.is_ascii_digit();
            }
        }
        let mut slots = Vec::new();
        let mut start = 0;
        for stretch in has_digits.chunk_by(|a, b| a == b) {
            slots.extend(stretch[0].then_some(start..start + stretch.len()));
            start += stretch.len();
        }
        (2..=8).contains(&slots.len()).then(|| Self { slots, ..self.clone() })
    }

    fn inside_frame<'a>(&self, line: &'a str) -> Option<&'a str> {
        let inside = line.trim().strip_prefix(self.separators)?.strip_suffix(self.separators)?;
        (inside.len() < 256 && inside.bytes().all(|byte| byte == b' ' || byte.is_ascii_digit()))
            .then_some(inside)
    }

    /// Adds the cells of a drawn row to `cells`, and returns the text beside the row.
    pub(super) fn read<'a>(&self, line: &'a str, cells: &mut Vec<f64>) -> Option<&'a str> {
        if !self.slots.is_empty()
            && let Some(inside) = self.inside_frame(line)
        {
            let mut start = 0;
            for word in inside.split(' ') {
                let is_hit =
                    |slot: &Range<usize>| slot.start < start + word.len() && start < slot.end;
                if let Some(place) = self.slots.iter().position(is_hit).filter(|_| !word.is_empty())
                {
                    cells.resize(cells.len().max(place), f64::NAN);
                    cells.push(cell(word)?);
                }
                start += word.len() + 1;
            }
            cells.resize(cells.len().max(self.slots.len()), f64::NAN);
            return Some("");
        }
        // `[ 2][  ][ 4]` is drawn, not printed from a list.
        let is_bracketed = line.trim_start().starts_with('[') && line.contains("][");
        let (separators, [has_first, has_last], is_doubled) = match is_bracketed {
            true => (BRACKETS, [false; 2], true),
            false => (self.separators, self.edges, self.is_doubled),
        };
        let mut parts =
            line.splitn(MOST_PARTS, |c| !matches!(c, ' ' | '0'..='9') && separators.contains(&c));
        let first = parts.next()?;
        let last = parts.next()?;
        if has_first {
            cells.push(cell(first)?);
        }
        let last = parts.try_fold(last, |part, next| {
            if !(is_doubled && part.is_empty()) {
                cells.push(cell(part)?);
            }
            Some(next)
        })?;
        if has_last {
            cells.push(cell(last)?);
        }
        (cells.len() > 1).then_some(if has_last { "" } else { last })
    }
}
