//! What a 2048 log says: the replay, its unchecked claims, and tileproof's own formats for them.
//!
//! Nothing here judges a game. A [`Replay`] can be illegal and its [`Claims`] false;
//! `tileproof-verify` finds out. `tileproof-logs` reads whole files, and other programs' formats.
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

mod anomaly;
mod claims;
mod error;
mod events;
mod format;
mod notation;
mod note;
mod paid_break;
mod replay;
mod secret;
mod step_log;
mod usual_json;

pub mod binary;
pub mod bytes;
pub mod fields;
pub mod json;
pub mod names;
pub mod scalar;
pub mod settings;
pub mod site;
pub mod text;
pub mod token;
pub mod value;

pub use anomaly::{Anomaly, AnomalyKind};
pub use claims::Claims;
pub use error::{ReadError, ReadErrorKind, WriteError, quote};
pub use events::{Action, Entries, Event, Events};
pub use format::Format;
pub use note::Note;
pub use paid_break::PaidBreak;
pub use replay::{Replay, Spawns, UncheckedField};
pub use secret::{holds_key, may_be_bare_key, without_keys};
pub use site::{NotFromSeed, Site, SiteDealer, SiteGame};
pub use step_log::{ClaimColumn, StepLog, Trust, is_nearly_all};
