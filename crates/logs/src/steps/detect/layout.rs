//! Chooses the boards of a log, and the lanes in which they follow from each other.

use std::cmp::Reverse;

use foldhash::HashMap;
use tileproof_core::kernel::check_step;
use tileproof_core::{Board, Rules};
use tileproof_record::names::{Certainty, Role};
use tileproof_record::{ReadError, is_nearly_all};

use super::boards::{Candidate, KINDS};
use super::refusal::{self, LayoutRefusal};
use super::sample::Sample;
use crate::parse::Scope;
use crate::steps::decode::{NO_LANE, lanes};
use crate::steps::link::Links;
use crate::steps::schema::{GameKey, Schema, SchemaField, Trust};
use crate::{BoardTiming, Order};

/// A layout is scored by the steps from this many of the first boards.
const TRIAL_BOARDS: usize = 128;

pub(super) struct Layout {
    board: Candidate,
    /// The board after the move, if rows have both.
    next_board: Option<Candidate>,
    pub key: GameKey,
    /// How each board follows from the one before it in its lane.
    links: Links,
    /// How the second board of each row follows from the row's first.
    pairs: Links,
    is_newest_first: bool,
}

/// The first item whose score is nearly that of the best.
fn likeliest<T>(items: Vec<T>, score: impl Fn(&T) -> usize) -> Option<T> {
    let best = items.iter().map(&score).max()?;
    items.into_iter().find(|item| is_nearly_all(score(item), best))
}

/// The best layout in the samples of several syntaxes, with its sample and that sample's index. If
/// the first syntax `is_certain`, another is taken only if it fits well.
pub(super) fn best_of<'a>(
    samples: impl Iterator<Item = Result<Sample<'a>, ReadError>>,
    is_certain: bool,
) -> Result<(usize, Sample<'a>, Layout), LayoutRefusal> {
    let (mut best, mut refusal): (Option<(usize, Sample, Layout)>, _) = (None, None);
    for (index, sample) in samples.enumerate() {
        let found =
            sample.map_err(LayoutRefusal::from).and_then(|sample| match Layout::of(&sample) {
                Some(layout) => Ok((index, sample, layout)),
                None => Err(refusal::lack_of_boards(sample)),
            });
        match found {
            Ok((_, _, layout)) if index > 0 && is_certain && !layout.fits_well() => {}
            Ok(found)
                if best
                    .as_ref()
                    .is_none_or(|best| !is_nearly_all(best.2.score(), found.2.score())) =>
            {
                best = Some(found)
            }
            Ok(_) => {}
            Err(own) => refusal = refusal.or(Some(own)),
        }
        if best.as_ref().is_some_and(|(.., layout)| {
            is_nearly_all(layout.links.legal + layout.links.same, TRIAL_BOARDS)
        }) {
            break;
        }
    }
    let (index, mut sample, layout) =
        best.ok_or_else(|| refusal.unwrap_or(LayoutRefusal::NoBoards))?;
    if layout.is_newest_first {
        if !sample.is_whole {
            return Err(LayoutRefusal::NewestFirst);
        }
        sample.order = Order::NewestFirst;
        sample.batch.reverse();
    }
    Ok((index, sample, layout))
}

impl Layout {
    fn of(sample: &Sample) -> Option<Self> {
        let mut first = None;
        for layout in KINDS.iter().filter_map(|kind| Self::among(sample, kind(sample))) {
            if layout.fits_well() {
                return Some(layout);
            }
            first.get_or_insert(layout);
        }
        first
    }

    fn score(&self) -> usize {
        self.links.score().max(self.pairs.score())
    }

    fn fits_well(&self) -> bool {
        self.links.fits_well() || self.pairs.fits_well()
    }

