//! The distance between two pointers with a common base, and the comparisons that it decides.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use smallvec::SmallVec;

use super::facts::surely_moves;
use super::objects::are_in_separate_objects;
use super::origin::{Reach, object_of, origin_of};
use crate::analysis::context::Context;
use crate::analysis::domain::IntFacts;
use crate::analysis::{facts, relations};
use crate::ir::Signedness::Signed;
use crate::ir::{Flags, InstId, IntPredicate, Op, Opcode, Value};
use crate::num::{Int, Width};

/// A number of bytes: a constant, plus signed indices times their strides.
#[derive(Clone, Debug, Default)]
pub(crate) struct Distance {
    pub(crate) bytes: i128,
    pub(crate) terms: SmallVec<[(Value, i128); 2]>,
    /// Whether a loop takes away some unknown amount, and whether one adds some.
    drifts: [bool; 2],
}

/// How many variable GEPs and loops a pointer is traced back through.
const MAX_EXPANSIONS: usize = 4;
const MAX_TERMS: usize = 8;

impl Distance {
    fn add_term(&mut self, index: Value, stride: i128) {
        match self.terms.iter().position(|term| term.0 == index) {
            Some(at) if self.terms[at].1 == -stride => drop(self.terms.remove(at)),
            Some(at) => self.terms[at].1 += stride,
            None => self.terms.push((index, stride)),
        }
    }

    pub(super) fn minus(mut self, other: &Self) -> Self {
        self.bytes -= other.bytes;
        self.drifts = [self.drifts[0] | other.drifts[1], self.drifts[1] | other.drifts[0]];
        other.terms.iter().for_each(|&(index, stride)| self.add_term(index, -stride));
        self
    }

    /// Whether `bytes` and `terms` are the whole of it.
    pub(crate) fn is_closed(&self) -> bool {
        self.drifts == [false; 2]
    }
}

/// `pointer` as a base plus a distance, from the nearest base to the farthest.
pub(super) fn bases_of(
    cx: &mut Context<'_>,
    pointer: Value,
    reach: Reach,
) -> SmallVec<[(Value, Distance); 2]> {
    let mut bases = SmallVec::new();
    let (mut next, mut distance) = (Some(pointer), Distance::default());
    while let Some(pointer) = next.filter(|_| bases.len() <= MAX_EXPANSIONS) {
        let origin = origin_of(cx, pointer, reach);
        distance.bytes += origin.offset;
        bases.push((origin.base, distance.clone()));
        next = origin.base.as_inst().and_then(|base| expand(cx, base, reach, &mut distance));
    }
    bases
}

/// The pointer that `inst` is derived from by a variable amount, which is added to `distance`.
fn expand(
    cx: &mut Context<'_>,
    inst: InstId,
    reach: Reach,
    distance: &mut Distance,
) -> Option<Value> {
    let op = cx.function.op(inst);
    if op.opcode == Opcode::Phi && reach == Reach::InBounds {
        return loop_start(cx, inst, distance);
    }
    let allowed = reach == Reach::Wrapping || op.flags.contains(Flags::INBOUNDS);
    if op.opcode != Opcode::GetElementPtr || !allowed || op.operands.len() > MAX_TERMS {
        return None;
    }
    let width = cx.fact_width(op.ty)?;
    for step in cx.pool().gep_terms(op)? {
        if step.scalable || step.index.is_some_and(|index| cx.width_of(index) > width) {
            return None;
        }
        let stride = i128::from(step.bytes);
        match step.index.map(|index| (index, cx.as_int(index))) {
            None => distance.bytes += stride,
            Some((index, None)) => distance.add_term(index, stride),
            Some((_, Some(count))) => {
                let bytes = i64::try_from(i128::from(count.to_i64()?) * stride).ok()?;
                distance.bytes += i128::from(bytes);
            }
        }
    }
    Some(op.operands[0])
}

