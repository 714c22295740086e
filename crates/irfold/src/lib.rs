//! LLVM's constant folder and instruction simplifier, without libLLVM.
//!
//! [`simplify`] does to a module's text what `opt -passes=instsimplify` does:
//!
//! ```
//! let before = "
//! define i1 @is_small(i32 %x) {
//!   %digit = urem i32 %x, 10
//!   %small = icmp ult i32 %digit, 16
//!   ret i1 %small
//! }";
//! let after = "
//! define i1 @is_small(i32 %x) {
//!   ret i1 true
//! }";
//! assert_eq!(irfold::simplify(before)?, after);
//! # Ok::<(), irfold::Error>(())
//! ```
//!
//! Each of these has an example:
//!
//! | To | Use |
//! |---|---|
//! | Simplify with settings, from bytes or into a stream | [`Options`] |
//! | Parse, walk and query a function | [`Module`] |
//! | Edit a parsed module, simplify it in place and write it | [`Value::replace_all_uses_with`], [`Builder::before`], [`Module::simplify`], [`Module::write`] |
//! | Specialise a function on constant arguments | [`Function::clone_as`] |
//! | Fold constants, with no text or function | [`Folder`], or [`Options::eval`] for a line of IR |
//! | Ask for a value's known bits or range | [`Analyzer`] |
//! | Ask what an instruction would simplify to, with given operands | [`Analyzer::simplify_with`] |
//! | Build IR that folds as it is built | [`Builder`] |
//! | Compute for an IR of your own | [`Int`], [`Float`], [`KnownBits`], [`Range`] |
//!
//! A [`Module`] owns its types, constants and functions, and gives out `Copy` handles that borrow it
//! and stay valid while it is edited.
//! Text that is not IR gives an [`Error`], and a call that would make invalid IR a [`Misuse`].

#![forbid(unsafe_code)]
#![deny(missing_docs, missing_debug_implementations)]

mod analysis;
mod api;
mod bitcode;
mod fold;
mod ir;
mod num;
mod passes;
mod run;
mod shortcuts;
mod simplify;
mod text;
mod threads;

pub use analysis::{KnownBits, Range};
pub use api::{
    Access, Analyzer, AtomicOperation, Attribute, AttributePlace, Attributes, Block, Builder,
    Bundle, Constant, ConstantKind, Folder, Function, Global, Instruction, InstructionFold, Label,
    Metadata, MetadataOperand, Misuse, Module, Type, TypeKind, Value,
};
pub use bitcode::Bitcode;
pub use fold::Relocation;
pub use ir::{AtomicOrdering, Linkage, LlvmVersion};
pub use irfold_ops::{
    Flags, FloatClass, FloatPredicate, IntPredicate, Intrinsic, Opcode, Signedness,
};
pub use num::{DenormalKind, DenormalMode, Exceptions, FloatEnv, FloatStatus, Rounding};
pub use num::{Float, FloatFormat, Int, MathFunction, Width};
pub use passes::Pass;
pub use run::{Evaluation, Fold, Options, Phase, Report, Rule, RunError, rules, simplify};
pub use text::{Error, MAX_MODULE_BYTES, SourceLocation, Warning};
