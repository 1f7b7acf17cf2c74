//! Whether spawns have the values and cells that chance gives.
//!
//! Each tally counts one event over requests that were fixed in advance, so that a fair engine's
//! answers are independent, and Chernoff's bound holds.

use std::collections::BTreeMap;

use tileproof_core::{Board, Cell, Direction, RuleSet, Rules, Spawn, Tile};

use super::protocol::Trial;
use crate::{Code, Problem};

/// The share of runs in which a fair engine is called unfair.
const FALSE_ALARMS: f64 = 1e-6;

/// Spawns that are tallied on their own, since a fault may show only there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Among {
    Moves,
    Going(Direction),
    Crowded,
    Merges,
    Openings,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    Four,
    FourAt(Cell),
    TwoFours,
    At(Cell),
    /// A kind of cell, in words that follow "land".
    Lands(&'static str),
}

#[derive(Default)]
struct Tally {
    chances: f64,
    seen: f64,
    due: f64,
}

pub(super) struct Fairness {
    rules: Rules,
    tallies: BTreeMap<(Among, Event), Tally>,
}

/// The empty cells of a board after its slide.
struct Gaps<'a> {
    before: &'a Board,
    slid: &'a Board,
    cells: Vec<Cell>,
}

/// The kinds of cell that careless ways to pick one favour, by their place among the empty cells.
type Kind = (&'static str, fn(&Gaps, usize) -> bool);
const KINDS: [Kind; 10] = [
    ("on the first empty cell", |_, place| place == 0),
    ("on the last empty cell", |gaps, place| place + 1 == gaps.cells.len()),
    ("in the first half of the empty cells", |gaps, place| 2 * place + 1 < gaps.cells.len()),
    ("on the leftmost empty cell of a row", |gaps, at| {
        gaps.has_none(at, |it, o| o.row == it.row && o < it)
    }),
    ("on the rightmost empty cell of a row", |gaps, at| {
        gaps.has_none(at, |it, o| o.row == it.row && o > it)
    }),
    ("on the top empty cell of a column", |gaps, at| {
        gaps.has_none(at, |it, o| o.col == it.col && o < it)
    }),
    ("on the bottom empty cell of a column", |gaps, at| {
        gaps.has_none(at, |it, o| o.col == it.col && o > it)
    }),
    ("on a cell that the move emptied", |gaps, place| gaps.before.get(gaps.cells[place]).is_some()),
    ("right of a tile", |gaps, place| {
        let Cell { row, col } = gaps.cells[place];
        col > 0 && gaps.slid.get(Cell { row, col: col - 1 }).is_some()
    }),
    ("below a tile", |gaps, place| {
        let Cell { row, col } = gaps.cells[place];
        row > 0 && gaps.slid.get(Cell { row: row - 1, col }).is_some()
    }),
];

impl Gaps<'_> {
    fn has_none(&self, place: usize, fits: impl Fn(Cell, Cell) -> bool) -> bool {
        !self.cells.iter().any(|&other| fits(self.cells[place], other))
    }

    fn chance(&self, rules: Rules, place: usize) -> f64 {
        let cell = self.cells[place];
        let in_row = || self.cells.iter().filter(|other| other.row == cell.row);
        let draws = match rules.set() {
            RuleSet::Tutorial if in_row().next() == Some(&cell) => in_row().count(),
            RuleSet::Tutorial => 0,
            _ => 1,
        };
        draws as f64 / self.cells.len() as f64
    }
}

impl Fairness {
    pub(super) fn new(rules: Rules) -> Self {
        Self { rules, tallies: BTreeMap::new() }
    }

    fn count(&mut self, among: Among, event: Event, happened: bool, chance: f64) {
        // A certain outcome says nothing, and would only blunt the test.
        if (1e-9..1.0 - 1e-9).contains(&chance) {
            let tally = self.tallies.entry((among, event)).or_default();
            tally.chances += 1.0;
            tally.seen += f64::from(happened);
            tally.due += chance;
        }
    }

    fn four_chance(&self) -> f64 {
        f64::from(self.rules.four_percent()) / 100.0
    }

    /// Takes a legal opening.
    pub(super) fn add_opening(&mut self, board: &Board) {
        let (size, tiles) = (board.size(), Vec::from_iter(board.tiles()));
        for cell in size.cells() {
            let chance = tiles.len() as f64 / size.area() as f64;
            self.count(Among::Openings, Event::At(cell), board.get(cell).is_some(), chance);
        }
        for found in &tiles {
            self.count(Among::Openings, Event::Four, found.tile == Tile::FOUR, self.four_chance());
        }
        if let [a, b] = tiles[..] {
            let are_fours = a.tile == Tile::FOUR && b.tile == Tile::FOUR;
            self.count(Among::Openings, Event::TwoFours, are_fours, self.four_chance().powi(2));
            for (words, happened, line) in [
                ("in one row", a.cell.row == b.cell.row, size.cols()),
                ("in one column", a.cell.col == b.cell.col, size.rows()),
            ] {
                let chance = (line - 1) as f64 / (size.area() - 1) as f64;
                self.count(Among::Openings, Event::Lands(words), happened, chance);
            }
        }
    }

