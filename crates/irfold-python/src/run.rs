//! The calls that take a module from bytes to bytes, and `eval`.

use std::time::Instant;

use irfold::Options;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::failure::{self, detached};
use crate::report::{self, Report};
use crate::settings;
use crate::source::Source;

/// The new module, and the warnings.
#[pyfunction]
pub fn simplify<'py>(
    module: &Bound<'py, PyAny>,
    settings: &Bound<'py, PyDict>,
) -> PyResult<(Bound<'py, PyAny>, Vec<String>)> {
    let (py, source, options) = (module.py(), Source::new(module)?, settings::all(settings)?);
    let (output, report) = detached(py, || run(&options, source.bytes))?;
    Ok((source.same_kind(py, &output)?, report::warnings(&report)))
}

#[pyfunction]
pub fn simplify_with_report<'py>(
    module: &Bound<'py, PyAny>,
    explain: bool,
    settings: &Bound<'py, PyDict>,
) -> PyResult<(Bound<'py, PyAny>, Report)> {
    let (py, source) = (module.py(), Source::new(module)?);
    let options = settings::all(settings)?.measure(true).explain(explain);
    let (output, report) = detached(py, || {
        run(&options, source.bytes).map(|(output, report)| (output, Report::new(&report)))
    })?;
    Ok((source.same_kind(py, &output)?, report))
}

/// How long the same work takes a Rust program, so that the benchmark can tell what a call adds.
#[pyfunction]
pub fn library_seconds(module: &[u8], settings: &Bound<'_, PyDict>) -> PyResult<f64> {
    let options = settings::all(settings)?;
    detached(settings.py(), || {
        let start = Instant::now();
        drop(run(&options, module)?);
        Ok(start.elapsed().as_secs_f64())
    })
}

/// What `text` folds to, and whether that refines poison.
#[pyfunction]
pub fn eval(text: &str, target: &Bound<'_, PyDict>) -> PyResult<Option<(String, bool)>> {
    let options = settings::target(target)?;
    let folded = detached(target.py(), || options.eval(text).map_err(failure::run))?;
    Ok(folded.map(|value| (value.to_string(), value.refines_poison())))
}

fn run(options: &Options, input: &[u8]) -> PyResult<(Vec<u8>, irfold::Report)> {
    let mut output = Vec::with_capacity(input.len().min(irfold::MAX_MODULE_BYTES));
    let report = options.run(input, &mut output).map_err(failure::run)?;
    if let Some(name) = report.missing_functions().next() {
        return Err(failure::missing_function(name));
    }
    Ok((output, report))
}
