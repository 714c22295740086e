//! What is known of a floating-point value: its classes, its sign, bounds on its magnitude, and
//! whether it is an integer.

mod arithmetic;
mod bits;
mod compare;
mod functions;
mod side;
mod span;
#[cfg(test)]
mod tests;

use irfold_ops::{Flags, FloatClass};

pub(crate) use arithmetic::{FloatOps, Operands};
use side::{INFINITE, SPANNED, SUBNORMAL, Side, ZERO};
use span::Span;

use crate::num::{DenormalKind, Float, FloatFormat};

/// A set of floats that holds every lane of a value, unless that lane is poison.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FloatFacts {
    /// The members whose sign bit is clear.
    positive: Side,
    negative: Side,
}

impl FloatFacts {
    pub(crate) const UNKNOWN: Self = Self::either_sign(Side::ALL);
    pub(crate) const EMPTY: Self = Self::either_sign(Side::EMPTY);

    const fn either_sign(side: Side) -> Self {
        Self { positive: side, negative: side }
    }

    fn signed(negative: bool, side: Side) -> Self {
        let facts = Self { positive: side, negative: Side::EMPTY };
        if negative { facts.negated() } else { facts }
    }

    /// Every member of `classes`.
    pub(crate) const fn of(classes: FloatClass) -> Self {
        Self { positive: Side::of(classes), negative: Side::of(classes.negated()) }
    }

    pub(crate) fn constant(value: Float) -> Self {
        let mut side = Side::of(value.class() | value.class().negated());
        if side.has(SPANNED) {
            side = side.meet(Side::spanning(Span::around(value))).in_format(value.format());
        }
        Self::signed(value.is_negative(), side)
    }

    fn map(self, change: impl Fn(Side) -> Side) -> Self {
        Self { positive: change(self.positive), negative: change(self.negative) }
    }

    fn zip(self, other: Self, combine: impl Fn(Side, Side) -> Side) -> Self {
        Self {
            positive: combine(self.positive, other.positive),
            negative: combine(self.negative, other.negative),
        }
    }

    /// What holds when both do.
    #[must_use]
    pub(crate) fn meet(self, other: Self) -> Self {
        self.zip(other, Side::meet)
    }

    /// What holds when either does.
    #[must_use]
    pub(crate) fn join(self, other: Self) -> Self {
        self.zip(other, Side::join)
    }

    /// As [`Self::join`], but repeating it soon stops changing anything.
    #[must_use]
    pub(crate) fn widen(self, next: Self) -> Self {
        self.zip(next, Side::widen)
    }

    /// The members that are in `classes`.
    #[must_use]
    pub(crate) fn only(self, classes: FloatClass) -> Self {
        self.meet(Self::of(classes))
    }

    #[must_use]
    pub(crate) fn without(self, classes: FloatClass) -> Self {
        self.only(classes.complement())
    }

    fn with(self, classes: FloatClass) -> Self {
        self.join(Self::of(classes))
    }

    /// The same set, with all that follows from `format`'s range made explicit.
    #[must_use]
    pub(crate) fn in_format(self, format: FloatFormat) -> Self {
        self.map(|side| side.in_format(format))
    }

    /// Whether the value can only be poison.
    pub(crate) fn is_empty(self) -> bool {
        self.classes().is_empty()
    }

    pub(crate) fn classes(self) -> FloatClass {
        self.positive.classes | self.negative.classes.negated()
    }

    pub(crate) fn can_be(self, classes: FloatClass) -> bool {
        self.classes().intersects(classes)
    }

    /// The sign bit, if it is known, of NaNs too.
    pub(crate) fn sign_bit(self) -> Option<bool> {
        if self.negative.is_empty() {
            Some(false)
        } else {
            self.positive.is_empty().then_some(true)
        }
    }

    /// Whether every finite member is an integer.
    pub(crate) fn is_integral(self) -> bool {
        !self.magnitudes().fractional
    }

    fn magnitudes(self) -> Side {
        self.positive.join(self.negative)
    }

    /// The one member, if there is just one.
    pub(crate) fn as_constant(self, format: FloatFormat) -> Option<Float> {
        let negative = self.sign_bit()?;
        let side = self.magnitudes().in_format(format);
        let magnitude = match side.classes {
            ZERO => 0.0,
            INFINITE => f64::INFINITY,
            classes if SPANNED.contains(classes) && side.span.low == side.span.high => {
                side.span.low
            }
            _ => return None,
        };
        // A double-double has several encodings of one number.
        (format != FloatFormat::DoubleDouble)
            .then(|| Float::from_f64(format, magnitude).with_sign(negative))
    }

    #[must_use]
    pub(crate) fn negated(self) -> Self {
        Self { positive: self.negative, negative: self.positive }
    }

    #[must_use]
    pub(crate) fn abs(self) -> Self {
        Self::signed(false, self.magnitudes())
    }

    /// The values whose [`abs`](Self::abs) is in this set.
    #[must_use]
    pub(crate) fn before_abs(self) -> Self {
        Self::either_sign(self.positive)
    }

    #[must_use]
    pub(crate) fn copy_sign(self, sign: Self) -> Self {
        sign.map(|side| if side.is_empty() { side } else { self.magnitudes() })
    }

    /// An operand or a result, as an operation with these fast-math flags sees or gives it.
    #[must_use]
    pub(crate) fn under(mut self, flags: Flags) -> Self {
        if flags.contains(Flags::NNAN) {
            self = self.without(FloatClass::NAN);
        }
        if flags.contains(Flags::NINF) {
            self = self.without(FloatClass::INF);
        }
        if flags.contains(Flags::NSZ) && self.can_be(FloatClass::ZERO) {
            self = self.with(FloatClass::ZERO);
        }
        self
    }

    /// This set, with quiet NaNs in place of the signalling ones.
    #[must_use]
    pub(crate) fn quieted(self) -> Self {
        self.join(self.propagated_nans()).without(FloatClass::SNAN)
    }

    /// The classes alone: what is left when an operation may be computed in another way.
    #[must_use]
    pub(crate) fn approximate(self) -> Self {
        self.map(|side| Side::of(side.classes))
    }

    /// This set, and the zeros that its subnormal members may be flushed to.
    fn maybe_flushed(self, kind: DenormalKind) -> Self {
        if kind == DenormalKind::Ieee {
            return self;
        }
        let mut zeros = FloatClass::NONE;
        if self.positive.has(SUBNORMAL) {
            zeros |= FloatClass::POS_ZERO;
        }
        if self.negative.has(SUBNORMAL) {
            zeros |= match kind {
                DenormalKind::PreserveSign => FloatClass::NEG_ZERO,
                DenormalKind::PositiveZero => FloatClass::POS_ZERO,
                _ => FloatClass::ZERO,
            };
        }
        self.with(zeros)
    }

    /// The NaNs that arithmetic makes of this set's: of either sign, and quieted or not.
    fn propagated_nans(self) -> Self {
        let nans = self.classes() & FloatClass::NAN;
        if nans.is_empty() { Self::EMPTY } else { Self::of(nans | FloatClass::QNAN) }
    }
}
