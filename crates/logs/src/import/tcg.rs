//! Episodes of NYCU's Theory of Computer Games: `NAMES@START|ACTIONS|WINNER@END`, one to a line.

use tileproof_core::{Rules, Spawn, Tile};

use tileproof_record::names::Role;

use super::{digits, with_spawns};
use crate::decoder::{Decoder, EACH_LINE};
use tileproof_record::{Action, ClaimColumn, Events, Format, ReadError, Replay, StepLog, bytes};

pub(crate) const DECODER: Decoder = Decoder {
    format: Format::Tcg,
    framing: EACH_LINE,
    recognises: |start| header(start).is_some(),
    decode: |line, _| decode(line.trim_ascii()),
};

/// The players' names, and the rest from the first action on.
fn header(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let at = text.iter().take(256).position(|byte| b"@\n{".contains(byte))?;
    let (_, rest) = digits(text[at..].strip_prefix(b"@")?)?;
    Some((&text[..at], rest.strip_prefix(b"|")?))
}

fn another_game(sign: impl std::fmt::Display) -> ReadError {
    ReadError::unsupported(format_args!(
        "the episode has {sign}, so it is another game in the same syntax"
    ))
}

fn decode(line: &[u8]) -> Result<Replay, ReadError> {
    let (names, mut rest) = header(line).ok_or_else(|| ReadError::found(line, "NAMES@TIME|"))?;
    let rules = Rules::default();
    let mut events = Events::default();
    let mut spawns = Vec::new();
    let mut score = 0u64;
    let mut scores = vec![f64::NAN];
    while !rest.starts_with(b"|") {
        let place = events.len() + spawns.len() + 1;
        let expected = |what| ReadError::found(rest, what).at(format_args!("action {place}"));
        let (&[first, second], after) =
            rest.split_first_chunk().ok_or_else(|| expected("an action, or |"))?;
        let (points, after) = bracketed(after, b"[", b"]");
        let (millis, after) = bracketed(after, b"(", b")");
        let slide_is_due = spawns.len() == events.len() + rules.opening_tiles();
        if first == b'#' {
            let direction =
                char::from(second).to_string().parse().map_err(|_| expected("#U, #R, #D or #L"))?;
            if events.is_empty() && !slide_is_due {
                return Err(another_game(format_args!("{} opening tiles", spawns.len())));
            } else if !slide_is_due {
                return Err(expected("slides and placements in turn"));
            }
            score = score.saturating_add(points);
            events.log(Action::Move(direction), u32::try_from(millis).ok())?;
            scores.push(score as f64);
        } else {
            let cell = char::from(first).to_digit(16);
            let exponent = char::from(second).to_digit(36);
            let (cell, exponent) =
                cell.zip(exponent).ok_or_else(|| expected("a slide or a placement"))?;
            if slide_is_due && !events.is_empty() {
                return Err(expected("slides and placements in turn"));
            }
            Events::check_len(spawns.len())?;
            score = score.saturating_add(points);
            spawns.push(Spawn {
                cell: rules.size().cell(cell as usize),
                tile: Tile::from_exponent(exponent as u8)?,
            });
        }
        rest = after;
    }
    if events.is_empty() && spawns.len() != rules.opening_tiles() {
        return Err(another_game(format_args!("{} opening tiles", spawns.len())));
    }
    let mut replay = with_spawns(rules, events, spawns);
    let scores = ClaimColumn {
        field: "points".into(),
        role: Role::Score,
        values: scores,
        is_before_move: false,
        trust: tileproof_record::Trust::Named,
        misaligned: None,
    };
    replay.steps = Some(StepLog { claims: vec![scores], ..StepLog::default() }.into());
    replay.claims.score = Some(score);
    replay.player = bytes::text(names)?.split(':').next().map(String::from);
    Ok(replay)
}

/// A number between two marks, which is left out when it is 0, and the text after it.
fn bracketed<'a>(text: &'a [u8], open: &[u8], close: &[u8]) -> (u64, &'a [u8]) {
    let found = text.strip_prefix(open).and_then(digits);
    found.and_then(|(number, rest)| Some((number, rest.strip_prefix(close)?))).unwrap_or((0, text))
}
