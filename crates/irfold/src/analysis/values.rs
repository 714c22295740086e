//! What is known of an integer or an address at the current place, be it a constant or not.

use super::Analysis;
use super::domain::IntFacts;
use super::facts::{Fact, FactId};
use crate::ir::{Const, ConstId, Contents, InstId, Op, Value, ValueKind};
use crate::num::Int;

impl Analysis<'_> {
    /// What is known here of an integer, or of a pointer's address, unless it is poison.
    #[inline]
    pub(crate) fn facts(&mut self, value: Value) -> &IntFacts {
        let fact = self.int_fact(value);
        self.state.facts.int(fact)
    }

    /// A copy of [`Self::facts`].
    pub(crate) fn int_facts(&mut self, value: Value) -> IntFacts {
        self.facts(value).clone()
    }

    /// The id of [`Self::facts`].
    #[inline(always)]
    pub(super) fn int_fact(&mut self, value: Value) -> FactId {
        match value.kind() {
            ValueKind::Const(constant) => self
                .state
                .facts
                .of_constant(constant)
                .unwrap_or_else(|| self.constant_fact(constant)),
            ValueKind::Inst(inst) => {
                let fact = self.fact(inst);
                if fact == FactId::NOTHING || self.state.marks[inst].accessed {
                    self.with_accesses(inst, fact)
                } else {
                    fact
                }
            }
        }
    }

    /// `fact`, which is about `value`, in the form that tells its width.
    #[inline(always)]
    pub(super) fn with_width(&mut self, fact: FactId, value: Value) -> FactId {
        if fact == FactId::NOTHING { self.unknown_fact(value) } else { fact }
    }

    pub(super) fn unknown_fact(&mut self, value: Value) -> FactId {
        let width = self.fact_width(self.type_of(value));
        width.map_or(FactId::NOTHING, |width| self.state.facts.unknown(width))
    }

    /// The value of an `i1`, in every lane, if it is known here.
    pub(crate) fn known_truth(&mut self, condition: Value) -> Option<bool> {
        self.int_fact(condition).truth()
    }

    /// The facts about the integer result of `op`, if they leave it at most one value. It is the
    /// instruction `own` at the current place, for which they are kept, or else one that is made up.
    #[inline(always)]
    pub(crate) fn determined_result(
        &mut self,
        op: Op<'_>,
        own: Option<InstId>,
    ) -> Option<&IntFacts> {
        let fact = match own {
            Some(inst) => self.define(inst),
            None => self.op_fact(op, None),
        };
        self.state.facts.is_determined(fact).then(|| self.state.facts.int(fact))
    }

    /// Whether an integer or a pointer has at most one possible value here.
    #[inline(always)]
    pub(crate) fn is_determined(&mut self, value: Value) -> bool {
        let fact = self.int_fact(value);
        self.state.facts.is_determined(fact)
    }

    #[cold]
    fn constant_fact(&mut self, constant: ConstId) -> FactId {
        let facts = self.constant_facts(constant);
        let fact = self.state.facts.of_int(facts);
        // What is known of an address depends on the function, which may allow null to be valid.
        if !self.pool().holds(constant, Contents::SYMBOL) {
            self.state.facts.remember_constant(constant, fact);
        }
        fact
    }

    pub(super) fn constant_facts(&mut self, constant: ConstId) -> IntFacts {
        match self.pool().as_int(constant) {
            Some(value) => IntFacts::constant(value.clone()),
            None => self.compound_facts(constant),
        }
    }

    fn compound_facts(&mut self, constant: ConstId) -> IntFacts {
        let width = self.width_of(constant.into());
        let pool = self.pool();
        let scalar = pool.unsplat(constant);
        match pool.get(scalar) {
            Const::Null => IntFacts::constant(Int::zero(width)),
            Const::Undef | Const::Poison => IntFacts::unknown(width),
            Const::Aggregate(_) => match self.constant_lanes_fact(scalar) {
                Fact::Int(facts) => facts,
                _ => IntFacts::unknown(width),
            },
            _ => self.symbol_facts(scalar, width),
        }
    }
}
