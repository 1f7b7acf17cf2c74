//! Finds the boards of a log, and the lanes in which they follow from each other.

use std::cmp::Reverse;
use std::collections::HashSet;

use tileproof_core::{Board, Size};

use super::pins::Pins;
use super::sources::{self, Candidate, weight};
use crate::sort::Sort;
use crate::steps::chain::{Chain, LaneKey};
use crate::steps::link::{Link, is_bare_slide};
use crate::steps::mismatch::Mismatch;
use crate::steps::schema::Role;
use crate::steps::source::Source;
use crate::steps::table::{Columns, Row, Scope};
use crate::{BoardTiming, ReadOptions};

/// Enough rows with boards to tell those from other numbers.
const TRIAL_ROWS: usize = 2048;
/// Fewer changes of board than this are too few to search for lanes in.
const FEWEST_TO_SEARCH: usize = 12;
/// The mean weight of a link below which boards follow badly: half that of a legal step.
const POOR: usize = 2;

pub(super) fn chain(
    all_rows: &[Row],
    columns: &Columns,
    pins: &Pins,
    options: &ReadOptions,
) -> Result<Chain, Mismatch> {
    let rows = sources::first_rows(all_rows, TRIAL_ROWS);
    let (candidates, first_boards) = sources::find(rows, columns, pins, options);
    let is_wanted = |candidate: &&Candidate| {
        let column = candidate.source.columns[0];
        let has_pinned =
            || candidates.iter().any(|each| Some(each.source.columns[0]) == pins.board);
        pins.board.is_none_or(|pinned| pinned == column)
            || pins.next_board == Some(Some(column)) && !has_pinned()
    };
    let rated = candidates.iter().filter(is_wanted).map(|candidate| {
        let key = named_key(candidate, rows, columns, pins, options);
        let key = across_lists(candidate, all_rows, pins, &key).unwrap_or(key);
        (candidate.fit(rows, &key), candidate, key)
    });
    let (mut fit, mut board, mut key) =
        first_best(rated, |(fit, ..)| *fit).ok_or(Mismatch::NoBoards)?;

    let is_chained = !options.reading.transitions;
    let is_poor = is_chained && fit < board.changes().count() * POOR;
    let twice = candidates.iter().find(|candidate| is_poor && shows_slides(candidate));
    board = twice.unwrap_or(board);
    if is_chained
        && options.reading.order.is_none()
        && twice.is_none()
        && candidates.iter().any(|each| runs_backwards(each, fit))
    {
        return Err(Mismatch::NewestFirst);
    }
    let is_pinned = pins.is_settled(Role::Game) || key.turns > 0;
    let lacks_links = is_chained && board.links(rows, &key).count() * 4 < board.count();
    if (is_poor || lacks_links) && twice.is_none() && board.changes().count() >= FEWEST_TO_SEARCH {
        let pinned = is_pinned.then_some(&key);
        if let Some(found) =
            search_lanes(candidates.iter().filter(is_wanted), all_rows, columns, pinned)
        {
            (board, key) = found;
            fit = board.fit(rows, &key);
        }
    }
    let may_pair =
        options.reading.board_timing != Some(BoardTiming::After) && pins.next_board != Some(None);
    let pair = may_pair.then(|| pair(&candidates, board, fit, columns, pins)).flatten();
    let (source, next_board, board) = match pair {
        Some((from, to, found)) => (from, Some(to), found),
        None => (board.source.clone(), None, board),
    };
    let is_above = |(row, found): &(&Row, &Option<Board>)| {
        found.is_none() && row.get(source.columns[0]).is_none()
    };
    let above =
        rows.iter().zip(&board.boards).take_while(is_above).flat_map(|(row, _)| &row.fields);
    Ok(Chain {
        leading: above
            .map(|field| field.column)
            .chain(first_boards.clone())
            .collect::<HashSet<_>>()
            .into_iter()
            .collect(),
        sizes: sizes(&Candidate::new(board.source.clone(), board.coding, all_rows)),
        coding: board.coding,
        board: source,
        next_board,
        first_boards,
        timing: BoardTiming::Before,
        is_shifted: false,
        key,
        shows_slides: twice.is_some(),
    })
}

/// The first of the items that rate highest.
pub(super) fn first_best<T, K: Ord>(
    items: impl Iterator<Item = T>,
    rate: impl Fn(&T) -> K,
) -> Option<T> {
    items.min_by_key(|item| Reverse(rate(item)))
}

/// The commonest size, and any other that two boards in a row have.
fn sizes(candidate: &Candidate) -> Vec<Size> {
    let all = Vec::from_iter(candidate.boards.iter().flatten().map(Board::size));
    let mut sizes = Vec::from_iter(all.windows(2).filter(|two| two[0] == two[1]).map(|two| two[0]));
    sizes.extend(all.iter().max_by_key(|size| size.area()).filter(|_| sizes.is_empty()));
    sizes.order_by(|&each| each);
    sizes.dedup();
    sizes
}

