//! Follows the JavaScript of an MDX page, to know which lines are inside a template literal.

#[derive(Default)]
pub(super) struct MdxScript {
    /// The braces that are open, of expressions and of the code in them.
    braces: usize,
    /// Whether the paragraph began with `import` or `export`, which makes all of it JavaScript.
    is_module: bool,
    /// What ends the string, template or comment that is open.
    closing: Option<&'static str>,
}

impl MdxScript {
    pub(super) fn is_in_template(&self) -> bool {
        self.closing == Some("`")
    }

    /// Reads the next line that is not in a block of code.
    pub(super) fn read(&mut self, line: &str) {
        if self.closing.is_none() {
            self.is_module &= !line.trim().is_empty();
            self.is_module |= line.starts_with("import ") || line.starts_with("export ");
        }
        let mut rest = line;
        while let Some(first) = rest.chars().next() {
            let is_script = self.braces > 0 || self.is_module;
            let mut taken = first.len_utf8();
            match (self.closing, first) {
                (Some(closing), _) if rest.starts_with(closing) => {
                    self.closing = None;
                    taken = closing.len();
                }
                (_, '\\') => taken = rest.ceil_char_boundary(2),
                (Some(_), _) => {}
                (None, '{') => self.braces += 1,
                (None, '}') => self.braces = self.braces.saturating_sub(1),
                (None, '`') if !is_script => taken = code_span(rest),
                (None, _) if !is_script => {}
                (None, '/') if rest.starts_with("//") => break,
                (None, '/') if rest.starts_with("/*") => self.closing = Some("*/"),
                (None, _) => {
                    self.closing =
                        ["`", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote))
                }
            }
            rest = &rest[taken..];
        }
        // A quote that is still open was an apostrophe in the text of an element.
        self.closing.take_if(|closing| ["\"", "'"].contains(closing));
    }
}

/// The length of the Markdown code span that `text` starts with. An unclosed one takes the line.
fn code_span(text: &str) -> usize {
    let inside = text.trim_start_matches('`');
    let backticks = &text[..text.len() - inside.len()];
    inside.find(backticks).map_or(text.len(), |length| length + 2 * backticks.len())
}
