//! Transfer functions for logic, changes of width, and counting and permuting bits.

use irfold_ops::Flags;
use irfold_ops::Signedness::{self, Signed, Unsigned};

use super::arithmetic::no_wrap;
use super::{IntFacts, KnownBits, Range};
use crate::num::{Int, Width};

impl IntFacts {
    pub(super) fn and(&self, other: &Self) -> Self {
        for (a, b) in [(self, other), (other, self)] {
            if (a.bits.zeros() | b.bits.ones()).is_all_ones() {
                return a.clone();
            }
        }
        // A mask that clears only known bits takes a constant away.
        for (a, b) in [(self, other), (other, self)] {
            if let Some(mask) = b.as_constant()
                && (a.bits.known() | mask).is_all_ones()
            {
                let cleared = Self::constant(a.bits.ones() & !mask);
                return a.sub(&cleared, Flags::NUW).with_bits(&a.bits.and(&b.bits));
            }
        }
        let max = self.max(Unsigned).min(&other.max(Unsigned), Unsigned);
        // No more is taken from an operand than the bits that the other may clear.
        let floor = |a: &Self, b: &Self| {
            a.min(Unsigned).saturating_sub(&!(a.bits.zeros() | b.bits.ones()), Unsigned)
        };
        let range = Range::inclusive(floor(self, other).max(&floor(other, self), Unsigned), max);
        self.logic(other, self.bits.and(&other.bits), range)
            .single_bit_if(self.single_bit || other.single_bit)
            .reduced()
    }

    pub(super) fn or(&self, other: &Self, flags: Flags) -> Self {
        for (a, b) in [(self, other), (other, self)] {
            if (b.bits.zeros() | a.bits.ones()).is_all_ones() && !flags.contains(Flags::DISJOINT) {
                return a.clone();
            }
        }
        let bits = self.bits.or(&other.bits);
        if flags.contains(Flags::DISJOINT) || self.shares_no_bit_with(other) {
            if self.bits.ones().intersects(other.bits.ones()) {
                return Self::empty(self.width());
            }
            return self.add(other, Flags::NUW | Flags::NSW).with_bits(&bits);
        }
        let min = self.min(Unsigned).max(&other.min(Unsigned), Unsigned);
        self.logic(other, bits, Range::inclusive(min, self.max_sum(other))).reduced()
    }

    pub(super) fn xor(&self, other: &Self) -> Self {
        let bits = self.bits.xor(&other.bits);
        for (a, b) in [(self, other), (other, self)] {
            // With no borrow, or no carry but out of the top bit, ranges move whole.
            if (a.bits.zeros() | b.bits.ones()).is_all_ones() {
                return b.sub(a, Flags::NONE).with_bits(&bits);
            }
            if b.as_constant().is_some_and(Int::is_signed_min) || a.shares_no_bit_with(b) {
                return a.add(b, Flags::NONE).with_bits(&bits);
            }
        }
        let range = Range::inclusive(Int::zero(self.width()), self.max_sum(other));
        self.logic(other, bits, range).non_zero_if(self.equals(other) == Some(false)).reduced()
    }

    #[inline]
    fn shares_no_bit_with(&self, other: &Self) -> bool {
        (self.bits.zeros() | other.bits.zeros()).is_all_ones()
    }

    fn max_sum(&self, other: &Self) -> Int {
        self.max(Unsigned).saturating_add(&other.max(Unsigned), Unsigned)
    }

    /// The draft of a bitwise operation, which keeps the sign bits that both operands have.
    #[inline]
    fn logic(&self, other: &Self, bits: KnownBits, range: Range) -> Self {
        let (width, draft) = (self.width(), Self::draft(bits, range));
        match self.sign_bits().min(other.sign_bits()) {
            1 => draft,
            count => draft.bounded_by(&Range::fitting(width, width.bits() + 1 - count, Signed)),
        }
    }

    /// The facts after truncation or extension to `width`.
    pub(crate) fn resize(&self, width: Width, signedness: Signedness) -> Self {
        match width.cmp(&self.width()) {
            _ if self.is_empty() => Self::empty(width),
            std::cmp::Ordering::Equal => self.clone(),
            std::cmp::Ordering::Less => self.trunc(width, Flags::NONE),
            std::cmp::Ordering::Greater => self.extend(width, signedness),
        }
    }

    pub(super) fn extend(&self, width: Width, signedness: Signedness) -> Self {
        let extend = |value: &Int| value.resize(width, signedness);
        let (min, max) = self.hull(signedness);
        let range = Range { first: extend(&min), last: extend(&max) };
        let mut wide = Self::draft(self.bits.resize(width, signedness), range);
        if self.is_unknown() {
            return wide.single_bit_if(self.single_bit && signedness == Unsigned);
        }
        // The gap of a range that wraps becomes a hole.
        let ranges = [Some(&self.range), self.second.as_ref()];
        for range in ranges.into_iter().flatten().filter(|range| range.wraps(signedness)) {
            wide = wide.bounded_by(&Range::inclusive(extend(&range.first), extend(&range.last)));
        }
        wide.non_zero_if(self.non_zero)
            .single_bit_if(self.single_bit && (signedness == Unsigned || self.is_non_negative()))
            .reduced()
    }

