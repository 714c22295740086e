//! The facts about the `with.overflow` intrinsics, and about their two fields.

use super::Analysis;
use super::domain::{IntFacts, no_wrap};
use super::facts::FactId;
use crate::ir::{IntPredicate, Intrinsic, Op, Opcode, Signedness, Value};
use crate::num::Width;

/// The operator and signedness of a `with.overflow` intrinsic.
pub(crate) fn checked_operator(opcode: Opcode) -> Option<(Opcode, Signedness)> {
    let Opcode::Intrinsic(intrinsic) = opcode else { return None };
    Some(match intrinsic {
        Intrinsic::UAddWithOverflow => (Opcode::Add, Signedness::Unsigned),
        Intrinsic::SAddWithOverflow => (Opcode::Add, Signedness::Signed),
        Intrinsic::USubWithOverflow => (Opcode::Sub, Signedness::Unsigned),
        Intrinsic::SSubWithOverflow => (Opcode::Sub, Signedness::Signed),
        Intrinsic::UMulWithOverflow => (Opcode::Mul, Signedness::Unsigned),
        Intrinsic::SMulWithOverflow => (Opcode::Mul, Signedness::Signed),
        _ => return None,
    })
}

impl<'a> Analysis<'a> {
    /// Whether `a operator b` overflows, if that is known.
    pub(crate) fn overflows(
        &mut self,
        operator: Opcode,
        signedness: Signedness,
        a: Value,
        b: Value,
    ) -> Option<bool> {
        if (operator, signedness) == (Opcode::Sub, Signedness::Unsigned) {
            return self.decide(IntPredicate::Ult, a, b);
        }
        let (a, b) = (self.int_facts(a), self.int_facts(b));
        if IntFacts::never_overflows(operator, signedness, &a, &b) {
            return Some(false);
        }
        IntFacts::always_overflows(operator, signedness, &a, &b).then_some(true)
    }

    /// Field 0 of a `with.overflow` call as a plain operation, with the flag that is known to hold.
    pub(super) fn checked_result(&mut self, aggregate: Value) -> Option<Op<'a>> {
        let call = self.def(aggregate)?;
        let (operator, signedness) = checked_operator(call.opcode)?;
        let exact = self.fact(aggregate.as_inst()?).truth() == Some(false);
        let op = Op::new(operator, self.type_of(call.operands[0]), call.operands);
        Some(if exact { op.with_flags(no_wrap(signedness)) } else { op })
    }

    pub(super) fn checked_field_fact(
        &mut self,
        aggregate: Value,
        field: Value,
        width: Width,
    ) -> FactId {
        match (self.checked_result(aggregate), aggregate.as_inst()) {
            (Some(op), _) if self.is_zero(field) => self.op_fact(op, None),
            (Some(_), Some(call)) => FactId::of_truth(self.fact(call).truth()),
            _ => self.state.facts.unknown(width),
        }
    }
}
