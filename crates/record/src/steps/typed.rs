//! The usual row of a regular log, as numbers in place of values.
//!
//! Most logs repeat one form of row a million times. A front end that can tell that form reads it
//! straight into a [`TypedRow`], and leaves any other row, or any value in doubt, to be read in full.

use std::sync::Arc;

use tileproof_core::{Direction, Directions, Size};

use super::schema::{Binding, Role, Schema, Side};
use super::table::{Columns, Field, Row};
use super::value::Value;
use crate::folded::{Claimed, FoldedClaim, FoldedStep, Nibbles};
use crate::{Cells, Layout, Says};

/// The largest tile of a typed board. Two of them still merge within four bits.
const LARGEST_TILE: u64 = 16384;

#[derive(Clone, Copy, Default)]
pub(super) struct TypedRow {
    /// The row's board, and the one after its move if it has both.
    pub boards: [Nibbles; 2],
    pub reward: f64,
    pub keys: [u32; 2],
    pub counter: u32,
    pub score: u32,
    pub line: u32,
    pub list: u32,
    pub place: Option<u32>,
    pub max_tile: u16,
    /// Its place in [`Direction::ALL`].
    pub direction: u8,
    /// A bit for each flag of the mask, and for each of the other flags.
    pub mask: u8,
    pub flags: u8,
}

/// Where a column's value goes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Slot {
    /// All of one of the boards.
    Board(usize),
    /// One of its cells, by its place in the log.
    Cell(usize, usize),
    Move,
    Score,
    Reward,
    MaxTile,
    /// The legal moves, as a flag for each move or as a list.
    Mask,
    Listed,
    Flag(u8),
    Key(usize),
    Counter,
    Unused,
}

/// The columns of the usual row, and what their values mean.
pub(super) struct Form {
    /// The usual row itself, and a slot for each of its fields.
    pub model: Row,
    pub slots: Vec<Slot>,
    pub size: Size,
    pub claims: Arc<[FoldedClaim]>,
    /// Whether the cells are the exponents of a 4x4 board, row by row.
    #[cfg_attr(not(feature = "numpy"), expect(dead_code))]
    pub is_in_reading_order: bool,
    /// The exponent that each number on a board stands for, and the bits by which each cell is shifted.
    exponents: Vec<Option<u8>>,
    shifts: Vec<u32>,
    moves: Binding,
    /// The directions of the moves 0 to 63, and the legal moves for each mask.
    numbered_moves: [Option<Direction>; 64],
    legal: [Directions; 16],
    is_max_tile_coded: bool,
}

impl Form {
    /// That of `model`, if all its fields are of kinds that can be typed.
    pub(super) fn of(model: &Row, schema: &Schema, columns: &Columns) -> Option<Self> {
        let (chain, &[size], &[move_column]) =
            (&schema.chain, &schema.chain.sizes[..], &schema.moves[..])
        else {
            return None;
        };
        let coding = chain.coding;
        let is_plain = coding.empty == 0
            && (coding.radix, coding.divisor, coding.planes) == (None, None, None);
        if !is_plain
            || !Nibbles::fits(size)
            || !schema.rules.is_classic()
            || schema.is_prose
            || chain.shows_slides
        {
            return None;
        }
        let moves = schema.bindings[move_column].clone();
        let mut form = Self {
            model: model.clone(),
            slots: Vec::new(),
            size,
            claims: Arc::default(),
            is_in_reading_order: (coding.cells, coding.layout, size)
                == (Cells::Exponents, Layout::Rows, Size::STANDARD),
            exponents: exponents(coding.cells),
            shifts: Vec::new(),
            numbered_moves: std::array::from_fn(|number| {
                moves.direction(&Value::Number(number as f64))
            }),
            moves,
            legal: [Directions::default(); 16],
            is_max_tile_coded: false,
        };
        let (_, logged) = chain.board.value(model)?;
        let Value::Grid(logged_size, _) = *logged else { return None };
        for cell in 0..size.area() {
            let alone = (0..size.area()).map(|other| if other == cell { 2 } else { 0 }).collect();
            let board = chain.read(&Value::Grid(logged_size, alone))?.board;
            form.shifts.push(Nibbles::of(&board)?.tiles().trailing_zeros());
        }
        let mut claims = Vec::new();
        for field in &model.fields {
            let (slot, claimed) = form.slot_of(field, schema, columns)?;
            if slot != Slot::Unused && form.slots.contains(&slot) {
                return None;
            }
            form.slots.push(slot);
            claims.extend(claimed.map(|kind| FoldedClaim {
                field: columns.list[field.column].path.clone(),
                kind,
                is_before_move: schema.bindings[field.column].side == Side::Before,
            }));
        }
        form.claims = claims.into();
        let is_board = |source: &super::source::Source| matches!(source.value(model).as_ref().map(|(_, value)| &**value), Some(Value::Grid(own, _)) if *own == logged_size);
        let mut needed = chain.key.columns.iter().chain([&move_column]);
        let is_whole = needed.all(|&column| model.get(column).is_some())
            && chain.next_board.iter().all(is_board);
        is_whole.then_some(form)
    }

