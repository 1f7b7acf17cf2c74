//! Where a log has its boards, and which of them follow from each other.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use tileproof_core::Size;

use super::source::{Coding, Sighting, Source};
use super::table::Row;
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
    /// So many turns that each row has a lane of its own.
    pub(super) const ALONE: usize = usize::MAX;

    /// The lane of a row that comes after `boards` others; none if the row does not say.
    pub(super) fn of(&self, row: &Row, boards: usize) -> Option<u64> {
        let id = |&column: &usize| match row.get(column)? {
            Value::Number(number) => Some(number.to_bits()),
            other => Some(FixedState::default().hash_one(other.symbol()?)),
        };
        self.lane(row.list, row.place, boards, self.columns.iter().map(id))
    }

    /// The same, of a row with these parts.
    #[inline]
    pub(super) fn lane(
        &self,
        list: u64,
        place: Option<u32>,
        boards: usize,
        mut ids: impl Iterator<Item = Option<u64>>,
    ) -> Option<u64> {
        match (self.turns, place) {
            (0, _) => {
                ids.try_fold(list, |lane, id| Some(FixedState::default().hash_one((lane, id?))))
            }
            (Self::ALONE, _) => Some(boards as u64),
            (turns, _) => Some((place.map_or(boards, |place| place as usize) % turns) as u64),
        }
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
