//! The facts about floats.

use super::cache::Fact;
use super::{Analysis, FloatFacts, IntFacts, Learnt};
use crate::ir::{InstId, Op, Opcode, Value};
use crate::num::Width;

impl Analysis<'_> {
    /// What is known here of a float, unless it is poison.
    pub(crate) fn float_facts(&mut self, value: Value) -> FloatFacts {
        match value.as_inst().map(|inst| self.fact(inst)) {
            Some(Fact::Float(facts)) => *facts,
            _ => FloatFacts::UNKNOWN,
        }
    }

    /// The facts about the result of `op`, a float; not of a phi. `origin` is the instruction,
    /// unless the operation is made up. For a select, see [`Self::chosen_arms`].
    pub(crate) fn float_op_facts(&mut self, _op: Op<'_>, _origin: Option<InstId>) -> FloatFacts {
        FloatFacts::UNKNOWN
    }

    /// The facts about an integer computed from a float: `fcmp`, a cast or an intrinsic.
    pub(super) fn facts_from_float(&mut self, op: Op<'_>, width: Width) -> IntFacts {
        match (op.opcode, op.operands) {
            (Opcode::FCmp(predicate), &[a, b]) => {
                super::transfer::truth(self.decide_by_float_pair(predicate, a, b))
            }
            _ => IntFacts::unknown(width),
        }
    }

    /// Takes an `fcmp` or `is.fpclass` to give `holds`. To narrow a value, tick the cache and set it.
    pub(super) fn assume_float_test(&mut self, test: Op<'_>, holds: bool) -> Learnt {
        match (test.opcode, test.operands) {
            (Opcode::FCmp(predicate), &[a, b]) => {
                self.relate_floats(if holds { predicate } else { predicate.inverse() }, a, b)
            }
            _ => Ok(()),
        }
    }

    /// Takes `cast`, a `bitcast` of a float, to give an integer within `bits`.
    pub(super) fn assume_float_bits(&mut self, _cast: Op<'_>, _bits: &IntFacts) -> Learnt {
        Ok(())
    }
}
