//! Values that the flags of several commands take.

use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use jiff::Timestamp;
use tileproof_core::{Tile, ValueError};

const TEN_YEARS: i64 = 3650 * 24 * 60 * 60;

/// Reads a variant of an enum with these names, which the help then lists.
pub(crate) fn one_of<T: FromStr<Err = ValueError> + Clone + Send + Sync + 'static>(
    names: &[&'static str],
) -> impl TypedValueParser<Value = T> + use<T> {
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

pub(crate) fn parse_tile(text: &str) -> anyhow::Result<Tile> {
    Ok(Tile::from_value(text.parse()?)?)
}

/// The given time, or else now, in seconds since 1970.
pub(crate) fn time_or_now(time: Option<Timestamp>) -> u64 {
    seconds_of(time.unwrap_or_else(Timestamp::now))
}

pub(crate) fn seconds_of(time: Timestamp) -> u64 {
    time.as_second().try_into().unwrap_or(0)
}

/// Reads `2030-01-31T18:00:00Z`, with any offset, or seconds since 1970.
pub(crate) fn parse_time(text: &str) -> Result<Timestamp, &'static str> {
    let time = text.parse().map_or_else(|_| text.parse(), Timestamp::from_second);
    time.map_err(
        |_| "expected a time with its offset, such as 2030-01-31T18:00:00Z, or seconds since 1970",
    )
}

/// Reads `90`, `90s`, `30m`, `12h` or `7d` as whole seconds.
pub(crate) fn parse_seconds(text: &str) -> Result<u64, &'static str> {
    let span = text.parse::<jiff::Span>().or_else(|_| format!("{text}s").parse()).ok();
    let duration =
        span.and_then(|span| span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok());
    match duration.map(|duration| duration.as_secs()) {
        Some(seconds @ 1..=TEN_YEARS) => Ok(seconds as u64),
        _ => Err("expected a time such as 90s, 30m, 12h or 7d, of at most 10 years"),
    }
}
