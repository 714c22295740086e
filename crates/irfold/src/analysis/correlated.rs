//! Facts about a binary operator that come from how its two operands are related, which the facts
//! about each operand alone cannot show.

use super::Analysis;
use super::domain::IntFacts;
use crate::ir::{Flags, IntPredicate, Op, Opcode, Signedness, Value};
use crate::num::Int;

impl Analysis<'_> {
    /// Sharpens `facts`, those of `op` on `a` and `b`, neither of which is a constant.
    pub(super) fn related_facts(
        &mut self,
        op: Op<'_>,
        a: Value,
        b: Value,
        mut facts: IntFacts,
    ) -> IntFacts {
        let zero = IntFacts::constant(Int::zero(facts.width()));
        if op.opcode == Opcode::Sub && (self.has_relations(a) || self.has_relations(b)) {
            if !op.flags.contains(Flags::NUW) && self.is_at_most(Signedness::Unsigned, b, a, 0) {
                let operands = [&self.int_facts(a), &self.int_facts(b)];
                facts = facts.meet(&IntFacts::apply(
                    Opcode::Sub,
                    op.flags | Flags::NUW,
                    zero.width(),
                    &operands,
                ));
            }
            if op.flags.contains(Flags::NSW) && self.is_at_most(Signedness::Signed, b, a, 0) {
                facts = facts.satisfying(IntPredicate::Sge, &zero);
            }
            if op.flags.contains(Flags::NSW) && self.is_at_most(Signedness::Signed, a, b, 0) {
                facts = facts.satisfying(IntPredicate::Sle, &zero);
            }
        }
        // Each of these is zero only if the operands are equal.
        if matches!(op.opcode, Opcode::Sub | Opcode::Xor | Opcode::Or)
            && !facts.is_non_zero()
            && self.differ(a, b)
        {
            facts = facts.satisfying(IntPredicate::Ne, &zero);
        }
        facts
    }
}
