//! The columns that may hold a log's boards, and the codings that those may have.

use std::num::NonZeroU32;

use tileproof_core::{Board, Size};
use tileproof_record::names::{Certainty, Role};

use super::sample::{Sample, groups, numbered};
use crate::parse::{Array, ColumnBatch, Shape, Value};
use crate::steps::coding::{Coding, LoggedBoard, is_padding};
use crate::steps::link::tile_count;
use crate::{Cells, Layout, Planes};

/// Enough values to tell boards from other numbers.
const TRIAL_VALUES: usize = 32;
/// Any number unpacks to some board, so without a telling name this many must follow by the rules.
const FEWEST_PACKED_STEPS: usize = 8;
/// Numbers that seldom are boards, such as a flat list that is not square, need this many legal steps.
const FEWEST_ODD_STEPS: usize = 3;

/// A way to read a board from each row.
#[derive(Clone)]
pub(super) struct Candidate {
    /// The column with the board, or one for each of its numbers.
    pub columns: Vec<usize>,
    pub coding: Coding,
    /// How many of the first boards have a number that is no tile.
    pub strays: usize,
    /// The legal steps without which it is no candidate.
    pub needed_steps: usize,
}

/// The lists of candidates, likeliest first. One is tried only if those before it fit badly.
pub(super) const KINDS: [fn(&Sample) -> Vec<Candidate>; 3] = [named, neighbouring, packed];

/// The value that some columns make in a row.
fn value<'a>(
    batch: &'a ColumnBatch,
    columns: &[usize],
    row: usize,
    numbers: &'a mut Vec<f32>,
) -> Option<Value<'a>> {
    if let &[column] = columns {
        return batch.get(column, row);
    }
    numbers.clear();
    for &column in columns {
        numbers.push(batch.get(column, row)?.element()? as f32);
    }
    Some(Value::Array(Array { shape: Shape::new(&[numbers.len()])?, numbers }))
}

impl Candidate {
    fn logged(&self, batch: &ColumnBatch, row: usize) -> Option<LoggedBoard> {
        let mut numbers = Vec::new();
        self.coding.read(
            value(batch, &self.columns, row, &mut numbers)
                .filter(|&value| !is_padding(value, false))?,
        )
    }

    pub(super) fn board(&self, batch: &ColumnBatch, row: usize) -> Option<Board> {
        Some(self.logged(batch, row)?.board)
    }

    /// The rows that may have a board.
    pub(super) fn rows<'a>(&self, batch: &'a ColumnBatch) -> impl Iterator<Item = usize> + use<'a> {
        batch.rows_with(self.columns[self.columns.len() - 1])
    }
}

/// Whole arrays, and columns whose names number them.
fn named(sample: &Sample) -> Vec<Candidate> {
    let batch = &sample.batch;
    let has_arrays = |&column: &usize| {
        batch.values(column).take(TRIAL_VALUES).any(|(_, value)| matches!(value, Value::Array(_)))
    };
    let mut whole = Vec::from_iter(sample.free_columns().filter(has_arrays));
    // `start_state` on each row is a step's board, and on one row a game's.
    let most = whole.iter().map(|&column| batch.values(column).count()).max().unwrap_or(0);
    let is_apart = |&column: &usize| {
        let mut values = Vec::from_iter(
            batch.values(column).map(|(_, value)| value).filter(|&value| !is_padding(value, true)),
        );
        values.dedup();
        let is_pinned =
            sample.pins.board == Some(column) || sample.pins.next_board == Some(Some(column));
        values.len() * 2 <= most.max(2) && !is_pinned
    };
    let is_of_a_game = |column: &usize| {
        (sample.names[*column].is_first() || sample.names[*column].is_final()) && is_apart(column)
    };
    if !whole.iter().all(is_of_a_game) {
        whole.retain(|column| !is_of_a_game(column));
    }
    // Where a prompt quotes a board, the field that holds it is the better source.
    tiny_sort::stable::sort_by_key(&mut whole, |&column| {
        (sample.names[column].is_prose(), !sample.names[column].is(Role::Board, Certainty::Likely))
    });

    let runs = groups(batch, numbered).into_iter().filter(|(stem, columns)| {
        columns.len() > 3 && !["column ", "value "].contains(&stem.as_str())
    });
    let sources = whole
        .into_iter()
        .map(|column| vec![column])
        .chain(runs.flat_map(|(_, columns)| whole_and_halves(&columns)));
    sources.flat_map(|columns| candidates(sample, columns)).collect()
}

