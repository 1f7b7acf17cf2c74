//! The layout of one log: where its boards are, how its games are told apart, and what each field
//! means.

use std::sync::Arc;

use tileproof_core::{Direction, Rules, Size};
pub(super) use tileproof_record::Trust;
use tileproof_record::names::{Name, Role};
use tileproof_record::{Action, Note};

use super::coding::Coding;
use crate::Reading;
use crate::parse::{ColumnBatch, Join, Scope, Value};
use crate::spelling::{KEYBOARDS, direction_in};

#[derive(Clone, Debug, Default)]
pub(crate) struct Schema {
    pub(super) coding: Coding,
    /// The first field is the board. In a log with both boards in each row, the second is the board
    /// after the move.
    pub(super) fields: Vec<SchemaField>,
    pub(super) has_next_board: bool,
    pub(super) joins: Vec<Join>,
    pub(super) key: GameKey,
    /// The columns that stand above a game's first board, and so head the next board.
    pub(super) leading: Vec<Arc<str>>,
    /// Whether each board is also shown between its slide and its spawn.
    pub(super) shows_slides: bool,

    /// Whether it is plain text, which also shows the keys that a program refused.
    pub(super) is_prose: bool,
    /// The rules, with the size that most boards have.
    pub(crate) rules: Rules,
    /// The settings that give this schema with nothing guessed.
    pub(super) reading: Reading,
    /// What each verdict says of how the log was read.
    pub(super) notes: Vec<Note>,
}

/// What tells the rows of one game, or of one environment, from those of another.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct GameKey {
    /// The columns of ids.
    pub ids: Vec<Arc<str>>,
    /// Boards go to this many environments in turn; 0 if they do not.
    pub turns: usize,
    /// Whether each row stands alone.
    pub is_each_row: bool,
    /// Whether an id is that of a game, and not of an environment that plays many.
    pub names_games: bool,
}

#[derive(Clone, Debug)]
pub(super) struct SchemaField {
    pub name: Arc<str>,
    pub scope: Scope,
    pub role: Role,
    pub trust: Trust,
    /// The board that a value is about, counting from the board that it is logged with. A move is about
    /// the board that it leads to. None if it is about the end of the game.
    pub shift: Option<isize>,
    /// Whether it is logged with the move that follows its board.
    pub is_before_move: bool,
    /// Whether its values go with the next board, where they have a row of their own.
    pub is_leading: bool,
    /// Whether most of its values share a row with a board.
    pub is_beside_boards: bool,
    /// Whether it has values all through a game, and not only above or below one.
    pub is_in_play: bool,
    /// Of moves and masks: what each symbol means, lowest first. Words keep their meaning.
    pub symbols: Vec<(String, Direction)>,
    pub form: Form,
    /// If the user gave its timing and its values fit a step away: "later" or "earlier".
    pub misaligned: Option<&'static str>,
}

/// How a field writes what it claims.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Plain,
    /// A largest tile as its exponent.
    Exponent,
    /// A mask with a flag for each move, and not a list of moves.
    Flags,
    /// A discount, which is 0 at the end of a game.
    Discount,
    /// The step type of dm_env, which is 2 at the end of an episode.
    StepType,
    /// Only where each value stands is kept, so that detection can try meanings on it.
    Ordinal,
}

/// The number that stands for an undo among the moves. The directions are 0 to 3.
pub(super) const UNDO: f64 = 4.0;

/// The entry that a number in a column of moves stands for.
#[inline]
pub(super) fn action(number: f64) -> Action {
    match number {
        UNDO => Action::Undo,
        _ if number.is_nan() => Action::Unnamed,
        _ => Action::Move(Direction::ALL[number as usize % 4]),
    }
}

impl Schema {
    pub(super) fn rules(&self, size: Size) -> Rules {
        let rules = Rules::new(self.rules.set(), size);
        rules.with_four_percent(self.rules.four_percent().into()).unwrap_or(rules)
    }

    /// The index of the field with the moves. Any other must agree with it.
    pub(super) fn moves(&self) -> Option<usize> {
        self.fields.iter().position(|field| field.role == Role::Move && field.form != Form::Ordinal)
    }

    /// The fields that say whether a game has ended, each with its index.
    pub(super) fn flags(&self) -> impl Iterator<Item = (usize, &SchemaField)> {
        self.fields.iter().enumerate().filter(|(_, field)| field.is_flag())
    }

    /// Makes one column of each field that is spread over several.
    pub(super) fn join_columns(&self, batch: &mut ColumnBatch) {
        for (name, parts) in &self.joins {
            let parts = parts.iter().map(|part| batch.find(part, Scope::Step));
            if let Some(parts) = parts.collect::<Option<Vec<_>>>() {
                batch.join(name, &parts);
            }
        }
    }

    /// Whether a column is a part of a field, or an id.
    pub(super) fn is_part_of_layout(&self, name: &Arc<str>) -> bool {
        self.key.ids.contains(name) || self.joins.iter().any(|(_, parts)| parts.contains(name))
    }

    /// The board that `value` holds, if it is all tiles.
    #[cfg(feature = "numpy")]
    pub(crate) fn board(&self, value: Value) -> Option<tileproof_core::Board> {
        let logged = self.coding.read(value)?;
        (logged.invalid_cell.is_none() && logged.board.size() == self.rules.size())
            .then_some(logged.board)
    }

    /// The move that `value` stands for.
    #[cfg(feature = "numpy")]
    pub(crate) fn direction(&self, value: Value) -> Option<Direction> {
        self.fields[self.moves()?].direction(&symbol(value)?)
    }
}

