//! The facts about floats, and about the integers that are computed from them.

use super::cache::spelled_fact;
use super::constant_lanes::constant_lanes_fact;
use super::lanes::float_lane_facts;
use super::table::Fact;
use super::transfer::{chosen_arms, truth};
use super::values::int_facts;
use crate::analysis::context::Context;
use crate::analysis::domain::{FloatFacts, IntFacts, KnownBits, Operands, Range};
use crate::analysis::{code, poison, relations, undef};
use crate::ir::{
    ConstId, Flags, FloatClass, FloatPredicate, InstId, Intrinsic, Op, Opcode, Signedness, TypeId,
    Value, ValueKind,
};
use crate::num::{FloatFormat, Int, Width};

/// The flags that let an operation be computed in another way, with another result.
const REWRITES: Flags = Flags::REASSOC.union(Flags::ARCP).union(Flags::CONTRACT).union(Flags::AFN);

/// What is known here of a float, unless it is poison.
pub(crate) fn float_facts(cx: &mut Context<'_>, value: Value) -> FloatFacts {
    match value.kind() {
        ValueKind::Const(constant) => float_constant_facts(cx, constant),
        ValueKind::Inst(inst) => match spelled_fact(cx, inst) {
            Fact::Float(facts) => *facts,
            _ => FloatFacts::UNKNOWN,
        },
    }
}

fn float_constant_facts(cx: &mut Context<'_>, constant: ConstId) -> FloatFacts {
    match cx.pool().as_float(constant) {
        Some(value) => FloatFacts::constant(value),
        None => match constant_lanes_fact(cx, constant) {
            Fact::Float(facts) => facts,
            _ => FloatFacts::UNKNOWN,
        },
    }
}

/// The facts about the result of `op`, a float; not of a phi. `origin` is the instruction,
/// unless the operation is made up.
#[cold]
pub(crate) fn float_op_facts(
    cx: &mut Context<'_>,
    op: Op<'_>,
    origin: Option<InstId>,
) -> FloatFacts {
    let facts = match (op.opcode, op.operands) {
        (Opcode::Parameter | Opcode::Load, _) => FloatFacts::UNKNOWN,
        (Opcode::Select, &[condition, a, b]) => {
            chosen_arms(cx, condition, a, b, float_facts).fold(FloatFacts::EMPTY, FloatFacts::join)
        }
        (Opcode::Freeze, &[a]) => {
            let facts = float_facts(cx, a);
            if undef::freeze_keeps_facts(cx, a) { facts } else { FloatFacts::UNKNOWN }
        }
        (Opcode::Call | Opcode::Invoke, _) => match origin {
            Some(call) => float_call_facts(cx, op, call),
            None => FloatFacts::UNKNOWN,
        },
        (Opcode::ExtractValue, &[aggregate, field]) => float_field_facts(cx, aggregate, field),
        (Opcode::BitCast, &[a]) => facts_of_float_bits(cx, a, op.ty),
        (opcode, _) if opcode.is_lanewise() || code::unconstrained(opcode).is_some() => {
            float_arithmetic_facts(cx, op, &mut float_facts)
        }
        _ => float_lane_facts(cx, op),
    };
    let never = origin.map(|inst| cx.function.result_attrs(cx.pool(), inst).never);
    facts.under(op.flags).without(never.unwrap_or_default())
}

fn float_call_facts(cx: &mut Context<'_>, op: Op<'_>, call: InstId) -> FloatFacts {
    if let Some(argument) = cx.returned_argument(call) {
        return float_facts(cx, argument);
    }
    match libm_operation(cx, call) {
        Some(opcode) => float_arithmetic_facts(cx, Op { opcode, ..op }, &mut float_facts),
        None => FloatFacts::UNKNOWN,
    }
}

/// The operation that has the result of `call`, if that is to a function of the C library.
fn libm_operation(cx: &Context<'_>, call: InstId) -> Option<Opcode> {
    cx.folder.library_operation(cx.call_site(call)?)
}

