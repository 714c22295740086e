//! Floating-point numbers: their encoding, classes and order.

mod arithmetic;
mod convert;
mod double_double;
mod exact;
mod format;
mod literal;
mod scale;
#[cfg(test)]
mod tests;
mod text;

use std::cmp::Ordering;
use std::ops::Neg;

use irfold_ops::FloatClass;

pub(super) use exact::Exact;
pub use format::FloatFormat;

/// A floating-point value in any [`FloatFormat`], like LLVM's `APFloat`.
///
/// Equality and hashing are on the bits: a NaN equals itself, and the two zeros differ. Use
/// [`Float::compare`] for the numeric order.
///
/// Arithmetic is IEEE 754's, the same on every host. It takes a rounding mode and reports the
/// exceptions raised; a [`FloatEnv`](crate::FloatEnv) decides whether the result may stand for
/// an operation at run time. A NaN result is the first NaN operand made quiet, or else
/// [`Float::nan`]. The operands must have one format. Debug builds panic if they do not.
///
/// ```
/// use irfold::{Float, FloatFormat, FloatStatus, Rounding};
///
/// let [one, three] = ["1", "3"].map(|text| Float::parse(FloatFormat::Half, text).unwrap());
/// let (third, status) = one.div(three, Rounding::Upward);
/// assert_eq!((third.to_bits(), status), (0x3556, FloatStatus::INEXACT));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Float {
    format: FloatFormat,
    /// Two words, low first: a `u128` would double the alignment of every constant.
    words: [u64; 2],
}

impl Float {
    /// The value that a `bitcast` makes of `bits`. Bits past the format's width are dropped.
    #[inline]
    pub const fn from_bits(format: FloatFormat, bits: u128) -> Self {
        let bits = bits & u128::MAX >> (128 - format.width().bits());
        Self { format, words: [bits as u64, (bits >> 64) as u64] }
    }

    /// The bits that a `bitcast` makes of this value.
    #[inline]
    pub const fn to_bits(self) -> u128 {
        (self.words[1] as u128) << 64 | self.words[0] as u128
    }

    /// The format.
    #[inline]
    pub const fn format(self) -> FloatFormat {
        self.format
    }

    /// A positive value from its biased exponent and its fraction, which has no integer bit.
    const fn from_fields(format: FloatFormat, exponent: u32, fraction: u128) -> Self {
        let integer_bit = (matches!(format, FloatFormat::X87) && exponent != 0) as u128;
        let high = (exponent as u128) << format.exponent_shift();
        Self::from_bits(format, high | integer_bit << 63 | fraction)
    }

    #[inline]
    const fn biased_exponent(self) -> u32 {
        (self.to_bits() >> self.format.exponent_shift()) as u32 & self.format.top_exponent()
    }

    #[inline]
    const fn fraction(self) -> u128 {
        self.to_bits() & ((1 << self.format.fraction_bits()) - 1)
    }

    /// The bit before the binary point, which only the x87 stores.
    #[inline]
    const fn integer_bit(self) -> bool {
        match self.format {
            FloatFormat::X87 => self.words[0] >> 63 != 0,
            _ => self.biased_exponent() != 0,
        }
    }

    /// Positive zero.
    #[inline]
    pub const fn zero(format: FloatFormat) -> Self {
        Self::from_bits(format, 0)
    }

    /// One.
    pub const fn one(format: FloatFormat) -> Self {
        Self::from_fields(format, format.max_exponent() as u32, 0)
    }

    /// Positive infinity.
    pub const fn infinity(format: FloatFormat) -> Self {
        Self::from_fields(format, format.top_exponent(), 0)
    }

    /// The positive quiet NaN with no payload.
    pub const fn nan(format: FloatFormat) -> Self {
        Self::from_fields(format, format.top_exponent(), format.quiet_bit())
    }

    /// The greatest finite value.
    pub const fn largest(format: FloatFormat) -> Self {
        match format {
            FloatFormat::DoubleDouble => double_double::LARGEST,
            _ => Self::from_fields(format, format.top_exponent() - 1, 2 * format.quiet_bit() - 1),
        }
    }

