//! Shifts, bit counts and changes of width.

use dashu_int::Sign;
use dashu_int::ops::BitTest;
use irfold_ops::Signedness;

use super::{Int, Repr, View, Width, low_word, out_of_line, reading, sign_extend, slack};

impl Int {
    /// Whether bit `index` is set. Bits past the width are clear.
    #[inline]
    pub fn bit(&self, index: u32) -> bool {
        match self.view() {
            View::Word(_, word) => word.unbounded_shr(index) & 1 != 0,
            View::Wide(width, value) => {
                index < width.bits() && out_of_line(move || value.bit(index as usize))
            }
        }
    }

    /// This number with bit `index` set to `value`.
    #[inline]
    #[must_use]
    pub fn with_bit(&self, index: u32, value: bool) -> Self {
        let bit = Self::one_bit(self.width(), index);
        if value { self | bit } else { self & !bit }
    }

    /// Whether some bit is set in both.
    #[inline]
    pub(crate) fn intersects(&self, other: &Self) -> bool {
        match self.words(other) {
            Some((_, a, b)) => a & b != 0,
            None => {
                let (_, a, b) = self.bigs(other);
                out_of_line(move || !(a & b).is_zero())
            }
        }
    }

    /// Whether every set bit is set in `other` too.
    #[inline]
    pub(crate) fn is_subset_of(&self, other: &Self) -> bool {
        match self.words(other) {
            Some((_, a, b)) => a & !b == 0,
            None => {
                let (_, a, b) = self.bigs(other);
                out_of_line(move || (a & !b).is_zero())
            }
        }
    }

    /// Shifts left. A shift by the width or more gives zero.
    #[inline]
    #[must_use]
    pub fn shl(&self, amount: u32) -> Self {
        match self.view() {
            View::Word(width, word) => Self::word(width, word.unbounded_shl(amount)),
            View::Wide(width, _) if amount >= width.bits() => Self::zero(width),
            View::Wide(width, value) => Self::wide(width, move || value << amount as usize),
        }
    }

    /// Shifts right, filling with zeros. A shift by the width or more gives zero.
    #[inline]
    #[must_use]
    pub fn lshr(&self, amount: u32) -> Self {
        match self.view() {
            View::Word(width, word) => Self::word(width, word.unbounded_shr(amount)),
            View::Wide(width, value) => Self::wide(width, move || {
                reading(width, value, Signedness::Unsigned) >> amount as usize
            }),
        }
    }

    /// Shifts right, filling with the sign bit. A shift by the width or more leaves only that.
    #[inline]
    #[must_use]
    pub fn ashr(&self, amount: u32) -> Self {
        match self.view() {
            View::Word(width, word) => {
                Self::word(width, (sign_extend(width, word) >> amount.min(63)) as u64)
            }
            View::Wide(width, value) => Self::wide(width, move || value >> amount as usize),
        }
    }

    /// Rotates left by `amount` modulo the width.
    #[must_use]
    pub fn rotate_left(&self, amount: u32) -> Self {
        let bits = self.width().bits();
        self.shl(amount % bits) | self.lshr(bits - amount % bits)
    }

    /// Rotates right by `amount` modulo the width.
    #[must_use]
    pub fn rotate_right(&self, amount: u32) -> Self {
        let bits = self.width().bits();
        self.rotate_left(bits - amount % bits)
    }

    /// The number of clear bits above the highest set one.
    #[inline]
    pub fn leading_zeros(&self) -> u32 {
        match self.view() {
            View::Word(width, word) => word.leading_zeros() - slack(width),
            View::Wide(..) if self.is_negative() => 0,
            View::Wide(width, value) => out_of_line(move || width.bits() - value.bit_len() as u32),
        }
    }

    /// The number of set bits above the highest clear one.
    #[inline]
    pub fn leading_ones(&self) -> u32 {
        match self.view() {
            View::Word(width, word) => (word << slack(width)).leading_ones(),
            View::Wide(..) if !self.is_negative() => 0,
            View::Wide(width, value) => {
                out_of_line(move || width.bits() - (!value).bit_len() as u32)
            }
        }
    }

    /// The number of clear bits below the lowest set one.
    #[inline]
    pub fn trailing_zeros(&self) -> u32 {
        match self.view() {
            View::Word(width, word) => word.trailing_zeros().min(width.bits()),
            View::Wide(width, value) => out_of_line(move || {
                value.trailing_zeros().map_or(width.bits(), |count| count as u32)
            }),
        }
    }

