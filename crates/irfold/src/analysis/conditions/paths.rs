//! What it says of the values tested on the way that control takes an edge, or a path of them.

use smallvec::SmallVec;

use super::{Contradiction, Learnt, assume, excludes, learn};
use crate::analysis::context::{Context, Scope};
use crate::analysis::domain::IntFacts;
use crate::analysis::facts::FactId;
use crate::analysis::readers::Moment;
use crate::analysis::{edges, facts, readers, relations};
use crate::ir::{BlockId, InstId, IntPredicate, Opcode, Signedness, Value};
use crate::num::Int;

/// How many blocks up from an edge its conditions are gathered.
const MAX_PATH: usize = 8;
/// A `switch` with more cases than this is charged to the budget.
const FREE_CASES: usize = 12;

/// Whether the condition at the end of `block` could change an answer at `moment` or later. One
/// that is already known does, since it rules an edge out.
#[inline(always)]
pub(crate) fn branch_matters_from(cx: &mut Context<'_>, block: BlockId, moment: Moment) -> bool {
    cx.tested_by(block).is_some_and(|tested| {
        readers::matters_from(cx, tested, moment)
            || !tested.is_const() && facts::is_determined(cx, tested)
    })
}

/// As [`assume_edge`], in a new scope. If the edge cannot be taken, nothing is assumed.
pub(crate) fn try_edge(cx: &mut Context<'_>, from: BlockId, to: BlockId) -> Option<Scope> {
    let scope = cx.open_scope();
    assume_edge(cx, from, to).inspect_err(|_| cx.close_scope(scope)).ok().map(|()| scope)
}

/// Takes control to pass from `from` to `to`.
fn assume_edge(cx: &mut Context<'_>, from: BlockId, to: BlockId) -> Learnt {
    let Some(terminator) = cx.function.terminator(from) else { return Ok(()) };
    let op = cx.function.op(terminator);
    match (op.opcode, op.operands, cx.function.blocks_of(terminator)) {
        (Opcode::Br, &[condition], &[yes, no]) if yes != no => assume(cx, condition, to == yes),
        (Opcode::Switch, &[value, ..], &[default, ..]) if default == to => {
            assume_default(cx, value, terminator)
        }
        (Opcode::Switch, &[value, ..], _) => {
            let cases = cx.flow().edges_between(from, to);
            if cases.len() > FREE_CASES && !cx.spend(cases.len()) {
                return Ok(());
            }
            let (known, mut possible) = (facts::int_fact(cx, value), None);
            for edge in cases {
                let case = facts::int_fact(
                    cx,
                    op.operands[cx.flow().edges(edge..edge + 1)[0].slot as usize],
                );
                let case = cx.state.facts.meet(case, known);
                possible = Some(cx.state.facts.join(possible.unwrap_or(case), case));
            }
            possible.map_or(Ok(()), |possible| learn(cx, value, possible))
        }
        _ => Ok(()),
    }
}

/// Takes `value` to be none of the cases that `switch` sends elsewhere than its default.
fn assume_default(cx: &mut Context<'_>, value: Value, switch: InstId) -> Learnt {
    let (operands, targets) = (cx.function.operands(switch), cx.function.blocks_of(switch));
    if value.is_const() || operands.len() > FREE_CASES && !cx.spend(operands.len()) {
        return Ok(());
    }
    let mut excluded = Vec::new();
    for (&case, _) in operands.iter().zip(targets).filter(|(_, target)| **target != targets[0]) {
        relations::relate(cx, IntPredicate::Ne, value, case)?;
        excluded.extend(cx.as_int(case).cloned());
    }
    // A range loses only its ends, so the cases are taken off in both directions.
    excluded.sort_by(|a, b| a.compare(b, Signedness::Unsigned));
    let without = |facts: IntFacts, case: &Int| {
        facts.satisfying(IntPredicate::Ne, &IntFacts::constant(case.clone()))
    };
    let facts = excluded
        .iter()
        .chain(excluded.iter().rev())
        .fold(facts::int_facts(cx, value).clone(), without);
    let fact = cx.state.facts.of_int(facts);
    learn(cx, value, fact)
}

/// As [`assume_path_where`], for the conditions that test one of `values` directly.
pub(crate) fn assume_path_on(
    cx: &mut Context<'_>,
    from: BlockId,
    to: BlockId,
    values: &[Value],
) -> Learnt {
    let is_named = |value: &Value| !value.is_const() && values.contains(value);
    if !values.iter().any(is_named) {
        return Ok(());
    }
    assume_path_where(cx, from, to, |cx, tested| {
        is_named(&tested) || cx.def(tested).is_some_and(|test| test.operands.iter().any(is_named))
    })
}

