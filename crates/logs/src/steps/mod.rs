//! Any program's log of boards, step by step.
//!
//! ```text
//! parser ──> column batches ──> decode ──> split ──> align ──> replays
//!                  └─ a sample ──> detect ──> schema
//! ```
//!
//! [`detect`] tries layouts on a sample, and is the only place that guesses. The others apply the one
//! [`Schema`](schema::Schema) to the whole log, and judge nothing.

mod align;
mod arrival;
mod coding;
mod decode;
mod detect;
mod explain;
mod game;
mod link;
mod queue;
mod schema;
mod spellings;
mod split;
mod stream;
mod summaries;

pub(crate) use self::detect::{Detected, LayoutRefusal};
#[cfg(feature = "numpy")]
pub(crate) use self::schema::Schema;
