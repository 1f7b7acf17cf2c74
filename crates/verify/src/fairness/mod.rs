//! Whether the engine behind a set of logs deals as its rules say.
//!
//! Each test is a bet on a count, `exp(s * surplus - (e^|s| - 1 - |s|) * variance)` for a stake `s`.
//! Its mean never rises (Freedman's inequality), so the guarantee of the luck audit holds here too,
//! and it needs only sums, which can be made on many threads.

mod small_counts;

use std::fmt;

use serde::{Deserialize, Serialize};
use tileproof_core::kernel::Slider;
use tileproof_core::{Rules, Tile};

use self::small_counts::SmallCounts;
use crate::History;
use crate::odds::{EDGES, FLAG, Spot, find_spots, four_chance, log_mean, p_value};

/// The four edges, the four quarters and the two ends of the list of empty cells come first, then
/// each cell.
const GROUPS: usize = 10;

/// Counts of where and what an engine spawned, over games under one set of rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SpawnTally {
    #[serde(with = "stored_rules")]
    rules: Rules,
    games: u64,
    spawns: u64,
    fours: u64,
    /// Spawns that the logs lack. They are taken to be whatever would clear the engine.
    unknown: u64,
    classes: Vec<Count>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Count {
    seen: f64,
    due: f64,
    variance: f64,
}

/// The outcome of the tests on an engine. It displays in plain words.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Fairness {
    /// The games counted.
    pub games: u64,
    /// Their spawns, without the opening tiles.
    pub spawns: u64,
    /// The test on the rate of 4s.
    pub fours: FourRate,
    /// The test on where tiles land.
    pub cells: CellBias,
}

/// The rate of 4s against the one that the rules state.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FourRate {
    /// At most this share of the logs of an engine with the stated rate stray as far.
    pub p: f64,
    /// The percentage of spawns that were 4s.
    pub percent: f64,
    /// A 99.9% interval for the engine's percentage, valid however the games were stopped.
    pub interval: [f64; 2],
    /// The percentage that the rules state.
    pub stated_percent: u8,
}

/// The class of cell that strayed furthest from its share of spawns.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CellBias {
    /// At most this share of the logs of an unbiased engine stray as far, in any class.
    pub p: f64,
    /// The class, in words.
    pub class: String,
    /// The percentage of spawns that it got.
    pub percent: f64,
    /// The percentage that it was due.
    pub expected_percent: f64,
}

impl SpawnTally {
    /// The spawns of one game.
    pub fn of(history: &History) -> Self {
        let rules = history.rules();
        let classes = vec![Count::default(); GROUPS + rules.size().area()];
        let unknown = u64::from(!history.has_last_spawn());
        let mut tally = Self { rules, games: 1, spawns: 0, fours: 0, unknown, classes };
        let spawns = || history.played.iter().filter(|played| played.spawn.is_some());
        if rules.is_classic()
            && Slider::of(rules.size()).is_some()
            && spawns().all(|played| played.empty != 0)
        {
            for moves in history.played.chunks(SmallCounts::MOST_SPAWNS) {
                tally.add_small(&SmallCounts::of(moves));
            }
            return tally;
        }
        let mut spots = Vec::new();
        for step in history.steps() {
            let Some(spawn) = step.spawn else { continue };
            find_spots(rules, &step.slid, &mut spots);
            tally.count(&spots, rules.size().index(spawn.cell));
            tally.fours += u64::from(spawn.tile == Tile::FOUR);
        }
        tally
    }

