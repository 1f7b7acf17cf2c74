mod games;
mod notes;
mod style;
mod subject;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};
pub(super) use games::FilmCache;
use notes::NoteArgs;
use style::StyleArgs;
pub(super) use style::USUAL_SCALE;
use subject::SubjectArgs;
use tileproof_render::{Colors, Diagram, DrawRequest, Expectation, Style};

use crate::atomic_file::AtomicFile;
use crate::guard::{ForceArg, OutputKind};
use crate::terminal;

/// Draw a board, a slide or the moves of a replay, as text or as a picture
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Write to a file; a name that ends in .svg or .png chooses that style
    #[arg(short, long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
    #[command(flatten)]
    pub(super) force: ForceArg,
    /// Exit with 1 unless the last board is so: over, not-over, won, not-won or score=N
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    expect: Vec<Expectation>,
    #[command(flatten)]
    pub(super) subject: SubjectArgs,
    #[command(flatten)]
    notes: NoteArgs,
    #[command(flatten)]
    pub(super) style: StyleArgs,
}

const EXAMPLES: &str = "\
Examples:
  tileproof render --board \"2 2 2 .\" --moves left         One row, before and after
  tileproof render --board \"2 2 / 4 .\" --moves up --svg   A whole board, as a picture
  tileproof render --board \"2 2 / 4 .\" --options          What each move would do
  tileproof render game.2048 --at 12                      The board after move 12
  tileproof render game.2048 --at 10..12 -o moves.png     A strip of moves
  tileproof render game.2048 --at -3.. --expect over      The last three moves of a lost game
  tileproof render game.2048 --animate -o game.svg        The whole game, playing";

/// A diagram that is ready to be drawn.
pub(super) struct Drawing {
    pub(super) request: DrawRequest,
    pub(super) diagram: Diagram,
    /// How the board is not what `--expect` says.
    pub(super) contradictions: Vec<String>,
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        let Drawing { request, diagram, contradictions } =
            self.drawing(&mut FilmCache::default())?;
        let colors = if self.output.is_some() { Colors::None } else { terminal::colors() };
        let bytes = self.style.draw(&diagram, request, colors)?;
        match (&self.output, request.style) {
            (Some(path), _) => AtomicFile::replace(
                path,
                OutputKind::View(self.subject.file.as_slice(), self.force),
                bytes,
            )?,
            (None, Style::Boxed) => anstream::stdout().write_all(&bytes)?,
            (None, _) => {
                let is_garbage = request.style == Style::Png && io::stdout().is_terminal();
                ensure!(!is_garbage, "a terminal cannot show a PNG; name a file with -o");
                io::stdout().write_all(&bytes)?;
                io::stdout().flush()?;
            }
        }
        for contradiction in &contradictions {
            terminal::error(format_args!("not as expected: {contradiction}"));
        }
        Ok(u8::from(!contradictions.is_empty()).into())
    }

    pub(super) fn drawing(&self, games: &mut FilmCache) -> anyhow::Result<Drawing> {
        let request = self.style.request(self.output.as_deref())?;
        let (diagram, situations) = self.subject.diagram(request, games)?;
        let mut contradictions = Vec::new();
        for situation in situations {
            for &expected in &self.expect {
                contradictions.extend(situation.contradiction(expected).context("--expect")?);
            }
        }
        let diagram = request.arrange(self.notes.add_to(diagram)?);
        Ok(Drawing { request, diagram, contradictions })
    }
}
