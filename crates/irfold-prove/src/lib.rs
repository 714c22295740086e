//! SMT semantics of LLVM IR.
