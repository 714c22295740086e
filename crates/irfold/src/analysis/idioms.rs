//! Facts about idioms in which one operand is computed from the other, such as `x & -x`.
//!
//! An undef that both operands depend on is taken to be the same in both: see [`super::hopes`].

use super::{Analysis, IntFacts, KnownBits};
use crate::ir::{Flags, IntPredicate, Intrinsic, Op, Opcode, Signedness, Value};
use crate::num::Int;

impl Analysis<'_> {
    /// Sharpens `facts`, those of an integer operator or intrinsic.
    #[inline]
    pub(super) fn idiom_facts(&mut self, op: Op<'_>, mut facts: IntFacts) -> IntFacts {
        use Intrinsic::{FShl, FShr, SCmp, SSubSat, UCmp, USubSat};
        let &[a, b, ..] = op.operands else { return facts };
        if a.is_const() || b.is_const() || facts.as_constant().is_some() {
            return facts;
        }
        let outcome = |this: &mut Self, predicate| this.decide(predicate, a, b);
        let zero = || IntFacts::constant(Int::zero(facts.width()));
        match op.opcode {
            Opcode::Intrinsic(FShl | FShr) if a == b => {
                let value = self.int_facts(a);
                let operands = [&value, &value, &self.int_facts(op.operands[2])];
                return IntFacts::apply_to_same(op.opcode, op.flags, facts.width(), &operands);
            }
            Opcode::Mul if a == b && op.flags.contains(Flags::NSW) => {
                return facts.satisfying(IntPredicate::Sge, &zero());
            }
            // Each of these has the sign of the difference, if its type has a positive number.
            Opcode::Intrinsic(kind @ (SSubSat | SCmp | UCmp)) if facts.width().bits() > 1 => {
                let reading = if kind == UCmp { Signedness::Unsigned } else { Signedness::Signed };
                let zero = zero();
                for test in [IntPredicate::Eq, IntPredicate::Slt, IntPredicate::Sgt] {
                    if let Some(holds) = outcome(self, test.with_signedness(reading)) {
                        facts = facts.satisfying(if holds { test } else { test.inverse() }, &zero);
                    }
                }
            }
            Opcode::Intrinsic(USubSat) => match outcome(self, IntPredicate::Ugt) {
                Some(true) => facts = facts.without_zero(),
                Some(false) => return zero(),
                None => {}
            },
            _ => {}
        }
        if op.operands.len() == 2 && self.type_of(a) == op.ty && self.type_of(b) == op.ty {
            for (x, derived) in [(a, b), (b, a)] {
                if let Some(more) = self.derived_facts(op, x, derived) {
                    facts = facts.meet(&more);
                }
            }
        }
        facts
    }

    /// Whether `derived` may be one of the operations on `x` that make an idiom.
    #[inline]
    pub(super) fn is_used_by(&self, x: Value, derived: Value) -> bool {
        self.def(derived).is_some_and(|op| match op.opcode {
            Opcode::Add | Opcode::Sub | Opcode::And => op.operands.contains(&x),
            Opcode::ZExt | Opcode::SExt => {
                matches!(self.opcode(op.operands[0]), Some(Opcode::ICmp(_)))
            }
            _ => false,
        })
    }

    /// The facts about `op`, one of whose operands is `x`, if the other is `derived` from it.
    #[inline]
    fn derived_facts(&mut self, op: Op<'_>, x: Value, derived: Value) -> Option<IntFacts> {
        let inner = self.def(derived)?;
        let (first, other) = match *inner.operands {
            [condition] if matches!(inner.opcode, Opcode::ZExt | Opcode::SExt) => {
                return self.facts_by_cases(op, x, condition);
            }
            [first, second] if first == x => (true, second),
            [first, second] if second == x => (false, first),
            _ => return None,
        };
        let is_decrement = |this: &Self| {
            let step = this.as_int(other);
            step.is_some_and(if inner.opcode == Opcode::Add {
                Int::is_all_ones
            } else {
                Int::is_one
            }) && (first || inner.opcode == Opcode::Add)
        };
        match (op.opcode, inner.opcode) {
            (Opcode::And, Opcode::Sub) if !first && self.is_zero(other) => {
                Some(self.int_facts(x).lowest_set_bit())
            }
            (Opcode::Xor, Opcode::Add | Opcode::Sub) if is_decrement(self) => {
                Some(self.int_facts(x).through_lowest_set_bit())
            }
            (_, Opcode::Add | Opcode::Sub) => self.parity_facts(op, Self::int_facts),
            // A single bit plus itself or nothing.
            (Opcode::Add, Opcode::And) => {
                let bit = Some(self.int_facts(x)).filter(IntFacts::is_power_of_two_or_zero)?;
                Some(bit.join(&IntFacts::apply_to_same(
                    Opcode::Add,
                    op.flags,
                    bit.width(),
                    &[&bit, &bit],
                )))
            }
            _ => None,
        }
    }

    /// The lowest bit of a bitwise operation on a value and one that is an odd step from it.
    pub(super) fn parity_facts(
        &mut self,
        op: Op<'_>,
        facts_of: impl FnOnce(&mut Self, Value) -> IntFacts,
    ) -> Option<IntFacts> {
        let (Opcode::And | Opcode::Or | Opcode::Xor, &[a, b]) = (op.opcode, op.operands) else {
            return None;
        };
        let step = [(a, b), (b, a)].into_iter().find_map(|(x, derived)| {
            let sum =
                self.def(derived).filter(|op| matches!(op.opcode, Opcode::Add | Opcode::Sub))?;
            Some(sum.operands[1 - sum.operands.iter().position(|&operand| operand == x)?])
        })?;
        let lowest = Int::one(self.width_of(a));
        let bits = KnownBits::constant(lowest.with_bit(0, op.opcode != Opcode::And)).only(&lowest);
        facts_of(self, step).bits().ones().bit(0).then(|| IntFacts::from_bits(bits))
    }

    /// The facts about `op`, whose operands are `x` and an extension of a test of `x`, for each
    /// outcome of the test.
    fn facts_by_cases(&mut self, op: Op<'_>, x: Value, condition: Value) -> Option<IntFacts> {
        let test = self.def(condition)?;
        let Opcode::ICmp(predicate) = test.opcode else { return None };
        let bound = Some(test.operands[1]).filter(|_| test.operands[0] == x)?;
        let extension = self.opcode(op.operands[usize::from(op.operands[0] == x)])?;
        let (value, bound) = (self.int_facts(x), self.int_facts(bound));
        let [yes, no] =
            [(predicate, true), (predicate.inverse(), false)].map(|(predicate, holds)| {
                let (value, holds) = (
                    value.satisfying(predicate, &bound),
                    IntFacts::constant(Int::from_bool(holds)),
                );
                let extended = IntFacts::apply(extension, Flags::NONE, value.width(), &[&holds]);
                let operands =
                    if op.operands[0] == x { [&value, &extended] } else { [&extended, &value] };
                IntFacts::apply(op.opcode, op.flags, value.width(), &operands)
            });
        Some(yes.join(&no))
    }
}
