//! The facts about an integer or an address, from those about its operands.

use smallvec::SmallVec;

use super::domain::{IntFacts, Range};
use super::facts::FactId;
use super::{Analysis, checked_operator};
use crate::ir::{ConstId, Detail, InstId, Intrinsic, Op, Opcode, Value, ValueFlags};
use crate::num::{Int, Width};

/// How many of a call's arguments are searched for one that it returns. Each user may ask.
const MAX_ARGUMENTS: usize = 32;
/// How many of a value's operands are searched on behalf of one of its users.
pub(super) const MAX_INPUTS: usize = 256;

pub(super) fn truth(known: Option<bool>) -> IntFacts {
    known.map_or(IntFacts::unknown(Width::BOOL), |value| IntFacts::constant(Int::from_bool(value)))
}

impl<'a> Analysis<'a> {
    /// The values whose facts [`Self::transfer`] reads.
    #[inline(always)]
    pub(super) fn inputs(&self, inst: InstId) -> &'a [Value] {
        let function = self.function;
        let reads = match function[inst].opcode {
            Opcode::Parameter | Opcode::Load | Opcode::Alloca | Opcode::Call | Opcode::Invoke => {
                false
            }
            Opcode::Phi => self.joins_on_demand(inst) && !self.state.place.some_lanes,
            opcode => {
                !opcode.is_terminator() && (opcode.is_lanewise() || !self.state.place.some_lanes)
            }
        };
        let operands = if reads { function.operands(inst) } else { &[] };
        &operands[..operands.len().min(MAX_INPUTS)]
    }

    /// The fact about `inst`, if its own type and attributes are all that there is to go by.
    #[inline]
    pub(super) fn declared_fact(&mut self, inst: InstId) -> Option<FactId> {
        let data = &self.function[inst];
        let is_plain = match (data.opcode, data.detail) {
            (Opcode::Load, Detail::Access(access)) if self.reads_variable(inst) => {
                access.attrs.is_none()
            }
            (Opcode::Parameter | Opcode::Alloca, _) => false,
            _ => return None,
        };
        Some(if is_plain { self.unknown_fact(inst.into()) } else { self.transfer(inst) })
    }

    /// The fact about `inst` that follows from its operands and its attributes.
    pub(super) fn transfer(&mut self, inst: InstId) -> FactId {
        let op = self.function.op(inst);
        // A condition on some lanes says nothing of a value that mixes them with the rest.
        let mixes_lanes = |this: &Self| {
            op.operands.iter().any(|&operand| this.types().is_vector(this.type_of(operand)))
        };
        if self.state.place.some_lanes && !op.opcode.is_lanewise() && mixes_lanes(self) {
            return FactId::NOTHING;
        }
        if op.opcode == Opcode::Phi {
            let fact = self.phi_fact(inst);
            return self.with_width(fact, inst.into());
        }
        if let Some(width) = self.fact_width(op.ty) {
            let computed = self.sized_op_fact(&op, Some(inst), width);
            if !matches!(op.opcode, Opcode::Parameter | Opcode::Load) && !op.opcode.is_call() {
                return computed;
            }
            let Some(range) = self.function.result_attrs(self.pool(), inst).range else {
                return computed;
            };
            let declared = self.range_fact(range, width);
            return self.state.facts.meet(computed, declared);
        }
        if self.types().float_format(op.ty).is_some() {
            let facts = self.float_op_facts(op, Some(inst));
            return self.state.facts.of(facts.into());
        }
        match (checked_operator(op.opcode), op.operands) {
            (Some((operator, signedness)), &[a, b]) => {
                FactId::of_truth(self.overflows(operator, signedness, a, b))
            }
            _ => FactId::NOTHING,
        }
    }

    /// What the bounds in `range` say of an integer result.
    fn range_fact(&mut self, range: ConstId, width: Width) -> FactId {
        let known = self.state.facts.ranges.get(&range).copied().unwrap_or_else(|| {
            let pool = &mut *self.folder.pool;
            let mut bounds = (0..).map_while(|index| {
                pool.element(range, index).and_then(|bound| pool.as_int(bound).cloned())
            });
            let ranges = std::iter::from_fn(|| {
                Some(IntFacts::from_range(Range::half_open(bounds.next()?, bounds.next()?)))
            });
            let fact = ranges
                .reduce(|a, b| a.join(&b))
                .map_or(FactId::NOTHING, |facts| self.state.facts.of_int(facts));
            self.state.facts.ranges.insert(range, fact);
            fact
        });
        if self.state.facts.int(known).width() == width { known } else { FactId::NOTHING }
    }

    /// The facts about the result of `op`, an integer or a pointer. `origin` is the instruction,
    /// unless the operation is made up.
    pub(crate) fn op_facts(&mut self, op: Op<'_>, origin: Option<InstId>) -> IntFacts {
        let fact = self.op_fact(op, origin);
        self.state.facts.int(fact).clone()
    }

    /// The id of [`Self::op_facts`].
    pub(super) fn op_fact(&mut self, op: Op<'_>, origin: Option<InstId>) -> FactId {
        self.sized_op_fact(&op, origin, self.fact_width(op.ty).unwrap_or(Width::BOOL))
    }

    #[inline(always)]
    fn sized_op_fact(&mut self, op: &Op<'_>, origin: Option<InstId>, width: Width) -> FactId {
        match (op.opcode, op.operands) {
            (opcode, &[a, b]) if opcode.is_int_binary() => {
                self.binary_fact(*op, origin, [a, b], width)
            }
            (Opcode::ICmp(predicate), &[a, b]) => {
                FactId::of_truth(self.decide_flagged(predicate, op.flags, a, b))
            }
            (Opcode::Trunc | Opcode::ZExt | Opcode::SExt, &[a]) => {
                let operand = self.int_fact(a);
                self.state.facts.apply(op.opcode, op.flags, width, &[operand])
            }
            _ => self.rarer_op_fact(*op, origin, width),
        }
    }

    fn rarer_op_fact(&mut self, op: Op<'_>, origin: Option<InstId>, width: Width) -> FactId {
        let is_int = |this: &Self, ty| this.types().int_width(ty).is_some();
        let facts = match (op.opcode, op.operands) {
            (Opcode::Select, &[condition, a, b]) => {
                let arms = self.chosen_arms(condition, a, b, Self::int_fact);
                let joined = arms
                    .reduce(|a, b| self.state.facts.join(a, b))
                    .filter(|&joined| joined != FactId::NOTHING);
                return joined.unwrap_or_else(|| self.state.facts.unknown(width));
            }
            (Opcode::Freeze, &[a]) => {
                let fact = self.int_fact(a);
                return if self.freeze_keeps_facts(a) {
                    fact
                } else {
                    self.state.facts.unknown(width)
                };
            }
            (Opcode::Phi, _) => return self.state.facts.unknown(width),
            (Opcode::ExtractValue, &[aggregate, field]) => {
                return self.checked_field_fact(aggregate, field, width);
            }
            (Opcode::ExtractElement | Opcode::InsertElement | Opcode::ShuffleVector, _) => {
                self.lane_op_facts(op, width)
            }
            _ if !is_int(self, op.ty) => return self.pointer_fact(op, origin, width),
            (Opcode::PtrToInt | Opcode::PtrToAddr | Opcode::Load, _) => {
                return self.pointer_fact(op, origin, width);
            }
            (Opcode::Call | Opcode::Invoke, _) => {
                match origin.and_then(|call| self.returned_argument(call)) {
                    Some(argument) => return self.int_fact(argument),
                    None => return self.state.facts.unknown(width),
                }
            }
            (Opcode::Intrinsic(Intrinsic::Expect | Intrinsic::ExpectWithProbability), &[a, ..]) => {
                return self.int_fact(a);
            }
            (Opcode::Intrinsic(_), operands)
                if op.opcode.is_lanewise()
                    && operands.iter().all(|&operand| is_int(self, self.type_of(operand))) =>
            {
                let operands: SmallVec<[FactId; 3]> =
                    operands.iter().map(|&operand| self.int_fact(operand)).collect();
                let plain = self.state.facts.apply(op.opcode, op.flags, width, &operands);
                let facts = self.idiom_facts(op, self.state.facts.int(plain).clone());
                if facts == *self.state.facts.int(plain) || self.may_correlate(op, origin) {
                    facts
                } else {
                    self.state.facts.int(plain).clone()
                }
            }
            (_, &[a, ..]) if self.types().float_format(self.type_of(a)).is_some() => {
                self.facts_from_float(op, width)
            }
            (Opcode::BitCast | Opcode::Intrinsic(_), _) => self.lane_op_facts(op, width),
            _ => return self.state.facts.unknown(width),
        };
        self.state.facts.of_vague_int(facts)
    }

    fn binary_fact(
        &mut self,
        op: Op<'_>,
        origin: Option<InstId>,
        [a, b]: [Value; 2],
        width: Width,
    ) -> FactId {
        let operands = [self.int_fact(a), self.int_fact(b)];
        if a == b && self.is_never_undef(a) {
            let facts = IntFacts::apply_to_same(
                op.opcode,
                op.flags,
                width,
                &operands.map(|id| self.state.facts.int(id)),
            );
            return self.state.facts.of_int(facts);
        }
        let plain = self.state.facts.apply(op.opcode, op.flags, width, &operands);
        if a.is_const() || b.is_const() {
            return plain;
        }
        let may_be_idiom = self.is_used_by(a, b) || self.is_used_by(b, a) || a == b;
        let mut fact = plain;
        if may_be_idiom {
            let facts = self.idiom_facts(op, self.state.facts.int(plain).clone());
            fact = self.state.facts.of_int(facts);
        }
        let fact = self.related_fact(op, a, b, fact);
        // What a branch has found of two values holds for every choice of undef.
        let sharper = fact != plain
            && (self.has_relations(a) && self.has_relations(b) || self.may_correlate(op, origin));
        if sharper { fact } else { plain }
    }

    /// The argument that a call promises to return, if it has the type of the result.
    pub(crate) fn returned_argument(&self, call: InstId) -> Option<Value> {
        let returned = |&(index, _): &(usize, _)| {
            self.function.arg_attrs(self.pool(), call, index).flags.contains(ValueFlags::RETURNED)
        };
        let (_, &argument) =
            self.function.operands(call).iter().take(MAX_ARGUMENTS).enumerate().find(returned)?;
        (self.type_of(argument) == self.function[call].ty).then_some(argument)
    }

    /// `facts` of each arm that a select may choose, given that it chooses it.
    pub(super) fn chosen_arms<T>(
        &mut self,
        condition: Value,
        a: Value,
        b: Value,
        facts: impl Fn(&mut Self, Value) -> T,
    ) -> std::iter::Flatten<std::array::IntoIter<Option<T>, 2>> {
        let known = self.known_truth(condition);
        // With undef in the condition, the arm may see another value than the one that was tested.
        let informative =
            known.is_none() && !(a.is_const() && b.is_const()) && self.is_never_undef(condition);
        let mut arm = |arm: Value, chosen: bool| {
            if known == Some(!chosen) || self.is_poison(arm) {
                return None;
            }
            let plain = facts(self, arm);
            if !informative || arm.is_const() {
                return Some(plain);
            }
            self.nested(|this| this.supposing(condition, chosen, |this| facts(this, arm)))
                .unwrap_or(Some(plain))
        };
        [arm(a, true), arm(b, false)].into_iter().flatten()
    }
}
