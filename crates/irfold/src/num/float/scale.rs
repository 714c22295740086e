//! Exponents and neighbours.

use dashu_int::IBig;

use super::{Exact, Float, FloatFormat};
use crate::num::{FloatStatus, Rounding};

impl Float {
    /// The exponent of the highest set bit, as C's `ilogb` gives it. `None` for a zero, an
    /// infinity or a NaN.
    pub fn ilogb(self) -> Option<i32> {
        (self.is_finite() && !self.is_zero()).then(|| self.exact().magnitude() as i32)
    }

    /// This value times 2<sup>`power`</sup>.
    pub fn ldexp(self, power: i32, rounding: Rounding) -> (Self, FloatStatus) {
        if self.ilogb().is_none() {
            return Self::propagate_nan(&[self]).unwrap_or(self.unchanged());
        }
        let scaled = self.exact().scaled(power.into());
        if self.format == FloatFormat::DoubleDouble
            && scaled.magnitude().abs() < 2048
            && let Some((pair, false)) = Self::from_sum(scaled.clone())
        {
            return pair.unchanged();
        }
        scaled.round(self.format, rounding)
    }

    /// A fraction of magnitude in [0.5, 1), and the power of two that makes it this value.
    /// A zero, an infinity or a NaN is its own fraction, with a power of zero.
    pub fn frexp(self) -> (Self, i32) {
        let power = self.ilogb().map_or(0, |exponent| exponent + 1);
        (self.ldexp(-power, Rounding::NearestEven).0, power)
    }

    /// The least value above this one, or positive infinity. A NaN is made quiet.
    #[must_use]
    pub fn next_up(self) -> Self {
        let format = self.format;
        match self.ilogb() {
            Some(exponent) => {
                let below_quantum = i64::from(exponent) - i64::from(format.precision()) - 1;
                let nudged = self.exact() + Exact::new(IBig::ONE, below_quantum);
                nudged.round(format, Rounding::Upward).0
            }
            None if self.is_zero() => Self::smallest(format),
            None if self.is_infinite() && self.is_negative() => -Self::largest(format),
            None => self.quieted(),
        }
    }

    /// The greatest value below this one, or negative infinity. A NaN is made quiet.
    #[must_use]
    pub fn next_down(self) -> Self {
        -(-self).next_up()
    }
}
