//! Reading and replacing the lanes of vectors and the members of aggregates.

use super::Folder;
use crate::ir::{Const, ConstId, Contents, Op, Opcode, TypeId};

impl Folder<'_> {
    /// An index, or one past any vector's end.
    fn lane_index(&self, index: ConstId) -> Option<u64> {
        Some(self.pool.as_int(index)?.to_u64().unwrap_or(u64::MAX))
    }

    fn is_past_the_end(&self, ty: TypeId, index: u64) -> bool {
        self.pool.types.element_count(ty).is_some_and(|count| index >= count)
    }

    pub(super) fn extract_element(&mut self, vector: ConstId, index: ConstId) -> Option<ConstId> {
        let vector_type = self.pool.type_of(vector);
        let ty = self.pool.types.scalar(vector_type);
        if self.pool.is_poison(vector) || self.is_undefined(index) {
            return Some(self.pool.poison(ty));
        }
        if self.pool.is_undef(vector) {
            return Some(self.pool.undef(ty));
        }
        let at = self.lane_index(index)?;
        if self.is_past_the_end(vector_type, at) {
            return Some(self.pool.poison(ty));
        }
        if let Some([rest, lane, inserted]) = self.operands_of(Opcode::InsertElement, vector) {
            return if self.lane_index(inserted)? == at {
                Some(lane)
            } else {
                self.lane_at(rest, index)
            };
        }
        if let Some(gep) = self.pool.as_expr(vector).cloned()
            && gep.opcode == Opcode::GetElementPtr
            && self.is_shallow(vector)
        {
            let operands = gep.operands.iter().map(|&operand| self.lane_at(operand, index));
            let operands = operands.collect::<Option<Vec<_>>>()?;
            return self.build(gep.op(ty).on(&operands));
        }
        self.pool.element(vector, at)
    }

    /// As [`Self::lane`], with the index as it was given.
    fn lane_at(&mut self, constant: ConstId, index: ConstId) -> Option<ConstId> {
        let ty = self.pool.type_of(constant);
        let lane = self.pool.types.scalar(ty);
        if lane == ty {
            return Some(constant);
        }
        self.build(Op::new(Opcode::ExtractElement, lane, &[constant, index]))
    }

    pub(super) fn insert_element(
        &mut self,
        vector: ConstId,
        lane: ConstId,
        index: ConstId,
    ) -> Option<ConstId> {
        let ty = self.pool.type_of(vector);
        if self.is_undefined(index) {
            return Some(self.pool.poison(ty));
        }
        if self.pool.is_zero(vector) && self.pool.is_zero(lane) {
            return Some(vector);
        }
        let at = self.lane_index(index)?;
        if self.is_past_the_end(ty, at) {
            return Some(self.pool.poison(ty));
        }
        if self.pool.uniform_element(vector) == Some(lane) {
            return Some(vector);
        }
        self.lane_count(ty)?;
        self.pool.with_element(vector, at, lane).or_else(|| {
            self.vector_from(
                ty,
                |folder, each| if each == at { Some(lane) } else { folder.lane(vector, each) },
            )
        })
    }

    pub(super) fn shuffle(
        &mut self,
        ty: TypeId,
        a: ConstId,
        b: ConstId,
        mask: ConstId,
    ) -> Option<ConstId> {
        // An undef mask lane gives poison now, but it gave undef up to LLVM 15. Undef is right for
        // both.
        match self.pool.summary(mask).contents {
            Contents::POISON if self.pool.version.shuffle_mask_gives_poison() => {
                return Some(self.pool.poison(ty));
            }
            Contents::POISON | Contents::UNDEF => return Some(self.pool.undef(ty)),
            _ => {}
        }
        let count = u64::from(self.pool.types.lanes(self.pool.type_of(a))?.count);
        let element = self.pool.types.scalar(ty);
        let pick = |folder: &mut Self, index| match folder.lane_index(index) {
            Some(index) if index < count => folder.lane(a, index),
            Some(index) => folder.lane(b, index - count),
            None => Some(folder.pool.undef(element)),
        };
        if let Const::Splat(index) = *self.pool.get(mask) {
            return pick(self, index).map(|lane| self.pool.splat(ty, lane));
        }
        self.vector_from(ty, |folder, at| {
            let index = folder.pool.element(mask, at)?;
            pick(folder, index)
        })
    }

    pub(super) fn extract_value(&mut self, whole: ConstId, path: &[ConstId]) -> Option<ConstId> {
        path.iter()
            .try_fold(whole, |owner, &index| self.pool.element(owner, self.lane_index(index)?))
    }

    pub(super) fn insert_value(
        &mut self,
        whole: ConstId,
        member: ConstId,
        path: &[ConstId],
    ) -> Option<ConstId> {
        let mut owners = Vec::with_capacity(path.len());
        let mut owner = whole;
        for &index in path {
            let index =
                self.lane_index(index).filter(|_| self.may_change(self.pool.type_of(owner)))?;
            owners.push((owner, index));
            owner = self.pool.element(owner, index)?;
        }
        let put = |member, (owner, index)| self.pool.with_element(owner, index, member);
        owners.into_iter().rev().try_fold(member, put)
    }
}
