//! Transfer functions for sums, products, quotients and their saturating forms.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use irfold_ops::Signedness::{self, Signed, Unsigned};
use irfold_ops::{Flags, IntPredicate, Opcode};

use super::range::at_most;
use super::{IntFacts, KnownBits, Range};
use crate::num::Int;

/// The flag that rules out overflow in `signedness`.
#[inline]
pub(crate) fn no_wrap(signedness: Signedness) -> Flags {
    match signedness {
        Unsigned => Flags::NUW,
        Signed => Flags::NSW,
    }
}

/// An exact result, clamped to its type.
struct Clamped {
    value: Int,
    /// Whether the exact result is below, within or above the type's values.
    place: Ordering,
}

impl Clamped {
    /// The result of `add`, `sub` or `mul`.
    #[inline]
    fn of(opcode: Opcode, signedness: Signedness, a: &Int, b: &Int) -> Self {
        let (result, upward) = match opcode {
            Opcode::Add => (a.checked_add(b, signedness), !a.is_negative()),
            Opcode::Sub => (a.checked_sub(b, signedness), !a.is_negative()),
            _ => (a.checked_mul(b, signedness), a.is_negative() == b.is_negative()),
        };
        let upward = if signedness == Signed { upward } else { opcode != Opcode::Sub };
        match result {
            Some(value) => Self { value, place: Equal },
            None if upward => Self { value: Int::max_value(a.width(), signedness), place: Greater },
            None => Self { value: Int::min_value(a.width(), signedness), place: Less },
        }
    }

    /// The least and the greatest result of `add`, `sub` or `mul`.
    #[inline]
    fn extremes(opcode: Opcode, signedness: Signedness, a: &IntFacts, b: &IntFacts) -> [Self; 2] {
        let ((a_min, a_max), (b_min, b_max)) = (a.hull(signedness), b.hull(signedness));
        let of = |a, b| Self::of(opcode, signedness, a, b);
        match (opcode, signedness) {
            (Opcode::Sub, _) => [of(&a_min, &b_max), of(&a_max, &b_min)],
            (Opcode::Mul, Signed) => {
                let mut corners = [
                    of(&a_min, &b_min),
                    of(&a_min, &b_max),
                    of(&a_max, &b_min),
                    of(&a_max, &b_max),
                ];
                corners
                    .sort_by(|x, y| x.place.cmp(&y.place).then(x.value.compare(&y.value, Signed)));
                let [least, .., greatest] = corners;
                [least, greatest]
            }
            _ => [of(&a_min, &b_min), of(&a_max, &b_max)],
        }
    }

    /// The results that do not overflow, given the extremes.
    #[inline]
    fn range([least, greatest]: [Self; 2]) -> Range {
        if least.place == Greater || greatest.place == Less {
            return Range::empty(least.value.width());
        }
        Range::inclusive(least.value, greatest.value)
    }

    #[inline]
    fn all_fit([least, greatest]: &[Self; 2]) -> bool {
        least.place == Equal && greatest.place == Equal
    }
}

impl IntFacts {
    /// Whether `add`, `sub`, `mul` or `shl` cannot overflow. False for any other opcode.
    pub(crate) fn never_overflows(
        opcode: Opcode,
        signedness: Signedness,
        a: &Self,
        b: &Self,
    ) -> bool {
        match opcode {
            Opcode::Add | Opcode::Sub | Opcode::Mul if a.is_tractable() => {
                Clamped::all_fit(&Clamped::extremes(opcode, signedness, a, b))
            }
            Opcode::Shl => {
                let (amount, (min, max)) = (b.max(Unsigned).limited(u32::MAX), a.hull(signedness));
                [min, max].iter().all(|end| end.checked_shl(amount, signedness).is_some())
            }
            _ => false,
        }
    }

    /// Whether `add`, `sub`, `mul` or `shl` must overflow. False for any other opcode.
    pub(crate) fn always_overflows(
        opcode: Opcode,
        signedness: Signedness,
        a: &Self,
        b: &Self,
    ) -> bool {
        matches!(opcode, Opcode::Add | Opcode::Sub | Opcode::Mul | Opcode::Shl)
            && Self::apply(opcode, no_wrap(signedness), a.width(), &[a, b]).is_empty()
    }

    pub(super) fn add(&self, other: &Self, flags: Flags) -> Self {
        let sum = Self::draft(self.bits.add(&other.bits), self.range.add(&other.range));
        sum.without_overflow(Opcode::Add, flags, self, other).reduced()
    }

