//! The predicates of `icmp` and `fcmp`.

use std::cmp::Ordering;

/// How the bits of an integer are read. There will never be a third way, so a match may be exhaustive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    /// As a natural number.
    Unsigned,
    /// In two's complement.
    Signed,
}

macro_rules! predicates {
    ($(#[$doc:meta])* $name:ident: $($variant:ident $keyword:literal),* $(,)?) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("`", $keyword, "`")] $variant,)*
        }

        impl $name {
            /// Every predicate.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The predicate's keyword in IR.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $keyword,)*
                }
            }

            /// The predicate that IR spells `keyword`.
            pub fn from_keyword(keyword: &str) -> Option<Self> {
                match keyword {
                    $($keyword => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

predicates! {
    /// The predicate of an `icmp`.
    IntPredicate:
    Eq "eq", Ne "ne",
    Ugt "ugt", Uge "uge", Ult "ult", Ule "ule",
    Sgt "sgt", Sge "sge", Slt "slt", Sle "sle",
}

// A variant's number is its truth table: 1 equal, 2 greater, 4 less, 8 unordered.
predicates! {
    /// The predicate of an `fcmp`.
    FloatPredicate:
    False "false", Oeq "oeq", Ogt "ogt", Oge "oge", Olt "olt", Ole "ole", One "one", Ord "ord",
    Uno "uno", Ueq "ueq", Ugt "ugt", Uge "uge", Ult "ult", Ule "ule", Une "une", True "true",
}

impl IntPredicate {
    /// The predicate that holds exactly when this one does not.
    #[inline]
    #[must_use]
    pub const fn inverse(self) -> Self {
        use IntPredicate::*;
        [Ne, Eq, Ule, Ult, Uge, Ugt, Sle, Slt, Sge, Sgt][self as usize]
    }

    /// The predicate that says the same of swapped operands.
    #[inline]
    #[must_use]
    pub const fn swapped(self) -> Self {
        use IntPredicate::*;
        [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge][self as usize]
    }

    /// How the operands are read, or `None` for `eq` and `ne`.
    #[inline]
    pub const fn signedness(self) -> Option<Signedness> {
        match self {
            Self::Eq | Self::Ne => None,
            Self::Ugt | Self::Uge | Self::Ult | Self::Ule => Some(Signedness::Unsigned),
            Self::Sgt | Self::Sge | Self::Slt | Self::Sle => Some(Signedness::Signed),
        }
    }

    /// The same relation with the operands read as `signedness`.
    #[inline]
    #[must_use]
    pub const fn with_signedness(self, signedness: Signedness) -> Self {
        use IntPredicate::*;
        match signedness {
            Signedness::Unsigned => [Eq, Ne, Ugt, Uge, Ult, Ule, Ugt, Uge, Ult, Ule][self as usize],
            Signedness::Signed => [Eq, Ne, Sgt, Sge, Slt, Sle, Sgt, Sge, Slt, Sle][self as usize],
        }
    }

    /// Whether this is `eq` or `ne`.
    #[inline]
    pub const fn is_equality(self) -> bool {
        matches!(self, Self::Eq | Self::Ne)
    }

    /// Whether the predicate holds of operands that compare as `ordering` in its signedness.
    #[inline]
    pub const fn holds(self, ordering: Ordering) -> bool {
        match self {
            Self::Eq => ordering.is_eq(),
            Self::Ne => ordering.is_ne(),
            Self::Ugt | Self::Sgt => ordering.is_gt(),
            Self::Uge | Self::Sge => ordering.is_ge(),
            Self::Ult | Self::Slt => ordering.is_lt(),
            Self::Ule | Self::Sle => ordering.is_le(),
        }
    }
}

impl FloatPredicate {
    /// The predicate that holds exactly when this one does not.
    #[inline]
    #[must_use]
    pub const fn inverse(self) -> Self {
        Self::ALL[self as usize ^ 0b1111]
    }

    /// The predicate that says the same of swapped operands.
    #[inline]
    #[must_use]
    pub const fn swapped(self) -> Self {
        let table = self as usize;
        Self::ALL[table & 0b1001 | (table & 0b10) << 1 | (table & 0b100) >> 1]
    }

    /// Whether the predicate holds of operands that compare as `ordering`; `None` is unordered.
    #[inline]
    pub const fn holds(self, ordering: Option<Ordering>) -> bool {
        let outcome = match ordering {
            Some(Ordering::Equal) => 1,
            Some(Ordering::Greater) => 2,
            Some(Ordering::Less) => 4,
            None => 8,
        };
        self as u8 & outcome != 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ORDERINGS: [Ordering; 3] = [Ordering::Less, Ordering::Equal, Ordering::Greater];

    #[test]
    fn integer_inverse_and_swap_agree_with_truth_tables() {
        for &p in IntPredicate::ALL {
            assert_eq!(p.inverse().signedness(), p.signedness());
            assert_eq!(p.swapped().signedness(), p.signedness());
            for o in ORDERINGS {
                assert_eq!(p.inverse().holds(o), !p.holds(o));
                assert_eq!(p.swapped().holds(o.reverse()), p.holds(o));
            }
        }
    }

    #[test]
    fn float_inverse_and_swap_agree_with_truth_tables() {
        for &p in FloatPredicate::ALL {
            for o in ORDERINGS.map(Some).into_iter().chain([None]) {
                assert_eq!(p.inverse().holds(o), !p.holds(o));
                assert_eq!(p.swapped().holds(o.map(Ordering::reverse)), p.holds(o));
            }
        }
    }
}
