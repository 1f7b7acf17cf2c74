//! Reads the time at which a row was received, as forms and spreadsheets write it.

use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::TimeZone;
use tileproof_record::{ReadError, quote};

use crate::reading::DateOrder;

const CLOCKS: [&str; 4] = ["%I:%M:%S %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"];
const EXPECTED: &str = "a date and a time, such as 2030-01-31 18:00:00";
/// Seconds since 1970 from 2001 to 5138. Milliseconds are above this range, and days far below it.
const SECONDS: std::ops::Range<i64> = 1_000_000_000..100_000_000_000;

/// The three numbers of a cell's date, and the text after them.
fn split_date(cell: &str) -> Option<([i16; 3], &str)> {
    let (date, rest) = cell.split_once([' ', 'T', ','])?;
    let numbers = date.split(['/', '-', '.']).map(|number| number.parse().ok());
    Some((numbers.collect::<Option<Vec<_>>>()?.try_into().ok()?, rest.trim_start()))
}

/// The order of the day and the month, if this cell allows only one.
pub(super) fn order_shown_by(cell: &str) -> Option<DateOrder> {
    match split_date(cell)?.0 {
        [13..=31, 1..=12, _] => Some(DateOrder::DayFirst),
        [1..=12, 13..=31, _] => Some(DateOrder::MonthFirst),
        _ => None,
    }
}

/// A cell's time in seconds since 1970. `order` and `zone` settle what the cell leaves open.
pub(super) fn seconds(
    cell: &str,
    order: Option<DateOrder>,
    zone: Option<&str>,
) -> Result<u64, ReadError> {
    let seconds = match (cell.parse::<i64>(), cell.parse::<Timestamp>()) {
        (Ok(seconds), _) if SECONDS.contains(&seconds) => seconds,
        (Ok(millis), _) if SECONDS.contains(&(millis / 1000)) => millis / 1000,
        (_, Ok(time)) => time.as_second(),
        _ => local_time(&cell.replace(['\u{a0}', '\u{202f}'], " "), order, zone)?.as_second(),
    };
    seconds.try_into().map_err(|_| ReadError::found(cell, "a time after 1970"))
}

fn local_time(
    cell: &str,
    order: Option<DateOrder>,
    zone: Option<&str>,
) -> Result<Timestamp, ReadError> {
    let unreadable = || ReadError::found(cell, EXPECTED);
    let ambiguous = |advice| ReadError::malformed(format_args!("{} {advice}", quote(cell)));
    let (numbers, rest) = split_date(cell).ok_or_else(unreadable)?;
    let (year, month, day) = match (numbers, order.or_else(|| order_shown_by(cell))) {
        ([year @ 32..=i16::MAX, month, day], _) => (year, month, day),
        ([day, month, year], Some(DateOrder::DayFirst)) => (year, month, day),
        ([month, day, year], Some(DateOrder::MonthFirst)) => (year, month, day),
        ([day, month, year], None) if day == month => (year, month, day),
        _ => {
            return Err(ambiguous(
                "can be read two ways; pass --date-order dmy or --date-order mdy",
            ));
        }
    };
    let year = if year < 100 { 2000 + year } else { year };
    let date = i8::try_from(month).ok().zip(i8::try_from(day).ok());
    let date =
        date.and_then(|(month, day)| Date::new(year, month, day).ok()).ok_or_else(unreadable)?;
    let rest = rest.to_ascii_uppercase().replace(". M.", "M").replace(".M.", "M");
    let (time, own_zone) = split_clock(&rest).ok_or_else(unreadable)?;

    // An abbreviation such as CST stands for several zones, so only an offset is taken from the cell.
    let offset = offset_zone(own_zone);
    let abbreviation = Some(own_zone).filter(|text| !text.is_empty() && offset.is_none());
    let zone = match (offset, zone) {
        (Some(own), _) => own,
        (None, Some(name)) => {
            offset_zone(name).or_else(|| TimeZone::get(name).ok()).ok_or_else(|| {
                ReadError::found(name, "a --time-zone such as UTC, +01:00 or Europe/Berlin")
            })?
        }
        (None, None) => {
            return Err(ambiguous(
                "has no offset from UTC; pass the sheet's --time-zone, such as Europe/Berlin",
            ));
        }
    };
    // When the clocks go back, an hour comes twice, and only the abbreviation tells which is meant.
    let times = zone.to_ambiguous_timestamp(date.to_datetime(time));
    let is_meant = |&time: &Timestamp| {
        abbreviation.is_none_or(|name| zone.to_offset_info(time).abbreviation() == name)
    };
    [times.compatible(), times.later()].into_iter().flatten().find(is_meant).ok_or_else(|| {
        ambiguous("ends in something other than the name of the --time-zone; pass the sheet's zone, such as America/New_York")
    })
}

