//! `icmp`.

use std::cmp::Ordering;

use super::Folder;
use crate::ir::{ConstId, Contents, IntPredicate, Op, Opcode, Signedness, TypeId};

impl Folder<'_> {
    pub(super) fn icmp(
        &mut self,
        predicate: IntPredicate,
        ty: TypeId,
        a: ConstId,
        b: ConstId,
    ) -> Option<ConstId> {
        if self.pool.is_poison(a) || self.pool.is_poison(b) {
            return Some(self.pool.poison(ty));
        }
        if self.pool.is_undef(a) || self.pool.is_undef(b) {
            // An order may not go both ways, as in `ult undef, 0`. Undef then takes the other value.
            return Some(match predicate.is_equality() || a == b {
                true => self.pool.undef(ty),
                false => self.pool.bool(ty, predicate.holds(Ordering::Equal)),
            });
        }
        if self.pool.is_zero(b) && matches!(predicate, IntPredicate::Uge | IntPredicate::Ult) {
            return Some(self.pool.bool(ty, predicate == IntPredicate::Uge));
        }
        if let (Some(a), Some(b)) = (self.pool.as_int(a), self.pool.as_int(b)) {
            return Some(self.pool.bool(ty, a.holds(predicate, b)));
        }
        if let Some(value) = self.icmp_of_booleans(predicate, a, b) {
            return Some(value);
        }
        if self.pool.types.is_vector(ty) {
            return self.lanewise(Op::new(Opcode::ICmp(predicate), ty, &[a, b]), Self::build);
        }
        if !self.pool.holds(a, Contents::SYMBOL) && self.pool.holds(b, Contents::SYMBOL) {
            return self.build(Op::new(Opcode::ICmp(predicate.swapped()), ty, &[b, a]));
        }
        match self.relation(a, b).and_then(|relation| relation.decides(predicate)) {
            Some(holds) => Some(self.pool.bool(ty, holds)),
            None => self.narrowed_icmp(predicate, a, b),
        }
    }

    fn icmp_of_booleans(
        &mut self,
        predicate: IntPredicate,
        a: ConstId,
        mut b: ConstId,
    ) -> Option<ConstId> {
        let ty = self.pool.type_of(a);
        if self.pool.types.scalar(ty) != TypeId::BOOL || !predicate.is_equality() {
            return None;
        }
        if predicate == IntPredicate::Eq {
            let yes = self.pool.bool(ty, true);
            b = self.build_binary(Opcode::Xor, b, yes)?;
        }
        self.build_binary(Opcode::Xor, a, b)
    }

    /// The comparison of an extended value with a number that fits its own width.
    fn narrowed_icmp(
        &mut self,
        predicate: IntPredicate,
        a: ConstId,
        b: ConstId,
    ) -> Option<ConstId> {
        let extensions = [(Opcode::ZExt, Signedness::Unsigned), (Opcode::SExt, Signedness::Signed)];
        let ([narrow], signedness) = extensions
            .into_iter()
            .find_map(|(opcode, signedness)| Some((self.operands_of(opcode, a)?, signedness)))?;
        let number = self.pool.as_int(b)?;
        let short = number.trunc(self.pool.types.int_width(self.pool.type_of(narrow))?);
        let fits = short.resize(number.width(), signedness) == *number;
        let same_order = predicate.signedness().is_none_or(|own| own == signedness);
        let operands = [narrow, self.pool.scalar_int(short)];
        (fits && same_order)
            .then(|| self.build(Op::new(Opcode::ICmp(predicate), TypeId::BOOL, &operands)))?
    }

    /// The comparison that is true when the comparison `compare` is false.
    pub(super) fn inverted_compare(&mut self, compare: ConstId) -> Option<ConstId> {
        let expr = self.pool.as_expr(compare)?.clone();
        let opcode = match expr.opcode {
            Opcode::ICmp(predicate) => Opcode::ICmp(predicate.inverse()),
            Opcode::FCmp(predicate) => Opcode::FCmp(predicate.inverse()),
            _ => return None,
        };
        self.build(Op::new(opcode, self.pool.type_of(compare), &expr.operands))
    }

    pub(super) fn icmp_with_layout(
        &mut self,
        predicate: IntPredicate,
        ty: TypeId,
        a: ConstId,
        b: ConstId,
    ) -> Option<ConstId> {
        if !self.pool.holds(a, Contents::SYMBOL) && !self.pool.holds(b, Contents::SYMBOL) {
            return None;
        }
        if let Some(operands) = self.uncast(a, b).or_else(|| self.uncast(b, a).map(|[b, a]| [a, b]))
        {
            return self.with_layout(Op::new(Opcode::ICmp(predicate), ty, &operands));
        }
        let holds = self.relation_by_offsets(predicate, a, b)?.decides(predicate)?;
        Some(self.pool.bool(ty, holds))
    }

    /// Operands that compare as these do, with the casts between pointer and integer taken off.
    fn uncast(&mut self, a: ConstId, b: ConstId) -> Option<[ConstId; 2]> {
        if let Some([number]) = self.operands_of(Opcode::IntToPtr, a) {
            let width = self.pool.compared_width(self.pool.type_of(a))?;
            let other = match self.operands_of(Opcode::IntToPtr, b) {
                Some([other]) => other,
                None => self.pool.is_zero(b).then(|| self.pool.zero(self.pool.type_of(number)))?,
            };
            let [number, other] =
                [number, other].map(|each| self.resize(each, width, Signedness::Unsigned));
            return Some([number?, other?]);
        }
        let pointer = self.pointer_behind(a)?;
        let ty = self.pool.type_of(pointer);
        let whole =
            self.pool.types.int_width(self.pool.type_of(a))? == self.pool.compared_width(ty)?;
        let other = if self.pool.is_zero(b) { self.pool.zero(ty) } else { self.pointer_behind(b)? };
        (whole && self.pool.type_of(other) == ty).then_some([pointer, other])
    }
}
