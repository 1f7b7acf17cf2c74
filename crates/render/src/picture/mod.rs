//! Pictures. A diagram is laid out once, as a list of shapes, and each format draws those.

mod animation;
mod layout;
#[cfg(feature = "png")]
mod png;
mod shapes;
mod signature;
mod svg;

#[cfg(feature = "png")]
pub use png::PngError;
pub use signature::is_generated;
