mod style;
mod subject;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
pub(super) use style::Style;
use style::StyleArgs;
use subject::SubjectArgs;
use tileproof_render::Colors;

use crate::atomic_file::AtomicFile;

/// Draw a board, a slide or the moves of a replay, as text or as a picture
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Write to a file; a name that ends in .svg or .png chooses that style
    #[arg(short, long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
    #[command(flatten)]
    pub(super) subject: SubjectArgs,
    #[command(flatten)]
    style: StyleArgs,
}

const EXAMPLES: &str = "\
Examples:
  tileproof render --board \"2 2 2 .\" --moves left         One row, before and after
  tileproof render --board \"2 2 / 4 .\" --moves up --svg   A whole board, as a picture
  tileproof render game.2048 --at 12                      The board after move 12
  tileproof render game.2048 --at 10..12 -o moves.png     A strip of moves
  tileproof render game.2048 --animate -o game.svg        The whole game, playing";

/// A finished diagram.
pub(super) struct Drawing {
    pub(super) style: Style,
    pub(super) bytes: Vec<u8>,
    pub(super) description: String,
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        if let Some(path) = &self.output {
            AtomicFile::replace(path, self.draw(Colors::None)?.bytes)?;
            return Ok(ExitCode::SUCCESS);
        }
        let drawing = self.draw(crate::terminal::colors())?;
        match drawing.style {
            Style::Boxed => anstream::stdout().write_all(&drawing.bytes)?,
            style => {
                let is_garbage = style == Style::Png && io::stdout().is_terminal();
                ensure!(!is_garbage, "a terminal cannot show a PNG; name a file with -o");
                io::stdout().write_all(&drawing.bytes)?;
                io::stdout().flush()?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }

    pub(super) fn draw(&self, colors: Colors) -> anyhow::Result<Drawing> {
        let style = self.style.choose(self.output.as_deref())?;
        let diagram = self.subject.diagram(style)?;
        let description = diagram.description();
        let bytes = self.style.draw(diagram, style, colors)?;
        Ok(Drawing { style, bytes, description })
    }
}
