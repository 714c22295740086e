//! Binary operators.

use super::Folder;
use crate::ir::{ConstId, Op, Opcode, Signedness, TypeId};
use crate::num::Int;

/// `None` if the result is poison, the behaviour is undefined, or `opcode` is no integer operator.
#[inline]
pub(crate) fn on_integers(opcode: Opcode, a: &Int, b: &Int) -> Option<Int> {
    let bits = a.width().bits();
    let amount = || Some(b.limited(bits)).filter(|&amount| amount < bits);
    Some(match opcode {
        Opcode::Add => a + b,
        Opcode::Sub => a - b,
        Opcode::Mul => a * b,
        Opcode::And => a & b,
        Opcode::Or => a | b,
        Opcode::Xor => a ^ b,
        Opcode::UDiv => a.checked_div(b, Signedness::Unsigned)?,
        Opcode::SDiv => a.checked_div(b, Signedness::Signed)?,
        Opcode::URem => a.checked_rem(b, Signedness::Unsigned)?,
        Opcode::SRem => a.checked_rem(b, Signedness::Signed)?,
        Opcode::Shl => a.shl(amount()?),
        Opcode::LShr => a.lshr(amount()?),
        Opcode::AShr => a.ashr(amount()?),
        _ => return None,
    })
}

fn is_shift(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::Shl | Opcode::LShr | Opcode::AShr)
}

