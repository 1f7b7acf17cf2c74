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

mod ascii;
mod diagram;
mod grid;
pub mod palette;

pub use diagram::{Diagram, Panel};
pub use grid::{Grid, GridError};
