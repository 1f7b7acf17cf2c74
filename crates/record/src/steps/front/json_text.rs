//! JSON as spans of its text. No tree is built, so memory stays that of the text.

use std::ops::Range;

use crate::stream::json_scan::value_length;

pub(super) type Span = Range<usize>;

/// The members of an object or the elements of a list, one at a time.
#[derive(Clone)]
pub(super) struct Children {
    rest: Span,
    is_object: bool,
    is_string: bool,
}

pub(super) fn is_object(text: &str, span: &Span) -> bool {
    text[span.clone()].starts_with('{')
}

pub(super) fn is_list(text: &str, span: &Span) -> bool {
    text[span.clone()].starts_with(['[', '('])
}

pub(super) fn unquoted<'a>(text: &'a str, span: &Span) -> &'a str {
    text[span.clone()].trim_matches(['"', '\''])
}

impl Children {
    pub(super) fn of(text: &str, span: &Span) -> Self {
        let is_object = is_object(text, span);
        let start = if is_object || is_list(text, span) { span.start + 1 } else { span.end };
        Self { rest: start..span.end, is_object, is_string: false }
    }

    /// The same, but a string of ASCII letters and digits is a list of them.
    pub(super) fn or_letters(text: &str, span: &Span) -> Self {
        let letters = unquoted(text, span);
        if letters.len() + 2 == span.len()
            && text[span.clone()].starts_with(['"', '\''])
            && letters.bytes().all(|byte| byte.is_ascii_alphanumeric())
        {
            return Self { rest: span.start + 1..span.end - 1, is_object: false, is_string: true };
        }
        Self::of(text, span)
    }

    /// The next key, which is empty in a list, and its value.
    pub(super) fn next<'a>(&mut self, text: &'a str) -> Option<(&'a str, Span)> {
        if self.is_string {
            return self.rest.next().map(|at| ("", at..at + 1));
        }
        let key = if self.is_object { unquoted(text, &self.next_value(text)?) } else { "" };
        Some((key, self.next_value(text)?))
    }

    pub(super) fn iter(mut self, text: &str) -> impl Iterator<Item = (&str, Span)> + Clone {
        std::iter::from_fn(move || self.next(text))
    }

    fn next_value(&mut self, text: &str) -> Option<Span> {
        let bytes = &text.as_bytes()[..self.rest.end];
        let start = self
            .rest
            .clone()
            .find(|&at| !bytes[at].is_ascii_whitespace() && !b",:".contains(&bytes[at]))?;
        let end = start + value_length(&bytes[start..]).filter(|&length| length > 0)?;
        self.rest.start = end;
        Some(start..end)
    }
}
