//! Operands, and operations on them.

use std::fmt;
use std::num::NonZeroU32;

use super::{ConstId, Flags, Id, InstId, Opcode, TypeId};

/// An operand: a constant, or a parameter or instruction of the function at hand.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Value(NonZeroU32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ValueKind {
    Const(ConstId),
    Inst(InstId),
}

/// The ids of constants are numbered from here, above all instructions, so a value is either as it is.
pub(super) const FIRST_CONSTANT: u32 = 1 << 31;

impl Value {
    #[inline]
    pub(crate) fn kind(self) -> ValueKind {
        match self.0.get() {
            ..FIRST_CONSTANT => ValueKind::Inst(InstId::from_number(self.0)),
            _ => ValueKind::Const(ConstId::from_number(self.0)),
        }
    }

    #[inline]
    pub(crate) fn as_const(self) -> Option<ConstId> {
        if let ValueKind::Const(id) = self.kind() { Some(id) } else { None }
    }

    #[inline]
    pub(crate) fn as_inst(self) -> Option<InstId> {
        if let ValueKind::Inst(id) = self.kind() { Some(id) } else { None }
    }

    /// The index of an instruction. That of a constant is past the end of any function.
    #[inline]
    pub(super) fn position(self) -> usize {
        self.0.get() as usize - 1
    }

    /// The constant that this is, or else the first one.
    #[inline]
    pub(super) fn or_first_constant(self) -> ConstId {
        ConstId::from_number(self.0.max(ConstId::at(0).number()))
    }

    /// Whether this is an instruction that was added before `inst`.
    #[inline]
    pub(crate) fn precedes(self, inst: InstId) -> bool {
        self.0 < inst.number()
    }

    #[inline]
    pub(crate) fn is_const(self) -> bool {
        self.as_const().is_some()
    }
}

impl From<ConstId> for Value {
    #[inline]
    fn from(id: ConstId) -> Self {
        Self(id.number())
    }
}

impl From<InstId> for Value {
    #[inline]
    fn from(id: InstId) -> Self {
        Self(id.number())
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(f)
    }
}

/// An operation and its operands: a view of an instruction or a constant expression, or one made
/// up for a query. It is always well typed.
///
/// Operands are in the order of the text, with these particulars:
/// - `extractvalue` and `insertvalue` end with their indices, as unsigned `i32` constants;
/// - a call has its arguments alone;
/// - `br` has its condition, if any; `switch` its value and then the cases; `phi` its values;
/// - `alloca` has its count, if one was given.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Op<'a, V = Value> {
    pub(crate) opcode: Opcode,
    pub(crate) flags: Flags,
    /// The type of the result.
    pub(crate) ty: TypeId,
    pub(crate) operands: &'a [V],
    /// A GEP's source element type, or the type that an `alloca` allocates.
    pub(crate) source: Option<TypeId>,
}

impl<'a, V> Op<'a, V> {
    /// An operation with no flags.
    #[inline]
    pub(crate) fn new(opcode: Opcode, ty: TypeId, operands: &'a [V]) -> Self {
        Self { opcode, flags: Flags::NONE, ty, operands, source: None }
    }

    #[inline]
    #[must_use]
    pub(crate) fn with_flags(self, flags: Flags) -> Self {
        Self { flags, ..self }
    }

    /// The same operation on other operands.
    #[inline]
    pub(crate) fn on<'b, W>(&self, operands: &'b [W]) -> Op<'b, W> {
        Op { opcode: self.opcode, flags: self.flags, ty: self.ty, operands, source: self.source }
    }
}
