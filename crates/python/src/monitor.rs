//! The check of live environments. Each call gives a report only if it finds a fault.

use pyo3::prelude::*;
use tileproof_verify::monitor::{self, Failure, Transition};

use crate::error::bad_value;
use crate::policy::Policy;
use crate::report::Report;

/// The policy, and the type and shape of an observation.
type Arguments = (Policy, String, Vec<u64>);

#[pyclass(module = "tileproof._native")]
pub(crate) struct Monitor {
    monitor: monitor::Monitor,
    arguments: Arguments,
}

impl Monitor {
    fn report(&self, outcome: Result<(), Failure>) -> Option<Report> {
        let (run, verdicts) = *outcome.err()?;
        Some(Report::new(self.arguments.0.clone(), run, verdicts))
    }
}

#[pymethods]
impl Monitor {
    #[new]
    fn new(policy: Policy, dtype: String, shape: Vec<u64>) -> Self {
        let monitor = monitor::Monitor::new(policy.policy.clone(), &dtype, shape.clone());
        Self { monitor, arguments: (policy, dtype, shape) }
    }

    fn reset(&mut self, environment: usize, board: &[u8]) -> Option<Report> {
        let outcome = self.monitor.reset(environment, board);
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
        let step = Transition { action, board, reward, terminated, truncated };
        let outcome = self.monitor.step(environment, step);
        self.report(outcome)
    }

    fn is_no_op(&self, environment: usize, action: i64) -> Option<bool> {
        self.monitor.is_no_op(environment, action)
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        Self { monitor: self.monitor.fork(), arguments: self.arguments.clone() }
    }

    fn __getnewargs__(&self) -> Arguments {
        self.arguments.clone()
    }

    fn __getstate__(&self) -> PyResult<String> {
        self.monitor.save().map_err(bad_value)
    }

    fn __setstate__(&mut self, saved: &str) -> PyResult<()> {
        self.monitor.restore(saved).map_err(bad_value)
    }
}
