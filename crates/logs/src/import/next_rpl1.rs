//! RPL1, of 2048next and the Tablebase site: a prefix, then base64 of a header, records and a CRC-32.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use tileproof_core::{Direction, Spawn};

use super::rpl1_extensions::{Extensions, variant};
use super::{classic, spawn_at};
use crate::decoder::Decoder;
use crate::stream::split::Framing;
use tileproof_record::bytes::{Bytes, checked};
use tileproof_record::{Action, Format, ReadError, Replay, Spawns};

const PREFIX: &[u8] = b"REPLAY_v1RPL_B64_";

pub(crate) const DECODER: Decoder = Decoder {
    format: Format::NextRpl1,
    framing: Framing::Lines(b"REPLAY_"),
    recognises: |start| start.starts_with(b"REPLAY_v"),
    decode: |text, _| decode(text),
};

const HAS_START_TIME: u8 = 1;
const HAS_WIDE_OPENING: u8 = 8;

/// What the records hold beside the events.
#[derive(Default)]
struct Log<'a> {
    spawns: Vec<Spawn>,
    /// The move and undo records so far, and their number before each move.
    records: u32,
    records_before: Vec<u32>,
    extensions: Extensions<'a>,
    has_checkpoint: bool,
}

fn decode(text: &[u8]) -> Result<Replay, ReadError> {
    let newer = || ReadError::unsupported(ReadError::found(text, "the header REPLAY_v1RPL_B64_"));
    let mut digits = text.strip_prefix(PREFIX).ok_or_else(newer)?.to_vec();
    digits.retain(|byte| !byte.is_ascii_whitespace() && *byte != b'=');
    let record = STANDARD_NO_PAD.decode(digits);
    let record =
        record.map_err(|error| ReadError::malformed(format_args!("bad base64: {error}")))?;
    decode_bytes(&record)
}

pub(super) fn decode_bytes(record: &[u8]) -> Result<Replay, ReadError> {
    let mut bytes = Bytes(checked(record)?);
    if bytes.take(4)? != b"RPL1" {
        return Err(ReadError::found(record, "RPL1"));
    }
    let size = bytes.byte()?;
    let flags = bytes.byte()?;
    let opening_tiles = bytes.byte()?;
    let rules = classic(usize::from(size >> 4), usize::from(size & 15))?;
    if usize::from(opening_tiles) != rules.opening_tiles() {
        return Err(variant(format_args!("{opening_tiles} opening tiles")));
    }
    let start_time = (flags & HAS_START_TIME != 0).then(|| bytes.number()).transpose()?;
    let mut replay = Replay::new(rules, Spawns::Unknown);
    let mut log = Log::default();
    for _ in 0..opening_tiles {
        let (cell, is_four) = match flags & HAS_WIDE_OPENING {
            0 => bytes.byte().map(|tile| (usize::from(tile & 15), tile & 16 != 0))?,
            _ => bytes.count().map(|tile| (tile >> 1, tile & 1 != 0))?,
        };
        log.spawns.push(spawn_at(rules, cell, is_four));
    }
    while !bytes.0.is_empty() {
        read_record(&mut bytes, &mut replay, &mut log)?;
    }
    let game = log.extensions.into_game(&mut replay, &log.spawns, log.records_before)?;
    if start_time.is_some() {
        replay.leave_unchecked("start_time");
    }
    if log.has_checkpoint {
        replay.leave_unchecked("checkpoints");
    }
    replay.spawns = Spawns::Site { spawns: log.spawns, game: game.into() };
    replay.check_lengths()?;
    Ok(replay)
}

fn read_record<'a>(
    bytes: &mut Bytes<'a>,
    replay: &mut Replay,
    log: &mut Log<'a>,
) -> Result<(), ReadError> {
    let millis = |bytes: &mut Bytes| {
        Ok::<_, ReadError>(u32::try_from(bytes.number()?).ok().filter(|&ms| ms != u32::MAX))
    };
    let (direction, cell, is_four) = match bytes.byte()? {
        short @ ..0x80 => (short & 3, usize::from(short >> 2 & 15), short & 64 != 0),
        0x85 => (bytes.byte()?, bytes.count()?, bytes.byte()? != 0),
        kind @ (0x80 | 0x81) => {
            let count = if kind == 0x81 { bytes.count()? } else { 1 };
            if replay.events.len().saturating_add(count) > 2 * log.spawns.len() {
                return Err(ReadError::malformed("the replay takes back more moves than it has"));
            }
            log.records += 1;
            let mut taken = millis(bytes)?;
            return (0..count).try_for_each(|_| replay.events.log(Action::Undo, taken.take()));
        }
        // A checkpoint, which the site itself does not use in replaying.
        0x82 => {
            log.has_checkpoint = true;
            return bytes.take((replay.rules.size().area() * 5).div_ceil(8)).map(drop);
        }
        0x83 => {
            let kind = bytes.number()?;
            let length = bytes.count()?;
            return log.extensions.add(kind, bytes.take(length)?, replay.rules.size());
        }
        0x84 => return Ok(()),
        kind => {
            return Err(ReadError::unsupported(format_args!(
                "the replay has an unknown record {kind:#04x}"
            )));
        }
    };
    let direction =
        Direction::ALL.get(usize::from(direction)).ok_or_else(|| variant("diagonal moves"))?;
    log.records_before.push(log.records);
    log.records += 1;
    log.spawns.push(spawn_at(replay.rules, cell, is_four));
    replay.events.log(Action::Move(*direction), millis(bytes)?)
}
