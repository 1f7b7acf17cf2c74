//! Works out one reading for a log from its first rows.

mod boards;
mod columns;
mod moves;

use std::collections::{HashMap, HashSet};

pub(super) use columns::{Column, End, Mask};
pub(super) use moves::Moves;
use tileproof_core::{Board, Direction, Position, RuleSet, Rules, Size, Tile};

use super::intervals::{Chain, Interval, Lanes, Place, Source};
use super::link::{Link, is_spawn_then_slide, is_young};
use super::names::Words;
use super::rows::{Row, TUTORIAL_PROMPT};
use crate::error::quote;
use crate::{BoardTiming, Cells, ReadOptions};

/// Why a text is not a step log.
pub(super) enum Mismatch {
    NoBoards,
    /// Each board is the one after a slide and before its spawn.
    OnlySlides,
    /// The user named a field that is not there.
    NoField(String),
    Unjoined {
        joined: usize,
        links: usize,
        has_moves: bool,
    },
}

/// The one reading of a log.
pub(super) struct Layout {
    pub chain: Chain,
    pub moves: Option<Moves>,
    pub score: Option<Column>,
    pub reward: Option<Column>,
    pub end: Option<End>,
    pub truncated: Option<String>,
    pub counter: Option<String>,
    pub masks: Vec<Mask>,
    /// The fields of the sample, with the words of those that may sum up a game.
    summary_fields: HashMap<String, Option<Words>>,
    pub has_running_max_tile: bool,
    /// Whether the first game is logged from just after its opening, so that the others may be too.
    pub starts_late: bool,
    set: RuleSet,
    four_percent: Option<u8>,
    pub notes: Vec<String>,
}

/// The intervals of the first rows under some chain.
struct Sample {
    intervals: Vec<Interval>,
    /// The names of the fields, in the order in which they first appear.
    names: Vec<String>,
}

/// Few logs have more fields than this that could mean anything.
const MOST_NAMES: usize = 256;

fn field_names<'a>(fields: impl Iterator<Item = &'a super::rows::Field>) -> Vec<String> {
    let mut seen = HashSet::new();
    fields
        .map(|(name, _)| name)
        .filter(|name| seen.insert(*name))
        .take(MOST_NAMES)
        .map(|name| name.to_string())
        .collect()
}

impl Sample {
    fn new(rows: &[Row], chain: &Chain) -> Self {
        let (mut lanes, mut intervals) = (Lanes::new(chain.clone()), Vec::new());
        rows.iter().for_each(|row| lanes.push(row.clone(), &mut intervals));
        lanes.close(&mut intervals);
        intervals.sort_by_key(|interval| interval.lane);
        // A board's own cells are nothing else.
        let is_cell = |name: &String| {
            [Some(&chain.board), chain.next_board.as_ref()].into_iter().flatten().any(|source| {
                match source.place {
                    Place::Columns(first, size) => {
                        let row = rows.iter().find(|row| source.board(row).is_some());
                        row.is_some_and(|row| {
                            row.fields[first..first + size.area()]
                                .iter()
                                .any(|(own, _)| **own == **name)
                        })
                    }
                    Place::Field(ref own) => source.packing.is_some() && own == name,
                }
            })
        };
        let mut names = field_names(intervals.iter().flat_map(|interval| &interval.fields));
        names.retain(|name| !is_cell(name));
        Self { intervals, names }
    }

    /// The intervals that may hold a step, each with its two boards.
    fn steps(&self) -> impl Iterator<Item = (&Interval, Board, Board)> + Clone {
        let steps = self
            .intervals
            .iter()
            .filter_map(|interval| Some((interval, interval.from?, interval.to?.0)));
        steps.filter(|(interval, from, to)| {
            !(is_restart(from, to) || interval.is_seam && from == to)
        })
    }

    /// The fields to choose from: the one that the user named, none if they said so, or all.
    fn choices(&self, pinned: &Option<String>) -> Result<Vec<&str>, Mismatch> {
        choices(&self.names, pinned)
    }
}

fn choices<'a>(names: &'a [String], pinned: &Option<String>) -> Result<Vec<&'a str>, Mismatch> {
    let names = names.iter().map(String::as_str);
    let Some(pinned) = pinned else { return Ok(names.collect()) };
    let exact = names.clone().find(|name| name.eq_ignore_ascii_case(pinned));
    let nested = || {
        names.clone().find(|name| {
            name.rsplit('.').next().is_some_and(|last| last.eq_ignore_ascii_case(pinned))
        })
    };
    match exact.or_else(nested) {
        Some(name) => Ok(vec![name]),
        None if pinned.eq_ignore_ascii_case("none") => Ok(Vec::new()),
        None => Err(Mismatch::NoField(pinned.clone())),
    }
}

fn is_restart(from: &Board, to: &Board) -> bool {
    is_young(to) && to.tile_sum() < from.tile_sum()
}

