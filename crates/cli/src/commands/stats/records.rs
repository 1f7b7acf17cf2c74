//! What `stats` prints as JSON.

use serde::Serialize;
use tileproof_analysis::{GameStats, Stats};
use tileproof_core::Rules;
use tileproof_logs::Entry;
use tileproof_record::ReadError;
use tileproof_verify::{Code, History, Problem, Verifier};

#[derive(Serialize)]
pub(super) struct NamedRules {
    #[serde(skip)]
    pub all: Rules,
    rules: &'static str,
    size: String,
    four_percent: u8,
}

impl From<Rules> for NamedRules {
    fn from(all: Rules) -> Self {
        Self {
            all,
            rules: all.set().name(),
            size: all.size().to_string(),
            four_percent: all.four_percent(),
        }
    }
}

impl NamedRules {
    pub(super) fn cells(&self) -> [String; 3] {
        [self.rules.into(), self.size.clone(), self.four_percent.to_string()]
    }
}

/// The figures of one player's games, or of all games, under one set of rules.
#[derive(Serialize)]
pub(super) struct Group {
    pub player: Option<String>,
    #[serde(flatten)]
    pub stats: Stats,
    #[serde(flatten)]
    pub rules: NamedRules,
}

#[derive(Serialize)]
pub(super) struct Game {
    pub source: String,
    pub player: Option<String>,
    #[serde(flatten)]
    pub stats: GameStats,
    #[serde(flatten)]
    pub rules: NamedRules,
    #[serde(skip)]
    pub is_faulty: bool,
    /// The first claim that `verify` rejects.
    #[serde(skip)]
    pub false_claim: Option<Problem>,
}

impl Game {
    /// None for a claim with no moves.
    pub(super) fn of(
        Entry { source, replay, .. }: Entry,
    ) -> Result<Option<Self>, (String, ReadError)> {
        let source = source.to_string();
        let replay = replay.map_err(|error| (source.clone(), error))?;
        let verdict = Verifier::default().without_ids().verify(&replay);
        let is_of_spawns = |problem: &&Problem| {
            matches!(problem.code(), Code::FourRateMismatch | Code::SpawnCellBias)
        };
        let false_claim = verdict.problems().iter().find(|problem| !is_of_spawns(problem)).cloned();
        Ok(History::of(&replay).map(|history| Self {
            source,
            player: replay.player,
            stats: GameStats::of(&history),
            rules: history.rules().into(),
            is_faulty: history.first_fault().is_some(),
            false_claim,
        }))
    }
}
