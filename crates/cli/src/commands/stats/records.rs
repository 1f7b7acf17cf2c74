//! What `stats` prints as JSON.

use serde::Serialize;
use tileproof_analysis::{GameStats, Stats};
use tileproof_core::Rules;
use tileproof_logs::Entry;

use tileproof_verify::{History, Status, Verifier};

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
pub(super) struct GroupRow {
    pub player: Option<String>,
    #[serde(flatten)]
    pub stats: Stats,
    #[serde(flatten)]
    pub rules: NamedRules,
}

#[derive(Serialize)]
pub(super) struct GameRow {
    pub source: String,
    pub player: Option<String>,
    #[serde(flatten)]
    pub stats: GameStats,
    #[serde(flatten)]
    pub rules: NamedRules,
}

impl GameRow {
    pub(super) fn of(Entry { source, replay, .. }: Entry) -> ReadEntry {
        let source = source.to_string();
        let replay = match replay {
            Ok(replay) => replay,
            Err(error) => return ReadEntry::Unreadable(format!("{source}: {error}")),
        };
        let verdict = Verifier::default().without_ids().verify(&replay);
        let problem = verdict.problems().iter().find(|problem| !problem.code().is_of_fairness());
        let problem = problem.map(|problem| format!("{source}: {problem}"));
        if verdict.status() == Status::Unreadable {
            return ReadEntry::Unreadable(problem.unwrap_or(source));
        }
        let game = match History::of(&replay) {
            Some(history) if history.first_fault().is_some() => return ReadEntry::Faulty,
            history => history.map(|history| Self {
                source,
                player: replay.player,
                stats: GameStats::of(&history),
                rules: history.rules().into(),
            }),
        };
        ReadEntry::Legal { game: game.map(Box::new), false_claim: problem }
    }
}

/// What one entry of the input turns out to be.
pub(super) enum ReadEntry {
    /// A claim with no moves has no game.
    Legal {
        game: Option<Box<GameRow>>,
        false_claim: Option<String>,
    },
    Faulty,
    Unreadable(String),
}
