//! Binary fractions of any size, and the one place where they are rounded to floats.

use std::ops::{Add, Mul, Neg};

use dashu_int::ops::{BitTest, DivRem, SquareRootRem};
use dashu_int::{IBig, Sign, UBig};

use super::{Float, FloatFormat};
use crate::num::{FloatStatus, Rounding};

/// A quotient or root is kept to this many bits: enough to round in any format.
const GUARD_BITS: usize = 116;

/// The number `mantissa` × 2<sup>`exponent`</sup>, with a sign that zero has too.
#[derive(Clone, Debug)]
pub(crate) struct Exact {
    pub(crate) negative: bool,
    pub(crate) mantissa: UBig,
    pub(crate) exponent: i64,
}

impl Exact {
    pub(crate) fn new(mantissa: IBig, exponent: i64) -> Self {
        let (sign, mantissa) = mantissa.into_parts();
        Self { negative: sign == Sign::Negative, mantissa, exponent }
    }

    /// The mantissa with its sign.
    pub(crate) fn signed(&self) -> IBig {
        IBig::from_parts(Sign::from(self.negative), self.mantissa.clone())
    }

    /// The exponent of the highest set bit.
    pub(crate) fn magnitude(&self) -> i64 {
        self.exponent + self.mantissa.bit_len() as i64 - 1
    }

    /// This number times 2<sup>`power`</sup>.
    pub(crate) fn scaled(self, power: i64) -> Self {
        Self { exponent: self.exponent + power, ..self }
    }

    /// A truncated result with one more bit, set if anything was cut off. It is then on the same
    /// side of every rounding boundary as the true result.
    fn sticky(negative: bool, truncated: UBig, exponent: i64, inexact: bool) -> Self {
        Self { negative, mantissa: truncated << 1 | u8::from(inexact), exponent: exponent - 1 }
    }

    /// A number that rounds as the quotient does. The divisor is not zero.
    pub(crate) fn quotient(&self, divisor: &Self) -> Self {
        let shift =
            (GUARD_BITS + divisor.mantissa.bit_len()).saturating_sub(self.mantissa.bit_len());
        let (quotient, rest) = (&self.mantissa << shift).div_rem(&divisor.mantissa);
        let exponent = self.exponent - divisor.exponent - shift as i64;
        Self::sticky(self.negative != divisor.negative, quotient, exponent, !rest.is_zero())
    }

    /// A number that rounds as the root of the magnitude does, with this number's sign.
    pub(crate) fn root(&self, degree: usize) -> Self {
        let spare = (degree * GUARD_BITS).saturating_sub(self.mantissa.bit_len()) as i64;
        let exponent = (self.exponent - spare).div_euclid(degree as i64);
        let power = &self.mantissa << (self.exponent - exponent * degree as i64) as usize;
        let root = if degree == 2 { power.sqrt_rem().0 } else { power.nth_root(degree) };
        let inexact = root.pow(degree) != power;
        Self::sticky(self.negative, root, exponent, inexact)
    }

    /// Rounds to a multiple of 2<sup>`quantum`</sup>, and tells whether that changed the value.
    pub(crate) fn round_at(self, quantum: i64, rounding: Rounding) -> (Self, bool) {
        let Some(zeros) = self.mantissa.trailing_zeros().filter(|_| quantum > self.exponent) else {
            return (self, false);
        };
        let cut = (quantum - self.exponent).min(self.mantissa.bit_len() as i64 + 1) as usize;
        let (half, below_half) = (self.mantissa.bit(cut - 1), zeros < cut - 1);
        let inexact = half || below_half;
        let kept = self.mantissa >> cut;
        let away = match rounding {
            Rounding::NearestEven => half && (below_half || kept.bit(0)),
            Rounding::NearestAway => half,
            Rounding::TowardZero => false,
            Rounding::Upward => inexact && !self.negative,
            Rounding::Downward => inexact && self.negative,
        };
        let mantissa = kept + u8::from(away);
        (Self { negative: self.negative, mantissa, exponent: quantum }, inexact)
    }

