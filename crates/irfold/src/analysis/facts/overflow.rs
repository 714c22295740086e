//! The facts about the `with.overflow` intrinsics, and about their two fields.

use super::cache::inst_fact;
use super::table::FactId;
use super::transfer::op_fact;
use super::values::int_facts;
use crate::analysis::context::Context;
use crate::analysis::domain::{IntFacts, no_wrap};
use crate::analysis::relations;
use crate::ir::{IntPredicate, Intrinsic, Op, Opcode, Signedness, Value};
use crate::num::Width;

/// The operator and signedness of a `with.overflow` intrinsic.
pub(crate) fn checked_operator(opcode: Opcode) -> Option<(Opcode, Signedness)> {
    let Opcode::Intrinsic(intrinsic) = opcode else { return None };
    Some(match intrinsic {
        Intrinsic::UAddWithOverflow => (Opcode::Add, Signedness::Unsigned),
        Intrinsic::SAddWithOverflow => (Opcode::Add, Signedness::Signed),
        Intrinsic::USubWithOverflow => (Opcode::Sub, Signedness::Unsigned),
        Intrinsic::SSubWithOverflow => (Opcode::Sub, Signedness::Signed),
        Intrinsic::UMulWithOverflow => (Opcode::Mul, Signedness::Unsigned),
        Intrinsic::SMulWithOverflow => (Opcode::Mul, Signedness::Signed),
        _ => return None,
    })
}

/// Whether `a operator b` overflows, if that is known.
pub(super) fn overflows(
    cx: &mut Context<'_>,
    operator: Opcode,
    signedness: Signedness,
    a: Value,
    b: Value,
) -> Option<bool> {
    if (operator, signedness) == (Opcode::Sub, Signedness::Unsigned) {
        return relations::decide(cx, IntPredicate::Ult, a, b);
    }
    let (a, b) = (int_facts(cx, a).clone(), int_facts(cx, b).clone());
    if IntFacts::never_overflows(operator, signedness, &a, &b) {
        return Some(false);
    }
    IntFacts::always_overflows(operator, signedness, &a, &b).then_some(true)
}

/// Field 0 of a `with.overflow` call as a plain operation, with the flag that is known to hold.
pub(crate) fn checked_result<'a>(cx: &mut Context<'a>, aggregate: Value) -> Option<Op<'a>> {
    let call = cx.def(aggregate)?;
    let (operator, signedness) = checked_operator(call.opcode)?;
    let exact = inst_fact(cx, aggregate.as_inst()?).truth() == Some(false);
    let op = Op::new(operator, cx.type_of(call.operands[0]), call.operands);
    Some(if exact { op.with_flags(no_wrap(signedness)) } else { op })
}

pub(super) fn checked_field_fact(
    cx: &mut Context<'_>,
    aggregate: Value,
    field: Value,
    width: Width,
) -> FactId {
    match (checked_result(cx, aggregate), aggregate.as_inst()) {
        (Some(op), _) if cx.is_zero(field) => op_fact(cx, op, None),
        (Some(_), Some(call)) => FactId::of_truth(inst_fact(cx, call).truth()),
        _ => cx.state.facts.unknown(width),
    }
}
