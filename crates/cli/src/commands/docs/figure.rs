//! What one marker asks for.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use clap::Parser;
use tileproof_render::page::Marker;
use tileproof_render::{Colors, image_link};

use crate::commands::render::{self, Drawing, Style};

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct MarkerArgs {
    #[arg(long, allow_hyphen_values = true)]
    alt: Option<String>,
    #[command(flatten)]
    render: render::Args,
}

pub(super) struct Figure {
    /// The Markdown between the markers.
    pub(super) content: String,
    pub(super) picture: Option<Picture>,
}

pub(super) struct Picture {
    pub(super) path: PathBuf,
    /// The path from the page.
    pub(super) link: String,
    pub(super) bytes: Vec<u8>,
}

impl Figure {
    /// Draws a marker of the page at `page`, which has had `unnamed` pictures without `-o` so far.
    pub(super) fn of(marker: &Marker, page: &Path, unnamed: &mut usize) -> Result<Self> {
        let MarkerArgs { alt, mut render } =
            MarkerArgs::try_parse_from(marker.args()).map_err(brief)?;
        let folder = page.parent().unwrap_or(Path::new(""));
        if let Some(file) = &mut render.subject.file {
            ensure!(file != "-", "a marker cannot read standard input");
            *file = folder.join(with_slashes(file));
            ensure!(file.is_file(), "found no replay at {}", file.display());
        }
        let Drawing { style, bytes, description } = render.draw(Colors::None)?;
        let Some(extension) = style.extension() else {
            let is_for_picture = render.output.is_some() || alt.is_some();
            ensure!(!is_for_picture, "-o and --alt are for a picture, in a .svg or .png file");
            let text = String::from_utf8(bytes)?;
            // Without the blank lines, the closing marker would be read as a row of the table.
            let (open, close) =
                if style == Style::Table { ("\n", "\n") } else { ("```text\n", "```") };
            return Ok(Self { content: [open, &text, close].concat(), picture: None });
        };
        let link = render.output.as_deref().map(with_slashes).unwrap_or_else(|| {
            *unnamed += 1;
            let stem = page.file_stem().unwrap_or_default().to_string_lossy();
            format!("images/{stem}-{unnamed}.{extension}")
        });
        let is_relative = !link.starts_with('/') && !link.contains(':');
        ensure!(is_relative, "found {link}, expected a path relative to the page");
        let content = image_link(&alt.unwrap_or(description), &link);
        Ok(Self { content, picture: Some(Picture { path: folder.join(&link), link, bytes }) })
    }
}

/// A path that may have been written on Windows, as every system reads it.
fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

/// A usage error in one line, without the usage of a command that nobody typed.
fn brief(error: clap::Error) -> anyhow::Error {
    let message = error.to_string();
    let is_usage = |line: &&str| line.starts_with("Usage:") || line.starts_with("For more");
    let lines = message.trim_start_matches("error: ").lines().take_while(|line| !is_usage(line));
    anyhow!(
        lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ").replace(" tip:", ";")
    )
}