    pub(super) fn trunc(&self, width: Width, flags: Flags) -> Self {
        if self.is_unknown() && !flags.contains(Flags::NUW | Flags::NSW) {
            return Self::unknown(width);
        }
        let (mut source, mut is_lossless) = (self.clone(), false);
        for signedness in [Unsigned, Signed] {
            let fitting = Range::fitting(self.width(), width.bits(), signedness);
            if flags.contains(no_wrap(signedness)) {
                source = source.within(&fitting);
            }
            is_lossless |= source.range.is_subset_of(&fitting);
        }
        let keeps_a_bit = is_lossless || source.max_trailing_zeros() < width.bits();
        Self::draft(source.bits.resize(width, Unsigned), source.range.resize(width, Unsigned))
            .non_zero_if(source.non_zero && keeps_a_bit)
            .single_bit_if(source.single_bit)
            .reduced()
    }

    /// The facts after a permutation of the bits.
    pub(super) fn permuted(&self, permutation: impl FnMut(&Int) -> Int) -> Self {
        self.rearranged_into(self.bits.moved(permutation))
    }

    /// The facts of a value with `bits` that has as many set bits as this one.
    pub(super) fn rearranged_into(&self, bits: KnownBits) -> Self {
        let width = self.width();
        let all_ones = Int::all_ones(width);
        let range = if self.contains(&all_ones) {
            Range::full(width)
        } else {
            Range::half_open(Int::zero(width), all_ones)
        };
        Self::draft(bits, range).non_zero_if(self.non_zero).single_bit_if(self.single_bit).reduced()
    }

    /// The facts of `x & -x`.
    pub(crate) fn lowest_set_bit(&self) -> Self {
        let width = self.width();
        let zeros = self.bits.zeros() | !Int::low_bits(width, self.max_trailing_zeros() + 1);
        let bits = KnownBits::from_masks(zeros, Int::zero(width));
        Self::draft(bits, Range::full(width))
            .non_zero_if(self.non_zero)
            .single_bit_if(true)
            .reduced()
    }

    /// The facts of `x ^ (x - 1)`.
    pub(crate) fn through_lowest_set_bit(&self) -> Self {
        let through = |index| Int::low_bits(self.width(), index + 1);
        let ones = through(self.bits.min_trailing_zeros());
        Self::from_bits(KnownBits::from_masks(!through(self.max_trailing_zeros()), ones))
    }

    /// The factors' trailing zeros add up, and so do their lengths, less one as nothing carries.
    pub(super) fn carryless_mul(&self, other: &Self) -> Self {
        let low = self.bits.min_trailing_zeros() + other.bits.min_trailing_zeros();
        let high = self.max(Unsigned).active_bits() + other.max(Unsigned).active_bits();
        self.zero_outside(low, high.saturating_sub(1))
    }

    /// Bits move only upwards, and only to places that `mask` has set.
    pub(super) fn deposit(&self, mask: &Self) -> Self {
        self.zero_outside(self.bits.min_trailing_zeros(), self.width().bits()).and(mask)
    }

    /// Bits move only downwards, and there are no more of them than `mask` has set.
    pub(super) fn extract(&self, mask: &Self) -> Self {
        let count = (!mask.bits.zeros()).count_ones();
        self.zero_outside(0, count.min(self.max(Unsigned).active_bits()))
    }

    /// The facts of a value of this width that can have bits set only at the places `low..high`.
    fn zero_outside(&self, low: u32, high: u32) -> Self {
        let below = |place: u32| Int::low_bits(self.width(), place.min(self.width().bits()));
        Self::from_bits(KnownBits::from_masks(below(low) | !below(high), Int::zero(self.width())))
    }

    pub(super) fn count_ones(&self) -> Self {
        let least = self.bits.ones().count_ones().max(self.non_zero.into());
        let max = self.max(Unsigned);
        let by_size = max.active_bits() - u32::from(max.count_ones() < max.active_bits());
        let most = if self.single_bit { 1 } else { (!self.bits.zeros()).count_ones() };
        self.count_between(least, most.min(by_size))
    }

    pub(super) fn leading_zeros(&self) -> Self {
        self.count_between(self.max(Unsigned).leading_zeros(), self.min(Unsigned).leading_zeros())
    }

    pub(super) fn trailing_zeros(&self) -> Self {
        self.count_between(self.bits.min_trailing_zeros(), self.max_trailing_zeros())
    }

    fn count_between(&self, least: u32, most: u32) -> Self {
        let count = |count: u32| Int::from_u64(self.width(), count.into());
        if self.is_empty() {
            return self.clone();
        }
        Self::from_range(Range::between(count(least), count(most), Unsigned))
    }
}
