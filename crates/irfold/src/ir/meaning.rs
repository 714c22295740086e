//! What attributes and attachments mean to folding, by their names. Each format's reader finds the
//! names and the arguments, and leaves the meaning to this.

use super::{
    Align, Const, ConstId, FloatClass, FunctionAttrs, FunctionFlags, Pool, Type, TypeId, Untouched,
    ValueAttrs, ValueFlags,
};
use crate::num::DenormalMode;

impl ValueFlags {
    /// The flag of the attribute `keyword`, if it has one.
    #[inline]
    pub(crate) fn of_keyword(keyword: &[u8]) -> Option<Self> {
        Some(match keyword {
            b"noundef" => Self::NOUNDEF,
            b"nonnull" => Self::NONNULL,
            b"noalias" => Self::NOALIAS,
            b"returned" => Self::RETURNED,
            b"nocapture" => Self::NOCAPTURE,
            b"readonly" | b"readnone" => Self::READ_ONLY,
            b"allocptr" => Self::ALLOCATED_POINTER,
            b"swifterror" => Self::SWIFT_ERROR,
            b"byval" => Self::BYVAL,
            b"inalloca" | b"preallocated" => Self::CALLER_COPY,
            b"sret" | b"byref" => Self::BY_REFERENCE,
            _ => return None,
        })
    }

    /// The flags that a `captures(...)` can have if one of its words is `component`.
    pub(crate) fn despite_capture(component: &[u8]) -> Self {
        match component {
            b"none" => Self::NOCAPTURE | Self::NO_WRITER_CAPTURED,
            b"address" | b"address_is_null" | b"read_provenance" => Self::NO_WRITER_CAPTURED,
            _ => Self::NONE,
        }
    }

    /// Whether an attribute with one of these flags names [`ValueAttrs::pointee`].
    pub(crate) fn names_pointee(self) -> bool {
        self.intersects(Self::BYVAL | Self::CALLER_COPY | Self::BY_REFERENCE)
    }
}

/// What an attribute or an attachment says of a value with one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    Align,
    Dereferenceable,
    DereferenceableOrNull,
    NoFpClass,
}

impl Measure {
    pub(crate) fn named(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"align" => Self::Align,
            b"dereferenceable" => Self::Dereferenceable,
            b"dereferenceable_or_null" => Self::DereferenceableOrNull,
            b"nofpclass" => Self::NoFpClass,
            _ => return None,
        })
    }

    pub(crate) fn set(self, attrs: &mut ValueAttrs, number: u64) {
        let bytes = number.try_into().unwrap_or(u32::MAX);
        match self {
            Self::Align => attrs.align = Align::new(number).unwrap_or_default(),
            Self::Dereferenceable => attrs.dereferenceable = bytes,
            Self::DereferenceableOrNull => attrs.dereferenceable_or_null = bytes,
            Self::NoFpClass => attrs.never = FloatClass::from_mask(number as u16),
        }
    }
}

/// What a kind of attachment that folds read says of an instruction's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Promise {
    Flag(ValueFlags),
    /// Its node starts with the number.
    Measure(Measure),
    /// Its node lists the bounds: see [`Pool::range`].
    Range,
    /// `!fpmath`
    LooseFloats,
}

impl Promise {
    pub(crate) fn of_attachment(kind: &[u8]) -> Option<Self> {
        match kind {
            b"nonnull" | b"noundef" => ValueFlags::of_keyword(kind).map(Self::Flag),
            b"range" => Some(Self::Range),
            b"fpmath" => Some(Self::LooseFloats),
            _ => Measure::named(kind).map(Self::Measure),
        }
    }
}

impl FunctionFlags {
    /// The flag of one word in `allockind("...")`.
    pub(crate) fn of_allocation_kind(kind: &[u8]) -> Self {
        match kind {
            b"alloc" => Self::ALLOCATES,
            b"realloc" => Self::REALLOCATES,
            b"free" => Self::FREES,
            _ => Self::NONE,
        }
    }
}

impl Untouched {
    /// What `memory(...)` rules out, given what it does for `errno` and for all other memory.
    pub(crate) fn of_memory(errno: Self, elsewhere: Self) -> Self {
        (errno | Self::OTHER_WRITES) & (elsewhere | Self::ERRNO_WRITES)
    }
}

impl FunctionAttrs {
    /// Adds an attribute that has no argument, and says whether folds read it.
    #[inline]
    pub(crate) fn add_keyword(&mut self, keyword: &[u8]) -> bool {
        match keyword {
            b"nounwind" => self.flags |= FunctionFlags::NOUNWIND,
            b"willreturn" => self.flags |= FunctionFlags::WILLRETURN,
            b"noreturn" => self.flags |= FunctionFlags::NORETURN,
            b"nobuiltin" => self.flags |= FunctionFlags::NOBUILTIN,
            b"builtin" => self.flags |= FunctionFlags::BUILTIN,
            b"strictfp" => self.flags |= FunctionFlags::STRICTFP,
            b"null_pointer_is_valid" => self.flags |= FunctionFlags::NULL_POINTER_IS_VALID,
            b"naked" => self.flags |= FunctionFlags::NAKED,
            b"sanitize_address"
            | b"sanitize_hwaddress"
            | b"sanitize_memtag"
            | b"sanitize_thread" => self.flags |= FunctionFlags::SANITIZED,
            b"optnone" => self.flags |= FunctionFlags::OPTNONE,
            b"presplitcoroutine" => self.flags |= FunctionFlags::PRESPLIT_COROUTINE,
            b"convergent" | b"nomerge" | b"returns_twice" => {
                self.flags |= FunctionFlags::UNIQUE_CALLS
            }
            b"readnone" => self.untouched |= Untouched::ALL,
            b"readonly" => self.untouched |= Untouched::WRITES,
            b"writeonly" => self.untouched |= Untouched::READS,
            b"argmemonly" | b"inaccessiblememonly" | b"inaccessiblemem_or_argmemonly" => {
                self.untouched |= Untouched::ERRNO_WRITES;
            }
            _ => return false,
        }
        true
    }
}

