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

// `tileproof-logs` builds its readers from these.
#[doc(hidden)]
pub mod binary;
#[doc(hidden)]
pub mod bytes;

#[doc(hidden)]
pub mod fields;
#[doc(hidden)]
pub mod json;
#[doc(hidden)]
pub mod names;
#[doc(hidden)]
pub mod scalar;
#[doc(hidden)]
pub mod settings;
#[doc(hidden)]
pub mod site;
#[doc(hidden)]
pub mod token;
#[doc(hidden)]
pub mod value;

pub use anomaly::{Anomaly, AnomalyKind};
pub use claims::Claims;
pub use error::{ReadError, ReadErrorKind, WriteError};
pub use events::{Action, Event, Events};
pub use format::Format;
pub use note::Note;
pub use replay::{Replay, Spawns, UncheckedField};
pub use secret::{holds_key, may_be_bare_key, without_keys};
pub use site::{Site, SiteDealer, SiteGame, Undealt};
#[doc(hidden)]
pub use {
    error::quote,
    events::Entries,
    paid_break::PaidBreak,
    step_log::{ClaimColumn, StepLog, is_nearly_all},
};
