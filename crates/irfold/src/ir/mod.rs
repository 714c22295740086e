//! The intermediate representation: types, constants, globals and functions.
//!
//! Nothing here knows about text. Everything is a `u32` id into a table. Types, constants and
//! globals live in a [`Pool`]; each thread works on a clone of the module's pool, so ids made after
//! the clone mean nothing to another thread, and their order must never reach the output.

mod atomic;
mod attributes;
mod constant;
mod crossing;
mod data_layout;
mod debug;
mod effects;
mod elements;
mod function;
mod gep;
mod global;
mod meaning;
mod per_value;
mod pool;
mod sizes;
mod source;
mod table;
mod triple;
mod types;
mod typing;
mod understood;
mod value;
mod version;

pub use atomic::AtomicOrdering;
pub(crate) use atomic::{Atomic, Update};
pub(crate) use attributes::*;
pub(crate) use constant::*;
pub(crate) use crossing::{Crossing, Extent};
pub(crate) use data_layout::*;
pub(crate) use debug::*;
pub(crate) use elements::{Branch, NodeId};
pub(crate) use function::*;
pub(crate) use gep::GepTerm;
pub use global::Linkage;
pub(crate) use global::*;
pub(crate) use irfold_ops::{
    Flags, FloatClass, FloatPredicate, IntPredicate, Intrinsic, Opcode, PtxModifiers, Signedness,
    Special, SpecialIntrinsic, bit_set,
};
pub(crate) use meaning::*;
pub(crate) use per_value::*;
pub(crate) use pool::*;
pub(crate) use sizes::*;
pub(crate) use source::*;
pub(crate) use table::*;
pub(crate) use triple::*;
pub(crate) use types::*;
pub(crate) use typing::*;
pub(crate) use value::*;
pub use version::LlvmVersion;
