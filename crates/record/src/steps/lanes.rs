//! Rows as intervals between boards.
//!
//! Whether a log has each move with the board before it, the board after it or both, it comes down
//! to a series of boards with some fields between each two. Games played side by side each get a
//! lane of their own.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use tileproof_core::{Board, Size};

use super::link::is_bare_slide;
use super::source::{Coding, Sighting, Source};
use super::table::{Field, MOST_FIELDS, Row, Scope};
use super::value::Value;
use crate::BoardTiming;

/// What tells the rows of one lane from another's.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct LaneKey {
    pub columns: Vec<usize>,
    /// Boards go to this many lanes in turn; 0 if they do not.
    pub turns: usize,
}

impl LaneKey {
    /// The lane of a row that comes after `boards` others; none if the row does not say.
    pub(super) fn of(&self, row: &Row, boards: usize) -> Option<u64> {
        if self.turns > 0 {
            return Some((boards % self.turns) as u64);
        }
        let mut hasher = DefaultHasher::new();
        row.list.hash(&mut hasher);
        for &column in &self.columns {
            match row.get(column)? {
                Value::Number(number) => number.to_bits().hash(&mut hasher),
                other => other.symbol()?.hash(&mut hasher),
            }
        }
        Some(hasher.finish())
    }
}

/// How the boards of a log are found and put in order.
#[derive(Clone, Debug)]
pub(super) struct Chain {
    pub board: Source,
    /// The board after the move, in logs that have both.
    pub next_board: Option<Source>,
    /// The columns of boards that open a game, and are logged apart from its steps.
    pub first_boards: Vec<usize>,
    pub coding: Coding,
    /// The sizes of the log's games. A board of any other is damaged.
    pub sizes: Vec<Size>,
    pub timing: BoardTiming,
    /// Whether lines with no board go with the board on their far side: a move above the board that
    /// it is made on, or below the one that it led to.
    pub is_shifted: bool,
    /// The columns that stand above a game's first board, and so head the next game, not close the last.
    pub leading: Vec<usize>,
    pub key: LaneKey,
    /// Whether each board is also shown between its slide and its spawn.
    pub shows_slides: bool,
}

impl Chain {
    /// A whole board in one value.
    pub(super) fn read(&self, value: &Value) -> Option<Sighting> {
        self.coding.read(value).filter(|found| self.sizes.contains(&found.board.size()))
    }
}

pub(super) struct Interval {
    pub lane: u64,
    /// None at a lane's start.
    pub from: Option<Board>,
    /// None at its end.
    pub to: Option<Sighting>,
    /// Those that come with or below `from`, those that head `to`, and those in the row of `to`.
    pub fields: Vec<Field>,
    /// Where the second and the third of these parts start.
    pub parts: [usize; 2],
    pub kind: Kind,
    /// The line of `to`.
    pub line: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Its boards are in different rows.
    Between,
    /// They are in one.
    Pair,
    /// It lies between two records of the same board, and so holds no step.
    Seam,
}

#[derive(Default)]
struct Lane {
    id: u64,
    last_board: Option<Board>,
    /// The fields that come with that board, and those of the rows since that have none.
    own: Vec<Field>,
    below: Vec<Field>,
    is_at_seam: bool,
    /// The interval that the rows below its board still belong to.
    waiting: Option<Interval>,
    /// A board that waits for its spawn, and its line.
    halfway: Option<(Sighting, u64)>,
    last_row: usize,
}

pub(super) struct Lanes {
    chain: Chain,
    lanes: HashMap<u64, Lane>,
    current: u64,
    /// The fields since the last board that do not say which lane they are of.
    loose: Vec<Field>,
    /// The fields about a game or a file whose steps are still to come.
    header: Vec<Field>,
    /// The columns of which fields were let go, since too many waited for a board.
    pub overflowed: BTreeSet<usize>,
    /// The boards taken from `board`, from `next_board` and from each of `first_boards`.
    pub taken: HashMap<usize, u64>,
    rows: usize,
    boards: usize,
    opened: u64,
}

