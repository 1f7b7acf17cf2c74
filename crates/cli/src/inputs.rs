//! The games in files, folders, standard input and pasted tokens.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::iter::once;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use anyhow::{Context, bail, ensure};
use indicatif::ProgressBar;
use tileproof_record::{Batch, Entry, ReadOptions, Reader, Replay};
use tileproof_verify::Run;
use walkdir::WalkDir;

use crate::{parallel, streams, terminal};

/// How many threads work.
#[derive(clap::Args)]
pub(crate) struct JobsArg {
    /// The number of threads [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl JobsArg {
    pub(crate) fn threads(&self) -> NonZeroUsize {
        let given = self.jobs.and_then(|jobs| NonZeroUsize::new(jobs.into()));
        given.or_else(|| std::thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN)
    }
}

/// What a folder holds beside its logs.
const NEVER_LOGS: &str = "md rst html css pdf png jpg jpeg gif svg mp4 toml yaml yml ini lock py pyc \
    ipynb js ts rs sh pt pth ckpt h5 onnx safetensors key";

/// A file smaller than this is one thread's work; a larger one is shared out in batches.
const SHARED_FROM: u64 = 1 << 20;

struct Input {
    path: PathBuf,
    /// None for a stream.
    size: Option<u64>,
    /// Whether it is a file that was found in a folder, and not named.
    is_found: bool,
    /// Why it could not be listed.
    failure: Option<io::Error>,
}

enum Task {
    File(Input),
    Batch(Batch),
    Game(Box<Entry>),
}

/// A list of inputs, read in order.
pub(crate) struct Inputs {
    list: Vec<Input>,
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
        let (mut list, mut passed_over) = (Vec::new(), 0);
        let stdin = [PathBuf::from("-")];
        for path in if paths.is_empty() { &stdin } else { paths } {
            if path == "-" || !path.is_dir() {
                let size =
                    path.metadata().ok().filter(|found| found.is_file()).map(|found| found.len());
                list.push(Input { path: path.clone(), size, is_found: false, failure: None });
                continue;
            }
            let listed = list.len();
            let is_shown = |entry: &walkdir::DirEntry| {
                entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
            };
            for entry in WalkDir::new(path)
                .follow_links(true)
                .sort_by_file_name()
                .into_iter()
                .filter_entry(is_shown)
            {
                match entry {
                    Ok(entry) if !entry.file_type().is_file() => {}
                    Ok(entry) if streams::is_written(entry.path()) => {}
                    Ok(entry) if is_never_a_log(entry.path()) => passed_over += 1,
                    Ok(entry) => list.push(Input {
                        size: entry.metadata().ok().map(|found| found.len()),
                        path: entry.into_path(),
                        is_found: true,
                        failure: None,
                    }),
                    Err(error) => {
                        let path = error.path().unwrap_or(path).into();
                        list.push(Input {
                            path,
                            size: Some(0),
                            is_found: false,
                            failure: Some(io::Error::other(error.to_string())),
                        });
                    }
                }
            }
            ensure!(list.len() > listed, "no game found in {}", path.display());
        }
        if passed_over > 0 {
            terminal::remark(format_args!(
                "passed over {} named as a page, picture, program, model or key",
                terminal::counted(passed_over, "file")
            ));
        }
        Ok(Self { list, options, is_work_slow: false, game: None })
    }

    /// Drops the file at `output` if it was found in a folder, and returns whether it was.
    pub(crate) fn leave_out(&mut self, output: &Path) -> bool {
        let (before, size) = (self.list.len(), output.metadata().ok().map(|found| found.len()));
        self.list.retain(|input| {
            let may_be_output = input.is_found && input.size == size;
            !(may_be_output && same_file::is_same_file(&input.path, output).unwrap_or(false))
        });
        self.list.len() < before
    }

    /// The same inputs, for work that costs so much more than reading that even one small file is
    /// shared among threads.
    pub(crate) fn for_slow_work(self) -> Self {
        Self { is_work_slow: true, ..self }
    }

    /// The same, but with a number only that game, counting from 1.
    pub(crate) fn only_game(self, game: Option<NonZeroUsize>) -> anyhow::Result<Self> {
        let inputs = self.list.len();
        ensure!(game.is_none() || inputs == 1, "found {inputs} inputs, expected one with --game");
        Ok(Self { game, ..self })
    }

    /// Runs `work` on batches of games on `threads` threads, and hands its results to `sink` in
    /// order, with a progress bar.
    pub(crate) fn process<R: Send>(
        self,
        threads: NonZeroUsize,
        work: impl Fn(Vec<Entry>) -> R + Sync,
        mut sink: impl FnMut(R) -> anyhow::Result<()>,
    ) -> anyhow::Result<EmptyInputs> {
        if let (Some(_), [input]) = (self.game, &self.list[..]) {
            sink(work(vec![read_entry(&input.path, self.game, &self.options)?]))?;
            return Ok(EmptyInputs(BTreeSet::new()));
        }
        let bar = terminal::progress_bar(self.list.iter().map(|input| input.size).sum());
        let (empty, emptied) = mpsc::channel();
        let batches = |input: Input| {
            let name = name_of(&input.path);
            let mut batches = input.open(&self.options, &bar).peekable();
            if batches.peek().is_none() {
                drop(empty.send(name));
            }
            batches
        };
        let tasks = self.list.into_iter().flat_map(|input| -> Box<dyn Iterator<Item = _> + Send> {
            if self.is_work_slow {
                Box::new(
                    batches(input)
                        .flat_map(Batch::into_entries)
                        .map(|game| Task::Game(game.into())),
                )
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
            games.map(&work)
        };
        // Results that share the terminal with the bar would be drawn over.
        let shares_terminal = !bar.is_hidden() && io::stdout().is_terminal();
        parallel::in_order(tasks, threads, run, |result| {
            if shares_terminal { bar.suspend(|| sink(result)) } else { sink(result) }
        })?;
        Ok(EmptyInputs(emptied.try_iter().collect()))
    }
}

/// The names of the inputs that held no game, for which a command has to fail.
#[must_use]
pub(crate) struct EmptyInputs(BTreeSet<String>);

impl EmptyInputs {
    pub(crate) fn add_to(self, run: &mut Run) {
        self.0.iter().for_each(|name| run.add_empty_input(name));
    }

    /// Prints an error for each, and returns whether there was any.
    pub(crate) fn report(self) -> bool {
        self.0.iter().for_each(|name| terminal::error(format_args!("no game found in {name}")));
        !self.0.is_empty()
    }
}

fn is_never_a_log(path: &Path) -> bool {
    path.extension().is_some_and(|extension| {
        NEVER_LOGS.split(' ').any(|never| extension.eq_ignore_ascii_case(never))
    })
}

/// The token that was given in place of a file's name, unless a file has that name.
fn pasted_token(path: &Path) -> Option<&[u8]> {
    let name = path.file_name()?.as_encoded_bytes();
    (Replay::looks_like_token(name) && !path.exists()).then_some(name)
}

pub(crate) fn name_of(path: &Path) -> String {
    match pasted_token(path) {
        Some(_) => "token".into(),
        None if path == "-" => "stdin".into(),
        None => path.display().to_string(),
    }
}

impl Input {
    fn open(self, options: &ReadOptions, bar: &ProgressBar) -> Reader<'static> {
        let stream: Box<dyn Read + Send> = match self.failure.map_or_else(|| open(&self.path), Err)
        {
            Ok(stream) => stream,
            Err(error) => Box::new(Failed(Some(error))),
        };
        // A program further down the pipe may be writing our own output into the folder.
        let stream = stream.take(self.size.filter(|_| self.is_found).unwrap_or(u64::MAX));
        Reader::new(bar.wrap_read(stream), &name_of(&self.path), options)
    }
}

fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    if streams::is_written(path) {
        return Err(io::Error::other("this run's own output goes to it"));
    }
    Ok(match pasted_token(path) {
        Some(token) => Box::new(io::Cursor::new(token.to_vec())),
        None if path == "-" => Box::new(io::stdin()),
        None => Box::new(File::open(path)?),
    })
}

/// An input that could not be opened, which is reported in its place among the others.
struct Failed(Option<io::Error>);

impl Read for Failed {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}

/// The file at `path`, or standard input for `-`, unless it is over `limit` bytes. It is `what`.
pub(crate) fn read_whole(path: &Path, limit: usize, what: &str) -> anyhow::Result<Vec<u8>> {
    let (name, mut bytes) = (name_of(path), Vec::new());
    open(path)
        .and_then(|input| input.take(limit as u64 + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {name}"))?;
    ensure!(
        bytes.len() <= limit,
        "{name} is too large to be {what}: the limit is {} KiB",
        limit >> 10
    );
    Ok(bytes)
}

/// One game of the input at `path`: number `game`, counting from 1, or else its only one.
pub(crate) fn read_game(
    path: &Path,
    game: Option<NonZeroUsize>,
    options: &ReadOptions,
) -> anyhow::Result<Replay> {
    let entry = read_entry(path, game, options)?;
    entry.replay.with_context(|| entry.source.to_string())
}

fn read_entry(
    path: &Path,
    game: Option<NonZeroUsize>,
    options: &ReadOptions,
) -> anyhow::Result<Entry> {
    let name = name_of(path);
    let mut entries =
        Reader::new(open(path).with_context(|| format!("cannot read {name}"))?, &name, options)
            .entries();
    match (entries.nth(game.map_or(0, |game| game.get() - 1)), game) {
        (Some(entry), None) if !entry.source.is_only() => {
            bail!("{name} holds several games; choose one with --game")
        }
        (Some(entry), _) => Ok(entry),
        (None, None) => bail!("no game found in {name}"),
        (None, Some(game)) => bail!("{name} has no game {game}"),
    }
}
