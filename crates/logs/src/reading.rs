//! The settings that override what is detected about an input.

use std::fmt;
use std::num::{NonZeroU32, NonZeroUsize};
use std::str::FromStr;

use tileproof_core::Direction;

use crate::encoding::Encoding;
use tileproof_core::named;
use tileproof_record::settings::Takes::{Many, One, OneOf, Switch};
use tileproof_record::settings::{Settings, many, one, switch};
use tileproof_record::{Action, Events, Format, ReadError};

tileproof_record::settings! {
    /// Overrides for the guesses of a reader. Most concern step logs alone.
    ///
    /// A field is named by its key, its heading, or as `column 3` where it has neither, counting
    /// from 1. The name `none` says that the log has no such field.
    Reading {}
    /// Read the input in this format, instead of detecting it.
    format as "from": Option<Format> = one, OneOf("FORMAT", Format::NAMES);
    /// The text encoding, such as windows-1252, for a file that is not UTF-8.
    encoding: Option<Encoding> = one, One("NAME");
    /// What the numbers on a board are.
    cells: Option<Cells> = one, OneOf("KIND", Cells::NAMES);
    /// The number that the log divides each cell by, if its boards are scaled.
    divisor: Option<NonZeroU32> = one, One("N");
    /// Which axis of a one-hot board has the planes, and which plane has the 2s.
    planes: Option<Planes> = one, OneOf("KIND", Planes::NAMES);
    /// The order in which a board's cells are logged.
    layout: Option<Layout> = one, OneOf("ORDER", Layout::NAMES);
    /// The order in which the boards are logged.
    order: Option<Order> = one, OneOf("ORDER", Order::NAMES);
    /// The number of parallel environments whose rows alternate, if the log has no game id.
    environments: Option<NonZeroUsize> = one, One("N");
    /// Check each row by itself, as for a shuffled replay buffer. The input gets one verdict.
    transitions: bool = switch, Switch;
    /// The directions that move numbers stand for, from the lowest up, as in LRUD.
    numbering: Option<Numbering> = one, One("ORDER");
    /// Whether a row's board is from before or after the move in that row.
    board_timing: Option<BoardTiming> = one, OneOf("WHEN", BoardTiming::NAMES);
    /// The field with the board.
    board_field: Option<String> = one, One("NAME");
    /// The field with the board after the move, if a row has two boards, or `none`.
    next_board_field: Option<String> = one, One("NAME");
    /// The field with the move, or `none`.
    move_field: Option<String> = one, One("NAME");
    /// The field with the running score, or `none`.
    score_field: Option<String> = one, One("NAME");
    /// The field with each step's reward, or `none`.
    reward_field: Option<String> = one, One("NAME");
    /// The field that says that a game has ended, or `none`.
    done_field: Option<String> = one, One("NAME");
    /// The field with the legal moves, or `none`.
    legal_moves_field: Option<String> = one, One("NAME");
    /// The field with the id of the game, episode or environment, or `none`.
    game_field: Vec<String> = many, Many("NAME");
    /// A field that describes the board before the move, or `none`. All other fields then describe
    /// the board after it.
    before_field: Vec<String> = many, Many("NAME");
    /// Do not check this field of a step log or column of a table.
    ignore_field: Vec<String> = many, Many("NAME");
    /// Say what a field or a column holds, as in best=max_tile.
    field: Vec<String> = many, Many("NAME=ROLE");
    /// The column of a table with the time at which each row was received, such as Timestamp.
    received_field: Option<String> = one, One("NAME");
    /// Whether the dates of `--received-field` have the day or the month first.
    date_order: Option<DateOrder> = one, OneOf("ORDER", DateOrder::NAMES);
    /// The time zone of `--received-field`, such as UTC, +01:00 or Europe/Berlin.
    time_zone: Option<String> = one, One("ZONE");
}

impl Reading {
    /// The names of those given that an input of `format` has no use for.
    pub(crate) fn unused_by(&self, format: Format) -> Vec<&'static str> {
        let is_used = |name| match name {
            "from" | "encoding" => true,
            "received_field" | "date_order" | "time_zone" => format == Format::Table,
            "field" | "ignore_field" | "score_field" if format == Format::Table => true,
            _ => format == Format::Steps,
        };
        let given = Self::ALL.iter().filter(|setting| !(setting.get)(self).is_empty());
        given.map(|setting| setting.name).filter(|name| !is_used(name)).collect()
    }

    /// The `[reading]` table of a policy file that has these settings.
    #[cfg_attr(not(feature = "importers"), expect(dead_code))]
    pub(crate) fn to_toml(&self) -> String {
        let mut table = String::from("[reading]\n");
        for setting in Self::ALL {
            // TOML and JSON spell these strings and lists alike.
            let value = match (&(setting.get)(self)[..], setting.takes) {
                ([], _) => continue,
                (_, Switch) => true.into(),
                (values, Many(_)) => serde_json::json!(values),
                ([value, ..], _) => serde_json::json!(value),
            };
            table += &format!("{} = {value}\n", setting.name);
        }
        table
    }
}

named! {
    /// The order of a logged board's cells.
    pub enum Layout {
        /// Row by row from the top left; of a packed board, from the lowest bits.
        Rows = "rows",
        /// Column by column.
        Columns = "columns",
        /// From the last cell to the first.
        Reversed = "reversed",
    }
}

named! {
    /// Which comes first in a date such as 01/02/2030.
    pub enum DateOrder {
        /// The day.
        DayFirst = "dmy",
        /// The month.
        MonthFirst = "mdy",
    }
}

named! {
    /// The order of a log's boards.
    pub enum Order {
        /// As they were played.
        OldestFirst = "oldest-first",
        /// From the last back to the first.
        NewestFirst = "newest-first",
    }
}

named! {
    /// What the numbers on a logged board are.
    pub enum Cells {
        /// 2, 4, 8 and so on.
        Values = "values",
        /// 1 for a 2, 2 for a 4 and so on.
        Exponents = "exponents",
        /// The binary logarithm of one more than the tile.
        LogOfOneMore = "log2-plus-1",
    }
}

named! {
    /// How a one-hot board flags its tiles. The plane after that of the 2s has the 4s, and so on.
    pub enum Planes {
        /// In its last dimension, with the empty cells in plane 0.
        Last = "last",
        /// In its first dimension, with the empty cells in plane 0.
        First = "first",
        /// In its last dimension, with nothing in plane 0.
        LastFromPlane1 = "last-from-1",
        /// In its first dimension, with nothing in plane 0.
        FirstFromPlane1 = "first-from-1",
        /// In its last dimension, with the 2s in plane 0.
        LastFromPlane0 = "last-from-0",
        /// In its first dimension, with the 2s in plane 0.
        FirstFromPlane0 = "first-from-0",
    }
}

named! {
    /// Which board shares a record with a move.
    pub enum BoardTiming {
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
        let events: Events = text.parse()?;
        let named = events.iter().filter_map(|event| match event.action {
            Action::Move(direction) => Some(direction),
            _ => None,
        });
        let order = <[Direction; 4]>::try_from(Vec::from_iter(named)).ok();
        let order = order.filter(|order| Direction::ALL.iter().all(|each| order.contains(each)));
        order.map(Self).ok_or_else(|| ReadError::found(text, "each direction once, as in LRUD"))
    }
}

impl fmt::Display for Numbering {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from_iter(self.0.map(Direction::letter)))
    }
}
