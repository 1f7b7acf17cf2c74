//! 2048next's RPL1: a prefix, then base64 of a header, records and a CRC-32.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use tileproof_core::{Direction, Rules, Spawn};

use super::{classic, spawn};
use crate::bytes::{Bytes, checked};
use crate::decoder::Decoder;
use crate::error::quote;
use crate::stream::split::Framing;
use crate::{Action, Format, Note, ReadError, Replay, Spawns};

const PREFIX: &[u8] = b"REPLAY_v1RPL_B64_";

pub(crate) const DECODER: Decoder = Decoder {
    format: Format::NextRpl1,
    framing: Framing::Lines(b"REPLAY_"),
    recognises: |start| start.starts_with(b"REPLAY_v"),
    decode: |text, _| decode(text),
};

const HAS_START_TIME: u8 = 1;
const HAS_WIDE_OPENING: u8 = 8;

fn variant(what: impl std::fmt::Display) -> ReadError {
    ReadError::unsupported(format_args!("the replay has {what}, which classic 2048 does not"))
}

fn decode(text: &[u8]) -> Result<Replay, ReadError> {
    let newer = || ReadError::unsupported(ReadError::found(text, "the header REPLAY_v1RPL_B64_"));
    let mut digits = text.strip_prefix(PREFIX).ok_or_else(newer)?.to_vec();
    digits.retain(|byte| !byte.is_ascii_whitespace() && *byte != b'=');
    let record = STANDARD_NO_PAD.decode(digits);
    let record =
        record.map_err(|error| ReadError::malformed(format_args!("bad base64: {error}")))?;
    let mut bytes = Bytes(checked(&record)?);
    if bytes.take(4)? != b"RPL1" {
        return Err(ReadError::found(&record, "RPL1"));
    }
    let (size, flags, opening_tiles) = (bytes.byte()?, bytes.byte()?, bytes.byte()?);
    let rules = classic(usize::from(size >> 4), usize::from(size & 15))?;
    if usize::from(opening_tiles) != rules.opening_tiles() {
        return Err(variant(format_args!("{opening_tiles} opening tiles")));
    }
    if flags & HAS_START_TIME != 0 {
        bytes.number()?;
    }
    let (mut replay, mut spawns) = (Replay::new(rules, Spawns::Unknown), Vec::new());
    for _ in 0..opening_tiles {
        let (cell, is_four) = match flags & HAS_WIDE_OPENING {
            0 => bytes.byte().map(|tile| (usize::from(tile & 15), tile & 16 != 0))?,
            _ => bytes.count().map(|tile| (tile >> 1, tile & 1 != 0))?,
        };
        spawns.push(spawn_at(rules, cell, is_four));
    }
    while !bytes.0.is_empty() {
        read_record(&mut bytes, &mut replay, &mut spawns)?;
    }
    replay.spawns = Spawns::Listed { spawns, compact: true };
    Ok(replay)
}

fn spawn_at(rules: Rules, index: usize, is_four: bool) -> Spawn {
    let cell = rules.size().cell(index);
    spawn(cell.row.into(), cell.col.into(), is_four)
}

fn read_record(
    bytes: &mut Bytes,
    replay: &mut Replay,
    spawns: &mut Vec<Spawn>,
) -> Result<(), ReadError> {
    let millis = |bytes: &mut Bytes| {
        Ok::<_, ReadError>(u32::try_from(bytes.number()?).ok().filter(|&ms| ms != u32::MAX))
    };
    let (direction, cell, is_four) = match bytes.byte()? {
        short @ ..0x80 => (short & 3, usize::from(short >> 2 & 15), short & 64 != 0),
        0x85 => (bytes.byte()?, bytes.count()?, bytes.byte()? != 0),
        kind @ (0x80 | 0x81) => {
            let count = if kind == 0x81 { bytes.count()? } else { 1 };
            if replay.events.len().saturating_add(count) > 2 * spawns.len() {
                return Err(ReadError::malformed("the replay takes back more moves than it has"));
            }
            let mut taken = millis(bytes)?;
            return (0..count).try_for_each(|_| replay.events.log(Action::Undo, taken.take()));
        }
        // A checkpoint, which the site itself does not use in replaying.
        0x82 => return bytes.take((replay.rules.size().area() * 5).div_ceil(8)).map(drop),
        0x83 => return read_extension(bytes, replay),
        0x84 => return Ok(()),
        kind => {
            return Err(ReadError::unsupported(format_args!(
                "the replay has an unknown record {kind:#04x}"
            )));
        }
    };
    let direction =
        Direction::ALL.get(usize::from(direction)).ok_or_else(|| variant("diagonal moves"))?;
    spawns.push(spawn_at(replay.rules, cell, is_four));
    replay.events.log(Action::Move(*direction), millis(bytes)?)
}

fn read_extension(bytes: &mut Bytes, replay: &mut Replay) -> Result<(), ReadError> {
    let (kind, length) = (bytes.number()?, bytes.count()?);
    match (kind, bytes.take(length)?) {
        (1, mode) if !is_classic_mode(mode) => {
            return Err(variant(format_args!("the mode {}", quote(mode))));
        }
        (2, set) if set != b"pow2" => {
            return Err(variant(format_args!("the rule set {}", quote(set))));
        }
        (4, seed) if replay.notes.is_empty() => {
            replay.notes.push(Note::ForeignSeed(String::from_utf8_lossy(seed).into()))
        }
        (8, _) => return Err(variant("spawns of other values")),
        _ => {}
    }
    Ok(())
}

/// Whether a mode such as `board_3x3_pow2_no_undo` names nothing but a size and the use of undo.
fn is_classic_mode(mode: &[u8]) -> bool {
    const PLAIN: [&[u8]; 6] = [b"board", b"standard", b"classic", b"pow2", b"no", b"undo"];
    let is_size = |word| super::dimensions(word).is_some_and(|(.., rest)| rest.is_empty());
    mode.split(|&byte| byte == b'_').all(|word| PLAIN.contains(&word) || is_size(word))
}
