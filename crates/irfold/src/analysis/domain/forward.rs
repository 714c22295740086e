//! The facts of an operation's result, from those of its operands.

use irfold_ops::Signedness::{Signed, Unsigned};
use irfold_ops::{Flags, IntPredicate, Intrinsic, Opcode};

use super::{IntFacts, KnownBits, Range, other_signedness};
use crate::num::{Int, Width};

/// Nothing is inferred about wider integers, so that each step has a bounded cost.
const WIDEST: Width = Width::of(4096);

impl IntFacts {
    #[inline]
    pub(super) fn is_tractable(&self) -> bool {
        self.width() <= WIDEST
    }

    /// The facts of the result of `opcode`, which has `width` bits. For `with.overflow` they are
    /// those of the value field. They are unknown for an operation that is not on integers.
    pub(crate) fn apply(opcode: Opcode, flags: Flags, width: Width, operands: &[&Self]) -> Self {
        if width > WIDEST || !operands.iter().all(|operand| operand.is_tractable()) {
            return Self::unknown(width);
        }
        if opcode.propagates_poison() && operands.iter().any(|operand| operand.is_empty()) {
            return Self::empty(width);
        }
        match (opcode, operands) {
            (_, [a, b]) if opcode.is_int_binary() => Self::binary(opcode, flags, a, b),
            (Opcode::Trunc, [a]) => a.trunc(width, flags),
            (Opcode::ZExt, [a]) if flags.contains(Flags::NNEG) => {
                let non_negative = Range::fitting(a.width(), a.width().bits() - 1, Unsigned);
                a.within(&non_negative).resize(width, Unsigned)
            }
            (Opcode::ZExt, [a]) => a.extend(width, Unsigned),
            (Opcode::SExt, [a]) => a.extend(width, Signed),
            (Opcode::ICmp(predicate), [a, b]) => {
                let either_way = flags.contains(Flags::SAMESIGN) && !predicate.is_equality();
                let flipped =
                    || either_way.then(|| Self::compare(other_signedness(predicate), a, b))?;
                let result = Self::compare(predicate, a, b).or_else(flipped);
                result.map_or(Self::unknown(width), |result| Self::constant(Int::from_bool(result)))
            }
            (Opcode::Select, [condition, a, b]) => match condition.as_constant() {
                Some(value) => Self::clone(if value.is_zero() { b } else { a }),
                None => a.join(b),
            },
            (Opcode::Intrinsic(intrinsic), _) => Self::intrinsic(intrinsic, width, operands),
            _ => Self::unknown(width),
        }
    }

    /// As [`IntFacts::apply`], when the first two operands are one value, and it is not undef.
    pub(crate) fn apply_to_same(
        opcode: Opcode,
        flags: Flags,
        width: Width,
        operands: &[&Self],
    ) -> Self {
        use Intrinsic::*;
        let general = Self::apply(opcode, flags, width, operands);
        if width > WIDEST || width == Width::BOOL || general.is_empty() {
            return general;
        }
        let special = match (opcode, operands) {
            (Opcode::Add | Opcode::Intrinsic(SAddWithOverflow | UAddWithOverflow), [a, _]) => {
                a.shift(Opcode::Shl, &Self::constant(Int::one(width)), flags)
            }
            (Opcode::Mul | Opcode::Intrinsic(SMulWithOverflow | UMulWithOverflow), [a, _]) => {
                a.square(flags)
            }
            (Opcode::Intrinsic(FShl | FShr), [a, _, _]) => a.rearranged_into(general.bits.clone()),
            _ => return general,
        };
        general.meet(&special)
    }

    #[inline]
    fn binary(opcode: Opcode, flags: Flags, a: &Self, b: &Self) -> Self {
        // A sum with an arbitrary value is arbitrary, unless a flag and a bound on the other apply.
        let is_arbitrary = match opcode {
            Opcode::Add | Opcode::Sub | Opcode::Xor if flags.is_empty() => {
                a.is_unknown() || b.is_unknown()
            }
            _ => a.is_unknown() && b.is_unknown() && !matches!(opcode, Opcode::URem | Opcode::SRem),
        };
        if is_arbitrary {
            return Self::unknown(a.width());
        }
        if let Some(exact) = Self::enumerate(opcode, flags, a, b) {
            return exact;
        }
        match opcode {
            Opcode::Add => a.add(b, flags),
            Opcode::Sub => a.sub(b, flags),
            Opcode::Mul => a.mul(b, flags),
            Opcode::UDiv => a.udiv(b, flags),
            Opcode::SDiv => a.sdiv(b, flags),
            Opcode::URem => a.rem(b, Unsigned),
            Opcode::SRem => a.rem(b, Signed),
            Opcode::And => a.and(b),
            Opcode::Or => a.or(b, flags),
            Opcode::Xor => a.xor(b),
            _ => a.shift(opcode, b, flags),
        }
    }

