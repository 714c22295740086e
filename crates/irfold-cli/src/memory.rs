//! Tunes the allocator for a process that lives for milliseconds.

/// The heap grows by this much at a time.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
const STEP_BYTES: libc::c_int = 4 << 20;

/// By default glibc maps each large buffer afresh and gives back what is freed, so the same memory
/// is faulted in many times over.
pub fn keep_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `mallopt` takes the allocator's lock, and only sets thresholds.
    unsafe {
        libc::mallopt(libc::M_TOP_PAD, STEP_BYTES);
        libc::mallopt(libc::M_MMAP_THRESHOLD, STEP_BYTES);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 8 * STEP_BYTES);
    }
}
