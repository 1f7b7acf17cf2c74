//! Checks when a game was received against a deadline.

use super::now;
use crate::{Code, Verdict};

/// Refuses a game that was received after `deadline`, or that may have been.
pub(crate) fn check_deadline(deadline: u64, verdict: &mut Verdict) {
    match verdict.received_at {
        Some(time) if time > deadline => {
            let message = format_args!("the game was received {} s after the deadline", time - deadline);
            verdict.refuse(Code::DeadlineMissed, message);
        }
        None if now() > deadline && verdict.problems.is_empty() => verdict.refuse(
            Code::Malformed,
            "the deadline has passed, and nothing says when the game was received; name a table's column with --received-field, or pass --received-at",
        ),
        _ => {}
    }
}
