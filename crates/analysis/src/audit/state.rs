//! What follows from the games together. It takes them in order, on one thread.

use std::collections::BTreeMap;

use serde::Serialize;
use tileproof_core::Rules;

use super::finding::{GameFindings, PlaySignals};
use super::pools::{PoolResult, Pools};
use super::signals::{AuditedGame, JudgedPace, SharedOpening};
use crate::{Copies, Fairness, SpawnTally};

/// The most games that a report lists under one heading.
pub const MOST_LISTED: usize = 500;

/// The spawns of all games under one set of rules.
#[derive(Serialize)]
pub struct EngineResult {
    /// The rules, in words.
    pub engine: String,
    #[serde(flatten)]
    pub fairness: Fairness,
}

/// The audit as a whole.
#[derive(Default)]
pub struct Conclusion {
    /// The games whose luck was tested.
    pub tested: u64,
    /// The games that were flagged for their luck.
    pub flagged: u64,
    /// The luckiest first.
    pub ranking: Vec<AuditedGame>,
    /// The number of games to which each [`Trigger`](super::Trigger) applies.
    pub triggers: [u64; 4],
    /// The first games with such signals: a source, and each signal in words.
    pub remarks: Vec<(String, Vec<String>)>,
    /// Each player's games together, the luckiest first; none unless that was asked for.
    pub pools: Option<Vec<PoolResult>>,
    /// The test of all spawns under each set of rules.
    pub engines: Vec<EngineResult>,
}

/// The chance that any of `tests` tests comes out as low as `p` is at most their sum.
pub fn allowing_for(tests: u64, p: f64) -> f64 {
    (p * tests as f64).min(1.0)
}

impl Conclusion {
    /// The p of the luckiest game, allowing for the number of games.
    pub fn lowest_game_p(&self) -> Option<f64> {
        Some(allowing_for(self.tested, self.ranking.first()?.p()))
    }

    /// The p of the luckiest player, allowing for the number of players.
    pub fn lowest_pool_p(&self) -> Option<f64> {
        let pools = self.pools.as_ref()?;
        Some(allowing_for(pools.len() as u64, pools.first()?.luck.p()))
    }

    /// The lowest p of any engine's test, allowing for the number of tests.
    pub fn lowest_engine_p(&self) -> Option<f64> {
        let tests = self.engines.iter().flat_map(|e| [e.fairness.fours.p, e.fairness.cells.p]);
        Some(allowing_for(2 * self.engines.len() as u64, tests.reduce(f64::min)?))
    }

    fn rank(&mut self) {
        self.ranking.sort_by(|a, b| a.p().total_cmp(&b.p()));
        self.ranking.truncate(MOST_LISTED);
    }
}

/// An audit in progress.
pub struct AuditState {
    human_limit: u32,
    copies: Copies<Box<str>>,
    pools: Option<Pools>,
    engines: BTreeMap<Rules, SpawnTally>,
    conclusion: Conclusion,
}

impl AuditState {
    /// An audit that may test `pools`, and flags more than `human_limit` moves a second.
    pub fn new(pools: bool, human_limit: u32) -> Self {
        Self {
            human_limit,
            copies: Default::default(),
            pools: pools.then(Pools::default),
            engines: Default::default(),
            conclusion: Default::default(),
        }
    }

    /// Compares a game with the earlier ones.
    pub fn add(
        &mut self,
        GameFindings { verdict, luck, play, exhibit }: GameFindings,
    ) -> AuditedGame {
        let source = verdict.source().map(ToString::to_string).unwrap_or_default();
        let mut game = AuditedGame {
            verdict,
            luck,
            duplicate_of: None,
            shared_opening: None,
            same_seed_as: None,
            pace: None,
            source,
            is_turned: false,
            is_short: false,
            exhibit,
        };
        if let Some(play) = &play {
            self.add_play(&mut game, play);
        }
        if let Some(pools) = self.pools.as_mut().filter(|_| game.verdict.evidence().is_some()) {
            pools.add(&game.verdict, &game.source, play.as_ref().zip(game.luck.as_ref()));
        }
        game
    }

    fn add_play(&mut self, game: &mut AuditedGame, play: &PlaySignals) {
        let repeats = self.copies.add(&play.fingerprint, game.source.as_str().into());
        game.duplicate_of = repeats.duplicate_of.map(ToString::to_string);
        game.same_seed_as = repeats.same_seed_as.map(ToString::to_string);
        game.shared_opening = repeats.shared_opening.map(|(with, moves)| SharedOpening {
            with: with.to_string(),
            moves,
            from_move: repeats.shared_from,
        });
        game.is_turned = repeats.is_turned;
        game.is_short = repeats.is_short;
        game.pace = play.pace.map(|pace| JudgedPace {
            pace,
            human_limit: self.human_limit,
            flagged: pace.moves_per_second > self.human_limit.into(),
        });

        let has_known_spawns =
            repeats.is_copy() || game.shared_opening.is_some() || game.same_seed_as.is_some();
        if !has_known_spawns && !game.verdict.has_failed_signature() {
            let tally = self.engines.entry(play.spawns.rules());
            tally
                .and_modify(|tally| tally.add(&play.spawns))
                .or_insert_with(|| play.spawns.clone());
        }
    }

    /// Counts a game that was added, and keeps what the final report needs of it.
    pub fn keep(&mut self, game: AuditedGame) {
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

    /// Ends the audit.
    pub fn conclude(mut self) -> Conclusion {
        self.conclusion.rank();
        let engine = |(rules, tally): (Rules, SpawnTally)| EngineResult {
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
