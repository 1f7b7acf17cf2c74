//! The value in one cell of a log.

use std::fmt;

use super::shape::Shape;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Value<'a> {
    /// A null, a NaN or an empty cell. It claims nothing.
    Null,
    Number(f64),
    Flag(bool),
    Text(&'a str),
    Array(Array<'a>),
    /// A value of a field that is not read.
    Skipped,
}

/// Numbers in up to three dimensions. A null among them is NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Array<'a> {
    pub shape: Shape,
    pub numbers: &'a [f32],
}

/// A whole number with more digits than this would lose some as a float, so it stays text.
pub(super) const MOST_DIGITS: usize = 15;

/// Starts the text that stands for bytes with no meaning as text, such as a hash.
pub(super) const OPAQUE: char = char::REPLACEMENT_CHARACTER;

impl<'a> Value<'a> {
    /// The value of a single word.
    #[inline]
    pub(crate) fn of_word(word: &'a str) -> Self {
        let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
        match word.as_bytes() {
            [] | [b'.' | b'-' | b'_' | b'*'] => Self::Null,
            digits if digits.len() <= MOST_DIGITS && digits.iter().all(u8::is_ascii_digit) => {
                Self::Number(
                    digits.iter().fold(0, |number, digit| 10 * number + i64::from(digit - b'0'))
                        as f64,
                )
            }
            [b'0'..=b'9' | b'-' | b'+' | b'.', ..] => match word.parse::<f64>() {
                Ok(_) if word.len() > MOST_DIGITS && !word.contains('.') => Self::Text(word),
                Ok(number) if number.is_finite() => Self::Number(number),
                _ => Self::Text(word),
            },
            [b't' | b'T', ..] if is("true") => Self::Flag(true),
            [b'f' | b'F', ..] if is("false") => Self::Flag(false),
            [b'n' | b'N', ..] if is("null") || is("none") || is("nil") || is("nan") => Self::Null,
            _ if word == "·" => Self::Null,
            _ => Self::Text(word),
        }
    }

    /// The value as an element of an array, if it can be one.
    pub(crate) fn element(self) -> Option<f64> {
        match self {
            Self::Null => Some(f64::NAN),
            Self::Number(number) => Some(number),
            Self::Flag(flag) => Some(flag.into()),
            Self::Text("-inf" | "-Infinity") => Some(f64::NEG_INFINITY),
            _ => None,
        }
    }

    /// Its text, or nothing if it is no text.
    pub(crate) fn text(self) -> &'a str {
        if let Self::Text(text) = self { text } else { "" }
    }

    /// Whether it is of a type that is not read. It may tell games apart, and claims nothing.
    pub(crate) fn is_opaque(self) -> bool {
        self == Self::Skipped || self.text().starts_with(OPAQUE)
    }

    /// Its numbers, or none if it is no array.
    pub(crate) fn numbers(self) -> &'a [f32] {
        if let Self::Array(array) = self { array.numbers } else { &[] }
    }

    /// The value as a whole number of 0 or more.
    #[inline(always)]
    pub(crate) fn count(self) -> Option<f64> {
        /// From here on a float has no fraction, so adding this rounds a smaller number.
        const WHOLE: f64 = (1_u64 << 52) as f64;
        let number = match self {
            Self::Number(number) => number,
            Self::Text(text) => tileproof_record::scalar::whole_number(text).ok()? as f64,
            _ => return None,
        };
        ((0.0..WHOLE).contains(&number) && number + WHOLE - WHOLE == number).then_some(number)
    }

    #[inline(always)]
    pub(crate) fn flag(self) -> Option<bool> {
        match self {
            Self::Flag(flag) => Some(flag),
            Self::Number(number) => (number == 0.0 || number == 1.0).then_some(number == 1.0),
            Self::Text(text) if text.len() > 1 => tileproof_record::scalar::flag(text),
            _ => None,
        }
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null | Self::Skipped => Ok(()),
            Self::Number(number) => number.fmt(f),
            Self::Flag(flag) => flag.fmt(f),
            Self::Text(text) => f.write_str(text),
            Self::Array(array) => {
                let shown =
                    array.numbers.iter().take(64).map(|&number| f64::from(number).to_string());
                write!(f, "[{}]", Vec::from_iter(shown).join(", "))
            }
        }
    }
}
