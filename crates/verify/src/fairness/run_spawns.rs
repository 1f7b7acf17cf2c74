//! Whether chance gives the spawns that a log states, in one game and over a run.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use serde::{Deserialize, Serialize};
use tileproof_core::Tile;

use super::{FourCount, SpawnTally};
use crate::game_end::GameEnd;
use crate::{Code, History, Problem};

/// The chance with which a fair run fails each of its two tests, and a fair game each of its own two.
/// Together they come to 1e-9 in a run of 250,000 games.
const RUN_LEVEL: f64 = 2.5e-10;
const GAME_LEVEL: f64 = 1e-15;

/// The spawns of some games under one set of rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SpawnCounts {
    fours: FourCount,
    cells: SpawnTally,
}

impl SpawnCounts {
    fn add(&mut self, more: &Self) {
        self.fours.add(more.fours);
        self.cells.add(&more.cells);
    }

    /// What chance does not give. Each message starts with `scope`. `is_legal` says that nothing
    /// else is wrong.
    fn problems(&self, scope: &str, level: f64, is_legal: bool) -> Vec<Problem> {
        let rate = self.fours.contradiction(self.cells.rules(), level);
        let bias = self.cells.cell_bias_below(level).map(|bias| {
            let class = bias.class;
            let got = bias.percent;
            let due = bias.expected_percent;
            format!("{class} got {got:.1}% of the spawns, where chance gives {due:.1}%")
        });
        let rate = rate.map(|rate| {
            if is_legal && bias.is_none() {
                format!("every move is legal, but {rate}")
            } else {
                rate
            }
        });
        let found = [(Code::FourRateMismatch, rate), (Code::SpawnCellBias, bias)].into_iter();
        found
            .filter_map(|(code, found)| Some(Problem::new(code, format_args!("{scope}{}", found?))))
            .collect()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GameSpawns {
    counts: SpawnCounts,
    /// A hash of how the game begins; none if it is so short that others may match it by chance.
    start: Option<u64>,
    /// A hash of the board and the move, if there is only one.
    only_move: Option<u64>,
    /// None unless the log has the game's opening of two tiles.
    opening: Option<Opening>,
}

/// What games with one seed have in common, whatever their moves.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Opening {
    /// A hash of the first board, and one of that and of which of the first spawns are 4s.
    board: u64,
    with_fours: u64,
    /// The 4s among the later spawns.
    later_fours: FourCount,
}

/// Two games with as many spawns in common had one seed, or are one game.
const TELLING_MOVES: usize = 24;

impl GameSpawns {
    /// Unless the log `lists_opening`, its first tiles are left out, since many engines open with
    /// 2s alone.
    pub(crate) fn of(history: &History, outcome: &GameEnd, lists_opening: bool) -> Self {
        let start = history.played.get(..TELLING_MOVES).map(|moves| {
            let spawns: [u8; TELLING_MOVES] = std::array::from_fn(|at| {
                let spawn = moves[at].spawn;
                spawn.map_or(0, |spawn| {
                    spawn.tile.exponent() << 6 | spawn.cell.row << 3 | spawn.cell.col
                })
            });
            hash((history.opening().exponents(), spawns))
        });
        let only_move = match &history.played[..] {
            [only] => Some(hash((history.opening().exponents(), only.direction))),
            _ => None,
        };
        let all_fours = FourCount { fours: outcome.fours, spawns: outcome.spawns };
        let mut later_fours = all_fours;
        for opening in history.opening().tiles().filter(|_| !outcome.partial) {
            later_fours.spawns = later_fours.spawns.saturating_sub(1);
            later_fours.fours =
                later_fours.fours.saturating_sub((opening.tile == Tile::FOUR).into());
        }
        let opening = (!outcome.partial && only_move.is_none() && history.rules().is_classic())
            .then(|| {
                let spawns =
                    history.played.iter().take(TELLING_MOVES).filter_map(|played| played.spawn);
                let fours = spawns
                    .fold(0_u64, |bits, spawn| bits << 1 | u64::from(spawn.tile == Tile::FOUR));
                let board = hash((history.rules(), history.opening().exponents()));
                Opening { board, with_fours: board ^ fours, later_fours }
            });
        let fours = if lists_opening { all_fours } else { later_fours };
        Self {
            counts: SpawnCounts { fours, cells: SpawnTally::of(history) },
            start,
            only_move,
            opening,
        }
    }

    pub(crate) fn only_move(&self) -> Option<u64> {
        self.only_move
    }

