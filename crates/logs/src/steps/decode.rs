//! Applies a schema to a batch: boards become exponents, ids become lanes, and claims become numbers.

use std::hash::BuildHasher;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use foldhash::quality::FixedState;
use tileproof_core::kernel::{Slider, SmallBoard};
use tileproof_core::{Board, Size};
use tileproof_record::ReadError;
use tileproof_record::names::Role;

use super::coding::{Coding, LoggedBoard, is_padding};
use super::link::MOST_EARLY_TILES;
use super::schema::{Form, GameKey, Schema, SchemaField};
use super::spellings::Spellings;
use crate::Cells::{Exponents, Values};
use crate::parse::{ColumnBatch, Scope, Value};

/// The lane of a row that does not say which game it is of.
pub(super) const NO_LANE: u64 = 0;

/// What a row has beside its boards and its numbers. Few rows have any.
#[derive(Clone, Debug)]
pub(super) struct Remark {
    pub field: usize,
    pub line: u32,
    pub says: Remarked,
}

#[derive(Clone, Debug)]
pub(super) enum Remarked {
    /// The value cannot be used, for this reason.
    Unusable(ReadError),
    /// The board has this number, which is no tile.
    InvalidCell(i64),
    /// Nothing shows which game the value is about.
    Unplaced,
    /// A board that stands apart from the steps.
    Board(Box<Board>),
    Text(String),
}

/// The board of each row, if it has one.
#[derive(Default)]
pub(super) struct BoardsByRow {
    pub sizes: Vec<Option<Size>>,
    /// Boards of up to 4x4 are here, and larger ones in `large`.
    pub small: Vec<SmallBoard>,
    large: Vec<Board>,
}

impl BoardsByRow {
    pub(super) fn get(&self, row: usize) -> Option<Board> {
        let size = (*self.sizes.get(row)?)?;
        Some(
            Slider::of(size)
                .map_or_else(|| self.large[row], |slider| slider.board(&self.small[row])),
        )
    }

    fn set(&mut self, row: usize, board: Board) {
        self.sizes[row] = Some(board.size());
        if let Some(slider) = Slider::of(board.size()) {
            self.small[row] = slider.cells(&board);
        } else {
            self.large.resize(self.sizes.len(), board);
            self.large[row] = board;
        }
    }
}

/// The rows of one batch. Its buffers serve the next batch too.
#[derive(Default)]
pub(super) struct Decoded {
    /// Where rows have two boards, the one after the move.
    pub boards: BoardsByRow,
    /// Where rows have two boards, the one before the move.
    pub starts: BoardsByRow,
    pub lanes: Vec<u64>,
    pub lines: Vec<u32>,
    /// The numbers of each field, with NaN where a row has none.
    pub numbers: Vec<Vec<f64>>,
    /// Each with its row, in order.
    pub remarks: Vec<(usize, Remark)>,
    /// The bits of the row's [`UncheckedNames`]. It is empty if no row has any.
    pub unchecked: Vec<u64>,
    /// Whether the row is in the middle of a game, with nothing that could end it or begin another.
    pub is_ordinary: Vec<bool>,
}

/// The fields that are not checked, each with a bit.
#[derive(Default)]
pub(super) struct UncheckedNames {
    names: Vec<Arc<str>>,
    /// The bits of those that head the next board, and of those that are about the whole file.
    pub leading: u64,
    pub of_file: u64,
}

impl UncheckedNames {
    fn bit(&mut self, name: &Arc<str>) -> u64 {
        let is_full = self.names.len() + 1 >= u64::BITS as usize && !self.names.contains(name);
        let name = if is_full { &"further fields".into() } else { name };
        1 << self.names.iter().position(|known| known == name).unwrap_or_else(|| {
            self.names.push(name.clone());
            self.names.len() - 1
        })
    }

    pub(super) fn of(&self, bits: u64) -> impl Iterator<Item = &str> {
        let names = self.names.iter().enumerate();
        names.filter(move |(bit, _)| (bits | self.of_file) >> bit & 1 == 1).map(|(_, name)| &**name)
    }
}

