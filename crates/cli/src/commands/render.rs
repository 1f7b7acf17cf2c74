mod comparison;
mod games;
mod notes;
pub(super) mod project;
mod style;
mod subject;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};
pub(super) use games::FilmCache;
use notes::NoteArgs;
use project::Defaults;
use style::StyleArgs;
use subject::SubjectArgs;
use tileproof_render::{Colors, Diagram, DrawRequest, Expectation, Style};

use crate::atomic_file::AtomicFile;
use crate::guard::{ForceArg, OutputKind};
use crate::read_args::ReadArgs;
use crate::terminal;

/// Draw a board, a slide or the moves of a replay, as text or as a picture
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_args = super::common_flags("output expect board seed moves at options compare highlight caption svg animate theme"))]
pub(crate) struct Args {
    /// Write to this file. The extension .svg, .png or .gif chooses the style
    #[arg(short, long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
    #[command(flatten)]
    pub(super) force: ForceArg,
    /// Fail unless the last board is over, not-over, won, not-won or score=N
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    expect: Vec<Expectation>,
    #[command(flatten)]
    pub(super) subject: SubjectArgs,
    #[command(flatten)]
    style: StyleArgs,
    #[command(flatten)]
    notes: NoteArgs,
    #[command(flatten)]
    reading: ReadArgs,
}

const EXAMPLES: &str = "\
Examples:
  tileproof render --board \"2 2 2 .\" --moves left      One row, before and after
  tileproof render game.2048 --at 10..12 -o moves.png  Three moves, as a picture
  tileproof render game.2048 --at -4 --compare all     The risk of each move
  tileproof render game.2048 -o game.gif               The whole game, playing";

/// Sharp on a screen of twice the usual density.
const USUAL_SCALE: u8 = 2;

/// A diagram that is ready to be drawn.
pub(super) struct Drawing {
    pub(super) request: DrawRequest,
    pub(super) diagram: Diagram,
    /// The scale that the author chose, if they did.
    pub(super) scale: Option<u8>,
    /// How the board is not what `--expect` says.
    pub(super) contradictions: Vec<String>,
}

impl Drawing {
    pub(super) fn write(
        &self,
        out: &mut impl Write,
        scale: Option<u8>,
        colors: Colors,
    ) -> anyhow::Result<()> {
        let scale = scale.unwrap_or(USUAL_SCALE);
        match self.request.style {
            Style::Gif => self.diagram.gif(self.request.move_time(), scale, &mut *out)?,
            Style::Png => out.write_all(&self.diagram.png(scale)?)?,
            _ => out.write_all(self.request.text(&self.diagram, colors).as_bytes())?,
        }
        Ok(out.flush()?)
    }
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        let defaults = Defaults::find(&std::env::current_dir()?)?;
        let drawing = self.drawing(&defaults, &mut FilmCache::default())?;
        let Drawing { scale, ref contradictions, .. } = drawing;
        match (&self.output, drawing.request.style) {
            (Some(path), _) => {
                let kind = OutputKind::View(self.subject.file.as_slice(), self.force);
                let mut file = AtomicFile::create(path, kind)?;
                drawing.write(&mut file, scale, Colors::None)?;
                file.commit()?;
            }
            (None, Style::Boxed) => {
                drawing.write(&mut anstream::stdout(), scale, terminal::colors())?
            }
            (None, style) => {
                let is_garbage = style.is_raster() && io::stdout().is_terminal();
                ensure!(!is_garbage, "a terminal cannot show a PNG; name a file with -o");
                drawing.write(&mut io::stdout(), scale, Colors::None)?;
            }
        }
        for contradiction in contradictions {
            terminal::error(format_args!("not as expected: {contradiction}"));
        }
        Ok(u8::from(!contradictions.is_empty()).into())
    }

    pub(super) fn drawing(
        &self,
        defaults: &Defaults,
        games: &mut FilmCache,
    ) -> anyhow::Result<Drawing> {
        let request = self.style.request(self.output.as_deref(), defaults)?;
        ensure!(
            self.notes.alt.is_none() || request.style.extension().is_some(),
            "--alt is for a picture"
        );
        let (diagram, situations) = self.subject.diagram(request, &self.reading, games)?;
        let mut contradictions = Vec::new();
        for situation in situations {
            for &expected in &self.expect {
                contradictions.extend(situation.contradiction(expected).context("--expect")?);
            }
        }
        let diagram =
            request.arrange(self.notes.add_to(diagram)?).legend(self.style.has_legend(defaults));
        Ok(Drawing { request, diagram, scale: self.style.scale(defaults), contradictions })
    }
}
