//! Whether two accesses may touch the same byte: LLVM's `MemoryLocation` and the core of `BasicAA`.
//!
//! The answers rest on how each pointer is derived, and on no condition, so they hold everywhere.

use super::origin::{Origins, Reach};
use crate::analysis::Code;
use crate::ir::{GlobalKind, InstId, Opcode, Value, ValueFlags};

/// The bytes that one access touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Location {
    pub(crate) base: Value,
    pub(crate) offset: i64,
    /// `None` if it may touch any part of the object.
    pub(crate) size: Option<u64>,
}

impl Location {
    /// Whether every byte of `other` is surely one of these.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        let end = |place: &Self| Some(i128::from(place.offset) + i128::from(place.size?));
        self.base == other.base
            && self.offset <= other.offset
            && end(self).zip(end(other)).is_some_and(|(ours, theirs)| theirs <= ours)
    }
}

/// How much is known of the object that a pointer has its provenance from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Object {
    /// A slot, a `byval` or `noalias` parameter or the result of a `noalias` call. The caller can
    /// have passed no other pointer to it.
    Local,
    Global,
    /// Any other parameter. It may point into a global, or where another does.
    Parameter,
    Unknown,
}

/// Answers for one function, whose pointers must not change once they have been asked about.
#[derive(Debug, Default)]
pub(crate) struct Aliases(Origins);

impl Aliases {
    pub(crate) fn reset(&mut self) {
        self.0.reset();
    }

    /// The `size` bytes at `pointer`.
    #[inline]
    pub(crate) fn location(
        &mut self,
        code: &mut Code<'_>,
        pointer: Value,
        size: Option<u64>,
    ) -> Location {
        let origin = self.0.trace(code, pointer, Reach::Wrapping);
        match i64::try_from(origin.offset) {
            Ok(offset) => Location { base: origin.base, offset, size },
            Err(_) => Location { base: pointer, offset: 0, size },
        }
    }

    /// The pointer that `location` has its provenance from.
    pub(crate) fn object(&mut self, code: &mut Code<'_>, location: &Location) -> Value {
        self.0.trace(code, location.base, Reach::Object).base
    }

    /// Whether a write to one of the two may change the other.
    #[inline]
    pub(crate) fn may_alias(&mut self, code: &mut Code<'_>, a: &Location, b: &Location) -> bool {
        if a.base == b.base {
            return may_overlap(code, a, b);
        }
        let a = self.object(code, a);
        let first = classify(code, a);
        if first == Object::Unknown {
            return true;
        }
        let b = self.object(code, b);
        match (first, classify(code, b)) {
            (_, Object::Unknown) => true,
            (Object::Local, _) | (_, Object::Local) | (Object::Global, Object::Global) => a == b,
            _ => true,
        }
    }
}

/// For two locations with one base. Their offsets wrap at the index width.
fn may_overlap(code: &Code<'_>, a: &Location, b: &Location) -> bool {
    let Some((a_size, b_size)) = a.size.zip(b.size) else { return true };
    let Some(layout) = code.pool().pointer_layout(code.type_of(a.base)) else { return true };
    let space = 1i128 << layout.index_width.bits().min(u64::BITS);
    let ahead = (i128::from(b.offset) - i128::from(a.offset)) & (space - 1);
    ahead < a_size.into() || space - ahead < b_size.into()
}

fn classify(code: &Code<'_>, object: Value) -> Object {
    let Some(inst) = object.as_inst() else {
        let kind = code.as_global(object).map(|global| code.pool().global(global).kind);
        return if kind == Some(GlobalKind::Variable) { Object::Global } else { Object::Unknown };
    };
    match code.function[inst].opcode {
        Opcode::Alloca => Object::Local,
        Opcode::Parameter | Opcode::Call | Opcode::Invoke if is_unshared(code, inst) => {
            Object::Local
        }
        Opcode::Parameter => Object::Parameter,
        _ => Object::Unknown,
    }
}

fn is_unshared(code: &Code<'_>, pointer: InstId) -> bool {
    let attrs = code.function.result_attrs(code.pool(), pointer);
    attrs.flags.intersects(ValueFlags::NOALIAS | ValueFlags::BYVAL)
}
