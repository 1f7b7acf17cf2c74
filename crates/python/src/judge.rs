//! The calls that give a report. Only the test of an engine holds the interpreter's lock.

use std::path::PathBuf;

use numpy::PyReadonlyArray1;
use pyo3::exceptions::{PyException, PyFileNotFoundError};
use pyo3::prelude::*;
use tileproof_core::Tile;
use tileproof_logs::{Array, Reader};
use tileproof_record::token;
use tileproof_verify::{Code, EngineTest};

use crate::error::bad_value;
use crate::policy::Policy;
use crate::report::Report;

#[pyfunction]
pub(crate) fn verify_paths(
    py: Python<'_>,
    paths: Vec<PathBuf>,
    policy: Policy,
) -> PyResult<Report> {
    let is_token = |path: &PathBuf| token::is_token(path.as_os_str().as_encoded_bytes());
    if let Some(missing) = paths.iter().find(|path| !path.exists() && !is_token(path)) {
        let name = tileproof_record::quote(missing.as_os_str().as_encoded_bytes());
        return Err(PyFileNotFoundError::new_err(format!(
            "there is no file {name}; give the text of a log as bytes"
        )));
    }
    let mut run = policy.run();
    let verdicts = py.detach(|| tileproof_cli::verify(&paths, &mut run)).map_err(bad_value)?;
    Ok(Report::new(policy, run, verdicts))
}

#[pyfunction]
pub(crate) fn verify_bytes(py: Python<'_>, log: &[u8], policy: Policy) -> Report {
    let mut run = policy.run();
    let verdicts = py.detach(|| run.read(log, "input").collect());
    Report::new(policy, run, verdicts)
}

/// One verdict on the environment that played the games of `log`.
#[pyfunction]
pub(crate) fn test_play(
    py: Python<'_>,
    log: &[u8],
    name: &str,
    policy: Policy,
    seed_problem: Option<&str>,
) -> Report {
    let mut run = policy.run();
    if let Some(message) = seed_problem {
        run.fail(Code::NotReproducible, message);
    }
    let verdict = py.detach(|| run.test_play(log, name));
    Report::new(policy, run, vec![verdict])
}

/// An array's name, type, shape and bytes.
type Described<'py> = (String, String, Vec<u64>, PyReadonlyArray1<'py, u8>);

#[pyfunction]
pub(crate) fn check(
    py: Python<'_>,
    arrays: Vec<Described<'_>>,
    policy: Policy,
) -> PyResult<Report> {
    const NAME: &str = "arrays";
    let mut borrowed = Vec::new();
    for (name, dtype, shape, bytes) in &arrays {
        let array = Array::new(name, dtype, shape.clone(), bytes.as_slice()?);
        borrowed.push(array.map_err(bad_value)?);
    }
    let mut run = policy.run();
    let options = policy.policy.read_options();
    let verdicts =
        py.detach(|| run.read_from(Reader::of_arrays(borrowed, NAME, &options), NAME).collect());
    Ok(Report::new(policy, run, verdicts))
}

/// `ask` takes a request and gives an answer, both as JSON.
#[pyfunction]
pub(crate) fn test_engine(
    ask: &Bound<'_, PyAny>,
    name: &str,
    policy: Policy,
    max_tile: Option<u64>,
    slides_only: bool,
    deep: bool,
) -> PyResult<Report> {
    let mut test = EngineTest::default();
    test.rules = policy.rules()?;
    test.max_tile = max_tile.map(Tile::from_value).transpose().map_err(bad_value)?;
    test.slides_only = slides_only;
    test.deep = deep;
    let mut interrupt = None;
    let mut engine = |request: &str| {
        if interrupt.is_some() {
            return Err(String::new());
        }
        ask.call1((request,)).and_then(|answer| answer.extract()).map_err(|error| {
            let reason = format!("it raised {error}");
            interrupt = (!error.is_instance_of::<PyException>(ask.py())).then_some(error);
            reason
        })
    };
    let mut run = policy.run();
    let verdict = run.test_engine(&mut engine, name, &test);
    interrupt.map_or(Ok(Report::new(policy, run, vec![verdict])), Err)
}
