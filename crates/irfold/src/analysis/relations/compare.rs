//! Decides comparisons of integers and of addresses.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::order::{arithmetic_def, ascending, is_term_at_most, term_of};
use super::{Sources, decide_by_pair, has_relations, relate};
use crate::analysis::context::Context;
use crate::analysis::domain::{no_wrap, other_signedness};
use crate::analysis::{conditions, edges, facts, pointer};
use crate::ir::IntPredicate::{self, Eq, Ne};
use crate::ir::{Flags, Intrinsic, Op, Opcode, Signedness, Value};
use crate::num::Int;

/// How many operations a comparison is traced back through.
const MAX_DEPTH: u32 = 6;

/// The value of `a predicate b` here, in every lane, unless an operand is poison. An undef
/// that both operands depend on is taken to be the same in both.
pub(crate) fn decide(
    cx: &mut Context<'_>,
    predicate: IntPredicate,
    a: Value,
    b: Value,
) -> Option<bool> {
    decide_within(cx, predicate, a, b, MAX_DEPTH)
}

/// As [`decide`], for an `icmp` with `flags`.
#[inline(always)]
pub(crate) fn decide_flagged(
    cx: &mut Context<'_>,
    predicate: IntPredicate,
    flags: Flags,
    a: Value,
    b: Value,
) -> Option<bool> {
    let either_way = flags.contains(Flags::SAMESIGN) && !predicate.is_equality();
    decide(cx, predicate, a, b)
        .or_else(|| either_way.then(|| decide(cx, other_signedness(predicate), a, b))?)
}

/// Whether an integer or a pointer is not zero in any lane, unless it is poison.
pub(crate) fn is_non_zero(cx: &mut Context<'_>, value: Value) -> bool {
    facts::int_facts(cx, value).is_non_zero()
}

/// The value that `consequence` has, unless it is poison, in each lane where `condition` has
/// the value `holds`. Both are `i1`, or vectors of it.
pub(crate) fn implies(
    cx: &mut Context<'_>,
    condition: Value,
    holds: bool,
    consequence: Value,
) -> Option<bool> {
    conditions::supposing(cx, condition, holds, |cx| facts::known_truth(cx, consequence)).flatten()
}

fn decide_within(
    cx: &mut Context<'_>,
    predicate: IntPredicate,
    a: Value,
    b: Value,
    depth: u32,
) -> Option<bool> {
    if a == b {
        return Some(predicate.holds(Ordering::Equal));
    }
    if cx.is_beyond_comparing(a) {
        return None;
    }
    if a.is_const() && !b.is_const() {
        return decide_within(cx, predicate.swapped(), b, a, depth);
    }
    let (left, right) = (facts::int_fact(cx, a), facts::int_fact(cx, b));
    if let Some(known) = cx
        .state
        .facts
        .compare(predicate, left, right)
        .or_else(|| decide_by_pair(cx, predicate, a, b))
    {
        return Some(known);
    }
    if let Some(known) = pointer::decide_addresses(cx, predicate, a, b) {
        return Some(known);
    }
    // Against a constant, a value's own facts already say all that its definition does.
    if b.is_const() && !has_relations(cx, a) {
        return None;
    }
    let depth = depth.checked_sub(1)?;
    let ordered = match predicate.signedness() {
        Some(signedness) => decide_order(cx, predicate, signedness, a, b),
        None => are_apart(cx, a, b, depth).then_some(predicate == Ne),
    };
    ordered.or_else(|| {
        let (predicate, a, b) = peel(cx, predicate, a, b)?;
        decide_within(cx, predicate, a, b, depth)
    })
}

fn decide_order(
    cx: &mut Context<'_>,
    predicate: IntPredicate,
    signedness: Signedness,
    a: Value,
    b: Value,
) -> Option<bool> {
    if !may_be_ordered(cx, a, b) {
        return None;
    }
    let (low, high, gap) = ascending(predicate, a, b);
    let (low, high) = (term_of(cx, low, signedness), term_of(cx, high, signedness));
    if is_term_at_most(cx, low, high, gap) {
        return Some(true);
    }
    if is_term_at_most(cx, high, low, 1 - gap) {
        return Some(false);
    }
    // An inequality makes a loose bound strict.
    let (low, high) = if gap == 1 { (low, high) } else { (high, low) };
    (decide_by_pair(cx, Ne, a, b) == Some(true) && is_term_at_most(cx, low, high, 0))
        .then_some(gap == 1)
}

