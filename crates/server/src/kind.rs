//! The kind of game that a leaderboard holds.

use serde::{Deserialize, Serialize, Serializer, ser::SerializeStruct};
use tileproof_core::{Rules, ValueError};

use crate::refusal::{Code, Result};

/// Who deals the tiles: the player's own game, from a ticket's seed, or the server.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Mode {
    Ticketed,
    #[default]
    Refereed,
}

impl Mode {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Ticketed => "ticketed",
            Self::Refereed => "refereed",
        }
    }
}

/// In JSON it is the fields `mode`, `rules`, `size` and `four_percent`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GameKind {
    pub(crate) mode: Mode,
    pub(crate) rules: Rules,
}

impl Serialize for GameKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Kind", 4)?;
        fields.serialize_field("mode", self.mode.name())?;
        fields.serialize_field("rules", self.rules.set().name())?;
        fields.serialize_field("size", &self.rules.size().to_string())?;
        fields.serialize_field("four_percent", &self.rules.four_percent())?;
        fields.end()
    }
}

/// The rules that a request names, with the defaults for what it leaves out; none if it names none.
pub(crate) fn asked_rules(
    set: Option<&str>,
    size: Option<&str>,
    four_percent: Option<u64>,
) -> Result<Option<Rules>> {
    if set.is_none() && size.is_none() && four_percent.is_none() {
        return Ok(None);
    }
    let parse = || -> Result<Rules, ValueError> {
        let set = set.map(str::parse).transpose()?.unwrap_or_default();
        let rules = Rules::new(set, size.map(str::parse).transpose()?.unwrap_or_default());
        four_percent.map_or(Ok(rules), |percent| rules.with_four_percent(percent))
    };
    parse().map(Some).map_err(|error| Code::BadRequest.because(error))
}
