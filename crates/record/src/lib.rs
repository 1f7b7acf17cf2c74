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
mod error;
mod events;
mod fields;
mod format;
#[cfg(feature = "importers")]
mod import;
mod json;
mod notation;
mod paid_break;
mod read;
mod replay;
mod scalar;
mod token;
mod usual_json;
mod value;

pub use error::{ReadError, ReadErrorKind, WriteError};
pub use events::{Action, Event, Events, Seen};
pub use format::Format;
pub use paid_break::PaidBreak;
pub use read::{
    Batch, BoardTiming, Cells, Entry, Numbering, ReadOptions, Reader, Reading, Source, decode_text,
};
pub use replay::{Claims, Opening, Replay};
