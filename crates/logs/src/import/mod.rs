//! Other programs' formats. Each file reads one, and `decoders.rs` lists them.

pub(crate) mod game_state;
mod hpr;
pub(crate) mod next_rpl1;
pub(crate) mod oispa_v1;
pub(crate) mod oispa_v2;
mod rpl1_extensions;
pub(crate) mod site_files;
pub(crate) mod tcg;
pub(crate) mod verse_new;
pub(crate) mod verse_old;

use tileproof_core::{Cell, RuleSet, Rules, Size, Spawn, Tile};

use tileproof_record::{Events, ReadError, Replay, Spawns};

/// Classic rules on a board that another program may allow to be larger or smaller than we do.
fn classic(rows: usize, cols: usize) -> Result<Rules, ReadError> {
    let size = Size::new(rows, cols).map_err(ReadError::unsupported)?;
    Ok(Rules::new(RuleSet::Classic, size))
}

/// A replay in a format that logs effective moves and their spawns.
fn with_spawns(rules: Rules, events: Events, spawns: Vec<Spawn>) -> Replay {
    let mut replay = Replay::new(rules, Spawns::Listed { spawns, compact: true });
    replay.events = events;
    replay
}

fn spawn(row: u32, col: u32, is_four: bool) -> Spawn {
    let cell = Cell { row: row as u8, col: col as u8 };
    Spawn { cell, tile: if is_four { Tile::FOUR } else { Tile::TWO } }
}

fn spawn_at(rules: Rules, index: usize, is_four: bool) -> Spawn {
    let cell = rules.size().cell(index);
    spawn(cell.row.into(), cell.col.into(), is_four)
}

/// Splits a leading `AxB` off some text.
fn dimensions(text: &[u8]) -> Option<(usize, usize, &[u8])> {
    let (first, rest) = digits(text)?;
    let (second, rest) = digits(rest.strip_prefix(b"x")?)?;
    Some((first.try_into().ok()?, second.try_into().ok()?, rest))
}

/// Splits a leading decimal number off some text.
fn digits(text: &[u8]) -> Option<(u64, &[u8])> {
    let (digits, rest) =
        text.split_at(text.iter().take(20).take_while(|b| b.is_ascii_digit()).count());
    Some((str::from_utf8(digits).ok()?.parse().ok()?, rest))
}

/// 2048verse writes its alphabet in Latin-1, and a copy from a page is UTF-8.
fn verse_text(records: &[u8]) -> String {
    let latin_1 = |_| records.iter().copied().map(char::from).collect();
    str::from_utf8(records).map_or_else(latin_1, String::from)
}
