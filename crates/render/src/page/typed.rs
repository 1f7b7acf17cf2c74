//! Checks diagrams that someone typed: a `start` row or board, and then one for each move.

use tileproof_core::{Direction, Tile};

use super::lines::PageLine;
use crate::grid::TileGrid;

/// One more row or column than any board has is enough to refuse it.
const TOO_MANY: usize = 9;

/// A diagram outside any markers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TypedDiagram {
    /// The line of its first mistake, or else its first line, counted from 1.
    pub line: usize,
    /// What checking it found.
    pub outcome: Outcome,
}

/// What checking a typed diagram found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Every move gives what the diagram shows.
    Right,
    /// A move gives something else.
    Wrong {
        /// The tiles before the move.
        before: TileGrid,
        /// The move.
        direction: Direction,
        /// What the diagram shows after it.
        found: String,
        /// What it gives.
        expected: TileGrid,
    },
    /// It cannot be checked, for this reason.
    Unchecked(&'static str),
    /// A `skip` marker stands before it.
    Skipped,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Label {
    Start,
    Move(Direction),
    /// Some other word before the cells.
    Other,
    None,
}

/// A label and the rows of cells beside or below it.
struct TypedBoard<'a> {
    line: usize,
    last_line: usize,
    label: Label,
    rows: Vec<Vec<&'a str>>,
}

/// Checks the diagrams in `lines`, but for the first one after each line in `skips`.
pub(super) fn check<'a>(
    lines: impl Iterator<Item = PageLine<'a>>,
    skips: &[usize],
) -> impl Iterator<Item = TypedDiagram> {
    let mut steps = steps(lines).peekable();
    let mut skips = skips.iter().peekable();
    std::iter::from_fn(move || {
        loop {
            let start = steps.next()?;
            let mut last_line = start.last_line;
            let mut count = 0;
            let mut moves = std::iter::from_fn(|| {
                // One blank line may part a move from the step before it.
                let step = steps.next_if(|next| match next.label {
                    _ if start.label == Label::None => false,
                    Label::Move(_) => next.line <= last_line + 2,
                    Label::Other => next.line == last_line + 1,
                    Label::Start | Label::None => false,
                })?;
                last_line = step.last_line;
                count += 1;
                Some(step)
            });
            let judged = judge(&start, &mut moves);
            moves.for_each(drop);
            if !is_diagram(&start, count) {
                continue;
            }
            let line = start.line;
            let unjudged = |outcome| TypedDiagram { line, outcome };
            if std::iter::from_fn(|| skips.next_if(|&&skip| skip < line)).count() > 0 {
                return Some(unjudged(Outcome::Skipped));
            }
            return Some(judged.unwrap_or_else(|why| unjudged(Outcome::Unchecked(why))));
        }
    })
}

fn steps<'a>(lines: impl Iterator<Item = PageLine<'a>>) -> impl Iterator<Item = TypedBoard<'a>> {
    let mut lines = lines.filter_map(|line| Some((line.number, read_line(line.text)?))).peekable();
    let steps = std::iter::from_fn(move || {
        let (line, (label, cells)) = lines.next()?;
        let rows = if cells.is_empty() { Vec::new() } else { vec![cells] };
        let mut step = TypedBoard { line, last_line: line, label, rows };
        while let Some((line, (_, cells))) =
            lines.next_if(|(line, (label, _))| *label == Label::None && *line == step.last_line + 1)
        {
            step.last_line = line;
            if step.rows.len() < TOO_MANY {
                step.rows.push(cells);
            }
        }
        Some(step)
    });
    steps.filter(|step| !step.rows.is_empty())
}

/// The label and cells of a line, if it may be part of a diagram.
fn read_line(text: &str) -> Option<(Label, Vec<&str>)> {
    let is_cell =
        |word: &&str| matches!(*word, "." | "-" | "_" | "·" | "?") || word.parse::<u64>().is_ok();
    let words = text.split(|c: char| c.is_whitespace() || "|>:*`".contains(c));
    let mut words = words.filter(|word| !word.is_empty()).peekable();
    let label = match words.next_if(|word| !is_cell(word)) {
        None => Label::None,
        Some(word) if word.eq_ignore_ascii_case("start") => Label::Start,
        Some(word) => word.parse().map_or(Label::Other, Label::Move),
    };
    let cells: Vec<_> = std::iter::from_fn(|| words.next_if(is_cell)).take(TOO_MANY).collect();
    let has_remark = words.next().is_some();
    let fits = match label {
        Label::Start | Label::Move(_) => cells.len() >= 2 || !has_remark,
        Label::Other | Label::None => cells.len() >= 2 && !has_remark,
    };
    fits.then_some((label, cells))
}

/// Tells a diagram from numbers that happen to stand in rows.
fn is_diagram(first: &TypedBoard<'_>, moves: usize) -> bool {
    match first.label {
        Label::Start => first.rows[0].len() > 1 || moves > 0,
        Label::Move(_) => first.grid().is_some(),
        Label::Other | Label::None => first.rows.len() + moves > 1 && first.grid().is_some(),
    }
}

fn judge<'a>(
    start: &TypedBoard<'a>,
    moves: impl Iterator<Item = TypedBoard<'a>>,
) -> Result<TypedDiagram, &'static str> {
    let mut moves = moves.peekable();
    match (start.label, moves.peek()) {
        (Label::Start, None) => return Err("no move follows its `start` line"),
        (Label::Start, _) => {}
        (Label::None, _) => return Err("a board with no `start` line and no move"),
        _ => return Err("it does not begin with a `start` line"),
    }
    let mut before = start.grid().ok_or("its `start` line is not 2 to 8 tiles and dots")?;
    for step in moves {
        let Label::Move(direction) = step.label else {
            return Err("a line's label is not left, right, up or down");
        };
        if !before.has_room(direction) {
            return Err("a single row cannot slide up or down");
        }
        if !before.is_definite() || step.grid().is_some_and(|shown| !shown.is_definite()) {
            return Err("it has a `?`; draw it with a marker");
        }
        let expected = before.slide(direction);
        match step.grid() {
            Some(shown) if shown == expected => before = shown,
            Some(shown) if expected != before && adds_spawn(expected, shown) => before = shown,
            _ => {
                let outcome = Outcome::Wrong { before, direction, found: step.text(), expected };
                return Ok(TypedDiagram { line: step.line, outcome });
            }
        }
    }
    Ok(TypedDiagram { line: start.line, outcome: Outcome::Right })
}

/// Whether `shown` is the whole board `slid` with one new 2 or 4. A row shows the slide alone.
fn adds_spawn(slid: TileGrid, shown: TileGrid) -> bool {
    let mut changes = slid.cells().map(|cell| (slid.get(cell), shown.get(cell)));
    let mut next_change = || changes.find(|(slid, shown)| slid != shown);
    (slid.rows(), slid.cols()) == (shown.rows(), shown.cols())
        && slid.rows().min(slid.cols()) > 1
        && matches!(next_change(), Some((None, Some(Tile::TWO | Tile::FOUR))))
        && next_change().is_none()
}

impl TypedBoard<'_> {
    fn text(&self) -> String {
        self.rows.iter().map(|row| row.join(" ")).collect::<Vec<_>>().join(" / ")
    }

    fn grid(&self) -> Option<TileGrid> {
        self.text().replace('·', ".").parse().ok()
    }
}
