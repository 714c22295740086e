//! Turns errors and panics into the package's exceptions.

use std::panic::{AssertUnwindSafe, catch_unwind};

use irfold::RunError;
use pyo3::exceptions::PyValueError;
use pyo3::import_exception;
use pyo3::prelude::*;

import_exception!(irfold, InputError);
import_exception!(irfold, InternalError);
import_exception!(irfold, SolverError);

/// Does `work` while other Python threads run. PyO3's own exception for a panic is not an
/// `Exception`, so it would escape the handler that keeps one bad module from ending a batch.
pub fn detached<T: Send>(py: Python<'_>, work: impl FnOnce() -> PyResult<T> + Send) -> PyResult<T> {
    let work = || irfold_cli::rounding_to_nearest(work);
    py.detach(|| catch_unwind(AssertUnwindSafe(work))).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or_else(|| panic.downcast_ref::<&str>().copied());
        Err(InternalError::new_err(text.unwrap_or("a panic").to_owned()))
    })
}

/// Lets the tests check that a panic becomes an exception in the module as it was built.
#[pyfunction]
pub fn panic(py: Python<'_>) -> PyResult<()> {
    detached(py, || panic!("a test asked for this panic"))
}

pub fn input(error: &irfold::Error) -> PyErr {
    let is_text = error.offset().is_none();
    InputError::new_err((
        error.to_string(),
        error.message().to_owned(),
        is_text.then(|| error.line()),
        is_text.then(|| error.column()),
        is_text.then(|| error.source_line().to_owned()),
        error.offset(),
    ))
}

pub fn run(error: RunError) -> PyErr {
    match error {
        RunError::Input(error) => input(&error),
        other => argument(other),
    }
}

pub fn solver(error: irfold_prove::Error) -> PyErr {
    SolverError::new_err(error.to_string())
}

pub fn argument(message: impl ToString) -> PyErr {
    PyValueError::new_err(message.to_string())
}

pub fn missing_function(name: &str) -> PyErr {
    argument(format_args!("the module defines no function @{name}"))
}
