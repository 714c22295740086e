//! Reads where each lane of a vector comes from, one step at a time.

use super::Code;
use crate::ir::{ConstId, Contents, Flags, Intrinsic, Op, Opcode, TypeId, Value};

/// The origin of one lane of a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lane {
    Scalar(Value),
    /// This lane of a vector that is not built lane by lane.
    Of(Value, u32),
    Poison,
    /// A shuffle's mask names no lane. That gave undef up to LLVM 15, and may be poison since.
    Undef,
}

/// The lanes of a longer vector are not looked at one by one.
pub(in crate::analysis) const MAX_LANES: u32 = 64;

impl<'a> Code<'a> {
    /// The value of a constant index, if it is small enough to name a lane.
    pub(crate) fn lane_index(&self, index: Value) -> Option<u32> {
        self.as_int(index)?.to_u64()?.try_into().ok()
    }

    /// Whether a shuffle with this mask may give an undef lane, whatever it shuffles.
    pub(in crate::analysis) fn mask_gives_undef(&self, mask: ConstId) -> bool {
        let pool = self.pool();
        pool.holds(mask, Contents::UNDEF)
            || pool.holds(mask, Contents::POISON) && !pool.version.shuffle_mask_gives_poison()
    }

    /// The `insertelement` whose scalar the shuffle `op` puts in every lane that is not poison.
    pub(crate) fn splatted_insert(&self, op: Op<'_>) -> Option<Op<'a>> {
        let (Opcode::ShuffleVector, &[vector, _, mask]) = (op.opcode, op.operands) else {
            return None;
        };
        let mask = mask.as_const().filter(|&mask| !self.mask_gives_undef(mask))?;
        let lane = self.lane_index(self.pool().unsplat_allowing_poison(mask).into())?;
        let insert = self.def(vector).filter(|def| def.opcode == Opcode::InsertElement)?;
        let in_range = lane < self.types().lanes(insert.ty)?.count;
        (in_range && self.lane_index(insert.operands[2]) == Some(lane)).then_some(insert)
    }

    /// Where lane `index` of the shuffle `op` is taken from.
    pub(crate) fn shuffled_lane(&mut self, op: Op<'_>, index: u32) -> Option<Lane> {
        let &[first, second, mask] = op.operands else { return None };
        let choice = Value::from(self.pool_mut().element(mask.as_const()?, index.into())?);
        let count = self.types().lanes(self.type_of(first))?.count;
        Some(match self.lane_index(choice) {
            Some(lane) if lane < count => Lane::Of(first, lane),
            Some(lane) => Lane::Of(second, lane - count),
            None if self.mask_gives_undef(choice.as_const()?) => Lane::Undef,
            None => Lane::Poison,
        })
    }

    /// Whether no lane of the result of `op` depends on another lane of a vector operand.
    pub(crate) fn stays_in_lane(&mut self, op: Op<'_>) -> bool {
        let same_shape = |this: &Self| {
            this.types().lanes(op.ty) == this.types().lanes(this.type_of(op.operands[0]))
        };
        match op.opcode {
            Opcode::InsertElement => true,
            Opcode::BitCast => same_shape(self),
            Opcode::ShuffleVector => {
                let count = self
                    .types()
                    .element_count(op.ty)
                    .filter(|&count| count <= MAX_LANES.into() && same_shape(self));
                count.is_some_and(|count| {
                    (0..count as u32).all(|index| match self.shuffled_lane(op, index) {
                        Some(Lane::Of(_, from)) => from == index,
                        other => other == Some(Lane::Poison),
                    })
                })
            }
            opcode => opcode.is_lanewise(),
        }
    }

    /// Takes one step from lane `index` of `vector` toward its origin, if there is one to take.
    pub(crate) fn lane_before(&mut self, vector: Value, index: u32) -> Option<Lane> {
        let Some(op) = self.def(vector) else {
            let lane = Value::from(self.pool_mut().element(vector.as_const()?, index.into())?);
            return Some(if self.is_poison(lane) { Lane::Poison } else { Lane::Scalar(lane) });
        };
        let lanes = self.types().lanes(op.ty)?;
        match (op.opcode, op.operands) {
            (Opcode::InsertElement, &[base, scalar, at]) => match self.lane_index(at)? == index {
                true => Some(Lane::Scalar(scalar)),
                false => Some(Lane::Of(base, index)),
            },
            (Opcode::ShuffleVector, _) => self.shuffled_lane(op, index),
            (Opcode::Intrinsic(Intrinsic::VectorReverse), &[source])
                if !lanes.scalable && !op.flags.contains(Flags::NSZ) =>
            {
                Some(Lane::Of(source, lanes.count.checked_sub(index)?.checked_sub(1)?))
            }
            // Where the constant is zero, these change nothing.
            (Opcode::Add | Opcode::Or | Opcode::Xor, &[source, constant]) => {
                let lane = self.pool_mut().element(constant.as_const()?, index.into())?;
                self.pool().is_zero(lane).then_some(Lane::Of(source, index))
            }
            _ => None,
        }
    }

    pub(in crate::analysis) fn most_vscale(&self) -> Option<u64> {
        Some(self.folder.caller.vscale_range.1.into()).filter(|&most| most != 0)
    }

    /// A bound on the number of lanes in a vector of type `ty`.
    pub(crate) fn most_lanes(&self, ty: TypeId) -> Option<u64> {
        let lanes = self.types().lanes(ty)?;
        Some(u64::from(lanes.count) * if lanes.scalable { self.most_vscale()? } else { 1 })
    }
}
