//! A pair of markers, and what goes between them.

use std::ops::Range;

use super::comment;
use super::content::MarkerContent;
use super::markup::{Image, Markup, has_caption};
use crate::diagram::Diagram;
use crate::panel::printable;

/// An opening and a closing marker, which own the lines between them.
#[derive(Debug)]
pub struct Marker<'a> {
    pub(super) lines: Range<usize>,
    pub(super) args: &'a str,
    /// What stands before the opening marker on its line.
    pub(super) prefix: &'a str,
    /// The bytes between the markers.
    pub(super) content: Range<usize>,
    /// How many of those come before the signature, if they end in one.
    pub(super) diagram_length: usize,
    /// The comment that goes under a caption.
    pub(super) signature: String,
    pub(super) markup: Box<dyn Markup>,
}

impl Marker<'_> {
    /// The line of the opening marker, counted from 1.
    pub fn line(&self) -> usize {
        self.lines.start
    }

    /// The words after `tileproof render`, without their quotes.
    pub fn args(&self) -> Vec<String> {
        comment::split(self.args).unwrap_or_default()
    }

    /// A diagram in plain or boxed `text`, as content for this place in the page.
    pub fn code(&self, text: &str) -> String {
        self.markup.code(text)
    }

    /// The tables of `diagram`, as content for this place in the page.
    pub fn tables(&self, diagram: &Diagram) -> String {
        self.markup.tables(diagram)
    }

    /// The folder in which the page looks for images, as the page writes it. It is empty unless an
    /// AsciiDoc page sets `imagesdir`.
    pub fn images_folder(&self) -> &str {
        self.markup.images_folder()
    }

    /// A link to a picture, as content for this place in the page. `path` is from the
    /// [folder of images](Self::images_folder), with `/` between its parts.
    /// With a diagram as `size`, the picture is shown as wide as its SVG
    /// would be, if [`sizes_images`](Self::sizes_images).
    pub fn image(&self, alt: &str, path: &str, size: Option<&Diagram>) -> String {
        let alt = &printable(alt);
        let path = &printable(path);
        self.markup.image(&Image { alt, path, width: size.map(Diagram::picture_width) })
    }

    /// Whether an image here can be given a size. Markdown's own cannot.
    pub fn sizes_images(&self) -> bool {
        self.markup.sizes_images()
    }

    /// Adds to `page`, which ends with the opening marker, what follows it in place of `old`.
    pub(super) fn fill(&self, page: &mut String, old: &str, new: &str) {
        let blank = |c| if matches!(c, '>' | '\t') { c } else { ' ' };
        let indent: String = self.prefix.chars().map(blank).collect();
        let (old_diagram, old_signature) = old.split_at(self.diagram_length);
        let was = MarkerContent::of(old_diagram);
        let new = MarkerContent::of(new);
        let is_signed = has_caption(&new.text);
        // A formatter may have added blank lines, and would add them again.
        let blanks = [0, 1].map(|side| new.blanks[side].max(was.blanks[side]));
        let lost_indent = indent.strip_prefix(was.indent).map(str::len);
        if blanks == was.blanks
            && is_signed != old_signature.is_empty()
            && lost_indent.is_some_and(|lost| lost <= self.markup.spare_indent())
            && self.markup.essence(&was.text) == self.markup.essence(&new.text)
        {
            *page += old;
            return;
        }
        let ending = ["\r\n", "\r"].into_iter().find(|ending| page.ends_with(ending));
        let [before, after] = blanks.map(|count| std::iter::repeat_n("", count));
        let signature = is_signed.then_some(self.signature.as_str());
        for line in before.chain(new.text.lines()).chain(after).chain(signature) {
            *page += [&indent, line].concat().trim_end();
            *page += ending.unwrap_or("\n");
        }
    }
}
