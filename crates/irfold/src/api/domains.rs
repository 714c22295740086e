//! The operations on [`Range`] and [`KnownBits`] that the analysis computes on both together.

use crate::analysis::{IntFacts, KnownBits, Range};
use crate::ir::{Flags, IntPredicate, Opcode};

/// Defines methods that each apply one binary operator, with no flags.
macro_rules! operators {
    ($($name:ident $opcode:ident $doc:literal;)*) => {$(
        #[doc = $doc]
        #[must_use]
        pub fn $name(&self, other: &Self) -> Self {
            Self::from_facts(&apply(Opcode::$opcode, Flags::NONE, self.facts(), other.facts()))
        }
    )*};
}

/// Defines the methods that are the same for both kinds of set.
macro_rules! shared {
    () => {
        operators! {
            udiv UDiv "The results of `udiv`. A divisor of zero gives none.";
            sdiv SDiv "The results of `sdiv`. A divisor of zero, or an overflow, gives none.";
            urem URem "The results of `urem`. A divisor of zero gives none.";
            srem SRem "The results of `srem`. A divisor of zero, or an overflow, gives none.";
        }

        /// The results of any binary operator on integers, with flags such as `nsw`. Poison and
        /// undefined behaviour count as no result. `None` for another opcode, or a flag that it
        /// cannot have.
        pub fn binary(&self, opcode: Opcode, flags: Flags, other: &Self) -> Option<Self> {
            (opcode.is_int_binary() && opcode.allowed_flags().contains(flags))
                .then(|| Self::from_facts(&apply(opcode, flags, self.facts(), other.facts())))
        }

        /// The result of `icmp predicate self, other`, if it is known to be the same for all values.
        pub fn compare(&self, predicate: IntPredicate, other: &Self) -> Option<bool> {
            let has_values = !self.is_empty() && !other.is_empty();
            has_values.then(|| IntFacts::compare(predicate, &self.facts(), &other.facts()))?
        }

        /// The values of this set for which `icmp predicate self, other` can be true.
        #[must_use]
        pub fn satisfying(&self, predicate: IntPredicate, other: &Self) -> Self {
            Self::from_facts(&self.facts().satisfying(predicate, &other.facts()))
        }
    };
}

fn apply(opcode: Opcode, flags: Flags, a: IntFacts, b: IntFacts) -> IntFacts {
    IntFacts::apply(opcode, flags, a.width(), &[&a, &b])
}

/// Each answer holds every value that can occur, and perhaps more.
///
/// ```
/// use irfold::{Int, IntPredicate, Range, Width};
///
/// let bytes = |first, last| Range::inclusive(Int::from_u64(Width::I8, first), Int::from_u64(Width::I8, last));
/// assert_eq!(bytes(40, 99).udiv(&bytes(10, 20)), bytes(2, 9));
/// assert_eq!(bytes(40, 99).lshr(&bytes(2, 2)).compare(IntPredicate::Ult, &bytes(25, 30)), Some(true));
/// assert_eq!(bytes(40, 47).to_known_bits().to_string(), "00101???");
/// ```
impl Range {
    fn facts(&self) -> IntFacts {
        IntFacts::from_range(self.clone())
    }

    fn from_facts(facts: &IntFacts) -> Self {
        facts.range().clone()
    }

    shared!();

    operators! {
        and And "The results of `and`.";
        or Or "The results of `or`.";
        xor Xor "The results of `xor`.";
        shl Shl "The results of `shl`. An amount of the width or more gives none.";
        lshr LShr "The results of `lshr`. An amount of the width or more gives none.";
        ashr AShr "The results of `ashr`. An amount of the width or more gives none.";
    }

    /// The range of `!self`, each value with its bits flipped.
    #[must_use]
    pub fn not(&self) -> Self {
        self.bounds().map_or_else(|| self.clone(), |(first, last)| Self::inclusive(!last, !first))
    }

    /// The bits that all its values share.
    pub fn to_known_bits(&self) -> KnownBits {
        KnownBits::from_facts(&self.facts())
    }
}

/// Each answer holds every value that can occur, and perhaps more. To shift by an amount that is
/// not known, use [`Self::binary`].
impl KnownBits {
    fn facts(&self) -> IntFacts {
        IntFacts::from_bits(self.clone())
    }

    fn from_facts(facts: &IntFacts) -> Self {
        facts.bits().clone()
    }

    shared!();

    /// A range that holds all its values.
    pub fn to_range(&self) -> Range {
        Range::from_facts(&self.facts())
    }
}
