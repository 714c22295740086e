//! Proves that LLVM IR refines other IR, with the `z3` solver.
//!
//! `docs/semantics.md` in irfold's repository states the model and its approximations.

#![forbid(unsafe_code)]
#![deny(missing_docs)]

mod model;
#[doc(hidden)]
pub mod rules;
mod smt;
mod verdict;

pub use verdict::{Counterexample, Error, Verdict};

/// Checks refinement. It starts a `z3` process when a query first needs one, and keeps it until
/// dropped. Use one prover for each thread.
#[derive(Default)]
pub struct Prover {
    solver: smt::Solver,
}

impl Prover {
    /// A prover with its solver already running, or an error that says how to install one.
    pub fn start() -> Result<Self, Error> {
        let mut prover = Self::default();
        prover.solver.start()?;
        Ok(prover)
    }
}
