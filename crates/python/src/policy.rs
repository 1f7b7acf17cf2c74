//! A policy that can be pickled.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use tileproof_core::Rules;
use tileproof_logs::Reading;
use tileproof_record::settings::Settings;
use tileproof_verify::{Run, Verifier};

use crate::error::bad_value;

/// A policy file and some settings over it, each as it would be typed.
type PolicySource = (Vec<u8>, Vec<(String, String)>);

#[pyclass(frozen, from_py_object, module = "tileproof._native")]
#[derive(Clone)]
pub(crate) struct Policy {
    terms: PolicySource,
    pub(crate) policy: tileproof_verify::Policy,
}

#[pymethods]
impl Policy {
    #[new]
    fn new(file: Vec<u8>, settings: Vec<(String, String)>) -> PyResult<Self> {
        let mut policy = tileproof_verify::Policy::from_toml(&file).map_err(bad_value)?;
        for (name, value) in &settings {
            let names = tileproof_verify::Policy::ALL.iter().map(|each| each.name);
            let is_known =
                names.chain(Reading::ALL.iter().map(|each| each.name)).any(|own| own == name);
            match policy.set(name, value) {
                Err(error) if !is_known => return Err(PyTypeError::new_err(error.to_string())),
                outcome => outcome.map_err(bad_value)?,
            }
        }
        Ok(Self { terms: (file, settings), policy })
    }

    fn __getnewargs__(&self) -> PolicySource {
        self.terms.clone()
    }
}

impl Policy {
    pub(crate) fn run(&self) -> Run {
        Run::new(Verifier::new(self.policy.clone()))
    }

    /// The rules that it pins, and else the usual ones.
    pub(crate) fn rules(&self) -> PyResult<Rules> {
        let policy = &self.policy;
        Rules::from_parts(policy.rules, policy.size, policy.four_percent).map_err(bad_value)
    }
}
