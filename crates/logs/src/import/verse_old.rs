//! 2048verse's earlier text: `replay_`, a size unless it is 4x4, then one character for each tile
//! and the move before it.

use tileproof_core::Direction;

use super::{classic, spawn, with_spawns};
use crate::decoder::{Decoder, EACH_LINE};
use tileproof_record::{Action, Events, Format, ReadError, Replay};

pub(crate) const DECODER: Decoder = Decoder {
    format: Format::VerseOld,
    framing: EACH_LINE,
    recognises: |start| {
        // Prose and column names start with this word too, but not with two opening tiles.
        let is_opening_tile = |byte: &u8| (b' '..b'@').contains(byte);
        let opening = header(start).and_then(|(.., records)| records.get(..2));
        opening.is_some_and(|tiles| tiles.iter().all(is_opening_tile) && tiles[0] != tiles[1])
            && (start.starts_with(b"replay_") || !is_prose(start))
    },
    decode: |line, _| decode(line),
};

fn is_prose(start: &[u8]) -> bool {
    let line = start.split(|&byte| byte == b'\n').next().unwrap_or(start);
    line.iter().all(|byte| byte.is_ascii_alphanumeric() || b" \r\t#:,.-_()".contains(byte))
}

fn header(text: &[u8]) -> Option<(usize, usize, &[u8])> {
    let rest = text.strip_prefix(b"replay")?;
    Some(match rest.strip_prefix(b"_").or(rest.strip_prefix(b":")).unwrap_or(rest) {
        // No record of an opening tile is an `x`, so this cannot be the start of a game.
        [rows @ b'2'..=b'4', b'x', cols @ b'2'..=b'4', records @ ..] => {
            (usize::from(rows - b'0'), usize::from(cols - b'0'), records)
        }
        records => (4, 4, records),
    })
}

fn digit(c: char) -> Option<u32> {
    const HIGH: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒá";
    match c {
        ' '..='~' => Some(c as u32 - 32),
        // Where Windows-1252 has `ƒ`.
        '\u{83}' => digit('ƒ'),
        _ => HIGH.chars().position(|high| high == c).map(|place| place as u32 + 95),
    }
}

fn decode(line: &[u8]) -> Result<Replay, ReadError> {
    let (rows, cols, records) =
        header(line).ok_or_else(|| ReadError::found(line, "the header replay_"))?;
    let rules = classic(rows, cols)?;
    let mut events = Events::default();
    let mut spawns = Vec::new();
    // A space is a record, so nothing but the line's end is trimmed.
    for c in super::verse_text(records).trim_end_matches('\r').chars() {
        let record = digit(c).ok_or_else(|| {
            let error = ReadError::found(c.to_string(), "a character of 2048verse's alphabet");
            error.at(format_args!("record {}", spawns.len() + 1))
        })?;
        if spawns.len() >= rules.opening_tiles() {
            events.log(Action::Move(Direction::ALL[record as usize >> 5]), None)?;
        }
        spawns.push(spawn(record & 3, record >> 2 & 3, record & 16 != 0));
    }
    if spawns.len() < rules.opening_tiles() {
        return Err(ReadError::malformed("the replay is cut short before its opening tiles"));
    }
    Ok(with_spawns(rules, events, spawns))
}
