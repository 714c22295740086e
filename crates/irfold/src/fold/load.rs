//! Loads from constant globals.

use super::bits::{Bits, MAX_BITS};
use super::{Folder, Offsets, Sameness};
use crate::ir::{
    ConstId, Contents, GlobalFlags, GlobalId, GlobalKind, Linkage, Opcode, Type, TypeId,
};

/// The most bytes that a load reinterprets, and the most members that it assembles.
const MAX_REINTERPRETED: u64 = 1024;
/// How many aggregates deep a load looks. Named types nest without limit, even in a short constant.
const MAX_NESTING: usize = 256;

impl Folder<'_> {
    /// The value of type `ty` that constant memory holds at `address`.
    pub(crate) fn load(&mut self, ty: TypeId, address: ConstId) -> Option<ConstId> {
        let (base, offset) = self.strip_offsets(address, Offsets::AcrossSpaces)?;
        match self.pool.as_global(base) {
            Some(global) => self.load_from(global, ty, offset.to_i64()?),
            None => {
                let global = self.underlying_global(base, Sameness::Contents)?;
                self.load_uniform(global, ty)
            }
        }
    }

    /// The value of type `ty` at `offset` bytes into a constant global.
    pub(crate) fn load_from(
        &mut self,
        global: GlobalId,
        ty: TypeId,
        offset: i64,
    ) -> Option<ConstId> {
        let contents = self.constant_contents(global)?;
        self.load_at(contents, ty, offset)
    }

    /// The value of type `ty` at any offset into a constant global whose bits are all alike.
    pub(crate) fn load_uniform(&mut self, global: GlobalId, ty: TypeId) -> Option<ConstId> {
        let contents = self.constant_contents(global)?;
        self.uniform_as(contents, ty)
    }

    /// What a global holds throughout every run of the program.
    pub(crate) fn constant_contents(&mut self, id: GlobalId) -> Option<ConstId> {
        let global = self.pool.global(id);
        let settled = global.kind == GlobalKind::Variable
            && global.flags.contains(GlobalFlags::CONSTANT)
            && !global.flags.contains(GlobalFlags::EXTERNALLY_INITIALIZED)
            && global.linkage != Linkage::Appending
            && !self.pool.is_interposable(id);
        let contents = settled.then(|| self.pool.definition(id, self.deferred))??;
        Some(self.refold(contents))
    }

    /// Whether a load of a number, pointer or vector `ty`, at `offset` bytes into `contents`, can
    /// give nothing but what [`Self::load_at`] finds: it reads no undef and no padding.
    pub(crate) fn is_definite(&mut self, contents: ConstId, ty: TypeId, offset: i64) -> bool {
        let mut check = || {
            let start = u64::try_from(offset).ok()?;
            let wanted = self.pool.layout_of(ty)?;
            let (end, fills_bytes) =
                (start.checked_add(wanted.store_size())?, wanted.bits % 8 == 0);
            let mut at = start;
            while at < end {
                let (leaf, within) = self.leaf_at(contents, at)?;
                let own = self.pool.type_of(leaf);
                let layout = self.pool.layout_of(own)?;
                // A value that does not fill its bytes can be read back only as it was written.
                let is_readable =
                    fills_bytes && layout.bits % 8 == 0 || own == ty && at == start && within == 0;
                (is_readable && !self.pool.holds(leaf, Contents::UNDEF)).then_some(())?;
                at += layout.store_size().checked_sub(within).filter(|&rest| rest > 0)?;
            }
            Some(())
        };
        check().is_some()
    }

    /// Whether it is plain at a glance that [`Self::is_definite`] holds at every offset in bounds,
    /// as it does for most tables: arrays of numbers that leave no gaps.
    pub(crate) fn is_definite_throughout(&self, contents: ConstId, ty: TypeId) -> bool {
        let (pool, mut leaf) = (&*self.pool, self.pool.type_of(contents));
        while let Type::Array { element, .. } = pool.types.get(leaf) {
            leaf = element;
        }
        let has_no_gap = |ty| pool.layout_of(ty).is_some_and(|own| own.bits / 8 == own.alloc_size);
        !pool.holds(contents, Contents::UNDEF)
            && !pool.types.is_aggregate(leaf)
            && has_no_gap(leaf)
            && has_no_gap(ty)
    }

    /// The last member that starts at or before `offset` and is no aggregate, with the distance
    /// from its start.
    fn leaf_at(&mut self, mut owner: ConstId, mut offset: u64) -> Option<(ConstId, u64)> {
        for _ in 0..MAX_NESTING {
            let ty = self.pool.type_of(owner);
            if !self.pool.types.is_aggregate(ty) {
                return Some((owner, offset));
            }
            let index = self.member_index(ty, offset)?;
            offset -= self.member_offset(ty, index)?;
            owner = self.pool.element(owner, index)?;
        }
        None
    }

    /// The value of type `ty` at `offset` bytes into an object that holds `contents`. It picks a
    /// value for undefined bits, so it may replace a load, but does not describe one that stays.
    pub(crate) fn load_at(
        &mut self,
        contents: ConstId,
        ty: TypeId,
        offset: i64,
    ) -> Option<ConstId> {
        let mut budget = MAX_REINTERPRETED;
        self.load_within(contents, ty, offset, &mut budget)
    }

    fn load_within(
        &mut self,
        contents: ConstId,
        ty: TypeId,
        offset: i64,
        budget: &mut u64,
    ) -> Option<ConstId> {
        if let Ok(offset) = u64::try_from(offset) {
            let member = self.member_at(contents, offset);
            if let Some(value) = member.and_then(|member| self.leading_value(member, ty)) {
                return Some(value);
            }
            if self.pool.fixed_size(self.pool.type_of(contents)).is_some_and(|size| offset >= size)
            {
                // A load of no bytes may be at the very end.
                return (self.pool.layout_of(ty)?.bits > 0).then(|| self.pool.poison(ty));
            }
        }
        if let Some(uniform) = self.uniform_as(contents, ty) {
            return Some(uniform);
        }
        if self.pool.types.is_aggregate(ty) {
            let count = self.pool.types.element_count(ty)?;
            *budget = budget.checked_sub(count.checked_add(4)?)?;
            let members = (0..count).map(|index| {
                let offset = offset.checked_add_unsigned(self.member_offset(ty, index)?)?;
                self.load_within(contents, self.pool.types.element(ty, index)?, offset, budget)
            });
            let members = members.collect::<Option<Vec<_>>>()?;
            return Some(self.pool.aggregate(ty, &members));
        }
        let layout = self.pool.layout_of(ty).filter(|layout| !layout.scalable)?;
        let size = Some(layout.store_size()).filter(|&size| size <= MAX_REINTERPRETED)?;
        if offset <= -(size as i64) {
            return Some(self.pool.poison(ty));
        }
        let mut bytes = vec![0; size as usize];
        self.read_bytes(contents, offset.into(), &mut bytes)?;
        self.with_bits(ty, &Bits::from_memory(bytes, self.pool.layout.byte_order))
    }

    /// The outermost member that starts at `offset`.
    fn member_at(&mut self, mut owner: ConstId, mut offset: u64) -> Option<ConstId> {
        for _ in 0..MAX_NESTING {
            if offset == 0 {
                return Some(owner);
            }
            let ty = self.pool.type_of(owner);
            let index =
                self.member_index(ty, offset).filter(|_| self.pool.types.is_aggregate(ty))?;
            offset -= self.member_offset(ty, index)?;
            owner = self.pool.element(owner, index)?;
        }
        None
    }

    /// The bytes from one element to the next, in an array or in a vector with lanes of whole bytes.
    fn stride(&self, ty: TypeId) -> Option<u64> {
        match self.pool.types.get(ty) {
            Type::Array { element, .. } => self.pool.fixed_size(element),
            Type::Vector { element, .. } => self
                .pool
                .layout_of(element)
                .filter(|lane| lane.bits % 8 == 0)
                .map(|lane| lane.bits / 8),
            _ => None,
        }
    }

    fn field_offsets(&self, ty: TypeId) -> Option<&[u64]> {
        self.pool.layout_of(ty).filter(|layout| !layout.scalable).map(|layout| &*layout.offsets)
    }

    /// The last member that starts at or before `offset`.
    fn member_index(&self, ty: TypeId, offset: u64) -> Option<u64> {
        match self.stride(ty) {
            Some(stride) => offset.checked_div(stride),
            None => (self.field_offsets(ty)?.partition_point(|&start| start <= offset) as u64)
                .checked_sub(1),
        }
    }

    fn member_offset(&self, ty: TypeId, index: u64) -> Option<u64> {
        match self.stride(ty) {
            Some(stride) => stride.checked_mul(index),
            None => self.field_offsets(ty)?.get(index as usize).copied(),
        }
    }

    /// The `ty` at the start of `value`, if that is all of it or of a first member. Unlike bytes,
    /// this can be an address.
    fn leading_value(&mut self, mut value: ConstId, ty: TypeId) -> Option<ConstId> {
        let size = |folder: &Self, ty| {
            folder.pool.layout_of(ty).map(|layout| (layout.bits, layout.scalable))
        };
        for _ in 0..MAX_NESTING {
            let from = self.pool.type_of(value);
            if from == ty {
                return Some(value);
            }
            let (have, want) = (size(self, from)?, size(self, ty)?);
            if have.0 < want.0 || want.1 && !have.1 {
                return None;
            }
            if let Some(uniform) = self.uniform_as(value, ty) {
                return Some(uniform);
            }
            let opaque =
                |ty| self.pool.pointer_layout(ty).is_some_and(|layout| layout.is_non_integral());
            if have == want && opaque(from) == opaque(ty) {
                let casts = [Opcode::BitCast, Opcode::IntToPtr, Opcode::PtrToInt];
                if let Some(cast) =
                    casts.into_iter().find(|&cast| self.pool.can_cast(cast, from, ty))
                {
                    return self.fold_cast(cast, value, ty);
                }
            }
            value = self.pool.element(value, self.member_index(from, 0)?)?;
        }
        None
    }

    /// Fills `window` from `offset` bytes into `value`. Zero stands for what is undefined: undef,
    /// poison, padding, and the bytes outside `value`.
    fn read_bytes(&mut self, value: ConstId, offset: i128, window: &mut [u8]) -> Option<()> {
        let ty = self.pool.type_of(value);
        let layout = self.pool.layout_of(ty).filter(|layout| !layout.scalable)?;
        let bits = layout.bits;
        let start = offset.max(0) as u64;
        let end = (offset + window.len() as i128).clamp(0, layout.store_size().into()) as u64;
        if start >= end || !self.pool.holds(value, Contents::NONZERO | Contents::SYMBOL) {
            return Some(());
        }
        if !self.pool.types.is_aggregate(ty) && self.stride(ty).is_none() {
            // Where the bits of a value that does not fill its bytes lie is not specified.
            let whole = (bits % 8 == 0 && bits <= MAX_BITS).then(|| self.bits(value))??;
            let bytes =
                &whole.into_memory(self.pool.layout.byte_order)[start as usize..end as usize];
            window[(i128::from(start) - offset) as usize..][..bytes.len()].copy_from_slice(bytes);
            return Some(());
        }
        self.is_shallow(value).then_some(())?;
        // Going by offset passes over any number of empty fields at once.
        let mut at = start;
        while at < end {
            let index = self.member_index(ty, at)?;
            let member = self.pool.element(value, index)?;
            self.read_bytes(member, offset - i128::from(self.member_offset(ty, index)?), window)?;
            at = self.member_offset(ty, index + 1).unwrap_or(end);
        }
        Some(())
    }
}
