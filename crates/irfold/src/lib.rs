//! LLVM's constant folder and instruction simplifier, without libLLVM.

#![forbid(unsafe_code)]
#![deny(missing_docs)]

mod analysis;
mod api;
mod fold;
mod ir;
mod num;
mod run;
mod simplify;
mod text;

pub use analysis::{KnownBits, Range};
pub use api::*;
pub use fold::Relocation;
pub use ir::Linkage;
pub use irfold_ops::{
    Flags, FloatClass, FloatPredicate, IntPredicate, Intrinsic, Opcode, Signedness,
};
pub use num::{DenormalKind, DenormalMode, Exceptions, FloatEnv, FloatStatus, Rounding};
pub use num::{Float, FloatFormat, Int, MathFunction, Width};
pub use run::{Evaluation, Fold, Options, Phase, Report, Rule, RunError, rules, simplify};
pub use text::{Error, MAX_MODULE_BYTES, SourceLocation};
