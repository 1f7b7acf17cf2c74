//! Names the bug in one step. The replay of a log and the test of a live engine both use this.

pub(crate) mod board;
pub(crate) mod flags;
pub(crate) mod score;

use crate::Code;

/// What went wrong in one step.
pub(crate) struct Diagnosis {
    pub code: Code,
    pub message: String,
}

impl Diagnosis {
    pub(crate) fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

/// Who states a step, for the wording of messages.
#[derive(Clone, Copy)]
pub(crate) struct Author {
    noun: &'static str,
    /// What completes "the score is ... as".
    verb: &'static str,
}

impl Author {
    pub(crate) const LOG: Self = Self { noun: "the log", verb: "logged" };
    #[cfg(feature = "engine-test")]
    pub(crate) const ENGINE: Self = Self { noun: "the engine", verb: "given" };
}
