//! The audit of many games: each one's signals, and what follows from them together.

mod finding;
mod ledger;
mod pools;

pub use finding::{Exhibit, Finding};
pub use ledger::{Audited, Conclusion, Ledger, MOST_LISTED, Trigger, allowing_for};
pub use pools::PoolResult;

pub use crate::luck::Escapes;
