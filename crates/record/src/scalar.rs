//! Numbers, flags and names as people and spreadsheets write them.

use crate::ReadError;

/// A whole number: `1472`, `1472.0`, `1.472e3`, or with its thousands marked, as in `1,472`.
#[inline]
pub fn whole_number(text: &str) -> Result<u64, ReadError> {
    let text = text.trim();
    text.parse()
        .ok()
        .or_else(|| grouped(text))
        .or_else(|| {
            // `8.000` is eight or eight thousand, depending on who wrote it.
            let number: f64 =
                text.replace(',', ".").parse().ok().filter(|_| !is_ambiguous(text))?;
            (number.fract() == 0.0 && (0.0..9e15).contains(&number)).then_some(number as u64)
        })
        .ok_or_else(|| match is_ambiguous(text) {
            true => ReadError::found(text, "a number whose point cannot be a thousands mark"),
            false => ReadError::found(text, "a whole number, 0 or more"),
        })
}

fn is_ambiguous(text: &str) -> bool {
    text.strip_suffix(".000").is_some_and(|units| units.len() <= 3 && !units.starts_with('0'))
}

/// A number with its thousands marked, as in `1,472` or `1 472`.
pub fn grouped(text: &str) -> Option<u64> {
    let mark = text.chars().find(|c| ",.' _\u{a0}\u{202f}’".contains(*c))?;
    let (first, rest) = text.split_once(mark)?;
    let is_grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && rest.split(mark).all(|group| group.len() == 3)
        && !is_ambiguous(text);
    text.replace(mark, "").parse().ok().filter(|_| is_grouped)
}

/// Yes or no, in any of the usual spellings.
#[inline]
pub fn flag(text: &str) -> Option<bool> {
    let is_any = |words: [&str; 6]| words.iter().any(|word| word.eq_ignore_ascii_case(text.trim()));
    let yes = is_any(["true", "yes", "1", "t", "y", "1.0"]);
    (yes || is_any(["false", "no", "0", "f", "n", "0.0"])).then_some(yes)
}

/// A key or column name in lower case without its separators, so `Max Tile` is `maxtile`.
pub fn plain_name(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
