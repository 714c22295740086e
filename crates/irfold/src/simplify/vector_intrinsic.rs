//! Folds on the intrinsics that move or mask the lanes of vectors.

use super::{Query, reason};
use crate::ir::{IntPredicate, Intrinsic, Op, Opcode, Signedness, TypeId, Value};

impl<'a> Query<'a> {
    pub(super) fn simplify_vector_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        op: Op<'_>,
    ) -> Option<Value> {
        use Intrinsic::*;
        let (why, answer) = match (intrinsic, op.operands) {
            (VectorReverse | VpReverse, &[vector, ..]) if self.is_splat(vector) => {
                (&reason::UNCHANGED, vector)
            }
            // The lanes that a mask or a length leaves out are poison.
            (VectorReverse | VpReverse, &[vector, ..]) => {
                let inner = self.call_to(&op, intrinsic, vector)?;
                (&reason::REASSEMBLED, (inner.get(2) == op.operands.get(2)).then_some(inner[0])?)
            }
            (VectorSplice | VectorSpliceLeft, &[first, _, offset]) if self.is_zero(offset) => {
                (&reason::UNCHANGED, first)
            }
            (VectorSpliceRight, &[_, second, offset]) if self.is_zero(offset) => {
                (&reason::UNCHANGED, second)
            }
            (VectorSpliceLeft | VectorSpliceRight, &[_, _, offset])
                if self.is_past_the_lanes(offset, op.ty) =>
            {
                (&reason::NO_SUCH_LANE, self.pool_mut().poison(op.ty).into())
            }
            // The lanes that were shifted in go back to their places, and the rest are poison.
            (VectorSpliceRight, &[moved, rest, offset]) if self.is_poison(rest) => {
                let &[_, vector, back] = self.call_to(&op, VectorSpliceLeft, moved)? else {
                    return None;
                };
                (&reason::REASSEMBLED, (back == offset).then_some(vector)?)
            }
            (
                VectorInterleave2 | VectorInterleave3 | VectorInterleave4 | VectorInterleave5
                | VectorInterleave6 | VectorInterleave7 | VectorInterleave8,
                _,
            ) => (&reason::REASSEMBLED, self.deinterleaved(op)?),
            (VectorExtract, &[whole, at]) | (VectorInsert, &[_, whole, at])
                if self.type_of(whole) == op.ty && self.is_zero(at) =>
            {
                (&reason::UNCHANGED, whole)
            }
            (VectorExtract, &[vector, at]) => {
                let &[_, part, into] = self.call_to(&op, VectorInsert, vector)? else {
                    return None;
                };
                (&reason::INSERTED, (into == at && self.type_of(part) == op.ty).then_some(part)?)
            }
            (VectorInsert, &[vector, part, at]) => {
                let &[whole, from] = self.call_to(&op, VectorExtract, part)? else { return None };
                let fits = from == at && self.type_of(whole) == op.ty;
                let restored = fits && (vector == whole || self.adds_nothing(vector, whole));
                (&reason::REASSEMBLED, restored.then_some(whole)?)
            }
            (
                MaskedLoad | MaskedGather | MaskedExpandLoad | VectorExtractLastActive,
                &[.., mask, otherwise],
            ) if self.is_in_every_defined_lane(mask, false) => (&reason::NO_ACTIVE_LANE, otherwise),
            (ActiveLaneMask, bounds) if bounds.iter().any(|&bound| self.is_poison(bound)) => {
                (&reason::POISON_OPERAND, self.pool_mut().poison(op.ty).into())
            }
            (ActiveLaneMask, &[base, end]) => {
                let active = self.all_lanes_active(base, end, op)?;
                (&reason::DECIDED, self.pool_mut().bool(op.ty, active).into())
            }
            _ => return None,
        };
        self.because(why, answer)
    }

    /// The arguments of `value`, if it is a call to `intrinsic` that `user` may look through.
    fn call_to(
        &mut self,
        user: &Op<'_>,
        intrinsic: Intrinsic,
        value: Value,
    ) -> Option<&'a [Value]> {
        self.def(value)
            .filter(|def| {
                def.opcode == Opcode::Intrinsic(intrinsic) && self.shows_no_choice(user, value)
            })
            .map(|def| def.operands)
    }

    /// Whether a splice of two vectors of type `ty` by `offset` is poison.
    fn is_past_the_lanes(&mut self, offset: Value, ty: TypeId) -> bool {
        let least = self
            .analysis
            .int_facts(offset)
            .clone()
            .min(Signedness::Unsigned)
            .to_u64()
            .unwrap_or(u64::MAX);
        self.is_poison(offset) || self.most_lanes(ty).is_some_and(|lanes| least > lanes)
    }

    /// The vector whose parts `interleave` puts together again, all of them and in order.
    fn deinterleaved(&mut self, interleave: Op<'_>) -> Option<Value> {
        let parts = *self.def(interleave.operands[0])?.operands.first()?;
        let is_in_order = (0..).zip(interleave.operands).all(|(index, &part)| {
            matches!(self.def(part), Some(Op { opcode: Opcode::ExtractValue, operands: &[from, field], .. })
                if from == parts && self.lane_index(field) == Some(index))
        });
        let split = self.def(parts).filter(|_| is_in_order)?;
        let (Opcode::Intrinsic(intrinsic), &[vector]) = (split.opcode, split.operands) else {
            return None;
        };
        (intrinsic.name().starts_with("vector.deinterleave")
            && self.type_of(vector) == interleave.ty
            && self.shows_no_choice(&interleave, parts))
        .then_some(vector)
    }

    /// Whether `base` plus a lane's number is below `end`, if that is the same for each lane.
    fn all_lanes_active(&mut self, base: Value, end: Value, mask: Op<'_>) -> Option<bool> {
        if self.analysis.decide(IntPredicate::Uge, base, end) == Some(true) {
            return Some(false);
        }
        let least_end = self.analysis.int_facts(end).clone().min(Signedness::Unsigned);
        let room = least_end.checked_sub(
            &self.analysis.int_facts(base).clone().max(Signedness::Unsigned),
            Signedness::Unsigned,
        )?;
        let lanes = self.most_lanes(mask.ty)?;
        room.to_u64().is_none_or(|room| room >= lanes).then_some(true)
    }
}
