//! irfold's C interface, from which `include/irfold.h` is generated. The comments on exported items
//! go into that header, so they speak C.

#![deny(missing_docs, clippy::undocumented_unsafe_blocks)]

mod error;
mod options;
mod output;

use std::ffi::{CString, c_char, c_void};
use std::{ptr, slice};

pub use error::{Error, ErrorKind, irfold_error_free};
pub use options::{Options, irfold_options_free, irfold_options_new, irfold_options_set};
pub use output::{Output, irfold_output_free};

/// The library's version, such as "0.1.0". The string is static.
#[unsafe(no_mangle)]
pub extern "C" fn irfold_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Simplifies a module. Text gives text, and bitcode gives bitcode. Sets `*output` to the result,
/// or to NULL if there is an error. With NULL for `options`, it runs instsimplify.
///
/// # Safety
///
/// `input` points to `size` bytes that do not change during the call. They need no final NUL.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn irfold_simplify(
    options: *const Options,
    input: *const c_void,
    size: usize,
    output: *mut *mut Output,
) -> *mut Error {
    error::catch(|| {
        if output.is_null() {
            return Err(Error::argument("output is NULL"));
        }
        // SAFETY: the caller gives a place for a pointer, which need not be initialised.
        unsafe { output.write(ptr::null_mut()) };
        let input = match size {
            0 => &[],
            _ if input.is_null() => return Err(Error::argument("input is NULL")),
            // This also stops a negative size, which no slice may have.
            _ if size > irfold::MAX_MODULE_BYTES => return Err(Error::too_large()),
            // SAFETY: the caller promises that many bytes.
            _ => unsafe { slice::from_raw_parts(input.cast(), size) },
        };
        // SAFETY: it is NULL or from `irfold_options_new`, and no thread is changing it.
        let options = unsafe { options.as_ref() };
        let result = Output::of_run(&options.unwrap_or(&Options::default()).0, input)?;
        // SAFETY: as for the first write.
        unsafe { output.write(Box::into_raw(Box::new(result))) };
        Ok(())
    })
}

/// A C string for [`free_string`] to free. A NUL in `text` is spelled as IR spells it.
fn new_string(text: &str) -> *const c_char {
    CString::new(text.replace('\0', "\\00")).unwrap_or_default().into_raw()
}

/// # Safety
///
/// `string` is from [`new_string`], and is not used again.
unsafe fn free_string(string: *const c_char) {
    // SAFETY: it came from `CString::into_raw`, and C may only read it.
    drop(unsafe { CString::from_raw(string.cast_mut()) });
}

/// # Safety
///
/// `object` is NULL or from `Box::into_raw`, and is not used again.
unsafe fn free<T: ?Sized>(object: *mut T) {
    if !object.is_null() {
        // SAFETY: the caller promises so.
        drop(unsafe { Box::from_raw(object) });
    }
}
