//! Wrapping, checked and saturating arithmetic.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Sub};
use std::ops::{AddAssign, BitAndAssign, BitOrAssign, BitXorAssign, MulAssign, SubAssign};
use std::sync::Arc;

use dashu_int::IBig;
use irfold_ops::Signedness::{self, Signed, Unsigned};

use super::{Int, Repr, View, fits_signed, mask, out_of_line, reading, sign_extend, wrapped};

/// Implements an operator for every mix of values and references.
macro_rules! operator {
    ($trait:ident $method:ident, $assign_trait:ident $assign:ident, $on_words:expr) => {
        impl $trait<&Int> for &Int {
            type Output = Int;
            #[inline]
            fn $method(self, other: &Int) -> Int {
                match self.words(other) {
                    Some((width, a, b)) => Int::word(width, $on_words(a, b)),
                    None => {
                        let (width, a, b) = self.bigs(other);
                        Int::wide(width, move || a.$method(b))
                    }
                }
            }
        }

        impl $trait<Int> for &Int {
            type Output = Int;
            #[inline]
            fn $method(self, other: Int) -> Int {
                self.$method(&other)
            }
        }

        impl $trait<&Int> for Int {
            type Output = Int;
            #[inline]
            fn $method(self, other: &Int) -> Int {
                (&self).$method(other)
            }
        }

        impl $trait for Int {
            type Output = Int;
            #[inline]
            fn $method(self, other: Int) -> Int {
                (&self).$method(&other)
            }
        }

        impl $assign_trait<&Int> for Int {
            #[inline]
            fn $assign(&mut self, other: &Int) {
                *self = (&*self).$method(other);
            }
        }

        impl $assign_trait for Int {
            #[inline]
            fn $assign(&mut self, other: Int) {
                self.$assign(&other);
            }
        }
    };
}

operator!(Add add, AddAssign add_assign, u64::wrapping_add);
operator!(Sub sub, SubAssign sub_assign, u64::wrapping_sub);
operator!(Mul mul, MulAssign mul_assign, u64::wrapping_mul);
operator!(BitAnd bitand, BitAndAssign bitand_assign, u64::bitand);
operator!(BitOr bitor, BitOrAssign bitor_assign, u64::bitor);
operator!(BitXor bitxor, BitXorAssign bitxor_assign, u64::bitxor);

macro_rules! unary_operator {
    ($trait:ident $method:ident, $on_word:expr) => {
        impl $trait for &Int {
            type Output = Int;
            #[inline]
            fn $method(self) -> Int {
                match self.view() {
                    View::Word(width, word) => Int::word(width, $on_word(word)),
                    View::Wide(width, value) => Int::wide(width, move || value.$method()),
                }
            }
        }

        impl $trait for Int {
            type Output = Int;
            #[inline]
            fn $method(self) -> Int {
                (&self).$method()
            }
        }
    };
}

unary_operator!(Neg neg, u64::wrapping_neg);
unary_operator!(Not not, u64::not);

impl Int {
    /// The wrapped result of an operation, and whether it differs from the exact one.
    #[inline]
    fn overflowing(
        &self,
        other: &Self,
        signedness: Signedness,
        unsigned: impl FnOnce(u64, u64) -> (u64, bool),
        signed: impl FnOnce(i64, i64) -> (i64, bool),
        big: impl FnOnce(IBig, IBig) -> IBig,
    ) -> (Self, bool) {
        match (self.words(other), signedness) {
            (Some((width, a, b)), Unsigned) => {
                let (word, carry) = unsigned(a, b);
                (Self::word(width, word), carry | (word > mask(width)))
            }
            (Some((width, a, b)), Signed) => {
                let (value, carry) = signed(sign_extend(width, a), sign_extend(width, b));
                let word = value as u64;
                (Self::word(width, word), carry | (sign_extend(width, word) != value))
            }
            (None, _) => {
                let (width, a, b) = self.bigs(other);
                let (value, overflowed) = out_of_line(move || {
                    let exact = big(reading(width, a, signedness), reading(width, b, signedness));
                    let fits = match signedness {
                        Signed => fits_signed(&exact, width.bits()),
                        Unsigned => exact >= IBig::ZERO && fits_signed(&exact, width.bits() + 1),
                    };
                    (Arc::new(wrapped(width, exact)), !fits)
                });
                (Self(Repr::Wide(width, value)), overflowed)
            }
        }
    }

    /// The wrapped sum, and whether it overflowed.
    #[inline]
    pub fn overflowing_add(&self, other: &Self, signedness: Signedness) -> (Self, bool) {
        self.overflowing(other, signedness, u64::overflowing_add, i64::overflowing_add, IBig::add)
    }

    /// The wrapped difference, and whether it overflowed.
    #[inline]
    pub fn overflowing_sub(&self, other: &Self, signedness: Signedness) -> (Self, bool) {
        self.overflowing(other, signedness, u64::overflowing_sub, i64::overflowing_sub, IBig::sub)
    }

