//! The reference interpreter of irfold's tests. It is written from LangRef, on plain numbers of up
//! to 64 bits, and shares no arithmetic with irfold or with the SMT model.
//!
//! [`int`] says what one operation on integers gives. [`refines`] runs two versions of a whole
//! [`Program`], with its memory and calls, and looks for something that only the second can do.
//!
//! Each use of an undef picks its own value, so a [`Lane`] holds the set of values that a use can see.
//! What is picked once, such as the result of a `freeze` or the sign of a NaN, is a choice of the run.

#![forbid(unsafe_code)]

mod choices;
mod float;
pub mod int;
mod lane;
mod machine;
mod memory;
mod pointer;
pub mod program;
mod refine;
mod trace;
pub mod world;

pub use lane::{Lane, MAX_LISTED_BITS, Stop};
pub use program::Program;
pub use refine::{Coverage, MAX_INPUTS, refines};