pub(super) fn layout(rows: &[Row], options: &ReadOptions) -> Result<Layout, Mismatch> {
    let reading = &options.reading;
    let chain = boards::chain(rows, options)?;
    let timings = match (&chain.next_board, reading.board_timing) {
        (Some(_), _) => vec![BoardTiming::Before],
        (None, Some(pinned)) => vec![pinned],
        (None, None) => vec![BoardTiming::After, BoardTiming::Before],
    };
    let mut readings = Vec::new();
    let upside_down = chain.board.packing.map(|packing| {
        let mut chain = chain.clone();
        chain.sources().for_each(|source| source.packing = Some(packing.reversed()));
        chain
    });
    for (chain, &timing) in
        upside_down.iter().chain([&chain]).flat_map(|chain| std::iter::repeat(chain).zip(&timings))
    {
        let chain = Chain { timing, ..chain.clone() };
        let sample = Sample::new(rows, &chain);
        let (moves, points) = (moves::find(&sample, reading)?, columns::points(&sample, reading)?);
        // Without moves, a record's reward and flags are likelier those of the step to its board.
        let is_usual = moves.is_some() == (timing == BoardTiming::Before);
        let fit = (moves.as_ref().map(|moves| moves.fit), points.fit, is_usual);
        readings.push((fit, (moves, points, chain, sample)));
    }
    let best = readings.into_iter().max_by_key(|(fit, _)| *fit);
    let (_, (moves, points, mut chain, mut sample)) = best.ok_or(Mismatch::NoBoards)?;
    check_joined(
        &sample,
        moves.is_some()
            || sample
                .names
                .iter()
                .any(|name| Words::of(name).is_move() && !Words::of(name).has("moves")),
    )?;
    if moves.as_ref().is_some_and(|moves| moves.is_transposed) {
        chain.sources().for_each(|source| source.is_transposed = true);
        sample = Sample::new(rows, &chain);
    }

    let columns::Points { score, reward, notes, .. } = points;
    let first_board =
        sample.intervals.iter().find_map(|interval| interval.to).map(|(board, _)| board);
    let named = |is: fn(&Words) -> bool| {
        sample.names.iter().filter(move |name| is(&Words::of(name))).cloned()
    };
    let is_counting = |name: &String| {
        let numbers = Vec::from_iter(
            sample.steps().filter_map(|(interval, ..)| interval.values(name).next()?.whole()),
        );
        numbers.windows(2).filter(|pair| pair[0].checked_add(1) == Some(pair[1])).count() * 2
            > numbers.len()
    };
    let is_step = |interval: &Interval| {
        interval
            .from
            .zip(interval.to)
            .is_some_and(|(from, (to, _))| from != to && !is_restart(&from, &to))
    };
    let mid_game = sample
        .intervals
        .windows(3)
        .filter(|three| three.iter().all(|interval| interval.lane == three[0].lane));
    let mid_game = mid_game.filter(|three| {
        is_step(&three[0]) && (is_step(&three[1]) || three[1].is_seam && is_step(&three[2]))
    });
    let mut in_play = field_names(mid_game.flat_map(|three| &three[0].fields));
    in_play.extend([&score, &reward].into_iter().flatten().map(|column| column.name.clone()));
    let summary_fields = sample.names.iter().map(|name| {
        let words = Words::of(name);
        let is_summary =
            !in_play.contains(name) || words.is_final() || words.is_max_tile() && words.has("tile");
        (name.clone(), (is_summary && words.is_claim()).then_some(words))
    });
    let is_tutorial = sample.names.iter().any(|name| name == TUTORIAL_PROMPT)
        || spawns_as_the_tutorial(&sample, first_board);
    let mut layout = Layout {
        end: columns::end(
            &sample,
            reading,
            chain.timing == BoardTiming::Before && chain.next_board.is_none(),
        )?,
        truncated: named(Words::is_truncated).next(),
        counter: named(Words::is_counter).find(is_counting),
        masks: columns::masks(&sample, moves.as_ref()),
        summary_fields: summary_fields.collect(),
        has_running_max_tile: in_play
            .iter()
            .any(|name| Words::of(name).is_max_tile() && !Words::of(name).is_final())
            || sample.steps().count() < 2,
        starts_late: first_board
            .is_some_and(|board| is_young(&board) && board.tiles().count() != 2),
        set: options.rules.unwrap_or(if is_tutorial {
            RuleSet::Tutorial
        } else {
            RuleSet::Classic
        }),
        four_percent: options.four_percent,
        chain,
        moves,
        score,
        reward,
        notes,
    };
    layout.notes.insert(0, layout.description(rows));
    Ok(layout)
}

