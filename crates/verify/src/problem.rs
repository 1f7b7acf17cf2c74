use std::fmt::{self, Display};
use std::sync::Arc;

use serde::ser::{Serialize, SerializeMap, Serializer};
use tileproof_core::Board;
use tileproof_record::{Anomaly, ReadError};

use crate::Code;

/// The value of a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(untagged)]
pub(crate) enum ClaimValue {
    /// A score, a tile or a count.
    Number(u64),
    /// Whether the game is over or won.
    Flag(bool),
}

impl Display for ClaimValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Flag(flag) => flag.fmt(f),
        }
    }
}

/// The boards that show a problem, for a front end to draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Boards {
    /// The board on which the move was made.
    pub before: Option<Board>,
    /// What the rules give: the board after the slide, or at the end of the game.
    pub expected: Option<Board>,
    /// What the log shows or claims in its place.
    pub logged: Option<Board>,
}

/// One thing that is wrong. Repeats of a fault in play are one problem, at its first move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    code: Code,
    message: String,
    /// The length of the message without the count that follows it.
    described: usize,
    entry: Option<u64>,
    line: Option<u64>,
    field: Option<Box<str>>,
    count: u64,
    claim: Option<(ClaimValue, ClaimValue)>,
    boards: Option<Box<Boards>>,
}

impl Problem {
    /// Drops the move number, for a problem that stands for many rows or games.
    pub(crate) fn without_move_number(self) -> Self {
        Self { entry: None, ..self }
    }

    /// How often it happens.
    pub(crate) fn count(&self) -> u64 {
        self.count
    }

    pub(crate) fn add_repeats(&mut self, count: u64) {
        self.count += count;
    }

    /// Ends the message with how often the problem happens, in place of any earlier count.
    pub(crate) fn state_count(&mut self, words: &str) {
        self.message.truncate(self.described);
        self.message.extend([" (", words, ")"]);
    }

    pub(crate) fn new(code: Code, message: impl Display) -> Self {
        let message = message.to_string();
        Self {
            code,
            described: message.len(),
            message,
            entry: None,
            line: None,
            field: None,
            count: 1,
            claim: None,
            boards: None,
        }
    }

    pub(crate) fn with_claim(self, claimed: ClaimValue, computed: ClaimValue) -> Self {
        Self { claim: Some((claimed, computed)), ..self }
    }

    pub(crate) fn with_boards(self, boards: Boards) -> Self {
        Self { boards: Some(Box::new(boards)), ..self }
    }

    #[cfg(feature = "engine-test")]
    pub(crate) fn repeated(self, count: u64) -> Self {
        Self { count, ..self }
    }

    /// What is wrong, for programs.
    pub fn code(&self) -> Code {
        self.code
    }

    /// What is wrong, for people. Any input that it quotes is escaped.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The log's entry at which it first happens, counting from 1, skipped moves too. The opening
    /// is 0.
    pub fn move_number(&self) -> Option<u64> {
        self.entry
    }

    /// Its line in the input, where that is known.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// The key or column that it is about.
    pub fn field(&self) -> Option<&str> {
        self.field.as_deref()
    }

    /// The boards that show it.
    pub fn boards(&self) -> Option<&Boards> {
        self.boards.as_deref()
    }
}

impl From<&ReadError> for Problem {
    fn from(error: &ReadError) -> Self {
        let line = error.line();
        let field = error.field().map(Box::from);
        Self { line, field, ..Self::new(error.kind().into(), error) }
    }
}

/// `{:#}` adds the code.
impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let (Some(entry), 1) = (self.entry, self.count) {
            write!(f, "move {entry}: ")?;
        }
        f.write_str(&self.message)?;
        if f.alternate() { write!(f, " [{}]", self.code) } else { Ok(()) }
    }
}

impl Serialize for Problem {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("code", self.code.name())?;
        map.serialize_entry("message", &self.message)?;
        map.serialize_entry("move", &self.entry)?;
        map.serialize_entry("count", &self.count)?;
        if let Some(line) = self.line {
            map.serialize_entry("line", &line)?;
        }
        if let Some(field) = &self.field {
            map.serialize_entry("field", field)?;
        }
        if let Some((claimed, computed)) = &self.claim {
            map.serialize_entry("claimed", claimed)?;
            map.serialize_entry("computed", computed)?;
        }
        let boards = self.boards().copied().unwrap_or_default();
        for (key, board) in
            [("before", boards.before), ("expected", boards.expected), ("logged", boards.logged)]
        {
            if let Some(board) = &board {
                map.serialize_entry(key, &BoardRows(board))?;
            }
        }
        map.end()
    }
}

/// Faults in play, with one problem for each code and field however often it happens.
#[derive(Default)]
pub(crate) struct Faults {
    problems: Vec<Problem>,
    /// The entry being replayed, and its line.
    pub entry: u64,
    pub line: Option<u32>,
    /// The field being checked.
    pub field: Option<Arc<str>>,
}

impl Faults {
    /// Counts a fault at the current entry. Only the first of a code is described.
    pub(crate) fn add(&mut self, code: Code, describe: impl FnOnce() -> (String, Boards)) {
        let field = self.field.as_deref();
        match self
            .problems
            .iter_mut()
            .find(|problem| problem.code == code && problem.field() == field)
        {
            Some(first) => first.count += 1,
            None => {
                let (message, boards) = describe();
                let boards = (boards != Boards::default()).then(|| Box::new(boards));
                let entry = Some(self.entry);
                let line = self.line.map(u64::from);
                self.problems.push(Problem {
                    entry,
                    line,
                    field: field.map(Box::from),
                    boards,
                    ..Problem::new(code, message)
                });
            }
        }
    }

    /// Gives the next faults the place of an anomaly.
    pub(crate) fn at(&mut self, anomaly: &Anomaly) -> &mut Self {
        self.entry = anomaly.entry.map_or(self.entry, u64::from);
        self.line = anomaly.line;
        self.field = Some(anomaly.field.clone());
        self
    }

    pub(crate) fn into_problems(mut self) -> Vec<Problem> {
        for problem in self.problems.iter_mut().filter(|problem| problem.count > 1) {
            let first = problem.entry.unwrap_or(0);
            problem.state_count(&format!("{} times, first at move {first}", problem.count));
        }
        self.problems
    }
}

/// A board as a list of rows.
pub(crate) struct BoardRows<'a>(pub &'a Board);

impl Serialize for BoardRows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let rows = self.0.exponents().chunks(self.0.size().cols());
        serializer.collect_seq(
            rows.map(|row| AsList(row.iter().map(|&exponent| (1u64 << exponent) & !1))),
        )
    }
}

pub(crate) struct AsList<I>(pub I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for AsList<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}
