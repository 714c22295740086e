//! The seven floating-point formats.

use crate::num::Width;

/// The format of a floating-point type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FloatFormat {
    /// `half`: IEEE binary16.
    Half,
    /// `bfloat`: the high half of a `float`.
    BFloat,
    /// `float`: IEEE binary32.
    Single,
    /// `double`: IEEE binary64.
    Double,
    /// `x86_fp80`: the x87's extended format, with an explicit integer bit.
    X87,
    /// `fp128`: IEEE binary128.
    Quad,
    /// `ppc_fp128`: the sum of two doubles. The greater is in the low 64 bits.
    DoubleDouble,
}

impl FloatFormat {
    /// Every format.
    pub const ALL: &[Self] = &[
        Self::Half,
        Self::BFloat,
        Self::Single,
        Self::Double,
        Self::X87,
        Self::Quad,
        Self::DoubleDouble,
    ];

    /// The type's keyword in IR.
    pub const fn name(self) -> &'static str {
        ["half", "bfloat", "float", "double", "x86_fp80", "fp128", "ppc_fp128"][self as usize]
    }

    /// The number of bits in a value.
    #[inline]
    pub const fn width(self) -> Width {
        Width::of([16, 16, 32, 64, 80, 128, 128][self as usize])
    }

    /// The number of significant bits in a normal number, the leading one included.
    #[inline]
    pub const fn precision(self) -> u32 {
        [11, 8, 24, 53, 64, 113, 106][self as usize]
    }

    /// The exponent of the greatest power of two in the format.
    #[inline]
    pub const fn max_exponent(self) -> i32 {
        [15, 127, 127, 1023, 16383, 16383, 1023][self as usize]
    }

    /// The exponent of the least power of two that has the full precision.
    #[inline]
    pub const fn min_exponent(self) -> i32 {
        [-14, -126, -126, -1022, -16382, -16382, -969][self as usize]
    }

    // The fields of a `ppc_fp128` are those of its greater half.

    /// The number of stored bits after the binary point.
    #[inline]
    pub(super) const fn fraction_bits(self) -> u32 {
        [10, 7, 23, 52, 63, 112, 52][self as usize]
    }

    #[inline]
    pub(super) const fn exponent_shift(self) -> u32 {
        [10, 7, 23, 52, 64, 112, 52][self as usize]
    }

    #[inline]
    pub(super) const fn sign_shift(self) -> u32 {
        [15, 15, 31, 63, 79, 127, 63][self as usize]
    }

    /// The exponent field of infinities and NaNs.
    #[inline]
    pub(super) const fn top_exponent(self) -> u32 {
        2 * self.max_exponent() as u32 + 1
    }

    #[inline]
    pub(super) const fn quiet_bit(self) -> u128 {
        1 << (self.fraction_bits() - 1)
    }
}
