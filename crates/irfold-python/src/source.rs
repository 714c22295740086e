//! A module as Python holds it.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

/// The contents of a `str` or a `bytes`. Neither can change, so they can be read without the GIL.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub bytes: &'a [u8],
    is_str: bool,
}

impl<'a> Source<'a> {
    pub fn new(module: &'a Bound<'_, PyAny>) -> PyResult<Self> {
        if let Ok(text) = module.cast::<PyString>() {
            Ok(Self { bytes: text.to_str()?.as_bytes(), is_str: true })
        } else if let Ok(bytes) = module.cast::<PyBytes>() {
            Ok(Self { bytes: bytes.as_bytes(), is_str: false })
        } else {
            let found = module.get_type().name()?;
            Err(PyTypeError::new_err(format!("a module must be str or bytes, not {found}")))
        }
    }

    /// `output` as an object of this one's type.
    pub fn same_kind<'py>(self, py: Python<'py>, output: &[u8]) -> PyResult<Bound<'py, PyAny>> {
        if self.is_str {
            PyString::from_bytes(py, output).map(Bound::into_any)
        } else {
            Ok(PyBytes::new(py, output).into_any())
        }
    }
}
