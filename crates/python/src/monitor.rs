//! The check of live environments. Each call gives a report only if it finds a fault.

use pyo3::prelude::*;
use tileproof_verify::monitor::{self, Failure, Transition};

use crate::policy::Policy;
use crate::report::Report;

#[pyclass(module = "tileproof._native")]
pub(crate) struct Monitor(monitor::Monitor, Policy);

impl Monitor {
    fn report(&self, outcome: Result<(), Failure>) -> Option<Report> {
        let (run, verdicts) = *outcome.err()?;
        Some(Report::new(self.1.clone(), run, verdicts))
    }
}

#[pymethods]
impl Monitor {
    #[new]
    fn new(policy: Policy, dtype: &str, shape: Vec<u64>) -> Self {
        Self(monitor::Monitor::new(policy.policy.clone(), dtype, shape), policy)
    }

    fn reset(&mut self, environment: usize, board: &[u8]) -> Option<Report> {
        let outcome = self.0.reset(environment, board);
        self.report(outcome)
    }

    fn step(
        &mut self,
        environment: usize,
        action: i64,
        board: &[u8],
        reward: f64,
        terminated: bool,
        truncated: bool,
    ) -> Option<Report> {
        let outcome =
            self.0.step(environment, Transition { action, board, reward, terminated, truncated });
        self.report(outcome)
    }
}
