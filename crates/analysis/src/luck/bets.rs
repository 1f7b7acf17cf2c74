//! The bets. Each gives every possible spawn a factor, and the factors' mean under the rules is 1.
//!
//! Any such bet keeps the guarantee. The choice of bets only decides what is caught.

use tileproof_core::{Bitboard, Board, Rules, Spawn, SpawnCell, Tile};
use tileproof_verify::fairness::FOUR_ODDS;

use crate::exact::Solution;

use crate::grid::{self, SearchBoard};
use crate::risk::risk;

/// The families, in order: fours, cells, risk, value, value on crowded boards, and rank by the
/// lines and corner heuristics. Last come the bets on exact values, which need a solution.
pub(super) const FAMILIES: usize = 8;
pub(super) const FOURS: usize = 0;
pub(super) const CELLS: usize = 1;
pub(super) const RISK: usize = 2;
pub(super) const EXACT: usize = 7;

/// A number for each bet of a family.
pub(super) type Family = [f64; 6];
/// A number for each bet.
pub(super) type PerBet = [Family; FAMILIES];

const NO_BET: Family = [1.0; 6];

/// How many spawns' worth of doubt a cells bet starts with.
const CELL_PRIORS: [f64; 2] = [2.0, 30.0];
const RISK_STAKES: Family = [0.2, 0.4, 0.6, 0.8, 0.95, 1.0];
const RANK_STAKES: Family = [0.03, 0.06, 0.12, 0.25, 0.5, 0.9];
/// The powers to which each exact bet raises a spawn's value, and its chance of surviving.
const EXACT_POWERS: [(f64, f64); 6] =
    [(0.2, 0.5), (0.25, 0.75), (0.45, 1.1), (0.6, 0.4), (0.9, 0.1), (1.2, 0.0)];
/// The share of the mean that the exact bets add to both, so that no one spawn ruins them.
const EXACT_FLOOR: f64 = 0.02;
/// The moves that the risk bets look ahead.
const RISK_HORIZON: usize = 3;
/// The value bets count a spawn as at most this much worse than the best one.
const VALUE_RANGE: f32 = 4000.0;
/// By the corner heuristic, a spawn counts as at most this much worse than the best one. One of its
/// points is worth `CORNER_POINT` points of the lines heuristic.
const CORNER_RANGE: f32 = 8.0;
const CORNER_POINT: f32 = 20.0;
/// A move that looks this much worse than another doubles the value bets' sharpness.
const TELLING_REGRET: f32 = 200.0;
const CROWDED: usize = 3;
/// What the lines heuristic makes of a lost game.
const LOST: f32 = -100_000.0;
/// With more places than this, which takes a board above 4x4, one spawn hardly matters and is
/// costly to judge.
const MOST_JUDGED_PLACES: usize = 16;
/// The classes of cell are 64 cells, then 16 combinations of edges, then 4 quarters.
const FIRST_EDGES: usize = 64;
const FIRST_QUARTER: usize = FIRST_EDGES + 16;
const CLASSES: usize = FIRST_QUARTER + 4;

/// A spawn that could come, and what the heuristics make of it.
#[derive(Clone, Copy, Debug)]
struct PossibleSpawn {
    place: SpawnCell,
    tile: Tile,
    chance: f64,
    risk: f64,
    /// The best next slide's value to the lines heuristic and to the corner heuristic.
    values: [f32; 2],
    /// What the exact bets stake on it, in proportion.
    exact: Family,
}

/// The bets on one game's next spawn.
#[derive(Clone, Debug)]
pub(super) struct Bets {
    rules: Rules,
    solution: Option<Solution>,
    places: Vec<SpawnCell>,
    outcomes: Vec<PossibleSpawn>,
    /// The board of the last bets, with its spawn once they are settled.
    board: Board,
    /// How much better another move looked than the one made; 0 where that is not judged.
    regret: f32,
    /// For each class of cell, the spawns so far and their expected number.
    seen: [f64; CLASSES],
    due: [f64; CLASSES],
}

impl Bets {
    pub(super) fn new(rules: Rules, solution: Option<Solution>) -> Self {
        let seen = [0.0; CLASSES];
        let due = [0.0; CLASSES];
        let board = Board::empty(rules.size());
        Self {
            rules,
            solution,
            places: Vec::new(),
            outcomes: Vec::new(),
            board,
            regret: 0.0,
            seen,
            due,
        }
    }

