//! A game as named fields, which JSON objects and the rows of a table share.

mod key;
mod merge;

use tileproof_core::{Board, Cell, RuleSet, Rules, Seed, Size, Spawn, Tile};

pub use self::key::Field;
use crate::error::quote;

use crate::names::{Certainty, Name, Role};
use crate::scalar::whole_number;
use crate::value::Value;

use crate::{Claims, Events, ReadError, Replay, Spawns, UncheckedField};

/// The most other keys than ours that a game remembers, of each kind, and the characters of one.
const MOST_OTHER_KEYS: usize = 64;
const LONGEST_KEY: usize = 64;

/// Escaping can make a table's cell six times as long.
const MOST_META_BYTES: usize = 8 << 20;

const MOST_BOARD_BYTES: usize = 1 << 16;

/// A replay whose fields are still being read.
pub struct GameFields {
    replay: Replay,
    stated: u32,
    seed: Option<Seed>,
    spawns: Option<Vec<Spawn>>,
    undos: Option<u64>,
    set: Option<RuleSet>,
    size: Option<Size>,
    four_percent: Option<u64>,
    times: Option<Vec<Option<u32>>>,
    /// The digits of `moves`, where they may be a count.
    maybe_count: Option<u64>,
    has_moves: bool,
    flat_board: Option<Vec<u64>>,
    /// Claims under other names than ours.
    aliased: Vec<Claims>,
    /// The number of unknown keys so far. The last one that is listed stands for all over the limit.
    unknown_keys: usize,
    keeps_unknown_values: bool,
}

impl Default for GameFields {
    #[inline]
    fn default() -> Self {
        Self {
            replay: Replay::new(Rules::default(), Spawns::Unknown),
            stated: 0,
            seed: None,
            spawns: None,
            undos: None,
            set: None,
            size: None,
            four_percent: None,
            times: None,
            maybe_count: None,
            has_moves: false,
            flat_board: None,
            aliased: Vec::new(),
            unknown_keys: 0,
            keeps_unknown_values: false,
        }
    }
}

impl GameFields {
    /// No fields yet. Unknown keys will be kept with their values, to be written again as JSON.
    pub(crate) fn keeping_unknown_values() -> Self {
        Self { keeps_unknown_values: true, ..Self::default() }
    }

    /// Takes the value of `key`, which means `field`, or nothing to us.
    #[inline]
    pub fn set(&mut self, key: &str, field: Option<Field>, value: Value) -> Result<(), ReadError> {
        let Some(field) = field else { return self.set_other(key, &value) };
        if self.stated & 1 << field as u32 != 0 {
            return Err(stated_twice(key));
        }
        self.stated |= 1 << field as u32;
        match value {
            Value::Json("null") => Ok(()),
            _ => self.read(field, &value).map_err(|error| error.in_field(key)),
        }
    }

    /// Takes a key that is none of ours: a claim under another name, or else an unknown one.
    fn set_other(&mut self, key: &str, value: &Value) -> Result<(), ReadError> {
        if let Some(claims) = aliased(key, value) {
            if self.aliased.len() == MOST_OTHER_KEYS {
                return Err(ReadError::over_limit(format_args!(
                    "the game has more than {MOST_OTHER_KEYS} claims"
                )));
            }
            self.aliased.push(claims);
            return Ok(());
        }
        if self.replay.unknown_keys().any(|known| known.name == key) {
            return Err(stated_twice(key));
        }
        self.unknown_keys += 1;
        let mut json = self
            .keeps_unknown_values
            .then(|| format!("{}:{}", Value::Text(key.into()).to_json(), value.to_json()));
        let unchecked = &mut self.replay.unchecked;
        let over_limit = self.unknown_keys.saturating_sub(MOST_OTHER_KEYS);
        if over_limit > 1
            && let Some(last) = unchecked.iter().rposition(|field| field.is_unknown)
        {
            json = unchecked.remove(last).json.zip(json).map(|(rest, own)| rest + "," + &own);
        }
        let name = if over_limit == 0 { shortened(key) } else { format!("{over_limit} more") };
        unchecked.push(UncheckedField { name, is_unknown: true, json });
        Ok(())
    }

