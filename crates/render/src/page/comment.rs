//! Finds the comments that are meant for us, spelt right or not.

use std::ops::Range;

use strsim::damerau_levenshtein;

use super::formats::{self, Extent, PageFormat};
use super::lines::{PageLine, indent, lines};

/// Comments that no format's markers use: MyST's, a link that is used as one, and what is left of
/// MDX's with a space in it or after Prettier has read it as Markdown.
const STRAY_OPENINGS: [&str; 4] = ["%", "[//]: # (", "{ /*", "{/_"];
/// How far a marker with no closing delimiter is followed.
const MAX_LINES: usize = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MarkerKind<'a> {
    /// With its arguments.
    Open(&'a str),
    Close,
    Skip,
    /// Not a marker of the page's format.
    Misspelt,
    /// What was expected in its place.
    Malformed(&'static str),
}

pub(super) struct Comment<'a> {
    pub(super) kind: MarkerKind<'a>,
    /// The format that it is written in.
    pub(super) format: &'static PageFormat,
    pub(super) line: usize,
    pub(super) text: &'a str,
    /// The bytes of its whole lines, with the last line ending.
    pub(super) lines: Range<usize>,
    /// What stands before it on its line.
    pub(super) prefix: &'a str,
}

/// The first comment for us that starts on `line` of a page in the format `own`.
pub(super) fn find<'a>(
    page: &'a str,
    line: PageLine<'a>,
    own: &'static PageFormat,
) -> Option<Comment<'a>> {
    let in_format = |&format: &&'static PageFormat| {
        let comment = match format.extent {
            Extent::Until(closing) => delimited(page, line, format, closing),
            Extent::Line | Extent::Indented => leading(page, line, format),
        }?;
        match comment.kind {
            _ if format == own => Some(comment),
            MarkerKind::Skip => Some(comment),
            MarkerKind::Misspelt => None,
            _ => Some(Comment { kind: MarkerKind::Misspelt, ..comment }),
        }
    };
    formats::ALL.iter().find_map(in_format).or_else(|| stray(line, own))
}

fn delimited<'a>(
    page: &'a str,
    line: PageLine<'a>,
    format: &'static PageFormat,
    closing: &str,
) -> Option<Comment<'a>> {
    let mut backtick_runs = 0;
    let mut counted = 0;
    for (at, opening) in line.text.match_indices(format.opening) {
        let prefix = &line.text[..at];
        let start = line.start + at;
        backtick_runs +=
            prefix[counted..].split(|c| c != '`').filter(|run| !run.is_empty()).count();
        counted = at;
        if backtick_runs % 2 == 1 || prefix.ends_with('`') {
            continue;
        }
        // No comment reaches past the next, so unclosed ones cost no more than closed ones.
        let rest = &page[start + opening.len()..];
        let rest = &rest[..rest.find(opening).unwrap_or(rest.len())];
        let closed = rest.find(closing).map(|end| &rest[..end]);
        let inside = closed.or(lines(rest).next().map(|first| first.text)).unwrap_or_default();
        let Some(kind) = classify(inside) else { continue };

        let end = start + opening.len() + inside.len() + closed.map_or(0, |_| closing.len());
        let after = lines(&page[end..]).next();
        let is_alone = is_margin(prefix) && after.is_none_or(|after| after.text.trim().is_empty());
        let kind = match kind {
            MarkerKind::Misspelt => kind,
            _ if closed.is_none() => MarkerKind::Malformed("the end of the comment"),
            _ if !is_alone => MarkerKind::Malformed("the marker on a line of its own"),
            _ => kind,
        };
        let lines = line.start..end + after.map_or(0, |after| after.end());
        let text = &page[start..end];
        return Some(Comment { kind, format, line: line.number, text, lines, prefix });
    }
    None
}

