//! Floating-point numbers: their encoding and classification.

mod format;

use irfold_ops::FloatClass;

pub use format::FloatFormat;

/// A floating-point value in any [`FloatFormat`], like LLVM's `APFloat`.
///
/// Equality and hashing are on the bits: a NaN equals itself, and the two zeros differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

    /// Positive zero.
    #[inline]
    pub const fn zero(format: FloatFormat) -> Self {
        Self::from_bits(format, 0)
    }

    /// Whether the sign bit is set, even on a zero or a NaN.
    #[inline]
    pub const fn is_negative(self) -> bool {
        let sign = match self.format {
            FloatFormat::DoubleDouble => 63,
            format => format.width().bits() - 1,
        };
        self.to_bits() >> sign & 1 != 0
    }

    /// The one class that holds this value.
    pub fn class(self) -> FloatClass {
        let format = self.format;
        let fraction = self.to_bits() & ((1 << format.fraction_bits()) - 1);
        let top = 2 * format.max_exponent() as u128 + 1;
        let exponent = self.to_bits() >> format.fraction_bits() & top;
        let quiet_bit = format.fraction_bits() - 1 - u32::from(format == FloatFormat::X87);
        let positive = match (exponent, fraction) {
            (0, 0) => FloatClass::POS_ZERO,
            (0, _) => FloatClass::POS_SUBNORMAL,
            _ if exponent < top => FloatClass::POS_NORMAL,
            _ if fraction & ((2 << quiet_bit) - 1) == 0 => FloatClass::POS_INF,
            _ if fraction >> quiet_bit & 1 != 0 => FloatClass::QNAN,
            _ => FloatClass::SNAN,
        };
        if self.is_negative() { positive.negated() } else { positive }
    }
}