impl Decoded {
    pub(super) fn fill(&mut self, batch: &ColumnBatch, schema: &Schema) {
        let rows = batch.rows.len();
        self.remarks.clear();
        self.lines.clear();
        self.lines.extend(batch.rows.iter().map(|row| row.line));
        self.numbers.resize(schema.fields.len(), Vec::new());
        let values = |field: &SchemaField| batch.find(&field.name, field.scope);

        for (index, field) in schema.fields.iter().enumerate() {
            let mut remarks = Remarks { all: &mut self.remarks, field: index, lines: &self.lines };
            if field.role == Role::Board {
                let boards = if schema.has_next_board && index == 0 {
                    &mut self.starts
                } else {
                    &mut self.boards
                };
                refill(&mut boards.sizes, rows, None);
                refill(&mut boards.small, rows, SmallBoard::default());
                if let Some(column) = values(field) {
                    read_boards(batch, column, &schema.coding, boards, &mut remarks);
                }
            } else if field.has_numbers() {
                refill(&mut self.numbers[index], rows, f64::NAN);
                if let Some(column) = values(field) {
                    read_numbers(batch, column, field, &mut self.numbers[index], &mut remarks);
                }
            }
        }
        lanes(batch, &schema.key, &mut self.lanes);
        self.find_ordinary_rows(schema);
        for (index, field) in schema.fields.iter().enumerate() {
            if let Some(column) =
                values(field).filter(|_| field.role != Role::Board && !field.has_numbers())
            {
                self.read_remarks(batch, column, index, schema);
            }
        }
        tiny_sort::stable::sort_by_key(&mut self.remarks, |&(row, _)| row);
        for &(row, _) in &self.remarks {
            self.is_ordinary[row] = false;
        }
    }

    fn find_ordinary_rows(&mut self, schema: &Schema) {
        // A row with no small board has zeros there.
        let is_mid_game = |cells: &SmallBoard| {
            let tiles = cells.iter().fold(0_u8, |tiles, &cell| tiles + u8::from(cell != 0));
            usize::from(tiles) > MOST_EARLY_TILES
        };
        self.is_ordinary.clear();
        self.is_ordinary.extend(self.boards.small.iter().map(is_mid_game));
        if schema.shows_slides || schema.key.is_each_row {
            self.is_ordinary.fill(false);
        }
        for (flag, _) in schema.flags() {
            for (is_ordinary, &value) in self.is_ordinary.iter_mut().zip(&self.numbers[flag]) {
                *is_ordinary &= value != 1.0;
            }
        }
    }

    /// Reads a field that is about a whole game. It may be repeated on each row, so a value is kept
    /// only where it changes or a game may begin.
    fn read_remarks(&mut self, batch: &ColumnBatch, column: usize, index: usize, schema: &Schema) {
        let mut remarks = Remarks { all: &mut self.remarks, field: index, lines: &self.lines };
        let role = schema.fields[index].role;
        let mut last = None;
        for (row, value) in batch.values(column) {
            let seen = Some((self.lanes[row], value));
            if std::mem::replace(&mut last, seen) == seen && self.is_ordinary[row]
                || is_padding(value, true)
            {
                continue;
            }
            match schema.coding.read(value).filter(|logged| logged.invalid_cell.is_none()) {
                _ if matches!(role, Role::Player | Role::Seed) => {
                    remarks.add(row, Remarked::Text(value.to_string()))
                }
                Some(logged) => remarks.add(row, Remarked::Board(logged.board.into())),
                None => remarks.refuse(row, value, "a board of tiles"),
            }
        }
    }

    /// Marks the rows that have a value in each of `columns`.
    pub(super) fn mark_unchecked(
        &mut self,
        batch: &ColumnBatch,
        columns: &[usize],
        schema: &Schema,
        names: &mut UncheckedNames,
    ) {
        self.unchecked.clear();
        for &column in columns.iter().filter(|&&column| batch.values(column).next().is_some()) {
            let name = &batch.columns[column].name;
            let scope = batch.columns[column].scope;
            let bit = names.bit(name);
            let is_of_many_games =
                scope == Scope::Game && (schema.key.turns > 0 || schema.key.is_each_row);
            if scope == Scope::File || is_of_many_games {
                names.of_file |= bit;
            } else if scope == Scope::Game || schema.leading.contains(name) {
                names.leading |= bit;
            }
            self.unchecked.resize(batch.rows.len(), 0);
            batch.visit_values(column, |row, _| self.unchecked[row] |= bit);
        }
    }
}

fn refill<T: Clone>(list: &mut Vec<T>, length: usize, value: T) {
    list.clear();
    list.resize(length, value);
}

/// The remarks of one field.
struct Remarks<'a> {
    all: &'a mut Vec<(usize, Remark)>,
    field: usize,
    lines: &'a [u32],
}

impl Remarks<'_> {
    fn add(&mut self, row: usize, says: Remarked) {
        self.all.push((row, Remark { field: self.field, line: self.lines[row], says }));
    }

    /// Looks the value up again, so that a loop need not keep each in memory for this.
    #[cold]
    fn refuse_again(&mut self, batch: &ColumnBatch, column: usize, row: usize, expected: &str) {
        self.refuse(row, batch.get(column, row).unwrap_or(Value::Null), expected);
    }

    #[cold]
    fn refuse(&mut self, row: usize, value: Value, expected: &str) {
        self.add(row, Remarked::Unusable(ReadError::found(value.to_string(), expected)));
    }
}

