//! Whether chance gives the spawns that a log states, in one game and over a run.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use serde::{Deserialize, Serialize};
use tileproof_core::Tile;

use crate::fairness::SpawnTally;
use crate::four_rate::FourCount;
use crate::outcome::Outcome;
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

    /// What chance does not give. Each message starts with `scope`.
    fn problems(&self, scope: &str, level: f64) -> Vec<Problem> {
        let rate = self.fours.contradiction(self.cells.rules().four_percent(), level);
        let bias = self.cells.cell_bias_below(level).map(|bias| {
            let (class, got, due) = (bias.class, bias.percent, bias.expected_percent);
            format!("{class} got {got:.1}% of the spawns, where chance gives {due:.1}%")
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
}

impl GameSpawns {
    /// Unless the log `lists_opening`, its first tiles are left out, since many engines open with 2s alone.
    pub(crate) fn of(history: &History, outcome: &Outcome, lists_opening: bool) -> Self {
        /// Two games with as many spawns in common had one seed, or are one game.
        const TELLING_MOVES: usize = 24;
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
        let mut fours = FourCount { fours: outcome.fours, spawns: outcome.spawns };
        if !lists_opening && !outcome.partial {
            for opening in history.opening().tiles() {
                fours.spawns = fours.spawns.saturating_sub(1);
                fours.fours = fours.fours.saturating_sub((opening.tile == Tile::FOUR).into());
            }
        }
        Self { counts: SpawnCounts { fours, cells: SpawnTally::of(history) }, start, only_move }
    }

    pub(crate) fn only_move(&self) -> Option<u64> {
        self.only_move
    }

    pub(crate) fn problems(&self) -> Vec<Problem> {
        self.counts.problems("", GAME_LEVEL)
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

/// The logged spawns of a run. A game that is there twice counts once, or its luck would count double.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct RunSpawns {
    /// One for each set of rules.
    short: Vec<SpawnCounts>,
    /// The games with the lowest hashes, which are a fair sample of the distinct ones.
    sampled: BTreeMap<u64, SpawnCounts>,
}

const MOST_SAMPLED: usize = 8192;

impl RunSpawns {
    pub(crate) fn add(&mut self, game: &GameSpawns) {
        self.count(game.start, &game.counts);
    }

    fn count(&mut self, start: Option<u64>, counts: &SpawnCounts) {
        let Some(start) = start else { return add_by_rules(&mut self.short, counts) };
        self.sampled.entry(start).or_insert_with(|| counts.clone());
        if self.sampled.len() > MOST_SAMPLED {
            self.sampled.pop_last();
        }
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        for counts in &other.short {
            self.count(None, counts);
        }
        for (&start, counts) in &other.sampled {
            self.count(Some(start), counts);
        }
    }

    pub(crate) fn problems(&self) -> Vec<Problem> {
        let mut all = self.short.clone();
        for counts in self.sampled.values() {
            add_by_rules(&mut all, counts);
        }
        all.sort_by_key(|counts| counts.cells.rules());
        all.iter().flat_map(|counts| counts.problems("over all games, ", RUN_LEVEL)).collect()
    }
}

fn add_by_rules(totals: &mut Vec<SpawnCounts>, counts: &SpawnCounts) {
    match totals.iter_mut().find(|total| total.cells.rules() == counts.cells.rules()) {
        Some(total) => total.add(counts),
        None => totals.push(counts.clone()),
    }
}