/// Takes control to have come to `to` by way of `from`: the edge's own condition, and those that
/// hold in `from` but not already in the immediate dominator of `to`, if they are `wanted`.
pub(crate) fn assume_path_where<'a>(
    cx: &mut Context<'a>,
    from: BlockId,
    to: BlockId,
    wanted: impl Fn(&Context<'a>, Value) -> bool,
) -> Learnt {
    path_to(cx, from, to).into_iter().rev().try_for_each(|(from, to)| match cx.tested_by(from) {
        Some(tested) if wanted(cx, tested) => assume_past_edge(cx, from, to),
        _ => Ok(()),
    })
}

/// The edge from `from` to `to`, and before it those that control must take to get to `from` from
/// the immediate dominator of `to`. Of a long way round a loop, only the two ends are listed.
#[inline]
pub(crate) fn path_to(
    cx: &Context<'_>,
    from: BlockId,
    to: BlockId,
) -> SmallVec<[(BlockId, BlockId); MAX_PATH + 1]> {
    let (flow, mut path, mut block) = (cx.flow(), SmallVec::new(), Some(from));
    path.push((from, to));
    for _ in 1..MAX_PATH {
        let Some(at) = block.filter(|&at| !flow.dominates(at, to)) else { return path };
        if let Some(entry) = flow.only_entry(at) {
            path.push((entry, at));
        }
        block = flow.dominator(at);
    }
    if let (Some(at), &[yes, no]) = (block, cx.function.successors(to)) {
        let leads_on =
            |&next: &BlockId| flow.only_entry(next) == Some(to) && flow.dominates(next, at);
        path.extend([yes, no].into_iter().find(leads_on).map(|next| (to, next)));
    }
    path
}

/// As [`assume_edge`], away from the place of the branch. Only what it compares is brought up to
/// date: to decide the comparison anew would cost more than all the rest.
fn assume_past_edge(cx: &mut Context<'_>, from: BlockId, to: BlockId) -> Learnt {
    let function = cx.function;
    let branch = function.terminator(from).filter(|&end| function[end].opcode == Opcode::Br);
    if let Some(branch) = branch
        && let (&[condition], &[yes, no]) = (function.operands(branch), function.blocks_of(branch))
        && let Some(test) = cx.def(condition).filter(|op| matches!(op.opcode, Opcode::ICmp(_)))
        && yes != no
    {
        for &operand in test.operands {
            facts::int_fact(cx, operand);
        }
        return learn(cx, condition, FactId::of_truth(Some(to == yes)));
    }
    assume_edge(cx, from, to)
}

/// Moves to the end of the edge from `from` to `to`, a block that dominates the current place,
/// until the scope closes. The incoming values of its phis may be asked about there.
pub(crate) fn step_back(cx: &mut Context<'_>, from: BlockId, to: BlockId) {
    if cx.flow().is_back_edge(from, to) {
        cx.isolate(to);
    }
}

/// Whether the value of `phi` may tell which way control came: at most one incoming value is
/// variable.
pub(crate) fn may_tell_path(cx: &Context<'_>, phi: InstId) -> bool {
    let values = cx.function.operands(phi);
    values.len() <= MAX_PATH && values.iter().filter(|incoming| !incoming.is_const()).count() <= 1
}

/// If only one incoming value of `phi` can give `result`, control came by its edge.
pub(super) fn learn_arrival(cx: &mut Context<'_>, phi: InstId, result: FactId) -> Learnt {
    let (function, block) = (cx.function, cx.function[phi].block);
    let values = function.operands(phi);
    // In a loop's header, the incoming values and their conditions may belong to an earlier trip.
    if values.len() > MAX_PATH
        || cx.state.place.some_lanes
        || !cx.flow().is_reachable(block)
        || cx.flow().has_back_edge(block)
    {
        return Ok(());
    }
    let mut only = None;
    for (&incoming, &from) in values.iter().zip(function.blocks_of(phi)) {
        let excluded = incoming.is_const() && excludes(cx, incoming, result);
        if !excluded
            && edges::takes_edge(cx, from, block)
            && only.replace((incoming, from)).is_some()
        {
            return Ok(());
        }
    }
    let (incoming, from) = only.ok_or(Contradiction)?;
    let arrive = |cx: &mut Context<'_>| {
        let now = readers::current_moment(cx);
        assume_path_where(cx, from, block, |cx, tested| readers::matters_from(cx, tested, now))?;
        facts::int_fact(cx, incoming);
        learn(cx, incoming, result)
    };
    cx.nested(arrive).unwrap_or(Ok(()))
}
