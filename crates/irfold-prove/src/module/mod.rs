//! Proofs about users' modules, read through irfold's public interface.

mod attributes;
mod bytes;
mod compare;
mod constant;
mod contents;
mod encoder;
mod escape;
mod flow;
mod fold;
mod function;
mod interface;
mod lifetime;
mod memory;
mod outline;
mod paths;
mod plan;
mod public;
mod run;
mod slice;
mod solve;
mod trace;
mod trail;
mod types;

pub use fold::FoldChecker;
pub(crate) use function::verify;
pub use solve::{Condition, FoldFinder, ProvedFold, Slicer};

/// The limit on each query.
const EFFORT: crate::smt::Effort = crate::smt::Effort(2_000_000);
