//! The games in files, folders, standard input and pasted tokens.

mod field_file;
mod listing;
mod named;
mod one_game;

use std::collections::BTreeSet;
use std::io::{self, IsTerminal};
use std::iter::once;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use anyhow::ensure;
use tileproof_logs::{Batch, Entry, ReadOptions};
use tileproof_record::text;
use tileproof_verify::Run;

use self::listing::{InputFile, Listing};
pub(crate) use self::named::{name_of, read_toml, read_whole};
pub(crate) use self::one_game::{read_attachment, read_game};
use self::one_game::{read_entry, warn_of_unused};
use crate::{parallel, streams, terminal};

/// A file smaller than this is one thread's work; a larger one is shared out in batches.
const SHARED_FROM: u64 = 1 << 20;

/// More would wait for the one thread that puts a log's rows in order.
const MOST_HELPERS: usize = 4;

enum Task {
    File(InputFile),
    Batch(Batch),
    Game(Box<Entry>),
}

/// A list of inputs, read in order.
pub(crate) struct Inputs {
    list: Vec<InputFile>,
    passed_over: Vec<String>,
    options: ReadOptions,
    is_work_slow: bool,
    /// The one game of the one input that is wanted.
    game: Option<NonZeroUsize>,
}

impl Inputs {
    /// The files at and under `paths`, sorted within each folder. `-`, or no path, is standard input.
    pub(crate) fn new(paths: &[PathBuf], options: ReadOptions) -> anyhow::Result<Self> {
        ensure!(
            !paths.is_empty() || !io::stdin().is_terminal(),
            "expected a file, a folder, or - for standard input"
        );
        let mut listing = Listing::default();
        let stdin = [PathBuf::from("-")];
        for path in if paths.is_empty() { &stdin } else { paths } {
            listing.add(path)?;
        }
        let Listing { inputs: list, passed_over } = listing;
        Ok(Self { list, passed_over, options, is_work_slow: false, game: None })
    }

    /// Drops the file at `output` if it was found in a folder, and returns whether it was.
    pub(crate) fn leave_out(&mut self, output: &Path) -> bool {
        let before = self.list.len();
        let size = output.metadata().ok().map(|found| found.len());
        self.list.retain(|input| {
            let may_be_output = input.is_found && input.size == size;
            !(may_be_output && streams::is_same_file(&input.path, output))
        });
        self.list.len() < before
    }

    /// Shares even one small file among threads, for work that costs far more than reading.
    pub(crate) fn for_slow_work(self) -> Self {
        Self { is_work_slow: true, ..self }
    }

    /// Keeps only the game with this number, counting from 1, if a number is given.
    pub(crate) fn only_game(self, game: Option<NonZeroUsize>) -> anyhow::Result<Self> {
        let inputs = self.list.len();
        ensure!(game.is_none() || inputs == 1, "found {inputs} inputs, expected one with --game");
        Ok(Self { game, ..self })
    }

    /// Runs `work` on batches of games on `threads` threads, and hands its results to `sink` in
    /// order, with a progress bar.
    pub(crate) fn process<R: Send>(
        mut self,
        threads: NonZeroUsize,
        work: impl Fn(Vec<Entry>) -> R + Sync,
        mut sink: impl FnMut(R) -> anyhow::Result<()>,
    ) -> anyhow::Result<UnreadInputs> {
        if let (Some(_), [input]) = (self.game, &self.list[..]) {
            sink(work(vec![read_entry(&input.path, self.game, &self.options)?]))?;
            return Ok(UnreadInputs { empty: BTreeSet::new(), passed_over: self.passed_over });
        }
        self.options.parser_threads =
            if threads.get() > 1 { threads.get().min(MOST_HELPERS) } else { 0 };
        let bar = terminal::progress_bar(self.list.iter().map(|input| input.size).sum());
        let (empty, emptied) = mpsc::channel();
        let batches = |input: InputFile| {
            let name = name_of(&input.path);
            // A data set may have shards with no rows.
            let may_be_empty =
                input.is_found && input.path.extension().is_some_and(|ending| ending == "parquet");
            let mut batches = input.open(&self.options, &bar).peekable();
            if batches.peek().is_none() && !may_be_empty {
                drop(empty.send(name));
            }
            batches
        };
        let tasks = self.list.into_iter().flat_map(|input| -> Box<dyn Iterator<Item = _> + Send> {
            if self.is_work_slow {
                let games = batches(input).flat_map(Batch::into_entries);
                Box::new(games.map(|game| Task::Game(game.into())))
            } else if input.size.is_some_and(|size| size < SHARED_FROM) {
                Box::new(once(Task::File(input)))
            } else {
                Box::new(batches(input).map(Task::Batch))
            }
        });
        let run = |task| {
            let games: Box<dyn Iterator<Item = _>> = match task {
                Task::File(input) => Box::new(batches(input).map(Batch::into_entries)),
                Task::Batch(batch) => Box::new(once(batch.into_entries())),
                Task::Game(game) => Box::new(once(vec![*game])),
            };
            games.map(|games: Vec<Entry>| {
                if let Some(first) = games.first() {
                    warn_of_unused(first);
                }
                work(games)
            })
        };
        // Results that share the terminal with the bar would be drawn over.
        let shares_terminal = !bar.is_hidden() && io::stdout().is_terminal();
        parallel::in_order(tasks, threads, run, |result| {
            if shares_terminal { bar.suspend(|| sink(result)) } else { sink(result) }
        })?;
        Ok(UnreadInputs { empty: emptied.try_iter().collect(), passed_over: self.passed_over })
    }
}

/// The inputs that gave no game.
#[must_use]
pub(crate) struct UnreadInputs {
    /// A command has to fail for these.
    empty: BTreeSet<String>,
    passed_over: Vec<String>,
}

impl UnreadInputs {
    pub(crate) fn add_to(self, run: &mut Run) {
        for name in &self.empty {
            run.add_empty_input(name);
        }
        run.add_skipped_files(self.passed_over);
    }

    /// Prints them, and returns whether any was empty.
    pub(crate) fn report(self) -> bool {
        if !self.passed_over.is_empty() {
            terminal::remark(text::passed_over(&self.passed_over));
        }
        for name in &self.empty {
            terminal::error(format_args!("no game found in {name}"));
        }
        !self.empty.is_empty()
    }
}
