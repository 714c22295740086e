//! IEEE 754 arithmetic: special cases first, then the exact result, rounded once.

use std::cmp::Ordering;

use dashu_int::ops::{BitTest, DivRem};

use super::{Exact, Float, FloatFormat};
use crate::num::{FloatStatus, Rounding};

impl Float {
    /// The result of an operation on `operands`, if one of them is a NaN.
    pub(crate) fn propagate_nan(operands: &[Self]) -> Option<(Self, FloatStatus)> {
        let nan = operands.iter().find(|x| x.is_nan())?;
        let signals = operands.iter().any(|x| x.is_signaling());
        Some((nan.quieted(), if signals { FloatStatus::INVALID } else { FloatStatus::NONE }))
    }

    fn nan_with(self, other: Self) -> Option<(Self, FloatStatus)> {
        debug_assert_eq!(self.format, other.format, "operands differ in format");
        Self::propagate_nan(&[self, other])
    }

    fn invalid(self) -> (Self, FloatStatus) {
        (Self::nan(self.format), FloatStatus::INVALID)
    }

    pub(super) fn unchanged(self) -> (Self, FloatStatus) {
        (self, FloatStatus::NONE)
    }

    /// The sum.
    pub fn add(self, other: Self, rounding: Rounding) -> (Self, FloatStatus) {
        if let Some(nan) = self.nan_with(other) {
            return nan;
        }
        match (self.is_infinite(), other.is_infinite()) {
            (true, true) if self.is_negative() != other.is_negative() => self.invalid(),
            (true, _) => self.unchanged(),
            (_, true) => other.unchanged(),
            _ if self.format == FloatFormat::DoubleDouble
                && !(self.is_zero() && other.is_zero()) =>
            {
                self.add_pairs(other, rounding)
            }
            _ => sum(self.exact(), other.exact(), rounding).round(self.format, rounding),
        }
    }

    /// The difference.
    pub fn sub(self, other: Self, rounding: Rounding) -> (Self, FloatStatus) {
        if let Some(nan) = self.nan_with(other) {
            return nan;
        }
        if self.format == FloatFormat::DoubleDouble && rounding == Rounding::NearestEven {
            // The same value, with the sign that LLVM gives to a lesser half of zero.
            let (negated, status) = (-self).add(other, rounding);
            if !negated.is_zero() && !negated.is_nan() {
                return (-negated, status);
            }
        }
        self.add(-other, rounding)
    }

    /// The product.
    pub fn mul(self, other: Self, rounding: Rounding) -> (Self, FloatStatus) {
        if let Some(nan) = self.nan_with(other) {
            return nan;
        }
        let has_zero = self.is_zero() || other.is_zero();
        let negative = self.is_negative() != other.is_negative();
        match self.is_infinite() || other.is_infinite() {
            true if has_zero => self.invalid(),
            true => Self::infinity(self.format).signed(negative).unchanged(),
            _ if self.format == FloatFormat::DoubleDouble && !has_zero => {
                self.mul_pairs(other, rounding)
            }
            _ => (self.exact() * other.exact()).round(self.format, rounding),
        }
    }

    /// The quotient.
    pub fn div(self, divisor: Self, rounding: Rounding) -> (Self, FloatStatus) {
        if let Some(nan) = self.nan_with(divisor) {
            return nan;
        }
        let negative = self.is_negative() != divisor.is_negative();
        let infinity = Self::infinity(self.format).signed(negative);
        let exact_divisor = divisor.operand();
        match (self.is_infinite(), divisor.is_infinite()) {
            (true, true) => self.invalid(),
            (true, false) => infinity.unchanged(),
            (false, true) => Self::zero(self.format).signed(negative).unchanged(),
            _ if !exact_divisor.mantissa.is_zero() => {
                self.operand().quotient(&exact_divisor).round(self.format, rounding)
            }
            _ if self.is_zero() => self.invalid(),
            _ => (infinity, FloatStatus::DIVIDE_BY_ZERO),
        }
    }

    /// `self * factor + addend`, rounded once.
    pub fn fma(self, factor: Self, addend: Self, rounding: Rounding) -> (Self, FloatStatus) {
        if !self.is_finite() || !factor.is_finite() {
            let (product, raised) = self.mul(factor, rounding);
            let (result, status) = product.add(addend, rounding);
            (result, raised | status)
        } else if !addend.is_finite() {
            Self::zero(self.format).add(addend, rounding)
        } else {
            sum(self.operand() * factor.operand(), addend.operand(), rounding)
                .round(self.format, rounding)
        }
    }