fn read_boards(
    batch: &ColumnBatch,
    column: usize,
    coding: &Coding,
    boards: &mut BoardsByRow,
    remarks: &mut Remarks,
) {
    // With the kind of cells as a constant, a board's cells are read in a few vector instructions.
    dispatch!(Level::new(), _ => match coding.standard_cells() {
        Some(Values) => read_standard_boards(batch, column, coding, Values, boards),
        Some(Exponents) => read_standard_boards(batch, column, coding, Exponents, boards),
        _ => {}
    });
    if !boards.sizes.contains(&None) {
        return;
    }
    for (row, value) in batch.values(column) {
        if boards.sizes[row].is_some() {
            continue;
        }
        match coding.read(value) {
            _ if is_padding(value, false) => {}
            Some(LoggedBoard { invalid_cell: Some(number), .. })
                if let Some(error) = coding.over_limit(number) =>
            {
                remarks.add(row, Remarked::Unusable(error));
            }
            Some(logged) => {
                boards.set(row, logged.board);
                if let Some(number) = logged.invalid_cell {
                    remarks.add(row, Remarked::InvalidCell(number));
                }
            }
            None => remarks.refuse(row, value, "a board of the game's size, in whole numbers"),
        }
    }
}

#[inline(always)]
fn read_standard_boards(
    batch: &ColumnBatch,
    column: usize,
    coding: &Coding,
    cells: crate::Cells,
    boards: &mut BoardsByRow,
) {
    batch.visit_values(
        column,
        #[inline(always)]
        |row, value| {
            if let Some(exponents) = coding.read_standard(cells, value) {
                boards.sizes[row] = Some(Size::STANDARD);
                boards.small[row] = exponents;
            }
        },
    );
}

fn read_numbers(
    batch: &ColumnBatch,
    column: usize,
    field: &SchemaField,
    numbers: &mut [f64],
    remarks: &mut Remarks,
) {
    if field.form == Form::Ordinal {
        return batch
            .values(column)
            .enumerate()
            .for_each(|(ordinal, (row, _))| numbers[row] = ordinal as f64);
    }
    let mut spellings = Spellings::new(field);
    // With the role as a constant in each call, no loop asks for it.
    match field.role {
        Role::Move | Role::LegalMoves => scatter(
            batch,
            column,
            numbers,
            remarks,
            #[inline(always)]
            |value| spellings.number(value),
        ),
        Role::Score => scatter(
            batch,
            column,
            numbers,
            remarks,
            #[inline(always)]
            |value| field.number(Role::Score, value),
        ),
        Role::Reward => scatter(
            batch,
            column,
            numbers,
            remarks,
            #[inline(always)]
            |value| field.number(Role::Reward, value),
        ),
        Role::MaxTile | Role::MoveCount => {
            scatter(batch, column, numbers, remarks, |value| field.number(field.role, value))
        }
        _ => scatter(
            batch,
            column,
            numbers,
            remarks,
            #[inline(always)]
            |value| field.number(Role::Done, value),
        ),
    }
}

#[inline(always)]
fn scatter<'a>(
    batch: &'a ColumnBatch,
    column: usize,
    numbers: &mut [f64],
    remarks: &mut Remarks,
    mut number: impl FnMut(Value<'a>) -> Result<f64, &'static str>,
) {
    batch.visit_values(
        column,
        #[inline(always)]
        |row, value| {
            match number(value) {
                // A field that a row states twice must have one value.
                Ok(number) if !numbers[row].is_nan() && numbers[row] != number => {
                    remarks.refuse_again(
                        batch,
                        column,
                        row,
                        "the value that the row has stated already",
                    );
                }
                Ok(number) => numbers[row] = number,
                Err(expected) => remarks.refuse_again(batch, column, row, expected),
            }
        },
    );
}

/// Replaces `lanes` with the lane of each row, as far as its list, its place and its ids tell.
pub(super) fn lanes(batch: &ColumnBatch, key: &GameKey, lanes: &mut Vec<u64>) {
    let hasher = FixedState::default();
    lanes.clear();
    if key.turns > 0 {
        let lane = |place: u32| 1 + u64::from(place) % key.turns as u64;
        return lanes.extend(batch.rows.iter().map(|row| row.place.map_or(NO_LANE, lane)));
    }
    lanes.extend(batch.rows.iter().map(|row| row.list + 1));
    for name in &key.ids {
        let earlier = std::mem::replace(lanes, vec![NO_LANE; batch.rows.len()]);
        let Some(column) = batch.find(name, Scope::Step) else { continue };
        batch.visit_values(
            column,
            #[inline(always)]
            |row, id| {
                lanes[row] = match id {
                    _ if earlier[row] == NO_LANE => NO_LANE,
                    Value::Number(number) => hasher.hash_one((earlier[row], number.to_bits())),
                    Value::Text(text) => hasher.hash_one((earlier[row], text)),
                    _ => NO_LANE,
                };
            },
        );
    }
}
