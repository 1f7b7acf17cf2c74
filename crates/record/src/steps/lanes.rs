//! Rows as intervals between boards.
//!
//! Whether a log has each move with the board before it, the board after it or both, it comes down
//! to a series of boards with some fields between each two. Games played side by side each get a
//! lane of their own.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;
use tileproof_core::Board;

use super::chain::{Chain, LaneKey};
use super::link::is_bare_slide;
use super::source::Sighting;
use super::table::{Field, MOST_FIELDS, Row, Scope};
use super::typed::{Form, TypedRow};
use super::value::Value;
use crate::BoardTiming;
use crate::sort::Sort;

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
pub(super) struct Lane {
    pub id: u64,
    pub last_board: Option<Board>,
    /// The fields that come with that board, and those of the rows since that have none.
    own: Vec<Field>,
    below: Vec<Field>,
    /// The typed row that has that board, in place of `own` if that is empty.
    pub held: Option<TypedRow>,
    is_at_seam: bool,
    /// The interval that the rows below its board still belong to.
    waiting: Option<Interval>,
    /// A board that waits for its spawn, and its line.
    halfway: Option<(Sighting, u64)>,
    last_row: usize,
}

pub(super) struct Lanes {
    chain: Chain,
    pub form: Option<Arc<Form>>,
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
    rows_at_sweep: usize,
    boards: usize,
    opened: u64,
}

impl Lanes {
    pub(super) fn new(chain: Chain) -> Self {
        Self {
            chain,
            form: None,
            lanes: HashMap::default(),
            current: 0,
            loose: Vec::new(),
            header: Vec::new(),
            overflowed: BTreeSet::new(),
            taken: HashMap::default(),
            rows: 0,
            rows_at_sweep: 0,
            boards: 0,
            opened: 0,
        }
    }

    pub(super) fn push(&mut self, mut row: Row, out: &mut Vec<Interval>) {
        if row.scope != Scope::Step {
            self.header.append(&mut row.fields);
            return bound(&mut self.header, &mut self.overflowed);
        }
        let board = self.take_board(&mut row, false);
        let next = self.take_board(&mut row, true);
        self.push_step(row, [board, next], out);
    }

    pub(super) fn push_typed(&mut self, typed: &TypedRow, form: &Form, out: &mut Vec<Interval>) {
        let sighting =
            |which: usize| Sighting { board: typed.boards[which].board(form.size), stray: None };
        let next = self.chain.next_board.as_ref().map(|_| sighting(1));
        self.push_step(form.spell_out(typed), [Some(sighting(0)), next], out);
        let is_held = next.is_none() && self.chain.timing == BoardTiming::Before;
        if let Some(lane) = self.lanes.get_mut(&self.current).filter(|_| is_held) {
            lane.held = Some(*typed);
        }
    }

    /// The lane of the first of some rows, if nothing waits in it but the fields of a held row, and how
    /// many of the rows may be in that lane.
    #[inline]
    pub(super) fn quiet_lane(&mut self, rows: &[TypedRow]) -> Option<(&mut Lane, usize)> {
        let (first, key) = (rows.first()?, &self.chain.key);
        if !self.loose.is_empty() || !self.header.is_empty() {
            return None;
        }
        let ids =
            first.keys.iter().take(key.columns.len()).map(|&id| Some(f64::from(id).to_bits()));
        self.current = key.lane(first.list.into(), first.place, self.boards, ids)?;
        let lane = self.lanes.get_mut(&self.current)?;
        let is_quiet = lane.below.is_empty()
            && lane.is_at_seam == self.chain.next_board.is_some()
            && (lane.own.is_empty() || lane.held.is_some());
        lane.last_row = self.rows;
        is_quiet.then_some((lane, if key.turns > 1 { 1 } else { rows.len() }))
    }

    /// Counts rows that went past their lane, straight into its game.
    pub(super) fn skip(&mut self, rows: usize) {
        self.rows += rows;
        self.boards += rows;
    }

    fn push_step(
        &mut self,
        mut row: Row,
        [board, next]: [Option<Sighting>; 2],
        out: &mut Vec<Interval>,
    ) {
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
        if self.chain.key.turns == LaneKey::ALONE {
            self.close_older(usize::MAX, out);
        } else if self.rows >= self.rows_at_sweep + ROWS_BETWEEN_SWEEPS {
            self.rows_at_sweep = self.rows;
            let most_idle = (4 * self.lanes.len()).clamp(ROWS_BETWEEN_SWEEPS * 4, 1 << 19);
            self.close_older(self.rows.saturating_sub(most_idle), out);
        }
    }

    /// Takes a board out of a row. Whatever is left in its columns is no board.
    fn take_board(&mut self, row: &mut Row, is_next: bool) -> Option<Sighting> {
        let source = if is_next { self.chain.next_board.as_ref()? } else { &self.chain.board };
        let (first, sighting) = source.find(row, self.chain.coding)?;
        if !self.chain.sizes.contains(&sighting.board.size()) {
            return None;
        }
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
        lane.release(self.form.as_deref());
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
        idle.order_by(|lane| lane.id);
        for mut lane in idle {
            lane.release(self.form.as_deref());
            lane.close(out);
        }
    }
}

impl Lane {
    /// Holds a later row, as the one before it has become a step.
    pub(super) fn hold(&mut self, row: TypedRow) {
        self.own.clear();
        self.held = Some(row);
    }

    fn release(&mut self, form: Option<&Form>) {
        if let Some((held, form)) = self.held.take().zip(form)
            && self.own.is_empty()
        {
            self.own = form.spell_out(&held).fields;
        }
    }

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
