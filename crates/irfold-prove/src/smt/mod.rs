//! Bit-vector formulas, and the means to decide them. Nothing here knows of LLVM.

mod build;
mod eval;
mod inspect;
mod print;
mod solver;
mod term;

pub(crate) use eval::Program;
pub(crate) use solver::{Answer, Effort, Solver};
pub(crate) use term::{FloatFn, Format, Term, Terms};
