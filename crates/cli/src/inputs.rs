//! The games in files, folders, standard input and pasted tokens.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek, SeekFrom};
use std::iter::once;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Once, mpsc};

use anyhow::{Context, bail, ensure};
use indicatif::ProgressBar;
use tileproof_record::{Batch, Entry, Note, ReadError, ReadOptions, Reader, Replay, quote};
use tileproof_verify::{Run, words};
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

/// More would wait for the one thread that puts a log's rows in order.
const MOST_HELPERS: usize = 4;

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
        let (mut list, mut passed_over) = (Vec::new(), Vec::new());
        let stdin = [PathBuf::from("-")];
        for path in if paths.is_empty() { &stdin } else { paths } {
            if path == "-" || !path.is_dir() {
                let size =
                    path.metadata().ok().filter(|found| found.is_file()).map(|found| found.len());
                list.push(Input { path: path.clone(), size, is_found: false, failure: None });
                continue;
            }
            let listed = list.len();
            let mut entries =
                WalkDir::new(path).follow_links(true).sort_by_file_name().min_depth(1).into_iter();
            while let Some(entry) = entries.next() {
                match entry {
                    Ok(entry)
                        if entry.file_type().is_file() && streams::is_written(entry.path()) => {}
                    Ok(entry) if is_passed_over(&entry) => {
                        if entry.file_type().is_dir() {
                            entries.skip_current_dir();
                        }
                        passed_over.push(name_of(entry.path()));
                    }
                    Ok(entry) if entry.file_type().is_dir() => {}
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
            if list.len() == listed {
                let others = (!passed_over.is_empty())
                    .then(|| format!("; {}", words::passed_over(&passed_over)));
                bail!("no game found in {}{}", path.display(), others.unwrap_or_default());
            }
        }
        Ok(Self { list, passed_over, options, is_work_slow: false, game: None })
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
        mut self,
        threads: NonZeroUsize,
        work: impl Fn(Vec<Entry>) -> R + Sync,
        mut sink: impl FnMut(R) -> anyhow::Result<()>,
    ) -> anyhow::Result<Gaps> {
        if let (Some(_), [input]) = (self.game, &self.list[..]) {
            sink(work(vec![read_entry(&input.path, self.game, &self.options)?]))?;
            return Ok(Gaps { empty: BTreeSet::new(), passed_over: self.passed_over });
        }
        self.options.helpers = if threads.get() > 1 { threads.get().min(MOST_HELPERS) } else { 0 };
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
        Ok(Gaps { empty: emptied.try_iter().collect(), passed_over: self.passed_over })
    }
}

/// The inputs that gave no game.
#[must_use]
pub(crate) struct Gaps {
    /// A command has to fail for these.
    empty: BTreeSet<String>,
    passed_over: Vec<String>,
}

impl Gaps {
    pub(crate) fn add_to(self, run: &mut Run) {
        for name in &self.empty {
            run.add_empty_input(name);
        }
        run.pass_over(self.passed_over);
    }

    /// Prints them, and returns whether any was empty.
    pub(crate) fn report(self) -> bool {
        if !self.passed_over.is_empty() {
            terminal::remark(words::passed_over(&self.passed_over));
        }
        for name in &self.empty {
            terminal::error(format_args!("no game found in {name}"));
        }
        !self.empty.is_empty()
    }
}

/// Whether something in a folder is hidden, is no plain file, or is named as no log is.
fn is_passed_over(entry: &walkdir::DirEntry) -> bool {
    let is_never_a_log = |extension: &OsStr| {
        NEVER_LOGS.split(' ').any(|never| extension.eq_ignore_ascii_case(never))
    };
    let may_be_log =
        entry.file_type().is_file() && !entry.path().extension().is_some_and(is_never_a_log);
    entry.file_name().as_encoded_bytes().starts_with(b".")
        || !may_be_log && !entry.file_type().is_dir()
}

/// The game of a file that a table's row names. Players write those rows, so it must be in the table's folder.
pub(crate) fn read_attachment(
    table: &str,
    path: &str,
    options: &ReadOptions,
) -> Result<Replay, ReadError> {
    let open_inside = || {
        let folder =
            Path::new(".").join(table).parent().unwrap_or(Path::new(".")).canonicalize()?;
        let file = folder.join(path.replace('\\', "/")).canonicalize().ok();
        let file = file.filter(|file| file.starts_with(&folder) && file.is_file());
        File::open(file.ok_or(io::Error::other("there is no such file in the table's folder"))?)
    };
    let file = open_inside()
        .map_err(|error| ReadError::malformed(format_args!("{}: {error}", quote(path))))?;
    let mut inner = ReadOptions::default();
    inner.max_size = options.max_size;
    Reader::new(file, path, &inner).single()
}

/// Says, once in a run, that a game was read with settings that it has no use for.
fn warn_of_unused(entry: &Entry) {
    static WARNING: Once = Once::new();
    let mut notes = entry.replay.iter().flat_map(|replay| &replay.notes);
    if let Some(note) = notes.find(|note| matches!(note, Note::NoStepLog(_))) {
        WARNING.call_once(|| terminal::warning(format_args!("{}: {note}", entry.source)));
    }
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
        let name = name_of(&self.path);
        if let (Some(size @ 1..), false) =
            (self.size, streams::is_written(&self.path) || self.path == Path::new("-"))
            && let Ok(file) = File::open(&self.path)
        {
            return Reader::seekable(Counted(file, bar.clone()).take(size), &name, options);
        }
        let stream: Box<dyn Read + Send> = match self.failure.map_or_else(|| open(&self.path), Err)
        {
            Ok(stream) => stream,
            Err(error) => Box::new(Failed(Some(error))),
        };
        // A program further down the pipe may be writing our own output into the folder.
        let stream = stream.take(self.size.filter(|_| self.is_found).unwrap_or(u64::MAX));
        Reader::new(bar.wrap_read(stream), &name, options)
    }
}

/// A file whose reads move a progress bar, and whose seeks do not.
struct Counted(File, ProgressBar);

impl Read for Counted {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.0.read(out).inspect(|&count| self.1.inc(count as u64))
    }
}

impl Seek for Counted {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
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
    warn_of_unused(&entry);
    let replay = entry.replay.with_context(|| entry.source.to_string())?;
    let own = replay.rules;
    let has_others = options.rules.is_some_and(|set| set != own.set())
        || options.size.is_some_and(|size| size != own.size())
        || options.four_percent.is_some_and(|percent| percent != own.four_percent());
    if has_others {
        terminal::warning(format_args!("{} has rules of its own: {own}", entry.source));
    }
    Ok(replay)
}

fn read_entry(
    path: &Path,
    game: Option<NonZeroUsize>,
    options: &ReadOptions,
) -> anyhow::Result<Entry> {
    let name = name_of(path);
    let reader = if path != "-" && path.is_file() && !streams::is_written(path) {
        File::open(path).map(|file| Reader::seekable(file, &name, options))
    } else {
        open(path).map(|stream| Reader::new(stream, &name, options))
    };
    let mut entries = reader.with_context(|| format!("cannot read {name}"))?.entries();
    match (entries.nth(game.map_or(0, |game| game.get() - 1)), game) {
        (Some(entry), None) if !entry.source.is_only() => {
            bail!("{name} holds several games; choose one with --game")
        }
        (Some(entry), _) => Ok(entry),
        (None, None) => bail!("no game found in {name}"),
        (None, Some(game)) => bail!("{name} has no game {game}"),
    }
}
