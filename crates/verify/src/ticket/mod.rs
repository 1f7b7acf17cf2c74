//! Tickets and receipts.

use tileproof_record::Replay;

use crate::Verdict;

/// The keys with which a [`Verifier`](crate::Verifier) checks tickets and receipts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Gate {}

impl Gate {
    /// Runs last. `verdict.id` is set if the game and its claims are true, and is cleared
    /// afterwards if the verdict has any problem.
    pub(crate) fn check(&self, _replay: &Replay, verdict: &mut Verdict) {
        verdict.refuse(crate::Code::TicketMissing, "the game has no ticket");
    }
}
