//! A whole page.

use super::formats::{self, PageFormat};
use super::lines::{PageLine, lines};
use super::marker::Marker;
use super::pairing::{MarkerError, Pairing};
use super::typed::{self, TypedDiagram};

/// A document in Markdown, MDX, reStructuredText, AsciiDoc or plain text.
#[derive(Debug)]
pub struct Page<'a> {
    text: &'a str,
    pairing: Pairing<'a>,
}

impl<'a> Page<'a> {
    /// Finds the markers of a Markdown `text`, which has no byte order mark.
    pub fn parse(text: &'a str) -> Self {
        Self::in_format(text, &formats::MARKDOWN)
    }

    /// Parses a file with this `extension`. Where that leaves a choice of formats, as `txt`
    /// or an unknown one does, the first marker decides.
    pub fn parse_as(text: &'a str, extension: &str) -> Self {
        let possible = formats::of_extension(extension).unwrap_or(&formats::ALL);
        let page = Self::in_format(text, possible[0]);
        match page.pairing.first_format {
            Some(format) if possible[1..].contains(&format) => Self::in_format(text, format),
            _ => page,
        }
    }

    /// Whether files with this `extension` are pages.
    pub fn has_format(extension: &str) -> bool {
        formats::of_extension(extension).is_some()
    }

    fn in_format(text: &'a str, format: &'static PageFormat) -> Self {
        Self { text, pairing: Pairing::of(text, format) }
    }

    /// The pairs of markers that can be filled, in order. Each holds a diagram or nothing.
    pub fn markers(&self) -> &[Marker<'a>] {
        &self.pairing.markers
    }

    /// What is wrong with all other markers, or with the first hundred of them.
    pub fn errors(&self) -> &[MarkerError] {
        &self.pairing.errors
    }

    /// Checks the diagrams outside any markers.
    pub fn typed(&self) -> impl Iterator<Item = TypedDiagram> {
        let mut markers = self.markers().iter().peekable();
        let is_free = move |line: &PageLine<'_>| {
            markers.next_if(|marker| marker.lines.end <= line.number);
            markers.peek().is_none_or(|marker| !marker.lines.contains(&line.number))
        };
        typed::check(lines(self.text).filter(is_free), &self.pairing.skips)
    }

    /// The page with each of `contents` between the next pair of markers, and all else unchanged.
    /// The new lines get the indent and the line ending of their opening marker. Content that only
    /// a formatter has changed is kept.
    pub fn filled(&self, contents: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        let mut page = String::new();
        let mut copied = 0;
        for (marker, content) in self.markers().iter().zip(contents) {
            page += &self.text[copied..marker.content.start];
            marker.fill(&mut page, &self.text[marker.content.clone()], content.as_ref());
            copied = marker.content.end;
        }
        page + &self.text[copied..]
    }
}
