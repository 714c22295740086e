//! The facts of an operand, from those of the operation's result.

use irfold_ops::Signedness::{self, Signed, Unsigned};
use irfold_ops::{Flags, IntPredicate, Intrinsic, Opcode};

use super::{IntFacts, KnownBits, Range};
use crate::num::Int;

impl IntFacts {
    /// The facts of operand `index`, given that the result is not poison and has the facts `result`.
    pub(crate) fn operand_given(
        opcode: Opcode,
        flags: Flags,
        index: usize,
        result: &Self,
        operands: &[&Self],
    ) -> Self {
        let possible = result.meet(&Self::apply(opcode, flags, result.width(), operands));
        Self::operand_within(opcode, flags, index, &possible, operands)
    }

    /// As [`Self::operand_given`], for a `result` that already has what the operands say of it.
    pub(crate) fn operand_within(
        opcode: Opcode,
        flags: Flags,
        index: usize,
        result: &Self,
        operands: &[&Self],
    ) -> Self {
        let operand = operands[index];
        if !result.is_tractable() || !operands.iter().all(|operand| operand.is_tractable()) {
            return operand.clone();
        }
        if result.is_empty() {
            return Self::empty(operand.width());
        }
        let learnt = match (opcode, operands) {
            (Opcode::Intrinsic(intrinsic), _) => {
                result.intrinsic_operand(intrinsic, index, operands)
            }
            (_, [a, b]) if opcode.is_int_binary() => {
                result.binary_operand(opcode, flags, index, if index == 0 { b } else { a })
            }
            (Opcode::ICmp(predicate), [a, b]) => result.as_constant().map(|value| {
                let predicate = if value.is_zero() { predicate.inverse() } else { predicate };
                match index {
                    0 => a.satisfying(predicate, b),
                    _ => b.satisfying(predicate.swapped(), a),
                }
            }),
            (Opcode::ZExt, _) => Some(result.trunc(operand.width(), Flags::NUW)),
            (Opcode::SExt, _) => Some(result.trunc(operand.width(), Flags::NSW)),
            (Opcode::Trunc, _) => Some(result.before_trunc(flags, operand)),
            _ => None,
        };
        learnt.map_or_else(|| operand.clone(), |learnt| operand.meet(&learnt))
    }

    fn before_trunc(&self, flags: Flags, source: &Self) -> Self {
        let (width, bits) = (source.width(), self.width().bits());
        let fits = |signedness| source.range.is_subset_of(&Range::fitting(width, bits, signedness));
        if flags.contains(Flags::NUW) || fits(Unsigned) {
            return self.extend(width, Unsigned);
        }
        if flags.contains(Flags::NSW) || fits(Signed) {
            return self.extend(width, Signed);
        }
        let at_least = Range::inclusive(self.min(Unsigned).zext(width), Int::all_ones(width));
        Self::draft(self.bits.moved(|bits| bits.zext(width)), at_least).reduced()
    }

    /// What this result of a binary operator says of operand `index`, given the `other` one.
    fn binary_operand(
        &self,
        opcode: Opcode,
        flags: Flags,
        index: usize,
        other: &Self,
    ) -> Option<Self> {
        let width = self.width();
        let apply = |opcode, flags, a, b| Self::apply(opcode, flags, width, &[a, b]);
        let any = Self::unknown(width);
        Some(match (opcode, index) {
            (Opcode::Add, _) => apply(Opcode::Sub, flags, self, other),
            (Opcode::Sub, 0) => apply(Opcode::Add, flags, self, other),
            (Opcode::Sub, _) => apply(Opcode::Sub, flags, other, self),
            (Opcode::Xor, _) => apply(Opcode::Xor, flags, self, other),
            (Opcode::And, _) => self.before_and(other),
            (Opcode::Or, _) => {
                let operand = self.not().before_and(&other.not()).not();
                if !flags.contains(Flags::DISJOINT) {
                    return Some(operand);
                }
                operand.meet(&apply(Opcode::Sub, Flags::NUW | Flags::NSW, self, other))
            }
            (Opcode::Mul, _) => self.before_mul(flags, other),
            (Opcode::Shl, 0) => self.before_shl(flags, other),
            (Opcode::LShr, 0) => self.before_shr(flags, other, Unsigned),
            (Opcode::AShr, 0) => self.before_shr(flags, other, Signed),
            (Opcode::Shl | Opcode::LShr | Opcode::AShr, _) => {
                let size = Int::from_u64(width, width.bits().into());
                Self::from_range(Range::half_open(Int::zero(width), size))
            }
            (Opcode::UDiv | Opcode::SDiv, 0) if flags.contains(Flags::EXACT) => {
                let no_wrap = if opcode == Opcode::UDiv { Flags::NUW } else { Flags::NSW };
                apply(Opcode::Mul, no_wrap, self, other)
            }
            (Opcode::UDiv, 0) => {
                let remainder = any.satisfying(IntPredicate::Ult, other);
                let multiple = apply(Opcode::Mul, Flags::NUW, self, other);
                Self::apply(Opcode::Add, Flags::NUW, width, &[&multiple, &remainder])
            }
            (Opcode::SDiv, 0) => self.before_keeping_zero(),
            (Opcode::URem, 0) => {
                any.satisfying(IntPredicate::Uge, self).with_bits(&self.bits_modulo(other))
            }
            (Opcode::URem, _) => any.satisfying(IntPredicate::Ugt, self),
            (Opcode::SRem, 0) => self.keeping_sign().with_bits(&self.bits_modulo(other)),
            (Opcode::UDiv | Opcode::SDiv | Opcode::SRem, _) => any.without_zero(),
            _ => return None,
        })
    }

