//! Errors, and the guard that makes one of a panic.

use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;

use irfold::RunError;

use crate::{free, free_string, new_string};

/// What went wrong. Later releases may add kinds.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The input is not valid IR, or is too large.
    Input = 1,
    /// An argument or an option is wrong.
    Argument = 2,
    /// irfold panicked, which is a bug in it. Other calls are not affected.
    Internal = 3,
}

/// A failure. It owns its strings, which are UTF-8 and never NULL. Only irfold makes one, since
/// later releases may add fields at the end.
#[repr(C)]
pub struct Error {
    /// What went wrong.
    kind: ErrorKind,
    /// The same in words, without the location.
    message: *const c_char,
    /// For an error in text, its line, from 1. Otherwise 0.
    line: usize,
    /// For an error in text, its column in characters, from 1. Otherwise 0.
    column: usize,
    /// For an error in text, the line, or a part of it if it is very long. Otherwise empty.
    source_line: *const c_char,
    /// For an error in bitcode, the byte at which the faulty record or block starts. Otherwise 0.
    offset: usize,
}

impl Error {
    fn unlocated(kind: ErrorKind, message: &str) -> Self {
        let (message, source_line) = (new_string(message), new_string(""));
        Self { kind, message, line: 0, column: 0, source_line, offset: 0 }
    }

    pub(crate) fn argument(message: impl AsRef<str>) -> Self {
        Self::unlocated(ErrorKind::Argument, message.as_ref())
    }

    pub(crate) fn too_large() -> Self {
        let limit = irfold::MAX_MODULE_BYTES >> 20;
        Self::unlocated(ErrorKind::Input, &format!("the module is over the limit of {limit} MiB"))
    }
}

impl From<RunError> for Error {
    fn from(error: RunError) -> Self {
        let RunError::Input(error) = error else { return Self::argument(error.to_string()) };
        Self {
            kind: ErrorKind::Input,
            message: new_string(error.message()),
            line: error.line(),
            column: error.column(),
            source_line: new_string(error.source_line()),
            offset: error.offset().unwrap_or(0),
        }
    }
}

impl Drop for Error {
    fn drop(&mut self) {
        // SAFETY: each constructor makes both with `new_string`.
        unsafe {
            free_string(self.message);
            free_string(self.source_line);
        }
    }
}

/// Frees an error and its strings.
///
/// # Safety
///
/// `error` is NULL, or is from irfold and not yet freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn irfold_error_free(error: *mut Error) {
    // SAFETY: `catch` boxed it.
    unsafe { free(error) }
}

/// What an exported function returns for `work`: NULL, or its error, or an error for its panic.
pub(crate) fn catch(work: impl FnOnce() -> Result<(), Error>) -> *mut Error {
    let work = || irfold_cli::rounding_to_nearest(work);
    let result = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or_else(|| panic.downcast_ref::<&str>().copied());
        Err(Error::unlocated(ErrorKind::Internal, text.unwrap_or("a panic")))
    });
    result.err().map_or(ptr::null_mut(), |error| Box::into_raw(Box::new(error)))
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        let error = catch(|| panic!("a slip"));
        // SAFETY: `catch` gave a live error, which is freed last.
        unsafe {
            assert_eq!((*error).kind, ErrorKind::Internal);
            assert_eq!(CStr::from_ptr((*error).message), c"a slip");
            irfold_error_free(error);
        }
    }
}
