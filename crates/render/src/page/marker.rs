//! Pairs opening markers with closing ones.

use std::ops::Range;

use super::comment::{Comment, Kind};

/// An opening and a closing marker, which own the lines between them.
#[derive(Clone, Debug)]
pub struct Marker {
    line: usize,
    args: Vec<String>,
    pub(super) last_line: usize,
    pub(super) content: Range<usize>,
    /// What keeps a line inside the marker's list item or block quote.
    pub(super) indent: String,
}

impl Marker {
    /// The line of the opening marker, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The words after `tileproof render`, without their quotes.
    pub fn args(&self) -> &[String] {
        &self.args
    }
}

/// A marker that is unclosed, unopened or misspelt.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("found `{found}`, expected {expected}")]
pub struct MarkerError {
    line: usize,
    found: String,
    expected: &'static str,
}

impl MarkerError {
    /// The marker's line, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    fn new(comment: &Comment<'_>, expected: &'static str) -> Self {
        let printable = |c: char| if c.is_control() { ' ' } else { c };
        let mut found: String = comment.text.trim_end().chars().take(80).map(printable).collect();
        if comment.text.chars().nth(80).is_some() {
            found += "...";
        }
        Self { line: comment.line, found, expected }
    }
}

pub(super) fn pair(comments: &[Comment<'_>]) -> (Vec<Marker>, Vec<MarkerError>) {
    let (mut markers, mut errors) = (Vec::new(), Vec::new());
    let is_marker = |comment: &&Comment<'_>| !matches!(comment.kind, Kind::Skip | Kind::Indented);
    let mut comments = comments.iter().filter(is_marker).peekable();
    while let Some(comment) = comments.next() {
        let close =
            comments.next_if(|next| next.kind == Kind::Close && comment.kind != Kind::Close);
        let expected = match (&comment.kind, close) {
            (Kind::Open(args), Some(close)) => {
                let blank = |c| if matches!(c, '>' | '\t') { c } else { ' ' };
                markers.push(Marker {
                    line: comment.line,
                    args: args.clone(),
                    last_line: close.line,
                    content: comment.lines.end..close.lines.start,
                    indent: comment.prefix.chars().map(blank).collect(),
                });
                continue;
            }
            (Kind::Open(_), None) => "`<!-- /tileproof -->` after it to close it",
            (Kind::Malformed(expected), _) => expected,
            _ => "`<!-- tileproof render ARGS -->` before it to open it",
        };
        errors.push(MarkerError::new(comment, expected));
    }
    (markers, errors)
}
