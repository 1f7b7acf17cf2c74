//! Finds the boards of a log, and the lanes in which they follow from each other.

use std::collections::{HashMap, HashSet};

use tileproof_core::{Board, Size};

use super::{Mismatch, choices, field_names};
use crate::import::delimited::stem;
use crate::import::steps::intervals::{Chain, LaneKey, Place, Shown, Source};
use crate::import::steps::link::{Link, is_bare_slide};
use crate::import::steps::names::Words;
use crate::import::steps::packed::Packing;
use crate::import::steps::rows::{FIRST_BOARD, Row, Value};
use crate::{BoardTiming, Cells, ReadOptions};

/// Enough rows to tell boards from other numbers.
const TRIAL_ROWS: usize = 2048;
const MOST_SOURCES: usize = 24;
const MOST_TURNS: usize = 64;

/// A source, and the board that it finds in each row.
struct Candidate {
    source: Source,
    boards: Vec<Option<Board>>,
}

fn weight(from: &Board, to: &Board) -> usize {
    match Link::between(from, to) {
        Link::Legal => 4,
        Link::Near => 1,
        _ => 0,
    }
}

impl Candidate {
    fn new(source: Source, rows: &[Row]) -> Self {
        let board = |row| source.board(row).or_else(|| source.board_in(row.get(FIRST_BOARD)?));
        Self { boards: rows.iter().map(|row| Some(board(row)?.0)).collect(), source }
    }

    fn count(&self) -> usize {
        self.boards.iter().flatten().count()
    }

    /// How many boards differ from the one before.
    fn changes(&self) -> usize {
        let boards = self.boards.iter().flatten();
        boards.clone().zip(boards.skip(1)).filter(|(from, to)| from != to).count()
    }

    /// Whether most moves are shown twice: after the slide, and after the spawn.
    fn shows_slides(&self) -> bool {
        let mut boards = Vec::from_iter(self.boards.iter().flatten());
        boards.dedup();
        let is_shown_twice = |three: &&[&Board]| {
            is_bare_slide(three[0], three[1]) && three[1].spawn_in(three[2]).is_some()
        };
        boards.windows(3).filter(is_shown_twice).count() * 5 > (boards.len() * 2).max(5)
    }

    /// The lane of each row that has a board, and that board.
    fn lanes<'a>(
        &'a self,
        rows: &'a [Row],
        key: &'a LaneKey,
    ) -> impl Iterator<Item = (Option<String>, &'a Board)> {
        let with_boards =
            rows.iter().zip(&self.boards).filter_map(|(row, board)| Some((row, board.as_ref()?)));
        with_boards.enumerate().map(|(earlier, (row, board))| (key.of(row, earlier), board))
    }

    /// How well each board follows from the one before it in its lane.
    fn fit(&self, rows: &[Row], key: &LaneKey) -> usize {
        let mut last = HashMap::new();
        self.lanes(rows, key)
            .filter_map(|(lane, board)| Some(weight(last.insert(lane, board)?, board)))
            .sum()
    }

    /// How well another candidate's board follows from this one's in each row.
    fn fit_to(&self, next: &Self) -> usize {
        self.boards
            .iter()
            .zip(&next.boards)
            .filter_map(|(from, to)| Some(weight(from.as_ref()?, to.as_ref()?)))
            .sum()
    }
}

