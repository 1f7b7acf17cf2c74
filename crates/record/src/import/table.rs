//! A table with one game in each row: a leaderboard's export, or a sheet of submissions.

use std::ops::Range;

use super::{Games, delimited};
use crate::error::quote;
use crate::fields::{Field, Fields};
use crate::read::detect;
use crate::read::input::Input;
use crate::scalar::plain_name;
use crate::value::Value;
use crate::{ReadError, ReadOptions, Replay};

pub(super) struct Header {
    delimiter: u8,
    line: u64,
    names: Vec<String>,
    /// What each column means. The seed of games whose moves are only counted means nothing.
    fields: Vec<Option<Field>>,
    /// The columns that hold a board's cells, where no column holds it whole.
    cells: Option<Range<usize>>,
    /// The column that holds a whole replay, such as a token.
    replay: Option<usize>,
}

fn field_of(name: &str) -> Option<Field> {
    Field::named(name).or(match plain_name(name).as_str() {
        "name" | "user" | "username" | "nickname" | "playername" => Some(Field::Player),
        "points" | "highscore" | "claimedscore" => Some(Field::Score),
        "boardstate" | "finalstate" | "finalgrid" | "endboard" | "tiles" => Some(Field::Board),
        "movelog" | "movelist" => Some(Field::Moves),
        _ => None,
    })
}

impl Header {
    /// The first row that names a seed and moves, or a board and a score.
    pub(super) fn find(head: &[u8]) -> Option<Self> {
        delimited::DELIMITERS.into_iter().find_map(|delimiter| {
            let rows = delimited::first_rows(head, delimiter);
            (0..rows.len().min(20)).find_map(|at| Self::new(delimiter, &rows[at], &rows[at + 1..]))
        })
    }

    fn new(
        delimiter: u8,
        (line, names): &(u64, Vec<String>),
        body: &[(u64, Vec<String>)],
    ) -> Option<Self> {
        let mut fields = Vec::from_iter(names.iter().map(|name| field_of(name)));
        // `moves` may be digits for directions, but no count of moves is this long.
        let is_count = |cell: &String| {
            cell.len() < 8
                && crate::scalar::whole_number(cell).is_ok()
                && (cell == "0" || !cell.starts_with('0'))
        };
        if let Some(moves) = fields.iter().position(|&field| field == Some(Field::Moves)) {
            let mut column = body
                .iter()
                .filter_map(|(_, row)| row.get(moves))
                .filter(|cell| !cell.is_empty())
                .peekable();
            if column.peek().is_some() && column.all(is_count) {
                fields[moves] = Some(Field::MoveCount);
            }
        }
        let has = |fields: &[_], field| fields.contains(&Some(field));
        let cells = cell_columns(names).filter(|_| !has(&fields, Field::Board));
        let is_claims =
            (has(&fields, Field::Board) || cells.is_some()) && has(&fields, Field::Score);
        let is_dealt = has(&fields, Field::Seed) || has(&fields, Field::Spawns);
        if is_claims && !has(&fields, Field::Moves) {
            fields
                .iter_mut()
                .filter(|field| **field == Some(Field::Seed))
                .for_each(|seed| *seed = None);
        }
        let has_moves = has(&fields, Field::Moves) || has(&fields, Field::MoveCount);
        let replay =
            names.iter().position(|name| ["token", "replay"].contains(&plain_name(name).as_str()));
        let replay = replay.filter(|_| !is_claims && !is_dealt && names.len() > 1);
        (is_claims || is_dealt && has_moves || replay.is_some()).then(|| Self {
            delimiter,
            line: *line,
            names: names.clone(),
            fields,
            cells,
            replay,
        })
    }

    /// Whether the rows have moves to replay, which no step log does.
    pub(super) fn has_games(&self) -> bool {
        let has = |field| self.fields.contains(&Some(field));
        self.replay.is_some() || has(Field::Moves) && (has(Field::Seed) || has(Field::Spawns))
    }

