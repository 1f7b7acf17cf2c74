//! The names of players, challenges and tokens.

use std::fmt::Display;

use tileproof_verify::ticket::Ticket;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{canonical_combining_class, is_combining_mark};
use unicode_security::{GeneralSecurityProfile, skeleton};
use unicode_width::UnicodeWidthChar;

use crate::refusal::{Code, Refusal, Result};

/// As many as Burmese puts around one letter.
const MAX_MARKS: usize = 5;
/// As many as Vietnamese puts above one letter.
const MAX_STACKED_MARKS: usize = 2;

/// A visitor's nickname, with its spaces tidied, if every character of it can be seen.
pub(crate) fn nickname(typed: &str) -> Result<String> {
    let normal: String = typed.nfkc().collect();
    let name = normal.split_whitespace().collect::<Vec<_>>().join(" ");
    let expected = "a nickname of 1 to 32 letters, digits, spaces and ASCII signs";
    let is_joiner = |c| matches!(c, '\u{200c}' | '\u{200d}');
    let is_allowed = |c: char| matches!(c, ' '..='~') || (c.identifier_allowed() && !is_joiner(c));
    if let Some(odd) = name.chars().find(|&c| !is_allowed(c)) {
        return Err(refuse(format_args!("U+{:04X}", u32::from(odd)), expected));
    }
    let length = name.chars().count();
    if !(1..=32).contains(&length) {
        return Err(refuse(format_args!("{length} characters"), expected));
    }
    // Browsers and proxies rewrite such a path, so `/players/{name}` would reach another player.
    if name.starts_with('/') || name.contains("//") || name.split('/').any(is_dot_segment) {
        return Err(refuse("slashes or dots that read as a path", expected));
    }
    check(&name)?;
    Ok(name)
}

/// What holds for any new player: a ticket can carry the name, and it shows on its own row alone.
pub(crate) fn check(name: &str) -> Result<()> {
    Ticket::check_player(name).map_err(|error| Code::BadRequest.because(error))?;
    if name.chars().all(is_blank) {
        return Err(refuse("a blank name", "one that can be seen"));
    }
    let decomposed: Vec<char> =
        name.nfd().filter(|&c| is_combining_mark(c) || !is_unseen(c)).collect();
    if decomposed.split(|&c| !is_combining_mark(c)).any(is_stack) {
        return Err(refuse("accents stacked on one letter", "a name that fits its row"));
    }
    Ok(())
}

fn is_dot_segment(part: &str) -> bool {
    part == "." || part == ".."
}

fn is_unseen(c: char) -> bool {
    c.width() == Some(0)
}

fn is_blank(c: char) -> bool {
    // A Hangul filler and the empty Braille pattern take room, and draw nothing.
    c.is_whitespace()
        || is_unseen(c)
        || is_combining_mark(c)
        || matches!(c, '\u{115f}' | '\u{2800}')
}

/// Whether the marks on one letter are more than any script writes.
fn is_stack(marks: &[char]) -> bool {
    let is_piled = |&mark: &char| {
        let side = canonical_combining_class(mark);
        let beside = marks.iter().filter(|&&other| canonical_combining_class(other) == side);
        let is_repeated = marks.iter().filter(|&&other| other == mark).count() > 1;
        is_repeated || (side != 0 && beside.count() > MAX_STACKED_MARKS)
    };
    marks.len() > MAX_MARKS || marks.iter().any(is_piled)
}

/// What a name looks like as written, and in lower case. Names that share one of these could pass
/// for each other, as `Bob`, `BOB`, `B0b` and `Вob` with a Cyrillic letter do.
pub(crate) fn looks(name: &str) -> [String; 2] {
    [name, &name.to_lowercase()].map(|form| {
        let lower = skeleton(form).collect::<String>().to_lowercase();
        // An `i` passes for `I`, and that for `l` and `1`.
        skeleton(&lower).map(|c| if c == 'i' { 'l' } else { c }).collect()
    })
}

/// Whether this can name a challenge or a token.
pub(crate) fn is_label(name: &str) -> bool {
    let in_label = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
    (1..=64).contains(&name.len()) && name.bytes().all(in_label)
}

fn refuse(found: impl Display, expected: &str) -> Refusal {
    Code::BadRequest.because(format_args!("found {found}, expected {expected}"))
}
