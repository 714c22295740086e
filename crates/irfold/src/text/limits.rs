//! The limits on input. `docs/reader.md` states them for users.
//!
//! Integer widths and vector lengths have LLVM's own limits, which are those of
//! [`Width`](crate::Width) and of `u32`.

/// The most bytes in a module. Offsets, and ids with two spare bits, then fit in 32 bits.
pub const MAX_MODULE_BYTES: usize = 1 << 30;

/// How deep types and constants may nest. They are read by recursion, and this much of it fits a
/// worker thread's stack many times over.
pub(crate) const MAX_NESTING: u32 = 256;

/// How long a name for a type other than a struct may be, once such names in it are written out.
/// Each can double the last one, and messages and new constants spell the whole.
pub(crate) const MAX_ABBREVIATION_BYTES: usize = 1 << 14;
