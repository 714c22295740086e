//! The intrinsics on pointers and constant memory.

use crate::fold::Folder;
use crate::ir::{AddressSpace, ConstId, FunctionFlags, Intrinsic, Op, Opcode, Signedness, TypeId};

impl Folder<'_> {
    pub(super) fn memory_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        op: Op<'_, ConstId>,
    ) -> Option<ConstId> {
        match (intrinsic, op.operands) {
            (Intrinsic::LaunderInvariantGroup | Intrinsic::StripInvariantGroup, &[pointer]) => {
                let names_nothing = self.pool.is_zero(pointer)
                    && self.pool.types.address_space(op.ty) == Some(AddressSpace(0))
                    && !self.caller.flags.contains(FunctionFlags::NULL_POINTER_IS_VALID);
                (names_nothing || self.is_undefined(pointer)).then_some(pointer)
            }
            // Up to LLVM 21, an alignment came before the mask.
            (Intrinsic::MaskedLoad, &[address, .., mask, otherwise]) => {
                let loaded = self.load(op.ty, address);
                self.masked(op.ty, mask, otherwise, |folder, at| folder.pool.element(loaded?, at))
            }
            (Intrinsic::MaskedGather, &[addresses, .., mask, otherwise]) => {
                self.masked(op.ty, mask, otherwise, |folder, at| {
                    let address = folder.lane(addresses, at)?;
                    folder.load(folder.pool.types.scalar(op.ty), address)
                })
            }
            (Intrinsic::LoadRelative, &[table, offset]) => self
                .load_relative(table, offset)
                .filter(|&target| self.pool.type_of(target) == op.ty),
            _ => None,
        }
    }

    /// The lanes that `load` gives where `mask` is set, and those of `otherwise` elsewhere.
    fn masked(
        &mut self,
        ty: TypeId,
        mask: ConstId,
        otherwise: ConstId,
        mut load: impl FnMut(&mut Self, u64) -> Option<ConstId>,
    ) -> Option<ConstId> {
        self.vector_from(ty, |folder, at| {
            let active = folder.pool.element(mask, at)?;
            if folder.pool.is_zero(active) || folder.is_undefined(active) {
                return folder.pool.element(otherwise, at);
            }
            folder.pool.as_int(active)?;
            load(folder, at)
        })
    }

    /// The target of a table entry that holds `target - table`.
    fn load_relative(&mut self, table: ConstId, offset: ConstId) -> Option<ConstId> {
        let (global, start) = self.offset_from_global(table)?;
        let at = self.pool.as_int(offset)?.resize(start.width(), Signedness::Signed) + &start;
        let entry = self.load_from(global, TypeId::I32, at.to_i64()?)?;
        let entry = self.operands_of(Opcode::Trunc, entry).map_or(entry, |[wide]| wide);
        let [target, origin] = self.operands_of(Opcode::Sub, entry)?;
        let [target] = self.operands_of(Opcode::PtrToInt, target)?;
        (self.offset_from_global(origin)? == (global, start)).then_some(target)
    }
}
