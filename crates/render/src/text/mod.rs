//! Diagrams as text: plain, boxed, and in tables.

mod boxed;
mod layout;
pub(crate) mod markdown;
pub(crate) mod table;

pub use boxed::Colors;
