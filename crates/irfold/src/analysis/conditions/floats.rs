//! What a test on floats says of them.

use super::{Contradiction, Learnt};
use crate::analysis::context::Context;
use crate::analysis::domain::{FloatFacts, IntFacts};
use crate::analysis::facts::Fact;
use crate::analysis::{facts, relations};
use crate::ir::{Intrinsic, Op, Opcode, Value};

/// How many sign operations a condition is followed back through.
const MAX_SIGN_CHANGES: usize = 8;

/// Takes an `fcmp` or `is.fpclass` to give `holds`.
#[cold]
pub(super) fn assume_float_test(cx: &mut Context<'_>, test: Op<'_>, holds: bool) -> Learnt {
    let (&[a, b], Some(ops)) = (test.operands, cx.float_ops(cx.type_of(test.operands[0]))) else {
        return Ok(());
    };
    let Opcode::FCmp(predicate) = test.opcode else {
        let Some(classes) = facts::class_mask(cx, b) else { return Ok(()) };
        let classes = if holds { classes } else { classes.complement() };
        return learn_float(cx, a, FloatFacts::of(classes));
    };
    let predicate = if holds { predicate } else { predicate.inverse() };
    let [left, right] = [a, b].map(|operand| facts::float_facts(cx, operand).under(test.flags));
    if a == b {
        return learn_float(cx, a, left.only(facts::reflexive_classes(predicate)));
    }
    relations::relate_floats(cx, predicate, a, b)?;
    learn_float(cx, a, ops.satisfying(predicate, left, right))?;
    learn_float(cx, b, ops.satisfying(predicate.swapped(), right, left))
}

/// Takes `cast`, a `bitcast` of a float, to give an integer within `bits`.
pub(super) fn assume_float_bits(cx: &mut Context<'_>, cast: Op<'_>, bits: &IntFacts) -> Learnt {
    let source = cast.operands[0];
    match cx.types().float_format(cx.type_of(source)) {
        Some(format) if cx.types().int_width(cast.ty) == Some(format.width()) => {
            learn_float(cx, source, facts::float_with_bits(format, bits))
        }
        _ => Ok(()),
    }
}

/// Takes `value` to be within `facts`, and follows that back through changes of sign.
fn learn_float(cx: &mut Context<'_>, mut value: Value, mut facts: FloatFacts) -> Learnt {
    for _ in 0..MAX_SIGN_CHANGES {
        let old = facts::float_facts(cx, value);
        let new = old.meet(facts);
        if new.is_empty() {
            return Err(Contradiction);
        }
        let Some(inst) = value.as_inst().filter(|_| new != old) else { break };
        let fact = cx.state.facts.of(Fact::Float(new));
        cx.state.cache.narrow(inst, fact);
        let op = cx.function.op(inst);
        facts = match op.opcode {
            Opcode::FNeg => new.negated(),
            Opcode::Intrinsic(Intrinsic::FAbs) => new.before_abs(),
            Opcode::Intrinsic(Intrinsic::CopySign) => new.abs().before_abs(),
            _ => break,
        }
        .under(op.flags);
        value = op.operands[0];
    }
    Ok(())
}