    /// Takes the board that a legal move left.
    pub(super) fn add_move(&mut self, trial: &Trial, after: &Board) {
        const CROWDED: usize = 4;
        let slide = trial.board.slide(trial.direction);
        let Some(Spawn { cell, tile }) = slide.board.spawn_in(after) else { return };
        let cells = slide.board.empty_cells().collect();
        let gaps = Gaps { before: &trial.board, slid: &slide.board, cells };
        let chances = Vec::from_iter((0..gaps.cells.len()).map(|at| gaps.chance(self.rules, at)));
        for (&gap, &chance) in gaps.cells.iter().zip(&chances) {
            self.count(Among::Moves, Event::At(gap), gap == cell, chance);
        }
        self.count(Among::Moves, Event::FourAt(cell), tile == Tile::FOUR, self.four_chance());
        let kinds = KINDS.map(|(words, is_kind)| {
            let places = Vec::from_iter((0..chances.len()).filter(|&place| is_kind(&gaps, place)));
            let happened = places.iter().any(|&place| gaps.cells[place] == cell);
            (Event::Lands(words), happened, places.iter().map(|&place| chances[place]).sum())
        });
        let groups = [
            Some(Among::Moves),
            Some(Among::Going(trial.direction)),
            (gaps.cells.len() <= CROWDED).then_some(Among::Crowded),
            (slide.merges > 0).then_some(Among::Merges),
        ];
        for among in groups.into_iter().flatten() {
            self.count(among, Event::Four, tile == Tile::FOUR, self.four_chance());
            for (event, happened, chance) in kinds {
                self.count(among, event, happened, chance);
            }
        }
    }

    /// The clearest departure in values, and the clearest in cells.
    pub(super) fn problems(&self) -> Vec<Problem> {
        // Each tally is tested on both sides.
        let threshold = (2.0 * self.tallies.len() as f64 / FALSE_ALARMS).ln();
        let clearest = |code| {
            let tallies = self.tallies.iter().filter(|((_, event), _)| event.code() == code);
            let (&(among, event), tally) =
                tallies.max_by(|a, b| a.1.surprise().total_cmp(&b.1.surprise()))?;
            (tally.surprise() > threshold).then(|| Problem::new(code, tally.told(among, event)))
        };
        [Code::FourRateMismatch, Code::SpawnCellBias].into_iter().filter_map(clearest).collect()
    }
}

impl Event {
    fn code(self) -> Code {
        match self {
            Self::Four | Self::FourAt(_) | Self::TwoFours => Code::FourRateMismatch,
            Self::At(_) | Self::Lands(_) => Code::SpawnCellBias,
        }
    }
}

impl Tally {
    /// Minus the logarithm of the bound on so large a departure.
    fn surprise(&self) -> f64 {
        let part = |seen: f64, due: f64| if seen > 0.0 { seen * (seen / due).ln() } else { 0.0 };
        part(self.seen, self.due) + part(self.chances - self.seen, self.chances - self.due)
    }

    fn told(&self, among: Among, event: Event) -> String {
        let subject = match (among, event) {
            (Among::Openings, Event::Four) => "opening tiles".into(),
            (Among::Openings, _) => "openings".into(),
            (_, Event::FourAt(cell)) => format!("spawns at {cell}"),
            (_, Event::At(_)) => "spawns that could".into(),
            (Among::Moves, _) => "spawns".into(),
            (Among::Going(direction), _) => format!("spawns after {direction}"),
            (Among::Crowded, _) => "spawns on a crowded board".into(),
            (Among::Merges, _) => "spawns after a merge".into(),
        };
        let (deed, hint) = match (among, event) {
            (Among::Moves, Event::Four) => {
                ("are 4s".into(), "; --four-percent states another rate")
            }
            (_, Event::Four | Event::FourAt(_)) => ("are 4s".into(), ""),
            (_, Event::TwoFours) => ("have two 4s".into(), ""),
            (Among::Openings, Event::At(cell)) => (format!("have a tile at {cell}"), ""),
            (Among::Openings, Event::Lands(words)) => (format!("have both tiles {words}"), ""),
            (_, Event::At(cell)) => (format!("land at {cell}"), ""),
            (_, Event::Lands(words)) => (format!("land {words}"), ""),
        };
        let Self { chances, seen, due } = *self;
        let [share, fair] = [seen, due].map(|count| 100.0 * count / chances);
        format!(
            "{seen} of {chances} {subject} {deed} ({share:.1}%), where chance gives {fair:.1}%{hint}"
        )
    }
}