    pub(super) fn sub(&self, other: &Self, flags: Flags) -> Self {
        let difference = Self::draft(self.bits.sub(&other.bits), self.range.sub(&other.range));
        let negates = self.as_constant().is_some_and(Int::is_zero);
        difference
            .non_zero_if(negates && other.non_zero)
            .without_overflow(Opcode::Sub, flags, self, other)
            .reduced()
    }

    /// Adds to the draft of a sum or difference what its flags say, and any hole in an operand.
    #[inline]
    fn without_overflow(mut self, opcode: Opcode, flags: Flags, a: &Self, b: &Self) -> Self {
        for signedness in [Unsigned, Signed] {
            if flags.contains(no_wrap(signedness)) {
                self =
                    self.bounded_by(&Clamped::range(Clamped::extremes(opcode, signedness, a, b)));
            }
        }
        if let Some(second) = &a.second {
            let moved = if opcode == Opcode::Add { Range::add } else { Range::sub };
            self = self.bounded_by(&moved(second, &b.range));
        }
        self
    }

    pub(super) fn negated(&self, flags: Flags) -> Self {
        Self::constant(Int::zero(self.width())).sub(self, flags)
    }

    pub(super) fn mul(&self, other: &Self, flags: Flags) -> Self {
        let width = self.width();
        let mut bits = self.bits.low_product(&other.bits);
        for (a, b) in [(self, other), (other, self)] {
            match b.as_constant() {
                Some(factor) if factor.is_all_ones() && !flags.contains(Flags::NUW) => {
                    return a.negated(flags);
                }
                Some(factor) if factor.is_power_of_two() => {
                    bits = a.bits.shl(factor.trailing_zeros());
                }
                _ => {}
            }
        }
        let mut product = Self::draft(bits, Range::full(width));
        let mut is_exact = false;
        for signedness in [Unsigned, Signed] {
            let flagged = flags.contains(no_wrap(signedness));
            if !flagged && (self.is_unknown() || other.is_unknown()) {
                continue;
            }
            let extremes = Clamped::extremes(Opcode::Mul, signedness, self, other);
            if flagged || Clamped::all_fit(&extremes) {
                product = product.bounded_by(&Clamped::range(extremes));
                is_exact = true;
            }
        }
        let keeps_a_bit = || self.max_trailing_zeros() + other.max_trailing_zeros() < width.bits();
        product
            .non_zero_if(self.non_zero && other.non_zero && (is_exact || keeps_a_bit()))
            .single_bit_if(self.single_bit && other.single_bit)
            .reduced()
    }

    pub(super) fn square(&self, flags: Flags) -> Self {
        // (2^k m)^2 is 4^k m^2, where m^2 is 0 or 1 modulo 4, and 1 modulo 8 for an odd m.
        let (width, zeros) = (self.width(), self.bits.min_trailing_zeros());
        let clear = Int::from_u64(width, if self.bits.ones().bit(zeros) { 0b110 } else { 0b10 });
        let magnitude = self.abs(false);
        // Without signed overflow the square is that of the magnitude, and not negative.
        let by_magnitude = if flags.contains(Flags::NSW) {
            let root = magnitude.within(&Range::fitting(width, width.bits() - 1, Unsigned));
            Self::apply(Opcode::Mul, Flags::NSW | Flags::NUW, width, &[&root, &root])
        } else {
            magnitude.mul(&magnitude, Flags::NONE)
        };
        let bits = KnownBits::from_masks(clear.shl(2 * zeros), Int::zero(width));
        self.mul(self, flags).meet(&by_magnitude).with_bits(&bits)
    }

    pub(super) fn udiv(&self, divisor: &Self, flags: Flags) -> Self {
        if let Some(power) = divisor.as_constant().filter(|value| value.is_power_of_two()) {
            let amount = Int::from_u64(self.width(), power.trailing_zeros().into());
            return self.shift(Opcode::LShr, &Self::constant(amount), flags);
        }
        let divisor = divisor.without_zero();
        if divisor.is_empty() {
            return divisor;
        }
        let (dividends, divisors) = (self.hull(Unsigned), divisor.hull(Unsigned));
        let range =
            Range::of_corners(&dividends, &divisors, Unsigned, |a, b| a.checked_div(b, Unsigned));
        let single_bit = self.single_bit && (divisor.single_bit || flags.contains(Flags::EXACT));
        self.quotient(&divisor, flags, range).single_bit_if(single_bit).reduced()
    }

