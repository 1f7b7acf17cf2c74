//! Pictures. A diagram is laid out once, as a list of shapes, and each format draws those.

mod animation;
#[cfg(feature = "png")]
mod canvas;
#[cfg(feature = "png")]
mod gif;
#[cfg(feature = "png")]
mod gif_palette;
mod layout;
#[cfg(feature = "png")]
mod png;
mod shapes;
mod signature;
mod svg;

#[cfg(feature = "png")]
pub use canvas::RasterError;
pub use signature::{SIGNATURE_BYTES, is_edited, is_generated};