/// A run of columns may hold the boards before and after the move.
fn whole_and_halves(columns: &[usize]) -> Vec<Vec<usize>> {
    let halves = columns
        .chunks(columns.len().div_ceil(2).max(1))
        .filter(|half| half.len() * 2 == columns.len() && half.len() > 3);
    halves.chain([columns]).map(<[usize]>::to_vec).collect()
}

/// Each run of neighbouring columns that is as long as a board.
fn neighbouring(sample: &Sample) -> Vec<Candidate> {
    const MOST_COLUMNS: usize = 160;
    let first_values = |column| sample.batch.values(column).take(TRIAL_VALUES);
    let is_numeric = |&column: &usize| {
        first_values(column).filter(|(_, value)| value.element().is_none()).count() * 2
            <= first_values(column).count()
    };
    let numeric = Vec::from_iter(sample.free_columns().filter(is_numeric));
    let areas = sample.options.size.map_or(vec![16, 9, 25, 36, 64], |size| vec![size.area()]);
    let windows = areas.iter().flat_map(|&area| {
        numeric[..numeric.len().min(MOST_COLUMNS)].windows(area).map(<[usize]>::to_vec)
    });

    // A one-hot board is a long run of flags, which may have other flags at one end.
    let has_flags = |column: &usize| first_values(*column).all(|(_, value)| value.flag().is_some());
    let runs = numeric.split(|column| !has_flags(column)).filter(|run| run.len() > MOST_COLUMNS);
    let one_hot = runs.flat_map(|run| {
        let extra = run.len() % areas[0];
        (0..=extra).flat_map(move |start| whole_and_halves(&run[start..run.len() - extra + start]))
    });
    one_hot.chain(windows).flat_map(|columns| candidates(sample, columns)).collect()
}

/// Numbers with four bits for each cell.
fn packed(sample: &Sample) -> Vec<Candidate> {
    const MOST_COLUMNS: usize = 64;
    let reading = &sample.options.reading;
    let mut found = Vec::new();
    for column in
        sample.free_columns().take(MOST_COLUMNS).filter(|_| reading.cells != Some(Cells::Values))
    {
        let values = || sample.batch.values(column).take(TRIAL_VALUES).map(|(_, value)| value);
        let has_prefix = values().any(|value| value.text().starts_with("0x"));
        let is_named = has_prefix
            || sample.names[column].is(Role::Board, Certainty::Likely)
            || sample.pins.board == Some(column);
        for (radix, layout) in
            [(16, Layout::Reversed), (10, Layout::Rows)].into_iter().skip(has_prefix.into())
        {
            let coding = Coding {
                cells: Cells::Exponents,
                radix: Some(radix),
                layout: reading.layout.unwrap_or(layout),
                ..Coding::default()
            };
            let boards = values()
                .filter_map(|value| coding.read(value))
                .filter(|logged| tile_count(&logged.board) > 1);
            if boards.count() * 2 > values().count() {
                let needed_steps = if is_named { 0 } else { FEWEST_PACKED_STEPS };
                found.push(Candidate { columns: vec![column], coding, strays: 0, needed_steps });
            }
        }
    }
    found
}

