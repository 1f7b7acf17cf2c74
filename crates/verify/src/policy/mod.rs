//! What the operator, and not the submission, says counts.

mod enforce;
mod settings;

pub use settings::PolicyError;
use tileproof_core::{RuleSet, Rules, Seed, Size};
use tileproof_logs::{ReadOptions, Reading};
use tileproof_record::Site;
use tileproof_record::settings::Takes::{Many, One, OneOf, Switch};
use tileproof_record::settings::{one, switch};

use crate::Code;

tileproof_record::settings! {
    /// What a game must meet beyond being legal and true. The default asks for nothing more.
    ///
    /// It deserializes from an object with these fields' names, and refuses any other key.
    Policy {
        /// How inputs are to be read.
        pub reading: Reading,
    }
    /// For leaderboards: require classic 4x4 with 10% 4s unless pinned otherwise, our own seeded
    /// spawns, a score claim, no undo and no unknown key.
    ranked: bool = switch, Switch;
    /// Refuse skipped moves, partial logs and unknown keys.
    strict: bool = switch, Switch;
    /// Require exactly one game in each input.
    single: bool = switch, Switch;
    /// Require this seed.
    seed: Option<Seed> = one, One("SEED");
    /// Require this rule set.
    rules: Option<RuleSet> = one, OneOf("NAME", &["classic", "tutorial"]);
    /// Require a board of this size, from 2x2 to 8x8.
    size: Option<Size> = one, One("ROWSxCOLS");
    /// Require this many 4s in 100 spawns.
    four_percent: Option<u8> = percent, One("N");
    /// Require a game that is over.
    require_finished: bool = switch, Switch;
    /// Require a score claim that can be checked.
    require_score: bool = switch, Switch;
    /// Require spawns that are derived from a seed.
    require_seeded: bool = switch, Switch;
    /// Require spawns that follow from a seed of this site.
    site: Option<Site> = one, OneOf("NAME", Site::NAMES);
    /// Refuse a game that admits to an undo.
    forbid_undo: bool = switch, Switch;
    /// Refuse a log with a move that changes nothing.
    forbid_skipped: bool = switch, Switch;
    /// Require rewards, each the points of its move.
    check_rewards: bool = switch, Switch;
    /// Require masks of legal moves, and let nothing allow a wrong one.
    check_legal_moves: bool = switch, Switch;
    /// Let nothing allow a wrong share of 4s.
    check_four_rate: bool = switch, Switch;
    /// Make a note of this problem, for a program that departs from the rules on purpose.
    allow: Vec<Code> = departures, Many("CODE");
}

fn percent(setting: &mut Option<u8>, text: &str) -> Result<(), String> {
    let number = text.trim_end_matches('%').trim().parse();
    let number = number.map_err(|_| format!("found {text:?}, expected a whole percentage"))?;
    let rules = Rules::default().with_four_percent(number).map_err(|error| error.to_string())?;
    *setting = Some(rules.four_percent());
    Ok(())
}

fn departures(allowed: &mut Vec<Code>, text: &str) -> Result<(), String> {
    for name in text.split(',') {
        let spelt = name.trim().to_ascii_lowercase().replace('-', "_");
        let Some(&code) = Code::DEPARTURES.iter().find(|code| code.name() == spelt) else {
            let names = Vec::from_iter(Code::DEPARTURES.iter().map(|code| code.name())).join(", ");
            return Err(format!("found {name:?}, expected a problem that can be allowed: {names}"));
        };
        allowed.push(code);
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
        (options.rules, options.size, options.four_percent) =
            (self.rules, self.size, self.four_percent);
        options.reading = self.reading.clone();
        options.checks_rewards = self.check_rewards;
        options
    }

    /// Whether a site's game that does not follow from its seed is read as logged.
    pub(crate) fn allows_other_spawns(&self) -> bool {
        self.allow.contains(&Code::SpawnMismatch) && !self.ranked && self.site.is_none()
    }

    /// Whether a problem with this code is a note.
    pub(crate) fn allows(&self, code: Code) -> bool {
        let is_demanded = match code {
            Code::FourRateMismatch => self.check_four_rate,
            Code::LegalMovesMismatch => self.check_legal_moves,
            // Only the check of a site's seed lifts this, since an illegal spawn has the same code.
            Code::SpawnMismatch => true,
            _ => !Code::DEPARTURES.contains(&code),
        };
        self.allow.contains(&code) && !self.ranked && !is_demanded
    }
}
