//! Boards as text and pictures, and diagrams in pages.

mod page;
mod pictures;
mod text;
