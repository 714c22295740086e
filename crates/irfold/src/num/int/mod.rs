//! Fixed-width integers: their representation, constructors and conversions.

mod arithmetic;
mod bits;
mod carryless;
#[cfg(test)]
mod tests;
mod text;

use std::cmp::Ordering;
use std::sync::Arc;

use dashu_int::ops::BitTest;
use dashu_int::{IBig, Sign, UBig};
use irfold_ops::{IntPredicate, Signedness};

use super::Width;

/// A two's-complement integer of a fixed width, like LLVM's `APInt`.
///
/// It has no sign of its own: an operation that depends on one takes a [`Signedness`]. The
/// operators `+ - * & | ^ !` and unary `-` wrap. Cloning is cheap at any width.
///
/// The operands of an operation must have one width. Debug builds panic if they do not.
///
/// ```
/// use irfold::{Int, Signedness, Width};
///
/// let (max, one) = (Int::signed_max(Width::I8), Int::one(Width::I8));
/// assert_eq!((&max + &one).to_i64(), Some(-128));
/// assert_eq!(max.checked_add(&one, Signedness::Signed), None);
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Int(Repr);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    /// Up to 64 bits, zero-extended.
    Word(Width, u64),
    /// The signed value, so that small negative numbers are small at any width.
    Wide(Width, Arc<IBig>),
}

/// A [`Repr`] that borrows nothing of the [`Int`] itself.
enum View<'a> {
    Word(Width, u64),
    Wide(Width, &'a IBig),
}

const _: () = assert!(size_of::<Option<Int>>() <= 16);

/// The unused high bits of a word that holds `width` bits.
#[inline]
const fn slack(width: Width) -> u32 {
    64u32.wrapping_sub(width.bits()) & 63
}

#[inline]
const fn mask(width: Width) -> u64 {
    u64::MAX >> slack(width)
}

#[inline]
const fn sign_extend(width: Width, word: u64) -> i64 {
    ((word << slack(width)) as i64) >> slack(width)
}

/// Keeps the code for wide integers out of the caller's fast path. `compute` must neither borrow
/// nor give an [`Int`]: one whose address is taken, even here, cannot live in registers.
#[cold]
#[inline(never)]
fn out_of_line<T>(compute: impl FnOnce() -> T) -> T {
    compute()
}

/// Whether `value` is a signed number of `bits` bits.
fn fits_signed(value: &IBig, bits: u32) -> bool {
    let bits = bits as usize;
    match value.sign() {
        Sign::Positive => value.bit_len() < bits,
        Sign::Negative => value.bit_len() < bits || (!value).bit_len() < bits,
    }
}

/// `value` modulo 2<sup>width</sup>, as a signed number.
fn wrapped(width: Width, value: IBig) -> IBig {
    if fits_signed(&value, width.bits()) {
        return value;
    }
    let bits = width.bits() as usize;
    let low = value & IBig::from(UBig::ones(bits));
    if low.bit(bits - 1) { low - (IBig::ONE << bits) } else { low }
}

/// The number that the bits of the signed `value` denote.
fn reading(width: Width, value: &IBig, signedness: Signedness) -> IBig {
    match (signedness, value.sign()) {
        (Signedness::Unsigned, Sign::Negative) => value + (IBig::ONE << width.bits() as usize),
        _ => value.clone(),
    }
}

fn low_word(value: &IBig) -> u64 {
    u64::try_from(value & IBig::from(u64::MAX)).unwrap_or(0)
}

impl Int {
    #[inline]
    const fn word(width: Width, word: u64) -> Self {
        Self(Repr::Word(width, word & mask(width)))
    }

