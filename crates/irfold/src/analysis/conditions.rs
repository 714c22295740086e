//! Follows what is learnt of a value, such as a condition, back to those that it is computed from.

use super::Analysis;
use super::facts::FactId;
use crate::ir::{Flags, InstId, IntPredicate, Intrinsic, Op, Opcode, Signedness, Value};

/// What is being supposed cannot be, so the place where it would hold is never reached.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contradiction;

pub(crate) type Learnt = Result<(), Contradiction>;

/// A condition is always followed back through this many values; beyond that, it burns fuel.
const FREE_STEPS: usize = 12;

impl Analysis<'_> {
    /// Runs `body` as if `condition` had the value `holds`, which means not poison either. Gives
    /// `None` if it cannot. For a vector, results are valid only in the lanes where it does.
    pub(crate) fn supposing<T>(
        &mut self,
        condition: Value,
        holds: bool,
        body: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        self.scoped(|this| this.suppose(condition, holds).ok().map(|()| body(this)))
    }

    /// As [`Self::assume`], for one use of `condition`. Unlike a branch, that says nothing of what
    /// other lanes hold, nor of what another use of an undef sees.
    pub(crate) fn suppose(&mut self, condition: Value, holds: bool) -> Learnt {
        self.state.place.supposing = true;
        self.state.place.some_lanes |= self.types().is_vector(self.type_of(condition));
        self.assume(condition, holds)
    }

    /// Takes `condition` to have the value `holds` until the scope closes.
    pub(super) fn assume(&mut self, condition: Value, holds: bool) -> Learnt {
        // Brought up to date once here, the values under it need only be peeked at afterwards.
        if let Some(inst) = condition.as_inst() {
            self.fact(inst);
        }
        self.learn(condition, FactId::of_truth(Some(holds)))
    }

    /// The facts about `value` as they stand, without looking for newer ones.
    #[inline(always)]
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
    pub(super) fn excludes(&mut self, value: Value, fact: FactId) -> bool {
        let own = self.peek_fact(value);
        let both = self.state.facts.meet(own, fact);
        self.state.facts.is_empty(both)
    }

    /// Queues what it says of its operands that the result of `inst` is within `result`.
    fn learn_operands(&mut self, inst: InstId, result: FactId) -> Learnt {
        let op = self.function.op(inst);
        match (op.opcode, op.operands, result.truth()) {
            (Opcode::Parameter | Opcode::Load | Opcode::Call, ..) => {}
            (Opcode::ICmp(_), &[a, _], _) if self.is_beyond_comparing(a) => {}
            (Opcode::ICmp(predicate), &[a, b], Some(holds)) => {
                let predicate = if holds { predicate } else { predicate.inverse() };
                self.queue_comparison(predicate, a, b)?;
                if op.flags.contains(Flags::SAMESIGN) && !predicate.is_equality() {
                    self.queue_comparison(super::domain::other_signedness(predicate), a, b)?;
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
            // A sum with an arbitrary term says next to nothing of the other.
            let is_lost = matches!(op.opcode, Opcode::Add | Opcode::Sub | Opcode::Xor)
                && !op.flags.contains(Flags::NUW)
                && self.state.facts.is_unknown(facts[usize::from(1 - index)]);
            if !is_lost && self.matters_from(operand, self.now()) {
                let fact =
                    self.state.facts.operand_within(op.opcode, op.flags, index, result, facts);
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

    #[inline(always)]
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
}
