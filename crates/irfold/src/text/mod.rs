//! LLVM's textual IR: reading it, and writing it back with edits.

mod print;

pub(crate) use print::*;
