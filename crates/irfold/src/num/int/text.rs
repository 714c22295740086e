//! Integers as text.

use std::fmt;

use dashu_int::{IBig, UBig};

use super::{Int, Repr, Width, sign_extend};

impl Int {
    /// Reads digits in `radix`, after an optional `-`, modulo 2<sup>width</sup> as LLVM does.
    ///
    /// Returns `None` for any other text, or a radix outside 2 to 36.
    pub fn parse(width: Width, text: &str, radix: u32) -> Option<Self> {
        let digits = text.strip_prefix('-').unwrap_or(text);
        let is_digit = |byte: u8| char::from(byte).is_digit(radix);
        if !(2..=36).contains(&radix) || digits.is_empty() || !digits.bytes().all(is_digit) {
            return None;
        }
        let magnitude = if width <= Width::I64 {
            let push =
                |word: u64, digit: u32| word.wrapping_mul(radix.into()).wrapping_add(digit.into());
            let values = digits.bytes().filter_map(|byte| char::from(byte).to_digit(radix));
            Self::word(width, values.fold(0, push))
        } else {
            // In an even radix, a digit this far up is a multiple of the modulus.
            let reach = if radix.is_multiple_of(2) { width.bits() as usize } else { usize::MAX };
            let digits = &digits[digits.len().saturating_sub(reach)..];
            Self::from_big(width, IBig::from(UBig::from_str_radix(digits, radix).ok()?))
        };
        Some(if digits.len() < text.len() { -magnitude } else { magnitude })
    }

    /// The unsigned value, to be shown in decimal.
    pub fn display_unsigned(&self) -> impl fmt::Display + use<> {
        self.unsigned_big()
    }
}

/// The signed value in decimal, as IR spells integers.
impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            &Repr::Word(width, word) => sign_extend(width, word).fmt(f),
            Repr::Wide(_, value) => value.fmt(f),
        }
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "i{} {self}", self.width())
    }
}

macro_rules! format_bits {
    ($($trait:ident)*) => {$(
        impl fmt::$trait for Int {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::$trait::fmt(&self.unsigned_big(), f)
            }
        }
    )*};
}

format_bits!(Binary LowerHex UpperHex);