/// The facts about an operation that works lane by lane, given `facts_of` a float operand.
pub(super) fn float_arithmetic_facts<'a>(
    cx: &mut Context<'a>,
    op: Op<'_>,
    facts_of: &mut dyn FnMut(&mut Context<'a>, Value) -> FloatFacts,
) -> FloatFacts {
    use Intrinsic::*;
    let Some(mut ops) = cx.float_ops(op.ty) else { return FloatFacts::UNKNOWN };
    let mut operands = op.operands;
    let plain = code::unconstrained(op.opcode);
    if plain.is_some() || op.opcode == Opcode::Intrinsic(FPTruncRound) {
        (operands, ops.env) = cx.split_environment(op, ops.env);
    }
    let mut poisoned = false;
    let mut read = |cx: &mut Context<'a>, value| {
        let facts = facts_of(cx, value).under(op.flags);
        poisoned |= facts.is_empty();
        facts
    };
    let mut pair = |cx: &mut Context<'a>, a, b| match a == b && poison::is_never_undef(cx, a) {
        true => Operands::Same(read(cx, a)),
        false => Operands::Distinct(read(cx, a), read(cx, b)),
    };
    let facts = match (plain.unwrap_or(op.opcode), operands) {
        (Opcode::FAdd, &[a, b]) => ops.add(pair(cx, a, b)),
        (Opcode::FSub, &[a, b]) => ops.sub(pair(cx, a, b)),
        (Opcode::FMul, &[a, b]) => ops.mul(pair(cx, a, b)),
        (Opcode::FDiv, &[a, b]) => ops.div(pair(cx, a, b)),
        (Opcode::FRem, &[a, b]) => ops.rem(pair(cx, a, b)),
        (Opcode::Intrinsic(function @ (Fma | FMulAdd)), &[a, b, c]) => {
            let (factors, addend) = (pair(cx, a, b), read(cx, c));
            let fused = ops.fma(factors, addend);
            let unfused = || ops.add(Operands::Distinct(ops.mul(factors), addend));
            if function == Fma { fused } else { fused.join(unfused()) }
        }
        (Opcode::FNeg, &[a]) => read(cx, a).negated(),
        (Opcode::FPExt | Opcode::FPTrunc | Opcode::Intrinsic(FPTruncRound), &[a]) => {
            let source = cx.float_ops(cx.type_of(a));
            source.map_or(FloatFacts::UNKNOWN, |source| ops.convert(read(cx, a), source))
        }
        (opcode @ (Opcode::SIToFP | Opcode::UIToFP), &[a]) => {
            let signed = opcode == Opcode::SIToFP || op.flags.contains(Flags::NNEG);
            let sign = if signed { Signedness::Signed } else { Signedness::Unsigned };
            let int = int_facts(cx, a).clone();
            let mut facts = ops.of_int(&int.min(sign), &int.max(sign), sign);
            if int.is_non_zero() {
                facts = facts.without(FloatClass::ZERO);
            }
            if opcode == Opcode::UIToFP { facts.only(FloatClass::POSITIVE) } else { facts }
        }
        (Opcode::Intrinsic(Ldexp), &[a, power]) => {
            let power = int_facts(cx, power).clone();
            let least = power.min(Signedness::Signed).to_i64().unwrap_or(i64::MIN);
            let greatest = power.max(Signedness::Signed).to_i64().unwrap_or(i64::MAX);
            ops.ldexp(read(cx, a), least, greatest)
        }
        (Opcode::Intrinsic(PowI), &[a, power]) => {
            let maybe_odd = !int_facts(cx, power).clone().bits().zeros().bit(0);
            ops.powi(read(cx, a), maybe_odd)
        }
        (Opcode::Intrinsic(function), &[a]) if cx.type_of(a) == op.ty => {
            ops.unary(function, read(cx, a))
        }
        (Opcode::Intrinsic(function), &[a, b]) if cx.type_of(b) == op.ty => {
            ops.binary(function, read(cx, a), read(cx, b))
        }
        _ => FloatFacts::UNKNOWN,
    };
    if poisoned {
        return FloatFacts::EMPTY;
    }
    let is_approximate = op.flags.intersects(REWRITES) || cx.function.has_loose_floats;
    if is_approximate { facts.approximate() } else { facts }.under(op.flags)
}

/// The facts about a field of what `frexp` or another call returns.
fn float_field_facts(cx: &mut Context<'_>, aggregate: Value, field: Value) -> FloatFacts {
    let Some((inst, op)) = aggregate.as_inst().zip(cx.def(aggregate)) else {
        return FloatFacts::UNKNOWN;
    };
    let first = cx.is_zero(field);
    let mut facts = FloatFacts::UNKNOWN;
    if let (Opcode::Intrinsic(function), &[a]) = (op.opcode, op.operands)
        && let Some(ops) = cx.float_ops(cx.type_of(a))
    {
        let a = float_facts(cx, a).under(op.flags);
        facts = match (function, first) {
            (Intrinsic::Frexp, true) => ops.mantissa(a),
            (Intrinsic::Modf, false) => ops.unary(Intrinsic::Trunc, a),
            (Intrinsic::SinCos, true) => ops.unary(Intrinsic::Sin, a).approximate(),
            (Intrinsic::SinCos, false) => ops.unary(Intrinsic::Cos, a).approximate(),
            _ => facts,
        };
    }
    facts.under(op.flags).without(cx.function.result_attrs(cx.pool(), inst).never)
}