/// A candidate for each coding under which some columns give boards.
fn candidates(sample: &Sample, columns: Vec<usize>) -> Vec<Candidate> {
    let batch = &sample.batch;
    let reading = &sample.options.reading;
    let rows = Vec::from_iter(batch.rows_with(columns[columns.len() - 1]).take(TRIAL_VALUES));
    let mut arrays = Vec::new();
    for &row in &rows {
        if let Some(Value::Array(Array { shape, numbers })) =
            value(batch, &columns, row, &mut Vec::new())
        {
            arrays.push((shape, numbers.to_vec()));
        }
    }
    let mut found = Vec::new();
    for coding in codings(&arrays, sample) {
        let mut candidate =
            Candidate { columns: columns.clone(), coding, strays: 0, needed_steps: 0 };
        let boards = Vec::from_iter(rows.iter().filter_map(|&row| candidate.logged(batch, row)));
        candidate.strays = boards.iter().filter(|logged| logged.invalid_cell.is_some()).count();
        let is_named =
            columns.len() == 1 && sample.names[columns[0]].is(Role::Board, Certainty::Sure);
        let may_be_faulty = reading.cells.is_some()
            || is_named
                && boards.len() <= 2
                && coding.cells == Cells::Values
                && !arrays.iter().any(|(_, numbers)| numbers.contains(&1.0));
        let is_odd_shape = coding.flat_size != sample.options.size
            || !is_named
                && sample.options.size.is_none()
                && boards.iter().all(|logged| logged.board.size().cols() == 2);
        if candidate.strays * 2 > boards.len() && !may_be_faulty || is_odd_shape {
            candidate.needed_steps = FEWEST_ODD_STEPS;
        }
        let has_tiles = boards.iter().any(|logged| tile_count(&logged.board) > 0);
        found.extend((boards.len() * 2 > arrays.len() && has_tiles).then_some(candidate));
    }
    tiny_sort::stable::sort_by_key(&mut found, |candidate| candidate.strays);
    found
}

/// The ways in which most of some arrays may be boards.
fn codings(arrays: &[(Shape, Vec<f32>)], sample: &Sample) -> Vec<Coding> {
    let reading = &sample.options.reading;
    let flat_size = sample.options.size;
    let has = |number: f32| arrays.iter().any(|(_, numbers)| numbers.contains(&number));
    let plain = Coding {
        cells: Cells::Exponents,
        layout: reading.layout.unwrap_or(Layout::Rows),
        empty: if has(-1.0) && !has(0.0) { -1.0 } else { 0.0 },
        flat_size,
        divisor: reading.divisor,
        ..Coding::default()
    };
    let is_one_hot = |(shape, numbers): &&(Shape, Vec<f32>)| {
        shape.board_size(flat_size).is_none()
            && shape.is_one_hot(numbers.iter().map(|&flag| flag.into()), flat_size)
    };
    if arrays.iter().filter(is_one_hot).count() * 2 > arrays.len() {
        let kinds =
            Planes::ALL.iter().filter(|&&kind| reading.planes.is_none_or(|pinned| pinned == kind));
        return kinds.map(|&kind| Coding { planes: Some(kind), ..plain }).collect();
    }

    // The smallest tile of most boards is a 2, which gives the divisor of boards of fractions.
    let has_fraction = |numbers: &&Vec<f32>| numbers.iter().any(|number| number.fract() > 0.0);
    let fractions = arrays.iter().map(|(_, numbers)| numbers).filter(has_fraction);
    let mut smallest =
        Vec::from_iter(fractions.filter_map(|numbers| {
            numbers.iter().copied().filter(|&cell| cell > 0.0).reduce(f32::min)
        }));
    tiny_sort::stable::sort_by_key(&mut smallest, |positive| positive.to_bits());
    let two = smallest.get(smallest.len() / 4).filter(|_| smallest.len() * 2 > arrays.len());
    let mut codings = Vec::new();
    for (cells, unscaled) in
        [(Cells::Values, 2.0), (Cells::Exponents, 1.0), (Cells::LogOfOneMore, 3_f32.log2())]
    {
        let divisor = two
            .and_then(|two| NonZeroU32::new((unscaled / two).round() as u32))
            .filter(|divisor| divisor.get() > 1);
        if reading
            .cells
            .map_or(two.is_some() || cells != Cells::LogOfOneMore, |pinned| pinned == cells)
        {
            codings.push(Coding { cells, divisor: plain.divisor.or(divisor), ..plain });
        }
    }
    match arrays.first() {
        Some((shape, _)) if shape.board_size(flat_size).is_none() && flat_size.is_none() => {
            let sizes = (2..=8)
                .filter_map(|rows| Size::new(rows, shape.len() / rows).ok())
                .filter(|size| size.area() == shape.len());
            sizes
                .flat_map(|size| {
                    codings.iter().map(move |&coding| Coding { flat_size: Some(size), ..coding })
                })
                .collect()
        }
        _ => codings,
    }
}
