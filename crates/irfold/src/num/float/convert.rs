//! Conversions between formats, and to and from integers.

use dashu_int::{IBig, Sign};
use irfold_ops::Signedness;

use super::{Exact, Float, FloatFormat};
use crate::num::{FloatStatus, Int, Rounding, Width};

impl From<f32> for Float {
    fn from(value: f32) -> Self {
        Self::from_bits(FloatFormat::Single, value.to_bits().into())
    }
}

impl From<f64> for Float {
    fn from(value: f64) -> Self {
        Self::from_bits(FloatFormat::Double, value.to_bits().into())
    }
}

impl Float {
    /// The value in `format` that is nearest to `value`.
    pub fn from_f64(format: FloatFormat, value: f64) -> Self {
        Self::from(value).nearest(format)
    }

    /// The nearest `f64`.
    pub fn to_f64(self) -> f64 {
        f64::from_bits(self.nearest(FloatFormat::Double).words[0])
    }

    /// The nearest value in `format`.
    pub(crate) fn nearest(self, format: FloatFormat) -> Self {
        self.convert(format, Rounding::NearestEven).0
    }

    /// This value in another format: `fpext` and `fptrunc`. A NaN becomes quiet, and keeps the
    /// high bits of its payload. In its own format, any value is unchanged.
    pub fn convert(self, format: FloatFormat, rounding: Rounding) -> (Self, FloatStatus) {
        if format == self.format {
            return self.unchanged();
        }
        match Self::propagate_nan(&[self]) {
            Some((nan, status)) => (nan.with_payload_in(format), status),
            None if self.is_infinite() => self.with_payload_in(format).unchanged(),
            None => self.exact().round(format, rounding),
        }
    }

    /// An infinity or NaN in another format, with the high bits of its fraction.
    pub(super) fn with_payload_in(self, format: FloatFormat) -> Self {
        let aligned = self.fraction() << (128 - self.format.fraction_bits());
        let fraction = aligned >> (128 - format.fraction_bits());
        Self::from_fields(format, format.top_exponent(), fraction).signed(self.is_negative())
    }

    /// The float that an integer rounds to: `sitofp` and `uitofp`.
    pub fn from_int(
        format: FloatFormat,
        value: &Int,
        signedness: Signedness,
        rounding: Rounding,
    ) -> (Self, FloatStatus) {
        let exact = Exact::new(value.to_big(signedness), 0);
        // A pair of doubles holds more than 106 bits if they have a gap.
        if format == FloatFormat::DoubleDouble
            && let Some((pair, inexact)) = Self::from_sum(exact.clone())
            && (!inexact || rounding == Rounding::NearestEven)
        {
            return (pair, inexact_if(inexact));
        }
        exact.round(format, rounding)
    }

    /// The integer that this value rounds to.
    ///
    /// If there is none of this width, the status is [`FloatStatus::INVALID`] and the integer is
    /// that of `llvm.fptosi.sat`: the nearest bound, or zero for a NaN.
    pub fn to_int(
        self,
        width: Width,
        signedness: Signedness,
        rounding: Rounding,
    ) -> (Int, FloatStatus) {
        if self.is_finite() {
            let (whole, inexact) = self.exact().round_at(0, rounding);
            let value = IBig::from_parts(Sign::from(whole.negative), whole.mantissa_at(0));
            let sign_fits = signedness == Signedness::Signed || value >= IBig::ZERO;
            let int = Int::from_big(width, value.clone());
            if sign_fits && int.to_big(signedness) == value {
                return (int, inexact_if(inexact));
            }
        }
        let bound = match self.is_negative() {
            _ if self.is_nan() => Int::zero(width),
            true => Int::min_value(width, signedness),
            false => Int::max_value(width, signedness),
        };
        (bound, FloatStatus::INVALID)
    }

    /// [`Float::to_int`], if the integer fits.
    pub(crate) fn checked_to_int(
        self,
        width: Width,
        signedness: Signedness,
        rounding: Rounding,
    ) -> Option<Int> {
        let (int, status) = self.to_int(width, signedness, rounding);
        (!status.contains(FloatStatus::INVALID)).then_some(int)
    }

    /// The whole number that this value rounds to, in the same format and with the same sign.
    pub fn round_to_integral(self, rounding: Rounding) -> (Self, FloatStatus) {
        if !self.is_finite() {
            return Self::propagate_nan(&[self]).unwrap_or(self.unchanged());
        }
        let whole = match self.exact().round_at(0, rounding) {
            (_, false) => return self.unchanged(),
            (whole, true) if self.format != FloatFormat::DoubleDouble => whole.nearest(self.format),
            (whole, true) => Self::from_sum(whole).map_or(self, |pair| pair.0),
        };
        (whole, FloatStatus::INEXACT)
    }

    /// Whether this is a finite whole number.
    pub fn is_integer(self) -> bool {
        self.is_finite() && !self.exact().round_at(0, Rounding::TowardZero).1
    }
}

fn inexact_if(inexact: bool) -> FloatStatus {
    if inexact { FloatStatus::INEXACT } else { FloatStatus::NONE }
}
