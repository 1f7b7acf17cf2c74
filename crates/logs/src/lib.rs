//! Reads 2048 games from any file: tileproof's own formats, other programs' replays, tables of games,
//! and logs of boards step by step.
//!
//! Nothing here judges a game. A [`Reader`] gives a [`Replay`](tileproof_record::Replay) or an
//! error for each, and `tileproof-verify` finds out whether it is true.

mod decoder;
mod decoders;
mod encoding;
#[cfg(feature = "importers")]
mod import;
#[cfg(feature = "importers")]
mod notebook;
#[cfg(feature = "numpy")]
mod observer;
mod options;
#[cfg(feature = "importers")]
mod parse;
mod read;
mod reading;
#[cfg(feature = "importers")]
mod spelling;
#[cfg(feature = "importers")]
mod steps;
mod stream;
#[cfg(feature = "importers")]
mod table;
#[cfg(feature = "importers")]
mod wrapped;

pub use encoding::{Encoding, decode_text};
pub use options::{Attachments, ReadOptions};
pub use read::{Batch, Entry, Part, Reader, Source};
pub use reading::{BoardTiming, Cells, DateOrder, Layout, Numbering, Order, Planes, Reading};
#[cfg(feature = "importers")]
pub use stream::gzip::GzipMembers;

#[cfg(feature = "numpy")]
pub use {observer::Observer, parse::arrays::Array};
