//! What a run found.

use std::sync::Arc;

use pyo3::prelude::*;
use tileproof_verify::{Run, Verdict, Verifier};

use crate::error::bad_value;
use crate::policy::Policy;

/// A verdict as JSON and as text, and whether it is valid.
type Written = (String, String, bool);

/// Some verdicts. They are written out only when they are asked for, or go to another process.
enum VerdictList {
    Own(Vec<Verdict>),
    Restored(Vec<Written>),
}

#[pyclass(frozen, module = "tileproof._native")]
pub(crate) struct Report {
    policy: Policy,
    run: Run,
    parts: Vec<Arc<VerdictList>>,
}

impl Report {
    pub(crate) fn new(policy: Policy, run: Run, verdicts: Vec<Verdict>) -> Self {
        Self { policy, run, parts: vec![VerdictList::Own(verdicts).into()] }
    }
}

#[pymethods]
impl Report {
    fn status(&self) -> &'static str {
        self.run.status().name()
    }

    /// The problems of the run as a whole, and its counts.
    fn summary(&self) -> String {
        format!("{:#}", self.run)
    }

    /// Those problems as the JSON of a verdict, if there are any.
    fn closing_verdict(&self) -> PyResult<Option<String>> {
        self.run.closing_verdict().as_ref().map(json).transpose()
    }

    fn verdicts(&self, with_valid: bool) -> PyResult<Vec<Written>> {
        let mut all = Vec::new();
        for part in &self.parts {
            match &**part {
                VerdictList::Restored(written) => {
                    all.extend(
                        written.iter().filter(|(.., is_valid)| with_valid || !is_valid).cloned(),
                    );
                }
                VerdictList::Own(verdicts) => {
                    for verdict in verdicts.iter().filter(|each| with_valid || !each.is_valid()) {
                        all.push((json(verdict)?, verdict.to_string(), verdict.is_valid()));
                    }
                }
            }
        }
        Ok(all)
    }

    fn merged(&self, others: Vec<PyRef<'_, Self>>) -> PyResult<Self> {
        let mut run = self.run.clone();
        let mut parts = self.parts.clone();
        for other in others {
            if other.policy.policy != self.policy.policy {
                return Err(bad_value(
                    "found reports under different policies, expected one policy",
                ));
            }
            run.merge(other.run.clone());
            parts.extend(other.parts.iter().cloned());
        }
        Ok(Self { policy: self.policy.clone(), run, parts })
    }

    /// The report with one more problem of the run as a whole.
    fn failed(&self, code: &str, message: &str) -> PyResult<Self> {
        let mut run = self.run.clone();
        run.fail(code.parse().map_err(bad_value)?, message);
        Ok(Self { policy: self.policy.clone(), run, parts: self.parts.clone() })
    }

    /// The arguments of `restore`.
    fn saved(&self) -> PyResult<(Policy, String, Vec<Written>)> {
        Ok((self.policy.clone(), self.run.save().map_err(bad_value)?, self.verdicts(true)?))
    }
}

#[pyfunction]
pub(crate) fn restore(policy: Policy, run: &str, verdicts: Vec<Written>) -> PyResult<Report> {
    let run = Run::restore(Verifier::new(policy.policy.clone()), run).map_err(bad_value)?;
    Ok(Report { policy, run, parts: vec![VerdictList::Restored(verdicts).into()] })
}

fn json(verdict: &Verdict) -> PyResult<String> {
    let mut object = Vec::new();
    verdict.write_json(&mut object)?;
    String::from_utf8(object).map_err(bad_value)
}
