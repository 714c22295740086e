//! Folding vectors lane by lane.

use smallvec::SmallVec;

use super::Folder;
use crate::ir::{Const, ConstId, Op, Opcode, TypeId};
use crate::num::{Int, Width};

impl Folder<'_> {
    /// Applies `scalar` to `op` at each lane; scalar operands go to every lane. The result may be
    /// a vector, a struct of vectors, or neither, and then `scalar` gets `op` as it is.
    pub(super) fn lanewise(
        &mut self,
        op: Op<'_, ConstId>,
        mut scalar: impl FnMut(&mut Self, Op<'_, ConstId>) -> Option<ConstId>,
    ) -> Option<ConstId> {
        let types = &mut self.pool.types;
        let fields: Option<SmallVec<[TypeId; 2]>> = types.fields(op.ty).map(SmallVec::from);
        let shape = fields.as_ref().and_then(|fields| fields.first().copied()).unwrap_or(op.ty);
        if !types.is_vector(shape) {
            return scalar(self, op);
        }
        let ty = match &fields {
            Some(fields) => {
                let scalars: Vec<_> = fields.iter().map(|&field| types.scalar(field)).collect();
                types.literal_struct(&scalars, false)
            }
            None => types.scalar(op.ty),
        };
        let splats = op.operands.iter().all(|&operand| self.is_same_in_each_lane(operand));
        let count = if splats { 1 } else { self.afford_lanes(shape)? };
        let mut lanes = Vec::with_capacity(count as usize);
        for index in 0..count {
            let operands = op.operands.iter().map(|&operand| self.lane(operand, index));
            let operands = operands.collect::<Option<SmallVec<[_; 4]>>>()?;
            let lane = Op { ty, ..op.on(&operands) };
            if !splats {
                self.afford(lane)?;
            }
            lanes.push(scalar(self, lane)?);
        }
        let Some(fields) = fields else { return Some(self.vector(op.ty, &lanes)) };
        let mut members = Vec::new();
        for (index, &field) in (0..).zip(&fields) {
            let column = lanes.iter().map(|&lane| self.pool.element(lane, index));
            let column = column.collect::<Option<Vec<_>>>()?;
            members.push(self.vector(field, &column));
        }
        Some(self.pool.aggregate(op.ty, &members))
    }

    /// The vector with these lanes, or with a single one throughout.
    pub(super) fn vector(&mut self, ty: TypeId, lanes: &[ConstId]) -> ConstId {
        match lanes {
            &[lane] => self.pool.splat(ty, lane),
            _ => self.pool.aggregate(ty, lanes),
        }
    }

    /// The fixed vector whose lane at each index `lane` gives.
    pub(super) fn vector_from(
        &mut self,
        ty: TypeId,
        mut lane: impl FnMut(&mut Self, u64) -> Option<ConstId>,
    ) -> Option<ConstId> {
        let lanes = (0..self.afford_lanes(ty)?).map(|index| lane(self, index));
        let lanes = lanes.collect::<Option<Vec<_>>>()?;
        Some(self.pool.aggregate(ty, &lanes))
    }

    /// The lanes of a fixed vector.
    pub(super) fn lanes(&mut self, vector: ConstId) -> Option<Vec<ConstId>> {
        let count = self.afford_lanes(self.pool.type_of(vector))?;
        (0..count).map(|index| self.pool.element(vector, index)).collect()
    }

    /// The lanes of a fixed vector, if each is an integer.
    pub(super) fn int_lanes(&mut self, vector: ConstId) -> Option<Vec<Int>> {
        self.lanes(vector)?.into_iter().map(|lane| self.pool.as_int(lane).cloned()).collect()
    }

    /// Lane `index` of a vector, as an expression if need be. A scalar is the same in each lane.
    pub(super) fn lane(&mut self, constant: ConstId, index: u64) -> Option<ConstId> {
        let ty = self.pool.type_of(constant);
        if !self.pool.types.is_vector(ty) {
            return Some(constant);
        }
        self.pool.element(constant, index).or_else(|| {
            let index = self.pool.scalar_int(Int::from_u64(Width::I32, index));
            let operands = [constant, index];
            self.build(Op::new(Opcode::ExtractElement, self.pool.types.scalar(ty), &operands))
        })
    }

    pub(super) fn is_same_in_each_lane(&self, constant: ConstId) -> bool {
        !self.pool.types.is_vector(self.pool.type_of(constant))
            || matches!(self.pool.get(constant), Const::Splat(_) | Const::Undef | Const::Poison)
    }
}
