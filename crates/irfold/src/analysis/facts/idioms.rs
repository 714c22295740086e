//! Facts about idioms in which one operand is computed from the other, such as `x & -x`.
//!
//! An undef that both operands depend on is taken to be the same in both: see
//! [`crate::analysis::undef`].

use super::values::int_facts;
use crate::analysis::context::Context;
use crate::analysis::domain::{IntFacts, KnownBits};
use crate::analysis::relations;
use crate::ir::{Flags, IntPredicate, Intrinsic, Op, Opcode, Signedness, Value};
use crate::num::Int;

/// Sharpens `facts`, those of an integer operator or intrinsic.
#[inline]
pub(super) fn idiom_facts(cx: &mut Context<'_>, op: Op<'_>, mut facts: IntFacts) -> IntFacts {
    use Intrinsic::{FShl, FShr, SCmp, SSubSat, UCmp, USubSat};
    let &[a, b, ..] = op.operands else { return facts };
    if a.is_const() || b.is_const() || facts.as_constant().is_some() {
        return facts;
    }
    let outcome = |cx: &mut Context<'_>, predicate| relations::decide(cx, predicate, a, b);
    let zero = || IntFacts::constant(Int::zero(facts.width()));
    match op.opcode {
        Opcode::Intrinsic(FShl | FShr) if a == b => {
            let value = int_facts(cx, a).clone();
            let operands = [&value, &value, &int_facts(cx, op.operands[2]).clone()];
            return IntFacts::apply_to_same(op.opcode, op.flags, facts.width(), &operands);
        }
        Opcode::Mul if a == b && op.flags.contains(Flags::NSW) => {
            return facts.satisfying(IntPredicate::Sge, &zero());
        }
        // Each of these has the sign of the difference, if its type has a positive number.
        Opcode::Intrinsic(kind @ (SSubSat | SCmp | UCmp)) if facts.width().bits() > 1 => {
            let reading = if kind == UCmp { Signedness::Unsigned } else { Signedness::Signed };
            let zero = zero();
            for test in [IntPredicate::Eq, IntPredicate::Slt, IntPredicate::Sgt] {
                if let Some(holds) = outcome(cx, test.with_signedness(reading)) {
                    facts = facts.satisfying(if holds { test } else { test.inverse() }, &zero);
                }
            }
        }
        Opcode::Intrinsic(USubSat) => match outcome(cx, IntPredicate::Ugt) {
            Some(true) => facts = facts.without_zero(),
            Some(false) => return zero(),
            None => {}
        },
        _ => {}
    }
    if op.operands.len() == 2 && cx.type_of(a) == op.ty && cx.type_of(b) == op.ty {
        for (x, derived) in [(a, b), (b, a)] {
            if let Some(more) = derived_facts(cx, op, x, derived) {
                facts = facts.meet(&more);
            }
        }
    }
    facts
}

/// Whether `derived` may be one of the operations on `x` that make an idiom.
#[inline]
pub(super) fn is_used_by(cx: &Context<'_>, x: Value, derived: Value) -> bool {
    cx.def(derived).is_some_and(|op| match op.opcode {
        Opcode::Add | Opcode::Sub | Opcode::And => op.operands.contains(&x),
        Opcode::ZExt | Opcode::SExt => {
            matches!(cx.opcode(op.operands[0]), Some(Opcode::ICmp(_)))
        }
        _ => false,
    })
}

/// The facts about `op`, one of whose operands is `x`, if the other is `derived` from it.
#[inline]
fn derived_facts(cx: &mut Context<'_>, op: Op<'_>, x: Value, derived: Value) -> Option<IntFacts> {
    let inner = cx.def(derived)?;
    let (first, other) = match *inner.operands {
        [condition] if matches!(inner.opcode, Opcode::ZExt | Opcode::SExt) => {
            return facts_by_cases(cx, op, x, condition);
        }
        [first, second] if first == x => (true, second),
        [first, second] if second == x => (false, first),
        _ => return None,
    };
    let is_decrement = |cx: &Context<'_>| {
        let step = cx.as_int(other);
        step.is_some_and(if inner.opcode == Opcode::Add { Int::is_all_ones } else { Int::is_one })
            && (first || inner.opcode == Opcode::Add)
    };
    match (op.opcode, inner.opcode) {
        (Opcode::And, Opcode::Sub) if !first && cx.is_zero(other) => {
            Some(int_facts(cx, x).clone().lowest_set_bit())
        }
        (Opcode::Xor, Opcode::Add | Opcode::Sub) if is_decrement(cx) => {
            Some(int_facts(cx, x).clone().through_lowest_set_bit())
        }
        (_, Opcode::Add | Opcode::Sub) => {
            parity_facts(cx, op, |cx, value| int_facts(cx, value).clone())
        }
        // A single bit plus itself or nothing.
        (Opcode::Add, Opcode::And) => {
            let bit = Some(int_facts(cx, x).clone()).filter(IntFacts::is_power_of_two_or_zero)?;
            Some(bit.join(&IntFacts::apply_to_same(
                Opcode::Add,
                op.flags,
                bit.width(),
                &[&bit, &bit],
            )))
        }
        _ => None,
    }
}

/// The lowest bit of a bitwise operation on a value and one that is an odd step from it.
pub(super) fn parity_facts<'a>(
    cx: &mut Context<'a>,
    op: Op<'_>,
    facts_of: impl FnOnce(&mut Context<'a>, Value) -> IntFacts,
) -> Option<IntFacts> {
    let (Opcode::And | Opcode::Or | Opcode::Xor, &[a, b]) = (op.opcode, op.operands) else {
        return None;
    };
    let step = [(a, b), (b, a)].into_iter().find_map(|(x, derived)| {
        let sum = cx.def(derived).filter(|op| matches!(op.opcode, Opcode::Add | Opcode::Sub))?;
        Some(sum.operands[1 - sum.operands.iter().position(|&operand| operand == x)?])
    })?;
    let lowest = Int::one(cx.width_of(a));
    let bits = KnownBits::constant(lowest.with_bit(0, op.opcode != Opcode::And)).only(&lowest);
    facts_of(cx, step).bits().ones().bit(0).then(|| IntFacts::from_bits(bits))
}

/// The facts about `op`, whose operands are `x` and an extension of a test of `x`, for each
/// outcome of the test.
fn facts_by_cases(
    cx: &mut Context<'_>,
    op: Op<'_>,
    x: Value,
    condition: Value,
) -> Option<IntFacts> {
    let test = cx.def(condition)?;
    let Opcode::ICmp(predicate) = test.opcode else { return None };
    let bound = Some(test.operands[1]).filter(|_| test.operands[0] == x)?;
    let extension = cx.opcode(op.operands[usize::from(op.operands[0] == x)])?;
    let (value, bound) = (int_facts(cx, x).clone(), int_facts(cx, bound).clone());
    let [yes, no] = [(predicate, true), (predicate.inverse(), false)].map(|(predicate, holds)| {
        let (value, holds) =
            (value.satisfying(predicate, &bound), IntFacts::constant(Int::from_bool(holds)));
        let extended = IntFacts::apply(extension, Flags::NONE, value.width(), &[&holds]);
        let operands = if op.operands[0] == x { [&value, &extended] } else { [&extended, &value] };
        IntFacts::apply(op.opcode, op.flags, value.width(), &operands)
    });
    Some(yes.join(&no))
}
