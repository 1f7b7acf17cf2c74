//! Our errors as Python's.

use std::fmt::Display;

use pyo3::PyErr;
use pyo3::exceptions::PyValueError;

pub(crate) fn bad_value(error: impl Display) -> PyErr {
    PyValueError::new_err(format!("{error:#}"))
}
