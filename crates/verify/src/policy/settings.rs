//! A policy as named settings: in a TOML file, a JSON object or a query string.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::de::{self, Deserialize, Deserializer, MapAccess};
use tileproof_core::Rules;

use super::Policy;

/// A setting that is unknown, or has a value that it cannot take.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PolicyError(String);

const SETTINGS: &str = "ranked, strict, seed, rules, size, four_percent, require_finished, \
    require_score, require_seeded, forbid_undo, forbid_skipped, single, check_rewards, \
    check_legal_moves, check_four_rate, or under reading: from, cells, numbering, board_timing, \
    board_field, move_field, score_field, reward_field, done_field or game_field";

impl Policy {
    /// Changes the setting that a policy file calls `key`, to a value as it would be typed.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), PolicyError> {
        fn parsed<T: FromStr<Err: Display>>(value: &str) -> Result<Option<T>, String> {
            value.parse().map(Some).map_err(|error: T::Err| error.to_string())
        }
        let name = key.trim().to_ascii_lowercase().replace('-', "_");
        let flag = || match value.trim().to_ascii_lowercase().as_str() {
            "true" => Ok(true),
            "false" => Ok(false),
            _ => Err(format!("found {value:?}, expected true or false")),
        };
        let percent = || {
            let number = value.trim_end_matches('%').trim().parse();
            let number =
                number.map_err(|_| format!("found {value:?}, expected a whole percentage"))?;
            Ok::<_, String>(
                Rules::default()
                    .with_four_percent(number)
                    .map_err(|error| error.to_string())?
                    .four_percent(),
            )
        };
        let mut apply = || {
            match name.strip_prefix("reading.").unwrap_or(&name) {
                "ranked" => self.ranked = flag()?,
                "strict" => self.strict = flag()?,
                "seed" => self.seed = parsed(value)?,
                "rules" => self.rules = parsed(value)?,
                "size" => self.size = parsed(value)?,
                "four_percent" => self.four_percent = Some(percent()?),
                "require_finished" => self.require_finished = flag()?,
                "require_score" => self.require_score = flag()?,
                "require_seeded" => self.require_seeded = flag()?,
                "forbid_undo" => self.forbid_undo = flag()?,
                "forbid_skipped" => self.forbid_skipped = flag()?,
                "single" => self.single = flag()?,
                "check_rewards" => self.check_rewards = flag()?,
                "check_legal_moves" => self.check_legal_moves = flag()?,
                "check_four_rate" => self.check_four_rate = flag()?,
                "from" => self.reading.format = parsed(value)?,
                "cells" => self.reading.cells = parsed(value)?,
                "numbering" => self.reading.numbering = parsed(value)?,
                "board_timing" => self.reading.board_timing = parsed(value)?,
                "board_field" => self.reading.board_field = parsed(value)?,
                "move_field" => self.reading.move_field = parsed(value)?,
                "score_field" => self.reading.score_field = parsed(value)?,
                "reward_field" => self.reading.reward_field = parsed(value)?,
                "done_field" => self.reading.done_field = parsed(value)?,
                "game_field" => self.reading.game_field = parsed(value)?,
                _ => return Err(format!("no such setting; expected {SETTINGS}")),
            }
            Ok(())
        };
        apply().map_err(|reason| PolicyError(format!("{key:?}: {reason}")))
    }

    /// Reads a policy file.
    ///
    /// ```
    /// use tileproof_verify::Policy;
    ///
    /// let policy = Policy::from_toml(b"ranked = true\nseed = \"2026-12-25\"")?;
    /// assert!(policy.ranked && policy.seed.is_some());
    /// # Ok::<(), tileproof_verify::PolicyError>(())
    /// ```
    #[cfg(feature = "toml")]
    pub fn from_toml(file: &[u8]) -> Result<Self, PolicyError> {
        let text = tileproof_record::decode_text(file);
        toml::from_str(&text).map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or("");
            let line = before.matches('\n').count() + 1;
            PolicyError(format!("line {line}: {}", error.message().replace(char::is_control, " ")))
        })
    }
}

impl<'de> Deserialize<'de> for Policy {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut policy = Self::default();
        deserializer.deserialize_map(Setting { policy: &mut policy, key: None })?;
        Ok(policy)
    }
}

/// Applies a value to a policy as soon as it is read, so that an error has the value's place.
struct Setting<'a> {
    policy: &'a mut Policy,
    /// None for the whole policy.
    key: Option<String>,
}

impl<'de> de::DeserializeSeed<'de> for Setting<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> de::Visitor<'de> for Setting<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.key.is_some() {
            "text, a whole number, true or false"
        } else {
            "a table of settings"
        })
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<(), E> {
        self.policy.set(self.key.as_deref().unwrap_or(""), value).map_err(E::custom)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<(), E> {
        self.visit_str(&value.to_string())
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<(), E> {
        self.visit_str(&value.to_string())
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<(), E> {
        self.visit_str(&value.to_string())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        if let Some(key) = self.key.filter(|key| !key.eq_ignore_ascii_case("reading")) {
            return Err(de::Error::custom(format_args!(
                "{key:?}: found a table or an unquoted date, expected text"
            )));
        }
        let mut stated = Vec::new();
        while let Some(key) = map.next_key::<String>()? {
            let name = key.to_ascii_lowercase().replace('-', "_");
            if stated.contains(&name) {
                return Err(de::Error::custom(format_args!("{key:?} is stated twice")));
            }
            stated.push(name);
            map.next_value_seed(Setting { policy: self.policy, key: Some(key) })?;
        }
        Ok(())
    }
}
