//! `irfold._native`, which the package in `python/irfold` wraps and `_native.pyi` describes.
//!
//! Results leave as dictionaries and tuples. The package makes data classes of them, which gives
//! them equality and pickling.

#![forbid(unsafe_code)]

mod failure;
mod module;
mod report;
mod run;
mod settings;
mod source;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;
    use std::process::ExitCode;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::failure::panic;
    #[pymodule_export]
    use crate::module::{Module, verify};
    #[pymodule_export]
    use crate::run::{eval, library_seconds, simplify, simplify_with_report};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `irfold` command, and returns its exit status.
    #[pyfunction]
    fn command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        let status = py.detach(|| irfold_cli::run(arguments));
        (0..=u8::MAX).find(|&number| ExitCode::from(number) == status).unwrap_or(1)
    }
}
