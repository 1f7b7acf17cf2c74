use std::fmt;
use std::sync::Arc;

use tileproof_core::Direction;

use crate::error::quote;
use crate::{Cells, Layout, Order, Reading};

/// A remark on how a log was read. It casts no doubt on the game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// This line of prose stands above the games.
    Title(String),
    /// The log has this seed, for a generator that is not known.
    ForeignSeed(String),
    /// The player and the claimed score come from the file's name.
    FromFileName,
    /// The Tablebase site marks that its AI played.
    SiteAi,
    /// What a step log was taken to mean.
    StepLog(Arc<StepReading>),
    /// A move is logged on the game's last board, and was not made.
    MoveNotMade,
    /// The input is no step log, so these settings did nothing.
    NoStepLog(Vec<&'static str>),
}

/// What a step log's fields were taken to mean.
#[derive(Debug, PartialEq, Eq)]
pub struct StepReading {
    pub(crate) pins: Reading,
    /// The direction that each value of the move field stands for, unless they are words.
    pub(crate) symbols: Vec<(String, Direction)>,
}

impl fmt::Display for StepReading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pins = &self.pins;
        let named = |pin: &Option<String>| pin.as_ref().filter(|name| *name != "none").map(quote);
        write!(f, "board {}", named(&pins.board_field).unwrap_or_default())?;
        match (named(&pins.next_board_field), named(&pins.move_field), pins.board_timing) {
            (Some(next), ..) => write!(f, " before the move and {next} after it")?,
            (None, Some(_), Some(timing)) => write!(f, " {timing} the move")?,
            _ => {}
        }
        write!(f, ", as {}", pins.cells.unwrap_or(Cells::Values))?;
        if let Some(divisor) = pins.divisor {
            write!(f, " over {divisor}")?;
        }
        if let Some(planes) = pins.planes {
            write!(f, " in one-hot planes ({planes})")?;
        }
        f.write_str(match pins.layout {
            Some(Layout::Columns) => ", column by column",
            Some(Layout::Reversed) => ", the last cell first",
            _ => "",
        })?;
        f.write_str(if pins.order == Some(Order::NewestFirst) { ", newest first" } else { "" })?;
        match named(&pins.move_field) {
            Some(name) => write!(f, "; move {name}")?,
            None => f.write_str("; moves from the boards")?,
        }
        if !self.symbols.is_empty() {
            let meaning =
                |(symbol, to): &(String, Direction)| format!("{} {to}", symbol.escape_debug());
            write!(f, " ({})", Vec::from_iter(self.symbols.iter().map(meaning)).join(", "))?;
        }
        let roles = [
            ("score", &pins.score_field),
            ("reward", &pins.reward_field),
            ("done", &pins.done_field),
            ("legal moves", &pins.legal_moves_field),
            ("game", &pins.game_field.first().cloned()),
        ];
        for (role, pin) in roles {
            if let Some(name) = named(pin) {
                write!(f, "; {role} {name}")?;
            }
        }
        pins.environments.map_or(Ok(()), |count| write!(f, "; {count} games in turn"))
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Title(title) => write!(f, "passed over the title {}", quote(title)),
            Self::ForeignSeed(seed) => write!(
                f,
                "the log's seed {} belongs to its own generator, and was not checked",
                quote(seed)
            ),
            Self::NoStepLog(settings) => {
                write!(f, "this is no step log, so it has no use for {}", settings.join(", "))
            }
            Self::FromFileName => {
                f.write_str("the player and the claimed score come from the file's name")
            }
            Self::SiteAi => f.write_str("the site's AI made some of the moves"),
            Self::StepLog(reading) => write!(f, "read as a step log: {reading}"),
            Self::MoveNotMade => {
                f.write_str("the move logged after the game's last board was not made")
            }
        }
    }
}
