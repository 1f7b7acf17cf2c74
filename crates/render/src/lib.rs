//! 2048 boards and moves as text and pictures.
//!
//! A [`Diagram`] is a list of [`Panel`]s, each a board with a title and marked cells. It can be
//! drawn in any style.
//!
//! ```
//! use tileproof_core::Direction::Left;
//! use tileproof_render::Diagram;
//!
//! let diagram = Diagram::slides("2 2 2 .".parse()?, [Left]);
//! assert_eq!(diagram.ascii(), "  start   2    2    2    .\n  left    4    2    .    .\n");
//! # Ok::<(), tileproof_render::GridError>(())
//! ```
//!
//! The feature `png` adds `Diagram::png` and `Diagram::gif`, and `pages` adds the module `page`, which finds the
//! diagrams in a document.

mod description;
mod diagram;
mod film;
mod grid;
#[cfg(feature = "pages")]
pub mod page;
pub mod palette;
mod panel;
mod picture;
mod printed;
mod request;
mod situation;
mod span;
mod text;

pub use diagram::{Diagram, DiagramError};
pub use film::{Film, Frame};
pub use grid::{GridError, TileGrid};
pub use palette::Theme;
pub use panel::Panel;
#[cfg(feature = "png")]
pub use picture::RasterError;
pub use picture::{SIGNATURE_BYTES, is_edited, is_generated};
pub use request::{DrawError, DrawRequest, PICTURE_EXTENSIONS, Style};
pub use situation::{Expectation, Situation, SituationError};
pub use span::{Span, SpanError};
pub use text::Colors;