/// The time of day at the start of a text, and the text after it.
fn split_clock(text: &str) -> Option<(Time, &str)> {
    CLOCKS.iter().find_map(|format| {
        let (parsed, length) = BrokenDownTime::parse_prefix(format, text).ok()?;
        Some((parsed.to_time().ok()?, text.get(length..)?.trim()))
    })
}

/// The zone of `UTC`, `GMT+1` or `-05:30`.
fn offset_zone(text: &str) -> Option<TimeZone> {
    let text = text.to_ascii_uppercase();
    let offset = ["UTC", "GMT", "Z"].iter().find_map(|name| text.strip_prefix(name));
    if offset == Some("") {
        return Some(TimeZone::UTC);
    }
    let (sign, digits) =
        offset.unwrap_or(&text).split_at_checked(1).filter(|(sign, _)| "+-".contains(sign))?;
    let padding = if digits.split(':').next()?.len() == 1 { "0" } else { "" };
    DateTimeParser::new().parse_time_zone(format!("{sign}{padding}{digits}")).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 2030-02-01T17:05:00Z.
    const TIME: u64 = 1_896_195_900;

    #[test]
    fn each_spelling_gives_the_same_second() {
        for (cell, order, zone) in [
            ("1896195900", None, None),
            ("1896195900123", None, None),
            ("2030-02-01T18:05:00+01:00", None, None),
            ("2030-02-01 17:05:00.250", None, Some("utc")),
            ("2030/02/01 6:05:00 PM GMT+1", None, Some("Asia/Tokyo")),
            ("2030/02/01 10:35:00\u{202f}pm GMT+5:30", None, None),
            ("2030/02/01 12:05:00 PM EST", None, Some("America/New_York")),
            ("2030-02-01 5:05:00 p.m.", None, Some("UTC")),
            ("2030-02-01 6:05 p. m. cet", None, Some("Europe/Madrid")),
            ("2/1/2030 9:05:00", Some(DateOrder::MonthFirst), Some("-08:00")),
            ("2/1/30, 5:05 PM", Some(DateOrder::MonthFirst), Some("UTC")),
            ("01.02.2030 18:05", Some(DateOrder::DayFirst), Some("Europe/Berlin")),
        ] {
            assert_eq!(seconds(cell, order, zone), Ok(TIME), "{cell}");
        }
    }

    #[test]
    fn a_time_in_doubt_names_the_setting_to_give() {
        for (cell, zone, advice) in [
            ("2/1/2030 9:05:00", Some("UTC"), "--date-order"),
            ("2/13/2030 9:05:00", None, "--time-zone"),
            ("2030/02/01 12:05:00 PM CST", None, "--time-zone"),
            ("2/13/2030 9:05:00", Some("Mars"), "a --time-zone such as"),
            ("2030-02-01 18:05:00 CET", Some("UTC"), "other than the name of the --time-zone"),
            ("2030-02-01", Some("UTC"), EXPECTED),
            ("2030-02-30 10:00", Some("UTC"), EXPECTED),
            ("47515.71", Some("UTC"), EXPECTED),
        ] {
            assert!(seconds(cell, None, zone).unwrap_err().to_string().contains(advice), "{cell}");
        }
    }
}
