//! The result of a run.

use std::ffi::c_char;
use std::ptr;

use crate::{Error, free, free_string, new_string};

/// A simplified module. It owns what it points to. Only irfold makes one, since later releases may
/// add fields at the end.
#[repr(C)]
pub struct Output {
    /// The text or bitcode, and then a NUL.
    data: *const c_char,
    /// The number of bytes before that NUL.
    size: usize,
    /// A line for each part that was left alone, because irfold does not know it or cannot read it.
    /// Empty if there is none.
    warnings: *const c_char,
    /// How many instructions the functions that were read had.
    instructions: usize,
    /// How many of those went.
    removed_instructions: usize,
    /// How many functions were left alone for being `optnone`, as `clang -O0` marks them all.
    optnone_functions: usize,
}

impl Output {
    pub(crate) fn of_run(options: &irfold::Options, input: &[u8]) -> Result<Self, Error> {
        let mut bytes = Vec::with_capacity(input.len() + 1);
        let report = options.run(input, &mut bytes)?;
        if let Some(name) = report.missing_functions().next() {
            return Err(Error::argument(format!("the module defines no function @{name}")));
        }
        let skipped = |error| format!("{error}; this function was copied as it is\n");
        let unknown = report.warnings().iter().map(|warning| format!("{warning}\n"));
        let warnings: String = unknown.chain(report.skipped().iter().map(skipped)).collect();
        let size = bytes.len();
        bytes.push(0);
        Ok(Self {
            data: Box::into_raw(bytes.into_boxed_slice()).cast(),
            size,
            warnings: new_string(&warnings),
            instructions: report.instructions(),
            removed_instructions: report.removed_instructions(),
            optnone_functions: report.optnone_functions(),
        })
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        // SAFETY: `of_run` boxed the bytes with their NUL, and made the string.
        unsafe {
            free(ptr::slice_from_raw_parts_mut(self.data.cast_mut().cast::<u8>(), self.size + 1));
            free_string(self.warnings);
        }
    }
}

/// Frees an output and what it points to.
///
/// # Safety
///
/// `output` is NULL, or is from irfold, unchanged and not yet freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn irfold_output_free(output: *mut Output) {
    // SAFETY: `irfold_simplify` boxed it.
    unsafe { free(output) }
}
