//! Proofs about users' modules, read through irfold's public interface.

mod attributes;
mod constant;
mod encoder;
mod flow;
mod fold;
mod function;
mod lifetime;
mod memory;
mod outline;
mod plan;
mod run;
mod slice;
mod types;

pub use fold::FoldChecker;
pub(crate) use function::verify;

/// The limit on each query.
const EFFORT: crate::smt::Effort = crate::smt::Effort(2_000_000);