    fn not(&self) -> Self {
        let all_ones = Self::constant(Int::all_ones(self.width()));
        Self::apply(Opcode::Xor, Flags::NONE, self.width(), &[self, &all_ones])
    }

    /// The facts of an operand of a function that takes zero to zero.
    fn before_keeping_zero(&self) -> Self {
        Self::aligned(self.width(), 0, self.non_zero)
    }

    /// The facts of an operand that has this result's sign, if that is not zero, and is no smaller.
    fn keeping_sign(&self) -> Self {
        let any = self.before_keeping_zero();
        match (self.is_negative(), self.is_non_negative() && self.non_zero) {
            (true, _) => any.satisfying(IntPredicate::Sle, self),
            (_, true) => any.satisfying(IntPredicate::Sge, self),
            _ => any,
        }
    }

    fn before_and(&self, mask: &Self) -> Self {
        let bits =
            KnownBits::from_masks(self.bits.zeros() & mask.bits.ones(), self.bits.ones().clone());
        let max = self.max(Unsigned).saturating_add(&!mask.bits.ones(), Unsigned);
        Self::draft(bits, Range::inclusive(self.min(Unsigned), max)).reduced()
    }

    fn before_mul(&self, flags: Flags, factor: &Self) -> Self {
        let width = self.width();
        let mut operand = self.before_keeping_zero();
        if factor.non_zero || self.non_zero {
            for (flag, division) in [(Flags::NUW, Opcode::UDiv), (Flags::NSW, Opcode::SDiv)] {
                if flags.contains(flag) {
                    operand =
                        operand.meet(&Self::apply(division, Flags::EXACT, width, &[self, factor]));
                }
            }
        }
        let Some(factor) = factor.as_constant().filter(|factor| !factor.is_zero()) else {
            return operand;
        };
        // The odd part of the factor has an inverse; each of Newton's steps doubles its good bits.
        let zeros = factor.trailing_zeros();
        let odd = factor.lshr(zeros);
        let mut inverse = odd.clone();
        for _ in 0..width.bits().ilog2() {
            inverse = &inverse * (Int::from_u64(width, 2) - &odd * &inverse);
        }
        let shifted = self.bits.low_product(&KnownBits::constant(inverse));
        operand.with_bits(&shifted.moved(|bits| bits.lshr(zeros)))
    }

    fn before_shl(&self, flags: Flags, amount: &Self) -> Self {
        let mut operand = self.before_keeping_zero();
        for (flag, shift) in [(Flags::NUW, Opcode::LShr), (Flags::NSW, Opcode::AShr)] {
            if flags.contains(flag) {
                operand = operand.meet(&self.shift(shift, amount, Flags::EXACT));
            }
        }
        match amount.as_constant() {
            Some(amount) => {
                operand.with_bits(&self.bits.moved(|bits| bits.lshr(amount.limited(!0))))
            }
            None => operand,
        }
    }

    fn before_shr(&self, flags: Flags, amount: &Self, signedness: Signedness) -> Self {
        let width = self.width();
        let scaled = self.shift(Opcode::Shl, amount, super::arithmetic::no_wrap(signedness));
        if flags.contains(Flags::EXACT) || scaled.is_empty() {
            return scaled;
        }
        let lost = Range::fitting(width, amount.max(Unsigned).limited(width.bits() - 1), Unsigned);
        scaled.or(&Self::from_range(lost), Flags::DISJOINT)
    }

    fn intrinsic_operand(
        &self,
        intrinsic: Intrinsic,
        index: usize,
        operands: &[&Self],
    ) -> Option<Self> {
        use IntPredicate::*;
        use Intrinsic::*;
        let (operand, width) = (operands[index], self.width());
        let extremum = |predicate, a, b| match self.equals(if index == 0 { b } else { a }) {
            Some(false) => self.clone(),
            _ => operand.satisfying(predicate, self),
        };
        let count = || (self.min(Unsigned).limited(!0), self.max(Unsigned).limited(!0));
        Some(match (intrinsic, operands, index) {
            (SMax, [a, b], _) => extremum(Sle, a, b),
            (SMin, [a, b], _) => extremum(Sge, a, b),
            (UMax, [a, b], _) => extremum(Ule, a, b),
            (UMin, [a, b], _) => extremum(Uge, a, b),
            (UAddSat, _, _) | (UShlSat, _, 0) => operand.satisfying(Ule, self),
            (USubSat, [_, b], 0) if self.non_zero => self.add(b, Flags::NUW),
            (USubSat, [a, b], 0) => a.satisfying(Ule, &self.saturating(Opcode::Add, b, Unsigned)),
            (Abs, _, 0) => self.join(&self.negated(Flags::NONE)),
            (BitReverse | BSwap, _, _) => {
                Self::apply(Opcode::Intrinsic(intrinsic), Flags::NONE, width, &[self])
            }
            (CtPop, _, _) => {
                let (least, most) = count();
                let range =
                    Range::inclusive(Int::low_bits(width, least), Int::high_bits(width, most));
                let facts = Self::from_range(range);
                if most <= 1 { facts.with_single_bit() } else { facts }
            }
            (Ctlz, _, 0) => {
                let (least, most) = count();
                let max = Int::all_ones(width).lshr(least);
                Self::from_range(Range::between(Int::signed_min(width).lshr(most), max, Unsigned))
            }
            (Cttz, _, 0) => {
                let (least, most) = count();
                let lowest = Int::one_bit(width, if least == most { least } else { !0 });
                let bits = KnownBits::from_masks(Int::low_bits(width, least), lowest);
                Self::draft(bits, Range::full(width)).non_zero_if(most < width.bits()).reduced()
            }
            (Expect | ExpectWithProbability | SsaCopy, _, 0) => self.clone(),
            _ => return None,
        })
    }
}
