//! Deciding comparisons from facts, and learning facts from comparisons.

use std::cmp::Ordering::{Equal, Greater, Less};

use irfold_ops::{IntPredicate, Signedness};

use super::{IntFacts, Range};
use crate::num::{Int, Width};

/// The same ordering, with the operands read the other way.
pub(crate) fn other_signedness(predicate: IntPredicate) -> IntPredicate {
    let signed = predicate.signedness() == Some(Signedness::Signed);
    predicate.with_signedness(if signed { Signedness::Unsigned } else { Signedness::Signed })
}

impl IntFacts {
    /// The result of `icmp predicate a, b`, if the facts decide it.
    pub(crate) fn compare(predicate: IntPredicate, a: &Self, b: &Self) -> Option<bool> {
        let Some(signedness) = predicate.signedness() else {
            return a.equals(b).map(|equal| equal == (predicate == IntPredicate::Eq));
        };
        let (low, high) = if predicate.holds(Less) { (a, b) } else { (b, a) };
        let order = if predicate.holds(Less) { predicate } else { predicate.swapped() };
        let (mut worst, mut best) = (
            low.max(signedness).compare(&high.min(signedness), signedness),
            low.min(signedness).compare(&high.max(signedness), signedness),
        );
        // A bound that both share need not be a value that both can have.
        if (worst == Equal || best == Equal) && a.equals(b) == Some(false) {
            (worst, best) = (worst.then(Less), best.then(Greater));
        }
        if order.holds(worst) { Some(true) } else { (!order.holds(best)).then_some(false) }
    }

    /// Whether the two are equal, if the facts decide it.
    pub(super) fn equals(&self, other: &Self) -> Option<bool> {
        let may_be_equal = match (self.as_constant(), other.as_constant()) {
            (Some(a), Some(b)) => return Some(a == b),
            (Some(value), None) => other.contains(value),
            (None, Some(value)) => self.contains(value),
            (None, None) => self.is_unknown() || other.is_unknown() || !self.meet(other).is_empty(),
        };
        (!may_be_equal).then_some(false)
    }

    /// The facts of this value, given that `icmp predicate self, other` is true.
    pub(crate) fn satisfying(&self, predicate: IntPredicate, other: &Self) -> Self {
        if other.is_empty() {
            return other.clone();
        }
        let bound = match (predicate.signedness(), other.as_constant()) {
            _ if predicate == IntPredicate::Eq => return self.meet(other),
            (_, Some(value)) => value.clone(),
            (None, None) => return self.clone(),
            (Some(signedness), None) if predicate.holds(Less) => other.max(signedness),
            (Some(signedness), None) => other.min(signedness),
        };
        self.within(&Range::exact_region(predicate, &bound))
    }

    /// The facts of `ucmp a, b` or `scmp a, b`, where `less` is the predicate that gives -1.
    pub(super) fn three_way(less: IntPredicate, a: &Self, b: &Self, width: Width) -> Self {
        let outcomes = [(less, -1), (IntPredicate::Eq, 0), (less.swapped(), 1)];
        outcomes
            .into_iter()
            .filter(|&(predicate, _)| Self::compare(predicate, a, b) != Some(false))
            .fold(Self::empty(width), |all, (_, value)| {
                all.join(&Self::constant(Int::from_i64(width, value)))
            })
    }
}