    fn among(sample: &Sample, candidates: Vec<Candidate>) -> Option<Self> {
        /// Of many candidates, only those that look best are tried with other keys, or in pairs.
        const MOST_SEARCHED: usize = 4;
        const MOST_PAIRED: usize = 24;
        let usual = InterleavedGames::new(sample, pinned_key(sample));
        let mut alone =
            Vec::from_iter(candidates.into_iter().map(|board| Self::new(sample, board, &usual)));
        if alone.len() > MOST_PAIRED {
            tiny_sort::stable::sort_by_key(&mut alone, |layout| {
                (
                    layout.board.needed_steps > 0 && !layout.fits_well(),
                    Reverse(layout.score()),
                    layout.board.strays,
                )
            });
            alone.truncate(MOST_PAIRED);
        }
        let others = Vec::from_iter(alone.iter().map(|layout| layout.board.clone()));
        alone.retain(|layout| {
            sample.pins.board.is_none_or(|pinned| pinned == layout.board.columns[0])
        });
        for layout in &mut alone {
            layout.add_named_ids(sample);
        }
        let has_few_links = |layout: &Self| {
            layout.links.count() * 4 < layout.board.rows(&sample.batch).take(TRIAL_BOARDS).count()
        };
        let has_places = sample.batch.rows.iter().any(|row| row.place.is_some());
        if has_places
            || !alone.iter().any(|layout| layout.links.fits_well() && !has_few_links(layout))
        {
            alone.iter_mut().take(MOST_SEARCHED).for_each(|layout| layout.search_keys(sample));
        }
        for layout in &mut alone {
            layout.find_pair(sample, &others);
        }
        alone.retain(|layout| {
            let needed = layout.board.needed_steps;
            let links = [&layout.links, &layout.pairs];
            needed == 0 || links.iter().any(|links| links.fits_well() && links.legal >= needed)
        });
        // A pair has one more step than either of its boards alone.
        tiny_sort::stable::sort_by_key(&mut alone, |layout| layout.next_board.is_none());
        likeliest(alone, Self::score)
    }

    fn new(sample: &Sample, board: Candidate, lanes: &InterleavedGames) -> Self {
        let steps = lanes.steps(sample, &board);
        let forwards = Links::of(steps.iter().map(|(from, to)| (from, to)));
        let backwards = match forwards.fits_well() {
            true => Links::default(),
            false => Links::of(steps.iter().map(|(from, to)| (to, from))),
        };
        let is_newest_first = match sample.options.reading.order {
            Some(order) => order == Order::NewestFirst,
            None => {
                backwards.legal > 2
                    && backwards.fits_well()
                    && backwards.score() > 2 * forwards.score()
            }
        };
        let links = if is_newest_first { backwards } else { forwards };
        Self {
            board,
            next_board: None,
            key: lanes.key.clone(),
            links,
            pairs: Links::default(),
            is_newest_first,
        }
    }

    fn with_key(&self, sample: &Sample, key: GameKey) -> Option<Self> {
        let lanes = InterleavedGames::new(sample, key);
        let rows = || self.board.rows(&sample.batch).take(TRIAL_BOARDS);
        let is_stated = is_nearly_all(
            rows().filter(|&row| lanes.of_row[row] != NO_LANE).count(),
            rows().count(),
        );
        (is_stated || lanes.key.turns > 0).then(|| Self::new(sample, self.board.clone(), &lanes))
    }

    /// Adds each column that is named as an id, unless it cuts real steps.
    fn add_named_ids(&mut self, sample: &Sample) {
        const MOST_IDS: usize = 8;
        let is_id = |&column: &usize| sample.names[column].is(Role::Game, Certainty::Likely);
        for column in
            sample.free_columns().filter(is_id).take(MOST_IDS).filter(|_| !is_key_pinned(sample))
        {
            let mut key = self.key.clone();
            key.ids.push(sample.name(column).clone());
            let is_title =
                sample.batch.values(column).take(1).any(|(_, id)| id.to_string().contains("2048"));
            key.names_games |= sample.names[column].is(Role::Game, Certainty::Sure) && !is_title;
            // An id may cut a chance link between two games.
            let keeps_steps = |finer: &Self| {
                is_nearly_all(
                    self.links.count() - self.links.legal.saturating_sub(finer.links.legal),
                    self.links.count(),
                )
            };
            // In `game: Score is 4`, the word after the label is no id.
            let is_word = sample.is_prose
                && sample
                    .batch
                    .values(column)
                    .take(1)
                    .any(|(_, id)| !id.to_string().contains(|c: char| !c.is_alphabetic()));
            if let Some(finer) =
                self.with_key(sample, key).filter(|finer| keeps_steps(finer) && !is_word)
            {
                *self = finer;
            }
        }
    }

