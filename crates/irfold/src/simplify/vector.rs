//! Folds on the instructions that take vectors apart and put them together.

use smallvec::SmallVec;

use super::{Query, reason};
use crate::analysis::{Asker, Lane};
use crate::ir::{ConstId, Contents, Flags, Op, Opcode, Signedness, TypeId, Value};
use crate::num::Float;

/// How many shuffles and inserts back a shuffle looks for the vector that it restores.
const MAX_SHUFFLES: usize = 8;
/// How many lane-by-lane operations a splat is recognised through.
const MAX_SPLAT_DEPTH: u32 = 4;

impl Query<'_> {
    /// Simplifies an operation whose result or first operand is a vector.
    #[cold]
    pub(super) fn simplify_vector(&mut self, op: Op<'_>) -> Option<Value> {
        match (op.opcode, op.operands) {
            (Opcode::ExtractElement, &[vector, at]) | (Opcode::InsertElement, &[vector, _, at])
                if self.is_out_of_range(vector, at) =>
            {
                let poison = self.pool_mut().poison(op.ty);
                self.because(&reason::NO_SUCH_LANE, poison)
            }
            (Opcode::ExtractElement, &[vector, at]) => {
                let scalar = self.extracted(vector, at, op.ty)?;
                self.because(&reason::INSERTED, scalar)
            }
            (Opcode::InsertElement, &[vector, scalar, _]) => self
                .has_already(vector, scalar)
                .then(|| self.because(&reason::UNCHANGED, vector))?,
            (Opcode::ShuffleVector, _) => self.simplify_shuffle(op),
            (Opcode::Select, &[condition, yes, no]) => {
                let answer = self
                    .chosen_by_lanes(condition, yes, no)
                    .or_else(|| self.blended(yes, no))
                    .or_else(|| self.common_to_mix(condition, yes, no))?;
                self.because(&reason::LANES_AGREE, answer)
            }
            (Opcode::Intrinsic(intrinsic), _) if !intrinsic.is_lanewise() => {
                self.simplify_vector_intrinsic(intrinsic, op)
            }
            _ => self.known_lanes(op),
        }
    }

    /// The constant that the analyses show the result to be lane by lane, where a constant operand
    /// makes the lanes differ.
    pub(super) fn known_lanes(&mut self, op: Op<'_>) -> Option<Value> {
        let is_ragged =
            |operand: &Value| operand.as_const().and_then(|c| self.pool().elements(c)).is_some();
        if !op.opcode.is_lanewise() || !op.operands.iter().any(is_ragged) {
            return None;
        }
        let count = self.types().lanes(op.ty)?.count;
        let lanes = (0..count).map(|index| match (op.opcode, op.operands) {
            // Undef can be an amount that is too great.
            (Opcode::Shl | Opcode::LShr | Opcode::AShr, &[_, amount])
                if matches!(self.lane_before(amount, index), Some(Lane::Scalar(lane)) if self.is_choosable_undef(lane)) =>
            {
                let scalar = self.types().scalar(op.ty);
                Some(self.pool_mut().poison(scalar))
            }
            _ => self.analysis.known_lane(op, index),
        });
        let lanes = lanes.collect::<Option<Vec<_>>>()?;
        let mut constant = self.pool_mut().aggregate(op.ty, &lanes);
        // As `opt` does, fill in the poison lanes of a splat, but for one of an infinity.
        let common = self.pool().unsplat_allowing_poison(constant);
        if common != constant && !self.pool().as_float(common).is_some_and(Float::is_infinite) {
            constant = self.pool_mut().splat(op.ty, common);
        }
        self.because(&reason::KNOWN_LANES, constant)
    }

    /// Whether `at` is, or can be chosen to be, past the last lane of `vector`.
    fn is_out_of_range(&mut self, vector: Value, at: Value) -> bool {
        if self.is_poison(at) {
            return true;
        }
        let least = match self.is_choosable_undef(at) {
            true => self.analysis.int_facts(at).clone().max(Signedness::Unsigned),
            false => self.analysis.int_facts(at).clone().min(Signedness::Unsigned),
        };
        match self.most_lanes(self.type_of(vector)) {
            Some(count) => least.to_u64().is_none_or(|least| least >= count),
            // However great `vscale` is, a vector has fewer than 2^32 lanes.
            None => least.active_bits() >= u32::BITS && self.is_choosable_undef(at),
        }
    }

    /// The scalar of type `ty` that `vector` has in lane `at`.
    fn extracted(&mut self, vector: Value, at: Value, ty: TypeId) -> Option<Value> {
        let lane = self.lane_index(at).map(|index| {
            let vector = self.analysis.skip_inserts(vector, index);
            self.analysis.trace(Lane::Of(vector, index), usize::MAX)
        });
        let vector = match lane {
            Some(Lane::Scalar(scalar)) => return Some(scalar),
            Some(Lane::Poison) => return Some(self.pool_mut().poison(ty).into()),
            Some(Lane::Undef) => return Some(self.pool_mut().undef(ty).into()),
            Some(Lane::Of(source, _)) => source,
            None => vector,
        };
        match self.def(vector) {
            Some(op) => self.splatted_insert(op).map(|insert| insert.operands[1]),
            None => {
                let lane = self.pool().unsplat_allowing_poison(vector.as_const()?);
                let lane = self.pool_mut().uniform_element(lane).unwrap_or(lane);
                (self.pool().type_of(lane) == ty).then(|| lane.into())
            }
        }
    }

    /// Whether any lane of `vector` can stand for `scalar`.
    fn has_already(&mut self, vector: Value, scalar: Value) -> bool {
        self.adds_nothing(scalar, vector)
            || vector
                .as_const()
                .is_some_and(|constant| Value::from(self.pool().unsplat(constant)) == scalar)
    }

    /// Whether all the lanes of `vector` are the same, poison or not.
    pub(super) fn is_splat(&mut self, vector: Value) -> bool {
        self.is_splat_within(vector, MAX_SPLAT_DEPTH)
    }

    fn is_splat_within(&mut self, vector: Value, depth: u32) -> bool {
        let Some(op) = self.def(vector) else {
            return vector.as_const().and_then(|c| self.pool_mut().uniform_element(c)).is_some();
        };
        match (op.opcode, op.operands) {
            (Opcode::ShuffleVector, &[_, _, mask]) => self.is_splat_within(mask, 0),
            // The lanes of a NaN or of a frozen value may differ though the operands' do not.
            (opcode, operands) if opcode.is_int_binary() || opcode == Opcode::Select => {
                depth > 0
                    && operands.iter().all(|&operand| {
                        !self.types().is_vector(self.type_of(operand))
                            || self.is_splat_within(operand, depth - 1)
                    })
                    && !op.flags.contains(Flags::NSZ)
            }
            _ => false,
        }
    }

    fn simplify_shuffle(&mut self, op: Op<'_>) -> Option<Value> {
        let lanes = self.types().lanes(op.ty)?;
        // One lane speaks for all where the mask is uniform, as that of a scalable vector is.
        let is_uniform = self.is_splat(op.operands[2]);
        let count = if is_uniform { 1 } else { lanes.count };
        let sources: SmallVec<[Lane; 16]> =
            (0..count).map(|index| self.shuffled_lane(op, index)).collect::<Option<_>>()?;
        if let Some(constant) = self.constant_of_lanes(&sources, op.ty) {
            return self.because(&reason::CONSTANT_LANES, constant);
        }
        let complete = !lanes.scalable && count == lanes.count;
        let (index, mut lane) =
            (0..).zip(sources.iter().copied()).find(|&(_, lane)| matches!(lane, Lane::Of(..)))?;
        for _ in 0..MAX_SHUFFLES {
            let Lane::Of(vector, from) = lane else { break };
            if self.type_of(vector) == op.ty {
                let in_place = complete && from == index && self.restores(&sources, vector, Some);
                if in_place || self.is_splat(vector) && self.restores(&sources, vector, |_| None) {
                    return self.because(&reason::REASSEMBLED, vector);
                }
            }
            lane = self.lane_before(vector, from)?;
        }
        None
    }

    /// Whether each of `lanes` comes from `vector`: from the lane that `wanted` names, if it does.
    fn restores(&mut self, lanes: &[Lane], vector: Value, wanted: fn(u32) -> Option<u32>) -> bool {
        (0..).zip(lanes).all(|(index, &(mut lane))| {
            for _ in 0..MAX_SHUFFLES {
                let before = match lane {
                    Lane::Poison => return true,
                    Lane::Undef => {
                        return self.mode.choose_undef && self.analysis.is_never_poison(vector);
                    }
                    Lane::Scalar(scalar) => return self.adds_nothing(scalar, vector),
                    Lane::Of(source, from) if source == vector => {
                        return wanted(index).is_none_or(|wanted| wanted == from);
                    }
                    Lane::Of(source, from) => self.lane_before(source, from),
                };
                let Some(before) = before else { break };
                lane = before;
            }
            false
        })
    }

    /// The constant of type `ty` that has these lanes, or this one lane throughout.
    fn constant_of_lanes(&mut self, lanes: &[Lane], ty: TypeId) -> Option<ConstId> {
        let scalar = self.types().scalar(ty);
        let constants = lanes.iter().map(|&lane| match self.analysis.trace(lane, MAX_SHUFFLES) {
            Lane::Scalar(value) => value.as_const(),
            Lane::Poison => Some(self.pool_mut().poison(scalar)),
            Lane::Undef => Some(self.pool_mut().undef(scalar)),
            Lane::Of(..) => None,
        });
        Some(match constants.collect::<Option<Vec<_>>>()?[..] {
            [lane] => self.pool_mut().splat(ty, lane),
            ref lanes => self.pool_mut().aggregate(ty, lanes),
        })
    }

    /// The arm that a constant condition chooses in every lane that is not undef or poison.
    fn chosen_by_lanes(&mut self, condition: Value, yes: Value, no: Value) -> Option<Value> {
        let all = |wanted| self.is_in_every_defined_lane(condition, wanted);
        if all(true) { Some(yes) } else { all(false).then_some(no) }
    }

    /// Whether the constant `mask` is `wanted` wherever it is not poison, or undef to be chosen.
    pub(super) fn is_in_every_defined_lane(&self, mask: Value, wanted: bool) -> bool {
        let agrees = |lane: ConstId| match self.as_int(lane.into()) {
            Some(bit) => bit.is_one() == wanted,
            None => self.is_poison(lane.into()) || self.is_choosable_undef(lane.into()),
        };
        mask.as_const().is_some_and(|mask| {
            self.pool().elements(mask).map_or(agrees(mask), |mut lanes| lanes.all(agrees))
        })
    }

    /// Where one arm mixes two vectors lane by lane, the one of them that can stand for the other
    /// when that arm is taken, and for the other arm when it is not.
    fn common_to_mix(&mut self, condition: Value, yes: Value, no: Value) -> Option<Value> {
        for (taken, mix, other_arm) in [(true, yes, no), (false, no, yes)] {
            let Some(mix) = self
                .def(mix)
                .filter(|&mix| mix.opcode == Opcode::ShuffleVector && self.stays_in_lane(mix))
            else {
                continue;
            };
            for (kept, dropped) in
                [(mix.operands[0], mix.operands[1]), (mix.operands[1], mix.operands[0])]
            {
                let serves = |(holds, value)| {
                    self.supposing(condition, holds, |this| {
                        this.can_stand_for(kept, value, condition)
                    }) == Some(true)
                };
                if [(taken, dropped), (!taken, other_arm)].into_iter().all(serves) {
                    return Some(kept);
                }
            }
        }
        None
    }

    /// The constant that refines both `yes` and `no`, lane by lane.
    fn blended(&mut self, yes: Value, no: Value) -> Option<Value> {
        let arms = [yes.as_const()?, no.as_const()?];
        let ty = self.type_of(yes);
        // An arm that is spelled lane by lane bounds the work.
        let is_ragged = |&arm: &ConstId| {
            self.pool().holds(arm, Contents::UNDEF | Contents::POISON)
                && self.pool().elements(arm).is_some()
        };
        let count = self.types().element_count(ty).filter(|_| arms.iter().any(is_ragged))?;
        if count > 64 && !self.analysis.spend(count as usize) {
            return None;
        }
        let lanes = (0..count).map(|index| {
            let [a, b] = [
                self.pool_mut().element(arms[0], index)?,
                self.pool_mut().element(arms[1], index)?,
            ];
            if a == b || self.adds_nothing(a.into(), b.into()) {
                return Some(b);
            }
            self.adds_nothing(b.into(), a.into()).then_some(a)
        });
        let lanes = lanes.collect::<Option<Vec<_>>>()?;
        Some(self.pool_mut().aggregate(ty, &lanes).into())
    }
}