    /// Places the bets on the spawn that follows a slide to `slid`. It is not told that spawn.
    pub(super) fn place(&mut self, slid: &Board) {
        self.places.clear();
        self.places.extend(self.rules.spawn_cells(slid));
        let before = grid::packed(&self.board);
        let packed = grid::packed(slid);
        match packed {
            Some(packed) => self.list_outcomes(packed),
            None => self.list_outcomes(*slid),
        }
        self.regret = before.zip(packed).map_or(0.0, |(before, slid)| self.regret_of(before, slid));
        self.board = *slid;
        self.weigh_exactly();
    }

    /// Bets on spawns that keep the game alive and worth much. None is placed without a solution, or
    /// on a board that it lacks.
    fn weigh_exactly(&mut self) -> Option<()> {
        let solution = self.solution.as_ref()?;
        let value = |o: &PossibleSpawn| {
            Some(solution.best(&self.board.with(o.place.index, o.tile))?.score())
        };
        let values: Vec<f64> = self.outcomes.iter().map(value).collect::<Option<_>>()?;
        let mean: f64 = self.outcomes.iter().zip(&values).map(|(o, value)| o.chance * value).sum();
        for (outcome, value) in self.outcomes.iter_mut().zip(values) {
            let worth = value + EXACT_FLOOR * mean;
            let safety = 1.0 - outcome.risk + EXACT_FLOOR;
            outcome.exact = EXACT_POWERS.map(|(a, b)| worth.powf(a) * safety.powf(b));
        }
        Some(())
    }

    fn list_outcomes<G: SearchBoard>(&mut self, slid: G) {
        let judged = self.places.len() <= MOST_JUDGED_PLACES;
        self.outcomes.clear();
        for &place in &self.places {
            for (tile, chance) in self.rules.tile_chances() {
                let grid = slid.with(place.index, tile);
                self.outcomes.push(PossibleSpawn {
                    place,
                    tile,
                    chance: chance * place.chance,
                    risk: risk(grid, RISK_HORIZON, self.rules),
                    values: if judged { best_values(grid) } else { [0.0; 2] },
                    exact: NO_BET,
                });
            }
        }
    }

    /// How much more the lines heuristic expects of the best other move from `before`, if a 2 spawns.
    fn regret_of(&self, before: Bitboard, slid: Bitboard) -> f32 {
        let twos = self.outcomes.iter().filter(|outcome| outcome.tile == Tile::TWO);
        let made =
            twos.map(|outcome| outcome.values[0]).sum::<f32>() / self.places.len().max(1) as f32;
        let others = before.moves().filter(|&(_, other)| other != slid);
        others.map(|(_, other)| expected_value(other)).fold(LOST, f32::max) - made
    }

    /// Pays the bets for `spawn`, and learns from it. None if the rules can't deal that spawn.
    pub(super) fn settle(&mut self, spawn: Spawn) -> Option<PerBet> {
        let cell = self.rules.size().index(spawn.cell)?;
        let dealt =
            *self.outcomes.iter().find(|o| o.place.index == cell && o.tile == spawn.tile)?;
        let factors = self.factors(&dealt);
        self.board.set(spawn.cell, Some(spawn.tile));
        for place in &self.places {
            classes(place).into_iter().for_each(|class| self.due[class] += place.chance);
        }
        classes(&dealt.place).into_iter().for_each(|class| self.seen[class] += 1.0);
        Some(factors)
    }

    /// If some spawns would likely end the game within a few moves and others would not: the chance of
    /// one of the others, and whether `spawn` is one.
    pub(super) fn escape(&self, spawn: Spawn) -> Option<(f64, bool)> {
        const LIKELY: f64 = 0.5;
        let cell = self.rules.size().index(spawn.cell)?;
        let safe = self.outcomes.iter().filter(|outcome| outcome.risk < LIKELY);
        let is_safe =
            safe.clone().any(|outcome| outcome.place.index == cell && outcome.tile == spawn.tile);
        let is_close_call = (1..self.outcomes.len()).contains(&safe.clone().count());
        is_close_call.then(|| (safe.map(|outcome| outcome.chance).sum(), is_safe))
    }

