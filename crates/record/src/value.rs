//! The values of fields, and the walk over JSON that finds them.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer as _, MapAccess, SeqAccess};
use serde_json::value::RawValue;

use crate::ReadError;
use crate::scalar::{flag, whole_number};

/// A field's value as the file has it.
pub enum Value<'a> {
    /// A JSON string, or a table's cell.
    Text(Cow<'a, str>),
    /// The source of any other JSON value.
    Json(&'a str),
}

impl Value<'_> {
    /// The text, or the JSON source.
    #[inline]
    pub fn as_str(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Json(source) => source,
        }
    }

    /// The value as JSON on one line.
    pub(crate) fn to_json(&self) -> String {
        match self {
            Self::Text(text) => serde_json::to_string(text).unwrap_or_default(),
            // JSON has no raw line breaks within its strings, so these are all spacing.
            Self::Json(source) => source.replace(['\r', '\n'], " "),
        }
    }

    /// The source of a list, also when a table's cell or a string holds it.
    #[inline]
    pub(crate) fn list(&self) -> Option<&str> {
        Some(self.as_str().trim_start()).filter(|source| source.starts_with('['))
    }

    #[inline]
    pub(crate) fn number(&self) -> Result<u64, ReadError> {
        match self {
            // In JSON a point is never a thousands mark.
            Self::Json(source) if source.contains('.') && !source.contains(['e', 'E']) => {
                whole_number(source.trim_end_matches('0').trim_end_matches('.'))
                    .ok()
                    .filter(|_| source.trim_end_matches('0').ends_with('.'))
                    .ok_or_else(|| ReadError::found(source, "a whole number, 0 or more"))
            }
            _ => whole_number(self.as_str()),
        }
    }

    #[inline]
    pub(crate) fn flag(&self) -> Result<bool, ReadError> {
        flag(self.as_str()).ok_or_else(|| ReadError::found(self.as_str(), "true or false"))
    }

    /// Text, or an integer read as its digits.
    #[inline]
    pub(crate) fn name(&self) -> Result<&str, ReadError> {
        let is_integer =
            |source: &str| source.trim_start_matches('-').bytes().all(|b| b.is_ascii_digit());
        match self {
            Self::Json(source) if !is_integer(source) => Err(ReadError::found(source, "a string")),
            _ => Ok(self.as_str()),
        }
    }

    pub(crate) fn each(
        &self,
        what: &str,
        visit: impl FnMut(Value) -> Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        let expected = || ReadError::found(self.as_str(), format_args!("a list of {what}"));
        each_element(self.list().ok_or_else(expected)?, visit)
    }

    /// A short list of numbers, in which null is 0.
    pub(crate) fn numbers<const MOST: usize>(&self) -> Result<([u64; MOST], usize), ReadError> {
        let mut numbers = [0; MOST];
        let mut count = 0;
        self.each("numbers", |element| {
            let too_many =
                || ReadError::found(self.as_str(), format_args!("at most {MOST} numbers"));
            let slot = numbers.get_mut(count).ok_or_else(too_many)?;
            *slot = if element.as_str() == "null" { 0 } else { element.number()? };
            count += 1;
            Ok(())
        })?;
        Ok((numbers, count))
    }
}

/// Visits an object's keys and values in order, repeated keys too.
#[inline]
pub fn each_member(
    source: &str,
    mut visit: impl FnMut(&str, Value) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    if !source.trim_start().starts_with('{') {
        return Err(ReadError::found(source, "a JSON object"));
    }
    walk(source, &mut visit)
}

/// Visits a list's elements in order.
pub fn each_element(
    source: &str,
    mut visit: impl FnMut(Value) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    walk(source, &mut |_, value| visit(value))
}

type Visit<'a> = &'a mut dyn FnMut(&str, Value) -> Result<(), ReadError>;

/// Values stay as source text, so that a large seed keeps its digits and no tree is built.
fn walk(source: &str, visit: Visit) -> Result<(), ReadError> {
    let mut parser = serde_json::Deserializer::from_str(source);
    let mut walker = Walker { visit, refusal: None };
    let parsed = parser.deserialize_any(&mut walker).and_then(|()| parser.end());
    match (walker.refusal, parsed) {
        (Some(refusal), _) => Err(refusal),
        (None, parsed) => parsed.map_err(syntax_error),
    }
}

/// The error for JSON that does not parse, with its line and column.
pub fn syntax_error(error: serde_json::Error) -> ReadError {
    let text = error.to_string();
    let reason = text.split(" at line ").next().unwrap_or(&text).escape_debug();
    ReadError::malformed(format_args!("bad JSON at column {}: {reason}", error.column()))
        .on_line(Some(error.line().max(1) as u64))
}

struct Walker<'a> {
    visit: Visit<'a>,
    refusal: Option<ReadError>,
}

#[derive(Deserialize)]
struct BorrowedText<'a>(#[serde(borrow)] Cow<'a, str>);

impl Walker<'_> {
    fn visit<E: de::Error>(&mut self, key: &str, raw: &RawValue) -> Result<(), E> {
        let source = raw.get();
        let value = match source.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(text) if memchr::memchr(b'\\', text.as_bytes()).is_none() => {
                Value::Text(text.into())
            }
            Some(_) => {
                Value::Text(serde_json::from_str::<BorrowedText>(source).map_err(E::custom)?.0)
            }
            None => Value::Json(source),
        };
        (self.visit)(key, value).map_err(|refusal| E::custom(self.refusal.insert(refusal)))
    }
}

impl<'de> de::Visitor<'de> for &mut Walker<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object or a list")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        while let Some((BorrowedText(key), raw)) = members.next_entry()? {
            self.visit(&key, raw)?;
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<(), A::Error> {
        while let Some(raw) = elements.next_element()? {
            self.visit("", raw)?;
        }
        Ok(())
    }
}