/// The places whose numbers are nearly always tiles.
fn sources(rows: &[Row], options: &ReadOptions) -> Result<Vec<Source>, Mismatch> {
    let mut grids = field_names(
        rows.iter()
            .flat_map(|row| &row.fields)
            .filter(|(_, value)| matches!(value, Value::Grid(_))),
    );
    // Where a prompt quotes a board, the field that holds it is the better source.
    grids.sort_by_key(|name| Words::of(name).has("prompt message response"));
    let widest = rows.iter().max_by_key(|row| row.fields.len()).map_or(&[][..], |row| &row.fields);
    let columns = Vec::from_iter(widest.iter().take(160).map(|(name, _)| name.to_string()));
    let names = [grids.clone(), columns.clone()].concat();
    let chosen = choices(&names, &options.reading.board_field)?;

    let mut places = Vec::from_iter(
        grids
            .iter()
            .filter(|name| *name != FIRST_BOARD && chosen.contains(&name.as_str()))
            .cloned()
            .map(Place::Field),
    );
    let squares = [4, 3, 5, 6, 8].into_iter().filter_map(|side| Size::new(side, side).ok());
    let sizes = options.size.map_or_else(|| squares.collect(), |size| vec![size]);
    let windows = sizes.into_iter().flat_map(|size| {
        (0..(columns.len() + 1).saturating_sub(size.area())).map(move |first| (first, size))
    });
    let windows = windows.filter(|(first, _)| chosen.contains(&columns[*first].as_str()));
    // A header that numbers the cells says where they are.
    let stems = Vec::from_iter(columns.iter().map(|name| stem(name)));
    let is_named = |&(first, size): &(usize, Size)| {
        let is_alike = |other: &&String| **other == stems[first];
        let (before, from) = (
            stems[..first].iter().rev().take_while(is_alike).count(),
            stems[first..].iter().take_while(is_alike).count(),
        );
        stems[first] != "column "
            && before % size.area() == 0
            && [size.area(), size.area() * 2].contains(&(before + from))
    };
    let (named, others): (Vec<_>, Vec<_>) = windows.partition(is_named);
    places.extend(
        if named.is_empty() { others } else { named }
            .into_iter()
            .map(|(first, size)| Place::Columns(first, size)),
    );
    let codings =
        options.reading.cells.map_or(vec![Cells::Values, Cells::Exponents], |cells| vec![cells]);
    let sources = places.into_iter().flat_map(|place| {
        codings.iter().map(move |&cells| Source {
            place: place.clone(),
            cells,
            packing: None,
            is_transposed: false,
        })
    });
    let mut rated = Vec::from_iter(sources.filter_map(|source| {
        let (boards, fit) = first_boards(&source, rows);
        let strays = boards.iter().filter(|(_, stray)| stray.is_some()).count();
        (!boards.is_empty()
            && (strays * 2 <= boards.len()
                || fit * 2 > boards.len() * 3
                || options.reading.cells.is_some()))
        .then_some((fit, source))
    }));
    if rated.iter().all(|(fit, _)| *fit == 0) {
        let names = field_names(rows.iter().flat_map(|row| &row.fields));
        rated.extend(packed_sources(&choices(&names, &options.reading.board_field)?, rows));
    }
    rated.sort_by_key(|(fit, _)| std::cmp::Reverse(*fit));
    Ok(rated.into_iter().map(|(_, source)| source).take(MOST_SOURCES).collect())
}

/// A source's first boards, and how well they follow from each other.
fn first_boards(source: &Source, rows: &[Row]) -> (Vec<Shown>, usize) {
    let boards = Vec::from_iter(rows.iter().filter_map(|row| source.board(row)).take(64));
    let fit = boards.windows(2).map(|pair| weight(&pair[0].0, &pair[1].0)).sum();
    (boards, fit)
}

/// Any number unpacks to some board, so most of these must follow from each other by legal moves.
fn packed_sources(names: &[&str], rows: &[Row]) -> impl Iterator<Item = (usize, Source)> {
    let sources = names.iter().flat_map(|name| {
        Packing::USUAL.map(|packing| Source {
            place: Place::Field(name.to_string()),
            cells: Cells::Exponents,
            packing: Some(packing),
            is_transposed: false,
        })
    });
    sources.filter_map(|source| {
        let (boards, fit) = first_boards(&source, rows);
        (boards.len() > 8 && fit >= boards.len() * 3).then_some((fit, source))
    })
}

/// The first of the items that rate highest.
fn best<T>(items: impl IntoIterator<Item = (usize, T)>) -> Option<(usize, T)> {
    items.into_iter().reduce(|best, next| if next.0 > best.0 { next } else { best })
}

