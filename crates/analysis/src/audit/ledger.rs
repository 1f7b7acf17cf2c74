//! What follows from the games together. It takes them in order, on one thread.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use tileproof_core::Rules;
use tileproof_verify::Verdict;

use super::finding::{Exhibit, Finding};
use super::pools::{PoolResult, Pools};
use crate::{Copies, Fairness, Luck, Pace, SpawnTally};

/// The most games that a report lists under one heading.
pub const MOST_LISTED: usize = 500;

/// The order of the inputs is no evidence.
const UNDATED: &str = "nothing shows which was played first";

/// A signal other than luck.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    Duplicate,
    SharedOpening,
    SameSeed,
    Pace,
}

impl Trigger {
    pub const ALL: [Self; 4] = [Self::Duplicate, Self::SharedOpening, Self::SameSeed, Self::Pace];

    pub fn name(self) -> &'static str {
        ["duplicate", "shared-opening", "same-seed", "pace"][self as usize]
    }
}

/// A game's verdict and signals: the object of `audit --json`.
#[derive(Serialize)]
pub struct Audited {
    #[serde(flatten)]
    pub verdict: Verdict,
    pub luck: Option<Luck>,
    pub duplicate_of: Option<String>,
    pub shared_opening: Option<SharedOpening>,
    pub same_seed_as: Option<String>,
    pub pace: Option<JudgedPace>,
    #[serde(skip)]
    pub source: String,
    #[serde(skip)]
    pub is_turned: bool,
    #[serde(skip)]
    pub is_short: bool,
    #[serde(skip)]
    pub exhibit: Option<Exhibit>,
}

#[derive(Serialize)]
pub struct SharedOpening {
    pub with: String,
    pub moves: usize,
    pub from_move: usize,
}

#[derive(Serialize)]
pub struct JudgedPace {
    #[serde(flatten)]
    pub pace: Pace,
    pub human_limit: u32,
    pub flagged: bool,
}

impl fmt::Display for JudgedPace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Pace { moves_per_second, from_move, to_move } = self.pace;
        write!(f, "{moves_per_second:.1} moves a second over moves {from_move} to {to_move}, ")?;
        write!(f, "above the human limit of {}", self.human_limit)
    }
}

impl Audited {
    pub fn p(&self) -> f64 {
        self.luck.as_ref().map_or(1.0, Luck::p)
    }

    /// A game's signals other than luck.
    pub fn remarks(&self) -> Vec<String> {
        let duplicate = self.duplicate_of.as_ref().map(|first| {
            let turned = if self.is_turned { ", mirrored or rotated" } else { "" };
            let short = if self.is_short { ", but so short that it may be chance" } else { "" };
            format!("the same game as {first}{turned}{short}; {UNDATED}")
        });
        let opening = self.shared_opening.as_ref().map(
            |SharedOpening { with, moves, from_move }| match from_move {
                1 => format!("shares at least its first {moves} moves with {with}; {UNDATED}"),
                _ => format!(
                    "shares at least {moves} moves, from move {from_move}, with {with}; {UNDATED}"
                ),
            },
        );
        let seed = self.same_seed_as.as_ref().filter(|_| duplicate.is_none());
        let pace = self.pace.as_ref().filter(|pace| pace.flagged).map(JudgedPace::to_string);
        [duplicate, opening, seed.map(|first| format!("the same seed as {first}")), pace]
            .into_iter()
            .flatten()
            .collect()
    }

    /// Whether each [`Trigger`] applies.
    fn triggers(&self) -> [bool; 4] {
        let is_fast = self.pace.as_ref().is_some_and(|pace| pace.flagged);
        [
            self.duplicate_of.is_some(),
            self.shared_opening.is_some(),
            self.same_seed_as.is_some(),
            is_fast,
        ]
    }
}

/// The spawns of all games under one set of rules.
#[derive(Serialize)]
pub struct Engine {
    /// The rules, in words.
    pub engine: String,
    #[serde(flatten)]
    pub fairness: Fairness,
}

/// The audit as a whole.
#[derive(Default)]
pub struct Conclusion {
    /// The games whose luck was tested, and those flagged.
    pub tested: u64,
    pub flagged: u64,
    /// The luckiest first.
    pub ranking: Vec<Audited>,
    /// The number of games to which each [`Trigger`] applies.
    pub triggers: [u64; 4],
    /// The first games with such signals: a source, and each signal in words.
    pub remarks: Vec<(String, Vec<String>)>,
    pub pools: Option<Vec<PoolResult>>,
    pub engines: Vec<Engine>,
}

/// The chance that any of `tests` tests comes out as low as `p` is at most their sum.
pub fn allowing_for(tests: u64, p: f64) -> f64 {
    (p * tests as f64).min(1.0)
}