    /// The wrapped product, and whether it overflowed.
    #[inline]
    pub fn overflowing_mul(&self, other: &Self, signedness: Signedness) -> (Self, bool) {
        self.overflowing(other, signedness, u64::overflowing_mul, i64::overflowing_mul, IBig::mul)
    }

    /// [`Int::shl`], and whether it overflowed. A shift by the width or more always does.
    #[inline]
    pub fn overflowing_shl(&self, amount: u32, signedness: Signedness) -> (Self, bool) {
        let room = match signedness {
            Unsigned => self.leading_zeros().min(self.width().bits() - 1),
            Signed => self.sign_bits() - 1,
        };
        (self.shl(amount), amount > room)
    }

    /// The sum, unless it overflows.
    #[inline]
    pub fn checked_add(&self, other: &Self, signedness: Signedness) -> Option<Self> {
        checked(self.overflowing_add(other, signedness))
    }

    /// The difference, unless it overflows.
    #[inline]
    pub fn checked_sub(&self, other: &Self, signedness: Signedness) -> Option<Self> {
        checked(self.overflowing_sub(other, signedness))
    }

    /// The product, unless it overflows.
    #[inline]
    pub fn checked_mul(&self, other: &Self, signedness: Signedness) -> Option<Self> {
        checked(self.overflowing_mul(other, signedness))
    }

    /// [`Int::shl`], unless it overflows.
    #[inline]
    pub fn checked_shl(&self, amount: u32, signedness: Signedness) -> Option<Self> {
        checked(self.overflowing_shl(amount, signedness))
    }

    /// The quotient, rounded toward zero. `None` for a zero divisor or on overflow.
    #[inline]
    pub fn checked_div(&self, divisor: &Self, signedness: Signedness) -> Option<Self> {
        self.can_divide_by(divisor, signedness).then(|| {
            self.overflowing(
                divisor,
                signedness,
                u64::overflowing_div,
                i64::overflowing_div,
                |a, b| a / b,
            )
            .0
        })
    }

    /// The remainder, with the sign of `self`. `None` whenever [`Int::checked_div`] is.
    #[inline]
    pub fn checked_rem(&self, divisor: &Self, signedness: Signedness) -> Option<Self> {
        self.can_divide_by(divisor, signedness).then(|| {
            self.overflowing(
                divisor,
                signedness,
                u64::overflowing_rem,
                i64::overflowing_rem,
                |a, b| a % b,
            )
            .0
        })
    }

    #[inline]
    fn can_divide_by(&self, divisor: &Self, signedness: Signedness) -> bool {
        let overflows = signedness == Signed && divisor.is_all_ones() && self.is_signed_min();
        !divisor.is_zero() && !overflows
    }

    /// The greatest value if `upward`, else the least.
    #[inline]
    fn bound(&self, upward: bool, signedness: Signedness) -> Self {
        if upward {
            Self::max_value(self.width(), signedness)
        } else {
            Self::min_value(self.width(), signedness)
        }
    }

    /// The sum, clamped to the range of the width.
    #[inline]
    #[must_use]
    pub fn saturating_add(&self, other: &Self, signedness: Signedness) -> Self {
        self.checked_add(other, signedness).unwrap_or_else(|| {
            self.bound(signedness == Unsigned || !self.is_negative(), signedness)
        })
    }

    /// The difference, clamped to the range of the width.
    #[inline]
    #[must_use]
    pub fn saturating_sub(&self, other: &Self, signedness: Signedness) -> Self {
        self.checked_sub(other, signedness)
            .unwrap_or_else(|| self.bound(signedness == Signed && !self.is_negative(), signedness))
    }

    /// The product, clamped to the range of the width.
    #[inline]
    #[must_use]
    pub fn saturating_mul(&self, other: &Self, signedness: Signedness) -> Self {
        self.checked_mul(other, signedness).unwrap_or_else(|| {
            let upward = signedness == Unsigned || self.is_negative() == other.is_negative();
            self.bound(upward, signedness)
        })
    }

    /// This number times 2<sup>amount</sup>, clamped to the range of the width.
    #[inline]
    #[must_use]
    pub fn saturating_shl(&self, amount: u32, signedness: Signedness) -> Self {
        if self.is_zero() {
            return self.clone();
        }
        self.checked_shl(amount, signedness).unwrap_or_else(|| {
            self.bound(signedness == Unsigned || !self.is_negative(), signedness)
        })
    }

    /// The magnitude of the signed value. [`Int::signed_min`] is its own.
    #[inline]
    #[must_use]
    pub fn abs(&self) -> Self {
        if self.is_negative() { -self } else { self.clone() }
    }

    /// This number plus one, wrapping.
    #[inline]
    #[must_use]
    pub(crate) fn increment(&self) -> Self {
        self + Self::one(self.width())
    }

    /// This number less one, wrapping.
    #[inline]
    #[must_use]
    pub(crate) fn decrement(&self) -> Self {
        self - Self::one(self.width())
    }
}

#[inline]
fn checked((value, overflowed): (Int, bool)) -> Option<Int> {
    (!overflowed).then_some(value)
}
