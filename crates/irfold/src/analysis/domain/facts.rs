//! All that is known about one integer, with each part sharpened by the others.

use std::fmt;

use irfold_ops::Signedness::{self, Signed};

use super::range::at_most;
use super::{KnownBits, Range};
use crate::num::{Int, Width};

/// The values that an integer can have unless it is poison; for a vector, those of every lane.
///
/// It is the intersection of its fields. The number of sign bits needs no field: two or more confine
/// a value to half of the circle, which `range` always captures.
///
/// Transfer functions gather what they know in a draft, and end with [`IntFacts::reduced`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct IntFacts {
    pub(super) bits: KnownBits,
    pub(super) range: Range,
    /// A wider range that cuts a hole in `range`: so a signed and an unsigned bound can both hold.
    pub(super) second: Option<Range>,
    pub(super) non_zero: bool,
    /// At most one bit is set.
    pub(super) single_bit: bool,
}

impl IntFacts {
    #[inline]
    pub(crate) fn unknown(width: Width) -> Self {
        let mut facts = Self::draft(KnownBits::unknown(width), Range::full(width));
        facts.single_bit = width == Width::BOOL;
        facts
    }

    /// No value: the integer is always poison, or never computed.
    pub(crate) fn empty(width: Width) -> Self {
        let bits = KnownBits::from_masks(Int::all_ones(width), Int::all_ones(width));
        Self { bits, range: Range::empty(width), second: None, non_zero: true, single_bit: true }
    }

    #[inline]
    pub(crate) fn constant(value: Int) -> Self {
        Self {
            non_zero: !value.is_zero(),
            single_bit: value.is_zero() || value.is_power_of_two(),
            bits: KnownBits::constant(value.clone()),
            range: Range::constant(value),
            second: None,
        }
    }

    pub(crate) fn from_range(range: Range) -> Self {
        Self::draft(KnownBits::unknown(range.width()), range).reduced()
    }

    pub(crate) fn from_bits(bits: KnownBits) -> Self {
        let width = bits.width();
        if bits.is_unknown() {
            return Self::unknown(width);
        }
        Self::draft(bits, Range::full(width)).reduced()
    }

    /// The multiples of 2<sup>count</sup>, with or without zero: an address with its alignment.
    pub(crate) fn aligned(width: Width, count: u32, non_zero: bool) -> Self {
        if count + 2 >= width.bits() {
            let facts = Self::draft(KnownBits::low_zeros(width, count), Range::full(width));
            return facts.non_zero_if(non_zero).reduced();
        }
        let bits = KnownBits::low_zeros(width, count);
        let first = if non_zero { Int::one_bit(width, count) } else { Int::zero(width) };
        let range = Range { first, last: !bits.zeros() };
        Self::draft(bits, range).non_zero_if(non_zero)
    }

    #[inline]
    pub(crate) fn width(&self) -> Width {
        self.bits.width()
    }

    #[inline]
    pub(crate) fn bits(&self) -> &KnownBits {
        &self.bits
    }

    #[inline]
    pub(crate) fn range(&self) -> &Range {
        &self.range
    }

    /// The fewest high bits that equal the sign bit, itself included.
    #[inline]
    pub(crate) fn sign_bits(&self) -> u32 {
        let Range { first, last } = &self.range;
        if self.range.wraps(Signed) { 1 } else { first.sign_bits().min(last.sign_bits()) }
    }

    /// Any other fact would have moved an end of the range, or added a second one.
    #[inline]
    pub(crate) fn is_unknown(&self) -> bool {
        self.range.is_full()
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.range.is_empty()
    }

    #[inline]
    pub(crate) fn as_constant(&self) -> Option<&Int> {
        self.range.as_constant()
    }

    #[inline]
    pub(crate) fn is_non_zero(&self) -> bool {
        self.non_zero
    }

    #[inline]
    pub(crate) fn is_non_negative(&self) -> bool {
        self.bits.zeros().is_negative()
    }

    #[inline]
    pub(crate) fn is_negative(&self) -> bool {
        self.bits.ones().is_negative()
    }

    #[inline]
    pub(crate) fn is_power_of_two(&self) -> bool {
        self.single_bit && self.non_zero
    }

