//! How a diagram is drawn.

use std::path::Path;

use anyhow::{bail, ensure};
use clap::value_parser;
use tileproof_render::{Colors, Diagram, DrawRequest, Style, Theme};

use crate::values::one_of;

/// Sharp on a screen of twice the usual density.
pub(crate) const USUAL_SCALE: u8 = 2;

#[derive(clap::Args)]
#[command(next_help_heading = "Style (plain text by default)")]
pub(crate) struct StyleArgs {
    /// An SVG picture
    #[arg(long, group = "style")]
    svg: bool,
    /// An SVG picture that plays the moves; by default, all of a replay
    #[arg(long, conflicts_with_all = ["png", "boxed", "table", "columns", "options"])]
    animate: bool,
    /// A PNG picture
    #[arg(long, group = "style")]
    png: bool,
    /// Box-drawn boards, coloured on a terminal
    #[arg(long, group = "style")]
    boxed: bool,
    /// Markdown tables
    #[arg(long, group = "style", conflicts_with = "columns")]
    table: bool,
    /// How many boards stand side by side [default: 1 in text, 4 in a picture]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..))]
    columns: Option<u8>,
    /// The milliseconds that each move of an animation takes [default: 400]
    #[arg(long, value_name = "MS", requires = "animate", value_parser = value_parser!(u16).range(1..))]
    #[arg(conflicts_with_all = ["png", "boxed", "table", "columns", "options"])]
    delay: Option<u16>,
    /// The pixels of a PNG to each pixel of the same picture in SVG [default: 2]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=16))]
    pub(crate) scale: Option<u8>,
    /// The colours of a picture or of boxed boards [default: dark]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = one_of::<Theme>(Theme::NAMES))]
    theme: Option<Theme>,
}

impl StyleArgs {
    /// What the flags ask for. Without a flag for the style, the name of the `output` chooses it.
    pub(super) fn request(&self, output: Option<&Path>) -> anyhow::Result<DrawRequest> {
        let flags = [
            (self.animate, Style::Animated),
            (self.svg, Style::Svg),
            (self.png, Style::Png),
            (self.boxed, Style::Boxed),
            (self.table, Style::Table),
        ];
        let flagged = flags.into_iter().find_map(|(is_set, style)| is_set.then_some(style));
        let extension = output.and_then(Path::extension).map(|found| found.to_ascii_lowercase());
        let named = match extension.as_ref().and_then(|found| found.to_str()) {
            Some("svg") => Some(Style::Svg),
            Some("png") => Some(Style::Png),
            Some(other @ ("gif" | "jpg" | "jpeg" | "webp" | "pdf")) => {
                bail!("found a .{other} file, expected .svg or .png for a picture")
            }
            _ => None,
        };
        let style = flagged.or(named).unwrap_or(Style::Ascii);
        if let Some(extension) = named.and_then(Style::extension) {
            let fits = style.extension() == Some(extension);
            ensure!(
                fits,
                "the file's name ends in .{extension}, but a flag asks for another style"
            );
        }
        ensure!(self.scale.is_none() || style == Style::Png, "--scale is for a PNG");
        let has_colors = !matches!(style, Style::Ascii | Style::Table);
        ensure!(self.theme.is_none() || has_colors, "--theme is for a picture or --boxed");
        Ok(DrawRequest {
            style,
            theme: self.theme.unwrap_or_default(),
            columns: self.columns.map(usize::from),
            delay: self.delay.map(u32::from),
        })
    }

    pub(crate) fn draw(
        &self,
        diagram: &Diagram,
        request: DrawRequest,
        colors: Colors,
    ) -> anyhow::Result<Vec<u8>> {
        Ok(match request.style {
            Style::Png => diagram.png(self.scale.unwrap_or(USUAL_SCALE))?,
            _ => request.text(diagram, colors).into(),
        })
    }
}