impl Conclusion {
    pub fn lowest_game_p(&self) -> Option<f64> {
        Some(allowing_for(self.tested, self.ranking.first()?.p()))
    }

    pub fn lowest_pool_p(&self) -> Option<f64> {
        let pools = self.pools.as_ref()?;
        Some(allowing_for(pools.len() as u64, pools.first()?.luck.p()))
    }

    pub fn lowest_engine_p(&self) -> Option<f64> {
        let tests = self.engines.iter().flat_map(|e| [e.fairness.fours.p, e.fairness.cells.p]);
        Some(allowing_for(2 * self.engines.len() as u64, tests.reduce(f64::min)?))
    }

    fn rank(&mut self) {
        self.ranking.sort_by(|a, b| a.p().total_cmp(&b.p()));
        self.ranking.truncate(MOST_LISTED);
    }
}

pub struct Ledger {
    human_limit: u32,
    copies: Copies<Box<str>>,
    pools: Option<Pools>,
    engines: BTreeMap<Rules, SpawnTally>,
    conclusion: Conclusion,
}

impl Ledger {
    pub fn new(pools: bool, human_limit: u32) -> Self {
        let (copies, engines, conclusion) = Default::default();
        Self { human_limit, copies, pools: pools.then(Pools::default), engines, conclusion }
    }

    /// Holds a game against the earlier ones.
    pub fn add(&mut self, Finding { verdict, luck, play, exhibit }: Finding) -> Audited {
        let source = verdict.source().map(ToString::to_string).unwrap_or_default();
        let repeats =
            play.as_ref().map(|play| self.copies.add(&play.fingerprint, source.as_str().into()));
        let repeats = repeats.as_ref();
        let judged = |pace: Pace| JudgedPace {
            pace,
            human_limit: self.human_limit,
            flagged: pace.moves_per_second > self.human_limit.into(),
        };
        let game = Audited {
            duplicate_of: repeats.and_then(|r| Some(r.duplicate_of?.to_string())),
            shared_opening: repeats.and_then(|r| {
                let (with, moves) = r.shared_opening?;
                Some(SharedOpening { with: with.to_string(), moves, from_move: r.shared_from })
            }),
            same_seed_as: repeats.and_then(|r| Some(r.same_seed_as?.to_string())),
            is_turned: repeats.is_some_and(|r| r.is_turned),
            is_short: repeats.is_some_and(|r| r.is_short),
            pace: play.as_ref().and_then(|play| play.pace).map(judged),
            verdict,
            luck,
            source,
            exhibit,
        };

        // Short games recur by chance, and dropping the common ones would leave the rare and lucky.
        let is_copy = game.duplicate_of.is_some() && !game.is_short;
        let is_new = !is_copy && game.shared_opening.is_none() && game.same_seed_as.is_none();
        if let Some(spawns) =
            play.as_ref().map(|play| &play.spawns).filter(|_| is_new && !game.verdict.is_disowned())
        {
            let tally = self.engines.entry(spawns.rules());
            tally.and_modify(|tally| tally.add(spawns)).or_insert_with(|| spawns.clone());
        }
        if let Some(pools) = self.pools.as_mut().filter(|_| game.verdict.evidence().is_some()) {
            pools.add(&game.verdict, &game.source, play.as_ref().zip(game.luck.as_ref()));
        }
        game
    }

    /// Counts a game that was added, and keeps what the final report needs of it.
    pub fn keep(&mut self, game: Audited) {
        let conclusion = &mut self.conclusion;
        for (count, applies) in conclusion.triggers.iter_mut().zip(game.triggers()) {
            *count += u64::from(applies);
        }
        if game.triggers().contains(&true) && conclusion.remarks.len() < MOST_LISTED {
            conclusion.remarks.push((game.source.clone(), game.remarks()));
        }
        if let Some(luck) = &game.luck {
            conclusion.tested += 1;
            conclusion.flagged += u64::from(luck.is_flagged());
            conclusion.ranking.push(game);
            if conclusion.ranking.len() == 4 * MOST_LISTED {
                conclusion.rank();
            }
        }
    }

    pub fn conclude(mut self) -> Conclusion {
        self.conclusion.rank();
        let engine = |(rules, tally): (Rules, SpawnTally)| Engine {
            engine: rules.to_string(),
            fairness: tally.fairness(),
        };
        let engines = self.engines.into_iter().map(engine).filter(|e| e.fairness.spawns > 0);
        Conclusion {
            pools: self.pools.map(Pools::results),
            engines: engines.collect(),
            ..self.conclusion
        }
    }
}
