//! What the commands that write games or JSON have in common.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

use anyhow::bail;
use serde::Serialize;
use serde::de::IgnoredAny;
use tileproof_record::{Format, ReadOptions, Reader, Replay};

use crate::terminal::counted;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Writes an object on a line of its own.
pub(crate) fn write_json(out: &mut impl Write, object: &impl Serialize) -> anyhow::Result<()> {
    let mut json = serde_json::to_vec(object)?;
    tileproof_verify::words::make_json_printable(&mut json, 0);
    json.push(b'\n');
    Ok(out.write_all(&json)?)
}

/// Whether a file to be written is named as a binary one, and not as JSON.
pub(crate) fn names_binary(path: &Path) -> anyhow::Result<bool> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str() {
        Some("2048") => Ok(true),
        Some("jsonl" | "json" | "ndjson" | "") => Ok(false),
        _ => bail!(
            "found the name {}, expected one that ends in .jsonl, .json or .2048",
            path.display()
        ),
    }
}

/// In words, the moves of `full` that changed nothing, if `compact` lacks any. It counts undos.
pub(crate) fn skipped_moves(full: &Replay, compact: &Replay) -> Option<String> {
    let undone = compact.undos - full.undos;
    let skipped = ((full.events.len() - compact.events.len()) as u64).saturating_sub(2 * undone);
    (skipped > 0).then(|| format!("{} that changed nothing", counted(skipped, "move")))
}

/// Whether the file at `path` is in one of our formats and has nothing around its games, such as a
/// title, a comment or the fields of an object that lists them. Then they can take its place.
pub(crate) fn holds_our_games_alone(path: &Path) -> bool {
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