/// Whether `a` and `b` are unequal in every lane, unless one is poison.
pub(crate) fn differ(cx: &mut Context<'_>, a: Value, b: Value) -> bool {
    let mut pair = Some((a, b));
    for _ in 0..MAX_DEPTH {
        let Some((a, b)) = pair.filter(|(a, b)| a != b) else { break };
        if let Some(equal) = decide_by_pair(cx, Eq, a, b) {
            return !equal;
        }
        if has_relations(cx, a) && has_relations(cx, b) {
            return decide(cx, Eq, a, b) == Some(false);
        }
        let (left, right) = (facts::int_fact(cx, a), facts::int_fact(cx, b));
        if cx.state.facts.compare(Eq, left, right) == Some(false)
            || are_built_apart(cx, a, b, MAX_DEPTH)
        {
            return true;
        }
        pair = peel(cx, Eq, a, b).map(|(_, a, b)| (a, b));
    }
    false
}

fn are_apart(cx: &mut Context<'_>, a: Value, b: Value, depth: u32) -> bool {
    let is_ordered = |cx: &mut Context<'_>, signedness| {
        let (a, b) = (term_of(cx, a, signedness), term_of(cx, b, signedness));
        is_term_at_most(cx, a, b, 1) || is_term_at_most(cx, b, a, 1)
    };
    are_built_apart(cx, a, b, depth)
        || may_be_ordered(cx, a, b)
            && (is_ordered(cx, Signedness::Unsigned) || is_ordered(cx, Signedness::Signed))
}

/// Whether `a` and `b` share a value that they are computed from, or either has one that a
/// condition relates to another.
pub(crate) fn may_be_linked(cx: &Context<'_>, a: Value, b: Value) -> bool {
    let (left, right) = (Sources::of(cx, a), Sources::of(cx, b));
    left.meets(&right) || is_related(cx, &left) || is_related(cx, &right)
}

#[inline]
fn is_related(cx: &Context<'_>, sources: &Sources) -> bool {
    sources.iter().any(|&source| has_relations(cx, source))
}

/// Whether a chain of bounds from one of `a` and `b` could end at the other, or at its range. If
/// not, the order prover is not asked. That is a limit on its reach and no shortcut: now and then it
/// would find a way through the values' facts.
fn may_be_ordered(cx: &mut Context<'_>, a: Value, b: Value) -> bool {
    let (left, right) = (Sources::of(cx, a), Sources::of(cx, b));
    let has_range = |cx: &mut Context<'_>, value| {
        cx.types().int_width(cx.type_of(value)).is_some()
            && !facts::int_facts(cx, value).is_unknown()
    };
    left.meets(&right)
        || match (is_related(cx, &left), is_related(cx, &right)) {
            (true, false) => has_range(cx, b),
            (false, true) => has_range(cx, a),
            (both, _) => both,
        }
}

/// Whether the definitions of `a` and `b` keep them unequal.
fn are_built_apart(cx: &mut Context<'_>, a: Value, b: Value, depth: u32) -> bool {
    [(a, b), (b, a)].into_iter().any(|(a, b)| match cx.opcode(a) {
        Some(Opcode::Select) => arms_differ(cx, a, b, depth),
        Some(opcode) if opcode.is_int_binary() || opcode == Opcode::ExtractValue => {
            is_moved_from(cx, a, b)
        }
        _ => false,
    }) || phis_differ(cx, a, b, depth)
}

/// Whether `moved` is `start` after an operation that cannot leave it as it is.
fn is_moved_from(cx: &mut Context<'_>, moved: Value, start: Value) -> bool {
    let Some(op @ Op { operands: &[a, b], .. }) = arithmetic_def(cx, moved) else {
        return false;
    };
    let by = match op.opcode {
        _ if a == start => b,
        Opcode::Add | Opcode::Xor | Opcode::Mul if b == start => a,
        _ => return false,
    };
    let exact = op.flags.intersects(Flags::NUW | Flags::NSW);
    match op.opcode {
        Opcode::Add | Opcode::Sub | Opcode::Xor => is_non_zero(cx, by),
        Opcode::Shl => is_non_zero(cx, by) && is_non_zero(cx, start),
        Opcode::Mul if exact => {
            let factor = facts::int_facts(cx, by).clone();
            !factor.contains(&Int::one(factor.width())) && is_non_zero(cx, start)
        }
        _ => false,
    }
}

fn arms_differ(cx: &mut Context<'_>, select: Value, other: Value, depth: u32) -> bool {
    let Some(Op { opcode: Opcode::Select, operands: &[condition, yes, no], .. }) = cx.def(select)
    else {
        return false;
    };
    let others = match cx.def(other) {
        Some(Op { opcode: Opcode::Select, operands: &[same, yes, no], .. })
            if same == condition =>
        {
            [yes, no]
        }
        _ => [other; 2],
    };
    [yes, no]
        .into_iter()
        .zip(others)
        .all(|(a, b)| decide_within(cx, Eq, a, b, depth / 2) == Some(false))
}

