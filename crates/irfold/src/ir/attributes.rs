//! The attributes and metadata that folding reads. The text carries the rest.

use super::{Align, ConstId, FloatClass, TypeId, bit_set};
use crate::num::{DenormalKind, DenormalMode, FloatFormat};

bit_set! {
    /// The attributes of a value that have no argument.
    pub(crate) struct ValueFlags(u16) {
        NOUNDEF = 1;
        NONNULL = 1 << 1;
        NOALIAS = 1 << 2;
        RETURNED = 1 << 3;
        /// `nocapture`, or a `captures(...)` that keeps the address secret.
        NOCAPTURE = 1 << 4;
        BYVAL = 1 << 5;
        /// `inalloca` or `preallocated`.
        CALLER_COPY = 1 << 6;
        /// `sret` or `byref`.
        BY_REFERENCE = 1 << 7;
        /// `allocptr`
        ALLOCATED_POINTER = 1 << 8;
        /// `swifterror`
        SWIFT_ERROR = 1 << 9;
        /// `readonly` or `readnone`.
        READ_ONLY = 1 << 10;
        /// A `captures(...)` without `provenance`: no copy of the pointer that is kept may write.
        NO_WRITER_CAPTURED = 1 << 11;
        /// A keyword that no LLVM up to 23 has.
        UNKNOWN = 1 << 15;
    }
}

/// What attributes, or metadata such as `!range`, say of a parameter, an argument or a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ValueAttrs {
    pub(crate) flags: ValueFlags,
    pub(crate) align: Align,
    /// `nofpclass`
    pub(crate) never: FloatClass,
    /// In bytes, saturated.
    pub(crate) dereferenceable: u32,
    pub(crate) dereferenceable_or_null: u32,
    /// An array of bounds `[low, high, low, high...]`: the value is in one of the wrapping
    /// half-open ranges. Equal bounds make an empty range.
    pub(crate) range: Option<ConstId>,
    /// The type that `byval`, `sret` and their kin name.
    pub(crate) pointee: Option<TypeId>,
}

impl ValueAttrs {
    /// What holds when both do, as for a call and its callee. Of two ranges it keeps this one.
    #[must_use]
    #[inline(always)]
    pub(crate) fn and(self, other: Self) -> Self {
        Self {
            flags: self.flags | other.flags,
            align: self.align.max(other.align),
            never: self.never | other.never,
            dereferenceable: self.dereferenceable.max(other.dereferenceable),
            dereferenceable_or_null: self
                .dereferenceable_or_null
                .max(other.dereferenceable_or_null),
            range: self.range.or(other.range),
            pointee: self.pointee.or(other.pointee),
        }
    }

    /// What is left beside an unknown attribute, which may weaken any promise: the restrictions.
    #[must_use]
    pub(crate) fn distrusted(self) -> Self {
        let restrictions = ValueFlags::SWIFT_ERROR | ValueFlags::CALLER_COPY;
        Self { flags: self.flags & restrictions, ..Self::default() }
    }

    /// Whether undef or poison here is undefined behaviour.
    #[inline]
    pub(crate) fn is_noundef(&self) -> bool {
        self.flags.contains(ValueFlags::NOUNDEF)
            || self.dereferenceable > 0
            || self.dereferenceable_or_null > 0
    }

    /// Whether passing a pointer so lets nothing write through it, during the call or later.
    #[inline]
    pub(crate) fn only_shows_memory(&self) -> bool {
        use ValueFlags as F;
        self.flags.contains(F::BYVAL)
            || self.flags.contains(F::READ_ONLY)
                && self.flags.intersects(F::NOCAPTURE | F::NO_WRITER_CAPTURED)
                && !self.flags.intersects(F::RETURNED | F::CALLER_COPY)
    }

    /// Whether a value that breaks the attributes becomes poison.
    #[inline]
    pub(crate) fn can_make_poison(&self) -> bool {
        self.flags.contains(ValueFlags::NONNULL)
            || self.align != Align::ONE
            || !self.never.is_empty()
            || self.range.is_some()
    }
}

bit_set! {
    /// The attributes of a function or call that have no argument.
    pub(crate) struct FunctionFlags(u32) {
        NOUNWIND = 1;
        WILLRETURN = 1 << 1;
        NORETURN = 1 << 2;
        NOBUILTIN = 1 << 3;
        BUILTIN = 1 << 4;
        /// `"no-builtins"`
        NO_BUILTINS = 1 << 5;
        STRICTFP = 1 << 6;
        NULL_POINTER_IS_VALID = 1 << 7;
        OPTNONE = 1 << 8;
        /// `allockind("alloc")`
        ALLOCATES = 1 << 9;
        /// `allockind("realloc")`
        REALLOCATES = 1 << 10;
        /// `allockind("free")`
        FREES = 1 << 11;
        /// The calling convention is not C's.
        FOREIGN_CONVENTION = 1 << 12;
        PRESPLIT_COROUTINE = 1 << 13;
        /// `convergent`, `nomerge` or `returns_twice`: two calls differ even with equal operands.
        UNIQUE_CALLS = 1 << 14;
        /// It, its result or one of its parameters has a keyword that no LLVM up to 23 has.
        UNKNOWN = 1 << 15;
        NAKED = 1 << 16;
        /// A sanitizer checks its loads, and would report one that the program never made.
        SANITIZED = 1 << 17;
    }
}

bit_set! {
    /// The accesses that `memory(...)`, or the older `readnone` and its kin, rule out.
    pub(crate) struct Untouched(u8) {
        READS = 1;
        /// Writes to `errno`.
        ERRNO_WRITES = 1 << 1;
        /// Writes to anything but `errno`.
        OTHER_WRITES = 1 << 2;
        WRITES = 0b110;
        ALL = 0b111;
    }
}

/// What attributes say of a function, or of one call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct FunctionAttrs {
    pub(crate) flags: FunctionFlags,
    pub(crate) untouched: Untouched,
    /// `denormal_fpenv(...)`, or up to LLVM 22 `"denormal-fp-math"`.
    pub(crate) denormal: DenormalMode,
    /// The mode of `float`, where it has its own.
    pub(crate) denormal_f32: Option<DenormalMode>,
    /// `vscale_range(min, max)`: zero stands for no bound.
    pub(crate) vscale_range: (u32, u32),
    /// A [`Const::String`](super::Const::String) of the names in `"no-builtin-NAME"`, split by commas.
    pub(crate) no_builtin: Option<ConstId>,
}

impl FunctionAttrs {
    /// What stands for a list with an unknown attribute, which may weaken any promise and change
    /// the environment: the least that can be assumed.
    pub(crate) fn distrusted() -> Self {
        use FunctionFlags as F;
        Self {
            flags: F::UNKNOWN
                | F::NOBUILTIN
                | F::NO_BUILTINS
                | F::STRICTFP
                | F::NULL_POINTER_IS_VALID,
            denormal: DenormalMode { output: DenormalKind::Dynamic, input: DenormalKind::Dynamic },
            ..Self::default()
        }
    }

    #[inline(always)]
    pub(crate) fn has_unknown(&self) -> bool {
        self.flags.contains(FunctionFlags::UNKNOWN)
    }

    pub(crate) fn denormal_mode(&self, format: FloatFormat) -> DenormalMode {
        self.denormal_f32.filter(|_| format == FloatFormat::Single).unwrap_or(self.denormal)
    }
}
