//! Follows what is learnt of a value, such as a condition, back to those that it is computed from.

mod cases;
mod executed;
mod floats;
mod paths;

pub(super) use executed::assume_executed;
pub(super) use paths::{
    assume_path_on, assume_path_where, branch_matters_from, may_tell_path, path_to, step_back,
    try_edge,
};

use smallvec::SmallVec;

use super::context::Context;
use super::domain::other_signedness;
use super::facts::FactId;
use super::{facts, readers, relations};
use crate::ir::{Flags, InstId, IntPredicate, Intrinsic, Op, Opcode, Signedness, TypeId, Value};
use cases::{learn_either, revisit_wholes};
use floats::{assume_float_bits, assume_float_test};
use paths::learn_arrival;

/// What is being supposed cannot be, so the place where it would hold is never reached.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contradiction;

pub(super) type Learnt = Result<(), Contradiction>;

/// A condition is always followed back through this many values; beyond that, it is charged to the
/// budget.
const FREE_STEPS: usize = 12;

#[derive(Debug, Default)]
pub(super) struct Conditions {
    /// The values that a condition is yet to be followed through, each with what it says of them.
    worklist: Vec<(Value, FactId)>,
}

/// Runs `body` as if `condition` had the value `holds`, which means not poison either. Gives
/// `None` if it cannot. For a vector, results are valid only in the lanes where it does.
pub(super) fn supposing<'a, T>(
    cx: &mut Context<'a>,
    condition: Value,
    holds: bool,
    body: impl FnOnce(&mut Context<'a>) -> T,
) -> Option<T> {
    cx.scoped(|cx| suppose(cx, condition, holds).ok().map(|()| body(cx)))
}

/// As [`assume`], for one use of `condition`. Unlike a branch, that says nothing of what
/// other lanes hold, nor of what another use of an undef sees.
pub(super) fn suppose(cx: &mut Context<'_>, condition: Value, holds: bool) -> Learnt {
    cx.state.place.supposing = true;
    cx.state.place.some_lanes |= cx.types().is_vector(cx.type_of(condition));
    assume(cx, condition, holds)
}

/// Takes `condition` to have the value `holds` until the scope closes.
fn assume(cx: &mut Context<'_>, condition: Value, holds: bool) -> Learnt {
    // Brought up to date once here, the values under it need only be peeked at afterwards.
    if let Some(inst) = condition.as_inst() {
        facts::inst_fact(cx, inst);
    }
    learn(cx, condition, FactId::of_truth(Some(holds)))
}

/// The facts about `value` as they stand, without looking for newer ones.
#[inline(always)]
fn peek_fact(cx: &mut Context<'_>, value: Value) -> FactId {
    match value.as_inst() {
        Some(inst) => facts::with_width(cx, cx.state.cache.peek(inst), value),
        None => facts::int_fact(cx, value),
    }
}

/// Takes `value` to be within `fact` and not poison, and follows that back to its operands.
fn learn(cx: &mut Context<'_>, value: Value, fact: FactId) -> Learnt {
    let base = cx.state.conditions.worklist.len();
    let (mut steps, mut outcome) = (0, learn_step(cx, value, fact));
    while outcome.is_ok()
        && cx.state.conditions.worklist.len() > base
        && (steps < FREE_STEPS || cx.spend(1))
    {
        let Some((value, fact)) = cx.state.conditions.worklist.pop() else { break };
        outcome = learn_step(cx, value, fact);
        steps += 1;
    }
    cx.state.conditions.worklist.truncate(base);
    outcome
}

fn learn_step(cx: &mut Context<'_>, value: Value, fact: FactId) -> Learnt {
    let old = peek_fact(cx, value);
    let new = cx.state.facts.meet(old, fact);
    if cx.state.facts.is_empty(new) {
        return Err(Contradiction);
    }
    let Some(inst) = value.as_inst().filter(|_| new != old) else { return Ok(()) };
    let outcome = learn_operands(cx, inst, new);
    cx.state.cache.narrow(inst, new);
    if outcome.is_ok() && new.truth().is_some() && relations::is_part(cx, inst) {
        return revisit_wholes(cx, inst);
    }
    outcome
}

