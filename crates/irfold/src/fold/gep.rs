//! `getelementptr`.

use smallvec::SmallVec;

use super::Folder;
use crate::ir::{ConstId, Flags, InRange, Op, Opcode, Pool, Signedness, Type, TypeId};
use crate::num::{Int, Width};

/// The type that an index selects in `owner`. The first index has none, and steps over `source`.
fn step(pool: &Pool, source: TypeId, owner: Option<TypeId>, index: Option<&Int>) -> Option<TypeId> {
    let Some(owner) = owner else { return Some(source) };
    match pool.types.get(owner) {
        Type::Array { element, .. } | Type::Vector { element, .. } => Some(element),
        _ => pool.types.element(owner, index?.to_u64()?),
    }
}

/// `range`, as seen from `offset` bytes further on.
fn moved(range: Option<InRange>, offset: &Int) -> Option<(i64, i64)> {
    let InRange::Bytes(start, end) = range? else { return None };
    let offset = offset.to_i64()?;
    Some((start.checked_sub(offset)?, end.checked_sub(offset)?))
}

impl Folder<'_> {
    /// The value of a GEP, or the GEP with its indices in their one form.
    pub(super) fn gep(&mut self, op: Op<'_, ConstId>, range: Option<InRange>) -> Option<ConstId> {
        let (&base, indices) = op.operands.split_first()?;
        if op.operands.iter().any(|&operand| self.pool.is_poison(operand)) {
            return Some(self.pool.poison(op.ty));
        }
        if self.pool.is_undef(base) {
            let base_type = self.pool.type_of(base);
            if self.pool.types.lanes(base_type) == self.pool.types.lanes(op.ty) {
                return Some(self.pool.undef(op.ty));
            }
            // Lanes that share one base lie whole strides apart, so they cannot be undef.
            let mut operands = SmallVec::<[_; 4]>::from(op.operands);
            operands[0] = self.pool.zero(base_type);
            return self.gep(op.on(&operands), range);
        }
        let stays =
            indices.iter().all(|&index| self.pool.is_zero(index) || self.pool.is_undef(index));
        let base_type = self.pool.type_of(base);
        if stays && range.is_none() {
            if base_type == op.ty {
                return Some(base);
            } else if base_type == self.pool.types.scalar(op.ty) {
                return Some(self.pool.splat(op.ty, base));
            } else if self.pool.is_zero(base) {
                return Some(self.pool.zero(op.ty));
            }
        }
        // In a vector GEP, a field's number is a scalar and any other index a vector.
        let operands = self.map_indices(op, |folder, index, is_field| {
            let ty = folder.pool.type_of(index);
            if is_field || folder.pool.types.is_vector(ty) {
                return Some(if is_field { folder.pool.unsplat(index) } else { index });
            }
            let ty = folder.pool.types.shaped_like(ty, op.ty);
            Some(folder.pool.splat(ty, index))
        })?;
        // With no vector left among its operands, the GEP would change type.
        let is_vector = |&operand: &ConstId| self.pool.types.is_vector(self.pool.type_of(operand));
        let same_type = operands.iter().any(is_vector) == self.pool.types.is_vector(op.ty);
        self.expr(if same_type { op.on(&operands) } else { op }, range)
    }

    /// Whether this is a GEP whose indices, after the first, are numbers within their owners.
    pub(crate) fn is_gep_without_over_indexing(&self, constant: ConstId) -> bool {
        let Some(gep) = self.pool.as_expr(constant) else { return false };
        let member = |owner, &index| {
            self.pool.types.element(owner, self.pool.as_int(index)?.to_i64()?.try_into().ok()?)
        };
        gep.source.and_then(|source| gep.operands.iter().skip(2).try_fold(source, member)).is_some()
    }

    /// A GEP's operands with `change` applied to each index, which is told if that names a field.
    fn map_indices(
        &mut self,
        op: Op<'_, ConstId>,
        mut change: impl FnMut(&mut Self, ConstId, bool) -> Option<ConstId>,
    ) -> Option<SmallVec<[ConstId; 4]>> {
        let mut operands = SmallVec::from(op.operands);
        let mut owner = None;
        for index in &mut operands[1..] {
            let is_field = owner.is_some_and(|owner| self.pool.types.fields(owner).is_some());
            owner = Some(step(self.pool, op.source?, owner, self.pool.as_int(*index))?);
            *index = change(self, *index, is_field)?;
        }
        Some(operands)
    }

    /// A GEP as a byte offset from its base if it has one, and else with indices of the index width.
    pub(super) fn gep_with_layout(
        &mut self,
        op: Op<'_, ConstId>,
        range: Option<InRange>,
    ) -> Option<ConstId> {
        if self.pool.may_move_beyond_index(op.ty) {
            return self.gep(op, range);
        }
        let width = self.pool.pointer_layout(op.ty)?.index_width;
        // A typed pointer would need casts around a byte offset.
        if matches!(self.pool.types.get(op.ty), Type::Pointer { pointee: None, .. })
            && let Some(address) = self.byte_gep(op, range, width)
        {
            return Some(address);
        }
        let resized = self.map_indices(op, |folder, index, is_field| match is_field {
            true => Some(index),
            false => folder.resize(index, width, Signedness::Signed),
        });
        self.gep(op.on(resized.as_deref().unwrap_or(op.operands)), range)
    }

    fn byte_gep(
        &mut self,
        op: Op<'_, ConstId>,
        range: Option<InRange>,
        width: Width,
    ) -> Option<ConstId> {
        let mut offset = self.pool.gep_offset(op, width)?;
        // An `inrange` on an operand is lost, which only makes more behaviour defined.
        let mut range = moved(range, &Int::zero(width));
        let (mut base, mut flags) = (op.operands[0], op.flags);
        while let Some(inner) = self.pool.as_expr(base).filter(|inner| inner.opcode == op.opcode) {
            flags &= inner.flags;
            let Some(more) = self.pool.gep_offset(inner.op(op.ty), width) else { break };
            range = match (range, moved(inner.in_range, &offset)) {
                (Some(a), Some(b)) if a.0.max(b.0) >= a.1.min(b.1) => Some((0, 0)),
                (Some(a), Some(b)) => Some((a.0.max(b.0), a.1.min(b.1))),
                (a, b) => a.or(b),
            };
            let (sum, overflowed) = offset.overflowing_add(&more, Signedness::Signed);
            if overflowed && !flags.contains(Flags::INBOUNDS) {
                flags = flags.without(Flags::NUSW);
            }
            (base, offset) = (inner.operands[0], sum);
        }
        if self.is_undefined(base) {
            return Some(base);
        }
        if let Some(address) = self.numeric_address(base) {
            // The bits above the index width do not take part.
            let low = address.trunc(width) + offset;
            let address = self.pool.scalar_int(address.insert_bits(0, &low));
            return self.build_cast(Opcode::IntToPtr, address, op.ty);
        }
        if !offset.is_negative() {
            // A declared size binds only after LLVM 15, whose text can look like any later release's.
            // So a flag that would make poison there rests on a definition alone.
            let global = self.pool.as_global(base).filter(|&id| self.pool.is_defined_for_good(id));
            let size = global.and_then(|id| self.pool.dereferenceable_size(id));
            if size.zip(offset.to_u64()).is_some_and(|(size, offset)| size > 0 && offset <= size) {
                flags |= Flags::INBOUNDS;
            }
            if flags.contains(Flags::NUSW) {
                flags |= Flags::NUW;
            }
        }
        let operands = [base, self.pool.scalar_int(offset)];
        let bytes = Op { flags, source: Some(TypeId::I8), ..op.on(&operands) };
        self.gep(bytes, range.map(|(start, end)| InRange::Bytes(start, end)))
    }

    /// The bits of a pointer that is a plain number, if another can be made from a number too.
    fn numeric_address(&self, pointer: ConstId) -> Option<Int> {
        let layout = self.pool.pointer_layout(self.pool.type_of(pointer))?;
        if layout.unstable || layout.external_state {
            return None;
        }
        if self.pool.is_zero(pointer) {
            return Some(Int::zero(layout.width));
        }
        let [number] = self.operands_of(Opcode::IntToPtr, pointer)?;
        Some(self.pool.as_int(number)?.resize(layout.width, Signedness::Unsigned))
    }
}
