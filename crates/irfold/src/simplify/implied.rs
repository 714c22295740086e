//! Simplifies `and`, `or` and `select` by supposing one condition, and seeing what follows.

use super::query::Mode;
use super::{Query, reason};
use crate::analysis::Asker;
use crate::ir::{IntPredicate, Op, Opcode, TypeId, Value};

impl Query<'_> {
    /// Simplifies an `and` or an `or` of conditions.
    #[inline(always)]
    pub(super) fn simplify_connective(&mut self, op: Op<'_>) -> Option<Value> {
        match (op.opcode, op.operands) {
            (Opcode::And | Opcode::Or, &[a, b]) if self.types().scalar(op.ty) == TypeId::BOOL => {
                self.connective_either_way(op.opcode == Opcode::And, [(a, b), (b, a)])
            }
            _ => None,
        }
    }

    #[cold]
    fn connective_either_way(
        &mut self,
        neutral: bool,
        orders: [(Value, Value); 2],
    ) -> Option<Value> {
        (orders.iter().find_map(|&(first, second)| self.connective(neutral, first, second)))
            .or_else(|| {
                orders.iter().find_map(|&(first, second)| {
                    self.substitute_in_connective(neutral, first, second)
                })
            })
    }

    #[inline(always)]
    pub(super) fn simplify_if_select(&mut self, op: Op<'_>) -> Option<Value> {
        let (Opcode::Select, &[condition, yes, no]) = (op.opcode, op.operands) else { return None };
        self.simplify_select(op, condition, yes, no)
    }

    /// `first and second` if `neutral` is true, and `first or second` if it is false.
    fn connective(&mut self, neutral: bool, first: Value, second: Value) -> Option<Value> {
        let follows = self
            .supposing(first, neutral, |this| {
                let test = this.def(second).filter(|_| !this.is_threading_deeply());
                this.analysis.known_truth(second).or_else(|| this.proved_truth(test?))
            })
            .unwrap_or(Some(!neutral))?;
        let answer = if follows == neutral { first } else { self.boolean(first, !neutral) };
        self.stands_on(first, answer).then(|| self.because(&reason::IMPLIED, answer))?
    }

    /// The constant `value`, with the type of `like`.
    pub(super) fn boolean(&mut self, like: Value, value: bool) -> Value {
        let ty = self.type_of(like);
        self.pool_mut().bool(ty, value).into()
    }

    fn simplify_select(
        &mut self,
        op: Op<'_>,
        condition: Value,
        yes: Value,
        no: Value,
    ) -> Option<Value> {
        if let Some(chosen) = self.analysis.known_truth(condition) {
            return self.because(&reason::KNOWN_CONDITION, if chosen { yes } else { no });
        }
        if !self.may_recurse() {
            return None;
        }
        self.substitute_in_select(condition, yes, no)
            .or_else(|| self.simplify_arms(op, condition, yes, no))
            .or_else(|| self.simplify_logical(condition, yes, no))
    }

    /// Looks at both arms under each value of the condition.
    fn simplify_arms(
        &mut self,
        op: Op<'_>,
        condition: Value,
        yes: Value,
        no: Value,
    ) -> Option<Value> {
        if yes.is_const() && no.is_const() {
            return None;
        }
        let mut arms = [yes, no];
        for (index, (taken, other)) in [(yes, no), (no, yes)].into_iter().enumerate() {
            let supposed = self.supposing(condition, index == 0, |this| {
                let simpler = this.value_here(taken);
                let is_same = simpler == other && this.stands_on(other, other);
                (simpler, is_same || this.can_stand_for(other, taken, condition))
            });
            match supposed {
                None => return self.because(&reason::KNOWN_CONDITION, other),
                // A constant's poison lanes may be filled in from the other arm below.
                Some((simpler, true)) if !(simpler.is_const() && other.is_const()) => {
                    return self.because(&reason::SAME_CHOICE, other);
                }
                Some((simpler, _)) => arms[index] = simpler,
            }
        }
        let answer =
            (arms != [yes, no]).then(|| self.made_up(op.on(&[condition, arms[0], arms[1]])))??;
        (self.stands_on(condition, answer) && self.stands_on(answer, answer))
            .then(|| self.because(&reason::IMPLIED, answer))?
    }

    /// What `value` simplifies to here, or else itself.
    fn value_here(&mut self, value: Value) -> Value {
        let Some(op) = self.def(value) else { return value };
        let known = self
            .types()
            .int_width(op.ty)
            .and_then(|_| self.analysis.int_facts(value).as_constant().cloned());
        let simpler = match (known, op.opcode, op.operands) {
            (Some(known), ..) => Some(self.pool_mut().int(op.ty, known).into()),
            (None, Opcode::Select, &[condition, yes, no]) => {
                self.analysis.known_truth(condition).map(|chosen| if chosen { yes } else { no })
            }
            (None, opcode, _)
                if opcode.is_int_binary()
                    || matches!(opcode, Opcode::Intrinsic(kind) if kind.is_lanewise()) =>
            {
                // The operands are used again by the select that asks.
                self.in_mode(Mode { choose_undef: false, ..self.mode }, |this| {
                    this.match_rules(&op)
                })
            }
            _ => None,
        };
        simpler.unwrap_or(value)
    }

    /// Whether `other` refines `taken` here, where `condition` is not poison.
    pub(super) fn can_stand_for(&mut self, other: Value, taken: Value, condition: Value) -> bool {
        self.types().int_width(self.type_of(other)).is_some()
            && (self.value_here(other) == taken
                || self.analysis.decide(IntPredicate::Eq, other, taken) == Some(true)
                || self.is_proved_bound(other, taken))
            && (self.analysis.is_tested(other)
                || self.analysis.poison_implies_poison(other, condition)
                || self.analysis.poison_implies_poison(other, taken))
            && self.stands_on(other, other)
    }

    /// A select that is `and` or `or`, but for hiding poison in its second operand.
    fn simplify_logical(&mut self, condition: Value, yes: Value, no: Value) -> Option<Value> {
        if self.type_of(condition) != self.type_of(yes) {
            return None;
        }
        let (opcode, second) = match (self.as_int(yes), self.as_int(no)) {
            (_, Some(no)) if no.is_zero() => (Opcode::And, yes),
            (Some(yes), _) if yes.is_one() => (Opcode::Or, no),
            _ => return None,
        };
        let answer = self.binary(opcode, condition, second)?;
        // The bitwise form may lean on poison in `second`. That is harmless if the condition shares
        // the poison, or if the answer agrees with the select wherever the select ignores `second`.
        let ignored = self.boolean(condition, opcode == Opcode::Or);
        let harmless = answer == condition
            || answer == ignored
            || self.analysis.poison_implies_poison(second, condition);
        harmless.then(|| self.because(&reason::IMPLIED, answer))?
    }
}
