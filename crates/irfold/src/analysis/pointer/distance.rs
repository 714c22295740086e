//! The distance between two pointers with a common base, and the comparisons that it decides.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use smallvec::SmallVec;

use super::Reach;
use crate::analysis::{Analysis, IntFacts};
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

impl Analysis<'_> {
    /// `pointer` as a base plus a distance, from the nearest base to the farthest.
    pub(super) fn bases(
        &mut self,
        pointer: Value,
        reach: Reach,
    ) -> SmallVec<[(Value, Distance); 2]> {
        let mut bases = SmallVec::new();
        let (mut next, mut distance) = (Some(pointer), Distance::default());
        while let Some(pointer) = next.filter(|_| bases.len() <= MAX_EXPANSIONS) {
            let origin = self.origin(pointer, reach);
            distance.bytes += origin.offset;
            bases.push((origin.base, distance.clone()));
            next = origin.base.as_inst().and_then(|base| self.expand(base, reach, &mut distance));
        }
        bases
    }

    /// The pointer that `inst` is derived from by a variable amount, which is added to `distance`.
    fn expand(&mut self, inst: InstId, reach: Reach, distance: &mut Distance) -> Option<Value> {
        let op = self.function.op(inst);
        if op.opcode == Opcode::Phi && reach == Reach::InBounds {
            return self.loop_start(inst, distance);
        }
        let allowed = reach == Reach::Wrapping || op.flags.contains(Flags::INBOUNDS);
        if op.opcode != Opcode::GetElementPtr || !allowed || op.operands.len() > MAX_TERMS {
            return None;
        }
        let width = self.fact_width(op.ty)?;
        for step in self.pool().gep_terms(op)? {
            if step.scalable || step.index.is_some_and(|index| self.width_of(index) > width) {
                return None;
            }
            let stride = i128::from(step.bytes);
            match step.index.map(|index| (index, self.as_int(index))) {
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
    fn loop_start(&mut self, phi: InstId, distance: &mut Distance) -> Option<Value> {
        let (function, mut start) = (self.function, None);
        let header = function[phi].block;
        if function.operands(phi).len() > MAX_TERMS || !self.flow().is_reachable(header) {
            return None;
        }
        for (&arm, &from) in function.operands(phi).iter().zip(function.blocks_of(phi)) {
            if !self.flow().is_reachable(from) {
                continue;
            }
            if self.flow().dominates(header, from) {
                let step = Some(self.origin(arm, Reach::InBounds))
                    .filter(|step| step.base == phi.into())?;
                distance.drifts[usize::from(step.offset > 0)] |= step.offset != 0;
            } else if start.replace(arm).is_some() {
                return None;
            }
        }
        start
    }

    /// `a - b` in bytes, if the two pointers are derived from one.
    pub(crate) fn pointer_distance(
        &mut self,
        a: Value,
        b: Value,
        reach: Reach,
    ) -> Option<Distance> {
        let (left, right) = (self.bases(a, reach), self.bases(b, reach));
        left.into_iter().find_map(|(base, distance)| {
            Some(distance.minus(&right.iter().find(|other| other.0 == base)?.1))
        })
    }

    /// The least and the greatest that `distance` can be. The ends of `i128` stand for no bound.
    pub(super) fn distance_bounds(&mut self, distance: &Distance) -> (i128, i128) {
        let mut bounds = || {
            let (mut least, mut most) = (distance.bytes, distance.bytes);
            for &(index, stride) in &distance.terms {
                let facts = self.int_facts(index);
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
    pub(super) fn distance_facts(&mut self, distance: &Distance, width: Width) -> IntFacts {
        let number = |value| IntFacts::constant(Int::from_i128(width, value));
        distance.terms.iter().fold(number(distance.bytes), |sum, &(index, stride)| {
            let index = self.int_facts(index).resize(width, Signed);
            let term = IntFacts::apply(Opcode::Mul, Flags::NONE, width, &[&index, &number(stride)]);
            IntFacts::apply(Opcode::Add, Flags::NONE, width, &[&sum, &term])
        })
    }

    /// The value of `a predicate b`, for pointers or their addresses, from how they are derived.
    #[inline]
    pub(in crate::analysis) fn decide_addresses(
        &mut self,
        predicate: IntPredicate,
        a: Value,
        b: Value,
    ) -> Option<bool> {
        if self.is_zero(b) {
            return None;
        }
        if self.types().address_space(self.type_of(a)).is_some() {
            return self.decide_pointers(predicate, a, b);
        }
        let (a, b) = (self.pointer_with_address(a)?, self.pointer_with_address(b)?);
        (self.type_of(a) == self.type_of(b) && !self.is_beyond_comparing(a))
            .then(|| self.decide_pointers(predicate, a, b))?
    }

    fn decide_pointers(&mut self, predicate: IntPredicate, a: Value, b: Value) -> Option<bool> {
        let equality = |equal: bool| equal == (predicate == IntPredicate::Eq);
        let (first, second) = (self.object_of(a), self.object_of(b));
        if first == second {
            let width = self.width_of(a);
            let distance = self.pointer_distance(a, b, Reach::Wrapping);
            let facts = distance.map(|distance| self.distance_facts(&distance, width));
            match facts {
                Some(facts) if facts.as_constant().is_some_and(Int::is_zero) => {
                    return Some(predicate.holds(Equal));
                }
                Some(facts) if predicate.is_equality() && facts.is_non_zero() => {
                    return Some(equality(false));
                }
                _ => {}
            }
        } else if predicate.is_equality() && self.are_in_separate_objects([a, b], [first, second]) {
            return Some(equality(false));
        }
        // An object may straddle the sign boundary, but never wraps around zero.
        let is_in_loop = |object| {
            self.as_phi(object)
                .is_some_and(|phi| self.flow().has_back_edge(self.function[phi].block))
        };
        let may_meet = first == second || is_in_loop(first) || is_in_loop(second);
        if !may_meet || predicate.signedness() == Some(Signed) {
            return None;
        }
        self.decide_in_bounds(predicate, a, b)
            .or_else(|| self.decide_by_rise(predicate, a, b))
            .or_else(|| self.decide_by_rise(predicate.swapped(), b, a))
    }

    fn decide_in_bounds(&mut self, predicate: IntPredicate, a: Value, b: Value) -> Option<bool> {
        let distance = self.pointer_distance(a, b, Reach::InBounds)?;
        let (least, most) = self.distance_bounds(&distance);
        if let Some(known) = agreed(predicate, least.cmp(&0), most.cmp(&0)) {
            return Some(known);
        }
        if distance.bytes != 0 || !distance.is_closed() {
            return None;
        }
        let (index, other, stride) = match distance.terms[..] {
            [(index, stride)] => {
                let ty = self.type_of(index);
                (index, self.pool_mut().zero(ty).into(), stride)
            }
            [(i, stride), (j, back)] if stride == -back && self.type_of(i) == self.type_of(j) => {
                (i, j, stride)
            }
            _ => return None,
        };
        let predicate = if stride > 0 { predicate } else { predicate.swapped() };
        self.nested(|this| this.decide(predicate.with_signedness(Signed), index, other))?
    }

    /// Decides `a predicate b` if `a` is `b` after `nuw` GEPs, which never lower an address.
    fn decide_by_rise(&mut self, predicate: IntPredicate, mut a: Value, b: Value) -> Option<bool> {
        let mut least = Equal;
        for _ in 0..MAX_EXPANSIONS {
            let rises =
                |op: &Op<'_>| op.opcode == Opcode::GetElementPtr && op.flags.contains(Flags::NUW);
            let gep = self.def(a).filter(rises)?;
            if self.pool().gep_terms(gep)?.iter().any(|step| self.surely_moves(step)) {
                least = Greater;
            }
            a = gep.operands[0];
            if a == b {
                return agreed(predicate, least, Greater);
            }
        }
        None
    }
}

/// The value of `predicate`, if it is the same for each ordering from `least` to `most`.
fn agreed(predicate: IntPredicate, least: Ordering, most: Ordering) -> Option<bool> {
    let possible =
        [Less, Equal, Greater].into_iter().filter(|order| (least..=most).contains(order));
    let mut results = possible.map(|order| predicate.holds(order));
    let first = results.next()?;
    results.all(|result| result == first).then_some(first)
}