/// Whether two phis of one block differ on every edge; round a loop, by induction.
fn phis_differ(cx: &mut Context<'_>, a: Value, b: Value, depth: u32) -> bool {
    let function = cx.function;
    let Some((first, second)) = cx.as_phi(a).zip(cx.as_phi(b)) else { return false };
    let (block, edges) = (function[first].block, function.blocks_of(first));
    if block != function[second].block
        || edges.len() > 8
        || cx.state.place.some_lanes
        || !cx.flow().is_reachable(block)
    {
        return false;
    }
    // The way in comes first: it costs less, and most often ends the search.
    let entries = edges.iter().zip(function.operands(first));
    let mut entries: SmallVec<[_; 8]> = entries.collect();
    entries.sort_by_key(|&(&from, _)| cx.flow().is_back_edge(from, block));
    entries.into_iter().all(|(&from, &left)| {
        let Some(right) = cx.incoming_from(second, from) else { return false };
        !edges::takes_edge(cx, from, block)
            || cx.scoped(|cx| {
                conditions::step_back(cx, from, block);
                let around = cx.flow().dominates(block, from);
                around && relate(cx, Ne, a, b).is_err()
                    || decide_within(cx, Eq, left, right, depth / 2) == Some(false)
            })
    })
}

/// An equivalent comparison of the operands, if both sides apply one injective function.
fn peel(
    cx: &mut Context<'_>,
    predicate: IntPredicate,
    a: Value,
    b: Value,
) -> Option<(IntPredicate, Value, Value)> {
    if !cx.is_arithmetic(a) || !cx.is_arithmetic(b) {
        return None;
    }
    let (left, right) = (arithmetic_def(cx, a)?, arithmetic_def(cx, b)?);
    let (opcode, flags, signedness) =
        (left.opcode, left.flags & right.flags, predicate.signedness());
    if opcode != right.opcode {
        return None;
    }
    let keeps_order = signedness.is_none_or(|signedness| flags.contains(no_wrap(signedness)));
    let no_loss = keeps_order && flags.intersects(Flags::NUW | Flags::NSW);
    match (left.operands, right.operands) {
        (&[x], &[y]) if cx.type_of(x) == cx.type_of(y) => match opcode {
            Opcode::ZExt => Some((predicate.with_signedness(Signedness::Unsigned), x, y)),
            Opcode::SExt => Some((predicate, x, y)),
            Opcode::PtrToInt | Opcode::PtrToAddr | Opcode::IntToPtr
                if cx.width_of(x) == cx.width_of(a) =>
            {
                Some((predicate, x, y))
            }
            Opcode::Trunc if no_loss => Some((predicate, x, y)),
            Opcode::Intrinsic(Intrinsic::BSwap | Intrinsic::BitReverse) if signedness.is_none() => {
                Some((predicate, x, y))
            }
            _ => None,
        },
        (&[p, q], &[r, s]) => {
            if opcode == Opcode::Sub && p == r {
                return keeps_order.then_some((predicate.swapped(), q, s));
            }
            let commuted = [(p, r, q, s), (q, s, p, r), (p, s, q, r), (q, r, p, s)];
            let forms = &commuted[..if opcode.commuted() == Some(opcode) { 4 } else { 1 }];
            let &(x, y, common, _) = forms.iter().find(|form| form.2 == form.3)?;
            let injective = match opcode {
                Opcode::Add | Opcode::Sub => keeps_order,
                Opcode::Xor if cx.as_int(common).is_some_and(|mask| mask.is_all_ones()) => {
                    return Some((predicate.swapped(), x, y));
                }
                Opcode::Xor => signedness.is_none(),
                Opcode::Shl => no_loss,
                Opcode::Mul => {
                    let factor = facts::int_facts(cx, common).clone();
                    let odd = signedness.is_none() && factor.bits().ones().bit(0);
                    odd || no_loss
                        && factor.is_non_zero()
                        && (signedness != Some(Signedness::Signed) || factor.is_non_negative())
                }
                Opcode::LShr | Opcode::UDiv => {
                    flags.contains(Flags::EXACT) && signedness != Some(Signedness::Signed)
                }
                Opcode::AShr => flags.contains(Flags::EXACT),
                Opcode::SDiv => flags.contains(Flags::EXACT) && signedness.is_none(),
                _ => false,
            };
            injective.then_some((predicate, x, y))
        }
        _ => None,
    }
}