    /// Adds what [`count`](Self::count) would have, spawn by spawn.
    fn add_small(&mut self, counts: &SmallCounts) {
        let (groups, cells) = self.classes.split_at_mut(GROUPS);
        let (mut due, mut variance) = ([0.0; 16], [0.0; 16]);
        for (empties, among) in counts.by_empties.iter().enumerate() {
            let spawns: u16 = among.by_rows.iter().sum();
            if spawns == 0 {
                continue;
            }
            self.spawns += u64::from(spawns);
            let share = 1.0 / empties as f64;
            for lines in 1..=4 {
                groups[0].expect(among.by_rows[lines], share * lines as f64);
                groups[2].expect(among.by_columns[lines], share * lines as f64);
            }
            for (quarter, class) in groups[4..8].iter_mut().enumerate() {
                let ranks = (empties * (quarter + 1)).div_ceil(4) - (empties * quarter).div_ceil(4);
                class.expect(spawns, share * ranks as f64);
            }
            groups[8].expect(spawns, share);
            for (cell, times) in among.times_empty().into_iter().enumerate() {
                due[cell] += f64::from(times) * share;
                variance[cell] += f64::from(times) * (share * (1.0 - share));
            }
        }
        // Each of these has as many cells as the class before it.
        for class in [1, 3, 9] {
            groups[class] = Count { seen: groups[class].seen, ..groups[class - 1] };
        }
        for (class, seen) in groups.iter_mut().zip(counts.in_groups) {
            class.seen += f64::from(seen);
        }
        for (class, cell) in cells.iter_mut().zip(self.rules.size().cells()) {
            let at = usize::from(4 * cell.row + cell.col);
            class.seen += f64::from(counts.in_cells[at]);
            class.due += due[at];
            class.variance += variance[at];
        }
        self.fours += u64::from(counts.fours);
    }

    fn count(&mut self, spots: &[Spot], dealt: Option<usize>) {
        let mut groups = [(0.0, false); GROUPS];
        for (rank, spot) in spots.iter().enumerate() {
            let hit = Some(spot.cell) == dealt;
            self.classes[GROUPS + spot.cell].count(spot.chance, hit);
            let member_of = spot.edges
                | 1 << (EDGES.len() + spot.quarter)
                | usize::from(rank == 0) << 8
                | usize::from(rank + 1 == spots.len()) << 9;
            for (group, (chance, group_hit)) in groups.iter_mut().enumerate() {
                let member = member_of >> group & 1 == 1;
                *chance += f64::from(member) * spot.chance;
                *group_hit |= member & hit;
            }
        }
        for (class, (chance, hit)) in self.classes.iter_mut().zip(groups) {
            class.count(chance, hit);
        }
        self.spawns += 1;
    }

    /// The rules of the games counted.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Adds games under the same rules; others are ignored. A repeated seed or a copy must be left
    /// out, since its spawns were counted already.
    pub fn add(&mut self, other: &Self) {
        if other.rules != self.rules {
            return;
        }
        self.games += other.games;
        self.spawns += other.spawns;
        self.fours += other.fours;
        self.unknown += other.unknown;
        for (mine, other) in self.classes.iter_mut().zip(&other.classes) {
            mine.seen += other.seen;
            mine.due += other.due;
            mine.variance += other.variance;
        }
    }

    /// Tests the counts.
    pub fn fairness(&self) -> Fairness {
        let (fours, cells) = (self.four_rate(), self.cell_bias());
        Fairness { games: self.games, spawns: self.spawns, fours, cells }
    }

    fn percent(&self, count: f64) -> f64 {
        100.0 * count / self.spawns.max(1) as f64
    }

    fn four_rate(&self) -> FourRate {
        let (seen, spawns) = (self.fours as f64, self.spawns as f64);
        let p_of = |rate: f64| {
            let count = Count { seen, due: spawns * rate, variance: spawns * rate * (1.0 - rate) };
            p_value(count.log_wealth(self.unknown))
        };
        let percent = self.percent(seen);
        // Wealth is convex in the rate, so the rates that pass form an interval.
        let last_passing = |mut outside: f64| {
            let mut inside = percent / 100.0;
            for _ in 0..40 {
                let middle = f64::midpoint(inside, outside);
                *if p_of(middle) > FLAG { &mut inside } else { &mut outside } = middle;
            }
            100.0 * outside
        };
        FourRate {
            p: p_of(four_chance(self.rules)),
            percent,
            interval: [0.0, 1.0].map(last_passing),
            stated_percent: self.rules.four_percent(),
        }
    }

    /// The test on cells, if its `p` is below `level`.
    pub(crate) fn cell_bias_below(&self, level: f64) -> Option<CellBias> {
        // No stake wins more than the surplus squared over twice the variance, which is quick to
        // rule out.
        let may_win =
            |class: &Count| (class.seen - class.due).powi(2) > -2.0 * level.ln() * class.variance;
        self.classes.iter().any(may_win).then(|| self.cell_bias()).filter(|bias| bias.p < level)
    }

