//! Combining the facts of one value: meet, join and widening.

use irfold_ops::Signedness::{Signed, Unsigned};

use super::{IntFacts, Range};
use crate::num::Int;

impl IntFacts {
    /// What is known if both hold.
    pub(crate) fn meet(&self, other: &Self) -> Self {
        if other.is_unknown() {
            return self.clone();
        }
        if self.covers(other) {
            return other.clone();
        }
        let mut both = Self { bits: self.bits.meet(&other.bits), ..self.clone() };
        both = both.bounded_by(&other.range);
        if let Some(second) = &other.second {
            both = both.bounded_by(second);
        }
        both.non_zero_if(other.non_zero).single_bit_if(other.single_bit).reduced()
    }

    /// What is known if either holds.
    pub(crate) fn join(&self, other: &Self) -> Self {
        if self.covers(other) {
            return self.clone();
        }
        if other.covers(self) {
            return other.clone();
        }
        let mut either = Self::draft(self.bits.join(&other.bits), self.range.join(&other.range));
        // The smallest range may go the wrong way round for one signedness.
        for signedness in [Unsigned, Signed] {
            if either.range.wraps(signedness) || either.range.is_full() {
                let min = self.min(signedness).min(&other.min(signedness), signedness);
                let max = self.max(signedness).max(&other.max(signedness), signedness);
                either = either.bounded_by(&Range::inclusive(min, max));
            }
        }
        either
            .non_zero_if(self.non_zero && other.non_zero)
            .single_bit_if(self.single_bit && other.single_bit)
            .reduced()
    }

    /// Whether each part of these facts follows from `other`.
    #[inline]
    fn covers(&self, other: &Self) -> bool {
        let holds = |range: &Range| {
            other.range.is_subset_of(range)
                || other.second.as_ref().is_some_and(|second| second.is_subset_of(range))
        };
        self.is_unknown()
            || (self.bits.zeros().is_subset_of(other.bits.zeros())
                && self.bits.ones().is_subset_of(other.bits.ones())
                && (other.non_zero || !self.non_zero)
                && (other.single_bit || !self.single_bit)
                && holds(&self.range)
                && self.second.as_ref().is_none_or(holds))
    }

    /// A guess at the values of a counter that starts within these facts, and moves by `step` until it
    /// is `last`.
    pub(crate) fn counted_to(&self, step: &Int, last: Int) -> Option<Self> {
        let (low, high) = self.range.bounds().filter(|_| self.width() == step.width())?;
        let range = if step.is_negative() {
            Range::inclusive(last, high.clone())
        } else {
            Range::inclusive(low.clone(), last)
        };
        let unmoved = Int::low_bits(self.width(), step.trailing_zeros());
        Some(Self::draft(self.bits.only(&unmoved), range).reduced())
    }

    /// A join of the facts so far with the `next` ones that gives up on whatever is still moving,
    /// so that a loop's facts settle in a few steps at any width.
    pub(crate) fn widen(&self, next: &Self) -> Self {
        if self.is_empty() {
            return next.clone();
        }
        if self.covers(next) {
            return self.clone();
        }
        let (width, mut bits) = (self.width(), self.bits.join(&next.bits));
        if bits != self.bits {
            // Counters lose high bits one at a time, and right shifts low ones. Those high bits
            // that last come back from the range.
            let low = bits.known().trailing_ones();
            let lasts = self.as_constant().is_some() || low == self.bits.known().trailing_ones();
            let kept = Int::low_bits(width, if lasts { low } else { 0 });
            bits = bits.only(&(kept | Int::signed_min(width)));
        }
        Self::draft(bits, widen_range(&self.range, &next.range))
            .non_zero_if(self.non_zero && next.non_zero)
            .single_bit_if(self.single_bit && next.single_bit)
            .reduced()
    }
}

/// Takes each end that moves to the end of its half of the circle.
fn widen_range(old: &Range, next: &Range) -> Range {
    let joined = old.join(next);
    let half = Int::signed_max(old.width());
    let first = if joined.first == old.first { old.first.clone() } else { &joined.first & !&half };
    let last = if joined.last == old.last { old.last.clone() } else { &joined.last | half };
    let widened = Range::inclusive(first, last);

    if joined.is_subset_of(&widened) { widened } else { Range::full(old.width()) }
}
