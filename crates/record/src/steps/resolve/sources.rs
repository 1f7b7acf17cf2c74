//! The columns that may hold a log's boards.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::num::NonZeroU32;

use tileproof_core::{Board, Size};

use super::pins::Pins;
use crate::sort::Sort;
use crate::steps::chain::LaneKey;
use crate::steps::link::Link;
use crate::steps::schema::Role;
use crate::steps::source::{Coding, Source};
use crate::steps::table::{Columns, Row, Scope};
use crate::steps::value::Value;
use crate::stream::delimited::stem;
use crate::{Cells, Layout, Planes, ReadOptions, Reading};

/// How much it says for a reading that one board follows another.
pub(super) fn weight(from: &Board, to: &Board) -> usize {
    match Link::between(from, to) {
        Link::Legal => 4,
        Link::Near => 1,
        _ => 0,
    }
}

/// A way to read boards, and the board that it finds in each row.
pub(super) struct Candidate {
    pub source: Source,
    pub coding: Coding,
    pub boards: Vec<Option<Board>>,
    strays: usize,
}

type Links<'a> = (&'a Board, &'a Board);

impl Candidate {
    pub(super) fn new(source: Source, coding: Coding, rows: &[Row]) -> Self {
        let mut strays = 0;
        let found = rows.iter().map(|row| {
            let (_, sighting) = source.find(row, coding)?;
            strays += usize::from(sighting.stray.is_some());
            Some(sighting.board)
        });
        Self { boards: found.collect(), source, coding, strays }
    }

    pub(super) fn count(&self) -> usize {
        self.boards.iter().flatten().count()
    }

    /// Each board that differs from the one above it, after that one.
    pub(super) fn changes(&self) -> impl Iterator<Item = Links<'_>> {
        let boards = self.boards.iter().flatten();
        boards.clone().zip(boards.skip(1)).filter(|(from, to)| from != to)
    }

    /// The board of this candidate and of another, in each row that has both.
    pub(super) fn beside<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Links<'a>> {
        self.boards
            .iter()
            .zip(&other.boards)
            .filter_map(|(own, other)| own.as_ref().zip(other.as_ref()))
    }

    /// The lane of each row that has a board, and that board.
    pub(super) fn lanes<'a>(
        &'a self,
        rows: &'a [Row],
        key: &'a LaneKey,
    ) -> impl Iterator<Item = (Option<u64>, &'a Board)> {
        let with_boards =
            rows.iter().zip(&self.boards).filter_map(|(row, board)| Some((row, board.as_ref()?)));
        with_boards.enumerate().map(|(earlier, (row, board))| (key.of(row, earlier), board))
    }

    /// Each board after the one before it in its lane.
    pub(super) fn links<'a>(
        &'a self,
        rows: &'a [Row],
        key: &'a LaneKey,
    ) -> impl Iterator<Item = Links<'a>> {
        let mut last = HashMap::new();
        self.lanes(rows, key)
            .filter_map(move |(lane, board)| Some((last.insert(lane, board)?, board)))
    }

    pub(super) fn fit(&self, rows: &[Row], key: &LaneKey) -> usize {
        self.links(rows, key).map(|(from, to)| weight(from, to)).sum()
    }
}

/// The rows up to the one that is the `count`th that may have a board.
pub(super) fn first_rows(rows: &[Row], count: usize) -> &[Row] {
    let may_have_board =
        |row: &Row| row.fields.len() > 8 || row.fields.iter().any(|field| field.value.is_board());
    let last = (0..rows.len()).filter(|&at| may_have_board(&rows[at])).nth(count);
    &rows[..last.unwrap_or(rows.len())]
}