    pub(super) fn sdiv(&self, divisor: &Self, flags: Flags) -> Self {
        let (width, mut divisor) = (self.width(), divisor.without_zero());
        if self.as_constant().is_some_and(Int::is_signed_min) {
            divisor = divisor.within(&Range::constant(Int::all_ones(width)).complement());
        }
        // The one quotient that overflows is next to the greatest.
        let divide =
            |a: &Int, b: &Int| a.checked_div(b, Signed).or_else(|| Some(Int::signed_max(width)));
        let parts = |facts: &Self| facts.by_sign().into_iter().filter(|part| !part.is_empty());
        let mut all = Self::empty(width);
        for divisors in parts(&divisor) {
            for dividends in parts(self) {
                let hulls = (dividends.hull(Signed), divisors.hull(Signed));
                let range = Range::of_corners(&hulls.0, &hulls.1, Signed, divide);
                all = all.join(&dividends.quotient(&divisors, flags, range).reduced());
            }
        }
        all
    }

    /// The draft of a quotient in `range`. An exact one has the trailing zeros that the divisor
    /// leaves.
    fn quotient(&self, divisor: &Self, flags: Flags, range: Range) -> Self {
        let width = self.width();
        if !flags.contains(Flags::EXACT) {
            return Self::draft(KnownBits::unknown(width), range);
        }
        let least = self.bits.min_trailing_zeros().saturating_sub(divisor.max_trailing_zeros());
        let Some(most) = self.max_trailing_zeros().checked_sub(divisor.bits.min_trailing_zeros())
        else {
            return Self::empty(width);
        };
        let lowest = Int::one_bit(width, if self.non_zero && least == most { least } else { !0 });
        let bits = KnownBits::from_masks(Int::low_bits(width, least), lowest);
        Self::draft(bits, range).non_zero_if(self.non_zero)
    }

    pub(super) fn rem(&self, divisor: &Self, signedness: Signedness) -> Self {
        let width = self.width();
        let magnitude = |facts: &Self| match signedness {
            Unsigned => facts.clone(),
            Signed => facts.abs(false),
        };
        let divisors = magnitude(divisor).without_zero();
        if divisors.is_empty() {
            return divisors;
        }
        if !at_most(&divisors.min(Unsigned), &magnitude(self).max(Unsigned)) {
            return self.clone();
        }
        let (min, max) = self.hull(signedness);
        let quotient = |dividend: &Int| dividend.checked_div(divisor.as_constant()?, signedness);
        if let (Some(low), Some(high)) = (quotient(&min), quotient(&max))
            && low == high
        {
            return self.sub(&Self::constant(low * &divisor.range.first), Flags::NONE);
        }
        let (zero, limit) = (Int::zero(width), divisors.max(Unsigned).decrement());
        let least = if signedness == Signed { min.max(&-&limit, Signed) } else { min };
        let greatest = max.min(&limit, signedness);
        let range = Range::inclusive(least.min(&zero, signedness), greatest.max(&zero, signedness));
        Self::draft(self.bits_modulo(divisor), range).reduced()
    }

    /// The low bits, which adding a multiple of `divisor` does not change.
    pub(super) fn bits_modulo(&self, divisor: &Self) -> KnownBits {
        self.bits.only(&Int::low_bits(self.width(), divisor.bits.min_trailing_zeros()))
    }

    /// The values that are not negative, and those that are.
    pub(super) fn by_sign(&self) -> [Self; 2] {
        let zero = Int::zero(self.width());
        [IntPredicate::Sge, IntPredicate::Slt]
            .map(|predicate| self.within(&Range::exact_region(predicate, &zero)))
    }

    pub(super) fn abs(&self, min_is_poison: bool) -> Self {
        if self.is_non_negative() {
            return self.clone();
        }
        let [positive, negative] = self.by_sign();
        if negative.is_empty() {
            return positive;
        }
        positive.join(&negative.negated(if min_is_poison { Flags::NSW } else { Flags::NONE }))
    }

    /// The facts of the minimum or maximum that picks an operand if it is `predicate` the other.
    pub(super) fn extremum(&self, other: &Self, predicate: IntPredicate) -> Self {
        self.satisfying(predicate, other).join(&other.satisfying(predicate, self))
    }

    /// The facts of a saturating `add`, `sub` or `mul`.
    pub(super) fn saturating(&self, opcode: Opcode, other: &Self, signedness: Signedness) -> Self {
        let mut all = Self::apply(opcode, no_wrap(signedness), self.width(), &[self, other]);
        for extreme in Clamped::extremes(opcode, signedness, self, other) {
            if extreme.place != Equal {
                all = all.join(&Self::constant(extreme.value));
            }
        }
        all
    }
}
