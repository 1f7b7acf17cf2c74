//! Tickets, which bind a game to a player and a seed, and receipts, with which an operator vouches
//! for a finished game. `docs/tickets.md` gives their formats.
//!
//! Callers pass the random bytes and the time of issue. Times are seconds since 1970 in UTC. A
//! ticket is held against the clock when its game is judged, unless a [`Run`](crate::Run) says when
//! the game was received.
//!
//! ```
//! use tileproof_verify::ticket::{Gate, Keys, Ticket};
//! use tileproof_verify::{Code, Game, Policy, Replay, Rules, Run, Verifier};
//!
//! # let (secret, random, now) = ([1; 32], [2; 32], 1_900_000_000);
//! let keys = Keys::new(secret);
//! let ticket = Ticket::new("ada", Rules::default(), now, 3600, random)?;
//!
//! let mut replay = Replay::from(&Game::new(ticket.rules(), ticket.seed().clone()));
//! replay.ticket = Some(ticket.sign(&keys));
//!
//! let verifier = Verifier::new(Policy::ranked()).with_gate(Gate::new(keys));
//! let verify_at = |time| Run::new(verifier.clone()).received_at(time).verify(&replay);
//! assert!(verify_at(now + 60).is_valid());
//! assert_eq!(verify_at(now + 60).ticket_id(), Some(ticket.id()));
//! assert_eq!(verify_at(now + 3600).problems()[0].code(), Code::TicketExpired);
//! # Ok::<(), tileproof_verify::ticket::TicketError>(())
//! ```

mod deadline;
mod gate;
mod grant;
mod keys;
mod receipt;
mod results;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;

pub(crate) use self::deadline::check_deadline;
pub use self::gate::Gate;
pub(crate) use self::gate::check;
pub use self::grant::{Ticket, TicketError};
pub use self::keys::{KeyError, Keys, RefereeKey};
pub use self::receipt::{RefereeTerms, seed_hash};
pub use self::results::{
    Results, ResultsEntry, ResultsError, ResultsGame, ResultsPlayer, ResultsSummary,
};

/// A clock that is set before 1970 lets no ticket pass.
fn now() -> u64 {
    std::time::UNIX_EPOCH.elapsed().map_or(u64::MAX, |passed| passed.as_secs())
}

fn decode_array<const N: usize>(text: &str) -> Option<[u8; N]> {
    BASE64.decode(text).ok()?.try_into().ok()
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
