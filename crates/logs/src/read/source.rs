use std::fmt;
use std::sync::Arc;

use tileproof_record::Format;

/// Where a game was read. It is shown as `name:line`, or as `name#number` where there are no
/// lines; the only game of an input is shown by the name alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub(super) name: Arc<str>,
    pub(super) line: Option<u64>,
    pub(super) number: u64,
    pub(super) is_only: bool,
    pub(super) format: Option<Format>,
    pub(super) part: Option<Part>,
}

/// Which of the rows of a replay buffer an entry is. They get one verdict together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum Part {
    Inner,
    Last,
}

impl Source {
    /// The input's name, such as its path.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The line on which the game starts, counting from 1.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// The game's place among those of its input, counting from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Whether the input holds no other game.
    pub fn is_only(&self) -> bool {
        self.is_only
    }

    /// Whether the entry is only a part of what gets a verdict.
    pub fn part(&self) -> Option<Part> {
        self.part
    }

    /// The format, if one was recognised.
    pub fn format(&self) -> Option<Format> {
        self.format
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        match self.line {
            _ if self.is_only => Ok(()),
            // Games that share a line, as in a list on one line, are told apart by number.
            Some(line) if line >= self.number => write!(f, ":{line}"),
            _ => write!(f, "#{}", self.number),
        }
    }
}
