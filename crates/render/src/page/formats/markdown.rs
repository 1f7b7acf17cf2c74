//! Diagrams in Markdown and MDX.

use super::html::Html;
use crate::PICTURE_EXTENSIONS;
use crate::diagram::Diagram;
use crate::page::markup::{Image, Markup, is_cell, is_drawing};
use crate::text::markdown::{ENTITIES, escape};

#[derive(Debug)]
pub(super) struct Markdown {
    /// The character of a fence that closes no directive around it.
    pub(super) fence: char,
    /// Whether a blank line must part the content from each marker.
    pub(super) is_spaced: bool,
    /// In a `<p>`, a Markdown image would start a paragraph of its own and lose the alignment.
    pub(super) is_in_paragraph_tag: bool,
    pub(super) spare_indent: usize,
}

impl Markdown {
    fn spaced(&self, block: String) -> String {
        if self.is_spaced { format!("\n{block}\n") } else { block }
    }
}

impl Markup for Markdown {
    fn code(&self, text: &str) -> String {
        let longest_run = text.split(|c| c != self.fence).map(str::len).max().unwrap_or(0);
        let fence = self.fence.to_string().repeat(longest_run.max(2) + 1);
        self.spaced(format!("{fence}text\n{text}{fence}\n"))
    }

    fn tables(&self, diagram: &Diagram) -> String {
        // Without the blank lines, the closing marker would be read as a row of the table.
        format!("\n{}\n", diagram.table())
    }

    fn image(&self, image: &Image<'_>) -> String {
        if self.is_in_paragraph_tag {
            return Html.image(image);
        }
        self.spaced(format!("![{}]({})\n", escape(image.alt), image.url()))
    }

    /// An `<img>` could, but MkDocs, Sphinx and Docusaurus do not follow its path.
    fn sizes_images(&self) -> bool {
        self.is_in_paragraph_tag
    }

    fn spare_indent(&self) -> usize {
        self.spare_indent
    }

    /// Formatters pad tables, wrap lines, and choose their own escapes and marks of emphasis.
    fn essence(&self, content: &str) -> String {
        if code_in(content).is_some() {
            return content.into();
        }
        let mut plain = content.replace('\\', "").replace('_', "*").replace("\n\n", "\0");
        for (character, entity) in ENTITIES {
            plain = plain.replace(entity, character);
        }
        // Text that spells an entity may have lost its escape too.
        plain = plain.replace("&amp;", "&");
        let is_rule = |word: &str| word.contains('-') && word.trim_matches([':', '-']).is_empty();
        let words = plain.split_whitespace().map(|word| if is_rule(word) { "-" } else { word });
        words.collect::<Vec<_>>().join(" ")
    }
}

pub(super) fn wrote(content: &str) -> bool {
    code_in(content).is_some_and(is_drawing) || is_image(content) || is_tables(content)
}

/// The inside of `content`, if that is one fenced block of text.
fn code_in(content: &str) -> Option<&str> {
    let (opening, rest) = content.split_once('\n')?;
    let fence = opening.strip_suffix("text")?;
    let code = rest.strip_suffix(fence)?;
    let is_fence = fence.starts_with("```") || fence.starts_with("~~~");
    (is_fence && code.lines().all(|line| line.trim() != fence)).then_some(code)
}

fn is_image(content: &str) -> bool {
    let link = content.strip_prefix("![").and_then(|rest| rest.rsplit_once("]("));
    let Some((alt, url)) = link else { return false };
    // A bracket that is neither escaped nor paired ends the image early, with other text after it.
    let mut depth = 0;
    for c in alt.replace("\\\\", "").replace("\\[", "").replace("\\]", "").chars() {
        depth += i32::from(c == '[') - i32::from(c == ']');
        if depth < 0 || c == '\n' {
            return false;
        }
    }
    let url = url.to_ascii_lowercase();
    !url.contains(char::is_whitespace)
        && PICTURE_EXTENSIONS.iter().any(|kind| url.ends_with(&format!(".{kind})")))
}

fn is_tables(content: &str) -> bool {
    let is_table = |block: &str| {
        let has_cells = |row: &str| row.split('|').any(|cell| is_cell(cell.trim()));
        let header = block.lines().next().unwrap_or_default();
        block.lines().all(|line| line.starts_with('|'))
            && header.trim_matches(['|', ' ']).is_empty()
            && block.lines().skip(2).all(has_cells)
    };
    let is_between = |marks, block: &str| block.starts_with(marks) && block.ends_with(marks);
    let mut blocks = content.split("\n\n").peekable();
    loop {
        blocks.next_if(|title| is_between("**", title));
        if !blocks.next().is_some_and(is_table) {
            return false;
        }
        let has_caption = blocks.next_if(|caption| is_between("_", caption)).is_some();
        if has_caption || blocks.peek().is_none() {
            return blocks.next().is_none();
        }
    }
}
