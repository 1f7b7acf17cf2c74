//! Markers and diagrams in AsciiDoc.

use super::asciidoc_attributes::Attributes;
use crate::diagram::Diagram;
use crate::page::lines::indent;
use crate::page::markup::{Image, MarkerPlace, Markup, PageScanner, is_drawing};
use crate::text::table::{Inline, Table};

/// Every block starts with an attribute line, which also ends a paragraph above it.
const ROLE: &str = "[.tileproof";
/// Without these substitutions alone, `<1>` at the end of a label would be a callout.
const CODE: &str = "[.tileproof,subs=specialchars]\n----\n";
const INLINE: Inline = Inline { escape, bold: ["**", "**"], italic: ["__", "__"] };

#[derive(Default)]
pub(super) struct AsciiDocScanner {
    /// The line that will close the open block of code.
    delimiter: Option<String>,
    /// Whether a style such as `[source]` makes code of the lines up to the next blank one.
    is_styled_as_code: bool,
    previous: String,
    attributes: Attributes,
    continues_list: bool,
}

impl PageScanner for AsciiDocScanner {
    fn place(&mut self, line: &str) -> MarkerPlace {
        let line = line.trim_end();
        let previous = std::mem::replace(&mut self.previous, line.into());
        if self.delimiter.is_some() {
            self.delimiter.take_if(|delimiter| delimiter == line);
            return MarkerPlace::Code;
        }
        let is_run_of = |mark| line.len() >= 4 && line.chars().all(|c| c == mark);
        let is_underline = previous.starts_with(char::is_alphanumeric)
            && previous.chars().count().abs_diff(line.len()) < 2;
        if line.starts_with("```") {
            self.delimiter = Some("```".into());
        } else if ['-', '.', '+', '/'].into_iter().any(is_run_of) && !is_underline {
            self.delimiter = Some(line.into());
        }
        self.is_styled_as_code &= !line.is_empty() && self.delimiter.is_none();
        if self.is_styled_as_code || self.delimiter.is_some() {
            return MarkerPlace::Code;
        }
        self.is_styled_as_code =
            ["[source", "[listing", "[literal"].iter().any(|s| line.starts_with(s));
        self.attributes.read(line);
        self.continues_list = previous == "+";
        if indent(line) > 0 {
            MarkerPlace::Unfit("it at the start of its line")
        } else {
            MarkerPlace::Prose
        }
    }

    fn markup(&self) -> Box<dyn Markup> {
        Box::new(AsciiDoc {
            images_folder: self.attributes.images_folder().into(),
            continues_list: self.continues_list,
        })
    }

    fn is_fenced(&self) -> bool {
        self.delimiter.is_some()
    }
}

#[derive(Debug)]
struct AsciiDoc {
    images_folder: String,
    /// The marker has used up the `+` that attaches a block to a list item.
    continues_list: bool,
}

impl AsciiDoc {
    fn attached(&self, block: String) -> String {
        if self.continues_list { format!("+\n{block}") } else { block }
    }
}

impl Markup for AsciiDoc {
    fn code(&self, text: &str) -> String {
        self.attached(format!("{CODE}{text}----\n"))
    }

    fn tables(&self, diagram: &Diagram) -> String {
        let tables = diagram.tables(&INLINE);
        let mut adoc = String::new();
        for (index, Table { title, rows }) in tables.iter().enumerate() {
            let cols = rows.first().map_or(0, Vec::len);
            let mut table = format!("{ROLE}%autowidth,cols=\"{cols}*^\"]\n|===\n");
            if !title.is_empty() {
                table += &format!("{cols}+h|{title}\n");
            }
            for row in rows {
                table += &format!("|{}\n", row.join(" |"));
            }
            if index + 1 == tables.len() && !diagram.caption.is_empty() {
                table += &format!("{cols}+e|{}\n", escape(&diagram.caption));
            }
            adoc += &self.attached(table + "|===\n");
        }
        adoc
    }

    fn image(&self, image: &Image<'_>) -> String {
        let url = image.url();
        let width = image.width.map(|width| format!(",width={width}")).unwrap_or_default();
        self.attached(format!("{ROLE}]\nimage::{url}[\"{}\"{width}]\n", escape(image.alt)))
    }

    fn images_folder(&self) -> &str {
        &self.images_folder
    }
}

/// A backslash escapes only whole patterns in AsciiDoc, but a character reference always holds.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    let mut characters = text.chars().peekable();
    while let Some(c) = characters.next() {
        let starts_macro = c == ':' && characters.peek().is_some_and(|&next| next != ' ');
        if starts_macro || "\\`*_[]<>|&~^#+{}\"@(".contains(c) {
            escaped += &format!("&#{:02};", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

pub(super) fn wrote(content: &str) -> bool {
    let content = content.trim_start_matches("+\n");
    if let Some(code) = content.strip_prefix(CODE) {
        let is_indented = |code: &str| code.lines().all(|line| line.is_empty() || indent(line) > 0);
        return code.strip_suffix("----").is_some_and(|code| is_indented(code) && is_drawing(code));
    }
    let is_ours = |line: &str| {
        let is_spanning = line.trim_start_matches(char::is_numeric).starts_with('+');
        is_spanning || [ROLE, "image::", "|"].iter().any(|start| line.starts_with(start))
    };
    content.starts_with(ROLE) && content.lines().all(is_ours)
}