/// Where a pointer starts that a loop only moves in bounds, by constant steps.
fn loop_start(cx: &mut Context<'_>, phi: InstId, distance: &mut Distance) -> Option<Value> {
    let (function, mut start) = (cx.function, None);
    let header = function[phi].block;
    if function.operands(phi).len() > MAX_TERMS || !cx.flow().is_reachable(header) {
        return None;
    }
    for (&incoming, &from) in function.operands(phi).iter().zip(function.blocks_of(phi)) {
        if !cx.flow().is_reachable(from) {
            continue;
        }
        if cx.flow().dominates(header, from) {
            let step = Some(origin_of(cx, incoming, Reach::InBounds))
                .filter(|step| step.base == phi.into())?;
            distance.drifts[usize::from(step.offset > 0)] |= step.offset != 0;
        } else if start.replace(incoming).is_some() {
            return None;
        }
    }
    start
}

/// `a - b` in bytes, if the two pointers are derived from one.
pub(crate) fn pointer_distance(
    cx: &mut Context<'_>,
    a: Value,
    b: Value,
    reach: Reach,
) -> Option<Distance> {
    let (left, right) = (bases_of(cx, a, reach), bases_of(cx, b, reach));
    left.into_iter().find_map(|(base, distance)| {
        Some(distance.minus(&right.iter().find(|other| other.0 == base)?.1))
    })
}

/// The least and the greatest that `distance` can be. The ends of `i128` stand for no bound.
pub(super) fn distance_bounds(cx: &mut Context<'_>, distance: &Distance) -> (i128, i128) {
    let mut bounds = || {
        let (mut least, mut most) = (distance.bytes, distance.bytes);
        for &(index, stride) in &distance.terms {
            let facts = facts::int_facts(cx, index).clone();
            let scaled = |end: Int| end.to_i128()?.checked_mul(stride);
            let (a, b) = (scaled(facts.min(Signed))?, scaled(facts.max(Signed))?);
            (least, most) = (least.checked_add(a.min(b))?, most.checked_add(a.max(b))?);
        }
        Some((least, most))
    };
    let (least, most) = bounds().unwrap_or((i128::MIN, i128::MAX));
    let [falls, rises] = distance.drifts;
    (if falls { i128::MIN } else { least }, if rises { i128::MAX } else { most })
}

/// The facts about a closed `distance`, modulo 2<sup>width</sup>.
fn distance_facts(cx: &mut Context<'_>, distance: &Distance, width: Width) -> IntFacts {
    let number = |value| IntFacts::constant(Int::from_i128(width, value));
    distance.terms.iter().fold(number(distance.bytes), |sum, &(index, stride)| {
        let index = facts::int_facts(cx, index).clone().resize(width, Signed);
        let term = IntFacts::apply(Opcode::Mul, Flags::NONE, width, &[&index, &number(stride)]);
        IntFacts::apply(Opcode::Add, Flags::NONE, width, &[&sum, &term])
    })
}

/// The value of `a predicate b`, for pointers or their addresses, from how they are derived.
#[inline]
pub(crate) fn decide_addresses(
    cx: &mut Context<'_>,
    predicate: IntPredicate,
    a: Value,
    b: Value,
) -> Option<bool> {
    if cx.is_zero(b) {
        return None;
    }
    if cx.types().address_space(cx.type_of(a)).is_some() {
        return decide_pointers(cx, predicate, a, b);
    }
    let (a, b) = (cx.pointer_with_address(a)?, cx.pointer_with_address(b)?);
    (cx.type_of(a) == cx.type_of(b) && !cx.is_beyond_comparing(a))
        .then(|| decide_pointers(cx, predicate, a, b))?
}

