//! Keeps an operator's secret key out of messages, wherever it was put by mistake.

use std::borrow::Cow;

const PREFIX: &str = "tpkey_";
/// Fewer digits after the prefix are an example or a file's name, and give nothing away.
const FEWEST_DIGITS: usize = 6;

const KEY_DIGITS: usize = 64;

/// Whether `text` has a secret key in it, or the start of one.
pub fn holds_key(text: &str) -> bool {
    split_at_key(text).is_some()
}

/// Whether a word could be a key without its prefix. Ids and hashes look the same.
pub fn may_be_bare_key(word: &str) -> bool {
    word.len() == KEY_DIGITS && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// `text` without the digits of any secret key.
pub fn without_keys(mut text: &str) -> Cow<'_, str> {
    let mut shown = String::new();
    while let Some((before, after)) = split_at_key(text).or_else(|| split_at_cut_digits(text)) {
        shown.extend([before, "[secret]"]);
        text = after;
    }
    if shown.is_empty() { text.into() } else { (shown + text).into() }
}

/// What stands before and after a long run of hex digits that ends a quotation which was cut short. It
/// may be most of a key without its prefix.
fn split_at_cut_digits(text: &str) -> Option<(&str, &str)> {
    text.match_indices("\"...").find_map(|(end, _)| {
        let before = text[..end].trim_end_matches(|c: char| c.is_ascii_hexdigit());
        // A packed board or a list of moves may be all digits.
        let has_letter = text[before.len()..end].contains(char::is_lowercase);
        (end - before.len() >= KEY_DIGITS / 4 && has_letter).then(|| (before, &text[end..]))
    })
}

/// What stands before and after the digits of the first key.
fn split_at_key(text: &str) -> Option<(&str, &str)> {
    text.match_indices('_').find_map(|(at, _)| {
        let (before, rest) = text.split_at(at + 1);
        let start = before.as_bytes().last_chunk::<{ PREFIX.len() }>()?;
        // A mistyped digit must not give the others away.
        let after = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
        let digits = rest[..rest.len() - after.len()].bytes().filter(u8::is_ascii_hexdigit).count();
        let is_key = start.eq_ignore_ascii_case(PREFIX.as_bytes()) && digits >= FEWEST_DIGITS;
        is_key.then_some((before, after))
    })
}
