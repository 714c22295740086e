//! Facts about a binary operator that come from how its two operands are related, which the facts
//! about each operand alone cannot show.

use super::Analysis;
use super::domain::IntFacts;
use super::facts::FactId;
use crate::ir::{Flags, IntPredicate, Op, Opcode, Signedness, Value};
use crate::num::Int;

impl Analysis<'_> {
    /// Sharpens `fact`, that of `op` on `a` and `b`, neither of which is a constant.
    #[inline]
    pub(super) fn related_fact(
        &mut self,
        op: Op<'_>,
        a: Value,
        b: Value,
        mut fact: FactId,
    ) -> FactId {
        if matches!(op.opcode, Opcode::Sub) && (self.has_relations(a) || self.has_relations(b)) {
            fact = self.ordered_difference(op.flags, a, b, fact);
        }
        // Each of these is zero only if the operands are equal.
        if matches!(op.opcode, Opcode::Sub | Opcode::Xor | Opcode::Or)
            && !self.state.facts.int(fact).is_non_zero()
            && self.differ(a, b)
        {
            fact = self.state.facts.non_zero(fact);
        }
        fact
    }

    /// Sharpens `fact`, that of `a - b`, if one is known to be at least the other.
    fn ordered_difference(&mut self, flags: Flags, a: Value, b: Value, mut fact: FactId) -> FactId {
        let width = self.width_of(a);
        if !flags.contains(Flags::NUW) && self.is_at_most(Signedness::Unsigned, b, a, 0) {
            let operands = [self.int_fact(a), self.int_fact(b)];
            let exact = self.state.facts.apply(Opcode::Sub, flags | Flags::NUW, width, &operands);
            fact = self.state.facts.meet(fact, exact);
        }
        for (low, high, sign) in [(b, a, IntPredicate::Sge), (a, b, IntPredicate::Sle)] {
            if flags.contains(Flags::NSW) && self.is_at_most(Signedness::Signed, low, high, 0) {
                let zero = self.state.facts.of_int(IntFacts::constant(Int::zero(width)));
                fact = self.state.facts.satisfying(fact, sign, zero);
            }
        }
        fact
    }
}