    #[inline]
    fn read(&mut self, field: Field, value: &Value) -> Result<(), ReadError> {
        let replay = &mut self.replay;
        match field {
            Field::Seed => {
                let seed = value.name()?;
                if seed.chars().count() > Seed::LONGEST {
                    return Err(ReadError::over_limit(format_args!(
                        "the seed has more than {} characters",
                        Seed::LONGEST
                    )));
                }
                self.seed = Some(seed.parse()?);
            }
            Field::Moves => return self.read_moves(value),
            Field::Spawns => self.spawns = Some(spawns(value)?),
            Field::Times => self.times = Some(times(value)?),
            Field::Undos => self.undos = Some(value.number()?),
            Field::Size => self.size = Some(size(value)?),
            Field::Rules => self.set = Some(value.as_str().parse()?),
            Field::FourPercent => {
                self.four_percent = Some(match value.as_str().strip_suffix('%') {
                    Some(digits) => whole_number(digits)?,
                    None => value.number()?,
                });
            }
            Field::Player => replay.player = Some(value.name()?.into()),
            Field::Meta if value.as_str().len() > MOST_META_BYTES => {
                return Err(ReadError::over_limit("it takes more than 8 MiB, the limit"));
            }
            Field::Meta => replay.meta = Some(value.to_json()),
            Field::Ticket => replay.ticket = Some(value.name()?.into()),
            Field::Receipt => replay.receipt = Some(value.name()?.into()),
            Field::Score => replay.claims.score = Some(value.number()?),
            Field::MaxTile => replay.claims.max_tile = Some(value.number()?),
            Field::Over => replay.claims.over = Some(value.flag()?),
            Field::Won => replay.claims.won = Some(value.flag()?),
            Field::Board => return self.read_board(value),
            Field::MoveCount => return self.claim_count(value.number()?),
        }
        Ok(())
    }

    fn claim_count(&mut self, count: u64) -> Result<(), ReadError> {
        match self.replay.claims.moves.replace(count) {
            Some(other) if other != count => {
                Err(ReadError::malformed("the number of moves is stated twice"))
            }
            _ => Ok(()),
        }
    }

    #[inline]
    fn read_moves(&mut self, value: &Value) -> Result<(), ReadError> {
        self.replay.events = match value {
            _ if value.list().is_some() => {
                let mut text = String::new();
                let mut count = 0;
                value.each("moves", |element| {
                    let spelt = element.as_str();
                    if spelt.is_empty() || (spelt.len() > 1 && matches!(element, Value::Json(_))) {
                        return Err(ReadError::found(spelt, "one move"));
                    }
                    text.extend([spelt, " "]);
                    count += 1;
                    Events::check_len(count)
                })?;
                text.parse()?
            }
            Value::Json(_) => return self.claim_count(value.number()?),
            Value::Text(text) => {
                self.maybe_count = text.parse().ok();
                match (text.parse(), self.maybe_count) {
                    (Err(_), Some(count)) => return self.claim_count(count),
                    (events, _) => events?,
                }
            }
        };
        self.has_moves = true;
        Ok(())
    }

    fn read_board(&mut self, value: &Value) -> Result<(), ReadError> {
        if value.as_str().len() > MOST_BOARD_BYTES {
            return Err(ReadError::found(value.as_str(), "a board, which is far shorter"));
        }
        let list = value.list();
        if list.is_some_and(|list| list[1..].trim_start().starts_with('[')) {
            let mut rows = [([0; 8], 0); 9];
            let mut count = 0;
            value.each("rows", |row| {
                rows[count.min(8)] = row.numbers::<8>()?;
                count += 1;
                Ok(())
            })?;
            let rows = rows.each_ref().map(|(cells, length)| &cells[..*length]);
            self.replay.claims.board = Some(Board::from_rows(&rows[..count.min(9)])?);
        } else if list.is_some() {
            let (cells, count) = value.numbers::<64>()?;
            self.flat_board = Some(cells[..count].to_vec());
        } else if value.as_str().contains(['/', ';', '|', '\n']) {
            self.replay.claims.board = Some(value.as_str().replace('|', "/").parse()?);
        } else {
            let words = value.as_str().split([' ', ',', '\t']).filter(|word| !word.is_empty());
            let cell = |word| if let "." | "-" = word { Ok(0) } else { whole_number(word) };
            self.flat_board = Some(words.take(65).map(cell).collect::<Result<_, _>>()?);
        }
        Ok(())
    }

    /// Whether a key that is none of ours makes a claim.
    pub fn is_claim(key: &str, value: &Value) -> bool {
        aliased(key, value).is_some()
    }

    /// Names a field that is not read.
    pub fn leave_unchecked(&mut self, key: &str) {
        self.replay.leave_unchecked(shortened(key));
    }

