use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use tileproof_record::{Entry, ReadOptions, Replay, Spawns};
use tileproof_verify::History;

use crate::atomic_file::AtomicFile;
use crate::inputs::{Inputs, JobsArg};
use crate::read_args::ReadArgs;
use crate::terminal;
use crate::writing::skipped_moves;

/// Write games in one of tileproof's formats
///
/// Claims are carried over as they are, true or false. A game that breaks the rules is refused,
/// and whatever the target cannot hold gets a warning.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Files, folders, or - for standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The format to write
    #[arg(long, value_enum)]
    to: Target,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    jobs: JobsArg,
    #[command(flatten)]
    read: ReadArgs,
}

const EXAMPLES: &str = "\
Examples:
  tileproof convert game.vrs --to json
  tileproof convert games.jsonl --to binary -o archive.2048";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Target {
    /// One object on each line
    Json,
    /// A .2048 file
    Binary,
    /// One token on each line
    Token,
}

/// A game in the target format, and what it lost on the way.
struct Converted {
    bytes: Vec<u8>,
    losses: Vec<String>,
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        let is_shown = self.output.is_none() && io::stdout().is_terminal();
        ensure!(self.to != Target::Binary || !is_shown, "binary output needs -o FILE or a pipe");
        let inputs = Inputs::new(&self.paths, self.read.over(ReadOptions::default()))?;
        let mut file = self.output.as_deref().map(AtomicFile::create).transpose()?;
        let (mut written, mut refused) = (0, 0);
        let convert = |entry: Entry| {
            (
                entry.replay.map_err(Into::into).and_then(|replay| self.to.convert(&replay)),
                entry.source,
            )
        };
        let convert_all = |entries: Vec<Entry>| Vec::from_iter(entries.into_iter().map(convert));
        let empty = inputs.process(self.jobs.threads(), convert_all, |games| {
            let mut bytes = Vec::new();
            for (game, source) in games {
                match game {
                    Ok(game) => {
                        game.losses
                            .iter()
                            .for_each(|loss| terminal::warning(format_args!("{source}: {loss}")));
                        bytes.extend(game.bytes);
                        written += 1;
                    }
                    Err(error) => {
                        terminal::error(format_args!("{source}: {error:#}"));
                        refused += 1;
                    }
                }
            }
            Ok(file
                .as_mut()
                .map_or_else(|| io::stdout().write_all(&bytes), |file| file.write_all(&bytes))?)
        })?;
        io::stdout().flush()?;

        let is_whole = !empty.report() && refused == 0;
        if let Some((file, path)) = file.zip(self.output) {
            // The file may be the only copy of the games that were refused.
            let is_safe = is_whole || (written > 0 && !path.is_file());
            ensure!(
                is_safe,
                "{} was not written, since not every game could be converted",
                path.display()
            );
            file.commit()?;
        }
        Ok(if is_whole { ExitCode::SUCCESS } else { crate::report::TROUBLE.into() })
    }
}

impl Target {
    fn convert(self, replay: &Replay) -> anyhow::Result<Converted> {
        let is_json = self == Self::Json;
        let compact = if is_json && replay.spawns == Spawns::Unknown {
            replay.clone()
        } else {
            History::compact(replay).context("cannot convert this game")?
        };
        // JSON holds undos and skipped moves as they are.
        let as_it_is = is_json.then(|| replay.to_json().ok()).flatten();
        let losses = [
            skipped_moves(replay, &compact).filter(|_| as_it_is.is_none()),
            (!replay.unknown_keys.is_empty())
                .then(|| format!("left out the unknown keys {:?}", replay.unknown_keys)),
            (!is_json && replay.meta.is_some()).then(|| "left out meta".into()),
            (!is_json && replay.claims.moves.is_some())
                .then(|| "left out the claimed number of moves".into()),
            matches!(replay.spawns, Spawns::Generated { .. })
                .then(|| "replaced the other program's seed with its spawns".into()),
        ];
        let bytes = match self {
            Self::Json => (as_it_is.map_or_else(|| compact.to_json(), Ok)? + "\n").into(),
            Self::Token => (compact.to_token()? + "\n").into(),
            Self::Binary => compact.to_binary()?,
        };
        Ok(Converted { bytes, losses: losses.into_iter().flatten().collect() })
    }
}
