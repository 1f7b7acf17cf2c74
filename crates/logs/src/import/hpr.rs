//! The Tablebase site's `.hpr`: four magic bytes, a JSON header with the seed, and five bytes for each move.

use serde_json::{Map, Value};
use tileproof_core::{Direction, Size};

use super::{classic, spawn_at};
use tileproof_record::bytes::Bytes;
use tileproof_record::site::{SiteDealer, SiteGame, TablebaseDealer};
use tileproof_record::{Action, ReadError, Replay, Spawns};

const MOST_HEADER_BYTES: usize = 65_536;
const MOST_MOVES: usize = 200_000;
const MOVE_BYTES: usize = 5;
const SIZES: [&str; 4] = ["4x4", "3x4", "2x4", "3x3"];

pub(super) fn decode(file: &[u8]) -> Result<Replay, ReadError> {
    let mut bytes = Bytes(file);
    let version = match bytes.take(4)? {
        b"HPR1" => 1,
        b"HPR2" => 2,
        mark @ [b'H', b'P', b'R', _] => {
            return Err(ReadError::unsupported(ReadError::found(mark, "HPR1 or HPR2")));
        }
        mark => return Err(ReadError::found(mark, "HPR1 or HPR2")),
    };
    let length =
        bytes.take(4)?.iter().rev().fold(0, |length, &byte| length << 8 | usize::from(byte));
    if length > MOST_HEADER_BYTES {
        return Err(ReadError::malformed(format_args!(
            "found a header of {length} bytes, expected at most {MOST_HEADER_BYTES}"
        )));
    }
    let header = serde_json::from_slice(bytes.take(length)?).map_err(|error| {
        ReadError::malformed(format_args!("the header is no JSON object: {error}"))
    })?;
    let mut replay = replay_from_header(header, version)?;

    let moves = bytes.0.len() / MOVE_BYTES;
    let rest = bytes.0.len() % MOVE_BYTES;
    if rest > 0 {
        return Err(ReadError::malformed(format_args!(
            "the file is cut short in move {}",
            moves + 1
        )));
    }
    if moves > MOST_MOVES {
        return Err(ReadError::over_limit(format_args!(
            "the file has {moves} moves; the site allows {MOST_MOVES}"
        )));
    }
    for number in 0..moves {
        // Version 2 keeps the first bytes of all moves together, then the second bytes, and so on.
        let place =
            |byte| if version == 1 { MOVE_BYTES * number + byte } else { byte * moves + number };
        // Bits 0 and 1 of the code are the direction, 2 to 5 the cell of the spawn, and 6 is set for a 4.
        let [code, time @ ..] = [0, 1, 2, 3, 4].map(|byte| bytes.0[place(byte)]);
        if code >= 0x80 {
            let error = format_args!("found the code {code:#04x}, expected one below 0x80");
            return Err(ReadError::malformed(error).at(format_args!("move {}", number + 1)));
        }
        if let Spawns::Site { spawns, .. } = &mut replay.spawns {
            spawns.push(spawn_at(replay.rules, usize::from(code >> 2 & 15), code & 64 != 0));
        }
        let millis = Some(u32::from_le_bytes(time)).filter(|&millis| millis != u32::MAX);
        replay.events.log(Action::Move(Direction::ALL[usize::from(code & 3)]), millis)?;
    }
    Ok(replay)
}

/// The game at its opening, which only the seed gives.
fn replay_from_header(mut header: Map<String, Value>, version: u64) -> Result<Replay, ReadError> {
    let [stated, rules_version, variant, seed, reason] =
        ["version", "rules_version", "variant", "seed", "reason"]
            .map(|key| header.remove(key).unwrap_or_default());
    let found = |key: &str, value: &Value, expected: &str| {
        let text = value.as_str().map_or_else(|| value.to_string(), String::from);
        ReadError::found(if value.is_null() { "" } else { &text }, expected).at(key)
    };
    if stated != version {
        return Err(found(
            "version",
            &stated,
            &format!("{version}, as the file's first bytes say"),
        ));
    }
    if rules_version != 1 {
        return Err(ReadError::unsupported(found("rules_version", &rules_version, "1")));
    }
    let size = variant.as_str().filter(|size| SIZES.contains(size));
    let size: Size = size.and_then(|size| size.parse().ok()).ok_or_else(|| {
        ReadError::unsupported(found("variant", &variant, "4x4, 3x4, 2x4 or 3x3"))
    })?;
    let digits =
        seed.as_str().filter(|it| it.len() == 32 && it.bytes().all(|b| b.is_ascii_hexdigit()));
    let dealer = digits.and_then(|it| TablebaseDealer::new(u128::from_str_radix(it, 16).ok()?));
    let dealer = dealer.ok_or_else(|| {
        found("seed", &seed, "32 hex digits, in four groups of 8 that are not all zeros")
    })?;
    let dealer = SiteDealer::Tablebase(dealer);

    let claims =
        Map::from_iter(["score", "max_tile"].iter().filter_map(|key| header.remove_entry(*key)));
    let spawns = dealer.clone().open(size).tiles().collect();
    let seed = digits.map(str::to_ascii_lowercase);
    let game = SiteGame { seed, dealer: Ok(dealer), forbids_undo: true }.into();
    let mut replay = Replay::new(classic(size.rows(), size.cols())?, Spawns::Site { spawns, game });
    replay.claims.over = (reason == "game_over").then_some(true);
    header.into_iter().for_each(|(key, _)| replay.leave_unchecked(key));
    if !reason.is_null()
        && !["game_over", "restarted", "abandoned"].iter().any(|known| reason == *known)
    {
        replay.leave_unchecked("reason");
    }
    replay.with_claims(&Value::from(claims).to_string())
}
