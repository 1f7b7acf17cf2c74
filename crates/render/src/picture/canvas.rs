//! Shapes as pixels, drawn with a built-in font and portable arithmetic, so that no machine changes a byte.

use tiny_skia::{FillRule, Path, PathBuilder, Pixmap, Stroke, StrokeDash, Transform};
use ttf_parser::{Face, OutlineBuilder};

use super::shapes::{DASHES, Paint, Point, Shape};
use crate::diagram::Diagram;
use crate::palette::Rgb;

const MAX_PIXELS: i64 = 32_000_000;

/// Why there is no PNG or GIF picture.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RasterError {
    /// The picture would be empty, or larger than 32 megapixels.
    #[error("found a picture of {width}x{height} pixels, expected 1 to {MAX_PIXELS} pixels in all")]
    Size {
        /// Pixels across.
        width: i64,
        /// Pixels down.
        height: i64,
    },
    /// A title or the caption has a character that the built-in font lacks.
    #[error("found {0:?}, which the font of a PNG or GIF lacks; an SVG picture can show it")]
    Character(char),
    /// The frames of a GIF have too many pixels in all.
    #[error(
        "found {0} boards, which is too many for a GIF of this size; choose fewer moves or a smaller scale"
    )]
    Length(usize),
    /// The font or the encoder failed.
    #[error("cannot draw the picture: {0}")]
    Drawing(String),
}

pub(super) fn failed(error: impl ToString) -> RasterError {
    RasterError::Drawing(error.to_string())
}

#[derive(Clone)]
pub(super) struct Canvas {
    pub(super) pixmap: Pixmap,
    font: Face<'static>,
    scale: Transform,
}

impl Canvas {
    /// A transparent canvas for a picture of `diagram`, with `scale` pixels to each unit of `size`.
    pub(super) fn new(diagram: &Diagram, size: Point, scale: u8) -> Result<Self, RasterError> {
        let width = size.0 * i64::from(scale);
        let height = size.1 * i64::from(scale);
        let pixmap = (width.saturating_mul(height) <= MAX_PIXELS)
            .then(|| Pixmap::new(width as u32, height as u32))
            .flatten()
            .ok_or(RasterError::Size { width, height })?;
        let font = Face::parse(dejavu::sans::bold(), 0).map_err(failed)?;
        let texts = diagram.panels.iter().map(|panel| &panel.title).chain([&diagram.caption]);
        let mut characters = texts.flat_map(|text| text.chars());
        if let Some(missing) = characters.find(|&c| font.glyph_index(c).is_none()) {
            return Err(RasterError::Character(missing));
        }
        Ok(Self { pixmap, font, scale: Transform::from_scale(scale.into(), scale.into()) })
    }

    pub(super) fn draw_all(&mut self, shapes: &[Shape]) {
        for shape in shapes {
            self.draw(shape);
        }
    }

    /// Draws `shape`, unless it has no outline, as a line of spaces has none.
    fn draw(&mut self, shape: &Shape) -> Option<()> {
        let (path, paint) = match shape {
            Shape::Rect { at, size, radius, paint } => (rounded(*at, *size, *radius)?, *paint),
            Shape::Polygon { points, paint } => (polygon(points)?, *paint),
            Shape::Text { at, size, centered, color, text } => {
                (self.lettering(*at, *size, *centered, text)?, Paint::Fill(*color))
            }
        };
        let (Paint::Fill(color) | Paint::Outline { color, .. }) = paint;
        let mut brush = tiny_skia::Paint::default();
        let Rgb(red, green, blue) = color;
        brush.set_color_rgba8(red, green, blue, u8::MAX);
        match paint {
            Paint::Fill(_) => {
                self.pixmap.fill_path(&path, &brush, FillRule::Winding, self.scale, None);
            }
            Paint::Outline { width, dashed, .. } => {
                let dash = StrokeDash::new(DASHES.map(f32::from).into(), 0.0).filter(|_| dashed);
                let stroke = Stroke { width: width as f32, dash, ..Stroke::default() };
                self.pixmap.stroke_path(&path, &brush, &stroke, self.scale, None);
            }
        }
        Some(())
    }

    fn lettering(&self, Point(x, y): Point, size: i64, centered: bool, text: &str) -> Option<Path> {
        let mut pen = Pen { path: PathBuilder::new(), advance: 0.0 };
        for glyph in text.chars().map(|c| self.font.glyph_index(c).unwrap_or_default()) {
            self.font.outline_glyph(glyph, &mut pen);
            pen.advance += f32::from(self.font.glyph_hor_advance(glyph).unwrap_or(0));
        }
        let unit = size as f32 / f32::from(self.font.units_per_em());
        let left = x as f32 - if centered { pen.advance * unit / 2.0 } else { 0.0 };
        pen.path.finish()?.transform(Transform::from_row(unit, 0.0, 0.0, -unit, left, y as f32))
    }
}

fn polygon([Point(x, y), rest @ ..]: &[Point; 7]) -> Option<Path> {
    let mut path = PathBuilder::new();
    path.move_to(*x as f32, *y as f32);
    for &Point(x, y) in rest {
        path.line_to(x as f32, y as f32);
    }
    path.close();
    path.finish()
}

fn rounded(at: Point, size: Point, radius: i64) -> Option<Path> {
    let [left, top, right, bottom, radius] =
        [at.0, at.1, at.0 + size.0, at.1 + size.1, radius].map(|length| length as f32);
    // How far from the corner the control points of a quarter circle lie.
    let bend = radius * 0.447_715;
    let mut path = PathBuilder::new();
    path.move_to(left + radius, top);
    path.line_to(right - radius, top);
    path.cubic_to(right - bend, top, right, top + bend, right, top + radius);
    path.line_to(right, bottom - radius);
    path.cubic_to(right, bottom - bend, right - bend, bottom, right - radius, bottom);
    path.line_to(left + radius, bottom);
    path.cubic_to(left + bend, bottom, left, bottom - bend, left, bottom - radius);
    path.line_to(left, top + radius);
    path.cubic_to(left, top + bend, left + bend, top, left + radius, top);
    path.close();
    path.finish()
}

/// Collects the outlines of a line of glyphs, in the font's units.
struct Pen {
    path: PathBuilder,
    advance: f32,
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.advance + x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.advance + x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.advance + x1, y1, self.advance + x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(self.advance + x1, y1, self.advance + x2, y2, self.advance + x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
