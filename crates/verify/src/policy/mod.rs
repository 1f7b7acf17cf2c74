//! What the operator, and not the submission, says counts.

mod settings;

pub use settings::PolicyError;
use tileproof_core::{RuleSet, Rules, Seed, Size};
use tileproof_record::{ReadOptions, Reading, Replay};

use crate::four_rate::FourRate;
use crate::{Claim, Code, Evidence, Verdict};

/// What a game must meet beyond being legal and true. The default asks for nothing more.
///
/// It deserializes from an object with these fields' names, and refuses any other key.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Policy {
    /// The preset for leaderboards: classic rules, 4x4 and 10% 4s unless pinned otherwise, our own
    /// seeded spawns, a score claim, no undo and no unknown key.
    pub ranked: bool,
    /// The preset that forbids skipped moves, partial logs and unknown keys.
    pub strict: bool,
    /// The seed that the game must have.
    pub seed: Option<Seed>,
    /// The rule set that the game must have.
    pub rules: Option<RuleSet>,
    /// The size that the board must have.
    pub size: Option<Size>,
    /// The rate of 4s that the game must have.
    pub four_percent: Option<u8>,
    /// The game must be over.
    pub require_finished: bool,
    /// The game must claim a score, and show enough to check it.
    pub require_score: bool,
    /// The spawns must be derived from a seed.
    pub require_seeded: bool,
    /// The game must admit to no undo.
    pub forbid_undo: bool,
    /// Every logged move must count.
    pub forbid_skipped: bool,
    /// An input must hold exactly one game.
    pub single: bool,
    /// Every logged reward must be the points of its move.
    pub check_rewards: bool,
    /// Every logged set of legal moves must be right.
    pub check_legal_moves: bool,
    /// The share of 4s among logged spawns must be one that the stated rate can give.
    pub check_four_rate: bool,
    /// How inputs are to be read.
    pub reading: Reading,
}

/// The chance with which a fair game is said to have the wrong rate of 4s. A run has many games.
const FOUR_RATE_LEVEL: f64 = 1e-9;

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
        options
    }

    /// Adds a problem to the verdict for each demand that its game fails.
    #[inline]
    pub(crate) fn enforce(&self, replay: &Replay, breaks: u64, verdict: &mut Verdict) {
        self.enforce_rules(replay, breaks, verdict);
        let is_seeded =
            replay.seed().is_some() || (!self.ranked && verdict.evidence == Some(Evidence::Seeded));
        if (self.ranked || self.require_seeded) && !is_seeded {
            verdict.refuse(
                Code::NotSeeded,
                "the policy requires spawns that tileproof derives from a seed",
            );
        }
        if (self.ranked || self.require_score) && !verdict.checked.contains(Claim::Score) {
            verdict.refuse(
                Code::NoScoreClaim,
                "the policy requires a score claim that can be checked",
            );
        }
        if self.require_finished && verdict.over != Some(true) {
            verdict
                .refuse(Code::NotFinished, "the policy requires a game that is shown to be over");
        }
        if let (true, undos @ 1..) = (self.ranked || self.forbid_undo, verdict.undos) {
            verdict.refuse(
                Code::UndoUsed,
                format_args!("the policy forbids undo, and the game has {undos}"),
            );
        }
        if let (true, skipped @ 1..) = (self.strict || self.forbid_skipped, verdict.skipped) {
            let message = format_args!(
                "the policy forbids moves that change nothing, and the log has {skipped}"
            );
            verdict.refuse(Code::SkippedMoves, message);
        }
        if self.strict && verdict.partial {
            verdict.refuse(Code::PartialLog, "the policy requires a log that begins at an opening");
        }
        if self.single && verdict.source().is_some_and(|source| !source.is_only()) {
            verdict.refuse(
                Code::MultipleGames,
                "the policy requires exactly one game, and the input has more",
            );
        }
        if !replay.unknown_keys.is_empty() {
            let keys =
                Vec::from_iter(replay.unknown_keys.iter().map(|key| format!("{key:?}"))).join(", ");
            doubt(
                verdict,
                self.ranked || self.strict,
                Code::UnknownKey,
                format!("unknown keys were not checked: {keys}; other data belongs under meta"),
            );
        }
        if let (Some(Evidence::Logged), Some(fours)) = (verdict.evidence, verdict.fours)
            && let Some(found) = (FourRate { fours, spawns: verdict.spawns })
                .contradiction(replay.rules.four_percent(), FOUR_RATE_LEVEL)
        {
            doubt(verdict, self.check_four_rate, Code::FourRateMismatch, found);
        }
    }

    #[inline]
    fn enforce_rules(&self, replay: &Replay, breaks: u64, verdict: &mut Verdict) {
        if let Some(required) =
            self.seed.as_ref().filter(|&required| Some(required) != replay.seed())
        {
            let found = replay.seed().map_or("none".into(), |seed| format!("{:?}", seed.as_str()));
            let message = format_args!(
                "the policy requires the seed {:?}, and the game has {found}",
                required.as_str()
            );
            verdict.refuse(Code::SeedMismatch, message);
        }
        let (rules, preset) = (replay.rules, self.ranked.then(Rules::default));
        let set = self.rules.or(preset.map(Rules::set));
        let size = self.size.or(preset.map(Rules::size));
        // The preset's rate is the usual one of whichever rule set is required.
        let percent = self
            .four_percent
            .or(preset.map(|_| Rules::new(set.unwrap_or_default(), rules.size()).four_percent()));
        let mut mismatch = |required: String, found: String| {
            verdict.refuse(
                Code::RulesMismatch,
                format_args!("the policy requires {required}, and the game has {found}"),
            );
        };
        if let Some(set) = set.filter(|&set| set != rules.set() || breaks > 0) {
            let found =
                if breaks > 0 { "paid breaks".into() } else { format!("{} rules", rules.set()) };
            mismatch(format!("{set} rules"), found);
        } else if let Some(percent) = percent.filter(|&percent| percent != rules.four_percent()) {
            mismatch(format!("{percent}% 4s"), format!("{}%", rules.four_percent()));
        }
        if let Some(size) = size.filter(|&size| size != rules.size()) {
            mismatch(format!("a {size} board"), rules.size().to_string());
        }
    }
}

/// Reports something as a problem if the policy cares, and else as a note.
fn doubt(verdict: &mut Verdict, is_refused: bool, code: Code, message: String) {
    if is_refused {
        verdict.refuse(code, message);
    } else {
        verdict.notes.push(message.into());
    }
}
