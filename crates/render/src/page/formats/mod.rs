//! The formats of pages: what differs between them is in this table, and in a file for each.

mod asciidoc;
mod html;
mod markdown;
mod markdown_blocks;
mod rst;

use super::markup::Scanner;
use markdown_blocks::MarkdownScanner;

#[derive(Debug)]
pub(super) struct Format {
    /// What starts a comment.
    pub(super) opening: &'static str,
    pub(super) extent: Extent,
    pub(super) scanner: fn() -> Box<dyn Scanner>,
}

/// How far a comment goes.
#[derive(Clone, Copy, Debug)]
pub(super) enum Extent {
    Until(&'static str),
    Line,
    /// Through the lines under it that are indented further.
    Indented,
}

pub(super) static MARKDOWN: Format = Format {
    opening: "<!--",
    extent: Extent::Until("-->"),
    scanner: || Box::new(MarkdownScanner::default()),
};
static MDX: Format = Format {
    opening: "{/*",
    extent: Extent::Until("*/}"),
    scanner: || Box::new(MarkdownScanner::for_mdx()),
};
static RST: Format = Format {
    opening: "..",
    extent: Extent::Indented,
    scanner: || Box::new(rst::RstScanner::default()),
};
static ASCIIDOC: Format = Format {
    opening: "//",
    extent: Extent::Line,
    scanner: || Box::new(asciidoc::AsciiDocScanner::default()),
};

pub(super) static ALL: [&Format; 4] = [&MARKDOWN, &MDX, &RST, &ASCIIDOC];

/// The formats that a page with this extension may have, the usual one first. Docusaurus reads
/// `.md` as MDX, and any format may be kept in `.txt`.
pub(super) fn of_extension(extension: &str) -> Option<&'static [&'static Format]> {
    Some(match extension.to_ascii_lowercase().as_str() {
        "md" | "markdown" => &ALL[..2],
        "mdx" => &ALL[1..2],
        "rst" => &ALL[2..3],
        "adoc" | "asciidoc" => &ALL[3..],
        "txt" => &ALL,
        _ => return None,
    })
}

/// Whether `content` has the shape of a diagram that one of the formats wrote.
pub(super) fn wrote(content: &str) -> bool {
    [markdown::wrote, html::wrote, rst::wrote, asciidoc::wrote].iter().any(|wrote| wrote(content))
}

impl Format {
    /// A comment with this inside, in backticks for a message.
    pub(super) fn spell(&self, inside: &str) -> String {
        match self.extent {
            Extent::Until(closing) => format!("`{} {inside} {closing}`", self.opening),
            Extent::Line | Extent::Indented => format!("`{} {inside}`", self.opening),
        }
    }
}

impl PartialEq for Format {
    fn eq(&self, other: &Self) -> bool {
        self.opening == other.opening
    }
}