    /// The square root.
    pub fn sqrt(self, rounding: Rounding) -> (Self, FloatStatus) {
        match Self::propagate_nan(&[self]) {
            Some(nan) => nan,
            None if self.is_negative() && !self.is_zero() => self.invalid(),
            None if self.is_infinite() => self.unchanged(),
            None => self.exact().root(2).round(self.format, rounding),
        }
    }

    /// The remainder of a quotient rounded toward zero: `frem`, and C's `fmod`.
    pub fn fmod(self, divisor: Self) -> (Self, FloatStatus) {
        self.reduce(divisor, Rounding::TowardZero)
    }

    /// The remainder of a quotient rounded to nearest: C's `remainder`.
    pub fn remainder(self, divisor: Self) -> (Self, FloatStatus) {
        self.reduce(divisor, Rounding::NearestEven)
    }

    fn reduce(self, divisor: Self, quotient_rounding: Rounding) -> (Self, FloatStatus) {
        if let Some(nan) = self.nan_with(divisor) {
            return nan;
        }
        let (x, y) = (self.operand(), divisor.operand());
        if self.is_infinite() || y.mantissa.is_zero() {
            return self.invalid();
        }
        if divisor.is_infinite() {
            return self.unchanged();
        }
        let exponent = x.exponent.min(y.exponent);
        let modulus = y.mantissa_at(exponent);
        let (quotient, rest) = x.mantissa_at(exponent).div_rem(&modulus);
        let overshoots = quotient_rounding == Rounding::NearestEven
            && (&rest << 1) + u8::from(quotient.bit(0)) > modulus;
        let mantissa = if overshoots { modulus - rest } else { rest };
        Exact { negative: x.negative != overshoots, mantissa, exponent }
            .round(self.format, Rounding::NearestEven)
    }

    /// Of two numbers, the one on the `side` of the other, with -0 below +0.
    fn extreme(self, other: Self, side: Ordering) -> Self {
        let by_sign = self.is_negative().cmp(&other.is_negative());
        if other.compare(self).is_some_and(|order| order.then(by_sign) == side) {
            other
        } else {
            self
        }
    }

    fn extreme_or_nan(self, other: Self, side: Ordering) -> Self {
        self.nan_with(other).map_or_else(|| self.extreme(other, side), |nan| nan.0)
    }

    fn extreme_number(self, other: Self, side: Ordering) -> Self {
        if self.is_nan() { other.quieted() } else { self.extreme(other, side) }
    }

    fn extreme_unless_signaling(self, other: Self, side: Ordering) -> Self {
        let signaling = [self, other].into_iter().find(|x| x.is_signaling());
        signaling.map_or_else(|| self.extreme_number(other, side), Self::quieted)
    }

    /// `llvm.minimum`: the lesser, or a NaN if either is one.
    #[must_use]
    pub fn minimum(self, other: Self) -> Self {
        self.extreme_or_nan(other, Ordering::Less)
    }

    /// `llvm.maximum`: the greater, or a NaN if either is one.
    #[must_use]
    pub fn maximum(self, other: Self) -> Self {
        self.extreme_or_nan(other, Ordering::Greater)
    }

    /// `llvm.minimumnum`: the lesser, or a NaN if both are.
    #[must_use]
    pub fn minimum_num(self, other: Self) -> Self {
        self.extreme_number(other, Ordering::Less)
    }

    /// `llvm.maximumnum`: the greater, or a NaN if both are.
    #[must_use]
    pub fn maximum_num(self, other: Self) -> Self {
        self.extreme_number(other, Ordering::Greater)
    }

    /// `llvm.minnum`: as [`Float::minimum_num`], but a signalling NaN gives a NaN.
    #[must_use]
    pub fn min_num(self, other: Self) -> Self {
        self.extreme_unless_signaling(other, Ordering::Less)
    }

    /// `llvm.maxnum`: as [`Float::maximum_num`], but a signalling NaN gives a NaN.
    #[must_use]
    pub fn max_num(self, other: Self) -> Self {
        self.extreme_unless_signaling(other, Ordering::Greater)
    }
}

/// The exact sum. Operands that cancel give -0 when rounding downward, and +0 otherwise.
fn sum(a: Exact, b: Exact, rounding: Rounding) -> Exact {
    if rounding == Rounding::Downward { -(-a + -b) } else { a + b }
}
