//! Finds a table's header, and what each of its columns holds.

use std::fmt::Write;
use std::ops::Range;

use crate::parse::csv::{Dialect, stem};
use crate::{ReadOptions, Reading, decoders};
use tileproof_record::fields::Field;
use tileproof_record::names::{Certainty, Name, Role};
use tileproof_record::quote;
use tileproof_record::scalar::{plain_name, whole_number};
use tileproof_record::{Format, ReadError, token};

/// What forms add to each response. They say nothing of a game.
const FORM_COLUMNS: &str =
    "timestamp date submitted submittedat createdat starttime completiontime email emailaddress id";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holds {
    Field(Field),
    /// A whole replay, such as a token, or the name of a file with one.
    Replay,
    /// The time at which the row was received.
    ReceivedAt,
    /// Something that is known to be no claim.
    Ignored,
    Unknown,
}

pub(crate) struct Header {
    pub(super) delimiter: u8,
    pub(super) line: u64,
    pub(super) names: Vec<String>,
    pub(super) columns: Vec<Holds>,
    /// The columns that hold a board's cells, where no column holds it whole.
    pub(super) cells: Option<Range<usize>>,
    /// One date such as 31/01/2030 among the first rows shows how to read all the others.
    #[cfg(feature = "timestamps")]
    pub(super) date_order: Option<crate::reading::DateOrder>,
}

impl Header {
    /// The first row that names a replay, a seed and moves, or a board and a score.
    pub(crate) fn find(head: &[u8], options: &ReadOptions) -> Result<Option<Self>, ReadError> {
        let found = Dialect::candidates(head)
            .into_iter()
            .find_map(|dialect| Self::new(&dialect, &options.reading));
        let Some(header) = found else { return Ok(None) };
        // Any other table may yet be a step log, whose fields have other roles.
        if header.has_games() || options.reading.format == Some(Format::Table) {
            header.check_mappings(&options.reading)?;
        }
        Ok(Some(header))
    }

    fn new(dialect: &Dialect, reading: &Reading) -> Option<Self> {
        let &Dialect { delimiter, header: ref names, line, ref body } = dialect;
        if names.iter().any(|name| token::recognises(name.as_bytes())) {
            return None;
        }
        let mut columns = Vec::from_iter(names.iter().map(|name| given(name, reading)));
        // A column with our own name for a field goes before one with a looser name.
        for guess in [by_own_name, by_form_name] {
            for (index, name) in names.iter().enumerate() {
                let holds = guess(name).filter(|holds| {
                    guess(name) == by_own_name(name)
                        || *holds == Holds::Ignored
                        || !columns.contains(&Some(*holds))
                });
                columns[index] = columns[index].or(holds);
            }
        }
        let columns =
            Vec::from_iter(columns.into_iter().map(|holds| holds.unwrap_or(Holds::Unknown)));
        #[cfg(feature = "timestamps")]
        let date_order = {
            let column = columns.iter().position(|&holds| holds == Holds::ReceivedAt);
            body.iter().find_map(|row| super::timestamp::order_shown_by(row.get(column?)?))
        };
        let mut header = Self {
            delimiter,
            line,
            names: names.clone(),
            columns,
            cells: None,
            #[cfg(feature = "timestamps")]
            date_order,
        };
        header.cells = cell_columns(names).filter(|_| !header.has(Field::Board));
        header.settle_by_values(body);

        let has_score = header.has(Field::Score);
        let is_claims = (header.has(Field::Board) || header.cells.is_some()) && has_score;
        let is_counted = header.has(Field::Seed) && header.has(Field::MoveCount);
        if is_claims && !header.has_games() {
            // The seed of games with no moves means nothing.
            header.replace(Holds::Field(Field::Seed), Holds::Unknown);
        }
        (is_claims || is_counted || header.has_games()).then_some(header)
    }

