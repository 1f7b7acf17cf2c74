//! The flags that say how inputs are read.

use anyhow::{Context, bail};
use tileproof_logs::{ReadOptions, Reading};

use crate::inputs::read_attachment;
use crate::setting_flags::SettingFlags;

/// How inputs are read.
#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub(crate) struct ReadArgs {
    #[command(flatten)]
    settings: SettingFlags<Reading>,
    /// The size limit for one game after decompression, in bytes, KiB, MiB or GiB
    #[arg(long, value_name = "SIZE", default_value = "64MiB", value_parser = byte_count)]
    max_size: usize,
}

fn byte_count(text: &str) -> anyhow::Result<usize> {
    let (number, unit) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let shift = match unit.trim().to_ascii_lowercase().trim_end_matches(['i', 'b']) {
        "" => 0,
        "k" => 10,
        "m" => 20,
        "g" => 30,
        _ => bail!("expected a size such as 256MiB"),
    };
    number
        .parse::<usize>()?
        .checked_mul(1 << shift)
        .context("that is more than this machine can address")
}

impl ReadArgs {
    pub(crate) fn is_given(&self) -> bool {
        self.settings.given().next().is_some() || self.max_size != ReadOptions::default().max_size
    }

    pub(crate) fn options(&self) -> ReadOptions {
        self.over(ReadOptions::default())
    }

    /// The options that these flags make of `base`, which may come from a policy.
    pub(crate) fn over(&self, mut base: ReadOptions) -> ReadOptions {
        for (setting, value) in self.settings.given() {
            // The flag's parser has tried the value.
            let _ = (setting.set)(&mut base.reading, value);
        }
        base.max_size = self.max_size;
        base.attachments = Some(read_attachment);
        base
    }
}
