//! How memory is accessed: alignment, volatility and what makes an instruction atomic.

use super::Instruction;
use crate::ir::{AtomicOrdering, Detail, Update};

/// The particulars of a load, a store, a `fence`, a `cmpxchg` or an `atomicrmw`. The default is a
/// plain access with its type's own alignment.
///
/// ```
/// use irfold::{Access, AtomicOrdering, Builder, Linkage, Module};
///
/// let module = Module::parse("@flag = global i32 0  declare i32 @poll()")?;
/// let flag = module.global("flag").unwrap();
/// let mut builder = Builder::new(module.global("poll").unwrap(), Linkage::External)?;
/// let access = Access::new().with_volatile(true).with_ordering(AtomicOrdering::Acquire);
/// let load = builder.load_with(flag.value_type(), flag, access)?.as_instruction().unwrap();
/// assert_eq!(load.to_string(), "%0 = load atomic volatile i32, ptr @flag acquire, align 4");
/// assert_eq!(load.access(), Some(access.with_align(4)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct Access<'a> {
    align: Option<u64>,
    volatile: bool,
    ordering: Option<AtomicOrdering>,
    scope: Option<&'a str>,
    failure_ordering: Option<AtomicOrdering>,
    weak: bool,
}

impl<'a> Access<'a> {
    /// A plain access.
    pub fn new() -> Self {
        Self::default()
    }

    /// With this alignment, in bytes.
    pub fn with_align(self, bytes: u64) -> Self {
        Self { align: Some(bytes), ..self }
    }

    /// Volatile or not.
    pub fn with_volatile(self, volatile: bool) -> Self {
        Self { volatile, ..self }
    }

    /// Atomic, with this ordering.
    pub fn with_ordering(self, ordering: AtomicOrdering) -> Self {
        Self { ordering: Some(ordering), ..self }
    }

    /// With this `syncscope`, such as `singlethread`.
    pub fn with_scope(self, scope: &'a str) -> Self {
        Self { scope: Some(scope), ..self }
    }

    /// With this ordering where a `cmpxchg` finds another value. Without it, that is the strongest
    /// that the other ordering implies.
    pub fn with_failure_ordering(self, ordering: AtomicOrdering) -> Self {
        Self { failure_ordering: Some(ordering), ..self }
    }

    /// As a `cmpxchg` that may fail for no reason, or not.
    pub fn with_weak(self, weak: bool) -> Self {
        Self { weak, ..self }
    }

    /// The alignment in bytes, if it is given.
    pub fn align(self) -> Option<u64> {
        self.align
    }

    /// Whether it is volatile.
    pub fn is_volatile(self) -> bool {
        self.volatile
    }

    /// The ordering, if it is atomic.
    pub fn ordering(self) -> Option<AtomicOrdering> {
        self.ordering
    }

    /// The `syncscope`, unless that is the whole system.
    pub fn scope(self) -> Option<&'a str> {
        self.scope
    }

    /// The ordering of a `cmpxchg` that finds another value.
    pub fn failure_ordering(self) -> Option<AtomicOrdering> {
        self.failure_ordering
    }

    /// Whether it is a weak `cmpxchg`.
    pub fn is_weak(self) -> bool {
        self.weak
    }
}

macro_rules! operations {
    ($($variant:ident $keyword:literal $release:literal,)*) => {
        /// What an `atomicrmw` computes from the old value and its operand.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum AtomicOperation {
            $(#[doc = concat!("`", $keyword, "`")] $variant,)*
        }

        /// Each with its keyword, and the first release of LLVM that irfold knows to have it.
        const OPERATIONS: &[(AtomicOperation, &str, u32)] =
            &[$((AtomicOperation::$variant, $keyword, $release)),*];
    };
}

operations! {
    Xchg "xchg" 14, Add "add" 14, Sub "sub" 14, And "and" 14, Nand "nand" 14, Or "or" 14,
    Xor "xor" 14, Max "max" 14, Min "min" 14, UMax "umax" 14, UMin "umin" 14,
    UIncWrap "uinc_wrap" 16, UDecWrap "udec_wrap" 16, USubCond "usub_cond" 20,
    USubSat "usub_sat" 20, FAdd "fadd" 14, FSub "fsub" 14, FMax "fmax" 15, FMin "fmin" 15,
    FMaximum "fmaximum" 21, FMinimum "fminimum" 21,
}

impl AtomicOperation {
    /// The keyword in IR.
    pub fn name(self) -> &'static str {
        OPERATIONS[self as usize].1
    }

    pub(super) fn first_release(self) -> u32 {
        OPERATIONS[self as usize].2
    }
}

/// Memory.
impl<'m> Instruction<'m> {
    /// The particulars of a load, a store, a `fence`, a `cmpxchg` or an `atomicrmw`.
    pub fn access(self) -> Option<Access<'m>> {
        let (module, function) = (self.function.module, &self.function.peek().ir);
        let mut access = match function[self.id].detail {
            Detail::Access(own) => Access {
                align: own.align.map(|align| align.bytes()),
                volatile: own.volatile,
                ..Access::new()
            },
            Detail::Fence(_) => Access::new(),
            _ => return None,
        };
        if let Some(atomic) = function.atomic(self.id) {
            access.ordering = Some(atomic.ordering);
            access.scope =
                atomic.scope.and_then(|id| Some(module.lend(module.read().pool.as_string(id)?)));
            if let Update::Exchange { failure, weak } = atomic.update {
                (access.failure_ordering, access.weak) = (Some(failure), weak);
            }
        }
        Some(access)
    }

    /// What an `atomicrmw` computes, if irfold knows the operation.
    pub fn atomic_operation(self) -> Option<AtomicOperation> {
        let Update::Modify { operation, .. } = self.function.peek().ir.atomic(self.id)?.update
        else {
            return None;
        };
        let state = self.function.module.read();
        let keyword = state.pool.as_string(operation)?;
        OPERATIONS.iter().find(|entry| entry.1.as_bytes() == keyword).map(|entry| entry.0)
    }
}
