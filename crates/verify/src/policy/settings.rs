//! A policy as named settings: in a TOML file, a JSON object or a query string.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess};
use tileproof_logs::Reading;
use tileproof_record::settings::{Settings, Takes};

use super::Policy;

/// A setting that is unknown, or has a value that it cannot take.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PolicyError(String);

impl Policy {
    /// Changes the setting that a policy file calls `key`, to a value as it would be typed. A list
    /// grows by the value.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), PolicyError> {
        let name = key.trim().to_ascii_lowercase().replace('-', "_");
        let name = name.strip_prefix("reading.").unwrap_or(&name);
        let outcome = if let Some(setting) = Self::ALL.iter().find(|each| each.name == name) {
            (setting.set)(self, value)
        } else if let Some(setting) = Reading::ALL.iter().find(|each| each.name == name) {
            (setting.set)(&mut self.reading, value)
        } else {
            let own = names::<Self>();
            let reading = names::<Reading>();
            Err(format!("no such setting; expected {own}, or under reading: {reading}"))
        };
        outcome.map_err(|reason| PolicyError(format!("{key:?}: {reason}")))?;
        if self.ranked && !self.allow.is_empty() {
            return Err(PolicyError("nothing can be allowed under ranked".into()));
        }
        Ok(())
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
        let text = tileproof_logs::decode_text(file);
        toml::from_str(&text).map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or("");
            let line = before.matches('\n').count() + 1;
            PolicyError(format!("line {line}: {}", error.message().replace(char::is_control, " ")))
        })
    }
}

fn names<T: Settings>() -> String {
    Vec::from_iter(T::ALL.iter().map(|setting| setting.name)).join(", ")
}

fn takes_many<T: Settings>(key: &str) -> bool {
    let name = key.to_ascii_lowercase().replace('-', "_");
    T::ALL.iter().any(|setting| setting.name == name && matches!(setting.takes, Takes::Many(_)))
}

impl<'de> Deserialize<'de> for Policy {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut policy = Self::default();
        deserializer.deserialize_map(SettingVisitor { policy: &mut policy, key: None })?;
        Ok(policy)
    }
}

/// Applies a value to a policy as soon as it is read, so that an error has the value's place.
struct SettingVisitor<'a> {
    policy: &'a mut Policy,
    /// None for the whole policy.
    key: Option<String>,
}

impl<'de> de::DeserializeSeed<'de> for SettingVisitor<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> de::Visitor<'de> for SettingVisitor<'_> {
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

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let key = self.key.unwrap_or_default();
        if !takes_many::<Policy>(&key) && !takes_many::<Reading>(&key) {
            return Err(de::Error::custom(format_args!(
                "{key:?}: found a list, expected one value"
            )));
        }
        while let Some(value) = list.next_element::<String>()? {
            self.policy.set(&key, &value).map_err(de::Error::custom)?;
        }
        Ok(())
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
            map.next_value_seed(SettingVisitor { policy: self.policy, key: Some(key) })?;
        }
        Ok(())
    }
}
