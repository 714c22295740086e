//! What LLVM's operations mean, as formulas. Written from LangRef; `docs/semantics.md` states the
//! model and its approximations.

mod change;
mod float;
mod float_bits;
mod int;
mod machine;
mod operation;
mod pointer;
mod refine;
mod search;
mod show;
mod value;
mod vector;

pub(crate) use change::OldMeaning;
pub(crate) use float::{FloatEnv, Subnormals};
pub(crate) use float_bits::Float;
pub(crate) use int::{compare, count_ones, leading_zeros, trailing_zeros};
pub(crate) use machine::{Machine, Side, Undef};
pub(crate) use operation::{FlagTerms, Operation};
pub(crate) use pointer::{Object, Pointer};
pub(crate) use refine::{Claim, Goal, decide};
pub(crate) use value::{Lane, PointerType, Scalar, Value, parts};

/// Why something has no formula.
pub(crate) struct Unsupported(pub(crate) String);

pub(crate) type Encoded<T> = Result<T, Unsupported>;

pub(crate) fn unsupported<T>(what: impl std::fmt::Display) -> Encoded<T> {
    Err(Unsupported(format!("{what} is not modelled")))
}
