//! The flags that say what rules a game has, or must have.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use tileproof_core::{RuleSet, Rules, Seed, Size};
use tileproof_verify::{Policy, Verifier};

use crate::key_args::KeyArgs;

#[derive(clap::Args)]
pub(crate) struct RulesArgs {
    /// The rule set: classic or tutorial
    #[arg(long, value_name = "NAME")]
    pub rules: Option<RuleSet>,
    /// The size of the board, from 2x2 to 8x8
    #[arg(long, value_name = "ROWSxCOLS")]
    pub size: Option<Size>,
    /// How many spawns in 100 are 4s
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=100))]
    pub four_percent: Option<u8>,
}

impl RulesArgs {
    /// The rules of a new game: classic 4x4 with 10% 4s, but for the flags given.
    pub(crate) fn rules(&self) -> anyhow::Result<Rules> {
        let usual = Rules::new(self.rules.unwrap_or_default(), self.size.unwrap_or_default());
        let Some(percent) = self.four_percent else { return Ok(usual) };
        let rules = usual.with_four_percent(percent.into())?;
        ensure!(rules.four_percent() == percent, "the {} rules spawn no 4s", rules.set());
        Ok(rules)
    }
}

/// What a game must meet beyond being legal and true.
#[derive(clap::Args)]
#[command(next_help_heading = "Policy")]
pub(crate) struct PolicyArgs {
    /// For leaderboards: require classic 4x4 with 10% 4s, our seeded spawns, a score claim, no undo
    /// and no unknown key
    #[arg(long)]
    ranked: bool,
    /// Refuse skipped moves, partial logs and unknown keys
    #[arg(long)]
    strict: bool,
    /// Require exactly one game in each input
    #[arg(long)]
    single: bool,
    /// Read the policy from a TOML file; flags add to it
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Require this seed
    #[arg(long, allow_hyphen_values = true)]
    seed: Option<Seed>,
    #[command(flatten)]
    rules: RulesArgs,
    /// Require a game that is over
    #[arg(long)]
    require_finished: bool,
    /// Require a score claim
    #[arg(long)]
    require_score: bool,
    /// Require spawns that are derived from a seed
    #[arg(long)]
    require_seeded: bool,
    /// Refuse a game with an undo
    #[arg(long)]
    forbid_undo: bool,
    /// Refuse a log with a move that changes nothing
    #[arg(long)]
    forbid_skipped: bool,
    /// Fail a step log whose rewards are not the merge gains
    #[arg(long)]
    check_rewards: bool,
    /// Fail a step log whose masks of legal moves are wrong
    #[arg(long)]
    check_legal_moves: bool,
    /// Fail logs whose share of 4s cannot come from the stated rate
    #[arg(long)]
    check_four_rate: bool,
    #[command(flatten)]
    keys: KeyArgs,
}

/// Far more than any policy takes.
const MOST_POLICY_BYTES: u64 = 1 << 20;

impl PolicyArgs {
    pub(crate) fn verifier(&self) -> anyhow::Result<Verifier> {
        let verifier = Verifier::new(self.policy()?);
        Ok(match self.keys.gate()? {
            Some(gate) => verifier.with_gate(gate),
            None => verifier,
        })
    }

    fn policy(&self) -> anyhow::Result<Policy> {
        let mut policy = Policy::default();
        if let Some(path) = &self.policy {
            let mut text = Vec::new();
            let read = File::open(path)
                .and_then(|file| file.take(MOST_POLICY_BYTES).read_to_end(&mut text));
            let read = read.with_context(|| format!("cannot read {}", path.display()))?;
            ensure!(
                (read as u64) < MOST_POLICY_BYTES,
                "{} is too large to be a policy",
                path.display()
            );
            policy = Policy::from_toml(&text).with_context(|| path.display().to_string())?;
            ensure!(!text.trim_ascii().is_empty(), "{} is empty", path.display());
        }
        policy.seed = self.seed.clone().or(policy.seed);
        policy.rules = self.rules.rules.or(policy.rules);
        policy.size = self.rules.size.or(policy.size);
        policy.four_percent = self.rules.four_percent.or(policy.four_percent);
        policy.ranked |= self.ranked;
        policy.strict |= self.strict;
        policy.single |= self.single;
        policy.require_finished |= self.require_finished;
        policy.require_score |= self.require_score;
        policy.require_seeded |= self.require_seeded;
        policy.forbid_undo |= self.forbid_undo;
        policy.forbid_skipped |= self.forbid_skipped;
        policy.check_rewards |= self.check_rewards;
        policy.check_legal_moves |= self.check_legal_moves;
        policy.check_four_rate |= self.check_four_rate;
        Ok(policy)
    }
}
