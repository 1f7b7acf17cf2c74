//! Makes other people's text safe to print, and words that several reports share.

use std::fmt::{self, Display, Write};

use crate::without_keys;

/// Someone else's text, without secret keys, and with the characters escaped that could drive a
/// terminal, forge a line or give a command to a CI runner.
pub struct Printable<T>(pub T);

impl<T: Display> Display for Printable<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.0.to_string();
        let text = without_keys(&text);
        let start = text.len() - text.trim_start().len();
        for (at, c) in text.char_indices() {
            // GitHub obeys `::` at the start of a line, and `##[` anywhere; Azure obeys `##vso[`.
            let is_command = match c {
                ':' => at == start && text[at..].starts_with("::"),
                '#' => starts_command(&text[at..]),
                _ => false,
            };
            match c {
                _ if is_command || is_misleading(c) => c.escape_unicode().fmt(f)?,
                _ if c.is_control() => c.escape_default().fmt(f)?,
                _ => f.write_char(c)?,
            }
        }
        Ok(())
    }
}

fn starts_command(text: &str) -> bool {
    text.starts_with("##[") || text.starts_with("##vso[")
}

/// Whether a character turns text around or breaks its line, or is none.
fn is_misleading(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Escapes the JSON from `start` on as [`Printable`] does. Its strings keep their values, except that
/// secret keys are left out.
pub fn make_json_printable(json: &mut Vec<u8>, start: usize) {
    let is_odd =
        json[start..].iter().fold(false, |is_odd, &byte| is_odd | (byte >= 0x7f) | (byte == b'#'));
    let text = str::from_utf8(&json[start..]).unwrap_or_default();
    if !is_odd && !text.contains("y_") && !text.contains("Y_") {
        return;
    }
    let text = without_keys(text);
    let mut safe = String::new();
    for (at, c) in text.char_indices() {
        if c.is_control() || is_misleading(c) || starts_command(&text[at..]) {
            let _ = write!(safe, "\\u{:04x}", u32::from(c));
        } else {
            safe.push(c);
        }
    }
    json.truncate(start);
    json.extend(safe.as_bytes());
}

/// A number and its noun, as in `1 game` or `2 games`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// Someone else's text as a CSV field that no spreadsheet takes for a formula.
pub fn csv_text(text: Option<&str>) -> String {
    let text = Printable(text.unwrap_or_default()).to_string();
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

/// Someone else's text for a Markdown page, in which no mark of Markdown or HTML has any effect.
pub fn markdown_text(text: impl Display) -> String {
    let escape = |c: char| {
        if c.is_ascii_punctuation() && !",.:-/=;?%+()'\"".contains(c) {
            format!("&#{};", c as u8)
        } else {
            c.into()
        }
    };
    Printable(text).to_string().chars().map(escape).collect()
}

/// The number of files that were not read, and the first few of their names.
pub fn passed_over(names: &[String]) -> String {
    const MOST_NAMED: usize = 3;
    let first = names[..names.len().min(MOST_NAMED)].join(", ");
    let more = if names.len() > MOST_NAMED { ", ..." } else { "" };
    format!("{} skipped ({}{more})", counted(names.len(), "file"), Printable(first))
}
