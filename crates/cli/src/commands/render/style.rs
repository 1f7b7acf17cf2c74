//! How a diagram is drawn.

use std::path::Path;
use std::time::Duration;

use anyhow::{bail, ensure};
use clap::value_parser;
use tileproof_render::{Colors, Diagram, Theme};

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
    #[arg(long, value_name = "NAME", ignore_case = true)]
    theme: Option<ThemeName>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ThemeName {
    Dark,
    Light,
    Classic,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    Ascii,
    Boxed,
    Table,
    Svg,
    Animated,
    Png,
}

impl Style {
    /// The extension of a picture's file; none for text.
    pub(crate) fn extension(self) -> Option<&'static str> {
        match self {
            Self::Ascii | Self::Boxed | Self::Table => None,
            Self::Svg | Self::Animated => Some("svg"),
            Self::Png => Some("png"),
        }
    }

    /// The most boards in one diagram, which bounds its memory and a viewer's work.
    pub(super) fn most_boards(self) -> usize {
        match self {
            Self::Ascii | Self::Boxed | Self::Table => Diagram::MOST_IN_TEXT,
            Self::Svg | Self::Png => Diagram::MOST_IN_PICTURE,
            Self::Animated => Diagram::MOST_IN_ANIMATION,
        }
    }
}

impl StyleArgs {
    /// The style that the flags or else the name of the `output` ask for.
    pub(super) fn choose(&self, output: Option<&Path>) -> anyhow::Result<Style> {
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
        Ok(style)
    }

    pub(super) fn apply(&self, mut diagram: Diagram) -> Diagram {
        if let Some(columns) = self.columns {
            diagram = diagram.columns(columns.into());
        }
        diagram.theme(match self.theme {
            None | Some(ThemeName::Dark) => Theme::Dark,
            Some(ThemeName::Light) => Theme::Light,
            Some(ThemeName::Classic) => Theme::Classic,
        })
    }

    pub(crate) fn draw(
        &self,
        diagram: &Diagram,
        style: Style,
        colors: Colors,
    ) -> anyhow::Result<Vec<u8>> {
        let delay = Duration::from_millis(self.delay.unwrap_or(400).into());
        Ok(match style {
            Style::Ascii => diagram.ascii().into(),
            Style::Boxed => diagram.boxed(colors).into(),
            Style::Table => diagram.table().into(),
            Style::Svg => diagram.svg().into(),
            Style::Animated => diagram.animated_svg(delay).into(),
            Style::Png => diagram.png(self.scale.unwrap_or(USUAL_SCALE))?,
        })
    }
}
