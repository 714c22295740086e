//! Reads bitcode: LLVM's `BitcodeReader`.

mod attributes;
mod body;
mod call;
mod constants;
mod debug;
mod globals;
mod index;
mod instruction;
mod metadata;
mod operands;
mod records;
mod source;
mod spell;
mod types;

pub(crate) use body::BodyReader;
pub(crate) use index::{Index, Part};
pub(crate) use records::{Opaque, Records, Statement};
pub(crate) use source::Recorded;
