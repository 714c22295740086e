//! Intervals on the circle of fixed-width integers.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::fmt;

use irfold_ops::IntPredicate;
use irfold_ops::Signedness::{self, Signed, Unsigned};

use crate::num::{Int, Width};

/// A set of consecutive integers, which may wrap around, like LLVM's `ConstantRange`.
///
/// It has no sign of its own. Where the exact result of an operation is no range, the answer is a
/// range that contains it. The operands of an operation must have one width. Arithmetic wraps.
///
/// ```
/// use irfold::{Int, IntPredicate, Range, Signedness, Width};
///
/// let byte = |value| Int::from_i64(Width::I8, value);
/// let digit = Range::exact_region(IntPredicate::Ult, &byte(10));
/// let centred = digit.sub(&Range::constant(byte(5)));
/// assert_eq!(centred, Range::inclusive(byte(-5), byte(4)));
/// assert_eq!(centred.max(Signedness::Unsigned), Some(byte(-1)));
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Range {
    // Of the many ways to go all round the circle, 0 to -1 is the full range and 1 to 0 the empty.
    pub(super) first: Int,
    pub(super) last: Int,
}

#[inline]
pub(super) fn at_most(a: &Int, b: &Int) -> bool {
    a.compare(b, Unsigned).is_le()
}

impl Range {
    /// Every value of the width.
    #[inline]
    pub fn full(width: Width) -> Self {
        Self { first: Int::zero(width), last: Int::all_ones(width) }
    }

    /// No value.
    #[inline]
    pub fn empty(width: Width) -> Self {
        Self { first: Int::one(width), last: Int::zero(width) }
    }

    /// Just `value`.
    #[inline]
    pub fn constant(value: Int) -> Self {
        Self { first: value.clone(), last: value }
    }

    /// The values met in counting up from `first` to `last`, both included.
    #[inline]
    pub fn inclusive(first: Int, last: Int) -> Self {
        if (&last - &first).is_all_ones() {
            Self::full(first.width())
        } else {
            Self { first, last }
        }
    }

    /// The values from `start` up to but not including `end`, as in `!range` metadata. It is empty
    /// if the two are equal.
    #[inline]
    pub fn half_open(start: Int, end: Int) -> Self {
        if start == end {
            Self::empty(start.width())
        } else {
            Self { first: start, last: end.decrement() }
        }
    }

    /// The values that are at least `min` and at most `max`.
    #[inline]
    pub(crate) fn between(min: Int, max: Int, signedness: Signedness) -> Self {
        if min.compare(&max, signedness).is_le() {
            Self::inclusive(min, max)
        } else {
            Self::empty(min.width())
        }
    }

    /// The values that fit in `bits` bits.
    #[inline]
    pub(crate) fn fitting(width: Width, bits: u32, signedness: Signedness) -> Self {
        match signedness {
            Unsigned => Self::inclusive(Int::zero(width), Int::low_bits(width, bits)),
            Signed => {
                let max = Int::low_bits(width, bits.clamp(1, width.bits()) - 1);
                Self::inclusive(!&max, max)
            }
        }
    }

    /// Exactly the values `x` for which `icmp predicate x, bound` is true.
    pub fn exact_region(predicate: IntPredicate, bound: &Int) -> Self {
        let least = || Int::min_value(bound.width(), predicate.signedness().unwrap_or(Unsigned));
        match [Less, Equal, Greater].map(|ordering| predicate.holds(ordering)) {
            [false, true, false] => Self::constant(bound.clone()),
            [true, false, true] => Self::half_open(bound.increment(), bound.clone()),
            [true, false, _] => Self::half_open(least(), bound.clone()),
            [true, true, _] => Self::inclusive(least(), bound.clone()),
            [false, false, _] => Self::half_open(bound.increment(), least()),
            [false, true, _] => Self::inclusive(bound.clone(), least().decrement()),
        }
    }

    /// The width of the values.
    #[inline]
    pub fn width(&self) -> Width {
        self.first.width()
    }

