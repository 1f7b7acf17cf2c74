//! The requests that an engine gets, and what is made of its answers.

use serde_json::{Map, Value, json};
use tileproof_core::{Board, Direction, Directions, Size, Tile};
use tileproof_record::quote;

use crate::problem::BoardRows;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Request {
    Opening,
    Move(Trial),
}

/// A move for the engine to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Trial {
    pub board: Board,
    pub direction: Direction,
    pub score: u64,
    /// Whether the board and the score are those of the last answer, so that the engine has them.
    pub continues: bool,
}

pub(super) struct Answer {
    /// A cell whose number is no tile is left empty.
    pub board: Board,
    /// The first number on the board that is no tile.
    pub invalid_cell: Option<i64>,
    pub score: Option<f64>,
    pub over: Option<bool>,
    pub won: Option<bool>,
    pub legal: Option<Directions>,
    pub other_keys: Vec<String>,
}

impl Request {
    pub(super) fn to_json(self, size: Size) -> String {
        match self {
            Self::Opening => format!(r#"{{"rows":{},"cols":{}}}"#, size.rows(), size.cols()),
            Self::Move(Trial { board, direction, score, continues }) => {
                let board = json!(BoardRows(&board));
                let continues = if continues { r#","continues":true"# } else { "" };
                format!(r#"{{"board":{board},"move":"{direction}","score":{score}{continues}}}"#)
            }
        }
    }
}

impl Answer {
    /// The error says what was found, and the likely cause.
    pub(super) fn parse(line: &str, size: Size) -> Result<Self, String> {
        let line = line.trim_start_matches('\u{feff}').trim();
        let mut fields = match serde_json::from_str(line) {
            Ok(Value::Object(fields)) => fields,
            Ok(Value::Array(_)) => return Err(found(line, r#"an object: {"board": ROWS}"#)),
            _ if line.starts_with("{'") => {
                return Err(found(line, "JSON; write it with json.dumps, and not print alone"));
            }
            _ if line.starts_with('{') => return Err(found(line, "a JSON object on one line")),
            _ => {
                return Err(found(line, "a JSON object; other output belongs on standard error"));
            }
        };
        let read_rows = |rows: &Value| read_rows(rows, size);
        let shape = format!("{} rows of {} whole numbers, 0 for empty", size.rows(), size.cols());
        let hint = format!("{shape}; --size states another size");
        let (board, invalid_cell) = take(&mut fields, "board", read_rows, &hint)?
            .ok_or_else(|| found(line, &format!("an object with \"board\": {shape}")))?;
        Ok(Self {
            board,
            invalid_cell,
            score: take(&mut fields, "score", Value::as_f64, "a number")?,
            over: take(&mut fields, "over", read_flag, "true or false")?,
            won: take(&mut fields, "won", read_flag, "true or false")?,
            legal: take(&mut fields, "legal", read_moves, r#"a list such as ["up", "left"]"#)?,
            other_keys: fields.into_iter().map(|(key, _)| key).collect(),
        })
    }
}

fn found(text: &str, expected: &str) -> String {
    format!("found {}, expected {expected}", quote(text))
}

/// Takes a field out. Null is the same as none.
fn take<T>(
    fields: &mut Map<String, Value>,
    key: &str,
    read: impl Fn(&Value) -> Option<T>,
    expected: &str,
) -> Result<Option<T>, String> {
    let value = fields.remove(key).filter(|value| !value.is_null());
    let refusal = |value: &Value| format!("{key}: {}", found(&value.to_string(), expected));
    value.map(|value| read(&value).ok_or_else(|| refusal(&value))).transpose()
}

fn read_rows(rows: &Value, size: Size) -> Option<(Board, Option<i64>)> {
    let rows = rows.as_array().filter(|rows| rows.len() == size.rows())?;
    let mut board = Board::empty(size);
    let mut invalid_cell = None;
    for cell in size.cells() {
        let row = rows[usize::from(cell.row)].as_array().filter(|row| row.len() == size.cols())?;
        let number = row[usize::from(cell.col)].as_f64().filter(|number| number.fract() == 0.0)?;
        let tile = Tile::from_value(number as u64).ok();
        if tile.is_none() && number != 0.0 {
            invalid_cell.get_or_insert(number as i64);
        }
        board.set(cell, tile);
    }
    Some((board, invalid_cell))
}

fn read_flag(flag: &Value) -> Option<bool> {
    flag.as_bool().or(flag.as_u64().filter(|&number| number <= 1).map(|number| number == 1))
}

fn read_moves(moves: &Value) -> Option<Directions> {
    moves.as_array()?.iter().map(|name| name.as_str()?.parse::<Direction>().ok()).collect()
}
