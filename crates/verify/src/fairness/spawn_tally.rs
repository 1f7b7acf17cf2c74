//! Whether the engine behind a set of logs spawns tiles as its rules say.
//!
//! The tests hold however the games were stopped. They need only sums, which many threads can make.

use std::fmt;

use serde::{Deserialize, Serialize};
use tileproof_core::kernel::Slider;
use tileproof_core::{Board, Rules, Spawn, SpawnCell, Tile};

use super::small_counts::SmallCounts;
use super::tally::{FLAG, Tally, log_mean, p_value};
use crate::History;

const CLASSES: usize = SpawnCell::CLASSES.len();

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
    /// One for each of [`SpawnCell::CLASSES`], and then one for each cell.
    classes: Vec<Tally>,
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
        let classes = vec![Tally::default(); CLASSES + rules.size().area()];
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
        for step in history.steps() {
            if let Some(spawn) = step.spawn {
                tally.count(&step.slid, spawn);
            }
        }
        tally
    }

    /// Adds what [`count`](Self::count) would have, spawn by spawn.
    fn add_small(&mut self, counts: &SmallCounts) {
        let (classes, cells) = self.classes.split_at_mut(CLASSES);
        let mut by_place = [Tally::default(); 16];
        let expected = |times: u16, chance| Tally::of(0, times.into(), chance);
        for (empties, with_empties) in counts.by_empties.iter().enumerate() {
            let spawns: u16 = with_empties.by_rows.iter().sum();
            if spawns == 0 {
                continue;
            }
            self.spawns += u64::from(spawns);
            let share = 1.0 / empties as f64;
            for lines in 1..=4 {
                classes[0].add(expected(with_empties.by_rows[lines], share * lines as f64));
                classes[2].add(expected(with_empties.by_columns[lines], share * lines as f64));
            }
            for (quarter, class) in classes[4..8].iter_mut().enumerate() {
                let ranks = (empties * (quarter + 1)).div_ceil(4) - (empties * quarter).div_ceil(4);
                class.add(expected(spawns, share * ranks as f64));
            }
            classes[8].add(expected(spawns, share));
            for (cell, times) in with_empties.times_empty().into_iter().enumerate() {
                by_place[cell].add(expected(times, share));
            }
        }
        // A rightmost, bottom or last cell is as likely as the leftmost, top or first one before it.
        for class in [1, 3, 9] {
            classes[class] = Tally { seen: classes[class].seen, ..classes[class - 1] };
        }
        for (class, seen) in classes.iter_mut().zip(counts.in_classes) {
            class.seen += f64::from(seen);
        }
        for (class, cell) in cells.iter_mut().zip(self.rules.size().cells()) {
            let at = usize::from(4 * cell.row + cell.col);
            class.add(Tally { seen: counts.in_cells[at].into(), ..by_place[at] });
        }
        self.fours += u64::from(counts.fours);
    }

    fn count(&mut self, slid: &Board, spawn: Spawn) {
        let landed = self.rules.size().index(spawn.cell);
        let mut classes = [(false, 0.0); CLASSES];
        for cell in self.rules.spawn_cells(slid) {
            let is_hit = Some(cell.index) == landed;
            self.classes[CLASSES + cell.index].count(is_hit, cell.chance);
            for (class, (is_class_hit, chance)) in classes.iter_mut().enumerate() {
                let is_member = cell.classes >> class & 1 == 1;
                *chance += f64::from(is_member) * cell.chance;
                *is_class_hit |= is_member & is_hit;
            }
        }
        for (tally, (is_hit, chance)) in self.classes.iter_mut().zip(classes) {
            tally.count(is_hit, chance);
        }
        self.spawns += 1;
        self.fours += u64::from(spawn.tile == Tile::FOUR);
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
            mine.add(*other);
        }
    }

    /// Tests the counts.
    pub fn fairness(&self) -> Fairness {
        let fours = self.four_rate();
        let cells = self.cell_bias();
        Fairness { games: self.games, spawns: self.spawns, fours, cells }
    }

    fn percent(&self, count: f64) -> f64 {
        100.0 * count / self.spawns.max(1) as f64
    }

    fn four_rate(&self) -> FourRate {
        let p_of =
            |rate| p_value(Tally::of(self.fours, self.spawns, rate).log_wealth(self.unknown));
        let percent = self.percent(self.fours as f64);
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
            p: p_of(self.rules.four_chance()),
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
            |class: &Tally| (class.seen - class.due).powi(2) > -2.0 * level.ln() * class.variance;
        self.classes.iter().any(may_win).then(|| self.cell_bias()).filter(|bias| bias.p < level)
    }

    fn cell_bias(&self) -> CellBias {
        let wealth: Vec<_> = self.classes.iter().map(|c| c.log_wealth(self.unknown)).collect();
        let worst = (0..wealth.len()).max_by(|&a, &b| wealth[a].total_cmp(&wealth[b])).unwrap_or(0);
        let class = match worst.checked_sub(CLASSES) {
            None => SpawnCell::CLASSES[worst].into(),
            Some(cell) => self.rules.size().cell(cell).to_string(),
        };
        CellBias {
            p: p_value(log_mean(wealth.into_iter())),
            class,
            percent: self.percent(self.classes[worst].seen),
            expected_percent: self.percent(self.classes[worst].due),
        }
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
