//! Short forms of the things done with a statement, and our types as columns.

use rusqlite::types::{FromSql, Type};
use rusqlite::{Connection, Error, OptionalExtension, Params, Result, Row};
use tileproof_core::{Board, Direction, Rules, Size, ValueError};

use crate::kind::{GameKind, Mode};

pub(super) trait Sql {
    fn run(&self, sql: &str, params: impl Params) -> Result<()>;
    fn first<T>(&self, sql: &str, params: impl Params, read: ReadRow<T>) -> Result<Option<T>>;
    fn all<T>(&self, sql: &str, params: impl Params, read: ReadRow<T>) -> Result<Vec<T>>;

    /// The first column of the first row, or 0 if there is no row.
    fn number<T: FromSql + Default>(&self, sql: &str, params: impl Params) -> Result<T> {
        Ok(self.first(sql, params, |row| row.get(0))?.unwrap_or_default())
    }
}

type ReadRow<T> = fn(&Row<'_>) -> Result<T>;

impl Sql for Connection {
    fn run(&self, sql: &str, params: impl Params) -> Result<()> {
        self.prepare_cached(sql)?.execute(params).map(drop)
    }

    fn first<T>(&self, sql: &str, params: impl Params, read: ReadRow<T>) -> Result<Option<T>> {
        self.prepare_cached(sql)?.query_row(params, read).optional()
    }

    fn all<T>(&self, sql: &str, params: impl Params, read: ReadRow<T>) -> Result<Vec<T>> {
        self.prepare_cached(sql)?.query_map(params, read)?.collect()
    }
}

pub(super) fn parsed<T: std::str::FromStr<Err = ValueError>>(text: String) -> Result<T> {
    text.parse().map_err(damaged)
}

/// The columns `mode`, `rules`, `size` and `four_percent`.
pub(super) fn kind_columns(
    GameKind { mode, rules }: GameKind,
) -> (&'static str, &'static str, String, u8) {
    (mode.name(), rules.set().name(), rules.size().to_string(), rules.four_percent())
}

pub(super) fn kind(row: &Row<'_>) -> Result<GameKind> {
    let is_refereed = row.get_ref("mode")?.as_str()? == Mode::Refereed.name();
    let rules = Rules::new(parsed(row.get("rules")?)?, parsed(row.get("size")?)?);
    Ok(GameKind {
        mode: if is_refereed { Mode::Refereed } else { Mode::Ticketed },
        rules: rules.with_four_percent(row.get("four_percent")?).map_err(damaged)?,
    })
}

pub(super) fn board(row: &Row<'_>, size: Size) -> Result<Board> {
    Board::from_exponents(size, row.get_ref("board")?.as_blob()?).map_err(damaged)
}

pub(super) fn direction(number: u8) -> Direction {
    Direction::ALL[usize::from(number % 4)]
}

fn damaged(error: ValueError) -> Error {
    Error::FromSqlConversionFailure(0, Type::Text, Box::new(error))
}
