//! The original game's `gameState` in localStorage: a board and a score, with no history.

use serde::Deserialize;
use tileproof_core::Board;

use super::classic;
use crate::decoder::{Decoder, JSON_VALUES};
use tileproof_record::{Format, ReadError, Replay, Spawns, value};

pub(crate) const DECODER: Decoder = Decoder {
    format: Format::GameState,
    framing: JSON_VALUES,
    recognises: |start| {
        let start = &start[..start.len().min(400)];
        let has = |key: &str| memchr::memmem::find(start, key.as_bytes()).is_some();
        // As a browser's console shows it, the object is within quotes.
        matches!(start, [b'{' | b'[', ..] | [b'\'' | b'"', b'{', ..])
            && has("\"grid")
            && has("\"cells")
    },
    decode: |text, _| decode(text.trim_ascii()),
};

#[derive(Deserialize)]
struct SavedGame {
    grid: StoredGrid,
    score: u64,
    over: Option<bool>,
    won: Option<bool>,
}

#[derive(Deserialize)]
struct StoredGrid {
    /// Each inner list is a column.
    cells: Vec<Vec<Option<StoredTile>>>,
}

#[derive(Deserialize)]
struct StoredTile {
    value: u64,
}

/// Far more than an 8x8 board takes, however it is indented.
const MOST_BYTES: usize = 1 << 20;

fn decode(text: &[u8]) -> Result<Replay, ReadError> {
    let state: SavedGame = match text {
        _ if text.len() > MOST_BYTES => {
            return Err(ReadError::over_limit("the saved game is over 1 MiB"));
        }
        [b'"', b'{', b'\\', ..] => {
            serde_json::from_slice(text).and_then(|inner: String| serde_json::from_str(&inner))
        }
        [b'\'' | b'"', inner @ .., b'\'' | b'"'] => serde_json::from_slice(inner),
        _ => serde_json::from_slice(text),
    }
    .map_err(value::syntax_error)?;
    let values = |column: &Vec<Option<StoredTile>>| {
        Vec::from_iter(column.iter().map(|cell| cell.as_ref().map_or(0, |tile| tile.value)))
    };
    let columns = Vec::from_iter(state.grid.cells.iter().map(values));
    let rules = classic(columns.first().map_or(0, Vec::len), columns.len())?;
    let board = Some(Board::from_rows(&columns)?.transposed());
    let mut replay = Replay::new(rules, Spawns::Unknown);
    replay.claims.score = Some(state.score);
    replay.claims.over = state.over;
    replay.claims.won = state.won;
    replay.claims.board = board;
    Ok(replay)
}
