//! LLVM's bitcode: reading it into the IR, and writing it back with edits.
//!
//! A [`File`] holds modules. [`Index::read`] passes over one: it reads what all functions share,
//! and notes where the bodies, the constants and the metadata lie. A [`BodyReader`] then decodes and
//! type-checks one body at a time, on any thread, and a [`BodyWriter`] encodes one that has
//! changed. [`Rewrite`] joins those with all that is copied.
//!
//! Operands are numbers relative to their instruction, so no edit can be patched in place: a
//! function is either copied word for word or encoded anew. `docs/bitcode.md` has the whole design.

mod arguments;
mod codes;
pub(crate) mod debug_info;
mod fault;
mod file;
mod numbers;
mod read;
mod stream;
mod write;

pub(crate) use fault::Fault;
pub use file::Bitcode;
pub(crate) use file::File;
pub(crate) use read::{BodyReader, Index, Recorded, Records};
pub(crate) use write::{AddedNode, BodyWriter, Encoded, GlobalChange, Rewrite, Rewritten};
