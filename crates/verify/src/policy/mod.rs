//! What the operator, and not the submission, says counts.

mod departure;
mod enforce;
mod settings;

pub use departure::Departure;
pub use settings::PolicyError;
use tileproof_core::{RuleSet, Rules, Seed, Size};
use tileproof_logs::{ReadOptions, Reading};
use tileproof_record::Site;
use tileproof_record::settings::Takes::{Many, One, OneOf, Switch};
use tileproof_record::settings::{one, switch};

use crate::Problem;

tileproof_record::settings! {
    /// What a game must meet beyond being legal and true. The default asks for nothing more.
    ///
    /// It deserializes from an object with these fields' names, and refuses any other key.
    Policy {
        /// How inputs are to be read.
        pub reading: Reading,
    }
    /// Apply leaderboard rules: the standard game, seeded spawns, a score claim, no undo and no
    /// unknown JSON key.
    ranked: bool = switch, Switch;
    /// Fail on no-op moves, unknown JSON keys and logs that start in mid-game.
    strict: bool = switch, Switch;
    /// Require exactly one game in each input.
    single: bool = switch, Switch;
    /// Require this seed.
    seed: Option<Seed> = one, One("SEED");
    /// Require this rule set.
    rules: Option<RuleSet> = one, OneOf("NAME", &["classic", "tutorial"]);
    /// Require a board of this size, from 2x2 to 8x8.
    size: Option<Size> = one, One("ROWSxCOLS");
    /// Require this percentage of 4s among new tiles, and assume it for a step log.
    four_percent: Option<u8> = percent, One("N");
    /// Require a game that is over.
    require_finished: bool = switch, Switch;
    /// Require a score claim that can be checked.
    require_score: bool = switch, Switch;
    /// Require new tiles that follow from a seed.
    require_seeded: bool = switch, Switch;
    /// Require new tiles that follow from a seed of this site: 2048next or tablebase. Repeat the
    /// flag to accept both.
    site: Vec<Site> = sites, Many("NAME");
    /// Fail a game that its site marks as AI-assisted.
    forbid_ai: bool = switch, Switch;
    /// Fail a game whose replay records an undo.
    forbid_undo: bool = switch, Switch;
    /// Fail a log that has a no-op move, which is one that changes nothing.
    forbid_skipped: bool = switch, Switch;
    /// Fail unless each step has a reward that equals the points of its move.
    check_rewards: bool = switch, Switch;
    /// Fail if the legal-move masks are missing or wrong, even with `--allow`.
    check_legal_moves: bool = switch, Switch;
    /// Fail if the rate of 4s is wrong, even with `--allow`.
    check_four_rate: bool = switch, Switch;
    /// Accept this problem code, if your game breaks that rule on purpose.
    allow: Vec<Departure> = departures, Many("CODE");
}

fn percent(setting: &mut Option<u8>, text: &str) -> Result<(), String> {
    let number = text.trim_end_matches('%').trim().parse();
    let number = number.map_err(|_| format!("found {text:?}, expected a whole percentage"))?;
    let rules = Rules::default().with_four_percent(number).map_err(|error| error.to_string())?;
    *setting = Some(rules.four_percent());
    Ok(())
}

fn sites(accepted: &mut Vec<Site>, text: &str) -> Result<(), String> {
    for name in text.split(',') {
        accepted.push(name.parse::<Site>().map_err(|error| error.to_string())?);
    }
    Ok(())
}

fn departures(allowed: &mut Vec<Departure>, text: &str) -> Result<(), String> {
    for name in text.split(',') {
        let names = Departure::NAMES.join(", ");
        let refusal =
            |_| format!("found {name:?}, expected a problem that can be allowed: {names}");
        allowed.push(name.parse().map_err(refusal)?);
    }
    Ok(())
}

impl Policy {
    /// The [`ranked`](Self::ranked) preset.
    pub fn ranked() -> Self {
        Self { ranked: true, ..Self::default() }
    }

    /// How to read inputs under this policy. A log that cannot state its rules gets the pinned ones.
    pub fn read_options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.rules = self.rules;
        options.size = self.size;
        options.four_percent = self.four_percent;
        options.reading = self.reading.clone();
        options.checks_rewards = self.check_rewards;
        options
    }

    /// Whether a departure gets a note, and is no problem.
    pub(crate) fn allows(&self, departure: Departure) -> bool {
        let is_checked = match departure {
            Departure::FourRate => self.check_four_rate,
            Departure::LegalMoves => self.check_legal_moves,
            Departure::SiteSeed => !self.site.is_empty(),
            _ => false,
        };
        self.allow.contains(&departure) && !self.ranked && !is_checked
    }

    /// Whether a problem is a departure that the policy allows.
    pub(crate) fn excuses(&self, problem: &Problem) -> bool {
        Departure::of(problem.code()).is_some_and(|departure| self.allows(departure))
    }
}