#[inline]
fn queue(cx: &mut Context<'_>, value: Value, fact: FactId) {
    if !value.is_const() && !cx.state.facts.is_unknown(fact) {
        cx.state.conditions.worklist.push((value, fact));
    }
}

/// Whether `value`, by its facts as they stand, cannot be within `fact`.
fn excludes(cx: &mut Context<'_>, value: Value, fact: FactId) -> bool {
    let own = peek_fact(cx, value);
    let both = cx.state.facts.meet(own, fact);
    cx.state.facts.is_empty(both)
}

/// Queues what it says of its operands that the result of `inst` is within `result`.
fn learn_operands(cx: &mut Context<'_>, inst: InstId, result: FactId) -> Learnt {
    let op = cx.function.op(inst);
    match (op.opcode, op.operands, result.truth()) {
        (Opcode::Parameter | Opcode::Load | Opcode::Call, ..) => {}
        (Opcode::ICmp(_), &[a, _], _) if cx.is_beyond_comparing(a) => {}
        (Opcode::ICmp(predicate), &[a, b], Some(holds)) => {
            let predicate = if holds { predicate } else { predicate.inverse() };
            queue_comparison(cx, predicate, a, b)?;
            if op.flags.contains(Flags::SAMESIGN) && !predicate.is_equality() {
                queue_comparison(cx, other_signedness(predicate), a, b)?;
            }
        }
        (Opcode::FCmp(_) | Opcode::Intrinsic(Intrinsic::IsFpClass), _, Some(holds)) => {
            assume_float_test(cx, op, holds)?
        }
        (Opcode::Select, &[condition, a, b], _)
            if cx.type_of(condition) == cx.bool_type_like(op.ty) =>
        {
            let chosen = match [a, b].map(|arm| excludes(cx, arm, result)) {
                [true, true] => return Err(Contradiction),
                [false, false] => peek_fact(cx, condition).truth(),
                [_, not_second] => Some(not_second),
            };
            let case = |chosen| {
                [(if chosen { a } else { b }, result), (condition, FactId::of_truth(Some(chosen)))]
            };
            match chosen {
                Some(chosen) => {
                    case(chosen).into_iter().for_each(|(value, fact)| queue(cx, value, fact))
                }
                None => learn_either(cx, inst, [case(true), case(false)])?,
            }
        }
        (Opcode::And | Opcode::Or, &[a, b], Some(holds))
            if holds == (op.opcode == Opcode::Or)
                && op.ty == TypeId::BOOL
                && [a, b].iter().all(|&operand| peek_fact(cx, operand).truth().is_none()) =>
        {
            let opposite = FactId::of_truth(Some(!holds));
            learn_either(cx, inst, [[(a, result); 2], [(a, opposite), (b, result)]])?
        }
        (Opcode::Phi, ..) => learn_arrival(cx, inst, result)?,
        (Opcode::ExtractValue, &[aggregate, field], Some(overflowed)) if !cx.is_zero(field) => {
            learn_overflow(cx, aggregate, overflowed)?
        }
        (Opcode::Intrinsic(Intrinsic::Expect | Intrinsic::ExpectWithProbability), &[a, ..], _) => {
            queue(cx, a, result)
        }
        (opcode, operands, _) if opcode.propagates_poison() => {
            let is_int = |ty| cx.types().int_width(ty).is_some();
            if is_int(op.ty)
                && opcode.is_lanewise()
                && operands.iter().all(|&operand| is_int(cx.type_of(operand)))
            {
                if says_more_than_operands(cx, op, result) {
                    relations::note_parts(cx, inst);
                }
                return learn_int_operands(cx, op, result);
            }
            return learn_across_types(cx, op, result);
        }
        _ => {}
    }
    Ok(())
}

