use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use tileproof_core::Tile;
use tileproof_logs::Entry;
use tileproof_tui::{Target, Viewer};
use tileproof_verify::{History, Verifier};

use crate::inputs::{name_of, read_game};
use crate::read_args::ReadArgs;
use crate::values::parse_tile;
use crate::{signals, terminal};

/// Step through a replay in the terminal
///
/// It takes any format, and illegal games too. Without a terminal, it prints the board at which it
/// would open.
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
#[command(mut_args = super::common_flags("game at tile fault speed"))]
pub(crate) struct Args {
    /// The replay, or - for standard input
    file: PathBuf,
    /// Use this game of a file that holds several, counting from 1
    #[arg(long, value_name = "N")]
    game: Option<NonZeroUsize>,
    /// Open after this move
    #[arg(long, value_name = "N", group = "target")]
    at: Option<usize>,
    /// Open where this tile is first made
    #[arg(long, value_name = "VALUE", group = "target", value_parser = parse_tile)]
    tile: Option<Tile>,
    /// Open at the first fault
    #[arg(long, group = "target")]
    fault: bool,
    /// Moves a second while playing
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=1000))]
    speed: u32,
    #[command(flatten)]
    read: ReadArgs,
}

const AFTER_HELP: &str = "\
Keys:
  space            play or pause            g   go to a move
  left, right      one move                 t   go to the first of a tile
  page up, down    100 moves                w   go to the first 2048
  home, end        first or last board      f   go to the first fault
  up, down         faster, slower           q   quit

Examples:
  tileproof watch game.vrs --tile 2048
  tileproof watch episodes.jsonl --game 3 --fault";

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        let name = name_of(&self.file);
        let replay = read_game(&self.file, self.game, &self.read.options())?;
        let history =
            History::to_show(&replay).with_context(|| format!("{name} has no moves to watch"))?;
        let verdicts = Verifier::default().verify_batch(&[Entry::new(&name, Ok(replay))]);

        let mut viewer = Viewer::new(&history, &verdicts[0], self.speed, terminal::colors());
        let targets = [
            self.at.map(Target::Move),
            self.tile.map(Target::Tile),
            self.fault.then_some(Target::Fault),
        ];
        targets.into_iter().flatten().try_for_each(|target| viewer.seek(target))?;
        if io::stdout().is_terminal() {
            viewer.show(signals::stop_flag()?).context("cannot use the terminal")?;
        } else {
            write!(io::stdout(), "{viewer}")?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
