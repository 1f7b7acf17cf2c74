//! Players' names.

use unicode_normalization::UnicodeNormalization;
use unicode_security::{GeneralSecurityProfile, skeleton};

use crate::refusal::{Code, Result};

/// A visitor's nickname, with its spaces tidied, if every character of it can be seen.
pub(crate) fn nickname(typed: &str) -> Result<String> {
    let name: String = typed.split_whitespace().collect::<Vec<_>>().join(" ").nfkc().collect();
    let is_joiner = |c| matches!(c, '\u{200c}' | '\u{200d}');
    let is_allowed = |c: char| matches!(c, ' '..='~') || (c.identifier_allowed() && !is_joiner(c));
    let found = match name.chars().find(|&c| !is_allowed(c)) {
        Some(odd) => format!("U+{:04X}", u32::from(odd)),
        None if (1..=32).contains(&name.chars().count()) => return Ok(name),
        None => format!("{} characters", name.chars().count()),
    };
    let expected = "a nickname of 1 to 32 letters, digits, spaces and ASCII signs";
    Err(Code::BadRequest.because(format_args!("found {found}, expected {expected}")))
}

/// What a name looks like as written, and in lower case. Names that agree in either could pass for
/// each other, as `Ada`, `ADA` and `Аda` with a Cyrillic letter do.
pub(crate) fn looks(name: &str) -> [String; 2] {
    [name, &name.to_lowercase()].map(|form| skeleton(form).collect())
}
