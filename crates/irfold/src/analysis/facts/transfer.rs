//! The facts about an integer or an address, from those about its operands.

use smallvec::SmallVec;

use super::correlated::related_fact;
use super::float::{facts_from_float, float_op_facts};
use super::idioms::{idiom_facts, is_used_by};
use super::lanes::lane_op_facts;
use super::overflow::{checked_field_fact, checked_operator, overflows};
use super::table::FactId;
use super::values::{int_fact, known_truth, unknown_fact, with_width};
use crate::analysis::context::Context;
use crate::analysis::domain::{IntFacts, Range};
use crate::analysis::{conditions, phis, pointer, poison, relations, undef};
use crate::ir::{ConstId, Detail, InstId, Intrinsic, Op, Opcode, Value};
use crate::num::{Int, Width};

/// How many of a value's operands are searched on behalf of one of its users.
const MAX_INPUTS: usize = 256;

pub(super) fn truth(known: Option<bool>) -> IntFacts {
    known.map_or(IntFacts::unknown(Width::BOOL), |value| IntFacts::constant(Int::from_bool(value)))
}

/// The values whose facts [`transfer`] reads.
#[inline(always)]
pub(super) fn inputs_of<'a>(cx: &Context<'a>, inst: InstId) -> &'a [Value] {
    let function = cx.function;
    let reads = match function[inst].opcode {
        Opcode::Parameter | Opcode::Load | Opcode::Alloca | Opcode::Call | Opcode::Invoke => false,
        Opcode::Phi => phis::joins_on_demand(cx, inst) && !cx.state.place.some_lanes,
        opcode => !opcode.is_terminator() && (opcode.is_lanewise() || !cx.state.place.some_lanes),
    };
    let operands = if reads { function.operands(inst) } else { &[] };
    &operands[..operands.len().min(MAX_INPUTS)]
}

/// The fact about `inst`, if its own type and attributes are all that there is to go by.
#[inline]
pub(super) fn declared_fact(cx: &mut Context<'_>, inst: InstId) -> Option<FactId> {
    let data = &cx.function[inst];
    let is_plain = match (data.opcode, data.detail) {
        (Opcode::Load, Detail::Access(access))
            if cx.reads_variable(inst) && cx.state.shortcuts.are_taken() =>
        {
            access.attrs.is_none()
        }
        (Opcode::Parameter | Opcode::Alloca, _) => false,
        _ => return None,
    };
    Some(if is_plain { unknown_fact(cx, inst.into()) } else { transfer(cx, inst) })
}

/// The fact about `inst` that follows from its operands and its attributes.
pub(super) fn transfer(cx: &mut Context<'_>, inst: InstId) -> FactId {
    let op = cx.function.op(inst);
    // A condition on some lanes says nothing of a value that mixes them with the rest.
    let mixes_lanes = |cx: &Context<'_>| {
        op.operands.iter().any(|&operand| cx.types().is_vector(cx.type_of(operand)))
    };
    if cx.state.place.some_lanes && !op.opcode.is_lanewise() && mixes_lanes(cx) {
        return FactId::NOTHING;
    }
    if op.opcode == Opcode::Phi {
        let fact = phis::phi_fact(cx, inst);
        return with_width(cx, fact, inst.into());
    }
    if let Some(width) = cx.fact_width(op.ty) {
        let computed = sized_op_fact(cx, &op, Some(inst), width);
        if !matches!(op.opcode, Opcode::Parameter | Opcode::Load) && !op.opcode.is_call() {
            return computed;
        }
        let Some(range) = cx.function.result_attrs(cx.pool(), inst).range else {
            return computed;
        };
        let declared = range_fact(cx, range, width);
        return cx.state.facts.meet(computed, declared);
    }
    if cx.types().float_format(op.ty).is_some() {
        let facts = float_op_facts(cx, op, Some(inst));
        return cx.state.facts.of(facts.into());
    }
    match (checked_operator(op.opcode), op.operands) {
        (Some((operator, signedness)), &[a, b]) => {
            FactId::of_truth(overflows(cx, operator, signedness, a, b))
        }
        _ => FactId::NOTHING,
    }
}

