//! Animated GIF. Each frame is drawn, compared with the one before and written, so memory holds only two.

use std::io::Write;
use std::time::Duration;

use gif::{DisposalMethod, Encoder, Extension, Frame, Repeat};
use tileproof_core::Direction;
use tiny_skia::{Color, Pixmap};

use super::canvas::{Canvas, RasterError, failed};
use super::gif_palette::{GifPalette, UNCHANGED};
use super::layout::{self, Slot};
use super::shapes::{self, Point, Shape};
use super::signature::SIGNATURE;
use crate::diagram::Diagram;
use crate::palette::{Rgb, Theme};
use crate::panel::{Mark, Panel};

/// Bounds the time and the size of the file.
const MAX_PIXELS_OF_ALL_BOARDS: u64 = 8_000_000_000;
/// Times are in hundredths of a second. Viewers show a shorter frame for ten.
const SHORTEST_FRAME: u16 = 2;
const SLIDE_FRAME: u16 = 4;
/// How far the tiles have slid in each frame between two boards, in percent.
const SLIDE_PERCENTS: [i64; 2] = [45, 85];
/// Slides double the size of the file, so a longer or faster game has none.
const MOST_BOARDS_WITH_SLIDES: usize = 150;
const LEAST_DELAY_WITH_SLIDES: u16 = 20;
/// The last board stays for so many moves before the loop starts again.
const LAST_BOARD_MOVES: u16 = 5;

impl Diagram {
    /// Writes the picture of [`animated_svg`](Self::animated_svg) as a GIF file, with `scale` pixels to
    /// each of its units. Nothing is written if the picture cannot be drawn.
    pub fn gif(&self, delay: Duration, scale: u8, out: impl Write) -> Result<(), RasterError> {
        let slot = Slot::of(self);
        let mut size = slot.picture_size(1, 1);
        let caption = layout::caption(self, &mut size);
        let mut backdrop = Canvas::new(self, size, scale)?;
        let count = self.panels.len();
        if backdrop.pixmap.pixels().len() as u64 * count as u64 > MAX_PIXELS_OF_ALL_BOARDS {
            return Err(RasterError::Length(count));
        }
        // A GIF cannot blend its round corners with the page.
        let Rgb(red, green, blue) = self.theme.background();
        backdrop.pixmap.fill(Color::from_rgba8(red, green, blue, u8::MAX));
        backdrop.draw_all(&caption);

        let mut writer = GifWriter::new(out, &backdrop.pixmap, self.theme)?;
        let corner = slot.corner(0, 0);
        let board = slot.board_corner(corner);
        let mut show = |titled: &Panel, shapes: Vec<Shape>, time: u16| {
            let mut canvas = backdrop.clone();
            canvas.draw_all(&slot.heading(corner, titled));
            canvas.draw_all(&shapes);
            writer.add(canvas.pixmap, time)
        };
        let delay = u16::try_from(delay.as_millis() / 10).unwrap_or(u16::MAX).max(SHORTEST_FRAME);
        let has_slides = count <= MOST_BOARDS_WITH_SLIDES && delay >= LEAST_DELAY_WITH_SLIDES;
        for (index, panel) in self.panels.iter().enumerate() {
            let next = self.panels.get(index + 1);
            let slide = next.and_then(|next| next.direction).filter(|_| has_slides);
            let time = match (next, slide) {
                (None, _) => delay.saturating_mul(LAST_BOARD_MOVES),
                (_, None) => delay,
                _ => delay - SLIDE_FRAME * SLIDE_PERCENTS.len() as u16,
            };
            show(panel, board_shapes(self.theme, board, panel, None), time)?;
            if let Some((next, direction)) = next.zip(slide) {
                for percent in SLIDE_PERCENTS {
                    show(
                        next,
                        board_shapes(self.theme, board, panel, Some((direction, percent))),
                        SLIDE_FRAME,
                    )?;
                }
            }
        }
        writer.encoder.into_inner().map(drop).map_err(failed)
    }
}

/// The board of `panel` at `corner`, with its tiles some percent of the way through a `slide`.
fn board_shapes(
    theme: Theme,
    corner: Point,
    panel: &Panel,
    slide: Option<(Direction, i64)>,
) -> Vec<Shape> {
    let grid = &panel.grid;
    let center = |cell| corner + shapes::center(cell);
    let (motions, percent) =
        slide.map(|(to, percent)| (grid.motions(to), percent)).unwrap_or_default();
    let mut parts = vec![shapes::board(theme, corner, grid)];
    parts.extend(grid.cells().map(|cell| shapes::empty_cell(theme, center(cell))));
    for cell in grid.cells() {
        let from = center(cell);
        let to = motions
            .iter()
            .find(|motion| motion.from == cell)
            .map_or(from, |motion| center(motion.to));
        let at = from + Point((to.0 - from.0) * percent / 100, (to.1 - from.1) * percent / 100);
        match grid.get(cell) {
            Some(tile) => parts.extend(shapes::tile(theme, at, tile)),
            None if grid.is_unknown(cell) => parts.extend(shapes::muted_tile(theme, at, None)),
            None => {}
        }
    }
    let highlighted = grid.cells().filter(|&cell| panel.has_mark(cell, Mark::Chosen));
    parts.extend(highlighted.map(|cell| shapes::cell_frame(theme, center(cell), Mark::Chosen)));
    parts.extend(layout::path_arrows(theme, corner, panel).flatten());
    parts
}

struct GifWriter<W: Write> {
    encoder: Encoder<W>,
    palette: GifPalette,
    previous: Option<Pixmap>,
    width: u16,
    height: u16,
}

impl<W: Write> GifWriter<W> {
    fn new(out: W, first: &Pixmap, theme: Theme) -> Result<Self, RasterError> {
        let width = first.width().try_into().map_err(failed)?;
        let height = first.height().try_into().map_err(failed)?;
        let palette = GifPalette::of(theme);
        let mut encoder = Encoder::new(out, width, height, &palette.table()).map_err(failed)?;
        encoder
            .write_raw_extension(Extension::Comment.into(), &[SIGNATURE.as_bytes()])
            .map_err(failed)?;
        encoder.set_repeat(Repeat::Infinite).map_err(failed)?;
        Ok(Self { encoder, palette, previous: None, width, height })
    }

    /// Writes the pixels that differ from the frame before, to be shown for `delay`.
    fn add(&mut self, pixmap: Pixmap, delay: u16) -> Result<(), RasterError> {
        let before = self.previous.as_ref().map_or(&[][..], Pixmap::pixels);
        let mut indexes = Vec::with_capacity(pixmap.pixels().len());
        for run in pixmap.pixels().chunk_by(PartialEq::eq) {
            let start = indexes.len();
            // A run that is partly unchanged compresses better in one colour.
            let index = if before.get(start..start + run.len()) == Some(run) {
                UNCHANGED
            } else {
                self.palette.index(Rgb(run[0].red(), run[0].green(), run[0].blue()))
            };
            indexes.resize(start + run.len(), index);
        }
        let frame = Frame {
            delay,
            dispose: DisposalMethod::Keep,
            ..Frame::from_indexed_pixels(self.width, self.height, indexes, Some(UNCHANGED))
        };
        self.previous = Some(pixmap);
        self.encoder.write_frame(&frame).map_err(failed)
    }
}
