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
//!
//! | To | Use |
//! | --- | --- |
//! | judge one submission | [`Verifier::verify_submission`] |
//! | judge files of any size, and report on them | [`Run`] |
//! | test a live engine | `Run::test_engine` |
//! | play and record a game | [`Game`] and [`Replay`] |
//! | step through or draw a game | [`History`] and [`Diagram`] |

mod board_claim;
mod claim_kind;
mod claims;
mod code;
mod combined;
mod diagnosis;
#[cfg(feature = "engine-test")]
mod engine;
pub mod fairness;
mod fast;

mod history;
mod id;
mod json;
#[cfg(feature = "numpy")]
pub mod monitor;
mod note;

mod game_end;
mod policy;
mod problem;
mod replayer;
#[cfg(feature = "reports")]
mod report;
mod run;

mod site;

mod text;
#[cfg(feature = "tickets")]
pub mod ticket;
mod transitions;
mod verdict;
mod verifier;

pub use claim_kind::ClaimKind;
pub use code::Code;
#[cfg(feature = "engine-test")]
pub use engine::{Engine, EngineTest};

pub use history::{CompactError, History, Step};
pub use id::GameId;
pub use note::{Leniency, Note};
pub use policy::{Departure, Policy, PolicyError};
pub use problem::{Boards, Problem};
#[cfg(feature = "reports")]
pub use report::{Report, ReportFormat, Section};
pub use run::Run;
#[doc(no_inline)]
pub use tileproof_core::{Board, Direction, Game, RuleSet, Rules, Seed, Size, Tile};
#[doc(no_inline)]
pub use tileproof_record::{Replay, Site};
#[doc(no_inline)]
pub use tileproof_render::{Diagram, Span};
pub use verdict::{Evidence, Status, Verdict};
pub use verifier::Verifier;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;
