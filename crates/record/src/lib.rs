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

mod beside;
mod binary;
mod bytes;
mod decoder;
mod decoders;
mod encoding;
mod error;
mod events;
mod field;
mod fields;
mod folded;
mod format;
#[cfg(feature = "importers")]
mod import;
mod json;
mod notation;
mod note;
mod options;
mod paid_break;
mod read;
mod reading;
mod replay;
mod scalar;
mod secret;
#[doc(hidden)]
pub mod settings;
mod site;
mod sort;
mod statement;
#[cfg(feature = "importers")]
mod steps;
mod stream;
#[cfg(feature = "importers")]
mod table;
mod token;
mod usual_json;
mod value;
#[cfg_attr(not(feature = "importers"), expect(dead_code))]
mod vocabulary;
#[cfg(feature = "importers")]
mod wrapped;

pub use encoding::Encoding;
pub use error::{ReadError, ReadErrorKind, WriteError};
pub use events::{Action, Event, Events};
pub use format::Format;
pub use note::{Note, StepReading};
pub use options::ReadOptions;
pub use read::{Batch, Entry, Reader, Source};
pub use reading::{BoardTiming, Cells, Layout, Numbering, Order, Planes, Reading};
pub use replay::{Claims, Replay, Spawns};
pub use secret::{holds_key, without_keys};
pub use site::{Site, SiteDealer, SiteGame, Undealt};
#[cfg(feature = "numpy")]
#[doc(hidden)]
pub use steps::{Array, Observer};
#[doc(hidden)]
pub use {
    encoding::decode_text,
    error::quote,
    events::{Entries, Seen},
    folded::{Claimed, FoldedClaim, FoldedStep, Nibbles},
    options::Attachments,
    paid_break::PaidBreak,
    read::Part,
    statement::{Moment, Says, Statement},
};
