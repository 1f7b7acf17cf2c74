//! PNG.

use tiny_skia::Pixmap;

use super::canvas::{Canvas, RasterError, failed};
use super::layout::Scene;
use super::signature::{PNG_KEYWORD, SIGNATURE};
use crate::diagram::Diagram;

impl Diagram {
    /// The picture of [`svg`](Self::svg) as a PNG file, with `scale` pixels to each of its units.
    pub fn png(&self, scale: u8) -> Result<Vec<u8>, RasterError> {
        let scene = Scene::of(self);
        let mut canvas = Canvas::new(self, scene.size, scale)?;
        canvas.draw_all(&scene.shapes);
        encode(canvas.pixmap, self.description()).map_err(failed)
    }
}

fn encode(pixmap: Pixmap, description: String) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, pixmap.width(), pixmap.height());
    encoder.set_color(png::ColorType::Rgba);
    // The stronger levels use whichever zlib the program links, and some of those vary by processor.
    encoder.set_compression(png::Compression::Fast);
    encoder.add_text_chunk(PNG_KEYWORD.into(), SIGNATURE.into())?;
    encoder.add_itxt_chunk("Description".into(), description)?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixmap.take_demultiplied())?;
    writer.finish()?;
    Ok(file)
}