    /// Parallel games may have an id with no telling name, or none at all.
    fn search_keys(&mut self, sample: &Sample) {
        const MOST_COLUMNS: usize = 64;
        /// Fewer steps than this may follow by chance under one of many keys.
        const FEWEST_STEPS: usize = 6;
        let by_turn = |turns| GameKey { turns, ..GameKey::default() };
        let places = sample
            .batch
            .rows
            .iter()
            .filter_map(|row| row.place)
            .max()
            .map(|last| by_turn(last as usize + 1));
        let mut keys = Vec::from_iter(places.clone().filter(|_| self.key.ids.is_empty()));
        if !self.links.fits_well()
            || self.links.count() * 4 < self.board.rows(&sample.batch).take(TRIAL_BOARDS).count()
        {
            let columns = sample
                .free_columns()
                .filter(|column| !self.board.columns.contains(column))
                .take(MOST_COLUMNS);
            keys.extend(columns.map(|column| GameKey {
                ids: [&self.key.ids[..], &[sample.name(column).clone()]].concat(),
                ..self.key.clone()
            }));
            keys.extend(periods(sample, &self.board).map(by_turn));
        }
        let is_proved = |other: &Self| {
            Some(&other.key) == places.as_ref()
                || other.links.fits_well() && other.links.legal >= FEWEST_STEPS
        };
        let others = keys
            .into_iter()
            .filter(|_| !is_key_pinned(sample))
            .filter_map(|key| self.with_key(sample, key));
        if let Some(best) = others.filter(is_proved).min_by_key(|other| Reverse(other.score()))
            && !is_nearly_all(self.score(), best.score())
        {
            *self = best;
        }
    }

    /// Takes the other candidate that holds the board after the move, if there is one.
    fn find_pair(&mut self, sample: &Sample, others: &[Candidate]) {
        let pins = &sample.pins;
        let batch = &sample.batch;
        let own = &self.board;
        let is_next = |column: usize| {
            let name = &sample.names[column];
            pins.next_board
                .map_or(name.is_next() && name.is(Role::Board, Certainty::Sure), |pinned| {
                    pinned == Some(column)
                })
        };
        if sample.options.reading.board_timing == Some(BoardTiming::After) {
            return;
        }
        if is_next(own.columns[0]) {
            let is_before = |&column: &usize| {
                sample.names[column].is(Role::Board, Certainty::Sure) && !is_next(column)
            };
            if let Some(before) = sample
                .free_columns()
                .find(is_before)
                .filter(|_| own.columns.len() == 1 && pins.board.is_none())
            {
                let before = Candidate { columns: vec![before], ..own.clone() };
                self.next_board = Some(std::mem::replace(&mut self.board, before));
            }
            return;
        }
        let boards = Vec::from_iter(
            own.rows(batch)
                .take(TRIAL_BOARDS)
                .filter_map(|row| Some((row, own.board(batch, row)?))),
        );
        let is_alike = |other: &&Candidate| {
            other.coding == own.coding && other.columns.len() == own.columns.len()
        };
        // A name or a pin makes a pair however badly its column fits.
        let named =
            sample.free_columns().filter(|&column| is_next(column) && own.columns.len() == 1);
        let named =
            Vec::from_iter(named.map(|column| Candidate { columns: vec![column], ..own.clone() }));
        let is_apart = |other: &&Candidate| {
            !own.columns.contains(&other.columns[0]) && !other.columns.contains(&own.columns[0])
        };
        let is_allowed = |other: &&Candidate| {
            pins.next_board.is_none_or(|pinned| pinned == Some(other.columns[0]))
        };
        let rated = others
            .iter()
            .filter(is_alike)
            .chain(&named)
            .filter(is_apart)
            .filter(is_allowed)
            .filter_map(|other| {
                let pairs = Vec::from_iter(
                    boards.iter().filter_map(|&(row, from)| Some((from, other.board(batch, row)?))),
                );
                let links = Links::of(pairs.iter().map(|(from, to)| (from, to)));
                let is_named = is_next(other.columns[0]);
                // An afterstate beside a log that is whole without it is one more field.
                let is_afterstate = links.bare_slides * 2 > links.count()
                    && self.links.fits_well()
                    && pins.next_board.is_none();
                let fits = pairs.len() * 2 > boards.len()
                    && links.score() > 0
                    && is_nearly_all(links.score(), self.links.score());
                ((fits || is_named) && !is_afterstate).then_some((links, is_named, other))
            });
        if let Some((links, _, other)) =
            rated.min_by_key(|(links, is_named, _)| Reverse((links.score(), *is_named)))
        {
            self.pairs = links;
            self.next_board = Some(other.clone());
        }
    }

