//! The table of LLVM operations: opcodes, predicates, flags and intrinsics.
//!
//! The reader, the folder, the rule compiler and the prover all read this one description.
//! Depend on `irfold`, which re-exports the types that are part of its interface. Items marked
//! `doc(hidden)` serve irfold's own crates, and are no part of it.

#![forbid(unsafe_code)]
#![deny(missing_docs)]

mod flags;
mod float_class;
mod intrinsic;
mod opcode;
mod predicate;

pub use flags::Flags;
pub use float_class::FloatClass;
pub use intrinsic::{Intrinsic, PtxModifiers, Special, SpecialIntrinsic};
pub use opcode::Opcode;
pub use predicate::{FloatPredicate, IntPredicate, Signedness};

/// Defines a set of named bits with the usual set operators.
#[doc(hidden)]
#[macro_export]
macro_rules! bit_set {
    (
        $(#[$doc:meta])* $vis:vis struct $name:ident($repr:ty) {
            $($(#[$bit_doc:meta])* $bit:ident = $value:expr;)*
        }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        $vis struct $name($repr);

        impl $name {
            /// The empty set.
            pub const NONE: Self = Self(0);
            $($(#[$bit_doc])* pub const $bit: Self = Self($value);)*

            /// Whether every member of `other` is in this set.
            #[inline]
            pub const fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }

            /// Whether the two sets share a member.
            #[inline]
            pub const fn intersects(self, other: Self) -> bool {
                self.0 & other.0 != 0
            }

            /// Whether the set has no member.
            #[inline]
            pub const fn is_empty(self) -> bool {
                self.0 == 0
            }

            /// The `|` operator, for constants.
            #[inline]
            #[must_use]
            pub const fn union(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }

            /// This set less the members of `other`.
            #[inline]
            #[must_use]
            pub const fn without(self, other: Self) -> Self {
                Self(self.0 & !other.0)
            }
        }

        impl ::core::ops::BitOr for $name {
            type Output = Self;
            #[inline]
            fn bitor(self, other: Self) -> Self {
                self.union(other)
            }
        }

        impl ::core::ops::BitOrAssign for $name {
            #[inline]
            fn bitor_assign(&mut self, other: Self) {
                self.0 |= other.0;
            }
        }

        impl ::core::ops::BitAnd for $name {
            type Output = Self;
            #[inline]
            fn bitand(self, other: Self) -> Self {
                Self(self.0 & other.0)
            }
        }

        impl ::core::ops::BitAndAssign for $name {
            #[inline]
            fn bitand_assign(&mut self, other: Self) {
                self.0 &= other.0;
            }
        }
    };
}
