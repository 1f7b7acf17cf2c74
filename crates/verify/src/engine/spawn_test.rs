//! Whether a live engine's spawns have the values and cells that chance gives.
//!
//! Each tally counts one event over requests that were fixed in advance. A fair engine's answers to
//! those are independent, so Chernoff's bound holds.

use std::collections::BTreeMap;

use tileproof_core::{Board, Cell, Direction, Rules, Spawn, SpawnCell, Tile};

use super::protocol::Trial;
use crate::fairness::tally::Tally;
use crate::{Code, Problem};

/// The share of runs in which a fair engine is called unfair.
const FALSE_ALARMS: f64 = 1e-6;
/// A board with at most this many places for the new tile is crowded.
const CROWDED: usize = 4;

/// A wrong slide and its spawn can look like the right slide and another spawn. For each wrong
/// answer, the tests allow for this many such lookalikes among the right ones.
const LOOKALIKES: f64 = 0.1;

/// Spawns that are tallied on their own, since a fault may show only there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sample {
    Moves,
    Going(Direction),
    Crowded,
    Merges,
    Openings,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum SpawnEvent {
    Four,
    FourAt(Cell),
    TwoFours,
    At(Cell),
    /// The tile lands on a class of cell, which these words name.
    InClass(&'static str),
    /// Both opening tiles are in one "row" or "column".
    InOneLine(&'static str),
}

pub(super) struct SpawnTest {
    rules: Rules,
    /// Each event's number of trials, and its tally.
    tallies: BTreeMap<(Sample, SpawnEvent), (f64, Tally)>,
    wrong_moves: usize,
}

impl SpawnTest {
    pub(super) fn new(rules: Rules) -> Self {
        Self { rules, tallies: BTreeMap::new(), wrong_moves: 0 }
    }

    fn count(&mut self, sample: Sample, event: SpawnEvent, happened: bool, chance: f64) {
        // A certain outcome says nothing, and would only blunt the test.
        if (1e-9..1.0 - 1e-9).contains(&chance) {
            let (trials, tally) = self.tallies.entry((sample, event)).or_default();
            *trials += 1.0;
            tally.count(happened, chance);
        }
    }

    /// Counts a legal opening.
    pub(super) fn add_opening(&mut self, board: &Board) {
        let size = board.size();
        let tiles = Vec::from_iter(board.tiles());
        let four_chance = self.rules.four_chance();
        let mut count =
            |event, happened, chance| self.count(Sample::Openings, event, happened, chance);
        for cell in size.cells() {
            let chance = tiles.len() as f64 / size.area() as f64;
            count(SpawnEvent::At(cell), board.get(cell).is_some(), chance);
        }
        for found in &tiles {
            count(SpawnEvent::Four, found.tile == Tile::FOUR, four_chance);
        }
        if let [a, b] = tiles[..] {
            let are_fours = a.tile == Tile::FOUR && b.tile == Tile::FOUR;
            count(SpawnEvent::TwoFours, are_fours, four_chance.powi(2));
            let chance = |line: usize| (line - 1) as f64 / (size.area() - 1) as f64;
            count(SpawnEvent::InOneLine("row"), a.cell.row == b.cell.row, chance(size.cols()));
            count(SpawnEvent::InOneLine("column"), a.cell.col == b.cell.col, chance(size.rows()));
        }
    }

    /// Counts the board that a legal move left.
    pub(super) fn add_move(&mut self, trial: &Trial, after: &Board) {
        let size = after.size();
        let slide = trial.board.slide(trial.direction);
        let Some(Spawn { cell: landed, tile }) = slide.board.spawn_in(after) else { return };
        let is_four = tile == Tile::FOUR;
        let four_chance = self.rules.four_chance();
        self.count(Sample::Moves, SpawnEvent::FourAt(landed), is_four, four_chance);

        let mut classes = BTreeMap::<_, (bool, f64)>::new();
        for place in self.rules.spawn_cells(&slide.board) {
            let cell = size.cell(place.index);
            self.count(Sample::Moves, SpawnEvent::At(cell), cell == landed, place.chance);
            for class in classes_of(place, &trial.board, &slide.board) {
                let (happened, chance) = classes.entry(class).or_default();
                *happened |= cell == landed;
                *chance += place.chance;
            }
        }
        let samples = [
            Some(Sample::Moves),
            Some(Sample::Going(trial.direction)),
            (slide.board.empty_cells().count() <= CROWDED).then_some(Sample::Crowded),
            (slide.merges > 0).then_some(Sample::Merges),
        ];
        for sample in samples.into_iter().flatten() {
            self.count(sample, SpawnEvent::Four, is_four, four_chance);
            for (&class, &(happened, chance)) in &classes {
                self.count(sample, SpawnEvent::InClass(class), happened, chance);
            }
        }
    }

    /// Counts a move whose board was wrong.
    pub(super) fn add_wrong_move(&mut self) {
        self.wrong_moves += 1;
    }

    /// How unlikely a count is, once it is moved toward its mean by the number of lookalikes.
    fn surprise(&self, key: &(Sample, SpawnEvent)) -> f64 {
        let (trials, tally) = self.tallies[key];
        let doubt =
            if key.0 == Sample::Openings { 0.0 } else { LOOKALIKES * self.wrong_moves as f64 };
        let seen = tally.due.clamp(tally.seen - doubt, tally.seen + doubt);
        Tally { seen, ..tally }.surprise(trials)
    }

    /// The clearest departure in values, and the clearest in cells.
    pub(super) fn problems(&self) -> Vec<Problem> {
        // Each tally is tested on both sides.
        let threshold = (2.0 * self.tallies.len() as f64 / FALSE_ALARMS).ln();
        let unfair =
            Vec::from_iter(self.tallies.keys().filter(|key| self.surprise(key) > threshold));
        let clearest = |code| {
            let of_code = unfair.iter().filter(|(_, event)| event.code() == code);
            let &&key = of_code.max_by(|a, b| self.surprise(a).total_cmp(&self.surprise(b)))?;
            let mut message = describe(key, self.tallies[&key]);
            for &key in unfair.iter().filter(|_| code == Code::SpawnCellBias) {
                if let (Sample::Moves, SpawnEvent::At(cell)) = key
                    && self.tallies[key].1.seen == 0.0
                {
                    message += &format!("; {cell} never gets a tile");
                }
            }
            Some(Problem::new(code, message))
        };
        [Code::FourRateMismatch, Code::SpawnCellBias].into_iter().filter_map(clearest).collect()
    }
}

/// The classes that `place` belongs to, where a move slid the tiles from `before` to `slid`.
fn classes_of(
    place: SpawnCell,
    before: &Board,
    slid: &Board,
) -> impl Iterator<Item = &'static str> {
    let cell = slid.size().cell(place.index);
    let has_tile = |row, col| slid.get(Cell { row, col }).is_some();
    let of_a_move = [
        ("a cell that the move emptied", before.get(cell).is_some()),
        ("a cell right of a tile", has_tile(cell.row, cell.col.wrapping_sub(1))),
        ("a cell below a tile", has_tile(cell.row.wrapping_sub(1), cell.col)),
    ];
    let of_any_board = (0..).zip(SpawnCell::CLASSES);
    let of_any_board = of_any_board.map(move |(bit, class)| (class, place.classes >> bit & 1 == 1));
    of_any_board.chain(of_a_move).filter_map(|(class, is_member)| is_member.then_some(class))
}

impl SpawnEvent {
    fn code(self) -> Code {
        match self {
            Self::Four | Self::FourAt(_) | Self::TwoFours => Code::FourRateMismatch,
            Self::At(_) | Self::InClass(_) | Self::InOneLine(_) => Code::SpawnCellBias,
        }
    }
}

fn describe((sample, event): (Sample, SpawnEvent), (trials, tally): (f64, Tally)) -> String {
    let subject = match (sample, event) {
        (Sample::Openings, SpawnEvent::Four) => "opening tiles".into(),
        (Sample::Openings, _) => "openings".into(),
        (_, SpawnEvent::FourAt(cell)) => format!("spawns at {cell}"),
        (_, SpawnEvent::At(_)) => "spawns that could".into(),
        (Sample::Moves, _) => "spawns".into(),
        (Sample::Going(direction), _) => format!("spawns after {direction}"),
        (Sample::Crowded, _) => "spawns on a crowded board".into(),
        (Sample::Merges, _) => "spawns after a merge".into(),
    };
    let outcome = match event {
        SpawnEvent::Four | SpawnEvent::FourAt(_) => "are 4s".into(),
        SpawnEvent::TwoFours => "have two 4s".into(),
        SpawnEvent::At(cell) if sample == Sample::Openings => format!("have a tile at {cell}"),
        SpawnEvent::At(cell) => format!("land at {cell}"),
        SpawnEvent::InClass(class) => format!("land on {class}"),
        SpawnEvent::InOneLine(line) => format!("have both tiles in one {line}"),
    };
    let is_rate = (sample, event) == (Sample::Moves, SpawnEvent::Four);
    let hint = if is_rate { "; --four-percent states another rate" } else { "" };
    let [share, fair] = [tally.seen, tally.due].map(|count| 100.0 * count / trials);
    format!(
        "{} of {trials} {subject} {outcome} ({share:.1}%), where chance gives {fair:.1}%{hint}",
        tally.seen
    )
}
