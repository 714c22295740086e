//! LLVM's constant folder and instruction simplifier, without libLLVM.

#![forbid(unsafe_code)]
#![deny(missing_docs)]

mod num;
