mod output_format;

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use tileproof_logs::{Entry, ReadOptions, Reader, Source};

use self::output_format::{Converted, OutputFormat};
use crate::atomic_file::{AtomicFile, Lock};
use crate::guard::{ForceArg, OutputKind, holds_only_our_games};
use crate::inputs::Inputs;
use crate::parallel::JobsArg;
use crate::read_args::ReadArgs;
use crate::writing::{hash, names_binary};
use crate::{streams, terminal};

/// Write games in one of tileproof's formats
///
/// Claims are carried over as they are, true or false. A game is refused if it breaks the rules, if
/// it would turn valid, or if the format cannot hold all of it.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_args = super::common_flags("game to output lossy force"))]
pub(crate) struct Args {
    /// Files, folders, or - for standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Take only this game of the file, counting from 1
    #[arg(long, value_name = "N")]
    game: Option<NonZeroUsize>,
    /// The format to write [default: from the extension of the output file]
    #[arg(long, value_enum, required_unless_present = "output")]
    to: Option<OutputFormat>,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Leave out what the format cannot hold, such as meta, unknown keys and undone moves
    #[arg(long)]
    lossy: bool,
    #[command(flatten)]
    force: ForceArg,
    #[command(flatten)]
    jobs: JobsArg,
    #[command(flatten)]
    read: ReadArgs,
}

const EXAMPLES: &str = "\
Examples:
  tileproof convert game.vrs --to json
  tileproof convert games.jsonl -o archive.2048";

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        let target = self.target()?;
        let mut inputs = Inputs::new(&self.paths, self.read.options())?.only_game(self.game)?;
        let output = self.output.as_deref();
        let mut file = output
            .map(|path| AtomicFile::create(path, OutputKind::Games(self.force)))
            .transpose()?;
        let in_place = output.filter(|path| self.is_input(path));
        // On Windows the lock would keep our own reader out.
        let _lock = in_place.filter(|_| cfg!(unix)).map(Lock::wait_for).transpose()?;
        // In a folder that is read, the output is most likely that of the last run.
        let in_folder = output.filter(|path| {
            in_place.is_none() && (inputs.leave_out(path) || self.heads_pattern(path))
        });
        let guarded = in_place.or(in_folder).filter(|_| !self.force.force);
        if let Some(path) = guarded {
            ensure!(
                self.game.is_none(),
                "{} would lose its other games; {ELSEWHERE}",
                path.display()
            );
            ensure!(
                holds_only_our_games(path),
                "{} holds more than games in tileproof's formats, which replacing it would lose; {ELSEWHERE}",
                path.display()
            );
        }
        let may_lose = self.lossy || (in_place.is_some() && self.force.force);

        let mut tally =
            Progress { hashes: in_folder.map(|_| HashSet::new()), ..Progress::default() };
        let convert = |entry: Entry| {
            let game = entry.replay.map_err(Into::into).and_then(|replay| target.convert(&replay));
            (game.and_then(|game| accept(game, may_lose)), entry.source)
        };
        let convert_all = |entries: Vec<Entry>| Vec::from_iter(entries.into_iter().map(convert));
        let unread = inputs.process(self.jobs.threads(), convert_all, |games| {
            let mut bytes = Vec::new();
            for (game, source) in games {
                bytes.extend(tally.add(game, &source));
            }
            match &mut file {
                Some(file) => file.write_all(&bytes)?,
                None => io::stdout().write_all(&bytes)?,
            }
            Ok(())
        })?;
        io::stdout().flush()?;

        let is_whole = !unread.report() && tally.refused == 0;
        if let Some((file, path)) = file.zip(output) {
            // The file may be the only copy of the games that were refused.
            let name = path.display();
            let is_safe = is_whole || (tally.written > 0 && !path.is_file());
            ensure!(is_safe, "{name} was not written, since not every game could be converted");
            ensure!(
                guarded.is_none() || tally.keeps_all_of(path, target)?,
                "{name} was not replaced, since some of it would be lost; {ELSEWHERE}"
            );
            file.commit()?;
        }
        Ok(if is_whole { ExitCode::SUCCESS } else { crate::report::ERROR_STATUS.into() })
    }

    fn target(&self) -> anyhow::Result<OutputFormat> {
        let target = match (self.to, &self.output) {
            (Some(target), _) => target,
            (None, Some(path)) if names_binary(path).context("without --to")? => {
                OutputFormat::Binary
            }
            (None, _) => OutputFormat::Json,
        };
        let is_shown = self.output.is_none() && io::stdout().is_terminal();
        ensure!(
            target != OutputFormat::Binary || !is_shown,
            "binary output needs -o FILE or a pipe"
        );
        Ok(target)
    }

    /// Whether `output` may be the first match of a pattern, as in `-o *.json` with its name forgotten.
    fn heads_pattern(&self, output: &Path) -> bool {
        let Some(first) = self.paths.first().filter(|_| output.is_file()) else { return false };
        let words = Vec::from_iter(std::env::args_os());
        (first.parent(), first.extension()) == (output.parent(), output.extension())
            && output < first.as_path()
            && words.windows(2).any(|two| two[0] == output && two[1] == first.as_os_str())
    }

    /// Whether `output` is one of the files that were named to be read, or is standard input.
    fn is_input(&self, output: &Path) -> bool {
        let Some(output) = streams::plain_file(output).filter(|_| output != "-") else {
            return false;
        };
        let stdin = self.paths.is_empty().then_some(Path::new("-"));
        let mut inputs = self.paths.iter().map(PathBuf::as_path).chain(stdin);
        inputs.any(|input| streams::plain_file(input).is_some_and(|input| input == output))
    }
}

const ELSEWHERE: &str = "name another file to write, or replace it with --force";

fn accept(game: Converted, may_lose: bool) -> anyhow::Result<Converted> {
    let losses = &game.losses;
    ensure!(
        may_lose || losses.is_empty(),
        "this format cannot hold {}; --lossy drops that",
        losses.join(", nor ")
    );
    Ok(game)
}

/// What became of the games so far.
#[derive(Default)]
struct Progress {
    written: u64,
    refused: u64,
    has_lost: bool,
    /// Of each game written, if the output replaces a file that is not among the inputs.
    hashes: Option<HashSet<u64>>,
}

impl Progress {
    /// Reports what a game loses or why it is refused, and returns what to write of it.
    fn add(&mut self, game: anyhow::Result<Converted>, source: &Source) -> Vec<u8> {
        let game = match game {
            Ok(game) => game,
            Err(error) => {
                terminal::error(format_args!("{source}: {error:#}"));
                self.refused += 1;
                return Vec::new();
            }
        };
        for loss in &game.losses {
            terminal::warning(format_args!("{source}: left out {loss}"));
            self.has_lost = true;
        }
        if let Some(hashes) = &mut self.hashes {
            hashes.insert(hash(&game.bytes));
        }
        self.written += 1;
        game.bytes
    }

    /// Whether each game in the file at `path` is, whole, among those written.
    fn keeps_all_of(&self, path: &Path, target: OutputFormat) -> io::Result<bool> {
        let Some(hashes) = &self.hashes else { return Ok(!self.has_lost) };
        let is_written = |entry: Entry| {
            let game = entry.replay.ok().and_then(|replay| target.convert(&replay).ok());
            game.is_some_and(|game| game.losses.is_empty() && hashes.contains(&hash(&game.bytes)))
        };
        Ok(Reader::new(File::open(path)?, "", &ReadOptions::default()).entries().all(is_written))
    }
}
