use std::str::FromStr;

use tileproof_core::{Direction, RuleSet, Size};

use crate::{Format, ReadError};

/// How to read an input.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The most bytes that one game may take, after decompression. 64 MiB by default.
    pub max_size: usize,
    /// What is known about the input, and so need not be worked out.
    pub reading: Reading,
    /// The rule set of logs that have no way to state one.
    pub rules: Option<RuleSet>,
    /// The size of boards that are logged as a flat list.
    pub size: Option<Size>,
    /// The rate of 4s of logs that have no way to state one.
    pub four_percent: Option<u8>,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            max_size: 64 << 20,
            reading: Reading::default(),
            rules: None,
            size: None,
            four_percent: None,
        }
    }
}

/// Overrides for the guesses of a reader. All but `format` concern step logs.
///
/// A field is named by its key, its heading, or as `column 3` where it has neither, counting from
/// 1. The name `none` says that the log has no such field.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// The format.
    pub format: Option<Format>,
    /// What the numbers on a board are.
    pub cells: Option<Cells>,
    /// What moves that are numbers mean.
    pub numbering: Option<Numbering>,
    /// Which board shares a record with a move.
    pub board_timing: Option<BoardTiming>,
    /// The field that holds the board.
    pub board_field: Option<String>,
    /// The field that holds the move.
    pub move_field: Option<String>,
    /// The field that holds the running score.
    pub score_field: Option<String>,
    /// The field that holds a step's reward.
    pub reward_field: Option<String>,
    /// The field that says that a game has ended.
    pub done_field: Option<String>,
    /// The field that tells games, or parallel environments, apart.
    pub game_field: Option<String>,
}

/// What the numbers on a logged board are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cells {
    /// 2, 4, 8 and so on.
    Values,
    /// 1 for a 2, 2 for a 4 and so on.
    Exponents,
}

impl FromStr for Cells {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        choose(text, [("values", Self::Values), ("exponents", Self::Exponents)])
    }
}

/// Which board shares a record with a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BoardTiming {
    /// The board that the move is made on.
    Before,
    /// The board after the move and its spawn.
    After,
}

impl FromStr for BoardTiming {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        choose(text, [("before", Self::Before), ("after", Self::After)])
    }
}

fn choose<T: Copy>(text: &str, choices: [(&str, T); 2]) -> Result<T, ReadError> {
    let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
    let [(first, _), (second, _)] = choices;
    chosen
        .map(|&(_, value)| value)
        .ok_or_else(|| ReadError::found(text, format_args!("{first} or {second}")))
}

/// The directions that a log's four move numbers stand for, from the lowest number up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numbering(pub(crate) [Direction; 4]);

impl FromStr for Numbering {
    type Err = ReadError;

    /// Reads the four directions in order, as in `LRUD` or `left,right,up,down`.
    fn from_str(text: &str) -> Result<Self, ReadError> {
        let events: crate::Events = text.parse()?;
        let named = events.iter().filter_map(|event| match event.action {
            crate::Action::Move(direction) => Some(direction),
            _ => None,
        });
        let order = <[Direction; 4]>::try_from(Vec::from_iter(named)).ok();
        let order = order.filter(|order| Direction::ALL.iter().all(|each| order.contains(each)));
        order.map(Self).ok_or_else(|| ReadError::found(text, "each direction once, as in LRUD"))
    }
}
