//! Keeps an operator's secret key out of messages, wherever it was put by mistake.

use std::borrow::Cow;

const PREFIX: &str = "tpkey_";
/// Fewer digits after the prefix are an example or a file's name, and give nothing away.
const FEWEST_DIGITS: usize = 6;

/// Whether `text` has a secret key in it, or the start of one.
#[doc(hidden)]
pub fn holds_key(text: &str) -> bool {
    split_at_key(text).is_some()
}

/// `text` without the digits of any secret key.
#[doc(hidden)]
pub fn without_keys(mut text: &str) -> Cow<'_, str> {
    let mut shown = String::new();
    while let Some((before, after)) = split_at_key(text) {
        shown.extend([before, "[secret]"]);
        text = after;
    }
    if shown.is_empty() { text.into() } else { (shown + text).into() }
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