/// A comment that has no closing delimiter.
fn leading<'a>(
    page: &'a str,
    line: PageLine<'a>,
    format: &'static PageFormat,
) -> Option<Comment<'a>> {
    let (prefix, rest) = line.text.split_once(format.opening)?;
    // `.. _tileproof:` is a label, and `.. |tileproof|` a substitution.
    if !is_margin(prefix) || !rest.trim_start().starts_with(|c: char| c == '/' || c.is_alphabetic())
    {
        return None;
    }
    let mut kind = classify(rest)?;
    let start = line.start + prefix.len();
    let mut end = line.end();
    if let (MarkerKind::Open(_), Extent::Indented) = (kind, format.extent) {
        let continues = |next: &PageLine<'_>| {
            let text = next.text.trim();
            indent(next.text) > prefix.len() && !text.is_empty() && !text.starts_with(".. ")
        };
        let later = lines(&page[end..]).take(MAX_LINES).take_while(continues);
        end += later.last().map_or(0, |last| last.end());
        kind = classify(&page[start + format.opening.len()..end])?;
    }
    if !rest.starts_with([' ', '\t']) {
        kind = MarkerKind::Misspelt;
    }
    let text = &page[start..end];
    Some(Comment { kind, format, line: line.number, text, lines: line.start..end, prefix })
}

/// A marker in a kind of comment that would otherwise be passed over in silence.
fn stray<'a>(line: PageLine<'a>, format: &'static PageFormat) -> Option<Comment<'a>> {
    let text = line.text.trim();
    let rest = STRAY_OPENINGS.iter().find_map(|opening| text.strip_prefix(opening))?;
    let lines = line.start..line.end();
    let line = line.number;
    let comment = Comment { kind: MarkerKind::Misspelt, format, line, text, lines, prefix: "" };
    ["/tileproof", "tileproof render"]
        .iter()
        .any(|start| rest.trim_start().starts_with(start))
        .then_some(comment)
}

/// Whether `prefix` only puts a line in a list item, a definition or a block quote.
fn is_margin(prefix: &str) -> bool {
    prefix.chars().all(|c| " \t>-+*.):".contains(c) || c.is_numeric())
}

/// What a comment with this inside means; none if it is somebody else's.
fn classify(inside: &str) -> Option<MarkerKind<'_>> {
    let inside = inside.trim();
    let (name, rest) = inside.split_once(char::is_whitespace).unwrap_or((inside, ""));
    let rest = rest.trim_start();
    let (command, args) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    match (name, command, args) {
        ("tileproof", "render", _) => Some(MarkerKind::Open(args)),
        ("/tileproof", "", _) => Some(MarkerKind::Close),
        ("tileproof", "skip", "") => Some(MarkerKind::Skip),
        _ => is_near_miss(inside).then_some(MarkerKind::Misspelt),
    }
}

/// Whether a comment is a failed attempt at a marker, and not a remark about tileproof.
fn is_near_miss(inside: &str) -> bool {
    let resembles = |word: &str, right: &str| {
        word.len() < 16 && damerau_levenshtein(&word.to_lowercase(), right) <= 2
    };
    let mut words = inside.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.next().is_some_and(|name| resembles(name, "tileproof"))
        && (inside.starts_with('/')
            || words.next().is_none_or(|word| resembles(word, "render") || word == "end")
            || ["--board", "--moves", "--at", "--svg"].iter().any(|flag| inside.contains(flag)))
}

/// Splits arguments at spaces outside quotes. A backslash is part of a Windows path, not an escape.
pub(super) fn split(args: &str) -> Option<Vec<String>> {
    let mut words = Vec::new();
    let mut word = None::<String>;
    let mut closing = None;
    // A marker of several lines in a block quote has a `>` at the start of each.
    let lines = lines(args).map(|line| line.text.trim_start_matches([' ', '\t', '>']));
    for c in lines.flat_map(|line| line.chars().chain(['\n'])) {
        let may_quote = word.as_ref().is_none_or(|word| word.ends_with('='));
        match (closing, c) {
            (Some(quote), _) if c == quote => closing = None,
            (None, '"' | '\'' | '“') if may_quote => {
                closing = Some(if c == '“' { '”' } else { c });
                word.get_or_insert_default();
            }
            (None, _) if c.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(c),
        }
    }
    closing.is_none().then_some(words)
}