/// Reads the `"key"="value"` attributes in one list of a function's.
#[derive(Default)]
pub(crate) struct StringAttributes {
    /// The names in `"no-builtin-NAME"`, each with a comma after it.
    no_builtin: Vec<u8>,
    /// Whether one gave a denormal mode other than IEEE's, which LLVM 23 would not read.
    pub(crate) flushes_denormals: bool,
}

impl StringAttributes {
    /// Each call of a library function searches the `"no-builtin-NAME"` list. One that is longer
    /// than this, which is far more than all the names that fold, turns every function off.
    const MAX_NO_BUILTIN_BYTES: usize = 1 << 12;

    /// Adds one to `attrs`, or says what is wrong with it. Unless it `reads_denormal_modes`, those
    /// are strings like any other.
    pub(crate) fn add(
        &mut self,
        attrs: &mut FunctionAttrs,
        key: &[u8],
        value: &[u8],
        reads_denormal_modes: bool,
    ) -> Result<(), &'static str> {
        match key {
            b"denormal-fp-math" | b"denormal-fp-math-f32" if reads_denormal_modes => {
                let mode = str::from_utf8(value).ok().and_then(DenormalMode::parse);
                let mode = mode.ok_or("this is not a denormal mode")?;
                self.flushes_denormals |= mode != DenormalMode::IEEE;
                if key.ends_with(b"f32") {
                    attrs.denormal_f32 = Some(mode);
                } else {
                    attrs.denormal = mode;
                }
            }
            b"no-builtins" => attrs.flags |= FunctionFlags::NO_BUILTINS,
            b"null-pointer-is-valid" if value == b"true" => {
                attrs.flags |= FunctionFlags::NULL_POINTER_IS_VALID
            }
            b"coroutine.presplit" => attrs.flags |= FunctionFlags::PRESPLIT_COROUTINE,
            _ if let Some(name) = key.strip_prefix(b"no-builtin-") => {
                self.no_builtin.extend(name.iter().chain(b","))
            }
            _ => {}
        }
        Ok(())
    }

    /// Adds to `attrs` what only the whole list says.
    #[inline]
    pub(crate) fn finish(self, attrs: &mut FunctionAttrs, pool: &mut Pool) {
        if self.no_builtin.len() > Self::MAX_NO_BUILTIN_BYTES {
            attrs.flags |= FunctionFlags::NO_BUILTINS;
        } else if let Some((_comma, names)) = self.no_builtin.split_last() {
            attrs.no_builtin = Some(pool.intern(TypeId::METADATA, Const::String(names.into())));
        }
    }
}

impl Pool {
    /// The constant that [`ValueAttrs::range`] holds, if `bounds` are pairs of integers of one type.
    pub(crate) fn range(&mut self, bounds: &[ConstId]) -> Option<ConstId> {
        let element = self.type_of(*bounds.first()?);
        let fits =
            |&bound: &ConstId| self.type_of(bound) == element && self.as_int(bound).is_some();
        (bounds.len().is_multiple_of(2) && bounds.iter().all(fits)).then(|| {
            let ty = self.types.intern(Type::Array { element, len: bounds.len() as u64 });
            self.aggregate(ty, bounds)
        })
    }

    /// The type of the bounds in `attrs`, if they cannot describe a value of type `ty`.
    #[inline(always)]
    pub(crate) fn mistyped_range(&self, attrs: &ValueAttrs, ty: TypeId) -> Option<TypeId> {
        let bound = self.types.element(self.type_of(attrs.range?), 0)?;
        (bound != self.types.scalar(ty)).then_some(bound)
    }

    /// Forgets what is declared of each global that has an unknown attribute anywhere in its header.
    #[cold]
    pub(crate) fn distrust_globals(&mut self) {
        for id in self.globals().ids() {
            let global = &mut self.globals_mut()[id];
            let is_unknown = |value: &ValueAttrs| value.flags.contains(ValueFlags::UNKNOWN);
            if global.attrs.has_unknown()
                || is_unknown(&global.result_attrs)
                || global.param_attrs.iter().any(is_unknown)
            {
                global.attrs = FunctionAttrs::distrusted();
                (global.intrinsic, global.special) = (None, None);
                for value in global.param_attrs.iter_mut().chain([&mut global.result_attrs]) {
                    *value = value.distrusted();
                }
            }
        }
    }
}
