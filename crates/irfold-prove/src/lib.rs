//! Proves that LLVM IR refines other IR, with the `z3` solver.
//!
//! `docs/semantics.md` in irfold's repository states the model and its approximations.

#![forbid(unsafe_code)]
#![deny(missing_docs, missing_debug_implementations)]

mod model;
mod module;
#[doc(hidden)]
pub mod rules;
mod smt;
mod verdict;

pub use module::{Condition, FoldChecker, FoldFinder, ProvedFold, Slicer};
pub use verdict::{Counterexample, Error, Input, Verdict};

/// Checks refinement. It starts a `z3` process when a query first needs one, and keeps it until
/// dropped. Use one prover for each thread.
#[derive(Default)]
pub struct Prover {
    solver: smt::Solver,
}

impl std::fmt::Debug for Prover {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Prover").finish_non_exhaustive()
    }
}

impl Prover {
    /// A prover with its solver already running, or an error that says how to install one.
    pub fn start() -> Result<Self, Error> {
        let mut prover = Self::default();
        prover.solver.start()?;
        Ok(prover)
    }

    /// Checks that `after` refines `before`: it does only what `before` may do. The data layout,
    /// and globals, declarations and types of one name, are taken to be the same in both modules.
    /// If they differ and either has a loop, the best verdict is [`Verdict::Bounded`].
    ///
    /// ```
    /// use irfold::Module;
    /// use irfold_prove::Prover;
    ///
    /// let before = Module::parse("define i8 @f(i8 %x) { %y = and i8 %x, 127  ret i8 %y }")?;
    /// let after = Module::parse("define i8 @f(i8 %x) { ret i8 %x }")?;
    /// let (before, after) = (before.function("f").unwrap(), after.function("f").unwrap());
    /// let verdict = Prover::default().verify(before, after)?;
    /// assert_eq!(verdict.to_string(), "refuted: with %x = -128, 0 becomes -128");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The proof needs z3, which cannot be run.
    pub fn verify(
        &mut self,
        before: irfold::Function<'_>,
        after: irfold::Function<'_>,
    ) -> Result<Verdict, Error> {
        module::verify(&mut self.solver, before, after)
    }
}
