//! How symbolic pointers relate: globals, null, block addresses, and offsets from them.

use std::cmp::Ordering;

use super::{Folder, Offsets};
use crate::ir::{
    Const, ConstId, Flags, GlobalFlags, GlobalId, GlobalKind, IntPredicate, Opcode, Signedness,
    Type, TypeId,
};
use crate::num::Int;

/// What is known of two addresses.
#[derive(Clone, Copy, Debug)]
pub(super) enum Relation {
    Equal,
    Unequal,
    /// As unsigned numbers.
    Ordered(Ordering),
}

impl Relation {
    pub(super) fn decides(self, predicate: IntPredicate) -> Option<bool> {
        match self {
            Self::Equal => Some(predicate.holds(Ordering::Equal)),
            Self::Unequal => predicate.is_equality().then_some(predicate == IntPredicate::Ne),
            Self::Ordered(ordering) => (predicate.signedness() != Some(Signedness::Signed))
                .then(|| predicate.holds(ordering)),
        }
    }
}

impl Folder<'_> {
    /// How two scalars relate under any data layout. Of a symbol and null, null must be second.
    pub(super) fn relation(&self, a: ConstId, b: ConstId) -> Option<Relation> {
        if a == b {
            return Some(Relation::Equal);
        }
        let (a, b) = (self.without_zero_offsets(a), self.without_zero_offsets(b));
        let unequal = match (self.pool.get(a), self.pool.get(b)) {
            _ if a == b => return Some(Relation::Equal),
            (&Const::Global(a), &Const::Global(b)) => {
                self.has_own_address(a) && self.has_own_address(b)
            }
            // Two blocks of one function share an address if the first is empty.
            (Const::BlockAddress { function: a, .. }, Const::BlockAddress { function: b, .. }) => {
                a != b
            }
            (Const::BlockAddress { .. }, Const::Global(_) | Const::Null) => true,
            (Const::Global(_), Const::BlockAddress { .. }) => true,
            (_, Const::Null) if self.is_within_global(a) => {
                return Some(Relation::Ordered(Ordering::Greater));
            }
            _ => false,
        };
        unequal.then_some(Relation::Unequal)
    }

    fn without_zero_offsets(&self, mut pointer: ConstId) -> ConstId {
        while let Some(expr) = self.pool.as_expr(pointer)
            && matches!(expr.opcode, Opcode::GetElementPtr | Opcode::BitCast)
            && matches!(
                self.pool.types.get(self.pool.type_of(expr.operands[0])),
                Type::Pointer { .. }
            )
            && expr.operands[1..].iter().all(|&index| self.pool.is_zero(index))
        {
            pointer = expr.operands[0];
        }
        pointer
    }

    /// Whether a pointer is into a global that is not at null.
    fn is_within_global(&self, mut pointer: ConstId) -> bool {
        while let Some(expr) = self.pool.as_expr(pointer)
            && (expr.opcode == Opcode::BitCast || expr.flags.contains(Flags::INBOUNDS))
        {
            pointer = expr.operands[0];
        }
        self.pool.as_global(pointer).is_some_and(|global| self.pool.is_non_null(global))
    }

    /// Whether no other such global can have this one's address.
    pub(crate) fn has_own_address(&self, id: GlobalId) -> bool {
        let global = self.pool.global(id);
        !self.pool.is_interposable(id)
            && !global.flags.intersects(GlobalFlags::UNNAMED_ADDR | GlobalFlags::ABSOLUTE)
            && match global.kind {
                GlobalKind::Function => true,
                GlobalKind::Variable => self.takes_space(global.value_type),
                GlobalKind::Alias | GlobalKind::IFunc => false,
            }
    }

    fn takes_space(&self, ty: TypeId) -> bool {
        self.pool.layout_of(ty).is_some_and(|layout| layout.bits > 0)
    }

    /// How two scalar pointers relate, by their offsets from their bases.
    pub(super) fn relation_by_offsets(
        &mut self,
        predicate: IntPredicate,
        a: ConstId,
        b: ConstId,
    ) -> Option<Relation> {
        // Addresses in one object do not wrap, so they are ordered as their signed offsets are.
        let allowed = if predicate.is_equality() { Offsets::Numeric } else { Offsets::InBounds };
        let ((a, from_a), (b, from_b)) =
            (self.strip_offsets(a, allowed)?, self.strip_offsets(b, allowed)?);
        if a == b {
            return Some(Relation::Ordered(from_a.compare(&from_b, Signedness::Signed)));
        }
        // One past the end of an object may be the start of another.
        let inside = |base, offset: &Int| {
            let global =
                self.pool.as_global(base).filter(|&global| self.has_own_address(global))?;
            (!offset.is_negative() && offset.to_u64()? < self.pool.dereferenceable_size(global)?)
                .then_some(())
        };
        inside(a, &from_a).and(inside(b, &from_b)).map(|()| Relation::Unequal)
    }
}
