//! OispaHalla's second format: `::2:COLS:ROWS:SEED:MOVES`, then lines of comment. Its seed drives
//! a generator of its own, which is run here to list the spawns.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use num_bigint::BigUint;
use tileproof_core::{Board, Direction, Spawn, Tile};

use super::classic;
use crate::decoder::Decoder;
use crate::stream::split::Framing;
use tileproof_record::scalar::{flag, whole_number};
use tileproof_record::{
    Action, Claims, Events, Format, PaidBreak, ReadError, Replay, Spawns, bytes,
};

pub(crate) const DECODER: Decoder = Decoder {
    format: Format::OispaV2,
    framing: Framing::Lines(b"::"),
    recognises: |start| matches!(start, [b':', b':', b'0'..=b'9', ..]),
    decode: |text, _| decode(bytes::text(text)?),
};

/// The moves are one big number, and changing its base takes more than linear time. This many
/// bytes hold over 500,000 moves; a 4x4 game cannot have 132,000.
const MOST_BYTES: usize = 1 << 18;

fn decode(text: &str) -> Result<Replay, ReadError> {
    let (line, comments) = text.split_once('\n').unwrap_or((text, ""));
    let expected = || ReadError::found(line, "::2:COLUMNS:ROWS:SEED:MOVES");
    let (cols, rows, seed, moves) = match Vec::from_iter(line.trim().splitn(7, ':'))[..] {
        ["", "", "2", cols, rows, seed, moves] => (cols, rows, seed, moves),
        ["", "", version, ..] if version != "2" => return Err(ReadError::unsupported(expected())),
        _ => return Err(expected()),
    };
    let (Ok(rows), Ok(cols), Ok(state)) = (rows.parse(), cols.parse(), seed.parse()) else {
        return Err(expected());
    };
    let rules = classic(rows, cols)?.with_four_percent(25)?;
    let events = actions(moves)?;

    let mut generator =
        OispaDealer { state, board: Board::empty(rules.size()), spawns: Vec::new() };
    for _ in 0..rules.opening_tiles() {
        generator.spawn();
    }
    for event in events.iter() {
        match event.action {
            Action::Move(direction) => generator.play(direction),
            _ => generator.board = PaidBreak::clear(&generator.board),
        }
    }
    let spawns = Spawns::Generated { seed: state.to_string(), spawns: generator.spawns };
    let mut replay = Replay::new(rules, spawns);
    replay.events = events;
    replay.claims = claims(comments)?;
    Ok(replay)
}

/// The digits in base 6 of a number whose digits in base 64 are the bytes of `text`.
fn actions(text: &str) -> Result<Events, ReadError> {
    if text.len() > MOST_BYTES / 3 * 4 {
        return Err(ReadError::over_limit(
            "the game has over 500,000 moves, the limit for this format",
        ));
    }
    let bytes = STANDARD_NO_PAD.decode(text.trim_end_matches('=')).ok();
    let number = bytes.and_then(|bytes| BigUint::from_radix_le(&bytes, 64));
    let number =
        number.ok_or_else(|| ReadError::found(text, "moves in base64, with no byte over 63"))?;
    let mut events = Events::default();
    for digit in if number == BigUint::ZERO { Vec::new() } else { number.to_radix_le(6) } {
        let action = match digit {
            1..=4 => Action::Move(Direction::ALL[usize::from(digit) - 1]),
            5 => Action::Break,
            _ => {
                let error = ReadError::malformed("found the action 0, expected 1 to 5");
                return Err(error.at(format_args!("move {}", events.len() + 1)));
            }
        };
        events.log(action, None)?;
    }
    Ok(events)
}

struct OispaDealer {
    state: u32,
    board: Board,
    spawns: Vec<Spawn>,
}

impl OispaDealer {
    fn draw(&mut self) -> usize {
        self.state = self.state.wrapping_mul(1_103_515_245).wrapping_add(12345) % 2_147_483_647;
        self.state as usize
    }

    fn spawn(&mut self) {
        let pick = self.draw().checked_rem(self.board.empty_cells().count());
        let tile = if self.draw() % 4 == 3 { Tile::FOUR } else { Tile::TWO };
        if let Some(cell) = pick.and_then(|pick| self.board.empty_cells().nth(pick)) {
            self.board.set(cell, Some(tile));
            self.spawns.push(Spawn { cell, tile });
        }
    }

    fn play(&mut self, direction: Direction) {
        let slide = self.board.slide(direction);
        if slide.changed {
            self.board = slide.board;
            self.spawn();
        }
    }
}

fn claims(comments: &str) -> Result<Claims, ReadError> {
    let mut claims = Claims::default();
    for (label, value) in comments.lines().filter_map(|line| line.split_once(':')) {
        let number = || whole_number(value).map_err(|error| error.at(label.trim()));
        let flag =
            || flag(value).ok_or_else(|| ReadError::found(value, "true or false").at(label.trim()));
        let is_repeated = match label.trim().to_ascii_lowercase().as_str() {
            "score" => claims.score.replace(number()?).is_some(),
            "moves" => claims.moves.replace(number()?).is_some(),
            "over" => claims.over.replace(flag()?).is_some(),
            "won" => claims.won.replace(flag()?).is_some(),
            _ => false,
        };
        if is_repeated {
            return Err(ReadError::malformed(format_args!(
                "the comments state {} twice",
                label.trim()
            )));
        }
    }
    Ok(claims)
}