    /// The least that each bet could pay, which is safe to assume of a spawn that is not known.
    pub(super) fn least_factors(&self) -> PerBet {
        let mut least = [NO_BET; FAMILIES];
        for outcome in &self.outcomes {
            let factors = self.factors(outcome);
            for (least, factor) in least.as_flattened_mut().iter_mut().zip(factors.as_flattened()) {
                *least = least.min(*factor);
            }
        }
        least
    }

    fn factors(&self, dealt: &PossibleSpawn) -> PerBet {
        let value = self.value_factors(dealt);
        [
            four_factors(self.rules, dealt.tile),
            self.cell_factors(&dealt.place),
            self.risk_factors(dealt),
            value,
            if self.places.len() <= CROWDED { value } else { NO_BET },
            self.rank_factors(dealt, 0),
            self.rank_factors(dealt, 1),
            match self.solution {
                Some(_) => self.in_proportion(dealt, |outcome| outcome.exact),
                None => NO_BET,
            },
        ]
    }

    /// Bets that each class of cell goes on getting the share of spawns that it has had.
    fn cell_factors(&self, dealt: &SpawnCell) -> Family {
        let weights = |place: &SpawnCell| {
            let classes = classes(place);
            std::array::from_fn(|bet| {
                let class = classes[bet / 2];
                let prior = CELL_PRIORS[bet % 2];
                (self.seen[class] + prior) / (self.due[class] + prior)
            })
        };
        normalised(weights(dealt), self.places.iter().map(|place| (place.chance, weights(place))))
    }

    /// Bets against spawns that bring the end near.
    fn risk_factors(&self, dealt: &PossibleSpawn) -> Family {
        self.in_proportion(dealt, |outcome| RISK_STAKES.map(|stake| 1.0 - stake * outcome.risk))
    }

    /// Bets on spawns by how near they come to the best one, each bet twice as sharp as the last.
    fn value_factors(&self, dealt: &PossibleSpawn) -> Family {
        let best = [0, 1].map(|heuristic| {
            self.outcomes.iter().fold(f32::MIN, |best, o| best.max(o.values[heuristic]))
        });
        // A player who sees the spawn makes a worse-looking move only when that spawn is good.
        let boldness = (1.0 + self.regret / TELLING_REGRET).clamp(0.5, 8.0);
        // Values spread less on a roomy board, so the same shortfall means more there.
        let by_room = (self.places.len() as f32 / 4.0).sqrt();
        self.in_proportion(dealt, |outcome| {
            let by_lines = (best[0] - outcome.values[0]).min(VALUE_RANGE) * by_room;
            let by_corner = (best[1] - outcome.values[1]).min(CORNER_RANGE) * CORNER_POINT;
            let shortfall = (by_lines + by_corner) * boldness / VALUE_RANGE;
            let mut weights = [f64::from((-shortfall).exp()); 6];
            (1..6).for_each(|bet| weights[bet] = weights[bet - 1] * weights[bet - 1]);
            weights
        })
    }

    /// Bets on spawns that `heuristic` ranks above most others.
    fn rank_factors(&self, dealt: &PossibleSpawn, heuristic: usize) -> Family {
        let value = dealt.values[heuristic];
        let side = |other: f32| f64::from(i8::from(other < value) - i8::from(other > value));
        let lead: f64 = self.outcomes.iter().map(|o| o.chance * side(o.values[heuristic])).sum();
        RANK_STAKES.map(|stake| 1.0 + stake * lead)
    }

    fn in_proportion(
        &self,
        dealt: &PossibleSpawn,
        weights: impl Fn(&PossibleSpawn) -> Family,
    ) -> Family {
        normalised(weights(dealt), self.outcomes.iter().map(|o| (o.chance, weights(o))))
    }
}

/// Bets on other rates of 4s than the rules state.
fn four_factors(rules: Rules, dealt: Tile) -> Family {
    let weights = |tile| if tile == Tile::FOUR { FOUR_ODDS } else { NO_BET };
    let tiles = rules.tile_chances();
    normalised(weights(dealt), tiles.map(|(tile, chance)| (chance, weights(tile))))
}

