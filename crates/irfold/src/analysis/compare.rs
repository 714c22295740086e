//! Decides comparisons of integers and of addresses.

use std::cmp::Ordering;

use super::Analysis;
use super::domain::{no_wrap, other_signedness};
use super::order::ascending;
use super::transfer::MAX_INPUTS;
use crate::ir::IntPredicate::{self, Eq, Ne};
use crate::ir::{Flags, Intrinsic, Op, Opcode, Signedness, Value};
use crate::num::Int;

/// How many operations a comparison is traced back through.
const MAX_DEPTH: u32 = 6;
/// How many of the values that an operand is computed from are searched for a link to the other.
const MAX_SOURCES: usize = 16;

impl Analysis<'_> {
    /// The value of `a predicate b` here, in every lane, unless an operand is poison. An undef
    /// that both operands depend on is taken to be the same in both.
    pub(crate) fn decide(&mut self, predicate: IntPredicate, a: Value, b: Value) -> Option<bool> {
        self.decide_within(predicate, a, b, MAX_DEPTH)
    }

    /// As [`Self::decide`], for an `icmp` with `flags`.
    #[inline(always)]
    pub(super) fn decide_flagged(
        &mut self,
        predicate: IntPredicate,
        flags: Flags,
        a: Value,
        b: Value,
    ) -> Option<bool> {
        let either_way = flags.contains(Flags::SAMESIGN) && !predicate.is_equality();
        self.decide(predicate, a, b)
            .or_else(|| either_way.then(|| self.decide(other_signedness(predicate), a, b))?)
    }

    /// Whether an integer or a pointer is not zero in any lane, unless it is poison.
    pub(crate) fn is_non_zero(&mut self, value: Value) -> bool {
        self.facts(value).is_non_zero()
    }

    /// The value that `consequence` has, unless it is poison, in each lane where `condition` has
    /// the value `holds`. Both are `i1`, or vectors of it.
    pub(crate) fn implies(
        &mut self,
        condition: Value,
        holds: bool,
        consequence: Value,
    ) -> Option<bool> {
        self.supposing(condition, holds, |this| this.known_truth(consequence)).flatten()
    }

    /// Whether `value` is a pointer of which an `icmp` may see more bits than its facts cover.
    #[inline]
    pub(super) fn is_beyond_comparing(&self, value: Value) -> bool {
        let pool = self.pool();
        !pool.version.compares_addresses() && pool.may_compare_beyond_index(self.type_of(value))
    }

    fn decide_within(
        &mut self,
        predicate: IntPredicate,
        a: Value,
        b: Value,
        depth: u32,
    ) -> Option<bool> {
        if a == b {
            return Some(predicate.holds(Ordering::Equal));
        }
        if self.is_beyond_comparing(a) {
            return None;
        }
        if a.is_const() && !b.is_const() {
            return self.decide_within(predicate.swapped(), b, a, depth);
        }
        let (left, right) = (self.int_fact(a), self.int_fact(b));
        if let Some(known) = self
            .state
            .facts
            .compare(predicate, left, right)
            .or_else(|| self.decide_by_pair(predicate, a, b))
        {
            return Some(known);
        }
        if let Some(known) = self.decide_addresses(predicate, a, b) {
            return Some(known);
        }
        // Against a constant, a value's own facts already say all that its definition does.
        if b.is_const() && !self.has_relations(a) {
            return None;
        }
        let depth = depth.checked_sub(1)?;
        let ordered = match predicate.signedness() {
            Some(signedness) => self.decide_order(predicate, signedness, a, b),
            None => self.are_apart(a, b, depth).then_some(predicate == Ne),
        };
        ordered.or_else(|| {
            let (predicate, a, b) = self.peel(predicate, a, b)?;
            self.decide_within(predicate, a, b, depth)
        })
    }

    fn decide_order(
        &mut self,
        predicate: IntPredicate,
        signedness: Signedness,
        a: Value,
        b: Value,
    ) -> Option<bool> {
        if !self.may_be_linked(a, b) {
            return None;
        }
        let (low, high, gap) = ascending(predicate, a, b);
        if self.is_at_most(signedness, low, high, gap) {
            return Some(true);
        }
        if self.is_at_most(signedness, high, low, 1 - gap) {
            return Some(false);
        }
        // An inequality makes a loose bound strict.
        let (low, high) = if gap == 1 { (low, high) } else { (high, low) };
        (self.decide_by_pair(Ne, a, b) == Some(true) && self.is_at_most(signedness, low, high, 0))
            .then_some(gap == 1)
    }

    /// Whether `a` and `b` are unequal in every lane, unless one is poison.
    pub(super) fn differ(&mut self, a: Value, b: Value) -> bool {
        let mut pair = Some((a, b));
        for _ in 0..MAX_DEPTH {
            let Some((a, b)) = pair.filter(|(a, b)| a != b) else { break };
            if let Some(equal) = self.decide_by_pair(Eq, a, b) {
                return !equal;
            }
            if self.has_relations(a) && self.has_relations(b) {
                return self.decide(Eq, a, b) == Some(false);
            }
            let (left, right) = (self.int_fact(a), self.int_fact(b));
            if self.state.facts.compare(Eq, left, right) == Some(false)
                || self.are_built_apart(a, b, MAX_DEPTH)
            {
                return true;
            }
            pair = self.peel(Eq, a, b).map(|(_, a, b)| (a, b));
        }
        false
    }

    fn are_apart(&mut self, a: Value, b: Value, depth: u32) -> bool {
        let is_ordered = |this: &mut Self, signedness| {
            this.is_at_most(signedness, a, b, 1) || this.is_at_most(signedness, b, a, 1)
        };
        self.are_built_apart(a, b, depth)
            || self.may_be_linked(a, b)
                && (is_ordered(self, Signedness::Unsigned) || is_ordered(self, Signedness::Signed))
    }

    /// Whether `a` and `b` share a value that they are computed from, or either has one that a
    /// condition relates to another. If not, the order prover has no way from one to the other.
    pub(crate) fn may_be_linked(&self, a: Value, b: Value) -> bool {
        let (mut left, mut right) = ([a; MAX_SOURCES], [b; MAX_SOURCES]);
        let (left, right) = (self.sources_into(&mut left), self.sources_into(&mut right));
        left.iter().any(|source| right.iter().any(|other| other == source))
            || left.iter().chain(right).any(|&source| self.has_relations(source))
    }

    /// Lists what the first of `found` is computed from after it, nearest first.
    #[inline(always)]
    fn sources_into<'f>(&self, found: &'f mut [Value; MAX_SOURCES]) -> &'f [Value] {
        let (mut next, mut len) = (0, 1);
        while next < len {
            let inst = found[next].as_inst().filter(|&inst| self.is_arithmetic(inst.into()));
            next += 1;
            let operands = inst.map_or(&[][..], |inst| self.function.operands(inst));
            for &operand in &operands[..operands.len().min(MAX_INPUTS)] {
                if len < MAX_SOURCES && !operand.is_const() {
                    found[len] = operand;
                    len += 1;
                }
            }
        }
        &found[..len]
    }

    /// Whether the definitions of `a` and `b` keep them unequal.
    fn are_built_apart(&mut self, a: Value, b: Value, depth: u32) -> bool {
        [(a, b), (b, a)].into_iter().any(|(a, b)| match self.opcode(a) {
            Some(Opcode::Select) => self.arms_differ(a, b, depth),
            Some(opcode) if opcode.is_int_binary() || opcode == Opcode::ExtractValue => {
                self.is_moved_from(a, b)
            }
            _ => false,
        }) || self.phis_differ(a, b, depth)
    }

    /// Whether `moved` is `start` after an operation that cannot leave it as it is.
    fn is_moved_from(&mut self, moved: Value, start: Value) -> bool {
        let Some(op @ Op { operands: &[a, b], .. }) = self.arithmetic_def(moved) else {
            return false;
        };
        let by = match op.opcode {
            _ if a == start => b,
            Opcode::Add | Opcode::Xor | Opcode::Mul if b == start => a,
            _ => return false,
        };
        let exact = op.flags.intersects(Flags::NUW | Flags::NSW);
        match op.opcode {
            Opcode::Add | Opcode::Sub | Opcode::Xor => self.is_non_zero(by),
            Opcode::Shl => self.is_non_zero(by) && self.is_non_zero(start),
            Opcode::Mul if exact => {
                let factor = self.int_facts(by);
                !factor.contains(&Int::one(factor.width())) && self.is_non_zero(start)
            }
            _ => false,
        }
    }

    fn arms_differ(&mut self, select: Value, other: Value, depth: u32) -> bool {
        let Some(Op { opcode: Opcode::Select, operands: &[condition, yes, no], .. }) =
            self.def(select)
        else {
            return false;
        };
        let others = match self.def(other) {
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
            .all(|(a, b)| self.decide_within(Eq, a, b, depth / 2) == Some(false))
    }

    /// Whether two phis of one block differ on every edge; round a loop, by induction.
    fn phis_differ(&mut self, a: Value, b: Value, depth: u32) -> bool {
        let function = self.function;
        let Some((first, second)) = self.as_phi(a).zip(self.as_phi(b)) else { return false };
        let (block, edges) = (function[first].block, function.blocks_of(first));
        if block != function[second].block
            || edges.len() > 8
            || self.state.place.some_lanes
            || !self.flow().is_reachable(block)
        {
            return false;
        }
        edges.iter().zip(function.operands(first)).all(|(&from, &left)| {
            let Some(right) = self.arm_from(second, from) else { return false };
            !self.takes_edge(from, block)
                || self.scoped(|this| {
                    this.step_back(from, block);
                    let around = this.flow().dominates(block, from);
                    around && this.relate(Ne, a, b).is_err()
                        || this.decide_within(Eq, left, right, depth / 2) == Some(false)
                })
        })
    }

    /// An equivalent comparison of the operands, if both sides apply one injective function.
    fn peel(
        &mut self,
        predicate: IntPredicate,
        a: Value,
        b: Value,
    ) -> Option<(IntPredicate, Value, Value)> {
        if !self.is_arithmetic(a) || !self.is_arithmetic(b) {
            return None;
        }
        let (left, right) = (self.arithmetic_def(a)?, self.arithmetic_def(b)?);
        let (opcode, flags, signedness) =
            (left.opcode, left.flags & right.flags, predicate.signedness());
        if opcode != right.opcode {
            return None;
        }
        let keeps_order = signedness.is_none_or(|signedness| flags.contains(no_wrap(signedness)));
        let no_loss = keeps_order && flags.intersects(Flags::NUW | Flags::NSW);
        match (left.operands, right.operands) {
            (&[x], &[y]) if self.type_of(x) == self.type_of(y) => match opcode {
                Opcode::ZExt => Some((predicate.with_signedness(Signedness::Unsigned), x, y)),
                Opcode::SExt => Some((predicate, x, y)),
                Opcode::PtrToInt | Opcode::PtrToAddr | Opcode::IntToPtr
                    if self.width_of(x) == self.width_of(a) =>
                {
                    Some((predicate, x, y))
                }
                Opcode::Trunc if no_loss => Some((predicate, x, y)),
                Opcode::Intrinsic(Intrinsic::BSwap | Intrinsic::BitReverse)
                    if signedness.is_none() =>
                {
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
                    Opcode::Xor if self.as_int(common).is_some_and(|mask| mask.is_all_ones()) => {
                        return Some((predicate.swapped(), x, y));
                    }
                    Opcode::Xor => signedness.is_none(),
                    Opcode::Shl => no_loss,
                    Opcode::Mul => {
                        let factor = self.int_facts(common);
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
}
