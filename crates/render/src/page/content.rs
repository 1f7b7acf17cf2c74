//! What stands between a pair of markers.

use super::lines::lines;

/// Lines without their indent, their trailing spaces and the blank lines around them.
pub(super) struct MarkerContent<'a> {
    /// The indent of the first line, with the `>` of block quotes.
    pub(super) indent: &'a str,
    /// With `\n` between lines, and none at the end.
    pub(super) text: String,
    /// How many blank lines stand before and after the text.
    pub(super) blanks: [usize; 2],
}

impl<'a> MarkerContent<'a> {
    pub(super) fn of(raw: &'a str) -> Self {
        let mut content = Self { indent: "", text: String::new(), blanks: [0, 0] };
        for line in lines(raw).map(|line| line.text.trim_end()) {
            let bare = line.trim_start_matches([' ', '\t', '>']);
            if bare.is_empty() && (content.text.is_empty() || content.indent.starts_with(line)) {
                content.blanks[usize::from(!content.text.is_empty())] += 1;
            } else if content.text.is_empty() {
                content.indent = &line[..line.len() - bare.len()];
                content.text += bare;
            } else {
                content.text += &"\n".repeat(std::mem::take(&mut content.blanks[1]) + 1);
                content.text += line.strip_prefix(content.indent).unwrap_or(line);
            }
        }
        content
    }
}
