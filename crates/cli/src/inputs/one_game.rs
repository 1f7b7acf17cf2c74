//! One game of an input.

use std::fs::File;
use std::io;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Once;

use anyhow::{Context, bail};
use tileproof_logs::{Entry, ReadOptions, Reader};
use tileproof_record::{Note, ReadError, Replay, quote};

use super::named::{name_of, open};
use crate::{streams, terminal};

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

pub(super) fn read_entry(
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

/// The game of a file that a table's row names. Players write those rows, so it must be in the
/// table's folder.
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
pub(super) fn warn_of_unused(entry: &Entry) {
    static WARNING: Once = Once::new();
    let mut notes = entry.replay.iter().flat_map(|replay| &replay.notes);
    if let Some(note) = notes.find(|note| matches!(note, Note::UnusedSettings(_))) {
        WARNING.call_once(|| terminal::warning(format_args!("{}: {note}", entry.source)));
    }
}