impl Folder<'_> {
    pub(super) fn build_binary(
        &mut self,
        opcode: Opcode,
        a: ConstId,
        b: ConstId,
    ) -> Option<ConstId> {
        self.build(Op::new(opcode, self.pool.type_of(a), &[a, b]))
    }

    pub(super) fn binary(&mut self, opcode: Opcode, a: ConstId, b: ConstId) -> Option<ConstId> {
        let ty = self.pool.type_of(a);
        let commutes = opcode.commuted().is_some();
        if commutes && self.is_right_identity(opcode, a) {
            return Some(b);
        }
        if self.is_right_identity(opcode, b) {
            return Some(a);
        }
        if self.pool.is_poison(a) || self.pool.is_poison(b) {
            return Some(self.pool.poison(ty));
        }
        let lanes = self.pool.types.lanes(ty);
        let has_undef = self.pool.is_undef(a) || self.pool.is_undef(b);
        if has_undef && lanes.is_none_or(|lanes| lanes.scalable) {
            return Some(self.binary_with_undef(opcode, ty, a, b));
        }
        if opcode.is_int_division() && self.pool.is_zero(b) {
            return Some(self.pool.poison(ty));
        }
        if lanes.is_some() {
            return self.lanewise(Op::new(opcode, ty, &[a, b]), Self::build);
        }
        if opcode.is_float_binary() {
            return self.float_binary(opcode, ty, a, b);
        }
        match (self.pool.as_int(a), self.pool.as_int(b)) {
            (Some(a), Some(b)) => Some(match on_integers(opcode, a, b) {
                Some(value) => self.pool.int(ty, value),
                // In `i1`, one is also -1, and opt takes it for one.
                None if b.is_one() && opcode == Opcode::SRem => self.pool.zero(ty),
                None => self.pool.poison(ty),
            }),
            (Some(_), None) if commutes => self.build_binary(opcode, b, a),
            _ => self.binary_on_symbol(opcode, ty, a, b),
        }
    }

    fn is_right_identity(&self, opcode: Opcode, constant: ConstId) -> bool {
        let is = |test: fn(&Int) -> bool| self.pool.as_int(constant).is_some_and(test);
        match opcode {
            Opcode::Add | Opcode::Sub | Opcode::Or | Opcode::Xor => is(Int::is_zero),
            Opcode::Shl | Opcode::LShr | Opcode::AShr => is(Int::is_zero),
            Opcode::Mul | Opcode::UDiv | Opcode::SDiv => is(Int::is_one),
            Opcode::And => is(Int::is_all_ones),
            _ => self.is_float_right_identity(opcode, constant),
        }
    }

    /// The result is undef if it can be any value. If not, undef takes a value that decides it.
    fn binary_with_undef(&mut self, opcode: Opcode, ty: TypeId, a: ConstId, b: ConstId) -> ConstId {
        let Some(width) = self.pool.types.int_width(ty) else {
            return self.float_binary_with_undef(opcode, ty, a, b);
        };
        let is_odd = |constant| self.pool.as_int(constant).is_some_and(|value| value.bit(0));
        let undef_right = self.pool.is_undef(b);
        match opcode {
            Opcode::Xor if a == b => self.pool.zero(ty),
            Opcode::Add | Opcode::Sub | Opcode::Xor => self.pool.undef(ty),
            Opcode::And | Opcode::Or | Opcode::Mul if a == b => a,
            Opcode::Mul if is_odd(a) || is_odd(b) => self.pool.undef(ty),
            Opcode::Or => self.pool.int(ty, Int::all_ones(width)),
            _ if is_shift(opcode) && undef_right => self.pool.poison(ty),
            _ if opcode.is_int_division() && (undef_right || self.pool.is_zero(b)) => {
                self.pool.poison(ty)
            }
            _ => self.pool.zero(ty),
        }
    }

    /// A scalar integer operator with an operand that has no numeric value.
    fn binary_on_symbol(
        &mut self,
        opcode: Opcode,
        ty: TypeId,
        a: ConstId,
        b: ConstId,
    ) -> Option<ConstId> {
        if let Some(number) = self.pool.as_int(b) {
            match opcode {
                Opcode::Mul | Opcode::And if number.is_zero() => return Some(b),
                Opcode::Or if number.is_all_ones() => return Some(b),
                Opcode::URem | Opcode::SRem if number.is_one() => return Some(self.pool.zero(ty)),
                Opcode::And if !number.intersects(&self.possible_ones(a)?) => {
                    return Some(self.pool.zero(ty));
                }
                Opcode::And if self.possible_ones(a)?.is_subset_of(number) => return Some(a),
                Opcode::Xor if ty == TypeId::BOOL => {
                    if let Some(inverse) = self.inverted_compare(a) {
                        return Some(inverse);
                    }
                }
                _ => {}
            }
        }
        if self.pool.is_zero(a) && (is_shift(opcode) || opcode.is_int_division()) {
            return Some(a);
        }
        if opcode.is_associative()
            && let Some([x, y]) = self.operands_of(opcode, a)
            && let Some(rest) = self.binary(opcode, y, b)
            && self.operands_of::<2>(opcode, rest).is_none()
        {
            return self.build_binary(opcode, x, rest);
        }
        match opcode {
            _ if ty != TypeId::BOOL => None,
            Opcode::Add | Opcode::Sub => self.build_binary(Opcode::Xor, a, b),
            Opcode::Mul => self.build_binary(Opcode::And, a, b),
            // Only a shift by zero and a division by one are defined.
            Opcode::Shl | Opcode::LShr | Opcode::AShr | Opcode::UDiv | Opcode::SDiv => Some(a),
            Opcode::URem | Opcode::SRem => Some(self.pool.zero(ty)),
            _ => None,
        }
    }

    /// The bits of a symbolic integer that may be set, under any data layout.
    fn possible_ones(&self, symbol: ConstId) -> Option<Int> {
        let width = self.pool.types.int_width(self.pool.type_of(symbol))?;
        if let Some([narrow]) = self.operands_of(Opcode::ZExt, symbol) {
            let narrow = self.pool.types.int_width(self.pool.type_of(narrow))?;
            return Some(Int::low_bits(width, narrow.bits()));
        }
        let zeros = self.pointer_behind(symbol).and_then(|pointer| self.pool.as_global(pointer));
        let zeros = zeros.map_or(0, |global| self.pool.declared_align(global).log2());
        Some(Int::all_ones(width).shl(zeros))
    }
}