/// The facts about a `bitcast` of `source` to the float type `ty`.
fn facts_of_float_bits(cx: &mut Context<'_>, source: Value, ty: TypeId) -> FloatFacts {
    let (format, from) = (cx.types().float_format(ty), cx.type_of(source));
    match format {
        Some(format) if cx.types().int_width(from) == Some(format.width()) => {
            float_with_bits(format, &int_facts(cx, source).clone())
        }
        _ if format == cx.types().float_format(from) => float_facts(cx, source),
        _ => FloatFacts::UNKNOWN,
    }
}

/// The facts about an integer computed from a float: `fcmp`, a cast or an intrinsic.
#[cold]
pub(super) fn facts_from_float(cx: &mut Context<'_>, op: Op<'_>, width: Width) -> IntFacts {
    let source = op.operands[0];
    let Some(ops) = cx.float_ops(cx.type_of(source)) else {
        return IntFacts::unknown(width);
    };
    let facts = float_facts(cx, source);
    match (op.opcode, op.operands) {
        (Opcode::FCmp(predicate), &[a, b]) => {
            let other = float_facts(cx, b).under(op.flags);
            let known = match a == b && poison::is_never_undef(cx, a) {
                true => test_classes(facts.under(op.flags), reflexive_classes(predicate)),
                false => ops.compare(predicate, facts.under(op.flags), other),
            };
            truth(known.or_else(|| relations::decide_by_float_pair(cx, predicate, a, b)))
        }
        (Opcode::Intrinsic(Intrinsic::IsFpClass), &[_, mask]) => {
            truth(class_mask(cx, mask).and_then(|classes| test_classes(facts, classes)))
        }
        (Opcode::BitCast, _) if width == ops.format.width() => {
            let (zeros, ones) = facts.known_bits(ops.format);
            let [zeros, ones] = [zeros, ones].map(|bits| Int::from_u128(width, bits));
            let bits = IntFacts::from_bits(KnownBits::from_masks(zeros, ones));
            if facts.can_be(FloatClass::POS_ZERO) { bits } else { bits.without_zero() }
        }
        (Opcode::FPToSI, _) => truncated(facts, ops.format, width, Signedness::Signed),
        (Opcode::FPToUI, _) => truncated(facts, ops.format, width, Signedness::Unsigned),
        _ => IntFacts::unknown(width),
    }
}

/// The classes that `is.fpclass` tests for.
pub(crate) fn class_mask(cx: &Context<'_>, mask: Value) -> Option<FloatClass> {
    cx.as_int(mask).map(|mask| FloatClass::from_mask(mask.low_u64() as u16))
}

/// The classes whose members `predicate` relates to themselves.
pub(crate) fn reflexive_classes(predicate: FloatPredicate) -> FloatClass {
    let when =
        |ordering, classes| if predicate.holds(ordering) { classes } else { FloatClass::NONE };
    when(None, FloatClass::NAN)
        | when(Some(std::cmp::Ordering::Equal), FloatClass::NAN.complement())
}

/// Whether a float within `facts` is in `classes`, if that is known.
fn test_classes(facts: FloatFacts, classes: FloatClass) -> Option<bool> {
    if facts.can_be(classes) {
        classes.contains(facts.classes()).then_some(true)
    } else {
        Some(false)
    }
}

pub(crate) fn float_with_bits(format: FloatFormat, int: &IntFacts) -> FloatFacts {
    let mask = |bits: &Int| bits.to_u128().unwrap_or(0);
    FloatFacts::of_bits(format, mask(int.bits().zeros()), mask(int.bits().ones()))
}

/// The facts about `fptosi` or `fptoui`, which give poison for a number out of range.
fn truncated(facts: FloatFacts, format: FloatFormat, width: Width, sign: Signedness) -> IntFacts {
    let fitting = |bound: Option<i128>| {
        let int = Int::from_i128(width, bound?);
        let back = match sign {
            Signedness::Signed => int.to_i128(),
            Signedness::Unsigned => int.to_u128().and_then(|int| int.try_into().ok()),
        };
        (back == bound).then_some(int)
    };
    let [least, greatest] = facts.integer_bounds(format).map(fitting);
    let least = least.unwrap_or_else(|| Int::min_value(width, sign));
    let greatest = greatest.unwrap_or_else(|| Int::max_value(width, sign));
    IntFacts::from_range(Range::between(least, greatest, sign))
}
