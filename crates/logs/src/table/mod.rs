//! A table with one game in each row: a leaderboard's export, or a sheet of submissions.

mod header;
#[cfg(feature = "timestamps")]
mod timestamp;

pub(crate) use header::{Header, no_header};

use self::header::{Holds, is_file_name};
use crate::decoder::Imported;
use crate::parse::csv::{self, filled};
use crate::stream::input::Input;
use crate::stream::split::{Framing, Splitter};
use crate::{ReadOptions, Reading, decoders};
use tileproof_record::fields::Field;
use tileproof_record::fields::GameFields;
use tileproof_record::quote;
use tileproof_record::value::Value;
use tileproof_record::{ReadError, Replay, token};

/// The most rows of totals that a verdict names.
const MOST_TOTALS: usize = 8;

struct TableRow {
    line: u64,
    cells: Result<Vec<String>, ReadError>,
    /// Whether the input ends in it, with no line break.
    is_unended: bool,
}

impl Header {
    pub(crate) fn read<'a>(
        self,
        input: Input<'a>,
        name: &str,
        options: &ReadOptions,
    ) -> Imported<'a> {
        options.explain(name, || self.explanation());
        let mut pieces = Splitter::new(input, Framing::Rows { quoted: true }, options.max_size);
        let delimiter = self.delimiter;
        let rows = std::iter::from_fn(move || {
            let piece = pieces.next()?;
            let cells = piece.bytes.and_then(|row| csv::cells(row, delimiter));
            Some(TableRow { line: piece.line.unwrap_or(1), cells, is_unended: piece.is_unended })
        });
        let mut rows = rows
            .filter(|row| !row.cells.as_ref().is_ok_and(|cells| filled(cells).is_empty()))
            .peekable();
        let name = name.to_owned();
        let options = options.clone();
        Box::new(std::iter::from_fn(move || {
            let mut totals = Vec::new();
            let mut pass_asides = |rows: &mut std::iter::Peekable<_>| {
                while let Some(TableRow { line, cells, .. }) =
                    rows.next_if(|row| self.is_aside(row))
                {
                    let is_total =
                        line > self.line && cells.is_ok_and(|cells| self.is_total(&cells));
                    if is_total && totals.len() < MOST_TOTALS {
                        totals.push(format!("the totals on line {line}"));
                    }
                }
            };
            pass_asides(&mut rows);
            let TableRow { line, cells, is_unended } = rows.next()?;
            pass_asides(&mut rows);
            let mut game = cells.and_then(|cells| {
                let player =
                    self.position(Holds::Field(Field::Player)).and_then(|column| cells.get(column));
                let read = || {
                    self.check_whole(&cells, is_unended)?;
                    let mut game = self.game(filled(&cells), &name, &options)?;
                    if let Some(column) = self.position(Holds::ReceivedAt) {
                        let time = self.received_at(
                            cells.get(column).map_or("", String::as_str),
                            &options.reading,
                        );
                        game.received_at =
                            Some(time.map_err(|error| error.in_field(&self.names[column]))?);
                    }
                    Ok(game)
                };
                read().map_err(|error: ReadError| error.of_player(player))
            });
            if let Ok(game) = &mut game {
                totals.drain(..).for_each(|name| game.leave_unchecked(name));
            }
            Some((Some(line), game))
        }))
    }

    #[cfg(feature = "timestamps")]
    fn received_at(&self, cell: &str, reading: &Reading) -> Result<u64, ReadError> {
        timestamp::seconds(
            cell,
            reading.date_order.or(self.date_order),
            reading.time_zone.as_deref(),
        )
    }

    #[cfg(not(feature = "timestamps"))]
    fn received_at(&self, _: &str, _: &Reading) -> Result<u64, ReadError> {
        Err(ReadError::unsupported("this build cannot read times; use the tileproof command"))
    }

    /// Whether a row is a title, the header again, a remark or a total. One that holds a game is none.
    fn is_aside(&self, TableRow { line, cells, .. }: &TableRow) -> bool {
        let Ok(cells) = cells.as_deref().map(filled) else { return *line < self.line };
        let is_remark = matches!(cells, [only] if only.starts_with(['#', '`']));
        !cells.iter().any(|cell| token::recognises(cell.as_bytes()))
            && (*line <= self.line || cells == self.names || is_remark || self.is_total(cells))
    }

    fn is_total(&self, cells: &[String]) -> bool {
        let mut filled = cells.iter().zip(&self.columns).filter(|(cell, _)| !cell.is_empty());
        let first = filled.next().map_or(String::new(), |(cell, _)| cell.to_lowercase());
        let has_game = filled.any(|(_, holds)| {
            matches!(
                holds,
                Holds::Replay | Holds::Field(Field::Moves | Field::Spawns | Field::Board)
            )
        });
        ["total", "totals", "sum", "average", "mean"].contains(&first.trim_end_matches(':'))
            && !has_game
            && self.cells.is_none()
    }

    /// A last row with no line break may have lost its end, and a claim with it.
    fn check_whole(&self, cells: &[String], is_unended: bool) -> Result<(), ReadError> {
        let columns = self.names.len();
        if let Some(extra) = filled(cells).get(columns) {
            return Err(ReadError::malformed(format_args!(
                "found {} after the last of {columns} columns; a cell that holds the delimiter needs quotes",
                quote(extra)
            )));
        }
        let lacks_score = filled(cells).len() < columns
            && self.columns.last() == Some(&Holds::Field(Field::Score));
        if is_unended && (cells.len() < columns || lacks_score) {
            return Err(ReadError::malformed(format_args!(
                "the file seems to be cut short in this row, before {}; if it is whole, end it with a line break",
                quote(&self.names[cells.len().min(columns - 1)])
            )));
        }
        Ok(())
    }

    fn game(
        &self,
        cells: &[String],
        table: &str,
        options: &ReadOptions,
    ) -> Result<Replay, ReadError> {
        let mut game = GameFields::default();
        let mut inner = None;
        let board_cells = self.cells.clone().unwrap_or_default();
        for (column, (cell, name)) in cells.iter().zip(&self.names).enumerate() {
            let value = Value::Text(cell.into());
            match self.columns[column] {
                // An unnamed first column is the index that data frames write.
                _ if cell.is_empty()
                    || board_cells.contains(&column)
                    || column == 0 && name.is_empty() => {}
                Holds::Field(Field::Seed) if is_reformatted_number(cell) => {
                    return Err(ReadError::found(
                        cell,
                        "the seed as it was issued; a spreadsheet has made a number of it",
                    ));
                }
                Holds::Field(field) => game.set(name, Some(field), value)?,
                Holds::Replay if inner.is_none() => {
                    inner = Some(
                        replay_in(cell, table, options).map_err(|error| error.in_field(name))?,
                    )
                }
                Holds::Ignored | Holds::ReceivedAt => game.leave_unchecked(name),
                Holds::Replay | Holds::Unknown => game.set(name, None, value)?,
            }
        }
        if self.cells.is_some() {
            let cell = |column| {
                cells.get(column).map(String::as_str).filter(|cell| !cell.is_empty()).unwrap_or("0")
            };
            let board = Vec::from_iter(board_cells.map(cell)).join(" ");
            game.set("board", Some(Field::Board), Value::Text(board.into()))?;
        }
        if let Some(replay) = inner {
            return game.added_to(replay);
        }
        // A list of claims seldom says under which rules they were made.
        for (field, pin) in [
            (Field::Rules, options.rules.map(|set| set.to_string())),
            (Field::Size, options.size.map(|size| size.to_string())),
            (Field::FourPercent, options.four_percent.map(|percent| percent.to_string())),
        ] {
            if let Some(pin) = pin.filter(|_| !self.has(field)) {
                game.set("", Some(field), Value::Text(pin.into()))?;
            }
        }
        game.finish().map_err(|error| match self.position(Holds::Replay) {
            Some(column) if !self.has(Field::Moves) => {
                ReadError::found("", "a token or another replay").in_field(&self.names[column])
            }
            _ => error,
        })
    }
}

fn replay_in(cell: &str, table: &str, options: &ReadOptions) -> Result<Replay, ReadError> {
    let decoded =
        decoders::recognise(cell.as_bytes()).map(|decoder| (decoder.decode)(cell.as_bytes(), ""));
    match (decoded, options.attachments) {
        (None | Some(Err(_)), Some(read)) if is_file_name(cell) => read(table, cell, options),
        (Some(decoded), _) => decoded,
        (None, _) => Err(ReadError::found(cell, "a token or another replay")),
    }
}

/// `42.0` or `4.2E+01`, either of which deals another game than `42`.
fn is_reformatted_number(cell: &str) -> bool {
    let is_padded = cell
        .split_once('.')
        .is_some_and(|(_, fraction)| fraction.bytes().all(|digit| digit == b'0'));
    (is_padded || cell.contains("E+") || cell.contains("e+")) && cell.parse::<f64>().is_ok()
}