    /// The number of set bits below the lowest clear one.
    #[inline]
    pub fn trailing_ones(&self) -> u32 {
        match self.view() {
            View::Word(_, word) => word.trailing_ones(),
            View::Wide(width, value) => out_of_line(move || {
                (!value).trailing_zeros().map_or(width.bits(), |count| count as u32)
            }),
        }
    }

    /// The number of set bits.
    #[inline]
    pub fn count_ones(&self) -> u32 {
        match self.view() {
            View::Word(_, word) => word.count_ones(),
            View::Wide(width, value) => out_of_line(move || match value.sign() {
                Sign::Negative => width.bits() - (!value).into_parts().1.count_ones() as u32,
                Sign::Positive => value.clone().into_parts().1.count_ones() as u32,
            }),
        }
    }

    /// The number of high bits that equal the sign bit, itself included.
    #[inline]
    pub fn sign_bits(&self) -> u32 {
        if self.is_negative() { self.leading_ones() } else { self.leading_zeros() }
    }

    /// The fewest bits that hold the unsigned value: none for zero.
    #[inline]
    pub fn active_bits(&self) -> u32 {
        self.width().bits() - self.leading_zeros()
    }

    /// The fewest bits that hold the signed value.
    #[inline]
    pub fn significant_bits(&self) -> u32 {
        self.width().bits() - self.sign_bits() + 1
    }

    /// Truncates or extends to `width`.
    #[inline]
    #[must_use]
    pub fn resize(&self, width: Width, signedness: Signedness) -> Self {
        match (self.view(), signedness) {
            (View::Word(_, word), Signedness::Unsigned) => Self::from_u64(width, word),
            (View::Word(old, word), Signedness::Signed) => {
                Self::from_i64(width, sign_extend(old, word))
            }
            (View::Wide(_, value), _) if width <= Width::I64 => {
                Self::word(width, out_of_line(move || low_word(value)))
            }
            (View::Wide(old, value), _) => {
                let signedness = if width <= old { Signedness::Signed } else { signedness };
                Self::wide(width, move || reading(old, value, signedness))
            }
        }
    }

    /// The low `width` bits. The same as [`Int::zext`], under the name that says the intent.
    #[inline]
    #[must_use]
    pub fn trunc(&self, width: Width) -> Self {
        self.resize(width, Signedness::Unsigned)
    }

    /// Extends to `width` with zeros, or truncates to it.
    #[inline]
    #[must_use]
    pub fn zext(&self, width: Width) -> Self {
        self.resize(width, Signedness::Unsigned)
    }

    /// Extends to `width` with the sign bit, or truncates to it.
    #[inline]
    #[must_use]
    pub fn sext(&self, width: Width) -> Self {
        self.resize(width, Signedness::Signed)
    }

    /// The `width` bits from bit `offset` up. Bits past this number's width are clear.
    #[inline]
    #[must_use]
    pub fn extract_bits(&self, offset: u32, width: Width) -> Self {
        self.lshr(offset).zext(width)
    }

    /// This number with `field` in place of the bits from `offset` up, as far as it fits.
    #[must_use]
    pub fn insert_bits(&self, offset: u32, field: &Self) -> Self {
        let place = Self::low_bits(self.width(), field.width().bits()).shl(offset);
        self & !place | field.zext(self.width()).shl(offset)
    }

    /// Reverses the bytes. A width that is not whole bytes is zero-extended for the swap.
    #[must_use]
    pub fn swap_bytes(&self) -> Self {
        match self.0 {
            Repr::Word(width, word) => Self::word(width, word.swap_bytes() >> (slack(width) & !7)),
            Repr::Wide(width, _) => Self::from_be_bytes(width, &self.to_le_bytes()),
        }
    }

    /// Reverses the bits.
    #[must_use]
    pub fn reverse_bits(&self) -> Self {
        match self.0 {
            Repr::Word(width, word) => Self::word(width, word.reverse_bits() >> slack(width)),
            Repr::Wide(width, _) => {
                let bytes: Vec<u8> = self.to_le_bytes().into_iter().map(u8::reverse_bits).collect();
                let padded = Width::of(width.bytes() * 8);
                Self::from_be_bytes(padded, &bytes)
                    .extract_bits(padded.bits() - width.bits(), width)
            }
        }
    }
}
