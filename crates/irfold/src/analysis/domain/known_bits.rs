//! Bits that are the same in every value of a set.

use std::fmt::{self, Write};

use irfold_ops::Signedness::{self, Signed, Unsigned};

use crate::num::{Int, Width};

/// The bits of an integer that are known to be zero or one, like LLVM's `KnownBits`.
///
/// It stands for the set of values that have those bits. If a bit is known to be both, the set is
/// empty. The operands of an operation must have one width. Arithmetic wraps.
///
/// ```
/// use irfold::{Int, KnownBits, Width};
///
/// let byte = |value| KnownBits::constant(Int::from_u64(Width::I8, value));
/// let aligned = KnownBits::unknown(Width::I8).and(&byte(0b0011_1000));
/// assert_eq!(aligned.add(&byte(5)).to_string(), "00???101");
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct KnownBits {
    zeros: Int,
    ones: Int,
}

impl KnownBits {
    /// Every value of the width.
    #[inline]
    pub fn unknown(width: Width) -> Self {
        Self::from_masks(Int::zero(width), Int::zero(width))
    }

    /// Just `value`.
    #[inline]
    pub fn constant(value: Int) -> Self {
        Self::from_masks(!&value, value)
    }

    /// The values that have the bits of `zeros` clear and those of `ones` set.
    #[inline]
    pub fn from_masks(zeros: Int, ones: Int) -> Self {
        debug_assert_eq!(zeros.width(), ones.width(), "masks differ in width");
        Self { zeros, ones }
    }

    /// The multiples of 2<sup>count</sup>.
    #[inline]
    pub(crate) fn low_zeros(width: Width, count: u32) -> Self {
        Self::from_masks(Int::low_bits(width, count), Int::zero(width))
    }

    /// The width of the values.
    #[inline]
    pub fn width(&self) -> Width {
        self.zeros.width()
    }

    /// The mask of the bits known to be zero.
    #[inline]
    pub fn zeros(&self) -> &Int {
        &self.zeros
    }

    /// The mask of the bits known to be one.
    #[inline]
    pub fn ones(&self) -> &Int {
        &self.ones
    }

    /// The mask of the bits known to be either.
    #[inline]
    pub(crate) fn known(&self) -> Int {
        &self.zeros | &self.ones
    }

    /// Whether no bit is known.
    #[inline]
    pub fn is_unknown(&self) -> bool {
        self.zeros.is_zero() && self.ones.is_zero()
    }