/// What the bounds in `range` say of an integer result.
fn range_fact(cx: &mut Context<'_>, range: ConstId, width: Width) -> FactId {
    let known = cx.state.facts.of_range(range).unwrap_or_else(|| {
        let pool = &mut *cx.code.folder.pool;
        let mut bounds = (0..).map_while(|index| {
            pool.element(range, index).and_then(|bound| pool.as_int(bound).cloned())
        });
        let ranges = std::iter::from_fn(|| {
            Some(IntFacts::from_range(Range::half_open(bounds.next()?, bounds.next()?)))
        });
        let fact = ranges
            .reduce(|a, b| a.join(&b))
            .map_or(FactId::NOTHING, |facts| cx.state.facts.of_int(facts));
        cx.state.facts.remember_range(range, fact);
        fact
    });
    if cx.state.facts.int(known).width() == width { known } else { FactId::NOTHING }
}

/// The facts about the result of `op`, an integer or a pointer. `origin` is the instruction,
/// unless the operation is made up.
pub(crate) fn op_facts(cx: &mut Context<'_>, op: Op<'_>, origin: Option<InstId>) -> IntFacts {
    let fact = op_fact(cx, op, origin);
    cx.state.facts.int(fact).clone()
}

/// The id of [`op_facts`].
pub(super) fn op_fact(cx: &mut Context<'_>, op: Op<'_>, origin: Option<InstId>) -> FactId {
    sized_op_fact(cx, &op, origin, cx.fact_width(op.ty).unwrap_or(Width::BOOL))
}

#[inline(always)]
fn sized_op_fact(
    cx: &mut Context<'_>,
    op: &Op<'_>,
    origin: Option<InstId>,
    width: Width,
) -> FactId {
    match (op.opcode, op.operands) {
        (opcode, &[a, b]) if opcode.is_int_binary() => binary_fact(cx, *op, origin, [a, b], width),
        (Opcode::ICmp(predicate), &[a, b]) => {
            FactId::of_truth(relations::decide_flagged(cx, predicate, op.flags, a, b))
        }
        (Opcode::Trunc | Opcode::ZExt | Opcode::SExt, &[a]) => {
            let operand = int_fact(cx, a);
            cx.state.facts.apply(op.opcode, op.flags, width, &[operand])
        }
        _ => rarer_op_fact(cx, *op, origin, width),
    }
}