    #[inline]
    fn view(&self) -> View<'_> {
        match &self.0 {
            &Repr::Word(width, word) => View::Word(width, word),
            Repr::Wide(width, value) => View::Wide(*width, value),
        }
    }

    /// The width and bits of both operands, if they are words.
    #[inline]
    fn words(&self, other: &Self) -> Option<(Width, u64, u64)> {
        debug_assert_eq!(self.width(), other.width(), "operands differ in width");
        match (&self.0, &other.0) {
            (&Repr::Word(width, a), &Repr::Word(_, b)) => Some((width, a, b)),
            _ => None,
        }
    }

    /// The width and signed values of both operands, if they are not words.
    ///
    /// Their widths must agree, as [`Self::words`] asserts. A panic here would make them escape.
    #[inline]
    fn bigs<'a>(&'a self, other: &'a Self) -> (Width, &'a IBig, &'a IBig) {
        static ZERO: IBig = IBig::ZERO;
        match (&self.0, &other.0) {
            (Repr::Wide(width, a), Repr::Wide(_, b)) => (*width, a, b),
            _ => (self.width().max(other.width()), &ZERO, &ZERO),
        }
    }

    /// What `compute` gives, modulo 2<sup>width</sup>, for a `width` above 64.
    #[inline]
    fn wide(width: Width, compute: impl FnOnce() -> IBig) -> Self {
        Self(Repr::Wide(width, out_of_line(move || Arc::new(wrapped(width, compute())))))
    }

    /// `value` modulo 2<sup>width</sup>.
    pub(crate) fn from_big(width: Width, value: IBig) -> Self {
        if width <= Width::I64 {
            Self::word(width, low_word(&value))
        } else {
            Self::wide(width, || value)
        }
    }

    /// The number that the bits denote.
    pub(crate) fn to_big(&self, signedness: Signedness) -> IBig {
        match (&self.0, signedness) {
            (&Repr::Word(_, word), Signedness::Unsigned) => word.into(),
            (&Repr::Word(width, word), Signedness::Signed) => sign_extend(width, word).into(),
            (Repr::Wide(width, value), _) => reading(*width, value, signedness),
        }
    }

    fn unsigned_big(&self) -> UBig {
        self.to_big(Signedness::Unsigned).into_parts().1
    }

    /// The low `width` bits of `value`, zero-extended.
    #[inline]
    pub fn from_u64(width: Width, value: u64) -> Self {
        if width <= Width::I64 {
            Self::word(width, value)
        } else {
            Self::wide(width, move || value.into())
        }
    }

    /// The low `width` bits of `value`, sign-extended.
    #[inline]
    pub fn from_i64(width: Width, value: i64) -> Self {
        if width <= Width::I64 {
            Self::word(width, value as u64)
        } else {
            Self::wide(width, move || value.into())
        }
    }

    /// The low `width` bits of `value`, zero-extended.
    #[inline]
    pub fn from_u128(width: Width, value: u128) -> Self {
        if width <= Width::I64 {
            Self::word(width, value as u64)
        } else {
            Self::wide(width, move || value.into())
        }
    }

    /// The low `width` bits of `value`, sign-extended.
    #[inline]
    pub fn from_i128(width: Width, value: i128) -> Self {
        if width <= Width::I64 {
            Self::word(width, value as u64)
        } else {
            Self::wide(width, move || value.into())
        }
    }

    /// An `i1`.
    #[inline]
    pub const fn from_bool(value: bool) -> Self {
        Self::word(Width::BOOL, value as u64)
    }

    /// The low `width` bits of `bytes`, least significant byte first, zero-extended.
    pub fn from_le_bytes(width: Width, bytes: &[u8]) -> Self {
        if width <= Width::I64 {
            let word = bytes.iter().take(8).rfold(0, |word, &byte| word << 8 | u64::from(byte));
            Self::word(width, word)
        } else {
            Self::from_big(width, UBig::from_le_bytes(bytes).into())
        }
    }

    /// The low `width` bits of `bytes`, most significant byte first, zero-extended.
    pub fn from_be_bytes(width: Width, bytes: &[u8]) -> Self {
        if width <= Width::I64 {
            Self::word(width, bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)))
        } else {
            Self::from_big(width, UBig::from_be_bytes(bytes).into())
        }
    }

    /// Zero.
    #[inline]
    pub fn zero(width: Width) -> Self {
        Self::from_u64(width, 0)
    }

    /// One.
    #[inline]
    pub fn one(width: Width) -> Self {
        Self::from_u64(width, 1)
    }

    /// Every bit set: -1, or the greatest unsigned value.
    #[inline]
    pub fn all_ones(width: Width) -> Self {
        Self::from_i64(width, -1)
    }

    /// The least signed value: the sign bit alone.
    #[inline]
    pub fn signed_min(width: Width) -> Self {
        Self::one_bit(width, width.bits() - 1)
    }

    /// The greatest signed value: all but the sign bit.
    #[inline]
    pub fn signed_max(width: Width) -> Self {
        Self::low_bits(width, width.bits() - 1)
    }

    /// The least value.
    #[inline]
    pub fn min_value(width: Width, signedness: Signedness) -> Self {
        match signedness {
            Signedness::Unsigned => Self::zero(width),
            Signedness::Signed => Self::signed_min(width),
        }
    }

    /// The greatest value.
    #[inline]
    pub fn max_value(width: Width, signedness: Signedness) -> Self {
        match signedness {
            Signedness::Unsigned => Self::all_ones(width),
            Signedness::Signed => Self::signed_max(width),
        }
    }

    /// The lowest `count` bits set, or all if there are no more.
    #[inline]
    pub fn low_bits(width: Width, count: u32) -> Self {
        if width <= Width::I64 {
            Self::word(width, !u64::MAX.unbounded_shl(count))
        } else if count >= width.bits() {
            Self::all_ones(width)
        } else {
            Self::wide(width, move || UBig::ones(count as usize).into())
        }
    }

    /// The highest `count` bits set, or all if there are no more.
    #[inline]
    pub fn high_bits(width: Width, count: u32) -> Self {
        Self::all_ones(width).shl(width.bits().saturating_sub(count))
    }

    /// Bit `index` alone, or zero if there is no such bit.
    #[inline]
    pub fn one_bit(width: Width, index: u32) -> Self {
        Self::one(width).shl(index)
    }

    /// The number of bits.
    #[inline]
    pub const fn width(&self) -> Width {
        match self.0 {
            Repr::Word(width, _) | Repr::Wide(width, _) => width,
        }
    }

    /// The unsigned value, if it fits.
    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        match self.view() {
            View::Word(_, word) => Some(word),
            View::Wide(_, value) => out_of_line(move || u64::try_from(value).ok()),
        }
    }

    /// The signed value, if it fits.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match self.view() {
            View::Word(width, word) => Some(sign_extend(width, word)),
            View::Wide(_, value) => out_of_line(move || i64::try_from(value).ok()),
        }
    }

    /// The unsigned value, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        match self.0 {
            Repr::Word(_, word) => Some(word.into()),
            Repr::Wide(..) if self.active_bits() > 128 => None,
            Repr::Wide(..) => u128::try_from(self.unsigned_big()).ok(),
        }
    }

    /// The signed value, if it fits.
    pub fn to_i128(&self) -> Option<i128> {
        match &self.0 {
            &Repr::Word(width, word) => Some(sign_extend(width, word).into()),
            Repr::Wide(_, value) => i128::try_from(&**value).ok(),
        }
    }

    /// The low 64 bits, zero-extended.
    #[inline]
    pub(crate) fn low_u64(&self) -> u64 {
        match self.view() {
            View::Word(_, word) => word,
            View::Wide(_, value) => out_of_line(move || low_word(value)),
        }
    }

    /// The unsigned value, or `limit` if that is less. For shift amounts and indices.
    #[inline]
    pub(crate) fn limited(&self, limit: u32) -> u32 {
        self.to_u64().map_or(limit, |value| value.min(limit.into()) as u32)
    }

    /// The [`Width::bytes`] bytes of the unsigned value, least significant first.
    pub fn to_le_bytes(&self) -> Vec<u8> {
        let mut bytes = match self.0 {
            Repr::Word(_, word) => word.to_le_bytes().to_vec(),
            Repr::Wide(..) => self.unsigned_big().to_le_bytes().into_vec(),
        };
        bytes.resize(self.width().bytes() as usize, 0);
        bytes
    }

    /// The [`Width::bytes`] bytes of the unsigned value, most significant first.
    pub fn to_be_bytes(&self) -> Vec<u8> {
        let mut bytes = self.to_le_bytes();
        bytes.reverse();
        bytes
    }

    /// Whether no bit is set.
    #[inline]
    pub fn is_zero(&self) -> bool {
        match self.view() {
            View::Word(_, word) => word == 0,
            View::Wide(_, value) => value.is_zero(),
        }
    }

    /// Whether only the lowest bit is set.
    #[inline]
    pub fn is_one(&self) -> bool {
        match self.view() {
            View::Word(_, word) => word == 1,
            View::Wide(_, value) => value.is_one(),
        }
    }

    /// Whether every bit is set.
    #[inline]
    pub fn is_all_ones(&self) -> bool {
        match self.view() {
            View::Word(width, word) => word == mask(width),
            View::Wide(_, value) => out_of_line(move || *value == IBig::NEG_ONE),
        }
    }

    /// Whether the sign bit is set.
    #[inline]
    pub fn is_negative(&self) -> bool {
        match self.view() {
            View::Word(width, word) => sign_extend(width, word) < 0,
            View::Wide(_, value) => value.sign() == Sign::Negative,
        }
    }

    /// Whether exactly one bit is set.
    #[inline]
    pub fn is_power_of_two(&self) -> bool {
        match self.view() {
            View::Word(_, word) => word.is_power_of_two(),
            View::Wide(..) => self.count_ones() == 1,
        }
    }

    /// Whether this is [`Int::signed_min`].
    #[inline]
    pub fn is_signed_min(&self) -> bool {
        self.trailing_zeros() == self.width().bits() - 1
    }

    /// Whether this is [`Int::signed_max`].
    #[inline]
    pub fn is_signed_max(&self) -> bool {
        self.trailing_ones() == self.width().bits() - 1
    }

    /// How this number compares with `other`.
    #[inline]
    pub fn compare(&self, other: &Self, signedness: Signedness) -> Ordering {
        match (self.words(other), signedness) {
            (Some((_, a, b)), Signedness::Unsigned) => a.cmp(&b),
            (Some((width, a, b)), Signedness::Signed) => {
                sign_extend(width, a).cmp(&sign_extend(width, b))
            }
            (None, _) => {
                let (_, a, b) = self.bigs(other);
                out_of_line(move || {
                    let in_order = signedness == Signedness::Signed || a.sign() == b.sign();
                    if in_order { a.cmp(b) } else { b.cmp(a) }
                })
            }
        }
    }

    /// The result of `icmp predicate self, other`.
    #[inline]
    pub fn holds(&self, predicate: IntPredicate, other: &Self) -> bool {
        predicate.holds(self.compare(other, predicate.signedness().unwrap_or(Signedness::Unsigned)))
    }

    /// The lesser of the two.
    #[inline]
    #[must_use]
    pub fn min(&self, other: &Self, signedness: Signedness) -> Self {
        if self.compare(other, signedness).is_le() { self.clone() } else { other.clone() }
    }

    /// The greater of the two.
    #[inline]
    #[must_use]
    pub fn max(&self, other: &Self, signedness: Signedness) -> Self {
        if self.compare(other, signedness).is_ge() { self.clone() } else { other.clone() }
    }
}
