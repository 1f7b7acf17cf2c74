//! The diagrams in a document: those that markers own, and those that someone typed.
//!
//! This module finds markers and is handed their content. It reads no file.
//!
//! ```
//! use tileproof_render::page::Page;
//!
//! let page = Page::parse("<!-- tileproof render game.json -->\n<!-- /tileproof -->\n");
//! assert_eq!(page.markers()[0].args(), ["game.json"]);
//! assert_eq!(
//!     page.filled(["a diagram"]),
//!     "<!-- tileproof render game.json -->\na diagram\n<!-- /tileproof -->\n"
//! );
//! ```

mod comment;
mod content;
mod document;
mod formats;
mod lines;
mod marker;
mod markup;
mod pairing;
mod typed;

pub use document::Page;
pub use marker::Marker;
pub use pairing::MarkerError;
pub use typed::{Outcome, TypedDiagram};
