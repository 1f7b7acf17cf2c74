//! What the commands that write games or JSON have in common.

use std::hash::{DefaultHasher, Hasher};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, bail};
use serde::Serialize;
use tileproof_record::Replay;

use crate::terminal::counted;

/// Writes an object on a line of its own.
pub(crate) fn write_json(out: &mut impl Write, object: &impl Serialize) -> anyhow::Result<()> {
    let mut json = serde_json::to_vec(object)?;
    tileproof_record::text::make_json_printable(&mut json, 0);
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

pub(crate) fn create_folder(path: &Path) -> anyhow::Result<()> {
    std::fs::create_dir_all(path).with_context(|| format!("cannot create {}", path.display()))
}

/// Tells apart two outputs of one run without keeping them.
pub(crate) fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}