    /// Whether no value fits, because some bit is known to be both zero and one.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.zeros.intersects(&self.ones)
    }

    /// The value, if exactly one fits.
    #[inline]
    pub fn as_constant(&self) -> Option<&Int> {
        (&self.zeros ^ &self.ones).is_all_ones().then_some(&self.ones)
    }

    /// Whether `value` fits.
    #[inline]
    pub fn contains(&self, value: &Int) -> bool {
        !value.intersects(&self.zeros) && self.ones.is_subset_of(value)
    }

    /// The least value that fits, if any does.
    pub fn min(&self, signedness: Signedness) -> Option<Int> {
        (!self.is_empty()).then(|| self.round_up(&Int::min_value(self.width(), signedness)))
    }

    /// The greatest value that fits, if any does.
    pub fn max(&self, signedness: Signedness) -> Option<Int> {
        (!self.is_empty()).then(|| self.round_down(&Int::max_value(self.width(), signedness)))
    }

    /// The fewest trailing zeros that a value has.
    #[inline]
    pub(crate) fn min_trailing_zeros(&self) -> u32 {
        self.zeros.trailing_ones()
    }

    /// The first value that fits, counting up from `from` and wrapping around.
    #[inline]
    pub(super) fn round_up(&self, from: &Int) -> Int {
        if self.contains(from) { from.clone() } else { self.next_above(from) }
    }

    /// As [`Self::round_up`], from a value that does not fit.
    fn next_above(&self, from: &Int) -> Int {
        let wrong = from & &self.zeros | !from & &self.ones;
        // Set the lowest bit that can rise and is no lower than any wrong one; minimise the rest.
        let can_rise = !(from | &self.zeros | Int::low_bits(self.width(), wrong.active_bits() - 1));
        let rise = -&can_rise & can_rise;
        from & -&rise | rise | &self.ones
    }

    /// The first value that fits, counting down from `from` and wrapping around.
    #[inline]
    pub(super) fn round_down(&self, from: &Int) -> Int {
        if self.contains(from) { from.clone() } else { !self.not().next_above(&!from) }
    }

    /// What is known if both hold.
    #[inline]
    #[must_use]
    pub fn meet(&self, other: &Self) -> Self {
        Self::from_masks(&self.zeros | &other.zeros, &self.ones | &other.ones)
    }

    /// What is known if either holds.
    #[inline]
    #[must_use]
    pub fn join(&self, other: &Self) -> Self {
        Self::from_masks(&self.zeros & &other.zeros, &self.ones & &other.ones)
    }

    /// Forgets the bits outside `mask`.
    #[inline]
    pub(crate) fn only(&self, mask: &Int) -> Self {
        self.moved(|bits| bits & mask)
    }

    /// Applies a function that moves bits about. A bit that it clears becomes unknown.
    #[inline]
    pub(crate) fn moved(&self, mut movement: impl FnMut(&Int) -> Int) -> Self {
        Self::from_masks(movement(&self.zeros), movement(&self.ones))
    }

    /// The bits after truncation or extension to `width`.
    #[inline]
    #[must_use]
    pub fn resize(&self, width: Width, signedness: Signedness) -> Self {
        let zeros = match signedness {
            Unsigned => !(!&self.zeros).zext(width),
            Signed => self.zeros.sext(width),
        };
        Self::from_masks(zeros, self.ones.resize(width, signedness))
    }

    /// The bits of the complement.
    #[inline]
    #[must_use]
    pub fn not(&self) -> Self {
        Self::from_masks(self.ones.clone(), self.zeros.clone())
    }

    /// The bits of `self & other`.
    #[inline]
    #[must_use]
    pub fn and(&self, other: &Self) -> Self {
        Self::from_masks(&self.zeros | &other.zeros, &self.ones & &other.ones)
    }

    /// The bits of `self | other`.
    #[inline]
    #[must_use]
    pub fn or(&self, other: &Self) -> Self {
        Self::from_masks(&self.zeros & &other.zeros, &self.ones | &other.ones)
    }

    /// The bits of `self ^ other`.
    #[inline]
    #[must_use]
    pub fn xor(&self, other: &Self) -> Self {
        Self::constant(&self.ones ^ &other.ones).only(&(self.known() & other.known()))
    }

    /// The bits of `self + other`.
    #[inline]
    #[must_use]
    pub fn add(&self, other: &Self) -> Self {
        let (least, greatest) = (&self.ones + &other.ones, !&self.zeros + !&other.zeros);
        self.between_carries(other, least, &greatest)
    }

    /// The bits of `self - other`.
    #[inline]
    #[must_use]
    pub fn sub(&self, other: &Self) -> Self {
        let (least, greatest) = (&self.ones - !&other.zeros, !&self.zeros - &other.ones);
        self.between_carries(other, least, &greatest)
    }

    /// Carries are monotone in the operands' bits, so one that is the same in the two extreme
    /// results is the same in all.
    #[inline]
    fn between_carries(&self, other: &Self, least: Int, greatest: &Int) -> Self {
        let known = self.known() & other.known() & !(&least ^ greatest);
        Self::constant(least).only(&known)
    }

    /// The bits of `self * other`: the low ones, and the leading zeros.
    #[must_use]
    pub fn mul(&self, other: &Self) -> Self {
        let mut product = self.low_product(other);
        if let Some(greatest) = (!&self.zeros).checked_mul(&!&other.zeros, Unsigned) {
            product.zeros |= Int::high_bits(self.width(), greatest.leading_zeros());
        }
        product
    }

    /// The low bits of a product, which depend on the operands' low bits alone.
    #[inline]
    pub(super) fn low_product(&self, other: &Self) -> Self {
        let reach = |a: &Self, b: &Self| a.known().trailing_ones() + b.min_trailing_zeros();
        let known = Int::low_bits(self.width(), reach(self, other).min(reach(other, self)));
        Self::constant(&self.ones * &other.ones).only(&known)
    }

    /// The bits after [`Int::shl`].
    #[inline]
    #[must_use]
    pub fn shl(&self, amount: u32) -> Self {
        Self::from_masks(!(!&self.zeros).shl(amount), self.ones.shl(amount))
    }

    /// The bits after [`Int::lshr`].
    #[inline]
    #[must_use]
    pub fn lshr(&self, amount: u32) -> Self {
        Self::from_masks(!(!&self.zeros).lshr(amount), self.ones.lshr(amount))
    }

    /// The bits after [`Int::ashr`].
    #[inline]
    #[must_use]
    pub fn ashr(&self, amount: u32) -> Self {
        self.moved(|bits| bits.ashr(amount))
    }
}

/// Writes the bits from the highest down: `0`, `1`, `?` for unknown and `!` for a conflict.
impl fmt::Display for KnownBits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..self.width().bits()).rev().try_for_each(|index| {
            f.write_char(match (self.zeros.bit(index), self.ones.bit(index)) {
                (true, false) => '0',
                (false, true) => '1',
                (false, false) => '?',
                (true, true) => '!',
            })
        })
    }
}

impl fmt::Debug for KnownBits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "KnownBits({self})")
    }
}
