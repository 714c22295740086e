//! Constants in, constant out: arithmetic, casts, compares, addresses, loads and calls.

use crate::ir::{ConstId, Deferred, FunctionAttrs, GlobalId, Op, Pool, TypeId};

/// Which library calls may be folded.
#[derive(Clone, Debug, Default)]
pub(crate) struct LibraryOptions {
    /// `-disable-builtin`
    pub(crate) disabled_builtins: Vec<String>,
    /// `-disable-simplify-libcalls`
    pub(crate) disable_library_calls: bool,
    /// `-disable-fp-call-folding`
    pub(crate) disable_float_calls: bool,
}

/// What one thread remembers between folds on one pool.
#[derive(Clone, Debug, Default)]
pub(crate) struct FoldCache {}

/// A call, apart from its arguments.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CallSite {
    pub(crate) callee: GlobalId,
    /// The attributes on the call itself.
    pub(crate) attrs: FunctionAttrs,
}

/// Folds constants as they would be computed inside one function.
pub(crate) struct Folder<'a> {
    pub(crate) pool: &'a mut Pool,
    pub(crate) cache: &'a mut FoldCache,
    pub(crate) deferred: &'a dyn Deferred,
    pub(crate) library: &'a LibraryOptions,
    /// The attributes of that function; the default outside any.
    pub(crate) caller: FunctionAttrs,
}

impl Folder<'_> {
    /// The value of any operation but a load or a call to other than a known intrinsic.
    pub(crate) fn fold(&mut self, _op: Op<'_, ConstId>) -> Option<ConstId> {
        None
    }

    /// The value of a call to an intrinsic or a library function.
    pub(crate) fn call(&mut self, _site: CallSite, _op: Op<'_, ConstId>) -> Option<ConstId> {
        None
    }

    /// Whether a call with these arguments has no effect, so that it can go if it is unused.
    pub(crate) fn call_is_noop(&mut self, _site: CallSite, _op: Op<'_, ConstId>) -> bool {
        false
    }

    /// The value of type `ty` that constant memory holds at `address`.
    pub(crate) fn load(&mut self, _ty: TypeId, _address: ConstId) -> Option<ConstId> {
        None
    }

    /// `constant`, with the expressions in it folded.
    pub(crate) fn refold(&mut self, constant: ConstId) -> ConstId {
        constant
    }

    /// Whether a fold's result may be written to a module: LLVM 22 and the version that wrote the
    /// module both read each kind of expression in it.
    pub(crate) fn is_writable(&mut self, _constant: ConstId) -> bool {
        true
    }
}