    /// Tells a count of moves from the moves, and finds the column of replays.
    fn settle_by_values(&mut self, body: &[Vec<String>]) {
        let filled = |column: usize| {
            body.iter().filter_map(move |row| row.get(column)).filter(|cell| !cell.is_empty())
        };
        // `moves` may be digits for directions, but no count of moves is this long.
        let is_count = |cell: &String| {
            cell.len() < 8 && whole_number(cell).is_ok() && (cell == "0" || !cell.starts_with('0'))
        };
        if let Some(moves) = self.position(Holds::Field(Field::Moves))
            && filled(moves).next().is_some()
            && filled(moves).all(is_count)
        {
            self.columns[moves] = Holds::Field(Field::MoveCount);
        }
        let has_boards = self.cells.is_some()
            || self.names.iter().any(|name| Name::of(name).has("board state obs grid"));
        let is_dealt = self.has(Field::Seed) || self.has(Field::Spawns);
        let rank = |column: usize| {
            let name = &self.names[column];
            let mut cells = filled(column);
            let is_named = Name::of(name).has("token replay file filename");
            if cells.clone().any(|cell| {
                token::recognises(cell.as_bytes())
                    || is_named && decoders::recognise(cell.as_bytes()).is_some()
            }) {
                Some(0)
            } else if is_named
                && !has_boards
                && cells.any(|cell| is_file_name(cell))
                && (!is_dealt || Name::of(name).has("replay"))
            {
                Some(1)
            } else {
                (["token", "replay"].contains(&Name::of(name).subject().as_str())
                    && !has_boards
                    && self.names.len() > 1)
                    .then_some(2)
            }
        };
        let free = (0..self.names.len()).filter(|&column| self.columns[column] == Holds::Unknown);
        let best = free.filter_map(|column| Some((rank(column)?, column))).min();
        // Beside a seed and moves, a column called `token` may hold anything.
        let best =
            best.filter(|&(rank, column)| rank < 2 || !is_dealt || filled(column).next().is_none());
        if let (None, Some((_, column)), true) = (
            self.position(Holds::Replay),
            best,
            self.names.len() > 1 || best.is_some_and(|(rank, _)| rank == 1),
        ) {
            self.columns[column] = Holds::Replay;
        }
    }

    fn check_mappings(&self, reading: &Reading) -> Result<(), ReadError> {
        for mapping in &reading.field {
            let (name, role) = mapping.rsplit_once('=').unwrap_or((mapping, ""));
            if role_named(role).is_none() {
                let expected = "replay, none, or a key of a game, such as player or score";
                return Err(ReadError::found(role, expected).in_field(name));
            }
        }
        let mapped = reading.field.iter().filter_map(|mapping| Some(mapping.rsplit_once('=')?.0));
        for name in mapped.chain(reading.received_field.as_deref()) {
            if !self.names.iter().any(|own| is_called(own, name)) {
                let columns = Vec::from_iter(self.names.iter().map(quote)).join(", ");
                return Err(ReadError::malformed(format_args!(
                    "the table has no such column; it has {columns}"
                ))
                .in_field(name));
            }
        }
        Ok(())
    }

    pub(super) fn position(&self, holds: Holds) -> Option<usize> {
        self.columns.iter().position(|&own| own == holds)
    }

    pub(super) fn has(&self, field: Field) -> bool {
        self.columns.contains(&Holds::Field(field))
    }

    fn replace(&mut self, old: Holds, new: Holds) {
        if let Some(column) = self.position(old) {
            self.columns[column] = new;
        }
    }

    /// Whether the rows have moves to replay, which no step log does.
    pub(crate) fn has_games(&self) -> bool {
        self.columns.contains(&Holds::Replay)
            || self.has(Field::Moves) && (self.has(Field::Seed) || self.has(Field::Spawns))
    }

    /// A comment on each column, and the reading as a table of a policy.
    pub(super) fn explanation(&self) -> String {
        let mut text = String::from("\n");
        let mut reading = Reading { format: Some(Format::Table), ..Reading::default() };
        for (name, holds) in self.names.iter().zip(&self.columns) {
            let role = match holds {
                Holds::Field(field) => field.name(),
                Holds::Replay => "replay",
                Holds::ReceivedAt => "the time of receipt",
                Holds::Ignored => "none",
                Holds::Unknown => "an unknown key, unless its name and value make it a claim",
            };
            let _ = writeln!(text, "#   {}: {role}", quote(name));
            if *holds == Holds::ReceivedAt {
                reading.received_field = Some(name.clone());
            } else if *holds != Holds::Unknown {
                reading.field.push(format!("{name}={role}"));
            }
        }
        text + &reading.to_toml()
    }
}

