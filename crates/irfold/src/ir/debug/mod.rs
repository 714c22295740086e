//! Debug records: which values a source variable has, from some place on.
//!
//! No fold reads them, so debug info never changes the code that results.

mod expression;
mod records;
mod salvage;

pub(crate) use expression::{Dwarf, Expression, Operation};
pub(crate) use records::*;
pub(crate) use salvage::{Describes, Salvage};
