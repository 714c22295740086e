//! What a branch, a switch or an assume says of the values that it tests.

use smallvec::SmallVec;

use super::Analysis;
use super::cache::Scope;
use super::domain::IntFacts;
use super::facts::FactId;
use crate::ir::{BlockId, Flags, InstId, IntPredicate, Intrinsic, Op, Opcode, Signedness, Value};
use crate::num::Int;

/// What is being supposed cannot be, so the place where it would hold is never reached.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contradiction;

pub(crate) type Learnt = Result<(), Contradiction>;

/// A condition is always followed back through this many values; beyond that, it burns fuel.
const FREE_STEPS: usize = 12;
/// How many blocks up from an edge its conditions are gathered.
const MAX_PATH: usize = 8;

impl Analysis<'_> {
    /// Runs `body` as if `condition` had the value `holds`, which means not poison either. Gives
    /// `None` if it cannot. For a vector, results are valid only in the lanes where it does.
    pub(crate) fn supposing<T>(
        &mut self,
        condition: Value,
        holds: bool,
        body: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        self.scoped(|this| this.assume(condition, holds).ok().map(|()| body(this)))
    }

    /// Takes `condition` to have the value `holds` until the scope closes.
    pub(crate) fn assume(&mut self, condition: Value, holds: bool) -> Learnt {
        // Brought up to date once here, the values under it need only be peeked at afterwards.
        if let Some(inst) = condition.as_inst() {
            self.fact(inst);
        }
        self.state.place.some_lanes |= self.types().is_vector(self.type_of(condition));
        self.learn(condition, FactId::of_truth(Some(holds)))
    }

    /// The facts about `value` as they stand, without looking for newer ones.
    #[inline]
    fn peek_fact(&mut self, value: Value) -> FactId {
        match value.as_inst() {
            Some(inst) => self.with_width(self.state.cache.peek(inst), value),
            None => self.int_fact(value),
        }
    }

    /// Takes `value` to be within `fact` and not poison, and follows that back to its operands.
    pub(super) fn learn(&mut self, value: Value, fact: FactId) -> Learnt {
        let base = self.state.lessons.len();
        let (mut steps, mut outcome) = (0, self.learn_step(value, fact));
        while outcome.is_ok()
            && self.state.lessons.len() > base
            && (steps < FREE_STEPS || self.spend(1))
        {
            let Some((value, fact)) = self.state.lessons.pop() else { break };
            outcome = self.learn_step(value, fact);
            steps += 1;
        }
        self.state.lessons.truncate(base);
        outcome
    }

    fn learn_step(&mut self, value: Value, fact: FactId) -> Learnt {
        let old = self.peek_fact(value);
        let new = self.state.facts.meet(old, fact);
        if self.state.facts.is_empty(new) {
            return Err(Contradiction);
        }
        let Some(inst) = value.as_inst().filter(|_| new != old) else { return Ok(()) };
        let outcome = self.learn_operands(inst, new);
        self.state.cache.narrow(inst, new);
        outcome
    }

    #[inline]
    fn queue(&mut self, value: Value, fact: FactId) {
        if !value.is_const() && !self.state.facts.is_unknown(fact) {
            self.state.lessons.push((value, fact));
        }
    }

    /// Whether `value`, by its facts as they stand, cannot be within `fact`.
    fn excludes(&mut self, value: Value, fact: FactId) -> bool {
        let own = self.peek_fact(value);
        let both = self.state.facts.meet(own, fact);
        self.state.facts.is_empty(both)
    }

    /// Queues what it says of its operands that the result of `inst` is within `result`.
    fn learn_operands(&mut self, inst: InstId, result: FactId) -> Learnt {
        let op = self.function.op(inst);
        match (op.opcode, op.operands, result.truth()) {
            (Opcode::Parameter | Opcode::Load | Opcode::Call, ..) => {}
            (Opcode::ICmp(predicate), &[a, b], Some(holds)) => {
                let predicate = if holds { predicate } else { predicate.inverse() };
                self.queue_comparison(predicate, a, b)?;
                if op.flags.contains(Flags::SAMESIGN) && !predicate.is_equality() {
                    self.queue_comparison(super::compare::other_signedness(predicate), a, b)?;
                }
            }
            (Opcode::FCmp(_) | Opcode::Intrinsic(Intrinsic::IsFpClass), _, Some(holds)) => {
                self.assume_float_test(op, holds)?
            }
            (Opcode::Select, &[condition, a, b], _)
                if self.type_of(condition) == self.bool_type_like(op.ty) =>
            {
                let chosen = match [a, b].map(|arm| self.excludes(arm, result)) {
                    [true, true] => return Err(Contradiction),
                    [false, false] => self.peek_fact(condition).truth(),
                    [_, not_second] => Some(not_second),
                };
                if let Some(chosen) = chosen {
                    self.queue(if chosen { a } else { b }, result);
                    self.queue(condition, FactId::of_truth(Some(chosen)));
                }
            }
            (Opcode::Phi, ..) => self.learn_arrival(inst, result)?,
            (Opcode::ExtractValue, &[aggregate, field], Some(overflowed))
                if !self.is_zero(field) =>
            {
                self.learn_overflow(aggregate, overflowed)?
            }
            (
                Opcode::Intrinsic(Intrinsic::Expect | Intrinsic::ExpectWithProbability),
                &[a, ..],
                _,
            ) => self.queue(a, result),
            (opcode, operands, _) if opcode.propagates_poison() => {
                let is_int = |ty| self.types().int_width(ty).is_some();
                if is_int(op.ty)
                    && opcode.is_lanewise()
                    && operands.iter().all(|&operand| is_int(self.type_of(operand)))
                {
                    return self.learn_int_operands(op, result);
                }
                return self.learn_across_types(op, result);
            }
            _ => {}
        }
        Ok(())
    }

    fn learn_int_operands(&mut self, op: Op<'_>, result: FactId) -> Learnt {
        let facts = match *op.operands {
            [a] => &[self.peek_fact(a)][..],
            [a, b] => &[self.peek_fact(a), self.peek_fact(b)],
            // A funnel shift that gives a number other than zero has one to shift.
            [a, b, _]
                if a == b
                    && matches!(
                        op.opcode,
                        Opcode::Intrinsic(Intrinsic::FShl | Intrinsic::FShr)
                    ) =>
            {
                if self.state.facts.int(result).is_non_zero() {
                    let own = self.peek_fact(a);
                    let fact = self.state.facts.non_zero(own);
                    self.queue(a, fact);
                }
                return Ok(());
            }
            _ => return Ok(()),
        };
        if let (Opcode::Sub | Opcode::Xor, &[a, b]) = (op.opcode, op.operands)
            && !a.is_const()
            && !b.is_const()
        {
            let result = self.state.facts.int(result);
            if result.is_non_zero() {
                self.relate(IntPredicate::Ne, a, b)?;
            } else if result.as_constant().is_some() {
                self.relate(IntPredicate::Eq, a, b)?;
            }
        }
        for (index, &operand) in (0..).zip(op.operands) {
            if self.matters_from(operand, self.now()) {
                let fact =
                    self.state.facts.operand_given(op.opcode, op.flags, index, result, facts);
                self.queue(operand, fact);
            }
        }
        Ok(())
    }

    /// As [`Self::learn_operands`], for an operation with a pointer or a float on either side.
    fn learn_across_types(&mut self, op: Op<'_>, result: FactId) -> Learnt {
        let source = op.operands[0];
        let ty = self.type_of(source);
        match op.opcode {
            Opcode::BitCast if self.types().float_format(ty).is_some() => {
                return self.assume_float_bits(op, &self.state.facts.int(result).clone());
            }
            Opcode::PtrToInt | Opcode::PtrToAddr | Opcode::IntToPtr | Opcode::BitCast => {
                let stable = [ty, op.ty].iter().all(|&ty| {
                    self.pool().pointer_layout(ty).is_none_or(|layout| !layout.is_non_integral())
                });
                if stable && self.fact_width(ty) == self.fact_width(op.ty) {
                    self.queue(source, result);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn learn_overflow(&mut self, aggregate: Value, overflowed: bool) -> Learnt {
        let Some((call, op)) = aggregate.as_inst().zip(self.def(aggregate)) else { return Ok(()) };
        let Some(operator) = super::checked_operator(op.opcode) else { return Ok(()) };
        self.state.cache.narrow(call, FactId::of_truth(Some(overflowed)));
        if operator == (Opcode::Sub, Signedness::Unsigned) {
            let predicate = if overflowed { IntPredicate::Ult } else { IntPredicate::Uge };
            self.queue_comparison(predicate, op.operands[0], op.operands[1])?;
        }
        Ok(())
    }

    /// If only one arm of `phi` can give `result`, control came by that arm's edge.
    fn learn_arrival(&mut self, phi: InstId, result: FactId) -> Learnt {
        let (function, block) = (self.function, self.function[phi].block);
        let arms = function.operands(phi);
        // In a loop's header, the arms and their conditions may belong to an earlier trip.
        if arms.len() > MAX_PATH
            || self.state.place.some_lanes
            || !self.flow().is_reachable(block)
            || self.flow().has_back_edge(block)
        {
            return Ok(());
        }
        let mut only = None;
        for (&arm, &from) in arms.iter().zip(function.blocks_of(phi)) {
            let excluded = arm.is_const() && self.excludes(arm, result);
            if !excluded && self.takes_edge(from, block) && only.replace((arm, from)).is_some() {
                return Ok(());
            }
        }
        let (arm, from) = only.ok_or(Contradiction)?;
        let arrive = |this: &mut Self| {
            let now = this.now();
            this.assume_path_where(from, block, |this, tested| this.matters_from(tested, now))?;
            this.int_fact(arm);
            this.learn(arm, result)
        };
        self.nested(arrive).unwrap_or(Ok(()))
    }

    fn queue_comparison(&mut self, predicate: IntPredicate, a: Value, b: Value) -> Learnt {
        let (left, right) = (self.peek_fact(a), self.peek_fact(b));
        let narrowed = self.state.facts.satisfying(left, predicate, right);
        if self.state.facts.is_empty(narrowed) {
            return Err(Contradiction);
        }
        // Most tests against a constant are wholly captured by the value's own facts.
        if !b.is_const() || self.state.facts.compare(predicate, narrowed, right) != Some(true) {
            self.relate(predicate, a, b)?;
        }
        if !b.is_const() {
            let narrowed = self.state.facts.satisfying(right, predicate.swapped(), left);
            self.queue(b, narrowed);
        }
        self.queue(a, narrowed);
        Ok(())
    }

    /// Takes `value` to be neither zero nor poison until the scope closes.
    pub(super) fn assume_non_zero(&mut self, value: Value) -> Learnt {
        let known = self.int_fact(value);
        let fact = self.state.facts.non_zero(known);
        self.learn(value, fact)
    }

    /// Whether the condition at the end of `block` could change an answer at `moment` or later.
    #[inline]
    pub(super) fn branch_matters_from(
        &self,
        block: BlockId,
        moment: super::readers::Moment,
    ) -> bool {
        self.tested_by(block).is_some_and(|tested| self.matters_from(tested, moment))
    }

    /// The value that the `br` or `switch` at the end of `block` tests.
    #[inline]
    pub(crate) fn tested_by(&self, block: BlockId) -> Option<Value> {
        let test = self
            .function
            .terminator(block)
            .filter(|&test| matches!(self.function[test].opcode, Opcode::Br | Opcode::Switch))?;
        self.function.operands(test).first().copied()
    }

    /// As [`Self::assume_edge`], in a new scope. If the edge cannot be taken, nothing is assumed.
    pub(super) fn try_edge(&mut self, from: BlockId, to: BlockId) -> Option<Scope> {
        let scope = self.open_scope();
        self.assume_edge(from, to).inspect_err(|_| self.close_scope(scope)).ok().map(|()| scope)
    }

    /// Takes control to pass from `from` to `to`.
    fn assume_edge(&mut self, from: BlockId, to: BlockId) -> Learnt {
        let Some(terminator) = self.function.terminator(from) else { return Ok(()) };
        let op = self.function.op(terminator);
        match (op.opcode, op.operands, self.function.blocks_of(terminator)) {
            (Opcode::Br, &[condition], &[yes, no]) if yes != no => {
                self.assume(condition, to == yes)
            }
            (Opcode::Switch, &[value, ..], &[default, ..]) if default == to => {
                self.assume_default(value, terminator)
            }
            (Opcode::Switch, &[value, ..], _) => {
                let cases = self.flow().edges_between(from, to);
                if cases.len() > FREE_STEPS && !self.spend(cases.len()) {
                    return Ok(());
                }
                let (known, mut possible) = (self.int_fact(value), None);
                for edge in cases {
                    let case = self
                        .int_fact(op.operands[self.flow().edges(edge..edge + 1)[0].slot as usize]);
                    let case = self.state.facts.meet(case, known);
                    possible = Some(self.state.facts.join(possible.unwrap_or(case), case));
                }
                possible.map_or(Ok(()), |possible| self.learn(value, possible))
            }
            _ => Ok(()),
        }
    }

    /// Takes `value` to be none of the cases that `switch` sends elsewhere than its default.
    fn assume_default(&mut self, value: Value, switch: InstId) -> Learnt {
        let (operands, targets) = (self.function.operands(switch), self.function.blocks_of(switch));
        if value.is_const() || operands.len() > FREE_STEPS && !self.spend(operands.len()) {
            return Ok(());
        }
        let mut excluded = Vec::new();
        for (&case, _) in operands.iter().zip(targets).filter(|(_, target)| **target != targets[0])
        {
            self.relate(IntPredicate::Ne, value, case)?;
            excluded.extend(self.as_int(case).cloned());
        }
        // A range loses only its ends, so the cases are taken off in both directions.
        excluded.sort_by(|a, b| a.compare(b, Signedness::Unsigned));
        let without = |facts: IntFacts, case: &Int| {
            facts.satisfying(IntPredicate::Ne, &IntFacts::constant(case.clone()))
        };
        let facts =
            excluded.iter().chain(excluded.iter().rev()).fold(self.int_facts(value), without);
        let fact = self.state.facts.of_int(facts);
        self.learn(value, fact)
    }

    /// As [`Self::assume_path_where`], for the conditions that test one of `values` directly.
    pub(crate) fn assume_path_on(
        &mut self,
        from: BlockId,
        to: BlockId,
        values: &[Value],
    ) -> Learnt {
        let is_named = |value: &Value| !value.is_const() && values.contains(value);
        if !values.iter().any(is_named) {
            return Ok(());
        }
        self.assume_path_where(from, to, |this, tested| {
            is_named(&tested)
                || this.def(tested).is_some_and(|test| test.operands.iter().any(is_named))
        })
    }

    /// Takes control to have come to `to` by way of `from`: the edge's own condition, and those that
    /// hold in `from` but not already in the immediate dominator of `to`, if they are `wanted`.
    pub(super) fn assume_path_where(
        &mut self,
        from: BlockId,
        to: BlockId,
        wanted: impl Fn(&Self, Value) -> bool,
    ) -> Learnt {
        let mut path = SmallVec::<[(BlockId, BlockId); MAX_PATH]>::new();
        path.push((from, to));
        let mut block = Some(from);
        for _ in 1..MAX_PATH {
            let Some(at) = block.filter(|&at| !self.flow().dominates(at, to)) else { break };
            path.extend(self.flow().only_entry(at).map(|entry| (entry, at)));
            block = self.flow().dominator(at);
        }
        path.into_iter().rev().try_for_each(|(from, to)| match self.tested_by(from) {
            Some(tested) if wanted(self, tested) => self.assume_edge(from, to),
            _ => Ok(()),
        })
    }

    /// Moves to the end of the edge from `from` to `to`, a block that dominates the current place,
    /// until the scope closes. The arms of its phis may be asked about there.
    pub(crate) fn step_back(&mut self, from: BlockId, to: BlockId) {
        if self.flow().is_back_edge(from, to) {
            self.isolate();
        }
    }
}