impl SchemaField {
    pub(super) fn new(name: &Arc<str>, scope: Scope, role: Role, trust: Trust) -> Self {
        let words = Name::of(name);
        let form = match role {
            Role::Done if words.has("discount discounts") => Form::Discount,
            Role::Truncated if words.has("type") => Form::StepType,
            _ => Form::Plain,
        };
        Self {
            name: name.clone(),
            scope,
            role,
            trust,
            shift: None,
            is_before_move: false,
            is_leading: scope != Scope::Step,
            is_beside_boards: false,
            is_in_play: false,
            symbols: Vec::new(),
            form,
            misaligned: None,
        }
    }

    pub(super) fn is_flag(&self) -> bool {
        matches!(self.role, Role::Over | Role::Done | Role::Truncated)
    }

    /// Whether its values become a column of numbers.
    #[inline]
    pub(super) fn has_numbers(&self) -> bool {
        !matches!(
            self.role,
            Role::Board | Role::FirstBoard | Role::FinalBoard | Role::Player | Role::Seed
        )
    }

    pub(super) fn direction(&self, symbol: &str) -> Option<Direction> {
        let known = || self.symbols.iter().find(|(known, _)| known == symbol).map(|&(_, to)| to);
        direction_in(symbol).or_else(known)
    }

    /// The number that a value stands for, which is NaN if it claims nothing. The error says what was
    /// expected in its place.
    #[inline(always)]
    pub(super) fn number(&self, role: Role, value: Value) -> Result<f64, &'static str> {
        let flag = |flag: Option<bool>| flag.map(f64::from).ok_or("true or false");
        match (role, self.form, value) {
            (Role::Score, ..) => value.count().ok_or("a score: a whole number, 0 or more"),
            (Role::MoveCount, ..) => {
                value.count().ok_or("a number of moves, or a move for each step")
            }
            (Role::MaxTile, Form::Exponent, _) => {
                value.count().filter(|&power| power < 53.0).map(f64::exp2).ok_or("a tile")
            }
            (Role::MaxTile, ..) => value.count().ok_or("a tile"),
            (Role::Reward, _, Value::Number(number)) => Ok(number),
            (Role::Reward, _, Value::Text("-inf" | "-Infinity")) => Ok(f64::NEG_INFINITY),
            (Role::Reward, ..) => value.count().ok_or("a number"),
            (Role::Move, ..) => match symbol(value) {
                Some(symbol) if symbol == "undo" => Ok(UNDO),
                symbol => symbol
                    .and_then(|symbol| self.direction(&symbol))
                    .map(|direction| f64::from(direction as u8))
                    .ok_or("a move; --move-field none says that the field holds none"),
            },
            (Role::LegalMoves, ..) => {
                self.mask(value).map(f64::from).ok_or("four flags, or a list of moves")
            }
            (_, Form::Discount, Value::Number(number)) => {
                Ok(if number == 0.0 { 1.0 } else { f64::NAN })
            }
            (_, Form::StepType, _) => {
                value.count().map(|kind| f64::from(kind == 2.0)).ok_or("0, 1 or 2")
            }
            _ => flag(value.flag()),
        }
    }

    /// A bit for each direction that a mask says is legal.
    fn mask(&self, value: Value) -> Option<u8> {
        let bit = |direction: Direction| 1 << direction as u8;
        let bits = match (self.form, value) {
            (Form::Flags, Value::Array(flags)) if flags.numbers.len() == 4 => {
                let mut flags = flags.numbers.iter().zip(&self.symbols);
                flags.try_fold(0, |bits, (&flag, &(_, to))| {
                    Some(bits | (bit(to) * u8::from(Value::Number(flag.into()).flag()?)))
                })?
            }
            (Form::Flags, _) => return None,
            _ => listed(value)?
                .iter()
                .try_fold(0, |bits, symbol| Some(bits | bit(self.direction(symbol)?)))?,
        };
        let lists_illegal =
            ["illegal", "invalid"].iter().any(|word| self.name.to_ascii_lowercase().contains(word));
        Some(if lists_illegal { !bits & 15 } else { bits })
    }
}

/// A move as text: a word for a direction, or a number, a letter or a word of another language.
pub(super) fn symbol(value: Value) -> Option<String> {
    match value {
        Value::Text(text) => {
            let word = text.trim_matches(|c: char| c.is_whitespace() || "[]\"'".contains(c));
            Some(
                direction_in(word)
                    .map_or_else(|| word.to_lowercase(), |direction| direction.name().into()),
            )
        }
        Value::Array(flags) if flags.numbers.len() == 4 => {
            let hot = flags.numbers.iter().position(|&flag| flag == 1.0)?;
            (flags.numbers.iter().filter(|&&flag| flag == 0.0).count() == 3)
                .then(|| hot.to_string())
        }
        Value::Number(_) | Value::Array(_) => Some(value.to_string()),
        _ => None,
    }
}

/// Whether a word is a list of moves with a letter for each, such as `ULR`.
fn is_run_of_keys(word: &str) -> bool {
    KEYBOARDS
        .iter()
        .any(|keys| word.chars().all(|key| keys.concat().contains(key.to_ascii_lowercase())))
}

/// The symbols in a list of moves.
pub(super) fn listed(value: Value) -> Option<Vec<String>> {
    match value {
        Value::Array(list) => {
            Some(list.numbers.iter().map(|&number| f64::from(number).to_string()).collect())
        }
        Value::Number(number) => Some(vec![number.to_string()]),
        Value::Text(text) => {
            let words = text.split(|c: char| c.is_whitespace() || "[](){}\"',;|/".contains(c));
            let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
            match words[..] {
                [letters] if direction_in(letters).is_none() && is_run_of_keys(letters) => {
                    Some(letters.to_lowercase().chars().map(String::from).collect())
                }
                _ => words.into_iter().map(|word| symbol(Value::Text(word))).collect(),
            }
        }
        _ => None,
    }
}
