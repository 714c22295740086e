//! The width of an integer.

use std::fmt;
use std::num::NonZeroU32;

/// A number of bits that an LLVM integer type can have: 1 to 2<sup>23</sup>.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Width(NonZeroU32);

impl Width {
    /// The width of `i1`.
    pub const BOOL: Self = Self::of(1);
    /// The width of `i8`.
    pub const I8: Self = Self::of(8);
    /// The width of `i16`.
    pub const I16: Self = Self::of(16);
    /// The width of `i32`.
    pub const I32: Self = Self::of(32);
    /// The width of `i64`.
    pub const I64: Self = Self::of(64);
    /// The width of `i128`.
    pub const I128: Self = Self::of(128);
    /// The greatest width.
    pub const MAX: Self = Self::of(1 << 23);

    /// The width of `bits` bits, or `None` if no integer type has it.
    #[inline]
    pub const fn new(bits: u32) -> Option<Self> {
        match NonZeroU32::new(bits) {
            Some(bits) if bits.get() <= 1 << 23 => Some(Self(bits)),
            _ => None,
        }
    }

    /// A width that is known to be valid.
    #[inline]
    pub(crate) const fn of(bits: u32) -> Self {
        Self::new(bits).expect("a valid width")
    }

    /// The number of bits.
    #[inline]
    pub const fn bits(self) -> u32 {
        self.0.get()
    }

    /// The number of bytes that hold this many bits.
    #[inline]
    pub const fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }
}

impl fmt::Display for Width {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
