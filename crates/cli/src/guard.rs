//! What an output may replace. Every file that a command writes is asked about here.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::bail;
use serde::de::IgnoredAny;
use tileproof_logs::{Entry, ReadOptions, Reader, decode_text};
use tileproof_record::{Format, Replay, holds_key};

use crate::streams;

/// Enough of a file to tell what it is.
const HEAD_BYTES: u64 = 1 << 18;
/// A file of games may start with a few damaged ones.
const GAMES_TRIED: usize = 16;
/// The names of files that hold games even if we cannot read them.
const GAME_EXTENSIONS: &str = "2048 json jsonl ndjson csv tsv vrs hpr log pkl gz npy npz parquet";
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The flag that lets an output replace anything. It goes with the argument called `output`.
#[derive(clap::Args, Clone, Copy, Default)]
pub(crate) struct ForceArg {
    /// Overwrite the output file even if it holds games, a key or a database
    #[arg(long, requires = "output")]
    pub(crate) force: bool,
}

/// What is to be written.
#[derive(Clone, Copy)]
pub(crate) enum OutputKind<'a> {
    /// Games, which may replace earlier ones.
    Games(ForceArg),
    /// A picture, report or page that is made from these files, and replaces no games.
    View(&'a [PathBuf], ForceArg),
    /// The next state of a file that the caller has read, or that is tileproof's own.
    Update,
    /// The next state of a file that only its owner may read.
    SecretUpdate,
    /// A file that only its owner may read, and that replaces nothing.
    NewSecret,
}

impl OutputKind<'_> {
    /// Fails if writing this to `path` would destroy something that cannot be made again.
    pub(crate) fn check(self, path: &Path) -> anyhow::Result<()> {
        let (Self::Games(flag) | Self::View(_, flag)) = self else { return Ok(()) };
        if flag.force || !path.is_file() {
            return Ok(());
        }
        let mut head = Vec::new();
        if let Err(error) =
            File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head))
        {
            bail!("cannot see what {} holds: {error}; --force replaces it", path.display());
        }
        let is_input = |input: &PathBuf| streams::is_same_file(input, path);
        let found = match self {
            _ if holds_key(&decode_text(&head)) => "holds a secret key",
            _ if head.starts_with(b"SQLite format 3\0") => "is a database",
            Self::View(..) if holds_games(path, &head) => "holds games",
            Self::View(inputs, _) if inputs.iter().any(is_input) => "is an input",
            _ => return Ok(()),
        };
        bail!("{} {found}; name another file to write, or replace it with --force", path.display())
    }

    pub(crate) fn is_secret(self) -> bool {
        matches!(self, Self::SecretUpdate | Self::NewSecret)
    }
}

fn holds_games(path: &Path, head: &[u8]) -> bool {
    if [&b"<"[..], b"\x89PNG", b"GIF8"].iter().any(|start| head.starts_with(start)) {
        return false;
    }
    let extension = path.extension().unwrap_or_default();
    // A diagram in text or tables would read as a log of boards, but starts with a label.
    let is_drawn =
        |line: &str| line.is_empty() || line.starts_with("  ") || line.starts_with(['|', '*', '_']);
    let text = String::from_utf8_lossy(head);
    let is_diagram = text.lines().all(is_drawn)
        && text.trim_start().starts_with(|c: char| c.is_alphabetic() || "|*_┌".contains(c));
    let is_game = |entry: Entry| {
        entry.replay.is_ok() && !(is_diagram && entry.source.format() == Some(Format::Steps))
    };
    let entries = Reader::new(head, "", &ReadOptions::default()).entries();
    GAME_EXTENSIONS.split(' ').any(|known| extension.eq_ignore_ascii_case(known))
        || entries.take(GAMES_TRIED).any(is_game)
}

/// Whether the file at `path` is in one of our formats and has nothing around its games, such as a
/// title, a comment or the fields of an object that lists them. Then they can take its place.
pub(crate) fn holds_only_our_games(path: &Path) -> bool {
    let check = || -> io::Result<bool> {
        let first = Reader::new(File::open(path)?, "", &ReadOptions::default()).entries().next();
        let mut text = BufReader::new(File::open(path)?);
        if text.fill_buf()?.starts_with(BYTE_ORDER_MARK) {
            text.consume(BYTE_ORDER_MARK.len());
        }
        Ok(match first.map(|entry| entry.source.format()) {
            None => path.metadata()?.len() == 0,
            Some(Some(Format::Binary)) => true,
            Some(Some(Format::Json)) => is_bare_json(text)?,
            Some(Some(Format::Token)) => text.lines().all(|line| {
                line.is_ok_and(|line| line.trim().is_empty() || line.parse::<Replay>().is_ok())
            }),
            _ => false,
        })
    };
    check().unwrap_or(false)
}

/// Whether `text` is a list, or objects that are each a game.
fn is_bare_json(mut text: impl BufRead) -> io::Result<bool> {
    let is_list = text.fill_buf()?.trim_ascii_start().starts_with(b"[");
    let json = serde_json::Deserializer::from_reader(text);
    if is_list {
        return Ok(json.into_iter::<IgnoredAny>().all(|list| list.is_ok()));
    }
    let is_of_game = |key: &String| ["moves", "board"].contains(&key.to_lowercase().as_str());
    let mut objects = json.into_iter::<BTreeMap<String, IgnoredAny>>();
    Ok(objects.all(|object| object.is_ok_and(|object| object.keys().any(is_of_game))))
}