fn decide_pointers(
    cx: &mut Context<'_>,
    predicate: IntPredicate,
    a: Value,
    b: Value,
) -> Option<bool> {
    let equality = |equal: bool| equal == (predicate == IntPredicate::Eq);
    let (first, second) = (object_of(cx, a), object_of(cx, b));
    if first == second {
        let width = cx.width_of(a);
        let distance = pointer_distance(cx, a, b, Reach::Wrapping);
        let facts = distance.map(|distance| distance_facts(cx, &distance, width));
        match facts {
            Some(facts) if facts.as_constant().is_some_and(Int::is_zero) => {
                return Some(predicate.holds(Equal));
            }
            Some(facts) if predicate.is_equality() && facts.is_non_zero() => {
                return Some(equality(false));
            }
            _ => {}
        }
    } else if predicate.is_equality() && are_in_separate_objects(cx, [a, b], [first, second]) {
        return Some(equality(false));
    }
    // An object may straddle the sign boundary, but never wraps around zero.
    let is_in_loop = |object| {
        cx.as_phi(object).is_some_and(|phi| cx.flow().has_back_edge(cx.function[phi].block))
    };
    let may_meet = first == second
        || (is_in_loop(first) || is_in_loop(second))
            && before_loops(cx, first) == before_loops(cx, second);
    if !may_meet || predicate.signedness() == Some(Signed) {
        return None;
    }
    decide_in_bounds(cx, predicate, a, b)
        .or_else(|| decide_by_rise(cx, predicate, a, b))
        .or_else(|| decide_by_rise(cx, predicate.swapped(), b, a))
}

/// The object that `object` starts in, if it is a loop's phi. That is far quicker to find than a
/// distance, and two pointers with a common base have the same.
fn before_loops(cx: &mut Context<'_>, mut object: Value) -> Value {
    for _ in 0..MAX_EXPANSIONS {
        let Some(phi) = cx.as_phi(object) else { break };
        let entry = cx.flow().only_entry(cx.function[phi].block);
        let is_small = cx.function.operands(phi).len() <= MAX_TERMS;
        let Some(start) = entry.filter(|_| is_small).and_then(|entry| cx.incoming_from(phi, entry))
        else {
            break;
        };
        object = object_of(cx, start);
    }
    object
}

fn decide_in_bounds(
    cx: &mut Context<'_>,
    predicate: IntPredicate,
    a: Value,
    b: Value,
) -> Option<bool> {
    let distance = pointer_distance(cx, a, b, Reach::InBounds)?;
    let (least, most) = distance_bounds(cx, &distance);
    if let Some(known) = agreed(predicate, least.cmp(&0), most.cmp(&0)) {
        return Some(known);
    }
    if distance.bytes != 0 || !distance.is_closed() {
        return None;
    }
    let (index, other, stride) = match distance.terms[..] {
        [(index, stride)] => {
            let ty = cx.type_of(index);
            (index, cx.pool_mut().zero(ty).into(), stride)
        }
        [(i, stride), (j, back)] if stride == -back && cx.type_of(i) == cx.type_of(j) => {
            (i, j, stride)
        }
        _ => return None,
    };
    let predicate = if stride > 0 { predicate } else { predicate.swapped() };
    cx.nested(|cx| relations::decide(cx, predicate.with_signedness(Signed), index, other))?
}

/// Decides `a predicate b` if `a` is `b` after `nuw` GEPs, which never lower an address.
fn decide_by_rise(
    cx: &mut Context<'_>,
    predicate: IntPredicate,
    mut a: Value,
    b: Value,
) -> Option<bool> {
    let mut least = Equal;
    for _ in 0..MAX_EXPANSIONS {
        let rises =
            |op: &Op<'_>| op.opcode == Opcode::GetElementPtr && op.flags.contains(Flags::NUW);
        let gep = cx.def(a).filter(rises)?;
        if cx.pool().gep_terms(gep)?.iter().any(|step| surely_moves(cx, step)) {
            least = Greater;
        }
        a = gep.operands[0];
        if a == b {
            return agreed(predicate, least, Greater);
        }
    }
    None
}

/// The value of `predicate`, if it is the same for each ordering from `least` to `most`.
fn agreed(predicate: IntPredicate, least: Ordering, most: Ordering) -> Option<bool> {
    let possible =
        [Less, Equal, Greater].into_iter().filter(|order| (least..=most).contains(order));
    let mut results = possible.map(|order| predicate.holds(order));
    let first = results.next()?;
    results.all(|result| result == first).then_some(first)
}
