//! Turns keyword arguments into the library's options. `python/irfold/_settings.py` describes them.

use irfold::{LlvmVersion, Module, Options, Pass};
use irfold_cli::Passes;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::failure;

/// From the keywords of `Target`.
pub fn target(keywords: &Bound<'_, PyDict>) -> PyResult<Options> {
    fold(keywords, set_target)
}

/// From the keywords of `Settings`.
pub fn all(keywords: &Bound<'_, PyDict>) -> PyResult<Options> {
    let mut is_clean = false;
    let options = fold(keywords, |options, name, value| {
        Ok(match name {
            "clean" => {
                is_clean = value.extract()?;
                options
            }
            "passes" => passes(value)?.into_iter().fold(options, run_only),
            "functions" => value.extract::<Option<_>>()?.into_iter().try_fold(options, select)?,
            "ignore_optnone" => options.ignore_optnone(value.extract()?),
            "keep_numbers" => options.keep_numbers(value.extract()?),
            "keep_going" => options.keep_going(value.extract()?),
            "disable_rules" => names(value)?.fold(options, Options::disable_rule),
            "fuel" => value.extract::<Option<_>>()?.into_iter().fold(options, Options::fuel),
            "threads" => value.extract::<Option<_>>()?.into_iter().fold(options, Options::threads),
            _ => set_target(options, name, value)?,
        })
    })?;
    let options = if is_clean { run_only(options, Pass::ALL.to_vec()) } else { options };
    Ok(options.thread_setup(irfold_cli::leave_this_one))
}

fn set_target(options: Options, name: &str, value: &Bound<'_, PyAny>) -> PyResult<Options> {
    let text = || value.extract::<Option<String>>().map(Option::into_iter);
    Ok(match name {
        "triple" => text()?.fold(options, Options::triple),
        "data_layout" => text()?.try_fold(options, |options, layout| {
            Module::for_target("", &layout).map_err(failure::argument)?;
            PyResult::Ok(options.data_layout(layout))
        })?,
        "llvm_version" => release(value)?.into_iter().fold(options, Options::llvm_version),
        "disable_builtins" => names(value)?.fold(options, Options::disable_builtin),
        "disable_library_calls" => options.disable_library_calls(value.extract()?),
        "disable_float_calls" => options.disable_float_calls(value.extract()?),
        _ => return Err(PyTypeError::new_err("unexpected keyword argument")),
    })
}

/// Calls `set` for each keyword, and names the keyword in an error about its value.
fn fold(
    keywords: &Bound<'_, PyDict>,
    mut set: impl FnMut(Options, &str, &Bound<'_, PyAny>) -> PyResult<Options>,
) -> PyResult<Options> {
    let py = keywords.py();
    keywords.iter().try_fold(Options::new(), |options, (name, value)| {
        let name = name.cast::<PyString>()?.to_str()?;
        set(options, name, &value).map_err(|error| {
            let message = format!("{name}: {}", error.value(py));
            if error.is_instance_of::<PyTypeError>(py) {
                PyTypeError::new_err(message)
            } else {
                failure::argument(message)
            }
        })
    })
}

fn names(value: &Bound<'_, PyAny>) -> PyResult<impl Iterator<Item = String>> {
    value.extract::<Vec<String>>().map(Vec::into_iter)
}

fn release(value: &Bound<'_, PyAny>) -> PyResult<Option<LlvmVersion>> {
    let known = |major| {
        LlvmVersion::new(major)
            .ok_or_else(|| failure::argument(format_args!("irfold does not read LLVM {major}")))
    };
    value.extract::<Option<u32>>()?.map(known).transpose()
}

/// A pipeline as `-passes=` takes it, or a list of its parts.
fn passes(value: &Bound<'_, PyAny>) -> PyResult<Option<Vec<Pass>>> {
    if value.is_none() {
        return Ok(None);
    }
    let pipeline: String =
        value.extract().or_else(|_| value.extract::<Vec<String>>().map(|parts| parts.join(",")))?;
    Passes::without_solver(&pipeline).map(Some).map_err(failure::argument)
}

fn run_only(options: Options, passes: Vec<Pass>) -> Options {
    options.check_only(passes.is_empty()).passes(&passes)
}

/// To the library no names mean every function, which whoever filtered a list would not expect.
fn select(options: Options, names: Vec<String>) -> PyResult<Options> {
    if names.is_empty() {
        return Err(failure::argument("name at least one function, or give None for all"));
    }
    let names = names.iter().map(|name| name.strip_prefix('@').unwrap_or(name));
    Ok(names.fold(options, Options::function))
}