    pub(super) fn read<'a>(self, input: Input<'a>, options: &ReadOptions) -> Games<'a> {
        let (rows, options) =
            (delimited::rows(input, self.delimiter, options.max_size), options.clone());
        Box::new(rows.filter_map(move |(line, cells)| {
            let is_game =
                line > self.line && !cells.as_ref().is_ok_and(|cells| self.is_aside(cells));
            is_game.then(|| (Some(line), cells.and_then(|cells| self.game(&cells, &options))))
        }))
    }

    /// Whether a row is a repeated header, a remark or a spreadsheet's total.
    fn is_aside(&self, cells: &[String]) -> bool {
        let mut filled = cells.iter().zip(&self.fields).filter(|(cell, _)| !cell.is_empty());
        let first = filled.next().map_or(String::new(), |(cell, _)| cell.to_lowercase());
        let has_play = filled.any(|(_, field)| matches!(field, Some(Field::Moves | Field::Board)));
        let is_total =
            ["total", "totals", "sum", "average", "mean"].contains(&first.trim_end_matches(':'));
        cells == self.names
            || cells.len() == 1 && first.starts_with(['#', '`'])
            || is_total && !has_play && self.cells.is_none()
    }

    fn game(&self, cells: &[String], options: &ReadOptions) -> Result<Replay, ReadError> {
        if let Some(extra) = cells.get(self.names.len()) {
            let columns = self.names.len();
            return Err(ReadError::malformed(format_args!(
                "found {} after the last of {columns} columns; a cell that holds the delimiter needs quotes",
                quote(extra)
            )));
        }
        let mut game = Fields::new();
        let board_cells = self.cells.clone().unwrap_or_default();
        for (column, cell) in cells
            .iter()
            .enumerate()
            .filter(|(column, cell)| !cell.is_empty() && !board_cells.contains(column))
        {
            if self.fields[column] == Some(Field::Seed) && is_reformatted_number(cell) {
                let expected = "the seed as it was issued; a spreadsheet has made a number of it";
                return Err(ReadError::found(cell, expected));
            }
            // An unnamed first column is the index that data frames write.
            let name = &self.names[column];
            if (column > 0 || !name.is_empty())
                && Some(column) != self.replay
                && !name.starts_with("meta_")
            {
                game.set(&self.names[column], self.fields[column], Value::Text(cell.into()))?;
            }
        }
        if let Some(column) = self.replay {
            let text = cells.get(column).map_or("", String::as_str).as_bytes();
            let decoder = detect::recognise(text)
                .ok_or_else(|| ReadError::found(text, "a token or another replay"))?;
            return game.added_to((decoder.decode)(text, "")?);
        }
        if self.cells.is_some() {
            let cell = |column| {
                cells.get(column).map(String::as_str).filter(|cell| !cell.is_empty()).unwrap_or("0")
            };
            game.set(
                "board",
                Some(Field::Board),
                Value::Text(Vec::from_iter(board_cells.map(cell)).join(" ").into()),
            )?;
        }
        // A list of claims seldom says under which rules they were made.
        let pins = [
            (Field::Rules, options.rules.map(|set| set.to_string())),
            (Field::Size, options.size.map(|size| size.to_string())),
            (Field::FourPercent, options.four_percent.map(|percent| percent.to_string())),
        ];
        for (field, pin) in
            pins.into_iter().filter(|(field, _)| !self.fields.contains(&Some(*field)))
        {
            pin.into_iter()
                .try_for_each(|pin| game.set("", Some(field), Value::Text(pin.into())))?;
        }
        game.finish()
    }
}

/// A square number of neighbouring columns whose names differ only in their digits.
fn cell_columns(names: &[String]) -> Option<Range<usize>> {
    let mut start = 0;
    names.chunk_by(|a, b| delimited::stem(a) == delimited::stem(b) && a != b).find_map(|run| {
        start += run.len();
        (run.len() >= 9 && run.len().isqrt().pow(2) == run.len()).then(|| start - run.len()..start)
    })
}

/// `42.0` or `4.2E+01`, either of which deals another game than `42`.
fn is_reformatted_number(cell: &str) -> bool {
    let is_padded = cell
        .split_once('.')
        .is_some_and(|(_, fraction)| fraction.bytes().all(|digit| digit == b'0'));
    (is_padded || cell.contains("E+") || cell.contains("e+")) && cell.parse::<f64>().is_ok()
}
