//! What a 2048 log says: the replay, its unchecked claims, and the formats that hold them.
//!
//! Nothing here judges a game. A [`Replay`] can be illegal and its [`Claims`] false;
//! `tileproof-verify` finds out.
//!
//! ```
//! use tileproof_record::Replay;
//!
//! let replay: Replay = r#"{"seed": "42", "moves": "DLDR", "score": 8}"#.parse()?;
//! assert_eq!(replay.claims.score, Some(8));
//!
//! let token = replay.to_token()?;
//! assert_eq!(token.parse::<Replay>()?.to_json()?, replay.to_json()?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Reader`] takes any number of games in any [`Format`], which it detects by content.

mod binary;
mod bytes;
mod encoding;
mod error;
mod events;
mod fields;
mod format;
#[cfg(feature = "importers")]
mod import;
mod json;
mod notation;
mod note;
mod options;
mod paid_break;
mod read;
mod replay;
mod scalar;
mod secret;
#[doc(hidden)]
pub mod settings;
mod token;
mod usual_json;
mod value;

pub use encoding::Encoding;
pub use error::{ReadError, ReadErrorKind, WriteError};
pub use events::{Action, Event, Events};
pub use format::Format;
pub use note::Note;
pub use options::{BoardTiming, Cells, Numbering, ReadOptions, Reading};
pub use read::{Batch, Entry, Reader, Source};
pub use replay::{Claims, Replay, Spawns};
pub use secret::{holds_key, without_keys};
#[doc(hidden)]
pub use {encoding::decode_text, error::quote, events::Seen, paid_break::PaidBreak};