    /// The game that the fields make.
    #[inline]
    pub fn finish(self) -> Result<Replay, ReadError> {
        let mut replay = self.replay;
        if let Some(cells) = &self.flat_board {
            replay.claims.board = Some(folded(cells, self.size)?);
        }
        for claims in self.aliased {
            replay.add_claims(claims);
        }
        replay.undos = self.undos.unwrap_or(0);
        let is_dealt = self.seed.is_some() || self.spawns.is_some();
        let claimed_size = replay.claims.board.filter(|_| !is_dealt).map(|board| board.size());
        replay.rules = Rules::from_parts(self.set, self.size.or(claimed_size), self.four_percent)?;
        replay.check_lengths()?;

        let missing = |what| Err(ReadError::malformed(what));
        match (is_dealt, self.has_moves, self.maybe_count) {
            (true, true, _) => replay.spawns = Spawns::ours(self.seed, self.spawns, false),
            (true, false, _) if replay.claims.moves.is_some() => {
                return missing(
                    "\"moves\" is a count; expected the moves themselves, as in \"DLDR\"",
                );
            }
            (true, false, _) => return missing("the game has a seed or spawns but no \"moves\""),
            (false, true, None) => {
                return missing("the game has moves but no \"seed\" or \"spawns\"");
            }
            (false, _, count) if replay.claims.board.is_some() && replay.claims.score.is_some() => {
                replay.events = Events::default();
                replay.claims.moves = replay.claims.moves.or(count);
            }
            (false, ..) => {
                return missing(
                    "found no game; expected \"seed\" and \"moves\", or \"board\" and \"score\"",
                );
            }
        }
        if let Some(times) = self.times {
            let found = times.len();
            let expected = replay.events.len();
            if found != expected {
                let counts =
                    format_args!("found {found} times, expected one for each of {expected} moves");
                return Err(ReadError::malformed(counts));
            }
            for (index, millis) in times.into_iter().enumerate() {
                replay.events.set_millis(index, millis);
            }
        }
        Ok(replay)
    }
}

fn stated_twice(key: &str) -> ReadError {
    ReadError::malformed(format_args!("the key {} is stated twice", quote(key)))
}

/// A form's questions can be long, and alike but for their ends.
fn shortened(key: &str) -> String {
    let mut start = String::from_iter(key.chars().take(LONGEST_KEY));
    if start.len() < key.len() {
        start.push_str("...");
    }
    start
}

/// The board of a flat list, which is square unless it has `size`.
fn folded(cells: &[u64], size: Option<Size>) -> Result<Board, ReadError> {
    let cols = size.map_or(cells.len().isqrt(), Size::cols).max(1);
    Board::from_rows(&Vec::from_iter(cells.chunks(cols)))
        .map_err(|error| ReadError::from(error).in_field("board"))
}

/// What a value claims under one of the other names that claims go by. Anything else is an unknown key.
fn aliased(key: &str, value: &Value) -> Option<Claims> {
    let name = Some(Name::of(key)).filter(|name| !name.is_earlier() && !name.has("before next"))?;
    let mut claims = Claims::default();
    let number = value.number().ok();
    match name.role().filter(|&(_, certainty)| certainty >= Certainty::Likely)?.0 {
        Role::Score | Role::FinalScore => claims.score = number,
        Role::MaxTile => {
            claims.max_tile = number.filter(|tile| tile.is_power_of_two() || name.has("tile"));
        }
        Role::Over => claims.over = value.flag().ok(),
        Role::Won => claims.won = value.flag().ok(),
        Role::MoveCount => claims.moves = number,
        Role::Move if name.has("moves") => claims.moves = number,
        _ => {}
    }
    (claims != Claims::default()).then_some(claims)
}

fn size(value: &Value) -> Result<Size, ReadError> {
    match value.list().map(|_| value.numbers::<2>()).transpose()? {
        Some(([rows, cols], _)) => Ok(format!("{rows}x{cols}").parse()?),
        None => Ok(value.as_str().parse()?),
    }
}

fn spawns(value: &Value) -> Result<Vec<Spawn>, ReadError> {
    let mut spawns = Vec::new();
    value.each("spawns", |element| {
        let expected = || ReadError::found(element.as_str(), "[row, column, value]");
        let spawn = || match element.numbers::<3>()? {
            ([row, col, value], 3) if !element.as_str().contains("null") => {
                let (row, col) =
                    u8::try_from(row).ok().zip(u8::try_from(col).ok()).ok_or_else(expected)?;
                Ok(Spawn { cell: Cell { row, col }, tile: Tile::from_value(value)? })
            }
            _ => Err(expected()),
        };
        let spawn =
            spawn().map_err(|error: ReadError| error.at(format_args!("spawn {}", spawns.len())))?;
        spawns.push(spawn);
        Events::check_len(spawns.len().saturating_sub(2))
    })?;
    Ok(spawns)
}

fn times(value: &Value) -> Result<Vec<Option<u32>>, ReadError> {
    let mut times = Vec::new();
    value.each("times", |element| {
        // Browsers measure time in fractions of a millisecond.
        let millis =
            element.as_str().parse().ok().filter(|ms| (0.0..=f64::from(u32::MAX)).contains(ms));
        if millis.is_none() && element.as_str() != "null" {
            return Err(ReadError::found(
                element.as_str(),
                "the milliseconds since the move before",
            ));
        }
        times.push(millis.map(|ms: f64| ms as u32));
        Events::check_len(times.len())
    })?;
    Ok(times)
}
