//! Reads the steps of a live environment one by one, as a log of them was read.

use tileproof_core::{Board, Direction, Size};

use super::data::Element;
use super::npy::Array;
use crate::steps::source::Coding;
use crate::{Cells, Layout, StepReading};

/// The reading of one array of boards, and of the moves beside it.
#[derive(Clone, Debug)]
pub struct Observer {
    element: Element,
    dims: Vec<usize>,
    size: Size,
    coding: Coding,
    moves: Vec<(i64, Direction)>,
}

impl Observer {
    /// That of `boards`, which have one dimension for their steps, and were found to be of `size`.
    pub fn new(boards: &Array, size: Size, reading: &StepReading) -> Option<Self> {
        let pins = &reading.pins;
        let (cells, layout) =
            (pins.cells.unwrap_or(Cells::Values), pins.layout.unwrap_or(Layout::Rows));
        let numbered =
            reading.symbols.iter().filter_map(|(symbol, to)| Some((symbol.parse().ok()?, *to)));
        (!boards.is_big_endian).then_some(Self {
            element: boards.element,
            dims: boards.shape.get(1..)?.iter().map(|&dim| dim as usize).collect(),
            size,
            coding: Coding {
                cells,
                layout,
                empty: 0,
                radix: None,
                divisor: pins.divisor,
                planes: pins.planes,
            },
            moves: numbered.collect(),
        })
    }

    /// The board of one more row, if it is all tiles.
    pub fn board(&self, bytes: &[u8]) -> Option<Board> {
        (bytes.len() == self.dims.iter().product::<usize>() * self.element.bytes()).then_some(())?;
        let sighting = self.coding.read(&self.element.value(bytes, &self.dims, Some(self.size)))?;
        (sighting.stray.is_none() && sighting.board.size() == self.size).then_some(sighting.board)
    }

    /// The move that an action stands for.
    pub fn direction(&self, action: i64) -> Option<Direction> {
        self.moves.iter().find(|(number, _)| *number == action).map(|(_, to)| *to)
    }
}