    /// The mantissa that the magnitude has with `exponent`, where no set bit is lost by it.
    pub(crate) fn mantissa_at(&self, exponent: i64) -> UBig {
        match usize::try_from(self.exponent - exponent) {
            Ok(shift) => &self.mantissa << shift,
            Err(_) => &self.mantissa >> (exponent - self.exponent) as usize,
        }
    }

    /// The float that this number rounds to.
    pub(crate) fn round(self, format: FloatFormat, rounding: Rounding) -> (Float, FloatStatus) {
        let negative = self.negative;
        let (least, last) = (i64::from(format.min_exponent()), i64::from(format.precision()) - 1);
        let quantum = self.magnitude().max(least) - last;
        let (rounded, inexact) = self.round_at(quantum, rounding);
        let magnitude = if rounded.mantissa.is_zero() { least - 1 } else { rounded.magnitude() };
        let value = if magnitude > format.max_exponent().into() {
            None
        } else if format == FloatFormat::DoubleDouble {
            Float::from_sum(rounded).map(|split| split.0)
        } else {
            let mantissa = u128::try_from(rounded.mantissa_at(magnitude.max(least) - last));
            let fraction = mantissa.unwrap_or(0) & !(1 << last);
            let exponent = (magnitude - least + 1).max(0) as u32;
            Some(Float::from_fields(format, exponent, fraction).with_sign(negative))
        };
        match value {
            None => overflow(format, negative, rounding),
            Some(value) if !inexact => (value, FloatStatus::NONE),
            Some(value) if magnitude >= least => (value, FloatStatus::INEXACT),
            Some(value) => (value, FloatStatus::INEXACT | FloatStatus::UNDERFLOW),
        }
    }

    /// The nearest float.
    pub(crate) fn nearest(self, format: FloatFormat) -> Float {
        self.round(format, Rounding::NearestEven).0
    }
}

fn overflow(format: FloatFormat, negative: bool, rounding: Rounding) -> (Float, FloatStatus) {
    let stays_finite = match rounding {
        Rounding::NearestEven | Rounding::NearestAway => false,
        Rounding::TowardZero => true,
        Rounding::Upward => negative,
        Rounding::Downward => !negative,
    };
    let value = if stays_finite { Float::largest(format) } else { Float::infinity(format) };
    (value.signed(negative), FloatStatus::OVERFLOW | FloatStatus::INEXACT)
}

/// A zero sum is negative only if both operands are.
impl Add for Exact {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let exponent = match (self.mantissa.is_zero(), other.mantissa.is_zero()) {
            (true, true) => return Self { negative: self.negative && other.negative, ..self },
            (true, false) => return other,
            (false, true) => return self,
            (false, false) => self.exponent.min(other.exponent),
        };
        let aligned = |x: Self| x.signed() << (x.exponent - exponent) as usize;
        Self::new(aligned(self) + aligned(other), exponent)
    }
}

impl Mul for Exact {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self {
            negative: self.negative != other.negative,
            mantissa: self.mantissa * other.mantissa,
            exponent: self.exponent + other.exponent,
        }
    }
}

impl Neg for Exact {
    type Output = Self;

    fn neg(self) -> Self {
        Self { negative: !self.negative, ..self }
    }
}

impl Float {
    /// The value of a finite number. Infinity reads as the power of two after the largest.
    pub(crate) fn exact(self) -> Exact {
        let format = self.format;
        if format == FloatFormat::DoubleDouble {
            let [high, low] = self.halves();
            return if high.is_zero() { high.exact() } else { high.exact() + low.exact() };
        }
        let last = format.fraction_bits();
        let unbiased = i64::from(self.biased_exponent().max(1)) - i64::from(format.max_exponent());
        Exact {
            negative: self.is_negative(),
            mantissa: (u128::from(self.integer_bit()) << last | self.fraction()).into(),
            exponent: unbiased - i64::from(last),
        }
    }
}
