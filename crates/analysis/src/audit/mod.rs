//! The audit of many games: each one's signals, and what follows from them together.

mod finding;
mod pools;
mod signals;
mod state;

pub use finding::{Exhibit, GameFindings};
pub use pools::PoolResult;
pub use signals::{AuditedGame, Trigger};
pub use state::{AuditState, Conclusion, MOST_LISTED, allowing_for};

pub use crate::luck::Escapes;
