//! What `fcmp` makes of two sets, and what its outcome says of an operand.

use std::cmp::Ordering;

use irfold_ops::{FloatClass, FloatPredicate};

use super::side::{INFINITE, NORMAL, SPANNED, SUBNORMAL, Side, ZERO};
use super::{FloatFacts, FloatOps};
use crate::num::{DenormalKind, FloatFormat};

impl FloatOps {
    /// The members of `left` that `predicate` can relate to a member of `right`.
    pub(crate) fn satisfying(
        self,
        predicate: FloatPredicate,
        left: FloatFacts,
        right: FloatFacts,
    ) -> FloatFacts {
        let right = self.read(right);
        let unordered = predicate.holds(None);
        if unordered && right.can_be(FloatClass::NAN) {
            return left;
        }
        let mut kept = if unordered { left.only(FloatClass::NAN) } else { FloatFacts::EMPTY };
        for ordering in [Ordering::Less, Ordering::Equal, Ordering::Greater] {
            if predicate.holds(Some(ordering)) {
                let mut region = self.region(ordering, right);
                if self.env.denormals.input != DenormalKind::Ieee && region.can_be(FloatClass::ZERO)
                {
                    region = region.with(FloatClass::SUBNORMAL);
                }
                kept = kept.join(left.meet(region).in_format(self.format));
            }
        }
        kept
    }

    /// The result of `fcmp`, if the sets decide it.
    pub(crate) fn compare(
        self,
        predicate: FloatPredicate,
        left: FloatFacts,
        right: FloatFacts,
    ) -> Option<bool> {
        let is_constant = matches!(predicate, FloatPredicate::False | FloatPredicate::True);
        if !is_constant && left == FloatFacts::UNKNOWN && right == FloatFacts::UNKNOWN {
            return None;
        }
        let never = |predicate| self.satisfying(predicate, left, right).is_empty();
        if never(predicate) { Some(false) } else { never(predicate.inverse()).then_some(true) }
    }

    /// The numbers that compare as `ordering` with some member of `set`.
    fn region(self, ordering: Ordering, set: FloatFacts) -> FloatFacts {
        let set = set.without(FloatClass::NAN);
        let set = if set.can_be(FloatClass::ZERO) { set.with(FloatClass::ZERO) } else { set };
        match ordering {
            Ordering::Equal if self.format == FloatFormat::DoubleDouble => {
                set.map(|side| if side.has(SPANNED) { side.with(SPANNED) } else { side })
            }
            Ordering::Equal => set,
            Ordering::Greater => self.region(Ordering::Less, set.negated()).negated(),
            Ordering::Less if set.positive.has(SPANNED | INFINITE) => FloatFacts {
                positive: self.smaller(set.positive),
                negative: Side::of(FloatClass::POSITIVE),
            },
            Ordering::Less => FloatFacts::signed(true, self.larger(set.negative)),
        }
    }

    /// The magnitudes below the greatest of `side`, which is not zero.
    fn smaller(self, side: Side) -> Side {
        if side.has(INFINITE) {
            return Side::of(FloatClass::FINITE);
        }
        let classes = if side.has(NORMAL) { SPANNED } else { self.ordered(SUBNORMAL) };
        Side::spanning(side.span.below(self.format)).only(classes).with(ZERO)
    }

    /// The magnitudes above the least of `side`.
    fn larger(self, side: Side) -> Side {
        if side.has(ZERO) {
            Side::of(SPANNED | INFINITE)
        } else if side.has(SPANNED) {
            let classes = if side.has(SUBNORMAL) { SPANNED } else { self.ordered(NORMAL) };
            Side::spanning(side.span.above(self.format)).only(classes).with(INFINITE)
        } else {
            Side::EMPTY
        }
    }

    /// `class`, unless the format's subnormal numbers are not all below its normal ones.
    fn ordered(self, class: FloatClass) -> FloatClass {
        if self.format == FloatFormat::DoubleDouble { SPANNED } else { class }
    }
}