/// Whether it takes more than a fact about each operand to hold that `op` is within `result`.
#[inline]
fn says_more_than_operands(cx: &Context<'_>, op: Op<'_>, result: FactId) -> bool {
    match (op.opcode, op.operands) {
        (
            Opcode::Add | Opcode::Sub | Opcode::Mul | Opcode::Intrinsic(Intrinsic::USubSat),
            &[a, b],
        ) => !a.is_const() && !b.is_const(),
        (Opcode::URem | Opcode::SRem, _) => true,
        (Opcode::And, &[_, mask]) => {
            let result = cx.state.facts.int(result);
            result.as_constant().is_none()
                && result.range().bounds().is_some_and(|(first, _)| !first.is_one())
                && cx.as_int(mask).is_some_and(|mask| mask.increment().is_power_of_two())
        }
        _ => false,
    }
}

fn learn_int_operands(cx: &mut Context<'_>, op: Op<'_>, result: FactId) -> Learnt {
    let facts = match *op.operands {
        [a] => &[peek_fact(cx, a)][..],
        [a, b] => &[peek_fact(cx, a), peek_fact(cx, b)],
        // A funnel shift that gives a number other than zero has one to shift.
        [a, b, _]
            if a == b
                && matches!(op.opcode, Opcode::Intrinsic(Intrinsic::FShl | Intrinsic::FShr)) =>
        {
            if cx.state.facts.int(result).is_non_zero() {
                let own = peek_fact(cx, a);
                let fact = cx.state.facts.non_zero(own);
                queue(cx, a, fact);
            }
            return Ok(());
        }
        _ => return Ok(()),
    };
    if let (Opcode::Sub | Opcode::Xor, &[a, b]) = (op.opcode, op.operands)
        && !a.is_const()
        && !b.is_const()
    {
        let result = cx.state.facts.int(result);
        if result.is_non_zero() {
            relations::relate(cx, IntPredicate::Ne, a, b)?;
        } else if result.as_constant().is_some() {
            relations::relate(cx, IntPredicate::Eq, a, b)?;
        }
    }
    for (index, &operand) in (0..).zip(op.operands) {
        // A sum with an arbitrary term says next to nothing of the other.
        let is_lost = matches!(op.opcode, Opcode::Add | Opcode::Sub | Opcode::Xor)
            && !op.flags.contains(Flags::NUW)
            && cx.state.facts.is_unknown(facts[usize::from(1 - index)]);
        if !is_lost && readers::matters_from(cx, operand, readers::current_moment(cx)) {
            let fact = cx.state.facts.operand_within(op.opcode, op.flags, index, result, facts);
            queue(cx, operand, fact);
        }
    }
    Ok(())
}

/// As [`learn_operands`], for an operation with a pointer or a float on either side.
fn learn_across_types(cx: &mut Context<'_>, op: Op<'_>, result: FactId) -> Learnt {
    let source = op.operands[0];
    let ty = cx.type_of(source);
    match op.opcode {
        Opcode::BitCast if cx.types().float_format(ty).is_some() => {
            return assume_float_bits(cx, op, &cx.state.facts.int(result).clone());
        }
        Opcode::PtrToInt | Opcode::PtrToAddr | Opcode::IntToPtr | Opcode::BitCast => {
            let stable = [ty, op.ty].iter().all(|&ty| {
                cx.pool().pointer_layout(ty).is_none_or(|layout| !layout.is_non_integral())
            });
            if stable && cx.fact_width(ty) == cx.fact_width(op.ty) {
                queue(cx, source, result);
            }
        }
        _ => {}
    }
    Ok(())
}

fn learn_overflow(cx: &mut Context<'_>, aggregate: Value, overflowed: bool) -> Learnt {
    let Some((call, op)) = aggregate.as_inst().zip(cx.def(aggregate)) else { return Ok(()) };
    let Some(operator) = facts::checked_operator(op.opcode) else { return Ok(()) };
    cx.state.cache.narrow(call, FactId::of_truth(Some(overflowed)));
    if operator == (Opcode::Sub, Signedness::Unsigned) {
        let predicate = if overflowed { IntPredicate::Ult } else { IntPredicate::Uge };
        queue_comparison(cx, predicate, op.operands[0], op.operands[1])?;
    } else if let (operator, Signedness::Unsigned, false) = (operator.0, operator.1, overflowed) {
        let exact = Op::new(operator, cx.type_of(op.operands[0]), op.operands);
        let result = facts::with_width(cx, FactId::NOTHING, op.operands[0]);
        learn_from_flags(cx, call, exact.with_flags(Flags::NUW), result)?;
    }
    Ok(())
}

