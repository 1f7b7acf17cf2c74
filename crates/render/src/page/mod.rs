//! The diagrams in a document: those that markers own, and those that someone typed.
//!
//! This module finds markers and is handed their content. It reads no file.
//!
//! ```
//! use tileproof_render::page::Page;
//!
//! let page = Page::parse("<!-- tileproof render game.json -->\n<!-- /tileproof -->\n");
//! assert_eq!(page.markers()[0].args(), ["game.json"]);
//! assert_eq!(
//!     page.filled(["a diagram"]),
//!     "<!-- tileproof render game.json -->\na diagram\n<!-- /tileproof -->\n"
//! );
//! ```

mod comment;
mod marker;
mod typed;

use comment::Kind;
pub use marker::{Marker, MarkerError};
pub use typed::{Outcome, TypedDiagram};

/// A Markdown or plain text document.
#[derive(Clone, Debug)]
pub struct Page<'a> {
    text: &'a str,
    markers: Vec<Marker>,
    errors: Vec<MarkerError>,
    typed: Vec<TypedDiagram>,
}

impl<'a> Page<'a> {
    /// Finds the markers of `text`, which has no byte order mark, and checks its typed diagrams.
    pub fn parse(text: &'a str) -> Self {
        // One kind of line ending, at the same byte offsets as in `text`.
        let uniform = text.replace("\r\n", " \n").replace('\r', "\n");
        let comments = comment::find(&uniform);
        let (markers, errors) = marker::pair(&comments);
        let lines_of = |kind| comments.iter().filter(move |c| c.kind == kind).map(|c| c.line);
        let skips: Vec<usize> = lines_of(Kind::Skip).collect();
        let is_owned = |line: usize| {
            let earlier = markers.partition_point(|marker| marker.line() <= line);
            markers[..earlier].last().is_some_and(|marker| line <= marker.last_line)
        };
        let lines = (1..).zip(uniform.lines()).filter(|&(line, _)| !is_owned(line));
        let mut typed = typed::check(lines, &skips);
        typed.extend(lines_of(Kind::Indented).map(|line| TypedDiagram {
            line,
            outcome: Outcome::Unchecked("a marker indented so far that Markdown shows it as code"),
        }));
        Self { text, markers, errors, typed }
    }

    /// The well-formed pairs of markers, in order.
    pub fn markers(&self) -> &[Marker] {
        &self.markers
    }

    /// The markers that are unclosed, unopened or misspelt.
    pub fn errors(&self) -> &[MarkerError] {
        &self.errors
    }

    /// The diagrams outside any markers.
    pub fn typed(&self) -> &[TypedDiagram] {
        &self.typed
    }

    /// What stands between the two markers of a pair of this page.
    pub fn content(&self, marker: &Marker) -> &'a str {
        self.text.get(marker.content.clone()).unwrap_or_default()
    }

    /// The page with each of `contents` between the next pair of markers, and all else unchanged.
    /// The new lines get the indent and the line ending of their opening marker.
    pub fn filled(&self, contents: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        let (mut page, mut copied) = (String::new(), 0);
        for (marker, content) in self.markers.iter().zip(contents) {
            page += &self.text[copied..marker.content.start];
            let ending = ["\r\n", "\r"].into_iter().find(|ending| page.ends_with(ending));
            for line in content.as_ref().lines() {
                page += [&marker.indent, line].concat().trim_end();
                page += ending.unwrap_or("\n");
            }
            copied = marker.content.end;
        }
        page + &self.text[copied..]
    }
}
