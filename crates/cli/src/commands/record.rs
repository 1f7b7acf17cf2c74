use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use tileproof_core::Seed;
use tileproof_logs::{ReadOptions, decode_text};
use tileproof_record::{Claims, Replay};
use tileproof_verify::History;

use crate::atomic_file::AtomicFile;
use crate::guard::{ForceArg, OutputKind};
use crate::inputs::read_whole;
use crate::policy_args::RulesArgs;
use crate::terminal;
use crate::writing::skipped_moves;

/// Make a replay from a seed and moves
///
/// Prints a one-line token, or writes a binary .2048 file. Either claims the game's true score,
/// max tile, end state and board.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The seed: any text, which decides every new tile
    #[arg(long, allow_hyphen_values = true)]
    seed: Seed,
    /// UDLR or WASD letters, words, arrows or 0-3, with Z for undo; - reads them from standard input
    #[arg(long)]
    moves: String,
    /// Write a binary .2048 file instead of printing a token
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArg,
    /// The player's name
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// The ticket that was issued for the game
    #[arg(long)]
    ticket: Option<String>,
    #[command(flatten)]
    rules: RulesArgs,
}

const EXAMPLES: &str = "\
Examples:
  tileproof record --seed 42 --moves DLDR
  tileproof record --seed 42 --moves \"down, left, undo, right\" --size 3x3 -o game.2048";

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        let mut typed = Replay::new(self.rules.rules()?, self.seed);
        let moves = if self.moves == "-" { read_moves()? } else { self.moves };
        typed.events = moves.parse().context("--moves")?;
        typed.player = self.player;
        typed.ticket = self.ticket;

        let mut replay = History::compact(&typed).context("cannot record this game")?;
        replay.claims =
            History::of(&replay).map(|history| Claims::of(history.end())).unwrap_or_default();
        if let Some(skipped) = skipped_moves(&typed, &replay) {
            terminal::warning(format_args!("left out {skipped}"));
        }
        match self.output {
            Some(path) => {
                AtomicFile::replace(&path, OutputKind::Games(self.force), replay.to_binary()?)?
            }
            None => writeln!(io::stdout(), "{}", replay.to_token()?)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn read_moves() -> anyhow::Result<String> {
    Ok(decode_text(&read_whole("-".as_ref(), ReadOptions::default().max_size, "a game's moves")?))
}