    pub(crate) fn problems(&self, is_legal: bool) -> Vec<Problem> {
        self.counts.problems("", GAME_LEVEL, is_legal)
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

/// The logged spawns of a run. A game that is there twice counts once, or its luck would count double.
/// So do games that share a seed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct RunSpawns {
    /// One for each set of rules.
    short: Vec<SpawnCounts>,
    /// The games with the lowest hashes, which are a fair sample of the distinct ones. Each comes
    /// with its [`Opening::with_fours`].
    sampled: BTreeMap<u64, (Option<u64>, SpawnCounts)>,
    /// The number of games with each opening, and the first of them.
    by_opening: BTreeMap<u64, (u64, SpawnCounts)>,
}

const MOST_SAMPLED: usize = 8192;

impl RunSpawns {
    pub(crate) fn add(&mut self, game: &GameSpawns) {
        match game.start {
            Some(start) => {
                self.sample(start, game.opening.map(|opening| opening.with_fours), &game.counts)
            }
            None => add_by_rules(&mut self.short, &game.counts),
        }
        if let Some(Opening { board, later_fours: fours, .. }) = game.opening {
            self.count_opening(board, 1, || SpawnCounts { fours, ..game.counts.clone() });
        }
    }

    fn sample(&mut self, start: u64, with_fours: Option<u64>, counts: &SpawnCounts) {
        if self.sampled.len() < MOST_SAMPLED
            || self.sampled.last_key_value().is_some_and(|(&last, _)| start < last)
        {
            self.sampled.entry(start).or_insert_with(|| (with_fours, counts.clone()));
        }
        if self.sampled.len() > MOST_SAMPLED {
            self.sampled.pop_last();
        }
    }

    fn count_opening(&mut self, board: u64, games: u64, counts: impl FnOnce() -> SpawnCounts) {
        self.by_opening.entry(board).or_insert_with(|| (0, counts())).0 += games;
        if self.by_opening.len() > MOST_SAMPLED {
            self.by_opening.pop_last();
        }
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        for counts in &other.short {
            add_by_rules(&mut self.short, counts);
        }
        for (&start, (with_fours, counts)) in &other.sampled {
            self.sample(start, *with_fours, counts);
        }
        for (&board, (games, counts)) in &other.by_opening {
            self.count_opening(board, *games, || counts.clone());
        }
    }

    /// Whether games begin alike far more often than chance gives.
    pub(crate) fn has_repeated_seed(&self) -> bool {
        let mut of_opening = 0.0_f64;
        let mut of_fours = 0.0_f64;
        for rules in self.by_opening.values().map(|(_, counts)| counts.cells.rules()) {
            // Two openings are alike most often if the engine opens with 2s alone.
            let area = rules.size().area() as f64;
            let rate = rules.four_chance();
            of_opening = of_opening.max(2.0 / (area * (area - 1.0)));
            of_fours = of_fours.max((1.0 - 2.0 * rate * (1.0 - rate)).powi(TELLING_MOVES as i32));
        }
        let mut with_fours = BTreeMap::<u64, u64>::new();
        for &start in self.sampled.values().filter_map(|(start, _)| start.as_ref()) {
            *with_fours.entry(start).or_default() += 1;
        }
        are_too_alike(&mut self.by_opening.values().map(|&(games, _)| games), of_opening)
            || are_too_alike(&mut with_fours.into_values(), of_opening * of_fours)
    }

    pub(crate) fn problems(&self, is_legal: bool) -> Vec<Problem> {
        let mut all = Vec::new();
        if self.has_repeated_seed() {
            self.by_opening.values().for_each(|(_, counts)| add_by_rules(&mut all, counts));
        } else {
            all.clone_from(&self.short);
            self.sampled.values().for_each(|(_, counts)| add_by_rules(&mut all, counts));
        }
        tiny_sort::stable::sort_by_key(&mut all, |counts| counts.cells.rules());
        all.iter()
            .flat_map(|counts| counts.problems("over all games, ", RUN_LEVEL, is_legal))
            .collect()
    }
}

/// Whether groups of these sizes hold far more pairs than there are if any two games are alike by
/// `chance`.
fn are_too_alike(groups: &mut dyn Iterator<Item = u64>, chance: f64) -> bool {
    const TIMES_CHANCE: f64 = 3.0;
    /// Four games that are alike make six pairs.
    const MOST_PAIRS_BY_LUCK: f64 = 5.5;
    let pairs = |games: u64| games as f64 * (games as f64 - 1.0) / 2.0;
    let (games, alike) =
        groups.fold((0, 0.0), |(all, alike), games| (all + games, alike + pairs(games)));
    alike > TIMES_CHANCE * chance * pairs(games) + MOST_PAIRS_BY_LUCK
}

fn add_by_rules(totals: &mut Vec<SpawnCounts>, counts: &SpawnCounts) {
    match totals.iter_mut().find(|total| total.cells.rules() == counts.cells.rules()) {
        Some(total) => total.add(counts),
        None => totals.push(counts.clone()),
    }
}