/// The likeliest candidates first, and the columns of openings that stand apart from the steps.
pub(super) fn find(
    rows: &[Row],
    columns: &Columns,
    pins: &Pins,
    options: &ReadOptions,
) -> (Vec<Candidate>, Vec<usize>) {
    const MOST_CANDIDATES: usize = 24;
    let mut grids = vec![0_usize; columns.list.len()];
    for field in rows.iter().flat_map(|row| &row.fields) {
        grids[field.column] += usize::from(field.value.is_board());
    }
    let is_free = |&index: &usize| {
        columns.list[index].scope == Scope::Step
            && pins.role_of(index, &columns.list[index]).is_none()
    };
    let mut whole =
        Vec::from_iter((0..grids.len()).filter(|&index| grids[index] > 0).filter(is_free));
    // `start_state` on each row is a step's board, and on one row a game's.
    let is_pinned = |index| pins.board == Some(index) || pins.next_board == Some(Some(index));
    let is_apart = |&index: &usize| {
        let (words, mut values) = (
            &columns.list[index].words,
            Vec::from_iter(rows.iter().filter_map(|row| row.get(index))),
        );
        values.dedup();
        (words.is_first() || words.is_final())
            && !is_pinned(index)
            && values.len() * 2 <= grids.iter().copied().max().unwrap_or(0).max(2)
    };
    if !whole.iter().all(is_apart) {
        whole.retain(|index| !is_apart(index));
    }
    // Where a prompt quotes a board, the field that holds it is the better source.
    whole.order_by(|&index| {
        (
            columns.list[index].words.has("prompt message response"),
            !columns.list[index].words.is_board(),
        )
    });
    let sources =
        whole.iter().map(|&index| Source::whole(index)).chain(windows(rows, columns, options.size));
    let mut rated = rate(
        sources.filter(|source| source.columns.iter().all(is_free)),
        None,
        rows,
        columns,
        options,
    );
    if rated.iter().all(|(fit, _)| *fit == 0)
        && whole.is_empty()
        && options.reading.cells != Some(Cells::Values)
    {
        for radix in [16, 10] {
            rated.extend(rate(
                (0..grids.len()).filter(is_free).map(Source::whole),
                Some(radix),
                rows,
                columns,
                options,
            ));
        }
    }
    // Another board may still be the one after the move.
    rated.order_by(|(fit, found)| {
        let is_other = pins.board.is_some_and(|pinned| pinned != found.source.columns[0]);
        // Where fit cannot tell, the likelier reading has only tiles, and of a packed board small ones.
        let first_sum =
            found.coding.radix.and(found.boards.iter().flatten().next()).map(Board::tile_sum);
        (is_other, Reverse(*fit), found.source.size.map(|_| found.strays), first_sum)
    });
    let candidates = rated.into_iter().take(MOST_CANDIDATES);
    let candidates = Vec::from_iter(
        candidates.map(|(_, found)| Candidate::new(found.source, found.coding, rows)),
    );
    let is_first = |&index: &usize| match pins.role_of(index, &columns.list[index]) {
        Some(role) => role == Role::FirstBoard,
        None => {
            let (column, is_taken) = (&columns.list[index], whole.contains(&index));
            column.words.is_first()
                && (grids[index] > 0 || column.words.is_board())
                && !is_taken
                && column.scope != Scope::File
        }
    };
    (candidates, (0..grids.len()).filter(is_first).collect())
}

/// The sources whose numbers are nearly always tiles, each with the fit of its first boards.
fn rate(
    sources: impl Iterator<Item = Source>,
    radix: Option<u32>,
    rows: &[Row],
    columns: &Columns,
    options: &ReadOptions,
) -> Vec<(usize, Candidate)> {
    const TRIAL_ROWS: usize = 64;
    /// Any number unpacks to some board, so without a telling name this many must follow by the rules.
    const FEWEST_PACKED: usize = 9;
    let (reading, rows) = (&options.reading, first_rows(rows, TRIAL_ROWS));
    let rows = if radix.is_some() { &rows[..rows.len().min(4 * TRIAL_ROWS)] } else { rows };
    let mut rated = Vec::new();
    for source in sources {
        let values = Vec::from_iter(rows.iter().filter_map(|row| Some(source.value(row)?.1)));
        let has_prefix = values
            .iter()
            .any(|value| matches!(&**value, Value::Word(word) if word.starts_with("0x")));
        let has_one = has_number(&values, 1);
        for coding in codings(&values, radix, reading) {
            let found = Candidate::new(source.clone(), coding, rows);
            let (count, fit) = (found.count(), found.fit(rows, &LaneKey::default()));
            let is_likely = match radix {
                Some(16) if has_prefix => false,
                Some(_) => {
                    has_prefix
                        || columns.list[source.columns[0]].words.is_board()
                        || count >= FEWEST_PACKED && fit >= count * 3
                }
                None => {
                    found.strays * 2 <= count
                        || fit * 2 > count * 3
                        || reading.cells.is_some()
                        || source.size.is_none()
                            && count <= 2
                            && coding.cells == Cells::Values
                            && !has_one
                }
            };
            if count > 0 && is_likely {
                rated.push((fit, found));
            }
        }
    }
    rated
}