/// Divides `dealt` by the mean of all `weights`, which come with their chances. A bet that gives
/// nothing any weight is called off.
fn normalised(dealt: Family, weights: impl Iterator<Item = (f64, Family)>) -> Family {
    let mut means = [0.0; 6];
    for (chance, weights) in weights {
        means.iter_mut().zip(weights).for_each(|(mean, weight)| *mean += chance * weight);
    }
    std::array::from_fn(|bet| if means[bet] > 0.0 { dealt[bet] / means[bet] } else { 1.0 })
}

fn classes(place: &SpawnCell) -> [usize; 3] {
    [place.index, FIRST_EDGES + place.edges(), FIRST_QUARTER + place.quarter()]
}

/// Each heuristic's value of its favourite slide, or of a lost game if there is none.
fn best_values<G: SearchBoard>(grid: G) -> [f32; 2] {
    let values = grid.moves().map(|(_, slid)| [slid.lines_value(), slid.corner_value()]);
    values.fold([LOST, 0.0], |best, next| [best[0].max(next[0]), best[1].max(next[1])])
}

/// The lines heuristic's mean value of its favourite slide after a 2 spawns on `slid`.
fn expected_value(slid: Bitboard) -> f32 {
    let best_after = |cell| {
        slid.with(cell, Tile::TWO).moves().map(|(_, next)| next.lines_value()).fold(LOST, f32::max)
    };
    SearchBoard::empty_cells(slid).map(best_after).sum::<f32>() / slid.empties() as f32
}

#[cfg(test)]
mod tests {
    use tileproof_core::{Game, Position, RuleSet};

    use super::*;
    use crate::{Puzzle, Strategy};

    /// Every spawn after a slide to `slid` with its chance, from the rules' own statement.
    fn all_spawns(rules: Rules, slid: &Board) -> Vec<(Spawn, f64)> {
        let empty: Vec<_> = slid.empty_cells().collect();
        let mut spawns = Vec::new();
        for &drawn in &empty {
            let cell = match rules.set() {
                RuleSet::Tutorial => *empty.iter().find(|cell| cell.row == drawn.row).unwrap(),
                _ => drawn,
            };
            let fours = f64::from(rules.four_percent());
            for (tile, percent) in [(Tile::TWO, 100.0 - fours), (Tile::FOUR, fours)] {
                if Position::resume(rules, *slid, 0).place(Spawn { cell, tile }).is_ok() {
                    spawns.push((Spawn { cell, tile }, percent / 100.0 / empty.len() as f64));
                }
            }
        }
        spawns
    }

    #[test]
    fn every_bet_has_mean_1() {
        let mut positions = 0;
        let mut bets_that_varied = [false; 48];
        for (set, size, percent) in [
            (RuleSet::Classic, "4x4", 10),
            (RuleSet::Classic, "4x4", 0),
            (RuleSet::Classic, "4x4", 100),
            (RuleSet::Classic, "2x2", 10),
            (RuleSet::Classic, "3x2", 30),
            (RuleSet::Classic, "3x5", 25),
            (RuleSet::Classic, "8x8", 10),
            (RuleSet::Tutorial, "4x4", 0),
        ] {
            let rules = Rules::new(set, size.parse().unwrap()).with_four_percent(percent).unwrap();
            let solution = Puzzle::of(rules).map(|puzzle| puzzle.solve(|_| {}));
            for seed in 1..=5 {
                let played = Strategy::Routine.play(rules, seed.into(), 300);
                let mut game = Game::new(rules, seed.into());
                let mut bets = Bets::new(rules, solution.clone());
                for &direction in played.moves() {
                    let slid = game.board().slide(direction).board;
                    let Some(dealt) = game.play(direction).unwrap().spawn else { break };
                    bets.place(&slid);
                    let least = bets.least_factors();
                    let mut means = [0.0; 48];
                    for (spawn, chance) in all_spawns(rules, &slid) {
                        let factors = bets.clone().settle(spawn).unwrap();
                        for (bet, &factor) in factors.as_flattened().iter().enumerate() {
                            assert!((0.0..=factor).contains(&least.as_flattened()[bet]));
                            bets_that_varied[bet] |= (factor - 1.0).abs() > 0.01;
                            means[bet] += chance * factor;
                        }
                    }
                    assert!(means.iter().all(|m| (m - 1.0).abs() < 1e-11), "{slid}: {means:?}");
                    bets.settle(dealt);
                    positions += 1;
                }
            }
        }
        assert!(positions > 5000);
        assert_eq!(bets_that_varied, [true; 48]);
    }
}
