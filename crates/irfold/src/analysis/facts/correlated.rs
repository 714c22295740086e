//! Facts about a binary operator that come from how its two operands are related, which the facts
//! about each operand alone cannot show.

use super::table::FactId;
use super::values::int_fact;
use crate::analysis::context::Context;
use crate::analysis::domain::IntFacts;
use crate::analysis::relations;
use crate::ir::{Flags, IntPredicate, Op, Opcode, Signedness, Value};
use crate::num::Int;

/// Sharpens `fact`, that of `op` on `a` and `b`, neither of which is a constant.
#[inline]
pub(super) fn related_fact(
    cx: &mut Context<'_>,
    op: Op<'_>,
    a: Value,
    b: Value,
    mut fact: FactId,
) -> FactId {
    if matches!(op.opcode, Opcode::Sub)
        && (relations::has_relations(cx, a) || relations::has_relations(cx, b))
    {
        fact = ordered_difference(cx, op.flags, a, b, fact);
    }
    // Each of these is zero only if the operands are equal.
    // Ahead of the walk, where each value is met again for each loop around it, that is not asked.
    if matches!(op.opcode, Opcode::Sub | Opcode::Xor | Opcode::Or)
        && !cx.state.place.in_trial_loop
        && !cx.state.place.isolated
        && !cx.state.facts.int(fact).is_non_zero()
        && relations::differ(cx, a, b)
    {
        fact = cx.state.facts.non_zero(fact);
    }
    fact
}

/// Sharpens `fact`, that of `a - b`, if one is known to be at least the other.
fn ordered_difference(
    cx: &mut Context<'_>,
    flags: Flags,
    a: Value,
    b: Value,
    mut fact: FactId,
) -> FactId {
    let width = cx.width_of(a);
    if !flags.contains(Flags::NUW) && relations::is_at_most(cx, Signedness::Unsigned, b, a, 0) {
        let operands = [int_fact(cx, a), int_fact(cx, b)];
        let exact = cx.state.facts.apply(Opcode::Sub, flags | Flags::NUW, width, &operands);
        fact = cx.state.facts.meet(fact, exact);
    }
    for (low, high, sign) in [(b, a, IntPredicate::Sge), (a, b, IntPredicate::Sle)] {
        if flags.contains(Flags::NSW) && relations::is_at_most(cx, Signedness::Signed, low, high, 0)
        {
            let zero = cx.state.facts.of_int(IntFacts::constant(Int::zero(width)));
            fact = cx.state.facts.satisfying(fact, sign, zero);
        }
    }
    fact
}
