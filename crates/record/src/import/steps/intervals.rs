//! Rows as intervals between boards.
//!
//! Whether a log has each move with the board before it, the board after it or both, it comes down
//! to a series of boards with some fields between each two. Games played side by side each get a
//! lane of their own.

use std::collections::HashMap;

use tileproof_core::{Board, Size};

use super::link::is_bare_slide;
use super::packed::Packing;
use super::rows::{FIRST_BOARD, Field, Grid, HEADER, MOST_FIELDS, Row, Value};
use crate::{BoardTiming, Cells};

/// Where a row has its board.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Place {
    Field(String),
    /// One cell in each field from this one on.
    Columns(usize, Size),
}

/// A logged board, and the first number on it that is no tile.
pub(super) type Shown = (Board, Option<i64>);

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Source {
    pub place: Place,
    pub cells: Cells,
    pub packing: Option<Packing>,
    pub is_transposed: bool,
}

impl Source {
    pub(super) fn board(&self, row: &Row) -> Option<Shown> {
        match &self.place {
            Place::Field(name) => self.board_in(row.get(name)?),
            Place::Columns(first, size) => {
                let fields = row.fields.get(*first..first + size.area())?;
                let numbers =
                    fields.iter().map(|(_, value)| value.cell()).collect::<Option<_>>()?;
                self.board_in(&Value::Grid(Grid { size: *size, numbers }))
            }
        }
    }

    pub(super) fn board_in(&self, value: &Value) -> Option<Shown> {
        let (board, stray) = match value {
            Value::Grid(grid) => grid.board(self.cells),
            _ => self.packing?.grid(value)?.board(self.cells),
        };
        // Some programs print the empty board before they deal.
        (board.max_tile().is_some() || stray.is_some())
            .then(|| (if self.is_transposed { board.transposed() } else { board }, stray))
    }
}

/// What tells the rows of one lane from another's.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct LaneKey {
    pub fields: Vec<String>,
    /// Boards go to this many lanes in turn; 0 if they do not.
    pub turns: usize,
}

impl LaneKey {
    /// The lane of a row that comes after `boards` others; none if the row does not say.
    pub(super) fn of(&self, row: &Row, boards: usize) -> Option<String> {
        if self.turns > 0 {
            return Some((boards % self.turns).to_string());
        }
        let ids = self.fields.iter().map(|name| row.get(name)?.symbol());
        Some(ids.chain([Some(row.list.to_string())]).collect::<Option<Vec<_>>>()?.join("\0"))
    }
}

/// How the boards of a log are found and put in order.
#[derive(Clone, Debug)]
pub(super) struct Chain {
    pub board: Source,
    /// The board after the move, in logs that have both.
    pub next_board: Option<Source>,
    pub timing: BoardTiming,
    pub key: LaneKey,
    pub is_interleaved: bool,
    /// Whether claims come above each game, and not below it.
    pub has_headers: bool,
    /// Whether each board is also shown between its slide and its spawn.
    pub shows_slides: bool,
}

impl Chain {
    pub(super) fn sources(&mut self) -> impl Iterator<Item = &mut Source> {
        std::iter::once(&mut self.board).chain(&mut self.next_board)
    }
}

pub(super) struct Interval {
    pub lane: u64,
    /// None at a lane's start.
    pub from: Option<Board>,
    /// None at its end.
    pub to: Option<Shown>,
    pub fields: Vec<Field>,
    /// Whether it lies between two records of the same board, and so holds no step.
    pub is_seam: bool,
    pub line: u64,
    pub to_line: u64,
}

impl Interval {
    pub(super) fn values(&self, name: &str) -> impl DoubleEndedIterator<Item = &Value> + Clone {
        self.fields.iter().filter(move |(own, _)| **own == *name).map(|(_, value)| value)
    }
}

#[derive(Default)]
struct Lane {
    id: u64,
    last_board: Option<Board>,
    /// The fields that wait for the next board.
    open: Row,
    is_seam: bool,
    /// The last row with a board, which takes in the rows after it that have none.
    held: Option<(Shown, Row)>,
    last_used: usize,
}

/// A lane that has had no row for this many is taken to have ended.
const MOST_IDLE_ROWS: usize = 100_000;

pub(super) struct Lanes {
    chain: Chain,
    lanes: HashMap<String, Lane>,
    current: String,
    rows: usize,
    boards: usize,
    opened: u64,
    /// The fields of a header that waits for its game.
    header: Vec<Field>,
}

impl Lanes {
    pub(super) fn new(chain: Chain) -> Self {
        Self {
            chain,
            lanes: HashMap::new(),
            current: String::new(),
            rows: 0,
            boards: 0,
            opened: 0,
            header: Vec::new(),
        }
    }

