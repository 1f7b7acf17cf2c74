//! Finds the HTML comments that are meant for us, spelt right or not.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use strsim::damerau_levenshtein;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Open(Vec<String>),
    Close,
    Skip,
    /// An opening marker in an indented code block, which its author may not know is code.
    Indented,
    /// What was expected in its place.
    Malformed(&'static str),
}

pub(super) struct Comment<'a> {
    pub(super) kind: Kind,
    pub(super) line: usize,
    pub(super) text: &'a str,
    /// The bytes of its whole lines, with the last line ending.
    pub(super) lines: Range<usize>,
    /// What stands before it on its line.
    pub(super) prefix: &'a str,
}

const SPELLING: &str = "`<!-- tileproof render ARGS -->` or `<!-- /tileproof -->`";

pub(super) fn find(page: &str) -> Vec<Comment<'_>> {
    let code = code_ranges(page);
    let mut comments = Vec::new();
    let (mut line, mut line_start, mut counted) = (1, 0, 0);
    let mut starts = page.match_indices("<!--").map(|(start, _)| start).peekable();
    while let Some(start) = starts.next() {
        for (offset, _) in page[counted..start].match_indices('\n') {
            (line, line_start) = (line + 1, counted + offset + 1);
        }
        counted = start;

        let until_next = &page[start..starts.peek().copied().unwrap_or(page.len())];
        let closed = until_next[4..].find("-->").map(|end| &until_next[..end + 7]);
        let text = closed.or(until_next.lines().next()).unwrap_or_default();
        let inside = text[4..].strip_suffix("-->").unwrap_or(&text[4..]);
        let Some(kind) = classify(inside) else { continue };

        let rest = &page[start + text.len()..];
        let blank = rest.len() - rest.trim_start_matches([' ', '\t']).len();
        let ends_line = matches!(rest.as_bytes().get(blank), None | Some(b'\n'));
        let prefix = &page[line_start..start];
        let starts_line = prefix.chars().rev().all(|c| " \t>-+*.)".contains(c) || c.is_numeric());
        let enclosing = code[..code.partition_point(|(range, _)| range.start <= start)].last();
        let kind = match (enclosing.filter(|(range, _)| range.contains(&start)), kind) {
            (Some((_, true)), Kind::Open(_)) => Kind::Indented,
            (Some(_), _) => continue,
            _ if closed.is_none() => Kind::Malformed("`-->` at the end of the marker"),
            _ if !(starts_line && ends_line) => Kind::Malformed("the marker on a line of its own"),
            (None, kind) => kind,
        };
        let lines = line_start..page.len().min(start + text.len() + blank + 1);
        comments.push(Comment { kind, line, text, lines, prefix });
    }
    comments
}

/// Where Markdown shows text as code, and whether only because it is indented.
fn code_ranges(page: &str) -> Vec<(Range<usize>, bool)> {
    let code = |(event, range)| match event {
        Event::Start(Tag::CodeBlock(kind)) => Some((range, kind == CodeBlockKind::Indented)),
        Event::Code(_) => Some((range, false)),
        _ => None,
    };
    Parser::new(page).into_offset_iter().filter_map(code).collect()
}

/// What a comment with this inside means; none if it is somebody else's.
fn classify(inside: &str) -> Option<Kind> {
    let inside = inside.trim();
    let (name, rest) = inside.split_once(char::is_whitespace).unwrap_or((inside, ""));
    let rest = rest.trim_start();
    let (command, args) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    match (name, command, args) {
        ("tileproof", "render", _) => {
            Some(split(args).map_or(Kind::Malformed("a closing quote"), Kind::Open))
        }
        ("/tileproof", "", _) => Some(Kind::Close),
        ("tileproof", "skip", "") => Some(Kind::Skip),
        _ => is_near_miss(inside).then_some(Kind::Malformed(SPELLING)),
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
fn split(args: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut closing) = (Vec::new(), None::<String>, None);
    // A marker of several lines in a block quote has a `>` at the start of each.
    let lines = args.lines().map(|line| line.trim_start_matches([' ', '\t', '>']));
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
