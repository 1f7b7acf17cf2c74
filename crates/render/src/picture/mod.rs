//! Pictures. A diagram is laid out once, as a list of shapes, and each format draws those.

mod animation;
mod layout;
#[cfg(feature = "png")]
mod png;
mod shapes;
mod svg;

#[cfg(feature = "png")]
pub use png::PngError;

/// Every picture says this near its start. It has no version, so that an upgrade changes no file.
const SIGNATURE: &str = "Drawn by tileproof";

/// Whether a file that starts with these bytes is an SVG or PNG picture drawn by this crate.
/// The first 256 bytes are enough to tell.
pub fn is_generated(start: &[u8]) -> bool {
    start.windows(SIGNATURE.len()).take(200).any(|window| window == SIGNATURE.as_bytes())
}
