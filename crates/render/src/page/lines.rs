//! The lines of a page, with any of the three line endings.

#[derive(Clone, Copy)]
pub(super) struct PageLine<'a> {
    /// Counted from 1.
    pub(super) number: usize,
    pub(super) start: usize,
    pub(super) text: &'a str,
    pub(super) ending: &'a str,
}

impl PageLine<'_> {
    /// Where the next line starts.
    pub(super) fn end(&self) -> usize {
        self.start + self.text.len() + self.ending.len()
    }
}

pub(super) fn lines(page: &str) -> impl Iterator<Item = PageLine<'_>> + Clone {
    let mut number = 0;
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = page.get(start..).filter(|rest| !rest.is_empty())?;
        let (text, rest) = rest.split_at(rest.find(['\r', '\n']).unwrap_or(rest.len()));
        let ending = &rest[..rest.len().min(if rest.starts_with("\r\n") { 2 } else { 1 })];
        number += 1;
        let line = PageLine { number, start, text, ending };
        start = line.end();
        Some(line)
    })
}

/// The number of blanks that `text` starts with.
pub(super) fn indent(text: &str) -> usize {
    text.len() - text.trim_start_matches([' ', '\t']).len()
}