pub(super) fn chain(all_rows: &[Row], options: &ReadOptions) -> Result<Chain, Mismatch> {
    let rows = &all_rows[..all_rows
        .iter()
        .scan(0, |wide, row| {
            *wide += usize::from(
                row.fields.len() > 8
                    || row.fields.iter().any(|(_, value)| matches!(value, Value::Grid(_))),
            );
            (*wide <= TRIAL_ROWS).then_some(())
        })
        .count()];
    let candidates = Vec::from_iter(
        sources(rows, options)?.into_iter().map(|source| Candidate::new(source, rows)),
    );
    let names = field_names(
        rows.iter().flat_map(|row| &row.fields).filter(|(_, value)| value.symbol().is_some()),
    );
    let pinned = options
        .reading
        .game_field
        .as_ref()
        .map(|_| choices(&names, &options.reading.game_field))
        .transpose()?;
    let named = pinned.clone().unwrap_or_else(|| {
        names
            .iter()
            .map(String::as_str)
            .filter(|name| Words::of(name).is_game_id())
            .take(8)
            .collect()
    });

    let rated = candidates.iter().map(|candidate| {
        let mut key = LaneKey::default();
        let mut fit = candidate.fit(rows, &key);
        for name in &named {
            let finer =
                LaneKey { fields: [key.fields.clone(), vec![name.to_string()]].concat(), turns: 0 };
            let is_stated =
                candidate.lanes(rows, &finer).filter(|(lane, _)| lane.is_none()).count() * 10
                    <= candidate.count();
            // An id may cut a chance link between two games, but not a real one.
            let finer_fit = candidate.fit(rows, &finer);
            if pinned.is_some()
                || is_stated
                    && finer_fit + 4 > fit
                    && candidate
                        .lanes(rows, &finer)
                        .map(|(lane, _)| lane)
                        .collect::<HashSet<_>>()
                        .len()
                        < candidate.count().max(2)
            {
                (key, fit) = (finer, finer_fit);
            }
        }
        (fit, (candidate, key))
    });
    let (mut fit, (mut board, mut key)) = best(rated).ok_or(Mismatch::NoBoards)?;

    let twice = candidates
        .iter()
        .find(|candidate| fit < candidate.changes() * 2 && candidate.shows_slides());
    board = twice.unwrap_or(board);
    // Parallel games may have an id with no telling name, or none at all.
    if fit < board.changes() * 2 && board.changes() >= 12 && twice.is_none() && pinned.is_none() {
        let by_field =
            names.iter().take(64).map(|name| LaneKey { fields: vec![name.clone()], turns: 0 });
        let keys = Vec::from_iter(
            by_field.chain((1..=MOST_TURNS).map(|turns| LaneKey { fields: Vec::new(), turns })),
        );
        let few = &rows[..rows.len().min(512)];
        let tried = candidates.iter().take(6).flat_map(|candidate| {
            keys.iter().map(move |key| (candidate.fit(few, key), (candidate, key)))
        });
        if let Some((_, (candidate, other))) = best(tried)
            .filter(|(_, (candidate, other))| candidate.fit(rows, other) >= candidate.count() * 2)
        {
            (fit, board, key) = (candidate.fit(rows, other), candidate, other.clone());
        }
    }

    // A pair has one more step than either of its boards alone, and is preferred.
    let pairs = candidates.iter().flat_map(|from| candidates.iter().map(move |to| (from, to)));
    let pairs = pairs.filter(|(from, to)| {
        from.source.cells == to.source.cells && are_apart(&from.source.place, &to.source.place)
    });
    let pairs = pairs.filter(|(from, to)| {
        to.count() * 2 > from.count()
            && !matches!(&to.source.place, Place::Field(name) if Words::of(name).is_final())
    });
    let pairs = pairs.filter(|(from, _)| !is_named_next(&from.source.place));
    let rate = |from: &Candidate, to: &Candidate| {
        // In a very short log with a fault, only the names may show a pair.
        from.fit_to(to) * 2 + 3 * usize::from(is_named_next(&to.source.place))
    };
    let pair = best(pairs.map(|(from, to)| (rate(from, to), (from, to))));
    let pair = pair.filter(|(rating, _)| *rating > 0 && rating * 5 >= fit * 9);
    let pair = pair.filter(|_| options.reading.board_timing != Some(BoardTiming::After));
    let (board, next_board) =
        pair.map_or((board, None), |(_, (from, to))| (from, Some(to.source.clone())));

    let all = Candidate::new(board.source.clone(), all_rows);
    let mut lanes = Vec::from_iter(all.lanes(all_rows, &key).filter_map(|(lane, _)| lane));
    lanes.dedup();
    let mut above = all_rows.iter().zip(&all.boards).take_while(|(_, board)| board.is_none());
    let has_headers = above.any(|(row, _)| row.has_final_claim());
    let is_interleaved = lanes.iter().collect::<HashSet<_>>().len() < lanes.len();
    Ok(Chain {
        board: all.source,
        next_board,
        timing: BoardTiming::Before,
        key,
        is_interleaved,
        has_headers,
        shows_slides: twice.is_some(),
    })
}

fn is_named_next(place: &Place) -> bool {
    matches!(place, Place::Field(name) if Words::of(name).has("next after new"))
}

fn are_apart(a: &Place, b: &Place) -> bool {
    match (a, b) {
        (Place::Columns(a, size), Place::Columns(b, other)) => {
            size == other && a.abs_diff(*b) >= size.area()
        }
        (Place::Field(a), Place::Field(b)) => a != b,
        _ => false,
    }
}