    fn slot_of(
        &mut self,
        Field { column, value, .. }: &Field,
        schema: &Schema,
        columns: &Columns,
    ) -> Option<(Slot, Option<Claimed>)> {
        let (chain, binding) = (&schema.chain, &schema.bindings[*column]);
        let says = |value: &Value| binding.says(&columns.list[*column], value).ok();
        for (board, source) in [&chain.board].into_iter().chain(&chain.next_board).enumerate() {
            if let Some(cell) = source.columns.iter().position(|own| own == column) {
                let slot = if source.size.is_some() {
                    Slot::Cell(board, cell)
                } else {
                    Slot::Board(board)
                };
                return Some((slot, None));
            }
        }
        if let Some(key) = chain.key.columns.iter().position(|key| key == column) {
            return (key < 2 && binding.role == Role::Game).then_some((Slot::Key(key), None));
        }
        let flags = self.slots.iter().filter(|slot| matches!(slot, Slot::Flag(_))).count() as u8;
        Some(match (binding.role, value) {
            (_, Value::Blank | Value::Missing) => return None,
            (Role::Unused, _) => (Slot::Unused, None),
            _ if binding.side == Side::End => return None,
            (Role::LegalMoves, Value::List(items)) => {
                let (slot, value): (_, fn(u8) -> Value) = match (binding.is_coded, items.len()) {
                    (true, 4) => (Slot::Mask, mask),
                    (false, 2..) if binding.symbols == self.moves.symbols => (Slot::Listed, listed),
                    _ => return None,
                };
                for (bits, legal) in (0..).zip(&mut self.legal) {
                    let Says::Legal(moves) = says(&value(bits))?? else { return None };
                    *legal = moves;
                }
                (slot, Some(Claimed::Legal))
            }
            (_, Value::List(_)) => return None,
            (Role::Move, _) => (Slot::Move, None),
            (Role::Counter, _) => (Slot::Counter, None),
            (Role::Score, _) => (Slot::Score, Some(Claimed::Score)),
            (Role::Reward, _) => (Slot::Reward, Some(Claimed::Reward)),
            (Role::MaxTile, _) => {
                self.is_max_tile_coded = binding.is_coded;
                (Slot::MaxTile, Some(Claimed::MaxTile))
            }
            (Role::Over | Role::Done | Role::Truncated | Role::Won, _)
                if flags < 8 && !columns.list[*column].words.has("discount") =>
            {
                let claimed = match says(&Value::Flag(false))? {
                    Some(Says::Over(_)) => Some(Claimed::NotOver),
                    Some(Says::Done(_)) => Some(Claimed::NotDone),
                    Some(_) => Some(Claimed::NotWon),
                    None => None,
                };
                (Slot::Flag(flags), claimed)
            }
            _ => return None,
        })
    }

    /// The exponent that a number on a board stands for.
    #[inline]
    pub(super) fn exponent(&self, number: usize) -> Option<u8> {
        *self.exponents.get(number)?
    }

    /// The bits by which the cell at this place of the log is shifted.
    #[inline]
    pub(super) fn shift(&self, place: usize) -> u32 {
        self.shifts[place]
    }

    #[inline]
    fn cell(&self, place: usize, number: usize) -> Option<u64> {
        Some(u64::from(self.exponent(number)?) << self.shift(place))
    }

    /// The direction that a move's value stands for.
    pub(super) fn direction(&self, value: &Value) -> Option<Direction> {
        self.moves.direction(value)
    }