    fn cell_bias(&self) -> CellBias {
        let wealth: Vec<_> = self.classes.iter().map(|c| c.log_wealth(self.unknown)).collect();
        let worst = (0..wealth.len()).max_by(|&a, &b| wealth[a].total_cmp(&wealth[b])).unwrap_or(0);
        let class = match worst {
            0..4 => EDGES[worst].to_owned(),
            8 => "the first empty cell".into(),
            9 => "the last empty cell".into(),
            4..8 => {
                let quarter = ["first", "second", "third", "last"][worst - 4];
                format!("the {quarter} quarter of the empty cells")
            }
            _ => self.rules.size().cell(worst - GROUPS).to_string(),
        };
        CellBias {
            p: p_value(log_mean(wealth.into_iter())),
            class,
            percent: self.percent(self.classes[worst].seen),
            expected_percent: self.percent(self.classes[worst].due),
        }
    }
}

impl Count {
    fn count(&mut self, chance: f64, hit: bool) {
        self.seen += f64::from(hit);
        self.due += chance;
        self.variance += chance * (1.0 - chance);
    }

    fn expect(&mut self, times: u16, chance: f64) {
        self.due += f64::from(times) * chance;
        self.variance += f64::from(times) * chance * (1.0 - chance);
    }

    /// The mean wealth of bets both ways, with stakes from 2 down to what a billion spawns need.
    fn log_wealth(&self, unknown: u64) -> f64 {
        let (surplus, unknown) = (self.seen - self.due, unknown as f64);
        let variance = self.variance + unknown / 4.0;
        let stakes = (-12..=1).map(|power| 2_f64.powi(power));
        log_mean(stakes.flat_map(|stake| {
            let cost = (stake.exp_m1() - stake) * variance;
            [surplus, -surplus].map(|gain| stake * (gain - unknown) - cost)
        }))
    }
}

impl fmt::Display for FourRate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { percent, interval: [low, high], stated_percent, .. } = self;
        write!(f, "{percent:.2}% (99.9% interval {low:.2} to {high:.2}%), ")?;
        if self.p <= FLAG {
            write!(f, "not the stated {stated_percent}%: this engine has different rules")
        } else {
            write!(f, "consistent with the stated {stated_percent}%")
        }
    }
}

impl fmt::Display for CellBias {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { class, percent, expected_percent, .. } = self;
        if self.p <= FLAG {
            write!(
                f,
                "biased: {class} got {percent:.1}% of spawns, and was due {expected_percent:.1}%"
            )
        } else {
            f.write_str("no bias found")
        }
    }
}

mod stored_rules {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};
    use tileproof_core::Rules;

    pub(super) fn serialize<S: Serializer>(rules: &Rules, to: S) -> Result<S::Ok, S::Error> {
        (rules.set().name(), rules.size().to_string(), rules.four_percent()).serialize(to)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Rules, D::Error> {
        let (set, size, percent) = <(String, String, u8)>::deserialize(from)?;
        let rules = || Rules::new(set.parse()?, size.parse()?).with_four_percent(percent.into());
        rules().map_err(D::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use tileproof_core::{Game, RuleSet};
    use tileproof_record::Replay;

    use super::*;

    #[test]
    fn a_large_board_with_no_spawn_is_no_small_one() {
        let replay =
            r#"{"size": "5x5", "moves": "D", "spawns": [[0, 0, 2], [0, 1, 2]]}"#.parse().unwrap();
        assert_eq!(SpawnTally::of(&History::of(&replay).unwrap()).spawns, 0);
    }

    #[test]
    fn small_boards_are_counted_as_any_others() {
        for (seed, size) in (0..).zip(["4x4", "3x3", "2x4", "4x3", "2x2"].repeat(4)) {
            let mut game =
                Game::new(Rules::new(RuleSet::Classic, size.parse().unwrap()), seed.into());
            while let Some(direction) = game.legal_moves().iter().next() {
                game.play(direction).unwrap();
            }
            let mut history = History::of(&Replay::from(&game)).unwrap();
            let quick = SpawnTally::of(&history);
            history.played[0].empty = 0;
            let plain = SpawnTally::of(&history);
            assert_eq!((quick.spawns, quick.fours), (plain.spawns, plain.fours));
            for (a, b) in quick.classes.iter().zip(&plain.classes) {
                let error = (a.seen - b.seen).abs()
                    + (a.due - b.due).abs()
                    + (a.variance - b.variance).abs();
                assert!(error < 1e-9, "{size}: {a:?} {b:?}");
            }
        }
    }
}
