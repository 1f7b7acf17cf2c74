//! SVG with plain attributes only: no style block and no id, so that pictures can share a page.

use std::fmt;

use quick_xml::escape::partial_escape as escape;

use super::layout::Scene;
use super::shapes::{DASHES, Paint, Point, Shape};
use super::signature::{SIGNATURE, SVG_START, checksum_line};
use crate::diagram::Diagram;

impl Diagram {
    /// An SVG picture, for a file or to put straight into HTML. Titles are escaped.
    pub fn svg(&self) -> String {
        let scene = Scene::of(self);
        document(scene.size, &self.description(), &elements(scene.shapes))
    }

    /// The width of the still picture, in the pixels of a page.
    #[cfg(feature = "pages")]
    pub(crate) fn picture_width(&self) -> i64 {
        Scene::of(self).size.0
    }
}

pub(super) fn document(Point(width, height): Point, description: &str, body: &str) -> String {
    let description = escape(description);
    let rest = format!(
        r#"<desc>{description}</desc>
<g font-family="Verdana, 'DejaVu Sans', sans-serif" font-weight="bold">
{body}</g>
</svg>
"#
    );
    let svg_tag = format!(
        r#"{SVG_START}"0 0 {width} {height}" width="{width}" height="{height}" role="img">"#
    );
    let checksum = checksum_line(&svg_tag, &rest);
    format!("{svg_tag}\n<!-- {SIGNATURE} -->\n{checksum}\n{rest}")
}

pub(super) fn elements(shapes: impl IntoIterator<Item = Shape>) -> String {
    shapes.into_iter().map(|shape| shape.to_string() + "\n").collect()
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rect { at: Point(x, y), size: Point(width, height), radius, paint } => {
                write!(f, r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" "#)?;
                write!(f, r#"rx="{radius}" {paint}/>"#)
            }
            Self::Polygon { points, paint } => {
                let points = points.map(|Point(x, y)| format!("{x},{y}")).join(" ");
                write!(f, r#"<polygon points="{points}" {paint}/>"#)
            }
            Self::Text { at: Point(x, y), size, centered, color, text } => {
                let anchor = if *centered { r#" text-anchor="middle""# } else { "" };
                write!(f, r#"<text x="{x}" y="{y}" font-size="{size}"{anchor} fill="{color}">"#)?;
                write!(f, "{}</text>", escape(text.as_str()))
            }
        }
    }
}

impl fmt::Display for Paint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fill(color) => write!(f, r#"fill="{color}""#),
            Self::Outline { color, width, dashed } => {
                write!(f, r#"fill="none" stroke="{color}" stroke-width="{width}""#)?;
                let [dash, space] = DASHES;
                if *dashed { write!(f, r#" stroke-dasharray="{dash} {space}""#) } else { Ok(()) }
            }
        }
    }
}