#[inline(always)]
fn queue_comparison(cx: &mut Context<'_>, predicate: IntPredicate, a: Value, b: Value) -> Learnt {
    let (left, right) = (peek_fact(cx, a), peek_fact(cx, b));
    let narrowed = cx.state.facts.satisfying(left, predicate, right);
    if cx.state.facts.is_empty(narrowed) {
        return Err(Contradiction);
    }
    // Most tests against a constant are wholly captured by the value's own facts.
    if !b.is_const() || cx.state.facts.compare(predicate, narrowed, right) != Some(true) {
        relations::relate(cx, predicate, a, b)?;
    }
    if !b.is_const() {
        let narrowed = cx.state.facts.satisfying(right, predicate.swapped(), left);
        queue(cx, b, narrowed);
    }
    queue(cx, a, narrowed);
    Ok(())
}

/// The value of `a predicate b` here, for a constant `b`, if the other value would leave an operand of
/// `a` with known bits that do not fit its range. The facts about `a` itself cannot show that, since
/// a sum loses the bits in the middle, and a mask loses the range.
#[inline]
pub(super) fn decide_by_operand(
    cx: &mut Context<'_>,
    predicate: IntPredicate,
    a: Value,
    b: Value,
) -> Option<bool> {
    use Opcode::{Add, And, Or, Sub, Trunc, Xor};
    let op = cx
        .def(a)
        .filter(|op| b.is_const() && matches!(op.opcode, Add | Sub | And | Or | Xor | Trunc))?;
    let operand = match *op.operands {
        [x, y] if x.is_const() != y.is_const() => {
            if y.is_const() {
                x
            } else {
                y
            }
        }
        [x] => x,
        _ => return None,
    };
    let known = facts::int_facts(cx, operand);
    let is_lossy = if matches!(op.opcode, Add | Sub) {
        known.has_inner_bits()
    } else {
        known.has_ragged_range()
    };
    if !is_lossy {
        return None;
    }
    let (left, right) = (facts::int_fact(cx, a), facts::int_fact(cx, b));
    [true, false].into_iter().find(|&holds| {
        let contrary = if holds { predicate.inverse() } else { predicate };
        let fact = cx.state.facts.satisfying(left, contrary, right);
        cx.scoped(|cx| {
            cx.state.place.supposing = true;
            cx.state.place.some_lanes |= cx.types().is_vector(op.ty);
            learn(cx, a, fact).is_err()
        })
    })
}

/// Takes `inst`, an operation on integers, not to be poison until the scope closes.
fn assume_flags_hold(cx: &mut Context<'_>, inst: InstId) -> Learnt {
    let (op, result) = (cx.function.op(inst), facts::int_fact(cx, inst.into()));
    learn_from_flags(cx, inst, op, result)
}

/// Takes the flags of `op`, which `inst` computes within `result`, to hold. A `sub` must have `nuw`.
fn learn_from_flags(cx: &mut Context<'_>, inst: InstId, op: Op<'_>, result: FactId) -> Learnt {
    if let (Opcode::Sub, &[a, b]) = (op.opcode, op.operands) {
        relations::relate(cx, IntPredicate::Uge, a, b)?;
    } else if op.operands.len() > 1 && !op.operands.iter().any(|operand| operand.is_const()) {
        relations::note_parts(cx, inst);
    }
    let known: SmallVec<[FactId; 2]> =
        op.operands.iter().map(|&operand| facts::int_fact(cx, operand)).collect();
    for (index, &operand) in (0..).zip(op.operands).filter(|(_, operand)| !operand.is_const()) {
        let fact = cx.state.facts.operand_within(op.opcode, op.flags, index, result, &known);
        learn(cx, operand, fact)?;
    }
    Ok(())
}

/// Takes `value` to be neither zero nor poison until the scope closes.
fn assume_non_zero(cx: &mut Context<'_>, value: Value) -> Learnt {
    let known = facts::int_fact(cx, value);
    let fact = cx.state.facts.non_zero(known);
    learn(cx, value, fact)
}
