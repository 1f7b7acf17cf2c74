//! Other programs' formats. Each file reads one, and [`DECODERS`] lists them.

mod delimited;
mod game_state;
mod next_rpl1;
mod oispa_v1;
mod oispa_v2;
mod steps;
mod table;
mod tcg;
mod verse_new;
mod verse_old;
mod wrapped;

use tileproof_core::{Cell, RuleSet, Rules, Size, Spawn, Tile};

use crate::read::Imported;
use crate::read::detect::{Decoder, Start};
use crate::read::input::Input;
use crate::{Events, Format, ReadError, ReadOptions, Replay, Spawns};

pub(crate) const DECODERS: &[Decoder] = &[
    verse_new::DECODER,
    verse_old::DECODER,
    next_rpl1::DECODER,
    oispa_v1::DECODER,
    oispa_v2::DECODER,
    tcg::DECODER,
    game_state::DECODER,
];

type Games<'a> = Box<dyn Iterator<Item = Imported> + Send + 'a>;

/// Reads a table or a step log, whose games cannot be cut apart unread. Any other text is handed back.
pub(crate) fn open<'a>(
    mut input: Input<'a>,
    options: &ReadOptions,
) -> Result<(Format, Games<'a>), Input<'a>> {
    let named = options.reading.format;
    let start = Start::of(input.rest());
    let format = start.decoder.map(|decoder| decoder.format);
    // The original game's states are a step log if they follow from each other.
    let is_json = matches!(format, Some(Format::Json | Format::GameState));
    let may_have_header =
        format.is_none() || format == Some(Format::Token) && !start.titles.is_empty();
    let table = (named == Some(Format::Table) || named.is_none() && may_have_header)
        .then(|| table::Header::find(input.rest()))
        .flatten();
    if named.is_none()
        && table.is_none()
        && format.is_some()
        && (!is_json || steps::is_our_json(start.games))
    {
        return Err(input);
    }
    if named.is_none_or(|named| named == Format::Steps)
        && !table.as_ref().is_some_and(table::Header::has_games)
    {
        // Rows that do not join up may still be a list of claims.
        let may_be_claims = named.is_none() && (is_json || table.is_some());
        input = match steps::open(input, options, may_be_claims) {
            Ok(games) => return Ok((Format::Steps, games)),
            Err(input) => input,
        };
    }
    match table {
        Some(header) => Ok((Format::Table, header.read(input, options))),
        None if named.is_none() && format == Some(Format::Json) => {
            Ok((Format::Json, wrapped::open(input, options)?))
        }
        None => Err(input),
    }
}

/// Classic rules on a board that another program may allow to be larger or smaller than we do.
fn classic(rows: usize, cols: usize) -> Result<Rules, ReadError> {
    let size = Size::new(rows, cols).map_err(ReadError::unsupported)?;
    Ok(Rules::new(RuleSet::Classic, size))
}

/// A replay in a format that logs effective moves and their spawns.
fn with_spawns(rules: Rules, events: Events, spawns: Vec<Spawn>) -> Replay {
    Replay { events, ..Replay::new(rules, Spawns::Listed { spawns, compact: true }) }
}

fn spawn(row: u32, col: u32, is_four: bool) -> Spawn {
    let cell = Cell { row: row as u8, col: col as u8 };
    Spawn { cell, tile: if is_four { Tile::FOUR } else { Tile::TWO } }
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
