//! Shields a run from the rounding mode of the program that has loaded irfold.

use std::ffi::c_int;

// SAFETY: these are C's, and take no pointer.
unsafe extern "C" {
    safe fn fegetround() -> c_int;
    safe fn fesetround(mode: c_int) -> c_int;
}

const FE_TONEAREST: c_int = 0;

/// Restores a rounding mode, after a panic too.
struct Restore(c_int);

impl Drop for Restore {
    fn drop(&mut self) {
        fesetround(self.0);
    }
}

/// Runs `work` in the default mode, which Rust's own arithmetic, and so the folder's, relies on. The
/// threads that it starts inherit that.
pub fn rounding_to_nearest<T>(work: impl FnOnce() -> T) -> T {
    let _restore = Restore(fegetround());
    fesetround(FE_TONEAREST);
    work()
}
