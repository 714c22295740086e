//! Exact facts for operands with few values, by trying them all.

use irfold_ops::Signedness::{Signed, Unsigned};
use irfold_ops::{Flags, Opcode};
use smallvec::SmallVec;

use super::range::at_most;
use super::{IntFacts, KnownBits, Range};
use crate::fold::on_integers;
use crate::num::{Int, Width};

/// The most values, or pairs of values, that are tried.
const FEW: u32 = 8;

type Values = SmallVec<[Int; FEW as usize]>;

impl IntFacts {
    /// A bound on the number of values, if it is small.
    #[inline]
    fn few(&self) -> Option<u32> {
        let unknown = (!self.bits.known()).count_ones();
        let by_bits = if self.single_bit { unknown + 1 } else { 1 << unknown.min(FEW) };
        let count = by_bits.min(self.range.span().limited(FEW) + 1);
        (count <= FEW).then_some(count)
    }

    /// Every value, if there are few.
    pub(crate) fn few_values(&self) -> Option<Values> {
        let count = self.few()?;
        let (mut values, mut value) = (Values::new(), self.range.first.clone());
        for _ in 0..count {
            let next = self.round_up(&value.increment());
            let is_last = at_most(&(&self.range.last - &value), &(&next - &value).decrement());
            if self.contains(&value) {
                values.push(value);
            }
            if is_last {
                break;
            }
            value = next;
        }
        Some(values)
    }

    /// The facts of a set of values.
    pub(crate) fn of_values(width: Width, values: impl IntoIterator<Item = Int>) -> Self {
        let mut values = values.into_iter();
        let Some(first) = values.next() else { return Self::empty(width) };
        let mut all = Self::constant(first.clone());
        let mut hulls = [Unsigned, Signed].map(|sign| (sign, first.clone(), first.clone()));
        for value in values {
            all.non_zero &= !value.is_zero();
            all.single_bit &= value.is_zero() || value.is_power_of_two();
            for (signedness, min, max) in &mut hulls {
                (*min, *max) = (value.min(min, *signedness), value.max(max, *signedness));
            }
            all.bits = all.bits.join(&KnownBits::constant(value));
        }
        let [unsigned, signed] = hulls.map(|(_, min, max)| Range::inclusive(min, max));
        Self { range: unsigned, ..all }.bounded_by(&signed).reduced()
    }

    /// The exact facts of a binary operator, if the operands have few pairs of values.
    #[inline]
    pub(super) fn enumerate(opcode: Opcode, flags: Flags, a: &Self, b: &Self) -> Option<Self> {
        if a.is_unknown() && a.width() > Width::BOOL || a.few()? * b.few()? > FEW {
            return None;
        }
        let (left, right) = (a.few_values()?, b.few_values()?);
        let pairs = left.iter().flat_map(|a| right.iter().map(move |b| (a, b)));
        Some(Self::of_values(a.width(), pairs.filter_map(|(a, b)| evaluate(opcode, flags, a, b))))
    }
}

/// The result of a binary operator, or `None` for poison or undefined behaviour.
fn evaluate(opcode: Opcode, flags: Flags, a: &Int, b: &Int) -> Option<Int> {
    let result = on_integers(opcode, a, b)?;
    let overflows = |signedness| match opcode {
        Opcode::Add => a.overflowing_add(b, signedness).1,
        Opcode::Sub => a.overflowing_sub(b, signedness).1,
        Opcode::Mul => a.overflowing_mul(b, signedness).1,
        _ => a.overflowing_shl(b.limited(!0), signedness).1,
    };
    let is_exact = || match opcode {
        Opcode::UDiv | Opcode::SDiv => &result * b == *a,
        _ => result.shl(b.limited(!0)) == *a,
    };
    let is_poison = flags.contains(Flags::NUW) && overflows(Unsigned)
        || flags.contains(Flags::NSW) && overflows(Signed)
        || flags.contains(Flags::EXACT) && !is_exact()
        || flags.contains(Flags::DISJOINT) && a.intersects(b);
    (!is_poison).then_some(result)
}
