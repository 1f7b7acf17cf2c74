//! Checks diagrams that someone typed: a `start` row or board, and then one for each move.

use tileproof_core::{Direction, Tile};

use crate::Grid;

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
        before: Grid,
        /// The move.
        direction: Direction,
        /// What the diagram shows after it.
        found: String,
        /// What it gives.
        expected: Grid,
    },
    /// It cannot be checked, for this reason.
    Unchecked(&'static str),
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
struct Step<'a> {
    line: usize,
    last_line: usize,
    label: Label,
    rows: Vec<Vec<&'a str>>,
}

/// Checks the diagrams in these numbered lines, but for the first one after each line in `skips`.
pub(super) fn check<'a>(
    lines: impl Iterator<Item = (usize, &'a str)>,
    skips: &[usize],
) -> Vec<TypedDiagram> {
    let steps = steps(lines);
    // One blank line may part a move from the step before it.
    let continues = |step: &Step<'_>, next: &Step<'_>| match next.label {
        Label::Move(_) => step.label != Label::None && next.line <= step.last_line + 2,
        Label::Other => step.label != Label::None && next.line == step.last_line + 1,
        Label::Start | Label::None => false,
    };
    let mut skips = skips.iter().peekable();
    let mut diagrams = Vec::new();
    for steps in steps.chunk_by(continues).filter(|steps| is_diagram(steps)) {
        let line = steps[0].line;
        let skipped = std::iter::from_fn(|| skips.next_if(|&&skip| skip < line)).count() > 0;
        let judged = if skipped { Err("a `skip` marker stands before it") } else { judge(steps) };
        diagrams.push(
            judged.unwrap_or_else(|why| TypedDiagram { line, outcome: Outcome::Unchecked(why) }),
        );
    }
    diagrams
}

fn steps<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Vec<Step<'a>> {
    let mut steps: Vec<Step<'a>> = Vec::new();
    for (line, text) in lines {
        let Some((label, cells)) = read_line(text) else { continue };
        match steps.last_mut() {
            Some(step) if label == Label::None && step.last_line + 1 == line => {
                step.last_line = line;
                step.rows.push(cells);
            }
            _ => {
                let rows = if cells.is_empty() { Vec::new() } else { vec![cells] };
                steps.push(Step { line, last_line: line, label, rows });
            }
        }
    }
    steps.retain(|step| !step.rows.is_empty());
    steps
}

/// The label and cells of a line, if it may be part of a diagram.
fn read_line(text: &str) -> Option<(Label, Vec<&str>)> {
    let is_cell =
        |word: &&str| matches!(*word, "." | "-" | "_" | "·") || word.parse::<u64>().is_ok();
    let words = text.split(|c: char| c.is_whitespace() || "|>:*`".contains(c));
    let mut words = words.filter(|word| !word.is_empty()).peekable();
    let label = match words.next_if(|word| !is_cell(word)) {
        None => Label::None,
        Some(word) if word.eq_ignore_ascii_case("start") => Label::Start,
        Some(word) => word.parse().map_or(Label::Other, Label::Move),
    };
    let cells: Vec<_> = std::iter::from_fn(|| words.next_if(is_cell)).take(9).collect();
    let has_remark = words.next().is_some();
    let fits = match label {
        Label::Start | Label::Move(_) => cells.len() >= 2 || !has_remark,
        Label::Other | Label::None => cells.len() >= 2 && !has_remark,
    };
    fits.then_some((label, cells))
}

/// Tells a diagram from numbers that happen to stand in rows.
fn is_diagram(steps: &[Step<'_>]) -> bool {
    let first = &steps[0];
    match first.label {
        Label::Start => first.rows[0].len() > 1 || steps.len() > 1,
        Label::Move(_) => first.grid().is_some(),
        Label::Other | Label::None => first.grid().is_some() && first.rows.len() + steps.len() > 2,
    }
}

fn judge(steps: &[Step<'_>]) -> Result<TypedDiagram, &'static str> {
    let (start, moves) = (&steps[0], &steps[1..]);
    match (start.label, moves) {
        (Label::Start, []) => return Err("no move follows its `start` line"),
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
fn adds_spawn(slid: Grid, shown: Grid) -> bool {
    let mut changes = slid.cells().map(|cell| (slid.get(cell), shown.get(cell)));
    let mut next_change = || changes.find(|(slid, shown)| slid != shown);
    (slid.rows(), slid.cols()) == (shown.rows(), shown.cols())
        && slid.rows().min(slid.cols()) > 1
        && matches!(next_change(), Some((None, Some(Tile::TWO | Tile::FOUR))))
        && next_change().is_none()
}

impl Step<'_> {
    fn text(&self) -> String {
        self.rows.iter().take(9).map(|row| row.join(" ")).collect::<Vec<_>>().join(" / ")
    }

    fn grid(&self) -> Option<Grid> {
        self.text().replace('·', ".").parse().ok()
    }
}
