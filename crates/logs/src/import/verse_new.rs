//! 2048verse's `.vrs`: `ROWSxCOLS-TAG_`, then three characters for each tile and the move before it.

use tileproof_core::Direction::{Down, Left, Right, Up};
use tileproof_core::Size;

use super::{classic, dimensions, spawn, with_spawns};
use crate::decoder::{Decoder, EACH_LINE};
use tileproof_record::{Action, Events, Format, Note, ReadError, Replay};

pub(crate) const DECODER: Decoder = Decoder {
    format: Format::VerseNew,
    framing: EACH_LINE,
    recognises: |start| header(start).is_some(),
    decode,
};

/// The rows, the columns and the records.
fn header(text: &[u8]) -> Option<(usize, usize, &[u8])> {
    let (rows, cols, rest) = dimensions(text)?;
    let tagged = rest.strip_prefix(b"-")?;
    let tag = tagged.iter().take(256).position(|&byte| byte == b'_' || byte == b'\n')?;
    (tagged[tag] == b'_').then(|| (rows, cols, &tagged[tag + 1..]))
}

fn digit(c: char) -> Option<u32> {
    let from = |first: char, value| Some(c as u32 - first as u32 + value);
    match c {
        '0'..='9' => from('0', 0),
        'a'..='z' => from('a', 10),
        'A'..='Z' => from('A', 36),
        'À'..='ÿ' => from('À', 62),
        '¤' => Some(126),
        '¾' => Some(127),
        _ => None,
    }
}

fn millis(range: u32, count: u32) -> Option<u32> {
    const BASES: [u32; 8] = [0, 256, 1024, 4096, 16384, 65536, 266_734, 1_053_166];
    const UNITS: [u32; 8] = [1, 3, 12, 48, 192, 768, 3072, 12288];
    ((range, count) != (7, 255)).then(|| BASES[range as usize] + UNITS[range as usize] * count)
}

fn decode(line: &[u8], name: &str) -> Result<Replay, ReadError> {
    let (rows, cols, records) = header(line.trim_ascii())
        .ok_or_else(|| ReadError::found(line, "a header such as 4x4-1_"))?;
    let rules = classic(rows, cols)?;
    let mut events = Events::default();
    let mut spawns = Vec::new();
    let mut record = 0;
    let records = super::verse_text(records);
    for (index, c) in records.chars().enumerate() {
        let place = |error: ReadError| error.at(format_args!("record {}", index / 3 + 1));
        let expected =
            || place(ReadError::found(c.to_string(), "a character of 2048verse's alphabet"));
        record = (record << 7 | digit(c).ok_or_else(expected)?) & 0x1f_ffff;
        if index % 3 < 2 {
            continue;
        }
        if record & 8 != 0 {
            return Err(place(ReadError::malformed("found a spawn that is neither a 2 nor a 4")));
        }
        if spawns.len() >= rules.opening_tiles() {
            let direction = [Up, Down, Left, Right][record as usize & 3];
            events.log(Action::Move(direction), millis(record >> 10 & 7, record >> 13))?;
        }
        spawns.push(spawn(record >> 7 & 7, record >> 4 & 7, record & 4 != 0));
    }
    if spawns.len() < rules.opening_tiles() || records.chars().count() != spawns.len() * 3 {
        return Err(ReadError::malformed(format_args!(
            "the replay is cut short in record {}",
            spawns.len() + 1
        )));
    }
    let mut replay = with_spawns(rules, events, spawns);
    if let Some((player, size, score)) = download_name(name) {
        replay.compare("the size in the file's name", Some(size), rules.size());
        replay.player = Some(player.into());
        replay.claims.score = Some(score);
        replay.notes.push(Note::FromFileName);
    }
    Ok(replay)
}

/// The player, size and score of a download, which is named `PLAYER_SIZE_YYYY-MM-DD_SCORE.vrs`.
fn download_name(path: &str) -> Option<(&str, Size, u64)> {
    let mut parts = path.rsplit(['/', '\\']).next()?.rsplitn(4, '_');
    let score = parts.next()?;
    let date = parts.next()?;
    let size = parts.next()?;
    let player = parts.next()?;
    // A browser adds ` (1)` to a second download, and a user may change the extension.
    let (score, after) = super::digits(score.as_bytes())?;
    let is_date = date.len() == 10 && date.split('-').map(str::len).eq([4, 2, 2]);
    let is_whole = after.first().is_none_or(|next| b". (".contains(next));
    let (rows, cols, _) = dimensions(size.as_bytes())?;
    (is_date && is_whole).then_some((player, Size::new(rows, cols).ok()?, score))
}