    pub(super) fn push(&mut self, mut row: Row, out: &mut Vec<Interval>) {
        let first_board = || self.chain.board.board_in(row.get(FIRST_BOARD)?);
        let board = self.chain.board.board(&row).or_else(first_board);
        if board.is_some() {
            if self.chain.board.packing.is_some() {
                row.drop_final_copies();
            }
            row.fields.append(&mut self.header);
        } else if self.chain.has_headers && row.has_final_claim() {
            let renamed = row
                .fields
                .into_iter()
                .map(|(name, value)| (format!("{HEADER}{name}").into(), value));
            let room = MOST_FIELDS.saturating_sub(self.header.len());
            return self.header.extend(renamed.take(room));
        }
        let key = self.chain.key.of(&row, self.boards).filter(|key| {
            board.is_some() || self.chain.key.turns == 0 && self.lanes.contains_key(key)
        });
        // A row that opens a list belongs to it, though it lacks the fields of the list's steps.
        let key = key.or_else(|| (row.list > 0 && board.is_some()).then(|| row.list.to_string()));
        if let Some(key) = key.filter(|key| *key != self.current) {
            match self.lanes.remove(&self.current) {
                Some(lane) if lane.held.is_none() => {
                    self.lanes.entry(key.clone()).or_insert(lane);
                }
                Some(lane) if self.chain.is_interleaved => {
                    drop(self.lanes.insert(self.current.clone(), lane))
                }
                Some(lane) => lane.close(&self.chain, out),
                None => {}
            }
            self.current = key;
        }
        (self.rows, self.boards) = (self.rows + 1, self.boards + usize::from(board.is_some()));
        let lane = self.lanes.entry(self.current.clone()).or_insert_with(|| {
            self.opened += 1;
            Lane { id: self.opened, ..Lane::default() }
        });
        lane.last_used = self.rows;
        let is_halfway = |(board, _): &Shown| {
            self.chain.shows_slides
                && lane.held.as_ref().is_some_and(|((held, _), _)| is_bare_slide(held, board))
        };
        match board.filter(|board| !is_halfway(board)) {
            Some(board) => {
                lane.release(&self.chain, out);
                lane.held = Some((board, row));
            }
            None => {
                let into = lane.held.as_mut().map_or(&mut lane.open, |(_, held)| held);
                let room = MOST_FIELDS.saturating_sub(into.fields.len());
                into.fields.extend(row.fields.into_iter().take(room));
            }
        }
        if self.rows.is_multiple_of(MOST_IDLE_ROWS / 8) {
            self.close_older(self.rows.saturating_sub(MOST_IDLE_ROWS), out);
        }
    }

    pub(super) fn close(&mut self, out: &mut Vec<Interval>) {
        self.close_older(usize::MAX, out);
    }

    fn close_older(&mut self, row: usize, out: &mut Vec<Interval>) {
        let mut idle = Vec::from_iter(
            self.lanes.extract_if(|_, lane| lane.last_used < row).map(|(_, lane)| lane),
        );
        idle.sort_by_key(|lane| lane.id);
        idle.into_iter().for_each(|lane| lane.close(&self.chain, out));
    }
}

impl Lane {
    fn release(&mut self, chain: &Chain, out: &mut Vec<Interval>) {
        let Some((board, row)) = self.held.take() else { return };
        let (line, is_first) = (row.line, row.get(FIRST_BOARD).is_some());
        if chain.timing == BoardTiming::After {
            let earlier = std::mem::replace(&mut self.open, row);
            self.open.fields.extend(earlier.fields);
            self.is_seam &= self.last_board == Some(board.0);
            self.reach(Some(board), line, out);
        } else {
            self.reach(Some(board), line, out);
            let next = chain.next_board.as_ref().and_then(|source| source.board(&row));
            self.open = row;
            if next.is_some() {
                self.reach(next, line, out);
                self.is_seam = true;
            }
        }
        self.is_seam |= is_first;
    }

    fn reach(&mut self, to: Option<Shown>, to_line: u64, out: &mut Vec<Interval>) {
        let Row { line, fields, .. } = std::mem::take(&mut self.open);
        let (from, is_seam) = (self.last_board, std::mem::take(&mut self.is_seam));
        out.push(Interval {
            lane: self.id,
            from,
            to,
            fields,
            is_seam,
            line: if line == 0 { to_line } else { line },
            to_line,
        });
        self.last_board = to.map(|(board, _)| board);
    }

    fn close(mut self, chain: &Chain, out: &mut Vec<Interval>) {
        self.release(chain, out);
        self.reach(None, 0, out);
    }
}