/// A faulty engine's boards still follow from each other, if badly; shuffled ones do not at all.
fn check_joined(sample: &Sample, has_moves: bool) -> Result<(), Mismatch> {
    let count =
        |link| sample.steps().filter(|(_, from, to)| Link::between(from, to) == link).count();
    let (legal, near, broken) = (count(Link::Legal), count(Link::Near), count(Link::None));
    let spawns_first =
        || sample.steps().filter(|(_, from, to)| is_spawn_then_slide(from, to)).count();
    if near + broken > legal.max(8) && spawns_first() * 10 >= (legal + near + broken) * 9 {
        return Err(Mismatch::OnlySlides);
    }
    // With both boards in each row every row is legal, and only the seams show a shuffle.
    let seams =
        sample.intervals.iter().filter(|interval| interval.is_seam && interval.to.is_some());
    let torn = sample
        .steps()
        .filter(|(interval, ..)| interval.is_seam && interval.fields.is_empty())
        .count();
    let (joined, links) = if torn > 2 && torn * 3 > seams.clone().count() {
        (seams.clone().count() - torn, seams.count())
    } else {
        (legal + near, legal + near + broken)
    };
    let is_joined = match has_moves {
        true => {
            sample.steps().next().is_some()
                && (joined * 3 >= links * 2 || links - joined <= 1 + usize::from(joined > 1))
        }
        // A leaderboard's boards can be alike by chance.
        false => joined * 3 >= links * 2 && (legal * 2 >= links || near >= 8) && links > 0,
    };
    if is_joined { Ok(()) } else { Err(Mismatch::Unjoined { joined, links, has_moves }) }
}

/// One opening 2, and enough spawns in a row's leftmost empty cell that chance is no explanation.
fn spawns_as_the_tutorial(sample: &Sample, first: Option<Board>) -> bool {
    let is_tutorial_step = |(_, from, to): (_, Board, Board)| {
        Direction::ALL.into_iter().any(|direction| {
            let mut position =
                Position::resume(Rules::new(RuleSet::Tutorial, from.size()), from, 0);
            position.slide(direction).is_ok()
                && position.board().spawn_in(&to).is_some_and(|spawn| position.place(spawn).is_ok())
        })
    };
    let steps = sample.steps().count();
    first.is_some_and(|board| board.tile_sum() == Tile::TWO.value())
        && steps >= 10
        && sample.steps().filter(|&step| is_tutorial_step(step)).count() * 10 >= steps * 9
}

impl Layout {
    /// The words of a field that may be a claim about a whole game.
    pub(super) fn summary_field(&self, name: &str) -> Option<Words> {
        let first_seen_later = || Some(Words::of(name)).filter(Words::is_claim);
        self.summary_fields.get(name).cloned().unwrap_or_else(first_seen_later)
    }

    pub(super) fn rules(&self, size: Size) -> Rules {
        let rules = Rules::new(self.set, size);
        self.four_percent
            .and_then(|percent| rules.with_four_percent(percent.into()).ok())
            .unwrap_or(rules)
    }

    /// The reading in words, so that the user can check each guess.
    fn description(&self, rows: &[Row]) -> String {
        let chain = &self.chain;
        let place = |source: &Source| match &source.place {
            Place::Field(name) => quote(name),
            Place::Columns(first, size) => {
                let row = rows.iter().find(|row| source.board(row).is_some());
                let name = |index: usize| quote(row.map_or("", |row| &row.fields[index].0));
                format!("{} to {}", name(*first), name(first + size.area() - 1))
            }
        };
        let timing = match (&chain.next_board, &self.moves, chain.timing) {
            (Some(next), ..) => format!(" before the move and {} after it", place(next)),
            (None, None, _) => String::new(),
            (None, _, BoardTiming::Before) => " before the move".into(),
            (None, ..) => " after the move".into(),
        };
        let cells = if chain.board.cells == Cells::Values { "values" } else { "exponents" };
        let packing = chain.board.packing.map_or("", |packing| packing.description());
        let by_columns = if chain.board.is_transposed { ", column by column" } else { "" };
        let field = |role: &str, name: &str| format!("{role} {}", quote(name));
        let parts = [
            Some(format!("board {}{timing}, as {cells}{packing}{by_columns}", place(&chain.board))),
            Some(self.moves.as_ref().map_or("moves from the boards".into(), Moves::description)),
            self.score.as_ref().map(|column| field("score", &column.name)),
            self.reward.as_ref().map(|column| field("reward", &column.name)),
            self.end.as_ref().map(|end| field("done", &end.column.name)),
            (chain.key.turns > 0).then(|| format!("{} games in turn", chain.key.turns)),
        ];
        let masks = self.masks.iter().map(|mask| field("legal moves", &mask.column.name));
        let games = chain.key.fields.iter().map(|name| field("game", name));
        format!(
            "read as a step log: {}",
            Vec::from_iter(parts.into_iter().flatten().chain(masks).chain(games)).join("; ")
        )
    }
}