    /// Puts a whole number in a slot. For a mask, `part` is the place of the flag.
    #[inline(always)]
    pub(super) fn put(
        &self,
        row: &mut TypedRow,
        slot: Slot,
        part: usize,
        number: u32,
    ) -> Option<()> {
        match slot {
            Slot::Board(board) => row.boards[board].0 |= self.cell(part, number as usize)?,
            Slot::Cell(board, cell) => row.boards[board].0 |= self.cell(cell, number as usize)?,
            Slot::Move => row.direction = (*self.numbered_moves.get(number as usize)?)? as u8,
            Slot::Listed => row.mask |= 1 << (*self.numbered_moves.get(number as usize)?)? as u8,
            Slot::Score => row.score = number,
            Slot::Reward => row.reward = number.into(),
            Slot::MaxTile => {
                let tile = if self.is_max_tile_coded { 1_u32.checked_shl(number)? } else { number };
                row.max_tile = u16::try_from(tile).ok().filter(|tile| tile.is_power_of_two())?;
            }
            Slot::Mask | Slot::Flag(_) if number > 1 => return None,
            Slot::Mask => row.mask |= (number as u8) << part,
            Slot::Flag(flag) => row.flags |= (number as u8) << flag,
            Slot::Key(key) => row.keys[key] = number,
            Slot::Counter => row.counter = number,
            Slot::Unused => {}
        }
        Some(())
    }

    /// The same, of any finite number.
    #[inline(always)]
    pub(super) fn put_float(
        &self,
        row: &mut TypedRow,
        slot: Slot,
        part: usize,
        number: f64,
    ) -> Option<()> {
        match slot {
            Slot::Reward => number.is_finite().then(|| row.reward = number),
            Slot::Unused => Some(()),
            _ if f64::from(number as u32) == number => self.put(row, slot, part, number as u32),
            _ => None,
        }
    }

    /// The same, of a single value of any kind.
    pub(super) fn put_value(
        &self,
        row: &mut TypedRow,
        slot: Slot,
        part: usize,
        value: &Value,
    ) -> Option<()> {
        match (slot, value) {
            (_, Value::Number(number)) => self.put_float(row, slot, part, *number),
            (Slot::Mask | Slot::Flag(_), Value::Flag(flag)) => {
                self.put(row, slot, part, (*flag).into())
            }
            (Slot::Move, _) => {
                self.direction(value).map(|direction| row.direction = direction as u8)
            }
            (Slot::Listed, _) => self.direction(value).map(|each| row.mask |= 1 << each as u8),
            (Slot::Unused, _) => (*value != Value::Blank).then_some(()),
            _ => None,
        }
    }

    /// The step that a row's fields make with the board that they led to.
    #[inline]
    pub(super) fn step(&self, row: &TypedRow, board: Nibbles, entry: usize) -> FoldedStep {
        let TypedRow { reward, score, line, max_tile, .. } = *row;
        let (direction, legal) = (
            Direction::ALL[usize::from(row.direction & 3)],
            self.legal[usize::from(row.mask & 15)],
        );
        FoldedStep { board, reward, score, entry: entry as u32, line, max_tile, direction, legal }
    }

    /// A row as it would have been read in full, without its boards.
    pub(super) fn spell_out(&self, row: &TypedRow) -> Row {
        let mut fields = Vec::with_capacity(self.claims.len() + 4);
        for (model, slot) in self.model.fields.iter().zip(&self.slots) {
            let value = match *slot {
                Slot::Board(_) | Slot::Cell(..) => continue,
                Slot::Move => Value::Move(Direction::ALL[usize::from(row.direction)]),
                Slot::Score => Value::Number(row.score.into()),
                Slot::Reward => Value::Number(row.reward),
                Slot::MaxTile if self.is_max_tile_coded => {
                    Value::Number(row.max_tile.ilog2().into())
                }
                Slot::MaxTile => Value::Number(row.max_tile.into()),
                Slot::Mask => mask(row.mask),
                Slot::Listed => listed(row.mask),
                Slot::Flag(flag) => Value::Flag(row.flags >> flag & 1 == 1),
                Slot::Key(key) => Value::Number(row.keys[key].into()),
                Slot::Counter => Value::Number(row.counter.into()),
                Slot::Unused => Value::other(""),
            };
            fields.push(Field { column: model.column, line: row.line, value });
        }
        Row {
            line: row.line.into(),
            list: row.list.into(),
            place: row.place,
            fields,
            ..Row::default()
        }
    }
}

fn mask(bits: u8) -> Value {
    Value::List((0..4).map(|flag| Value::Flag(bits >> flag & 1 == 1)).collect())
}

fn listed(bits: u8) -> Value {
    let moves = Direction::ALL.into_iter().filter(|&direction| bits >> direction as u8 & 1 == 1);
    Value::List(moves.map(Value::Move).collect())
}

fn exponents(cells: Cells) -> Vec<Option<u8>> {
    let mut exponents = vec![Some(0)];
    for exponent in 1..=LARGEST_TILE.ilog2() as u8 {
        let number = if cells == Cells::Values { 1 << exponent } else { exponent.into() };
        exponents.resize(number, None);
        exponents.push(Some(exponent));
    }
    exponents
}
