//! The formats of pages: what differs between them is in this table, and in a file for each.

mod asciidoc;
mod asciidoc_attributes;
mod html;
mod markdown;
mod markdown_blocks;
mod mdx_script;
mod rst;

use super::markup::PageScanner;
use markdown_blocks::MarkdownScanner;

#[derive(Debug)]
pub(super) struct PageFormat {
    /// What starts a comment.
    pub(super) opening: &'static str,
    pub(super) extent: Extent,
    pub(super) scanner: fn() -> Box<dyn PageScanner>,
}

/// How far a comment goes.
#[derive(Clone, Copy, Debug)]
pub(super) enum Extent {
    Until(&'static str),
    Line,
    /// Through the lines under it that are indented further.
    Indented,
}

pub(super) static MARKDOWN: PageFormat = PageFormat {
    opening: "<!--",
    extent: Extent::Until("-->"),
    scanner: || Box::new(MarkdownScanner::default()),
};
static MDX: PageFormat = PageFormat {
    opening: "{/*",
    extent: Extent::Until("*/}"),
    scanner: || Box::new(MarkdownScanner::for_mdx()),
};
static RST: PageFormat = PageFormat {
    opening: "..",
    extent: Extent::Indented,
    scanner: || Box::new(rst::RstScanner::default()),
};
static ASCIIDOC: PageFormat = PageFormat {
    opening: "//",
    extent: Extent::Line,
    scanner: || Box::new(asciidoc::AsciiDocScanner::default()),
};

pub(super) static ALL: [&PageFormat; 4] = [&MARKDOWN, &MDX, &RST, &ASCIIDOC];

/// The formats that a page with this extension may have, the usual one first. Docusaurus reads
/// `.md` as MDX, and any format may be kept in `.txt`.
pub(super) fn of_extension(extension: &str) -> Option<&'static [&'static PageFormat]> {
    Some(match extension.to_ascii_lowercase().as_str() {
        "md" | "markdown" => &ALL[..2],
        "qmd" | "rmd" | "mdown" | "mkd" => &ALL[..1],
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

impl PageFormat {
    pub(super) fn comment(&self, inside: &str) -> String {
        match self.extent {
            Extent::Until(closing) => format!("{} {inside} {closing}", self.opening),
            Extent::Line | Extent::Indented => format!("{} {inside}", self.opening),
        }
    }

    /// A comment with this inside, in backticks for a message.
    pub(super) fn spell(&self, inside: &str) -> String {
        format!("`{}`", self.comment(inside))
    }
}

impl PartialEq for PageFormat {
    fn eq(&self, other: &Self) -> bool {
        self.opening == other.opening
    }
}
