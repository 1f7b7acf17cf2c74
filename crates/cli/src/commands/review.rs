mod html;
mod text;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use clap::{Arg, ArgGroup};
use tileproof_analysis::{GameReview, Measure, Puzzle};
use tileproof_core::{Board, Rules};
use tileproof_verify::{History, Verifier};

use crate::atomic_file::AtomicFile;
use crate::guard::{ForceArg, OutputKind};
use crate::inputs::read_game;
use crate::read_args::ReadArgs;
use crate::solutions::{review_board, solution};
use crate::terminal;
use crate::writing::write_json;

/// Show which moves cost a game, or which move is best on a board
///
/// Boards of up to 9 cells are solved, so each move has an exact value in points. The first use of a
/// size solves it, and keeps the table in your cache folder. On larger boards each move gets its
/// exact chance of losing within 5 moves.
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP, group = ArgGroup::new("subject").required(true))]
#[command(mut_args = reading_needs_a_file)]
#[command(mut_args = super::common_flags("board game four-percent json html"))]
pub(crate) struct Args {
    /// A replay in any format, a token, or - for standard input
    #[arg(group = "subject")]
    file: Option<PathBuf>,
    /// A board, with rows separated by / and . for an empty cell
    #[arg(long, group = "subject", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["game", "output"], value_parser = board)]
    board: Option<Board>,
    /// Use this game of a file that holds several, counting from 1
    #[arg(long, value_name = "N")]
    game: Option<NonZeroUsize>,
    /// The percentage of new tiles that are 4s, if the input does not state it [default: 10]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=100))]
    four_percent: Option<u8>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Also write the review as one web page, with a chart
    #[arg(long, value_name = "FILE", id = "output")]
    html: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArg,
    #[command(flatten)]
    read: ReadArgs,
}

const AFTER_HELP: &str = "\
Exit status: 0 if reviewed, 1 if reviewed but a claim is false, 2 if there is no review.

Examples:
  tileproof review game.vrs --html review.html
  tileproof review --board \"8 2 4 / 256 . 64 / 128 32 2\"";

fn reading_needs_a_file(arg: Arg) -> Arg {
    if arg.get_help_heading() == Some("Reading") { arg.conflicts_with("board") } else { arg }
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        match (&self.board, &self.file) {
            (Some(board), _) => self.review_board(board),
            (None, path) => self.review_game(path.as_deref().unwrap_or(Path::new("-"))),
        }
    }

    fn review_board(&self, board: &Board) -> anyhow::Result<ExitCode> {
        let rules = Rules::from_parts(None, Some(board.size()), self.four_percent)?;
        let review = review_board(rules, board)?;
        if self.json {
            write_json(&mut io::stdout(), &review)?;
        } else {
            text::write_board(&mut io::stdout(), &review)?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn review_game(&self, path: &Path) -> anyhow::Result<ExitCode> {
        let mut options = self.read.options();
        options.four_percent = self.four_percent;
        let replay = read_game(path, self.game, &options)?;
        let history = History::of(&replay)
            .context("found a board and no moves; to review a position, pass it as --board")?;
        let rules = history.rules();
        if let Some(percent) = self.four_percent {
            let stated = rules.four_percent();
            anyhow::ensure!(stated == percent, "the game states {stated}% 4s, not {percent}%");
        }
        let verdict = Verifier::default().verify(&replay);
        verdict.problems().iter().for_each(terminal::warning);

        let content = OutputKind::View(self.file.as_slice(), self.force);
        let page =
            self.html.as_deref().map(|page| AtomicFile::create(page, content)).transpose()?;
        let boards = |puzzle| solution(puzzle, Some(&GameReview::boards(&history)));
        let solution = Puzzle::of(rules).map(boards);
        let review = GameReview::of(&history, solution.as_ref())?;
        if solution.is_some() && review.measure == Measure::Risk {
            terminal::warning(
                "no exact values: the game has a paid break, or starts from a board that no game reaches",
            );
        }
        if let Some(mut page) = page {
            page.write_all(html::page(&history, &review).as_bytes())?;
            page.commit()?;
        }
        if self.json {
            write_json(&mut io::stdout(), &review)?;
        } else {
            text::write_game(&mut io::stdout(), &history, &review)?;
        }
        Ok(u8::from(!verdict.problems().is_empty()).into())
    }
}

/// A board in any form that `render` takes.
fn board(text: &str) -> anyhow::Result<Board> {
    let grid: tileproof_render::TileGrid = text.parse()?;
    grid.board().context("found no board of 2x2 to 8x8 whose tiles are all known")
}
