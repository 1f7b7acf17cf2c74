//! Reads the steps of a live environment one by one, as a log of them is read.

use std::fmt;

use tileproof_core::{Board, Direction, Rules};

use crate::ReadOptions;
use crate::parse::Value;
use crate::parse::arrays::{self, Array, RowReader};
use crate::steps::{Detected, Schema};

/// The reading of one array of boards, and of the moves beside it.
pub struct Observer {
    boards: RowReader,
    schema: Schema,
}

impl Observer {
    /// The reading of some steps. The first array has their boards.
    pub fn new(steps: Vec<Array>, options: &ReadOptions) -> Option<Self> {
        let boards = steps.first()?.row_reader()?;
        let table = arrays::of_arrays(steps, options).ok()?;
        Some(Self { boards, schema: Detected::of_arrays(|| table.open(), options).ok()?.schema })
    }

    /// The rules, with the size of the boards.
    pub fn rules(&self) -> Rules {
        self.schema.rules
    }

    /// The board of one more row, if it is all tiles.
    pub fn board(&self, bytes: &[u8]) -> Option<Board> {
        self.schema.board(self.boards.value(bytes, &mut Vec::new())?)
    }

    /// The move that an action stands for.
    pub fn direction(&self, action: i64) -> Option<Direction> {
        self.schema.direction(Value::Number(action as f64))
    }
}

impl fmt::Debug for Observer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.schema.fmt(f)
    }
}
