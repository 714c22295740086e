//! The intrinsics that build masks and move lanes.

use crate::fold::Folder;
use crate::ir::{ConstId, Intrinsic, Op, Signedness, TypeId};
use crate::num::Int;

impl Folder<'_> {
    pub(super) fn vector_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        op: Op<'_, ConstId>,
    ) -> Option<ConstId> {
        use Intrinsic::*;
        let number = |folder: &Self, constant| folder.pool.as_int(constant)?.to_u64();
        let count = |folder: &Self, vector| folder.lane_count(folder.pool.type_of(vector));
        match (intrinsic, op.operands) {
            (StepVector, []) => {
                let width = self.pool.types.int_width(op.ty)?;
                self.vector_from(op.ty, |folder, at| {
                    Some(folder.pool.scalar_int(Int::from_u64(width, at)))
                })
            }
            (ActiveLaneMask, &[_, limit]) if self.pool.is_zero(limit) => {
                self.leading_lanes(op.ty, 0)
            }
            (ActiveLaneMask, bounds) if bounds.iter().any(|&bound| self.pool.is_poison(bound)) => {
                Some(self.pool.poison(op.ty))
            }
            (ActiveLaneMask, &[base, limit]) => {
                let (base, limit) = (self.pool.as_int(base)?, self.pool.as_int(limit)?);
                let active = limit.saturating_sub(base, Signedness::Unsigned);
                self.leading_lanes(op.ty, active.to_u64().unwrap_or(u64::MAX))
            }
            (GetVectorLength, &[wanted, factor, _]) => {
                // `vscale` is at least one, so a count within the factor fits one vector. Every
                // release grants some lane to a count that is not zero.
                let granted = match self.pool.version.grants_vector_length_that_fits() {
                    true => number(self, factor)?,
                    false => 1,
                };
                let wanted = number(self, wanted).filter(|&wanted| wanted <= granted)?;
                Some(self.pool.int(op.ty, Int::from_u64(self.pool.types.int_width(op.ty)?, wanted)))
            }
            (CttzElts, &[vector, strict]) => {
                let lanes = self.lanes(vector)?;
                let zeros = lanes
                    .iter()
                    .take_while(|&&lane| self.pool.is_zero(lane) || self.is_undefined(lane))
                    .count();
                match lanes.get(zeros) {
                    Some(&lane) if self.pool.as_int(lane).is_none() => return None,
                    None if self.pool.as_int(strict)?.is_one() => {
                        return Some(self.pool.poison(op.ty));
                    }
                    _ => {}
                }
                // The result's type must hold the number of every lane.
                let width = self.pool.types.int_width(op.ty)?;
                let most = zeros.max(lanes.len() - 1) as u64;
                Some(match Int::from_u64(width, most).to_u64() == Some(most) {
                    true => self.pool.int(op.ty, Int::from_u64(width, zeros as u64)),
                    false => self.pool.poison(op.ty),
                })
            }
            (VectorReverse, &[vector]) if self.is_same_in_each_lane(vector) => Some(vector),
            (VectorReverse, &[vector]) => {
                let last = count(self, vector)? - 1;
                self.gather(op.ty, |at| (vector, last - at))
            }
            (VectorSplice | VectorSpliceLeft | VectorSpliceRight, &[a, b, offset]) => {
                let len = count(self, a)?;
                let start = match (intrinsic, self.pool.as_int(offset)?) {
                    (VectorSplice, offset) if offset.is_negative() => {
                        len.checked_add_signed(offset.to_i64()?)?
                    }
                    (VectorSpliceRight, offset) => len.checked_sub(offset.to_u64()?)?,
                    (_, offset) => offset.to_u64().filter(|&start| start <= len)?,
                };
                self.gather(op.ty, |at| {
                    if start + at < len { (a, start + at) } else { (b, start + at - len) }
                })
            }
            (VectorExtract, &[vector, start]) => {
                let start = number(self, start)?;
                self.gather(op.ty, |at| (vector, start.saturating_add(at)))
            }
            (VectorInsert, &[vector, part, start]) => {
                let start = number(self, start)?;
                let end = start
                    .checked_add(count(self, part)?)
                    .filter(|&end| Some(end) <= count(self, vector))?;
                self.gather(op.ty, |at| {
                    if (start..end).contains(&at) { (part, at - start) } else { (vector, at) }
                })
            }
            (VectorExtractLastActive, &[vector, mask, otherwise]) => {
                match self.int_lanes(mask)?.iter().rposition(Int::is_one) {
                    Some(last) => self.pool.element(vector, last as u64),
                    None => Some(otherwise),
                }
            }
            (
                VectorInterleave2 | VectorInterleave3 | VectorInterleave4 | VectorInterleave5
                | VectorInterleave6 | VectorInterleave7 | VectorInterleave8,
                parts,
            ) => {
                if parts.iter().all(|&part| part == parts[0]) && self.is_same_in_each_lane(parts[0])
                {
                    return self.splat_like(op.ty, parts[0]);
                }
                let ways = parts.len() as u64;
                self.gather(op.ty, |at| (parts[(at % ways) as usize], at / ways))
            }
            (
                VectorDeinterleave2 | VectorDeinterleave3 | VectorDeinterleave4
                | VectorDeinterleave5 | VectorDeinterleave6 | VectorDeinterleave7
                | VectorDeinterleave8,
                &[vector],
            ) => {
                let fields = self.pool.types.fields(op.ty)?.to_vec();
                let ways = fields.len() as u64;
                let parts =
                    (0..).zip(fields).map(|(way, ty)| match self.is_same_in_each_lane(vector) {
                        true => self.splat_like(ty, vector),
                        false => self.gather(ty, |at| (vector, at * ways + way)),
                    });
                let parts = parts.collect::<Option<Vec<_>>>()?;
                Some(self.pool.aggregate(op.ty, &parts))
            }
            _ => None,
        }
    }

    /// The mask of type `ty` in which the first `count` lanes are set.
    pub(super) fn leading_lanes(&mut self, ty: TypeId, count: u64) -> Option<ConstId> {
        if self.pool.types.scalar(ty) != TypeId::BOOL {
            return None;
        }
        if count == 0 {
            return Some(self.pool.zero(ty));
        }
        self.vector_from(ty, |folder, at| Some(folder.pool.bool(TypeId::BOOL, at < count)))
    }

    /// The fixed vector that has, at each index, the lane of the vector that `source` names.
    fn gather(&mut self, ty: TypeId, source: impl Fn(u64) -> (ConstId, u64)) -> Option<ConstId> {
        self.vector_from(ty, |folder, at| {
            let (vector, index) = source(at);
            folder.lane_for(ty, vector, index)
        })
    }

    /// A splat of type `ty` with the same lane as the splat `other`.
    fn splat_like(&mut self, ty: TypeId, other: ConstId) -> Option<ConstId> {
        self.lane_for(ty, other, 0).map(|lane| self.pool.splat(ty, lane))
    }

    /// A lane of `vector`, if it fits a vector of type `ty`: the table does not check that.
    fn lane_for(&mut self, ty: TypeId, vector: ConstId, index: u64) -> Option<ConstId> {
        self.pool
            .element(vector, index)
            .filter(|&lane| self.pool.type_of(lane) == self.pool.types.scalar(ty))
    }
}
