//! Runs small functions, to see whether one refines another. It is written from LangRef, and
//! shares no arithmetic with irfold.
//!
//! Each use of an undef picks its own value, so a lane holds the set of values that a use can see.
//! What is picked once, such as the result of a `freeze` or the sign of a NaN, is a choice of the run.

mod choices;
mod float;
mod int;
mod lane;
mod machine;
mod pointer;
mod program;
mod refine;

pub use lane::MAX_LISTED_BITS;
pub use pointer::{PRELUDE, WIDTH as POINTER_WIDTH};
pub use program::Program;
pub use refine::{Coverage, MAX_INPUTS, refines};
