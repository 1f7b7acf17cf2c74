//! Moments, in whole seconds, and the periods that they fall in.

use std::fmt;
use std::time::{Duration, SystemTime};

use jiff::Timestamp;
use jiff::tz::Offset;
use rusqlite::types::{Assign, FromSql, FromSqlResult, ValueRef};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

pub(crate) const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// Seconds since 1970 in UTC. In JSON it is RFC 3339 text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Time(pub(crate) u64);

impl Time {
    pub(crate) fn now() -> Self {
        Self(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs())
    }

    pub(crate) fn plus(self, duration: Duration) -> Self {
        Self(self.0.saturating_add(duration.as_secs()))
    }

    pub(crate) fn midnight(self) -> Self {
        Self(self.0 - self.0 % DAY.as_secs())
    }

    /// The day, as `2030-01-31`.
    pub(crate) fn date(self) -> String {
        self.to_string().chars().take_while(|&c| c != 'T').collect()
    }

    fn timestamp(self) -> Timestamp {
        let timestamp = i64::try_from(self.0).ok().and_then(|s| Timestamp::from_second(s).ok());
        timestamp.unwrap_or(Timestamp::MAX)
    }
}

/// A stretch of the UTC calendar. Weeks begin on Monday.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Period {
    #[default]
    All,
    Day,
    Week,
    Month,
}

impl Period {
    pub(crate) const EACH: [Self; 4] = [Self::All, Self::Day, Self::Week, Self::Month];

    /// A number that only the period of this length around `time` has. The database stores it.
    pub(crate) fn number_at(self, time: Time) -> u64 {
        /// 1970 began on a Thursday.
        const DAYS_SINCE_MONDAY: u64 = 3;
        let day = time.0 / DAY.as_secs();
        let count = match self {
            Self::All => 0,
            Self::Day => day,
            Self::Week => (day + DAYS_SINCE_MONDAY) / 7,
            Self::Month => {
                let date = Offset::UTC.to_datetime(time.timestamp());
                date.year() as u64 * 12 + date.month() as u64
            }
        };
        count * 4 + self as u64
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.timestamp().fmt(f)
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let seconds = text.parse().ok().and_then(|t: Timestamp| t.as_second().try_into().ok());
        let expected = "a time with its offset, such as 2030-01-31T18:00:00Z";
        seconds
            .map(Self)
            .ok_or_else(|| de::Error::invalid_value(de::Unexpected::Str(&text), &expected))
    }
}

impl rusqlite::ToSql for Time {
    fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
        self.0.to_sql(assign)
    }
}

impl FromSql for Time {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        u64::column_result(value).map(Self)
    }
}
