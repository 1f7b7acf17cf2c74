//! What one marker asks for.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use clap::{CommandFactory, FromArgMatches, Parser};
use tileproof_render::page::Marker;
use tileproof_render::{Colors, Style};

use super::tree::link_from;
use crate::commands::render::project::Defaults;
use crate::commands::render::{self, Drawing, FilmCache};

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct MarkerArgs {
    #[command(flatten)]
    render: render::Args,
}

pub(super) struct Figure {
    /// What goes between the markers.
    pub(super) content: String,
    pub(super) picture: Option<Picture>,
    /// How the board is not what `--expect` says.
    pub(super) contradictions: Vec<String>,
}

pub(super) struct Picture {
    pub(super) path: PathBuf,
    pub(super) bytes: Vec<u8>,
    /// The drawing, if its pixels were drawn small since its page cannot size it.
    shrunk: Option<Drawing>,
}

impl Picture {
    /// Whether the file's `old` bytes show what this does.
    pub(super) fn is_shown_by(&self, old: &[u8]) -> bool {
        if let (Ok(old), Ok(new)) = (str::from_utf8(old), str::from_utf8(&self.bytes)) {
            // A checkout or an editor may have given an SVG other line endings, or a byte order mark.
            return old.trim_start_matches('\u{feff}').lines().eq(new.lines());
        }
        let is_as_render_draws = |drawing| bytes_of(drawing, None).is_ok_and(|bytes| bytes == old);
        old == self.bytes || self.shrunk.as_ref().is_some_and(is_as_render_draws)
    }
}

/// Draws markers, and keeps what they share.
pub(super) struct MarkerDrawer {
    parser: clap::Command,
    games: FilmCache,
}

impl MarkerDrawer {
    pub(super) fn new() -> Self {
        Self { parser: MarkerArgs::command(), games: FilmCache::default() }
    }

    /// Draws a marker of the page at `page`, which has had `unnamed` pictures without `-o` so far.
    pub(super) fn draw(
        &mut self,
        marker: &Marker<'_>,
        page: &Path,
        defaults: &Defaults,
        unnamed: &mut usize,
    ) -> Result<Figure> {
        let matches = self.parser.try_get_matches_from_mut(marker.args()).map_err(brief)?;
        let MarkerArgs { mut render } = MarkerArgs::from_arg_matches(&matches)?;
        ensure!(
            !render.force.force,
            "a marker takes no --force; delete the file that it is to replace"
        );
        let folder = page.parent().unwrap_or(Path::new(""));
        if let Some(file) = &mut render.subject.file {
            ensure!(file != "-", "a marker cannot read standard input");
            *file = folder.join(with_slashes(file));
            ensure!(file.is_file(), "found no replay at {}", file.display());
        }
        let mut drawing = render.drawing(defaults, &mut self.games)?;
        let contradictions = std::mem::take(&mut drawing.contradictions);
        let Drawing { request, diagram, scale, .. } = &drawing;
        let style = request.style;
        let Some(extension) = style.extension() else {
            ensure!(render.output.is_none(), "-o is for a picture, in a .svg, .png or .gif file");
            let content = match style {
                Style::Table => marker.tables(diagram),
                _ => marker.code(&request.text(diagram, Colors::None)),
            };
            return Ok(Figure { content, picture: None, contradictions });
        };

        let link = render.output.as_deref().map(with_slashes).unwrap_or_else(|| {
            *unnamed += 1;
            let stem = page.file_stem().unwrap_or_default().to_string_lossy();
            format!("images/{stem}-{unnamed}.{extension}")
        });
        let is_relative = !link.starts_with('/') && !link.contains(':');
        ensure!(is_relative, "found {link}, expected a path relative to the page");
        let url = match marker.images_folder() {
            "" => link.clone(),
            images => link_from(images, folder, &link)?,
        };
        let is_sized = style == Style::Png && marker.sizes_images();
        let content = marker.image(&diagram.description(), &url, is_sized.then_some(diagram));
        let is_shrunk = style.is_raster() && !is_sized && scale.is_none();
        let bytes = bytes_of(&drawing, if is_shrunk { Some(1) } else { *scale })?;
        let picture =
            Picture { path: folder.join(link), bytes, shrunk: is_shrunk.then_some(drawing) };
        Ok(Figure { content, picture: Some(picture), contradictions })
    }
}

fn bytes_of(drawing: &Drawing, scale: Option<u8>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    drawing.write(&mut bytes, scale, Colors::None)?;
    Ok(bytes)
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