    #[inline]
    pub(crate) fn is_power_of_two_or_zero(&self) -> bool {
        self.single_bit
    }

    /// Whether a bit is known that has unknown ones both above and below it.
    #[inline]
    pub(crate) fn has_inner_bits(&self) -> bool {
        let known = self.bits.known();
        known.count_ones() > known.leading_ones() + known.trailing_ones()
    }

    /// Whether the range leaves out much that the known bits allow: more than a value at either end.
    #[inline]
    pub(crate) fn has_ragged_range(&self) -> bool {
        let (ones, zeros) = (self.bits.ones(), self.bits.zeros());
        let is_near = |end: &Int, limit: &Int| (end - limit).abs().limited(2) < 2;
        let fills_bits = || is_near(&self.range.first, ones) && is_near(&self.range.last, &!zeros);
        !self.is_unknown() && !fills_bits()
    }

    /// A lower bound. It is arbitrary if there is no value.
    #[inline]
    pub(crate) fn min(&self, signedness: Signedness) -> Int {
        if !self.range.wraps(signedness) {
            return self.range.first.clone();
        }
        let least = Int::min_value(self.width(), signedness);
        match &self.second {
            Some(second) if !second.contains(&least) => self.round_up(&second.first),
            _ => self.round_up(&least),
        }
    }

    /// An upper bound. It is arbitrary if there is no value.
    #[inline]
    pub(crate) fn max(&self, signedness: Signedness) -> Int {
        if !self.range.wraps(signedness) {
            return self.range.last.clone();
        }
        let greatest = Int::max_value(self.width(), signedness);
        match &self.second {
            Some(second) if !second.contains(&greatest) => self.round_down(&second.last),
            _ => self.round_down(&greatest),
        }
    }

    #[inline]
    pub(super) fn hull(&self, signedness: Signedness) -> (Int, Int) {
        (self.min(signedness), self.max(signedness))
    }

    /// The most trailing zeros that a value can have.
    pub(super) fn max_trailing_zeros(&self) -> u32 {
        let by_bits = self.bits.ones().trailing_zeros();
        let highest = (!self.bits.zeros()).active_bits().saturating_sub(1);
        if self.non_zero { by_bits.min(highest) } else { by_bits }
    }

    #[inline]
    pub(crate) fn contains(&self, value: &Int) -> bool {
        self.range.contains(value)
            && self.bits.contains(value)
            && self.second.as_ref().is_none_or(|second| second.contains(value))
            && if value.is_zero() {
                !self.non_zero
            } else {
                !self.single_bit || value.is_power_of_two()
            }
    }

    /// The facts of the values that are also in `range`.
    pub(crate) fn within(&self, range: &Range) -> Self {
        if self.range.is_subset_of(range) {
            return self.clone();
        }
        if self.is_unknown() {
            return Self::from_range(range.clone());
        }
        self.clone().bounded_by(range).reduced()
    }

    /// The facts of the values that also have `bits`.
    pub(crate) fn with_bits(&self, bits: &KnownBits) -> Self {
        let bits = self.bits.meet(bits);
        if bits == self.bits { self.clone() } else { Self { bits, ..self.clone() }.reduced() }
    }

    /// The facts of the values other than zero.
    pub(crate) fn without_zero(&self) -> Self {
        if self.non_zero { self.clone() } else { self.clone().non_zero_if(true).reduced() }
    }

    /// The facts of the values that are a power of two or zero.
    pub(crate) fn with_single_bit(&self) -> Self {
        if self.single_bit { self.clone() } else { self.clone().single_bit_if(true).reduced() }
    }

    #[inline]
    pub(super) fn draft(bits: KnownBits, range: Range) -> Self {
        Self { bits, range, second: None, non_zero: false, single_bit: false }
    }

    #[inline]
    pub(super) fn non_zero_if(mut self, known: bool) -> Self {
        self.non_zero |= known;
        self
    }

    #[inline]
    pub(super) fn single_bit_if(mut self, known: bool) -> Self {
        self.single_bit |= known;
        self
    }

