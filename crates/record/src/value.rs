use std::borrow::Cow;

use crate::ReadError;
use crate::json::each_element;
use crate::scalar::{flag, whole_number};

/// A field's value as the file has it.
pub(crate) enum Value<'a> {
    /// A JSON string, or a table's cell.
    Text(Cow<'a, str>),
    /// The source of any other JSON value.
    Json(&'a str),
}

impl Value<'_> {
    #[inline]
    pub(crate) fn as_str(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Json(source) => source,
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
        let (mut numbers, mut count) = ([0; MOST], 0);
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