fn is_called(own: &str, name: &str) -> bool {
    own.to_lowercase() == name.trim().to_lowercase()
}

fn role_named(role: &str) -> Option<Holds> {
    match plain_name(role).as_str() {
        "replay" | "token" => Some(Holds::Replay),
        "none" => Some(Holds::Ignored),
        role => Field::named(role).map(Holds::Field),
    }
}

/// What the user says that a column holds.
fn given(name: &str, reading: &Reading) -> Option<Holds> {
    if reading.received_field.as_ref().is_some_and(|field| is_called(name, field)) {
        return Some(Holds::ReceivedAt);
    }
    let mappings = reading.field.iter().filter_map(|mapping| mapping.rsplit_once('='));
    let mut roles = mappings.chain(reading.score_field.as_deref().map(|field| (field, "score")));
    let role =
        roles.find(|(field, _)| is_called(name, field)).and_then(|(_, role)| role_named(role));
    role.or(reading
        .ignore_field
        .iter()
        .any(|field| is_called(name, field))
        .then_some(Holds::Ignored))
}

fn by_own_name(name: &str) -> Option<Holds> {
    Field::named(name).map(Holds::Field)
}

fn by_form_name(name: &str) -> Option<Holds> {
    let words = Name::of(name);
    let subject = words.subject();
    Some(Holds::Field(match subject.as_str() {
        _ if name.starts_with("meta_") || FORM_COLUMNS.split(' ').any(|known| known == subject) => {
            return Some(Holds::Ignored);
        }
        _ if asks_for_player(&words) => Field::Player,
        "highscore" => Field::Score,
        "boardstate" | "finalstate" | "finalgrid" | "endboard" | "tiles" => Field::Board,
        "movelog" | "movelist" => Field::Moves,
        _ if words.is(Role::Player, Certainty::Sure) => Field::Player,
        _ if !words.is_earlier()
            && [Role::Score, Role::FinalScore]
                .iter()
                .any(|&role| words.is(role, Certainty::Likely))
            && !words.is_aside() =>
        {
            Field::Score
        }
        subject => Field::named(subject)?,
    }))
}

/// Whether a heading asks who played, as "Runner", "Your Discord username" or "Name on the leaderboard" does.
fn asks_for_player(heading: &Name) -> bool {
    const PEOPLE: &str = "user runner participant contestant competitor entrant discord team";
    const NAMES: &str = "name username nickname nick handle gamertag";
    const OTHER_THINGS: &str = "file replay token seed site mode rules category event challenge contest first last id country time date link";
    PEOPLE.split(' ').any(|person| person == heading.subject())
        || heading.has(NAMES) && !heading.has(OTHER_THINGS) && heading.role().is_none()
}

/// Whether a cell is a path with an extension, and no web address or number.
pub(super) fn is_file_name(cell: &str) -> bool {
    let is_extension = |end: &str| {
        end == "2048"
            || (2..=5).contains(&end.len()) && end.chars().all(|c| c.is_ascii_alphabetic())
    };
    !cell.contains("://") && cell.rsplit_once('.').is_some_and(|(_, end)| is_extension(end))
}

/// A square number of neighbouring columns whose names differ only in their digits.
fn cell_columns(names: &[String]) -> Option<Range<usize>> {
    let mut start = 0;
    names.chunk_by(|a, b| stem(a) == stem(b) && a != b).find_map(|run| {
        start += run.len();
        (run.len() >= 9 && run.len().isqrt().pow(2) == run.len()).then(|| start - run.len()..start)
    })
}

pub(crate) fn no_header() -> ReadError {
    ReadError::malformed(
        "found no header that names a replay, a seed and moves, or a board and a score",
    )
}