impl Lanes {
    pub(super) fn new(chain: Chain) -> Self {
        let (lanes, current, loose, header, overflowed, taken, rows, boards, opened) =
            Default::default();
        Self { chain, lanes, current, loose, header, overflowed, taken, rows, boards, opened }
    }

    pub(super) fn push(&mut self, mut row: Row, out: &mut Vec<Interval>) {
        if row.scope != Scope::Step {
            self.header.append(&mut row.fields);
            return bound(&mut self.header, &mut self.overflowed);
        }
        let board = self.take_board(&mut row, false);
        let next = self.take_board(&mut row, true);
        let key = self.chain.key.of(&row, self.boards);
        self.rows += 1;
        if board.is_some() || next.is_some() {
            self.boards += 1;
            let heading = self.switch_to(key.unwrap_or(self.current));
            self.enter(heading, row, [board, next], out);
        } else if let Some(key) = key.filter(|_| !self.chain.key.columns.is_empty()) {
            let heading = self.switch_to(key);
            let lane = self.lanes.entry(key).or_default();
            lane.below.extend(heading.into_iter().chain(row.fields));
            bound(&mut lane.below, &mut self.overflowed);
        } else {
            self.loose.append(&mut row.fields);
            bound(&mut self.loose, &mut self.overflowed);
        }
        // A lane has ended once it has had no row for far longer than the others take to have one.
        const ROWS_BETWEEN_SWEEPS: usize = 1 << 14;
        if self.rows.is_multiple_of(ROWS_BETWEEN_SWEEPS) {
            let most_idle = (4 * self.lanes.len()).clamp(ROWS_BETWEEN_SWEEPS * 4, 1 << 19);
            self.close_older(self.rows.saturating_sub(most_idle), out);
        }
    }

    /// Takes a board out of a row. Whatever is left in its columns is no board.
    fn take_board(&mut self, row: &mut Row, is_next: bool) -> Option<Sighting> {
        let source = if is_next { self.chain.next_board.as_ref()? } else { &self.chain.board };
        let (first, sighting) = source.find(row, self.chain.coding)?;
        self.chain.sizes.contains(&sighting.board.size()).then_some(())?;
        row.fields.drain(first..first + source.columns.len());
        *self.taken.entry(source.columns[0]).or_default() += 1;
        Some(sighting)
    }

    /// Makes `key` the current lane, and returns the loose fields that head its next board.
    fn switch_to(&mut self, key: u64) -> Vec<Field> {
        let mut loose = std::mem::take(&mut self.loose);
        if let Some(lane) = self.lanes.get_mut(&self.current).filter(|_| key != self.current) {
            let heading = take_heading(&mut loose, &self.chain.leading);
            lane.below.append(&mut loose);
            loose = heading;
        }
        self.current = key;
        let lane = self.lanes.entry(key).or_insert_with(|| {
            self.opened += 1;
            Lane { id: self.opened, ..Lane::default() }
        });
        lane.last_row = self.rows;
        loose
    }

