//! Abstract domains for integers: sets of values, and what each operation does to them.
//!
//! Nothing here knows about IR. Every function over-approximates: its answer holds each value that
//! can occur, where poison and undefined behaviour count as no value.

mod arithmetic;
mod backward;
mod bitwise;
mod compare;
mod enumerate;
mod facts;
mod float;
mod forward;
mod known_bits;
mod lattice;
mod range;
mod shift;
#[cfg(test)]
mod tests;

pub(crate) use arithmetic::no_wrap;
pub(crate) use compare::other_signedness;
pub(crate) use facts::IntFacts;
pub(crate) use float::{FloatFacts, FloatOps, Operands};
pub use known_bits::KnownBits;
pub use range::Range;