    /// Adds a range to a draft. Of three that each cut a piece from the circle, the widest is lost.
    pub(super) fn bounded_by(mut self, range: &Range) -> Self {
        if let Some(exact) = self.range.exact_meet(range) {
            self.range = exact;
            return self;
        }
        let mut wider = range.clone();
        if wider.is_tighter_than(&self.range) {
            std::mem::swap(&mut wider, &mut self.range);
        }
        self.non_zero |= !wider.contains(&Int::zero(self.width()));
        self.second = Some(self.second.map_or_else(|| wider.clone(), |old| old.meet(&wider)));
        self
    }

    /// Lets the parts of a draft sharpen each other.
    pub(super) fn reduced(mut self) -> Self {
        let width = self.width();
        if self.bits.is_empty() || self.range.is_empty() {
            return Self::empty(width);
        }
        if self.single_bit && !self.bits.ones().is_zero() {
            let value = self.bits.ones().clone();
            return if self.contains(&value) { Self::constant(value) } else { Self::empty(width) };
        }
        if !self.tighten_range() || (self.second.is_some() && !self.settle_second()) {
            return Self::empty(width);
        }
        let Range { first, last } = &self.range;
        if first == last {
            return Self::constant(self.range.first);
        }
        if at_most(first, last) {
            let shared = !Int::low_bits(width, (first ^ last).active_bits());
            let mut zeros = !first & &shared;
            if self.single_bit && !first.is_zero() {
                zeros |= first.decrement();
            }
            self.bits = self.bits.meet(&KnownBits::from_masks(zeros, first & shared));
            self.non_zero = !first.is_zero();
        }
        self.non_zero |= !self.bits.ones().is_zero();
        self.single_bit |= (!self.bits.zeros()).is_power_of_two();
        self
    }

    /// Moves the ends of the range in to values that fit. Returns whether any is left.
    #[inline]
    fn tighten_range(&mut self) -> bool {
        let Range { first, last } = &self.range;
        if self.bits.is_unknown() && !self.single_bit && !self.non_zero {
            return true;
        }
        let raised = self.round_up(first);
        let fits = at_most(&(&raised - first), &(last - first));
        self.range = Range { last: self.round_down(last), first: raised };
        fits && !(self.non_zero && self.bits.zeros().is_all_ones())
    }

    /// Drops the second range if it no longer cuts a hole. Returns whether any value is left.
    #[cold]
    fn settle_second(&mut self) -> bool {
        let Some(second) = &self.second else { return true };
        self.non_zero |= !second.contains(&Int::zero(self.width()));
        let Some(exact) = self.range.exact_meet(second) else { return true };
        (self.range, self.second) = (exact, None);
        !self.range.is_empty() && self.tighten_range()
    }

    /// The first value that fits the bits and the marks, counting up from `from` and wrapping.
    #[inline]
    pub(super) fn round_up(&self, from: &Int) -> Int {
        let mut value = self.bits.round_up(from);
        if self.single_bit && !value.is_zero() {
            let below = Int::low_bits(self.width(), value.decrement().active_bits());
            value = lowest_bit(&!(below | self.bits.zeros()));
        }
        if self.non_zero && value.is_zero() { lowest_bit(&!self.bits.zeros()) } else { value }
    }

    /// The first value that fits the bits and the marks, counting down from `from` and wrapping.
    #[inline]
    fn round_down(&self, from: &Int) -> Int {
        let mut value = self.bits.round_down(from);
        if self.non_zero && value.is_zero() {
            value = !self.bits.zeros();
        }
        if self.single_bit && !value.is_zero() {
            value = Int::one_bit(self.width(), value.active_bits() - 1);
        }
        value
    }
}

#[inline]
fn lowest_bit(value: &Int) -> Int {
    -value & value
}

/// Writes what is known in words, for explanations.
impl fmt::Display for IntFacts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "range {}", self.range)?;
        if let Some(second) = &self.second {
            write!(f, " and {second}")?;
        }
        let by_range = Self::from_range(self.range.clone());
        if self.bits != by_range.bits {
            write!(f, ", bits {}", self.bits)?;
        }
        if self.non_zero && !by_range.non_zero {
            f.write_str(", not zero")?;
        }
        if self.single_bit && !by_range.single_bit {
            f.write_str(if self.is_power_of_two() {
                ", one bit set"
            } else {
                ", at most one bit set"
            })?;
        }
        Ok(())
    }
}
