//! The flags that say what rules a game has, or must have.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use tileproof_core::{RuleSet, Rules, Size};
use tileproof_verify::Policy;

use crate::inputs::read_whole;
use crate::setting_flags::SettingFlags;

#[derive(clap::Args)]
pub(crate) struct RulesArgs {
    /// The rule set: classic or tutorial
    #[arg(long, value_name = "NAME")]
    pub rules: Option<RuleSet>,
    /// The size of the board, from 2x2 to 8x8
    #[arg(long, value_name = "ROWSxCOLS")]
    pub size: Option<Size>,
    /// The percentage of new tiles that are 4s
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=100))]
    pub four_percent: Option<u8>,
}

impl RulesArgs {
    /// The rules of a new game: classic 4x4 with 10% 4s, but for the flags given.
    pub(crate) fn rules(&self) -> anyhow::Result<Rules> {
        Ok(Rules::from_parts(self.rules, self.size, self.four_percent)?)
    }
}

/// What a game must meet beyond being legal and true.
#[derive(clap::Args)]
#[command(next_help_heading = "Policy")]
pub(crate) struct PolicyArgs {
    /// Read these settings from a TOML file. Flags add to it
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    #[command(flatten)]
    settings: SettingFlags<Policy>,
}

/// Far more than any policy takes.
const MOST_POLICY_BYTES: usize = 1 << 20;

/// The policy in a file, or else the default one.
pub(crate) fn read_policy(path: Option<&Path>) -> anyhow::Result<Policy> {
    let Some(path) = path else { return Ok(Policy::default()) };
    let text = read_whole(path, MOST_POLICY_BYTES, "a policy")?;
    ensure!(!text.trim_ascii().is_empty(), "{} is empty", path.display());
    Policy::from_toml(&text).with_context(|| path.display().to_string())
}

impl PolicyArgs {
    pub(crate) fn has_file(&self) -> bool {
        self.policy.is_some()
    }

    pub(crate) fn policy(&self) -> anyhow::Result<Policy> {
        let mut policy = read_policy(self.policy.as_deref())?;
        for (setting, value) in self.settings.given() {
            policy.set(setting.name, value)?;
        }
        Ok(policy)
    }
}
