//! What a name on the command line stands for: a file, standard input or a pasted token.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, anyhow, ensure};
use serde::de::DeserializeOwned;
use tileproof_logs::decode_text;
use tileproof_record::{may_be_bare_key, token};

use crate::streams;

/// The token that was given in place of a file's name, unless a file has that name.
fn pasted_token(path: &Path) -> Option<&[u8]> {
    let name = path.file_name()?.as_encoded_bytes();
    (token::is_token(name) && !path.exists()).then_some(name)
}

pub(crate) fn name_of(path: &Path) -> String {
    match pasted_token(path) {
        Some(_) => "token".into(),
        None if path == "-" => "stdin".into(),
        None if path.to_str().is_some_and(may_be_bare_key) && !path.exists() => "[secret]".into(),
        None => path.display().to_string(),
    }
}

pub(super) fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    if streams::is_written(path) {
        return Err(io::Error::other("this run's own output goes to it"));
    }
    Ok(match pasted_token(path) {
        Some(token) => Box::new(io::Cursor::new(token.to_vec())),
        None if path == "-" => Box::new(io::stdin()),
        None => Box::new(File::open(path)?),
    })
}

/// The file at `path`, or standard input for `-`, unless it is over `limit` bytes. It is `what`.
pub(crate) fn read_whole(path: &Path, limit: usize, what: &str) -> anyhow::Result<Vec<u8>> {
    let name = name_of(path);
    let mut bytes = Vec::new();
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

/// The settings in a TOML file.
pub(crate) fn read_toml<T: DeserializeOwned>(path: &Path) -> anyhow::Result<T> {
    const MOST_BYTES: usize = 1 << 20;
    let text = decode_text(&read_whole(path, MOST_BYTES, "a file of settings")?);
    // The error's own text would quote the line, which may hold a key.
    toml::from_str(&text).map_err(|error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        anyhow!("line {}: {}", before.matches('\n').count() + 1, error.message())
    })
}
