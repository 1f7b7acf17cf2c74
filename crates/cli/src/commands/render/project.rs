//! The project that a diagram belongs to: its repository, and its defaults for diagrams.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use tileproof_render::Theme;

use super::style::MAX_SCALE;
use crate::inputs::read_toml;

const FILE_NAME: &str = "tileproof-docs.toml";

/// What a project sets once for all its diagrams. A flag overrides it.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Defaults {
    #[serde(deserialize_with = "theme")]
    pub(super) theme: Theme,
    pub(super) legend: Option<bool>,
    pub(super) delay: Option<std::num::NonZeroU16>,
    pub(super) scale: Option<u8>,
    /// What `docs` skips, as patterns of a `.gitignore` in `folder`.
    pub(crate) exclude: Vec<String>,
    #[serde(skip)]
    pub(crate) folder: PathBuf,
}

fn theme<'de, D: Deserializer<'de>>(input: D) -> Result<Theme, D::Error> {
    String::deserialize(input)?.to_lowercase().parse().map_err(Error::custom)
}

impl Defaults {
    /// The defaults in the nearest file at or above `start`, which is absolute, within its repository.
    pub(crate) fn find(start: &Path) -> Result<Self> {
        let root = repository(start);
        let mut folders =
            start.ancestors().take_while(|above| root.is_none_or(|root| above.starts_with(root)));
        let Some(folder) = folders.find(|above| above.join(FILE_NAME).is_file()) else {
            return Ok(Self::default());
        };
        let path = folder.join(FILE_NAME);
        let defaults: Self = read_toml(&path).with_context(|| path.display().to_string())?;
        let scale = defaults.scale.unwrap_or(1);
        ensure!(
            (1..=MAX_SCALE).contains(&scale),
            "{}: found a scale of {scale}, expected 1 to {MAX_SCALE}",
            path.display()
        );
        Ok(Self { folder: folder.into(), ..defaults })
    }
}

/// The top folder of the Git repository that an absolute `path` is in.
pub(crate) fn repository(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}
