//! LLVM's textual IR: reading it, and writing it back with edits.

mod error;
mod limits;
mod print;
mod read;
mod source;
mod source_location;
mod spans;
mod warning;
mod write;

pub use error::Error;
use limits::MAX_ABBREVIATION_BYTES;
pub use limits::MAX_MODULE_BYTES;
pub(crate) use limits::MAX_NESTING;
pub(crate) use print::*;
pub(crate) use read::*;
pub(crate) use source::decode;
pub use source_location::SourceLocation;
pub(crate) use source_location::SourceLocator;
pub(crate) use spans::*;
pub use warning::Warning;
pub(crate) use write::*;