    /// The least positive value, which is subnormal.
    pub const fn smallest(format: FloatFormat) -> Self {
        Self::from_bits(format, 1)
    }

    /// The least positive value that has the full precision.
    pub const fn smallest_normal(format: FloatFormat) -> Self {
        Self::from_fields(format, (format.min_exponent() + format.max_exponent()) as u32, 0)
    }

    /// Whether the sign bit is set, even on a zero or a NaN.
    #[inline]
    pub const fn is_negative(self) -> bool {
        self.to_bits() >> self.format.sign_shift() & 1 != 0
    }

    /// The one class that holds this value. The x87's invalid encodings count as NaNs.
    pub fn class(self) -> FloatClass {
        let (exponent, fraction) = (self.biased_exponent(), self.fraction());
        let is_top = exponent == self.format.top_exponent();
        let positive = match self.integer_bit() {
            true if !is_top => FloatClass::POS_NORMAL,
            true if fraction == 0 => FloatClass::POS_INF,
            false if exponent == 0 && fraction == 0 => FloatClass::POS_ZERO,
            false if exponent == 0 => FloatClass::POS_SUBNORMAL,
            _ if fraction & self.format.quiet_bit() != 0 => FloatClass::QNAN,
            _ => FloatClass::SNAN,
        };
        if self.is_negative() { positive.negated() } else { positive }
    }

    /// Whether this is a NaN.
    #[inline]
    pub fn is_nan(self) -> bool {
        FloatClass::NAN.contains(self.class())
    }

    /// Whether this is a signalling NaN.
    #[inline]
    pub fn is_signaling(self) -> bool {
        self.class() == FloatClass::SNAN
    }

    /// Whether this is either infinity.
    #[inline]
    pub fn is_infinite(self) -> bool {
        FloatClass::INF.contains(self.class())
    }

    /// Whether this is neither an infinity nor a NaN.
    #[inline]
    pub fn is_finite(self) -> bool {
        FloatClass::FINITE.contains(self.class())
    }

    /// Whether this is either zero.
    #[inline]
    pub fn is_zero(self) -> bool {
        FloatClass::ZERO.contains(self.class())
    }

    /// Whether this is a subnormal number.
    #[inline]
    pub fn is_subnormal(self) -> bool {
        FloatClass::SUBNORMAL.contains(self.class())
    }

    /// This value with the sign bit set if `negative`, and clear if not.
    #[inline]
    #[must_use]
    pub fn with_sign(self, negative: bool) -> Self {
        if self.is_negative() == negative { self } else { -self }
    }

    /// This value with the sign bit clear.
    #[inline]
    #[must_use]
    pub fn abs(self) -> Self {
        self.with_sign(false)
    }

    /// A NaN made quiet, with its sign and payload. Any other value is unchanged.
    #[must_use]
    pub fn quieted(self) -> Self {
        if !self.is_nan() {
            return self;
        }
        Self::from_bits(self.format, self.to_bits() | Self::nan(self.format).to_bits())
    }

    /// The numeric order, in which the zeros are equal. `None` if either is a NaN.
    pub fn compare(self, other: Self) -> Option<Ordering> {
        debug_assert_eq!(self.format, other.format, "operands differ in format");
        if self.is_nan() || other.is_nan() {
            return None;
        }
        if self.format == FloatFormat::DoubleDouble {
            let ([a, a_low], [b, b_low]) = (self.halves(), other.halves());
            return match a.compare(b)? {
                Ordering::Equal if a.is_finite() => a_low.compare(b_low),
                ordering => Some(ordering),
            };
        }
        let rank = |x: Self| {
            let exponent = x.biased_exponent().max(x.integer_bit().into());
            let rank = i128::from(exponent) << x.format.fraction_bits() | x.fraction() as i128;
            if x.is_negative() { -rank } else { rank }
        };
        Some(rank(self).cmp(&rank(other)))
    }
}

/// Flips the sign bit, as `fneg` does.
impl Neg for Float {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        let signs = 1 << self.format.sign_shift() | 1 << (self.format.width().bits() - 1);
        Self::from_bits(self.format, self.to_bits() ^ signs)
    }
}
