//! The ten classes of floating-point value.

crate::bit_set! {
    /// A set of floating-point classes, numbered as in `llvm.is.fpclass` and `nofpclass`.
    pub struct FloatClass(u16) {
        /// Signalling NaNs.
        SNAN = 1;
        /// Quiet NaNs.
        QNAN = 1 << 1;
        /// Negative infinity.
        NEG_INF = 1 << 2;
        /// Negative normal numbers.
        NEG_NORMAL = 1 << 3;
        /// Negative subnormal numbers.
        NEG_SUBNORMAL = 1 << 4;
        /// Negative zero.
        NEG_ZERO = 1 << 5;
        /// Positive zero.
        POS_ZERO = 1 << 6;
        /// Positive subnormal numbers.
        POS_SUBNORMAL = 1 << 7;
        /// Positive normal numbers.
        POS_NORMAL = 1 << 8;
        /// Positive infinity.
        POS_INF = 1 << 9;
        /// Any NaN.
        NAN = 0x003;
        /// Either infinity.
        INF = 0x204;
        /// Normal numbers of either sign.
        NORMAL = 0x108;
        /// Subnormal numbers of either sign.
        SUBNORMAL = 0x090;
        /// Either zero.
        ZERO = 0x060;
        /// All but infinities and NaNs.
        FINITE = 0x1f8;
        /// Negative infinity to negative zero.
        NEGATIVE = 0x03c;
        /// Positive zero to positive infinity.
        POSITIVE = 0x3c0;
        /// Every value.
        ALL = 0x3ff;
    }
}

impl FloatClass {
    /// The set that `llvm.is.fpclass` means by `mask`. Bits past the tenth are dropped.
    #[inline]
    pub const fn from_mask(mask: u16) -> Self {
        Self(mask & Self::ALL.0)
    }

    /// The mask that `llvm.is.fpclass` uses for this set.
    #[inline]
    pub const fn mask(self) -> u16 {
        self.0
    }

    /// The classes not in this set.
    #[inline]
    #[must_use]
    pub const fn complement(self) -> Self {
        Self::ALL.without(self)
    }

    /// The classes of the negations of this set's values.
    #[inline]
    #[must_use]
    pub const fn negated(self) -> Self {
        let numbers = ((self.0 >> 2) as u8).reverse_bits() as u16;
        Self(self.0 & Self::NAN.0 | numbers << 2)
    }

    /// The set that `nofpclass` spells `keyword`.
    pub fn from_keyword(keyword: &str) -> Option<Self> {
        Some(match keyword {
            "all" => Self::ALL,
            "nan" => Self::NAN,
            "snan" => Self::SNAN,
            "qnan" => Self::QNAN,
            "inf" => Self::INF,
            "ninf" => Self::NEG_INF,
            "pinf" => Self::POS_INF,
            "norm" => Self::NORMAL,
            "nnorm" => Self::NEG_NORMAL,
            "pnorm" => Self::POS_NORMAL,
            "sub" => Self::SUBNORMAL,
            "nsub" => Self::NEG_SUBNORMAL,
            "psub" => Self::POS_SUBNORMAL,
            "zero" => Self::ZERO,
            "nzero" => Self::NEG_ZERO,
            "pzero" => Self::POS_ZERO,
            _ => return None,
        })
    }
}
