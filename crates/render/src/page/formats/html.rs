//! Diagrams in HTML, for the places in a Markdown page where Markdown cannot go.

use quick_xml::escape::escape;

use crate::diagram::Diagram;
use crate::page::markup::{Image, Markup};
use crate::text::table::{Inline, Table};

const PRE: &str = r#"<pre class="tileproof">"#;
const TABLE: &str = r#"<table class="tileproof">"#;
const INLINE: Inline =
    Inline { escape: |text| escape(text).into(), bold: ["<b>", "</b>"], italic: ["<i>", "</i>"] };

#[derive(Debug)]
pub(super) struct Html;

impl Markup for Html {
    /// One line, since a blank one would end the HTML block and the page's indent would show.
    fn code(&self, text: &str) -> String {
        format!("{PRE}{}</pre>\n", escape(text.trim_end()).replace('\n', "&#10;"))
    }

    fn tables(&self, diagram: &Diagram) -> String {
        let mut html = format!("{TABLE}\n");
        let mut cols = 0;
        for Table { title, rows } in diagram.tables(&INLINE) {
            cols = rows.first().map_or(0, Vec::len);
            if !title.is_empty() {
                html += &format!("<tr><th colspan=\"{cols}\">{title}</th></tr>\n");
            }
            for row in rows {
                html += &format!("<tr><td>{}</td></tr>\n", row.join("</td><td>"));
            }
        }
        if !diagram.caption.is_empty() {
            let caption = escape(diagram.caption.as_str());
            html += &format!("<tr><td colspan=\"{cols}\"><i>{caption}</i></td></tr>\n");
        }
        html + "</table>\n"
    }

    fn image(&self, image: &Image<'_>) -> String {
        let width = image.width.map(|width| format!(" width=\"{width}\"")).unwrap_or_default();
        format!("<img src=\"{}\" alt=\"{}\"{width}>\n", image.url(), escape(image.alt))
    }
}

pub(super) fn wrote(content: &str) -> bool {
    let inside = |start, end| content.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    let is_plain = |text: &str| !text.contains(['<', '>', '\n']);
    inside(PRE, "</pre>").is_some_and(is_plain)
        || inside("<img src=", ">").is_some_and(is_plain)
        || inside(TABLE, "</table>")
            .is_some_and(|rows| rows.trim().lines().all(|row| row.starts_with("<tr>")))
}
