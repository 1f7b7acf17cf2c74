//! The audit of many games: each one's signals, and what follows from them together.

mod finding;
mod ledger;
mod pools;
mod signals;

pub use finding::{Exhibit, Finding};
pub use ledger::{Conclusion, Ledger, MOST_LISTED, allowing_for};
pub use pools::PoolResult;
pub use signals::{Audited, Trigger};

pub use crate::luck::Escapes;