    /// The first and the last value, unless the range is empty.
    #[inline]
    pub fn bounds(&self) -> Option<(&Int, &Int)> {
        (!self.is_empty()).then_some((&self.first, &self.last))
    }

    /// Whether the range has no value.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.first.is_one() && self.last.is_zero()
    }

    /// Whether the range has every value.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.first.is_zero() && self.last.is_all_ones()
    }

    /// The value, if there is exactly one.
    #[inline]
    pub fn as_constant(&self) -> Option<&Int> {
        (self.first == self.last).then_some(&self.first)
    }

    /// One less than the number of values, of a range that is not empty.
    #[inline]
    pub(super) fn span(&self) -> Int {
        &self.last - &self.first
    }

    /// Whether the first value is greater than the last.
    #[inline]
    pub(super) fn wraps(&self, signedness: Signedness) -> bool {
        self.first.compare(&self.last, signedness).is_gt()
    }

    /// Whether `value` is in the range.
    #[inline]
    pub fn contains(&self, value: &Int) -> bool {
        at_most(&(value - &self.first), &self.span()) && !self.is_empty()
    }

    /// Whether every value of this range is in `other`.
    pub fn is_subset_of(&self, other: &Self) -> bool {
        if self.is_empty() || other.is_full() {
            return true;
        }
        let (from, to) = (&self.first - &other.first, &self.last - &other.first);
        at_most(&from, &to) && at_most(&to, &other.span()) && !other.is_empty()
    }

    /// Whether some value is in both.
    #[inline]
    pub fn intersects(&self, other: &Self) -> bool {
        (self.contains(&other.first) && !other.is_empty())
            || (other.contains(&self.first) && !self.is_empty())
    }

    /// The least value, unless the range is empty.
    pub fn min(&self, signedness: Signedness) -> Option<Int> {
        self.hull(signedness).map(|(min, _)| min)
    }

    /// The greatest value, unless the range is empty.
    pub fn max(&self, signedness: Signedness) -> Option<Int> {
        self.hull(signedness).map(|(_, max)| max)
    }

    fn hull(&self, signedness: Signedness) -> Option<(Int, Int)> {
        let (first, last) = self.bounds()?;
        Some(if self.wraps(signedness) {
            (Int::min_value(self.width(), signedness), Int::max_value(self.width(), signedness))
        } else {
            (first.clone(), last.clone())
        })
    }

    /// Exactly the values that are not in this range.
    #[must_use]
    pub fn complement(&self) -> Self {
        match self.bounds() {
            Some((first, last)) => Self::half_open(last.increment(), first.clone()),
            None => Self::full(self.width()),
        }
    }

    /// The values that are in both, or `None` if they form two separate ranges.
    #[inline]
    pub fn exact_meet(&self, other: &Self) -> Option<Self> {
        if self.is_full() || other.is_empty() {
            return Some(other.clone());
        }
        if other.is_full() || self.is_empty() {
            return Some(self.clone());
        }
        // Positions count from this range's first value.
        let (end, from, to) = (self.span(), &other.first - &self.first, &other.last - &self.first);
        let last = if at_most(&end, &to) { &self.last } else { &other.last };
        let first = match (at_most(&from, &to), at_most(&from, &end)) {
            (true, true) => &other.first,
            (true, false) => return Some(Self::empty(self.width())),
            (false, true) => return None,
            (false, false) => &self.first,
        };
        Some(Self { first: first.clone(), last: last.clone() })
    }

    /// The values that are in either, or `None` if they form two separate ranges.
    pub fn exact_join(&self, other: &Self) -> Option<Self> {
        Some(self.complement().exact_meet(&other.complement())?.complement())
    }

    /// The smallest range with all the values that are in both.
    #[must_use]
    pub fn meet(&self, other: &Self) -> Self {
        self.exact_meet(other)
            .unwrap_or_else(|| if other.is_tighter_than(self) { other } else { self }.clone())
    }

    /// The smallest range with all the values that are in either.
    #[must_use]
    pub fn join(&self, other: &Self) -> Self {
        if other.is_subset_of(self) {
            return self.clone();
        }
        if self.is_subset_of(other) {
            return other.clone();
        }
        let onward = Self::inclusive(self.first.clone(), other.last.clone());
        let backward = Self::inclusive(other.first.clone(), self.last.clone());
        match (self.contains(&other.first), other.contains(&self.first)) {
            (true, true) => Self::full(self.width()),
            (true, false) => onward,
            (false, false) if onward.is_tighter_than(&backward) => onward,
            (false, _) => backward,
        }
    }

    /// Orders ranges that are not empty by size, and then by first value, to be symmetric.
    #[inline]
    pub(super) fn is_tighter_than(&self, other: &Self) -> bool {
        let by_size = self.span().compare(&other.span(), Unsigned);
        by_size.then_with(|| self.first.compare(&other.first, Unsigned)).is_lt()
    }

    /// The range after truncation or extension to `width`.
    #[must_use]
    pub fn resize(&self, width: Width, signedness: Signedness) -> Self {
        let Some((min, max)) = self.hull(signedness) else { return Self::empty(width) };
        if width > self.width() {
            Self { first: min.resize(width, signedness), last: max.resize(width, signedness) }
        } else if self.span().active_bits() <= width.bits() {
            Self::inclusive(self.first.trunc(width), self.last.trunc(width))
        } else {
            Self::full(width)
        }
    }

    /// The range of `self + other`.
    #[inline]
    #[must_use]
    pub fn add(&self, other: &Self) -> Self {
        self.sum_from(other, &self.first + &other.first)
    }

    /// The range of `self - other`.
    #[inline]
    #[must_use]
    pub fn sub(&self, other: &Self) -> Self {
        self.sum_from(other, &self.first - &other.last)
    }

    /// The range from `first` that is as long as the two put end to end.
    #[inline]
    fn sum_from(&self, other: &Self, first: Int) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::empty(self.width());
        }
        match self.span().checked_add(&other.span(), Unsigned) {
            Some(span) => {
                let last = &first + span;
                Self::inclusive(first, last)
            }
            None => Self::full(self.width()),
        }
    }

    /// The range of `self * other`.
    #[must_use]
    pub fn mul(&self, other: &Self) -> Self {
        let product = |signedness| {
            let (Some(a), Some(b)) = (self.hull(signedness), other.hull(signedness)) else {
                return Self::empty(self.width());
            };
            Self::of_corners(&a, &b, signedness, |a, b| a.checked_mul(b, signedness))
        };
        product(Unsigned).meet(&product(Signed))
    }

    /// The range of a function that is monotone in each argument, given the arguments' least and
    /// greatest values. It is full if the function has no answer at some corner.
    #[inline]
    pub(super) fn of_corners<B>(
        a: &(Int, Int),
        b: &(B, B),
        signedness: Signedness,
        function: impl Fn(&Int, &B) -> Option<Int>,
    ) -> Self {
        let hull = || {
            let mut max = function(&a.1, &b.1)?;
            let mut min = max.clone();
            for (a, b) in [(&a.0, &b.0), (&a.0, &b.1), (&a.1, &b.0)] {
                let corner = function(a, b)?;
                (min, max) = (min.min(&corner, signedness), max.max(&corner, signedness));
            }
            Some(Self::inclusive(min, max))
        };
        hull().unwrap_or_else(|| Self::full(a.0.width()))
    }
}

/// Writes `empty`, `full` or `first..=last`, with the bounds signed unless that makes them wrap.
impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.bounds() {
            None => f.write_str("empty"),
            Some(_) if self.is_full() => f.write_str("full"),
            Some((first, last)) => {
                let signedness = if self.wraps(Signed) { Unsigned } else { Signed };
                write!(f, "{}..={}", first.to_big(signedness), last.to_big(signedness))
            }
        }
    }
}

impl fmt::Debug for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Range(i{} {self})", self.width())
    }
}