fn rarer_op_fact(cx: &mut Context<'_>, op: Op<'_>, origin: Option<InstId>, width: Width) -> FactId {
    let is_int = |cx: &Context<'_>, ty| cx.types().int_width(ty).is_some();
    let facts = match (op.opcode, op.operands) {
        (Opcode::Select, &[condition, a, b]) => {
            let arms = chosen_arms(cx, condition, a, b, int_fact);
            let joined = arms
                .reduce(|a, b| cx.state.facts.join(a, b))
                .filter(|&joined| joined != FactId::NOTHING);
            return joined.unwrap_or_else(|| cx.state.facts.unknown(width));
        }
        (Opcode::Freeze, &[a]) => {
            let fact = int_fact(cx, a);
            return if undef::freeze_keeps_facts(cx, a) {
                fact
            } else {
                cx.state.facts.unknown(width)
            };
        }
        (Opcode::Phi, _) => return cx.state.facts.unknown(width),
        (Opcode::ExtractValue, &[aggregate, field]) => {
            return checked_field_fact(cx, aggregate, field, width);
        }
        (Opcode::ExtractElement | Opcode::InsertElement | Opcode::ShuffleVector, _) => {
            lane_op_facts(cx, op, width)
        }
        _ if !is_int(cx, op.ty) => return pointer::pointer_fact(cx, op, origin, width),
        (Opcode::PtrToInt | Opcode::PtrToAddr | Opcode::Load, _) => {
            return pointer::pointer_fact(cx, op, origin, width);
        }
        (Opcode::Call | Opcode::Invoke, _) => {
            match origin.and_then(|call| cx.returned_argument(call)) {
                Some(argument) => return int_fact(cx, argument),
                None => return cx.state.facts.unknown(width),
            }
        }
        (Opcode::Intrinsic(Intrinsic::Expect | Intrinsic::ExpectWithProbability), &[a, ..]) => {
            return int_fact(cx, a);
        }
        (Opcode::Intrinsic(_), operands)
            if op.opcode.is_lanewise()
                && operands.iter().all(|&operand| is_int(cx, cx.type_of(operand))) =>
        {
            let operands: SmallVec<[FactId; 3]> =
                operands.iter().map(|&operand| int_fact(cx, operand)).collect();
            let plain = cx.state.facts.apply(op.opcode, op.flags, width, &operands);
            let facts = idiom_facts(cx, op, cx.state.facts.int(plain).clone());
            if facts == *cx.state.facts.int(plain) || undef::may_correlate(cx, op, origin) {
                facts
            } else {
                cx.state.facts.int(plain).clone()
            }
        }
        (_, &[a, ..]) if cx.types().float_format(cx.type_of(a)).is_some() => {
            facts_from_float(cx, op, width)
        }
        (Opcode::BitCast | Opcode::Intrinsic(_), _) => lane_op_facts(cx, op, width),
        _ => return cx.state.facts.unknown(width),
    };
    cx.state.facts.of_vague_int(facts)
}

fn binary_fact(
    cx: &mut Context<'_>,
    op: Op<'_>,
    origin: Option<InstId>,
    [a, b]: [Value; 2],
    width: Width,
) -> FactId {
    let operands = [int_fact(cx, a), int_fact(cx, b)];
    if a == b && poison::is_never_undef(cx, a) {
        let facts = IntFacts::apply_to_same(
            op.opcode,
            op.flags,
            width,
            &operands.map(|id| cx.state.facts.int(id)),
        );
        return cx.state.facts.of_int(facts);
    }
    let plain = cx.state.facts.apply(op.opcode, op.flags, width, &operands);
    if a.is_const() || b.is_const() {
        return plain;
    }
    let may_be_idiom = is_used_by(cx, a, b) || is_used_by(cx, b, a) || a == b;
    let mut fact = plain;
    if may_be_idiom {
        let facts = idiom_facts(cx, op, cx.state.facts.int(plain).clone());
        fact = cx.state.facts.of_int(facts);
    }
    let fact = related_fact(cx, op, a, b, fact);
    // What a branch has found of two values holds for every choice of undef.
    let sharper = fact != plain
        && (relations::has_relations(cx, a) && relations::has_relations(cx, b)
            || undef::may_correlate(cx, op, origin));
    if sharper { fact } else { plain }
}

/// `facts` of each arm that a select may choose, given that it chooses it.
pub(super) fn chosen_arms<'a, T>(
    cx: &mut Context<'a>,
    condition: Value,
    a: Value,
    b: Value,
    facts: impl Fn(&mut Context<'a>, Value) -> T,
) -> std::iter::Flatten<std::array::IntoIter<Option<T>, 2>> {
    let known = known_truth(cx, condition);
    // With undef in the condition, the arm may see another value than the one that was tested.
    let informative =
        known.is_none() && !(a.is_const() && b.is_const()) && poison::is_never_undef(cx, condition);
    let mut arm = |arm: Value, chosen: bool| {
        if known == Some(!chosen) || cx.is_poison(arm) {
            return None;
        }
        let plain = facts(cx, arm);
        if !informative || arm.is_const() {
            return Some(plain);
        }
        cx.nested(|cx| conditions::supposing(cx, condition, chosen, |cx| facts(cx, arm)))
            .unwrap_or(Some(plain))
    };
    [arm(a, true), arm(b, false)].into_iter().flatten()
}
