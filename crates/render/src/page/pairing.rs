//! Pairs opening markers with closing ones, and says what is wrong with the others.

use std::fmt::Display;

use super::comment::{self, Comment, MarkerKind};
use super::content::MarkerContent;
use super::formats::{self, PageFormat};
use super::lines::lines;
use super::marker::Marker;
use super::markup::{MarkerPlace, Markup, has_caption};
use crate::panel::printable;

/// A page with more is not read further.
const MAX_ERRORS: usize = 100;
const QUOTED_CHARS: usize = 80;
const OPEN: &str = "tileproof render ARGS";
const CLOSE: &str = "/tileproof";
/// A comment under a diagram that says that its last line is no remark of the author's.
const CAPTION_SIGNATURE: &str = "caption by tileproof";

/// A marker that is unclosed, unopened, misspelt or misplaced, or a pair around an author's text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("found {found}, expected {expected}")]
pub struct MarkerError {
    line: usize,
    found: String,
    expected: String,
}

impl MarkerError {
    /// The marker's line, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }
}

/// The markers of a page that is read in one format.
#[derive(Debug)]
pub(super) struct Pairing<'a> {
    pub(super) markers: Vec<Marker<'a>>,
    pub(super) errors: Vec<MarkerError>,
    /// The lines of the `skip` markers.
    pub(super) skips: Vec<usize>,
    /// The format that the first marker is written in.
    pub(super) first_format: Option<&'static PageFormat>,
    page: &'a str,
    format: &'static PageFormat,
}

/// What the next closing marker would close.
enum Opened<'a> {
    Nothing,
    /// A marker that has been reported.
    Broken,
    Marker(Comment<'a>, &'a str, Box<dyn Markup>),
}

impl<'a> Pairing<'a> {
    pub(super) fn of(page: &'a str, format: &'static PageFormat) -> Self {
        let mut pairing = Self {
            markers: Default::default(),
            errors: Default::default(),
            skips: Default::default(),
            first_format: None,
            page,
            format,
        };
        let mut scanner = (format.scanner)();
        let mut opened = Opened::Nothing;
        let mut read_to = 0;
        let mut in_open_fence = None;
        for line in lines(page) {
            let place = scanner.place(line.text);
            if pairing.errors.len() >= MAX_ERRORS {
                return pairing;
            }
            if !scanner.is_fenced() {
                in_open_fence = None;
            }
            if line.start < read_to {
                continue;
            }
            let Some(comment) = comment::find(page, line, format) else { continue };
            if place == MarkerPlace::Code {
                in_open_fence = in_open_fence.or(Some(comment).filter(|_| scanner.is_fenced()));
            } else if comment.kind == MarkerKind::Skip {
                pairing.skips.push(line.number);
            } else {
                read_to = comment.lines.end;
                pairing.first_format.get_or_insert(comment.format);
                opened = pairing.add(opened, comment, place, scanner.markup());
            }
        }
        pairing.abandon(opened);
        if let Some(comment) = in_open_fence {
            pairing.report(&comment, "an end to the code block that it stands in");
        }
        pairing
    }

    fn add(
        &mut self,
        opened: Opened<'a>,
        comment: Comment<'a>,
        place: MarkerPlace,
        markup: Box<dyn Markup>,
    ) -> Opened<'a> {
        if comment.kind == MarkerKind::Close {
            match (opened, place) {
                (Opened::Broken, _) => {}
                (Opened::Nothing, _) => {
                    let open = self.format.spell(OPEN);
                    self.report(&comment, format_args!("{open} before it to open it"));
                }
                (Opened::Marker(..), MarkerPlace::Unfit(expected)) => {
                    self.report(&comment, expected)
                }
                (Opened::Marker(open, args, markup), _) => self.pair(&open, &comment, args, markup),
            }
            return Opened::Nothing;
        }
        self.abandon(opened);
        match (comment.kind, place) {
            (MarkerKind::Malformed(expected), _)
            | (MarkerKind::Open(_), MarkerPlace::Unfit(expected)) => {
                self.report(&comment, expected);
            }
            (MarkerKind::Open(args), _) if comment::split(args).is_none() => {
                self.report(&comment, "a closing quote");
            }
            (MarkerKind::Open(args), _) => return Opened::Marker(comment, args, markup),
            _ => {
                let [open, close] = [OPEN, CLOSE].map(|inside| self.format.spell(inside));
                self.report(&comment, format_args!("{open} or {close}"));
            }
        }
        Opened::Broken
    }

    fn pair(
        &mut self,
        open: &Comment<'a>,
        close: &Comment<'a>,
        args: &'a str,
        markup: Box<dyn Markup>,
    ) {
        let content = open.lines.end..close.lines.start;
        let signature = self.format.comment(CAPTION_SIGNATURE);
        let last_line =
            lines(&self.page[content.clone()]).filter(|line| !line.text.trim().is_empty()).last();
        let signed_at = last_line.filter(|line| {
            line.text.trim_matches([' ', '\t', '>']) == signature.trim_end_matches('>')
        });
        let diagram_length = signed_at.map_or(content.len(), |line| line.start);
        let MarkerContent { text, blanks, .. } =
            MarkerContent::of(&self.page[content.start..][..diagram_length]);
        // A remark that an author added looks like a caption.
        let has_remark = has_caption(&text) && signed_at.is_none() && !args.contains("--caption");
        if text.is_empty() || formats::wrote(&text) && !has_remark {
            let lines = open.line..close.line + 1;
            let prefix = open.prefix;
            self.markers.push(Marker {
                lines,
                args,
                prefix,
                content,
                diagram_length,
                signature,
                markup,
            });
            return;
        }
        let first = open.line + lines(&self.page[open.lines.clone()]).count() + blanks[0];
        let lines = match first + text.lines().count() - 1 {
            last if last == first => format!("line {first}"),
            last => format!("lines {first} to {last}"),
        };
        let or_else = if has_remark { ", or delete it if it is an old caption" } else { "" };
        self.errors.push(MarkerError {
            line: open.line,
            found: format!("text that tileproof did not write between the markers, on {lines}"),
            expected: format!(
                "a diagram or nothing; put {} above that text{or_else}",
                self.format.spell(CLOSE)
            ),
        });
    }

    fn abandon(&mut self, opened: Opened<'a>) {
        if let Opened::Marker(open, ..) = opened {
            self.report(&open, format_args!("{} after it to close it", self.format.spell(CLOSE)));
        }
    }

    fn report(&mut self, comment: &Comment<'_>, expected: impl Display) {
        let mut characters = comment.text.trim_end().chars();
        let start: String = characters.by_ref().take(QUOTED_CHARS).collect();
        let more = if characters.next().is_some() { "..." } else { "" };
        let found = format!("`{}{more}`", printable(&start));
        self.errors.push(MarkerError { line: comment.line, found, expected: expected.to_string() });
    }
}