fn has_number(values: &[Cow<Value>], number: i64) -> bool {
    values.iter().any(|value| matches!(&**value, Value::Grid(_, cells) if cells.contains(&number)))
}

/// The ways in which most of some values may be boards.
fn codings(values: &[Cow<Value>], radix: Option<u32>, reading: &Reading) -> Vec<Coding> {
    let plain = Coding {
        cells: Cells::Exponents,
        layout: reading.layout.unwrap_or(if radix == Some(16) {
            Layout::Reversed
        } else {
            Layout::Rows
        }),
        empty: -i64::from(has_number(values, -1) && !has_number(values, 0)),
        radix,
        divisor: reading.divisor,
        planes: None,
    };
    let are_most =
        |is: fn(&Value) -> bool| values.iter().filter(|value| is(value)).count() * 2 > values.len();
    if are_most(|value| matches!(value, Value::OneHot(_))) {
        let kinds =
            Planes::ALL.iter().filter(|&&kind| reading.planes.is_none_or(|pin| pin == kind));
        return kinds.map(|&kind| Coding { planes: Some(kind), ..plain }).collect();
    }
    // The smallest tile of most boards is a 2.
    let mut smallest = Vec::from_iter(values.iter().filter_map(|value| match &**value {
        Value::Fractions(_, cells) => {
            cells.iter().copied().filter(|&cell| cell > 0.0).reduce(f64::min)
        }
        _ => None,
    }));
    smallest.order_by(|positive| positive.to_bits());
    let two = smallest.get(smallest.len() / 4).filter(|_| smallest.len() * 2 > values.len());
    let kinds = reading.cells.or(radix.map(|_| Cells::Exponents));
    let kinds = Cells::ALL.iter().filter(|&&cells| kinds.is_none_or(|kind| kind == cells));
    let coding = |&cells: &Cells| {
        let unscaled = if cells == Cells::Values { 2.0 } else { 1.0 };
        let divisor = two.and_then(|two| NonZeroU32::new((unscaled / two).round() as u32));
        Coding { cells, divisor: plain.divisor.or(divisor), ..plain }
    };
    kinds.map(coding).collect()
}

/// Each run of neighbouring columns that may be the cells of a board.
fn windows(rows: &[Row], columns: &Columns, size: Option<Size>) -> Vec<Source> {
    const MOST_COLUMNS: usize = 160;
    let widest = rows.iter().max_by_key(|row| row.fields.len()).map_or(&[][..], |row| &row.fields);
    let all = Vec::from_iter(widest.iter().take(MOST_COLUMNS).map(|field| field.column));
    let stems = Vec::from_iter(all.iter().map(|&column| stem(&columns.list[column].path)));
    let squares = [4, 3, 5, 6, 8].into_iter().filter_map(|side| Size::new(side, side).ok());
    let (mut named, mut others) = (Vec::new(), Vec::new());
    for size in size.map_or_else(|| squares.collect(), |size| vec![size]) {
        for (first, window) in all.windows(size.area()).enumerate() {
            // A header that numbers the cells says where they are.
            let is_alike = |other: &&String| **other == stems[first];
            let before = stems[..first].iter().rev().take_while(is_alike).count();
            let run = before + stems[first..].iter().take_while(is_alike).count();
            let is_named = stems[first] != "column "
                && before % size.area() == 0
                && [1, 2].map(|boards| boards * size.area()).contains(&run);
            let source = Source { columns: window.to_vec(), size: Some(size) };
            if is_named { named.push(source) } else { others.push(source) }
        }
    }
    if named.is_empty() { others } else { named }
}