    /// The schema with the boards and the key, and nothing else yet.
    pub(super) fn schema(&self, sample: &mut Sample) -> Schema {
        let mut schema = Schema {
            coding: self.board.coding,
            has_next_board: self.next_board.is_some(),
            joins: sample.joins.clone(),
            key: GameKey {
                is_each_row: self.key.is_each_row || sample.options.reading.transitions,
                ..self.key.clone()
            },
            shows_slides: self.next_board.is_none() && self.links.shows_slides(),
            is_prose: sample.is_prose,
            ..Schema::default()
        };
        for Candidate { columns, .. } in [&self.board].into_iter().chain(&self.next_board) {
            let parts = Vec::from_iter(columns.iter().map(|&column| sample.name(column).clone()));
            let mut name = parts[0].clone();
            if let [first, .., last] = &parts[..] {
                name = format!("{first} to {last}").into();
                sample.batch.join(&name, columns);
                schema.joins.push((name.clone(), parts));
            }
            schema.fields.push(SchemaField {
                shift: Some(0),
                ..SchemaField::new(&name, Scope::Step, Role::Board, Trust::Named)
            });
        }
        schema
    }
}

fn is_key_pinned(sample: &Sample) -> bool {
    let reading = &sample.options.reading;
    !reading.game_field.is_empty() || reading.environments.is_some() || reading.transitions
}

fn pinned_key(sample: &Sample) -> GameKey {
    let ids = || sample.pins.columns_of(Role::Game);
    GameKey {
        ids: ids().map(|column| sample.name(column).clone()).collect(),
        turns: sample.options.reading.environments.map_or(0, usize::from),
        is_each_row: false,
        names_games: ids().any(|column| sample.names[column].is(Role::Game, Certainty::Sure)),
    }
}

/// The first few distances at which the first boards have their successors.
fn periods<'a>(sample: &'a Sample, candidate: &'a Candidate) -> impl Iterator<Item = usize> {
    const FIRST_BOARDS: usize = 8;
    const MOST_ENVIRONMENTS: usize = 1 << 16;
    let rows = candidate.rows(&sample.batch).take(MOST_ENVIRONMENTS + FIRST_BOARDS);
    let boards = Vec::from_iter(rows.filter_map(|row| candidate.board(&sample.batch, row)));
    let all = 1..=boards.len().saturating_sub(FIRST_BOARDS);
    let is_period = move |&period: &usize| {
        let is_broken = |(from, to): &(&Board, &Board)| {
            from != to && check_step(Rules::default(), from, None, to).is_none()
        };
        boards
            .iter()
            .zip(&boards[period..])
            .take(FIRST_BOARDS)
            .filter(is_broken)
            .nth(FIRST_BOARDS / 4)
            .is_none()
    };
    all.filter(is_period).take(4)
}

/// A key, and the lane that it gives each row.
struct InterleavedGames {
    key: GameKey,
    of_row: Vec<u64>,
}

impl InterleavedGames {
    fn new(sample: &Sample, key: GameKey) -> Self {
        let mut of_row = Vec::new();
        lanes(&sample.batch, &key, &mut of_row);
        Self { key, of_row }
    }

    /// Each of a candidate's first boards with the next in its lane, however far on that is.
    fn steps(&self, sample: &Sample, candidate: &Candidate) -> Vec<(Board, Board)> {
        let mut last = HashMap::default();
        let mut steps = Vec::new();
        for (ordinal, row) in candidate.rows(&sample.batch).enumerate() {
            let lane = match self.of_row[row] {
                NO_LANE if self.key.turns > 0 => 1 + (ordinal % self.key.turns) as u64,
                lane => lane,
            };
            let is_trial = ordinal < TRIAL_BOARDS;
            if !is_trial && last.is_empty() {
                break;
            }
            if (is_trial || last.contains_key(&lane))
                && let Some(board) = candidate.board(&sample.batch, row)
            {
                let from = if is_trial { last.insert(lane, board) } else { last.remove(&lane) };
                steps.extend(from.map(|from| (from, board)));
            }
        }
        steps
    }
}
