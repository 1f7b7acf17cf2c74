//! What is true of a 2048 log: replays it, confirms its claims, and names what is wrong.
//!
//! ```
//! use tileproof_verify::{Code, Policy, Verifier};
//!
//! let verifier = Verifier::new(Policy::ranked());
//!
//! let honest = verifier.verify_submission(br#"{"seed": "42", "moves": "DLDR", "score": 8}"#);
//! assert!(honest.is_valid());
//!
//! let forged = verifier.verify_submission(br#"{"seed": "42", "moves": "DLDR", "score": 80}"#);
//! assert_eq!(forged.problems()[0].code(), Code::ScoreMismatch);
//! assert_eq!(forged.score(), Some(8));
//! ```
//!
//! A valid verdict proves a legal game, not fair play.

mod board_claim;
mod claims;
mod code;
mod diagnosis;
mod fast;
mod four_rate;
mod history;
mod id;
mod json;
mod outcome;
mod policy;
mod problem;
mod replayer;
mod summary;
#[cfg(feature = "tickets")]
pub mod ticket;
mod verdict;
mod verifier;

pub use claims::Claim;
pub use code::Code;
pub use history::{CompactError, History, Step};
pub use id::GameId;
pub use policy::{Policy, PolicyError};
pub use problem::{Boards, Problem};
pub use summary::Summary;
pub use verdict::{Evidence, Status, Verdict};
pub use verifier::Verifier;