    fn intrinsic(intrinsic: Intrinsic, width: Width, operands: &[&Self]) -> Self {
        use Intrinsic::*;
        let wrapping = |opcode, a, b| Self::binary(opcode, Flags::NONE, a, b);
        match (intrinsic, operands) {
            (Abs, [a, min_is_poison]) => a.abs(min_is_poison.non_zero),
            (SMax, [a, b]) => a.extremum(b, IntPredicate::Sge),
            (SMin, [a, b]) => a.extremum(b, IntPredicate::Sle),
            (UMax, [a, b]) => a.extremum(b, IntPredicate::Uge),
            (UMin, [a, b]) => a.extremum(b, IntPredicate::Ule),
            (SCmp, [a, b]) => Self::three_way(IntPredicate::Slt, a, b, width),
            (UCmp, [a, b]) => Self::three_way(IntPredicate::Ult, a, b, width),
            (BitReverse, [a]) => a.permuted(Int::reverse_bits),
            (BSwap, [a]) if width.bits().is_multiple_of(8) => a.permuted(Int::swap_bytes),
            (ClMul, [a, b]) => a.carryless_mul(b),
            (PDep, [a, mask]) => a.deposit(mask),
            (PExt, [a, mask]) => a.extract(mask),
            (CtPop, [a]) => a.count_ones(),
            (Ctlz, [a, poison]) if poison.non_zero => a.without_zero().leading_zeros(),
            (Ctlz, [a, ..]) => a.leading_zeros(),
            (Cttz, [a, poison]) if poison.non_zero => a.without_zero().trailing_zeros(),
            (Cttz, [a, ..]) => a.trailing_zeros(),
            (FShl | FShr, [a, b, by]) => Self::from_bits(a.funnel_bits(b, by, intrinsic == FShl)),
            (SAddWithOverflow | UAddWithOverflow, [a, b]) => wrapping(Opcode::Add, a, b),
            (SSubWithOverflow | USubWithOverflow, [a, b]) => wrapping(Opcode::Sub, a, b),
            (SMulWithOverflow | UMulWithOverflow, [a, b]) => wrapping(Opcode::Mul, a, b),
            (SAddSat, [a, b]) => a.saturating(Opcode::Add, b, Signed),
            (UAddSat, [a, b]) => a.saturating(Opcode::Add, b, Unsigned),
            (SSubSat, [a, b]) => a.saturating(Opcode::Sub, b, Signed),
            (USubSat, [a, b]) => a.saturating(Opcode::Sub, b, Unsigned),
            (SShlSat, [a, b]) => a.saturating_shl(b, Signed),
            (UShlSat, [a, b]) => a.saturating_shl(b, Unsigned),
            (SMulFixSat, [a, b, scale]) if scale.bits.zeros().is_all_ones() => {
                a.saturating(Opcode::Mul, b, Signed)
            }
            (UMulFixSat, [a, b, scale]) if scale.bits.zeros().is_all_ones() => {
                a.saturating(Opcode::Mul, b, Unsigned)
            }
            (Expect | ExpectWithProbability | SsaCopy | VectorReverse, [a, ..])
            | (ReduceSMax | ReduceSMin | ReduceUMax | ReduceUMin, [a]) => Self::clone(a),
            // These hold for any number of lanes.
            (ReduceAnd | ReduceOr | ReduceXor | ReduceAdd | ReduceMul, [a]) if a.is_empty() => {
                Self::empty(width)
            }
            (ReduceAnd, [a]) => Self::from_bits(a.bits.clone()),
            (ReduceOr, [a]) => {
                Self::draft(a.bits.clone(), Range::full(width)).non_zero_if(a.non_zero).reduced()
            }
            (ReduceXor, [a]) => Self::from_bits(a.bits.only(a.bits.zeros())),
            (ReduceAdd | ReduceMul, [a]) => {
                Self::from_bits(KnownBits::low_zeros(width, a.bits.min_trailing_zeros()))
            }
            _ => Self::unknown(width),
        }
    }
}