/// The ids that the user gave, or those that are named as ids and cut no real link.
fn named_key(
    candidate: &Candidate,
    rows: &[Row],
    columns: &Columns,
    pins: &Pins,
    options: &ReadOptions,
) -> LaneKey {
    const MOST_IDS: usize = 8;
    const CHANCE_LINKS_ONE_IN: usize = 10;
    let turns = match options.reading.transitions {
        true => LaneKey::ALONE,
        false => options.reading.environments.map_or(0, usize::from),
    };
    let mut key = LaneKey { columns: pins.columns_of(Role::Game), turns };
    if pins.is_settled(Role::Game) || turns > 0 {
        return key;
    }
    let is_id = |&index: &usize| {
        let column = &columns.list[index];
        column.scope == Scope::Step
            && column.words.is_game_id()
            && pins.role_of(index, column).is_none()
    };
    for column in (0..columns.list.len()).filter(is_id).take(MOST_IDS) {
        let finer = LaneKey { columns: [&key.columns[..], &[column]].concat(), turns: 0 };
        let is_stated = candidate.lanes(rows, &finer).filter(|(lane, _)| lane.is_none()).count()
            * 10
            <= candidate.count();
        // An id may cut a chance link between two games, but not a real one.
        let is_legal = |(from, to): &(&Board, &Board)| Link::between(from, to) == Link::Legal;
        let [before, after] =
            [&key, &finer].map(|key| candidate.links(rows, key).filter(is_legal).count());
        // A word that differs between a game's lines, as in `game: Score is 4`, is no id.
        let with_boards: HashSet<_> = candidate.lanes(rows, &finer).map(|(lane, _)| lane).collect();
        let strays = rows
            .iter()
            .map(|row| finer.of(row, 0))
            .filter(|lane| lane.is_some() && !with_boards.contains(lane));
        let is_shared = strays.count() * 2 <= candidate.count();
        if is_stated
            && is_shared
            && before.saturating_sub(after) * CHANCE_LINKS_ONE_IN <= candidate.count()
        {
            key = finer;
        }
    }
    key
}

/// The key of a log whose lists each have one step of many games, and not many steps of one.
fn across_lists(
    candidate: &Candidate,
    rows: &[Row],
    pins: &Pins,
    along: &LaneKey,
) -> Option<LaneKey> {
    const TRIAL_LINKS: usize = 128;
    if along.turns > 0 || !along.columns.is_empty() || pins.is_settled(Role::Game) {
        return None;
    }
    let turns = rows.iter().filter_map(|row| row.place).max()? as usize + 1;
    let (across, rows) =
        (LaneKey { columns: Vec::new(), turns }, &rows[..rows.len().min(turns + TRIAL_LINKS + 8)]);
    let boards = Candidate::new(candidate.source.clone(), candidate.coding, rows);
    let mean_weight = |key| {
        let weights = Vec::from_iter(
            boards.links(rows, key).take(TRIAL_LINKS).map(|(from, to)| weight(from, to)),
        );
        weights.iter().sum::<usize>() as f64 / weights.len().max(1) as f64
    };
    (mean_weight(&across) > mean_weight(along)).then(|| across.clone())
}

/// Parallel games may have an id with no telling name, or none at all, and there may be so many that
/// only the whole sample has two boards of one.
fn search_lanes<'a>(
    candidates: impl Iterator<Item = &'a Candidate>,
    rows: &[Row],
    columns: &Columns,
    pinned: Option<&LaneKey>,
) -> Option<(&'a Candidate, LaneKey)> {
    const MOST_CANDIDATES: usize = 4;
    const MOST_COLUMNS: usize = 64;
    const TRIAL_LINKS: usize = 256;
    let mut tried = Vec::new();
    for candidate in candidates.take(MOST_CANDIDATES) {
        let whole = Candidate::new(candidate.source.clone(), candidate.coding, rows);
        let others =
            (0..columns.list.len()).filter(|column| !candidate.source.columns.contains(column));
        let by_column =
            others.take(MOST_COLUMNS).map(|column| LaneKey { columns: vec![column], turns: 0 });
        let by_turn =
            periods(&whole).into_iter().map(|turns| LaneKey { columns: Vec::new(), turns });
        let keys =
            pinned.map_or_else(|| by_column.chain(by_turn).collect(), |key| vec![key.clone()]);
        for key in keys {
            let is_stated =
                whole.lanes(rows, &key).take(TRIAL_LINKS).all(|(lane, _)| lane.is_some());
            let links =
                Vec::from_iter(whole.links(rows, &key).take(TRIAL_LINKS * usize::from(is_stated)));
            let changes = links.iter().filter(|(from, to)| from != to).count();
            let fit: usize = links.iter().map(|(from, to)| weight(from, to)).sum();
            if changes >= FEWEST_TO_SEARCH / 2 && fit > changes * POOR {
                tried.push((fit, candidate, key));
            }
        }
    }
    first_best(tried.into_iter(), |(fit, ..)| *fit).map(|(_, candidate, key)| (candidate, key))
}

