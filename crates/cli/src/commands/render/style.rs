//! How a diagram is drawn.

use std::path::Path;

use anyhow::{bail, ensure};
use clap::value_parser;
use tileproof_render::{DrawRequest, Style, Theme};

use super::project::Defaults;
use crate::values::one_of;

pub(super) const MAX_SCALE: u8 = 16;
/// Kinds of file that someone may expect a picture in, and that would get plain text.
const UNSUPPORTED_EXTENSIONS: &str = "apng avif bmp doc docx emf eps heic htm html ico jpeg jpg jxl \
    latex mov mp4 odt pdf pgf pptx ps rtf svgz tex tif tiff tikz typ webm webp";

#[derive(clap::Args)]
#[command(next_help_heading = "Style (plain text by default)")]
pub(super) struct StyleArgs {
    /// Draw an SVG picture
    #[arg(long, group = "style")]
    svg: bool,
    /// Draw an SVG picture that plays the moves. For a GIF, use -o FILE.gif
    #[arg(long, conflicts_with_all = ["png", "boxed", "table"])]
    animate: bool,
    /// Draw a PNG picture
    #[arg(long, group = "style")]
    png: bool,
    /// Draw boards with box characters, in colour on a terminal
    #[arg(long, group = "style")]
    boxed: bool,
    /// Write Markdown tables
    #[arg(long, group = "style", conflicts_with = "columns")]
    table: bool,
    /// Use these colours for a picture or boxed boards [default: dark]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = one_of::<Theme>(Theme::NAMES))]
    theme: Option<Theme>,
    /// Put this many boards side by side [default: 1 in text, 4 in a picture]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..))]
    columns: Option<u8>,
    /// Show each move of an animation for this many milliseconds [default: 400]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u16).range(1..))]
    delay: Option<u16>,
    /// Draw a PNG or GIF this many times as large as the SVG [default: 2]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=i64::from(MAX_SCALE)))]
    scale: Option<u8>,
    /// Leave out the legend that explains the frames of merged and new tiles
    #[arg(long)]
    no_legend: bool,
    /// Show the legend, although the project's defaults hide it
    #[arg(long, conflicts_with = "no_legend")]
    legend: bool,
}

impl StyleArgs {
    /// What the flags ask for, over the project's `defaults`.
    pub(super) fn request(
        &self,
        output: Option<&Path>,
        defaults: &Defaults,
    ) -> anyhow::Result<DrawRequest> {
        let style = self.style(output)?;
        ensure!(self.scale.is_none() || style.is_raster(), "--scale is for a PNG or a GIF");
        ensure!(self.delay.is_none() || style.plays(), "--delay is for --animate or a GIF");
        ensure!(
            self.columns.is_none() || !style.plays(),
            "--columns is not for an animation, which shows one board at a time"
        );
        let can_have_legend = matches!(style, Style::Svg | Style::Png);
        ensure!(
            can_have_legend || !(self.legend || self.no_legend),
            "only a still picture has a legend"
        );
        let has_colors = !matches!(style, Style::Ascii | Style::Table);
        ensure!(self.theme.is_none() || has_colors, "--theme is for a picture or --boxed");
        Ok(DrawRequest {
            style,
            theme: self.theme.unwrap_or(defaults.theme),
            columns: self.columns.map(usize::from),
            delay: self.delay.or(defaults.delay.map(u16::from)).map(u32::from),
        })
    }

    /// The style of a flag, or else the one that the name of the `output` stands for.
    fn style(&self, output: Option<&Path>) -> anyhow::Result<Style> {
        let flags = [
            (self.animate, Style::Animated),
            (self.svg, Style::Svg),
            (self.png, Style::Png),
            (self.boxed, Style::Boxed),
            (self.table, Style::Table),
        ];
        let flagged = flags.into_iter().find_map(|(is_set, style)| is_set.then_some(style));
        let extension = output.and_then(Path::extension).unwrap_or_default();
        match (extension.to_string_lossy().to_lowercase().as_str(), flagged) {
            ("svg", None) => Ok(Style::Svg),
            ("svg" | "html" | "htm", Some(style @ (Style::Svg | Style::Animated))) => Ok(style),
            ("png", None | Some(Style::Png)) => Ok(Style::Png),
            ("gif", None | Some(Style::Animated)) if !self.svg => Ok(Style::Gif),
            (named @ ("svg" | "png" | "gif"), _) => {
                bail!("the file's name ends in .{named}, but a flag asks for another style")
            }
            (named, _)
                if UNSUPPORTED_EXTENSIONS.split_whitespace().any(|listed| listed == named) =>
            {
                bail!(
                    "found a .{named} file, expected .svg, .png or .gif for a picture, or .txt for text"
                )
            }
            _ => Ok(flagged.unwrap_or_default()),
        }
    }

    pub(super) fn scale(&self, defaults: &Defaults) -> Option<u8> {
        self.scale.or(defaults.scale)
    }

    pub(super) fn has_legend(&self, defaults: &Defaults) -> bool {
        self.legend || !self.no_legend && defaults.legend != Some(false)
    }
}