    fn enter(
        &mut self,
        loose: Vec<Field>,
        mut row: Row,
        [board, next]: [Option<Sighting>; 2],
        out: &mut Vec<Interval>,
    ) {
        let (chain, lane) = (&self.chain, self.lanes.entry(self.current).or_default());
        lane.below.extend(loose);
        if let (true, Some(last), Some(board)) = (chain.shows_slides, lane.last_board, board) {
            let lacks_spawn = |(slid, _): &(Sighting, u64)| {
                slid.board.spawn_in(&board.board).is_none() && *slid != board
            };
            if let Some((slid, line)) = lane.halfway.take().filter(lacks_spawn) {
                lane.reach(Some(slid), [Vec::new(), Vec::new()], line, out);
            } else if is_bare_slide(&last, &board.board) && board.stray.is_none() {
                lane.halfway = Some((board, row.line));
                return lane.below.append(&mut row.fields);
            }
        }
        let mut heading = match lane.last_board {
            Some(_) => take_heading(&mut lane.below, &chain.leading),
            None => std::mem::take(&mut lane.below),
        };
        heading.append(&mut self.header);
        let first = heading.iter().position(|field| chain.first_boards.contains(&field.column));
        if let Some((at, opening)) =
            first.and_then(|at| Some((at, chain.read(&heading[at].value)?)))
        {
            let Field { column, line, .. } = heading.remove(at);
            *self.taken.entry(column).or_default() += 1;
            lane.close(out);
            lane.reach(Some(opening), [std::mem::take(&mut heading), Vec::new()], line.into(), out);
            lane.is_at_seam = chain.timing == BoardTiming::Before;
        }
        if chain.timing == BoardTiming::After {
            lane.reach(board, [heading, row.fields], row.line, out);
            lane.waiting = out.pop_if(|_| chain.is_shifted);
            return;
        }
        if chain.is_shifted {
            row.fields.splice(..0, std::mem::take(&mut heading));
        }
        if board.is_some() {
            lane.reach(board, [heading, Vec::new()], row.line, out);
        } else {
            row.fields.splice(..0, heading);
        }
        for (source, found) in [(Some(&chain.board), board), (chain.next_board.as_ref(), next)] {
            if let (Some(source), None) = (source, found)
                && row.get(source.columns[0]).is_none()
            {
                row.push(source.columns[0], Value::Missing);
            }
        }
        lane.own.append(&mut row.fields);
        if next.is_some() {
            lane.is_at_seam = false;
            lane.reach(next, [Vec::new(), Vec::new()], row.line, out);
            if let Some(pair) = out.last_mut() {
                pair.kind = Kind::Pair;
            }
            lane.is_at_seam = true;
        }
    }

    pub(super) fn close(&mut self, out: &mut Vec<Interval>) {
        let loose = self.switch_to(self.current);
        self.lanes
            .entry(self.current)
            .or_default()
            .below
            .extend(loose.into_iter().chain(self.header.drain(..)));
        self.close_older(usize::MAX, out);
    }

    fn close_older(&mut self, row: usize, out: &mut Vec<Interval>) {
        let idle = self.lanes.extract_if(|_, lane| lane.last_row < row);
        let mut idle = Vec::from_iter(idle.map(|(_, lane)| lane));
        idle.sort_by_key(|lane| lane.id);
        for mut lane in idle {
            lane.close(out);
        }
    }
}

impl Lane {
    fn reach(
        &mut self,
        to: Option<Sighting>,
        [heading, with]: [Vec<Field>; 2],
        line: u64,
        out: &mut Vec<Interval>,
    ) {
        if let Some(mut waiting) = self.waiting.take() {
            waiting.fields.append(&mut self.below);
            out.push(waiting);
        }
        let mut fields = std::mem::take(&mut self.own);
        fields.append(&mut self.below);
        let parts = [fields.len(), fields.len() + heading.len()];
        fields.extend(heading.into_iter().chain(with));
        let kind = if std::mem::take(&mut self.is_at_seam) { Kind::Seam } else { Kind::Between };
        out.push(Interval { lane: self.id, from: self.last_board, to, fields, parts, kind, line });
        self.last_board = to.map(|to| to.board);
    }

    fn close(&mut self, out: &mut Vec<Interval>) {
        if self.last_board.is_some() || !self.below.is_empty() {
            self.reach(None, [Vec::new(), Vec::new()], 0, out);
        }
    }
}

/// Takes out the last field of each leading column.
fn take_heading(fields: &mut Vec<Field>, leading: &[usize]) -> Vec<Field> {
    let mut heading: Vec<Field> = Vec::new();
    for at in (0..fields.len()).rev() {
        let column = fields[at].column;
        if leading.contains(&column) && !heading.iter().any(|field| field.column == column) {
            heading.insert(0, fields.remove(at));
        }
    }
    heading
}

/// Keeps the fields that are nearest to a board.
fn bound(fields: &mut Vec<Field>, overflowed: &mut BTreeSet<usize>) {
    if fields.len() > 4 * MOST_FIELDS {
        let middle = fields.drain(MOST_FIELDS..fields.len() - MOST_FIELDS);
        overflowed.extend(middle.map(|field| field.column));
    }
}