/// The first few distances at which the first boards have their successors.
fn periods(candidate: &Candidate) -> Vec<usize> {
    const TRIAL_BOARDS: usize = 8;
    let boards = Vec::from_iter(candidate.boards.iter().flatten());
    let is_period = |&period: &usize| {
        let links = boards.iter().zip(&boards[period..]).take(TRIAL_BOARDS);
        links
            .filter(|(from, to)| Link::between(from, to) < Link::Same)
            .nth(TRIAL_BOARDS / 4)
            .is_none()
    };
    (1..=boards.len().saturating_sub(TRIAL_BOARDS)).filter(is_period).take(4).collect()
}

/// Whether most moves are shown twice: after the slide, and after the spawn.
fn shows_slides(candidate: &Candidate) -> bool {
    let changes = Vec::from_iter(candidate.changes());
    let is_twice = |two: &&[(&Board, &Board)]| {
        is_bare_slide(two[0].0, two[0].1) && two[1].0.spawn_in(two[1].1).is_some()
    };
    let twice = changes.windows(2).filter(is_twice).count();
    twice > 0 && twice * 5 > changes.len() * 2
}

/// Whether nearly every board is the one that the board above it was made from.
fn runs_backwards(candidate: &Candidate, forward_fit: usize) -> bool {
    let changes = candidate.changes().count();
    let backward_fit: usize =
        candidate.changes().map(|(later, earlier)| weight(earlier, later)).sum();
    changes >= 3 && backward_fit >= changes * 3 && backward_fit > forward_fit * 2
}

/// The sources of the boards before and after each move, if rows have both, and the candidate whose
/// coding they share. `board` is the best one alone, and has the fit `alone`.
fn pair<'a>(
    candidates: &'a [Candidate],
    board: &'a Candidate,
    alone: usize,
    columns: &Columns,
    pins: &Pins,
) -> Option<(Source, Source, &'a Candidate)> {
    let starting = |column: usize| {
        let found = candidates.iter().find(|each| {
            each.source.columns[0] == column && each.coding.cells == board.coding.cells
        });
        found.map_or_else(|| Source::whole(column), |found| found.source.clone())
    };
    let words = |column: usize| &columns.list[column].words;
    let is_free = |&column: &usize| {
        columns.list[column].scope == Scope::Step
            && pins.role_of(column, &columns.list[column]).is_none()
    };
    let named = |is_next| {
        let is_named = |&column: &usize| {
            let words = words(column);
            words.is_board()
                && words.is_next() == is_next
                && !words.is_final()
                && !words.is_first()
                && !words.has("tile cell")
        };
        (0..columns.list.len()).filter(is_free).find(is_named)
    };
    let is_after_slide = |from: &Candidate, to: &Candidate| {
        let slid = from.beside(to).filter(|(from, to)| is_bare_slide(from, to)).count();
        slid * 2 > from.count() && alone >= from.count() * POOR
    };

    let all = candidates.iter().flat_map(|from| candidates.iter().map(move |to| (from, to)));
    let possible = all.filter(|(from, to)| {
        let (first, second) = (from.source.columns[0], to.source.columns[0]);
        from.coding == to.coding
            && from.source.size == to.source.size
            && !from.source.columns.contains(&second)
            && !to.source.columns.contains(&first)
            && to.count() * 2 > from.count()
            && pins.board.map_or(!words(first).is_next(), |pinned| pinned == first)
            && pins.next_board.is_none_or(|pinned| pinned == Some(second))
            && !is_after_slide(from, to)
    });
    let rated = possible.map(|(from, to)| {
        (from.beside(to).map(|(from, to)| weight(from, to)).sum::<usize>(), from, to)
    });
    // A pair has one more step than either of its boards alone, and is preferred.
    if let Some((fit, from, to)) =
        first_best(rated, |(fit, _, to)| (*fit, words(to.source.columns[0]).is_next()))
        && (fit > 0 && fit * 10 >= alone * 9 || words(to.source.columns[0]).is_next())
    {
        return Some((from.source.clone(), to.source.clone(), from));
    }
    // Names and pins make a pair however badly one of its columns fits.
    let own = board.source.columns[0];
    let is_next = pins
        .next_board
        .map_or(words(own).is_next() && pins.board.is_none(), |pinned| pinned == Some(own));
    let other = if is_next {
        pins.board.or_else(|| named(false))
    } else {
        pins.next_board.unwrap_or_else(|| named(true))
    }?;
    let is_slid = |each: &Candidate| each.source.columns[0] == other && is_after_slide(board, each);
    if other == own || pins.next_board.is_none() && candidates.iter().any(is_slid) {
        return None;
    }
    let (own, other) = (board.source.clone(), starting(other));
    Some(if is_next { (other, own, board) } else { (own, other, board) })
}
