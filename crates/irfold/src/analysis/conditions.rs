//! What a branch, a switch or an assume says of the values that it tests.

use smallvec::SmallVec;

use super::Analysis;
use super::cache::Fact;
use super::domain::IntFacts;
use super::transfer::truth;
use crate::ir::{BlockId, Flags, InstId, IntPredicate, Intrinsic, Opcode, Signedness, Value};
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
        self.learn(condition, truth(Some(holds)))
    }

    /// The facts about `value` as they stand, without looking for newer ones.
    fn peek_facts(&mut self, value: Value) -> IntFacts {
        match value.as_inst().map(|inst| self.state.cache.peek(inst)) {
            Some(Fact::Int(facts)) => facts.clone(),
            Some(_) => IntFacts::unknown(self.width_of(value)),
            None => self.int_facts(value),
        }
    }

    /// Takes `value` to be within `facts` and not poison, and follows that back to its operands.
    pub(super) fn learn(&mut self, value: Value, facts: IntFacts) -> Learnt {
        let base = self.state.lessons.len();
        self.state.lessons.push((value, facts));
        let (mut steps, mut outcome) = (0, Ok(()));
        while outcome.is_ok()
            && self.state.lessons.len() > base
            && (steps < FREE_STEPS || self.spend(1))
        {
            let Some((value, facts)) = self.state.lessons.pop() else { break };
            outcome = self.learn_step(value, &facts);
            steps += 1;
        }
        self.state.lessons.truncate(base);
        outcome
    }

    fn learn_step(&mut self, value: Value, facts: &IntFacts) -> Learnt {
        let old = self.peek_facts(value);
        let new = old.meet(facts);
        if new.is_empty() {
            return Err(Contradiction);
        }
        let Some(inst) = value.as_inst().filter(|_| new != old) else { return Ok(()) };
        let outcome = self.learn_operands(inst, &new);
        self.state.cache.tick();
        self.state.cache.set_tested(inst, Fact::Int(new));
        outcome
    }

    #[inline]
    fn queue(&mut self, value: Value, facts: IntFacts) {
        if !value.is_const() && !facts.is_unknown() {
            self.state.lessons.push((value, facts));
        }
    }

    /// Queues what it says of its operands that the result of `inst` is within `result`.
    fn learn_operands(&mut self, inst: InstId, result: &IntFacts) -> Learnt {
        let op = self.function.op(inst);
        let holds = result.as_constant().map(|value| value.is_one());
        match (op.opcode, op.operands, holds) {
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
                let possible = [a, b].map(|arm| !self.peek_facts(arm).meet(result).is_empty());
                let chosen = match possible {
                    [false, false] => return Err(Contradiction),
                    [true, true] => {
                        self.peek_facts(condition).as_constant().map(|value| value.is_one())
                    }
                    [first, _] => Some(first),
                };
                if let Some(chosen) = chosen {
                    self.queue(if chosen { a } else { b }, result.clone());
                    self.queue(condition, truth(Some(chosen)));
                }
            }
            (Opcode::Phi, ..) => self.learn_arrival(inst, result)?,
            (Opcode::ExtractValue, &[aggregate, field], Some(_)) if !self.is_zero(field) => {
                self.learn_overflow(aggregate, result)?
            }
            (
                Opcode::Intrinsic(Intrinsic::Expect | Intrinsic::ExpectWithProbability),
                &[a, ..],
                _,
            ) => self.queue(a, result.clone()),
            (opcode, operands, _) if opcode.propagates_poison() => {
                if !operands
                    .iter()
                    .all(|&operand| self.types().int_width(self.type_of(operand)).is_some())
                    || self.types().int_width(op.ty).is_none()
                    || !opcode.is_lanewise()
                {
                    return self.learn_across_types(op, result);
                }
                if let (Opcode::Sub | Opcode::Xor, &[a, b]) = (opcode, operands)
                    && !a.is_const()
                    && !b.is_const()
                {
                    if result.is_non_zero() {
                        self.relate(IntPredicate::Ne, a, b)?;
                    } else if result.as_constant().is_some() {
                        self.relate(IntPredicate::Eq, a, b)?;
                    }
                }
                let facts: SmallVec<[IntFacts; 3]> =
                    operands.iter().map(|&operand| self.peek_facts(operand)).collect();
                let facts: SmallVec<[&IntFacts; 3]> = facts.iter().collect();
                for (index, &operand) in
                    operands.iter().enumerate().filter(|(_, operand)| !operand.is_const())
                {
                    self.queue(
                        operand,
                        IntFacts::operand_given(opcode, op.flags, index, result, &facts),
                    );
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// As [`Self::learn_operands`], for an operation with a pointer or a float on either side.
    fn learn_across_types(&mut self, op: crate::ir::Op<'_>, result: &IntFacts) -> Learnt {
        let source = op.operands[0];
        let ty = self.type_of(source);
        match op.opcode {
            Opcode::BitCast if self.types().float_format(ty).is_some() => {
                return self.assume_float_bits(op, result);
            }
            Opcode::PtrToInt | Opcode::PtrToAddr | Opcode::IntToPtr | Opcode::BitCast => {
                let stable = [ty, op.ty].iter().all(|&ty| {
                    self.pool().pointer_layout(ty).is_none_or(|layout| !layout.is_non_integral())
                });
                if stable && self.fact_width(ty) == Some(result.width()) {
                    self.queue(source, result.clone());
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn learn_overflow(&mut self, aggregate: Value, overflowed: &IntFacts) -> Learnt {
        let Some((call, op)) = aggregate.as_inst().zip(self.def(aggregate)) else { return Ok(()) };
        let Some(operator) = super::checked_operator(op.opcode) else { return Ok(()) };
        self.state.cache.tick();
        self.state.cache.set(call, Fact::Int(overflowed.clone()));
        if operator == (Opcode::Sub, Signedness::Unsigned) {
            let predicate =
                if overflowed.is_non_zero() { IntPredicate::Ult } else { IntPredicate::Uge };
            self.queue_comparison(predicate, op.operands[0], op.operands[1])?;
        }
        Ok(())
    }

    /// If only one arm of `phi` can give `result`, control came by that arm's edge.
    fn learn_arrival(&mut self, phi: InstId, result: &IntFacts) -> Learnt {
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
            let excluded = arm.is_const() && self.int_facts(arm).meet(result).is_empty();
            if !excluded && self.takes_edge(from, block) && only.replace((arm, from)).is_some() {
                return Ok(());
            }
        }
        let (arm, from) = only.ok_or(Contradiction)?;
        let arrive = |this: &mut Self| {
            this.assume_path(from, block)?;
            this.int_facts(arm);
            this.learn(arm, result.clone())
        };
        self.nested(arrive).unwrap_or(Ok(()))
    }

    fn queue_comparison(&mut self, predicate: IntPredicate, a: Value, b: Value) -> Learnt {
        let (left, right) = (self.peek_facts(a), self.peek_facts(b));
        let narrowed = left.satisfying(predicate, &right);
        if narrowed.is_empty() {
            return Err(Contradiction);
        }
        // Most tests against a constant are wholly captured by the value's own facts.
        if !b.is_const() || IntFacts::compare(predicate, &narrowed, &right) != Some(true) {
            self.relate(predicate, a, b)?;
        }
        if !b.is_const() {
            self.queue(b, right.satisfying(predicate.swapped(), &left));
        }
        self.queue(a, narrowed);
        Ok(())
    }

    /// Takes `a predicate b` to hold until the scope closes.
    pub(crate) fn assume_comparison(
        &mut self,
        predicate: IntPredicate,
        a: Value,
        b: Value,
    ) -> Learnt {
        let (left, right) = (self.int_facts(a), self.int_facts(b));
        self.relate(predicate, a, b)?;
        self.learn(a, left.satisfying(predicate, &right))?;
        self.learn(b, right.satisfying(predicate.swapped(), &left))
    }

    /// Takes `value` to be neither zero nor poison until the scope closes.
    pub(super) fn assume_non_zero(&mut self, value: Value) -> Learnt {
        let facts = self.int_facts(value);
        self.learn(
            value,
            facts.satisfying(IntPredicate::Ne, &IntFacts::constant(Int::zero(facts.width()))),
        )
    }

    /// Takes control to pass from `from` to `to`.
    pub(super) fn assume_edge(&mut self, from: BlockId, to: BlockId) -> Learnt {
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
                let known = self.int_facts(value);
                let cases = cases.map(|edge| {
                    let slot = self.flow().edges(edge..edge + 1)[0].slot;
                    self.int_facts(op.operands[slot as usize]).meet(&known)
                });
                cases.reduce(|a, b| a.join(&b)).map_or(Ok(()), |facts| self.learn(value, facts))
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
        self.learn(value, facts)
    }

    /// Takes control to have come to `to` by way of `from`: the edge's own condition, and those that
    /// hold in `from` but not already in the immediate dominator of `to`.
    pub(super) fn assume_path(&mut self, from: BlockId, to: BlockId) -> Learnt {
        let mut path = SmallVec::<[(BlockId, BlockId); MAX_PATH]>::new();
        path.push((from, to));
        let mut block = Some(from);
        for _ in 1..MAX_PATH {
            let Some(at) = block.filter(|&at| !self.flow().dominates(at, to)) else { break };
            path.extend(self.flow().only_entry(at).map(|entry| (entry, at)));
            block = self.flow().dominator(at);
        }
        path.into_iter().rev().try_for_each(|(from, to)| self.assume_edge(from, to))
    }

    /// Moves to the end of the edge from `from` to `to`, a block that dominates the current place,
    /// until the scope closes. The arms of its phis may be asked about there.
    pub(crate) fn step_back(&mut self, from: BlockId, to: BlockId) {
        if self.flow().is_back_edge(from, to) {
            self.isolate();
        }
    }

    /// As [`Self::step_back`], and takes in the conditions under which control takes the edge.
    pub(crate) fn step_back_informed(&mut self, from: BlockId, to: BlockId) -> Learnt {
        self.step_back(from, to);
        self.assume_path(from, to)
    }
}
