//! Transfer functions for shifts and funnel shifts.

use irfold_ops::Signedness::{self, Signed, Unsigned};
use irfold_ops::{Flags, Opcode};

use super::arithmetic::no_wrap;
use super::{IntFacts, KnownBits, Range};
use crate::num::Int;

impl IntFacts {
    /// The facts of `shl`, `lshr` or `ashr`.
    pub(super) fn shift(&self, opcode: Opcode, amount: &Self, flags: Flags) -> Self {
        let width = self.width();
        let limit = Int::from_u64(width, self.greatest_shift(flags).into());
        let amount = amount.within(&Range::inclusive(Int::zero(width), limit));
        if amount.is_empty() {
            return amount;
        }
        let amounts = (amount.min(Unsigned).limited(!0), amount.max(Unsigned).limited(!0));
        let bits = match opcode {
            Opcode::Shl => shift_bits(&self.bits, &amount, amounts, KnownBits::shl),
            Opcode::LShr => shift_bits(&self.bits, &amount, amounts, KnownBits::lshr),
            _ => shift_bits(&self.bits, &amount, amounts, KnownBits::ashr),
        };
        if opcode == Opcode::Shl {
            return self.shifted_left(bits, amounts, flags).reduced();
        }
        let signedness = if opcode == Opcode::LShr { Unsigned } else { Signed };
        let shift = |value: &Int, &amount: &u32| {
            Some(if signedness == Signed { value.ashr(amount) } else { value.lshr(amount) })
        };
        let range = Range::of_corners(&self.hull(signedness), &amounts, signedness, shift);
        let loses_no_bit =
            flags.contains(Flags::EXACT) || amounts.1 <= self.bits.min_trailing_zeros();
        Self::draft(bits, range)
            .non_zero_if(self.non_zero && loses_no_bit)
            .single_bit_if(self.single_bit && (signedness == Unsigned || self.is_non_negative()))
            .reduced()
    }

    /// A bound on the amounts by which a shift with `flags` is not poison.
    #[inline]
    fn greatest_shift(&self, flags: Flags) -> u32 {
        let mut limit = self.width().bits() - 1;
        if flags.contains(Flags::EXACT) {
            limit = limit.min(self.max_trailing_zeros());
        }
        if flags.contains(Flags::NUW) {
            limit = limit.min(self.min(Unsigned).leading_zeros());
        }
        if flags.contains(Flags::NSW) {
            let (least, greatest) = self.hull(Unsigned);
            limit = limit.min(least.leading_zeros().max(greatest.leading_ones()).max(1) - 1);
        }
        limit
    }

    /// The draft of a left shift, given its bits and its least and greatest amount.
    fn shifted_left(&self, bits: KnownBits, amounts: (u32, u32), flags: Flags) -> Self {
        let width = self.width();
        let mut result = Self::draft(bits, Range::full(width));
        let mut is_exact = false;
        for signedness in [Unsigned, Signed] {
            let flagged = flags.contains(no_wrap(signedness));
            if self.is_unknown() && !flagged {
                continue;
            }
            let hull = self.hull(signedness);
            let fits = |end: &Int| end.checked_shl(amounts.1, signedness).is_some();
            if flagged || (fits(&hull.0) && fits(&hull.1)) {
                let shift =
                    |value: &Int, &amount: &u32| Some(value.saturating_shl(amount, signedness));
                result = result.bounded_by(&Range::of_corners(&hull, &amounts, signedness, shift));
                is_exact = true;
            }
        }
        if flags.contains(Flags::NUW | Flags::NSW) && amounts.0 > 0 {
            result = result.bounded_by(&Range::fitting(width, width.bits() - 1, Unsigned));
        }
        if !is_exact && self.as_constant().is_some() {
            // No shift of a constant has more set bits than it has.
            let greatest = Int::high_bits(width, self.bits.ones().count_ones());
            result = result.bounded_by(&Range::inclusive(Int::zero(width), greatest));
        }
        let keeps_a_bit = || self.max_trailing_zeros() + amounts.1 < width.bits();
        result
            .non_zero_if(self.non_zero && (is_exact || keeps_a_bit()))
            .single_bit_if(self.single_bit)
    }

    /// The facts of `ushl.sat` or `sshl.sat`.
    pub(super) fn saturating_shl(&self, amount: &Self, signedness: Signedness) -> Self {
        let mut all = self.shift(Opcode::Shl, amount, no_wrap(signedness));
        let most = amount.max(Unsigned).limited(self.width().bits() - 1);
        let (min, max) = self.hull(signedness);
        for end in [min, max].iter().filter(|end| end.checked_shl(most, signedness).is_none()) {
            all = all.join(&Self::constant(end.saturating_shl(most, signedness)));
        }
        all
    }

    /// The bits of `fshl self, low, amount`, or of `fshr` if not `leftward`.
    pub(super) fn funnel_bits(&self, low: &Self, amount: &Self, leftward: bool) -> KnownBits {
        let (width, size) = (self.width(), self.width().bits());
        let amount = amount.rem(&Self::constant(Int::from_u64(width, size.into())), Unsigned);
        let shifted = |amount: &Int| {
            let left = if leftward { amount.limited(size) } else { size - amount.limited(size) };
            self.bits.shl(left).or(&low.bits.lshr(size - left))
        };
        let all = amount
            .few_values()
            .and_then(|amounts| amounts.iter().map(shifted).reduce(|all, bits| all.join(&bits)));
        all.unwrap_or_else(|| KnownBits::unknown(width))
    }
}

/// The bits that survive a shift by any `amount`, in a number of steps logarithmic in the width.
#[inline]
fn shift_bits(
    bits: &KnownBits,
    amount: &IntFacts,
    (least, most): (u32, u32),
    shift: impl Fn(&KnownBits, u32) -> KnownBits,
) -> KnownBits {
    let mut by_range = shift(bits, least);
    if least == most || bits.is_unknown() {
        return by_range;
    }
    // Each step doubles the run of amounts that is covered.
    let mut covered = 0;
    while covered < most - least {
        let step = (covered + 1).min(most - least - covered);
        by_range = by_range.join(&shift(&by_range, step));
        covered += step;
    }
    // A barrel shifter: each unknown bit of the amount may shift, or not.
    let mut by_bits = shift(bits, amount.bits.ones().limited(!0));
    let known = amount.bits.known();
    for index in (0..=most.ilog2()).filter(|&index| !known.bit(index)) {
        by_bits = by_bits.join(&shift(&by_bits, 1 << index));
    }
    by_range.meet(&by_bits)
}
