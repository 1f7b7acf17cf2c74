use std::str::FromStr;

use tileproof_core::{Direction, RuleSet, Size};

use crate::encoding::Encoding;
use crate::settings::Takes::{One, OneOf};
use crate::settings::{named, one};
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

crate::settings! {
    /// Overrides for the guesses of a reader. All but the first two concern step logs.
    ///
    /// A field is named by its key, its heading, or as `column 3` where it has neither, counting
    /// from 1. The name `none` says that the log has no such field.
    Reading {}
    /// The format, instead of detecting it.
    format as "from": Option<Format> = one, OneOf("FORMAT", Format::NAMES);
    /// The encoding of text with no byte order mark, such as windows-1252, if it is not UTF-8.
    encoding: Option<Encoding> = one, One("NAME");
    /// What the numbers on a board are.
    cells: Option<Cells> = one, OneOf("KIND", Cells::NAMES);
    /// The directions that move numbers stand for, from the lowest up, as in LRUD.
    numbering: Option<Numbering> = one, One("ORDER");
    /// Whether a record's board is the one before or after its move.
    board_timing: Option<BoardTiming> = one, OneOf("WHEN", BoardTiming::NAMES);
    /// The field with the board.
    board_field: Option<String> = one, One("NAME");
    /// The field with the move, or `none`.
    move_field: Option<String> = one, One("NAME");
    /// The field with the running score, or `none`.
    score_field: Option<String> = one, One("NAME");
    /// The field with each step's reward, or `none`.
    reward_field: Option<String> = one, One("NAME");
    /// The field that says that a game has ended, or `none`.
    done_field: Option<String> = one, One("NAME");
    /// The field that tells games or parallel environments apart, or `none`.
    game_field: Option<String> = one, One("NAME");
}

named! {
    /// What the numbers on a logged board are.
    Cells {
        /// 2, 4, 8 and so on.
        Values = "values",
        /// 1 for a 2, 2 for a 4 and so on.
        Exponents = "exponents",
    }
}

named! {
    /// Which board shares a record with a move.
    BoardTiming {
        /// The board that the move is made on.
        Before = "before",
        /// The board after the move and its spawn.
        After = "after",
    }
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
