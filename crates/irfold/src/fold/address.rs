//! Addresses as a global and an offset, and what is known of a global's address.

use std::iter::successors;

use super::Folder;
use crate::ir::{
    AddressSpace, Align, ConstId, Flags, GlobalFlags, GlobalId, GlobalKind, Linkage, Opcode, Pool,
    Signedness,
};
use crate::num::Int;

/// Aliases may form a cycle, so a walk toward a base gives up after this many steps.
const MAX_STEPS: usize = 256;

/// Which steps a walk from a pointer to its base may take, besides bitcasts and aliases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Offsets {
    /// GEPs that are `inbounds`.
    InBounds,
    /// Any GEP.
    Any,
    /// Any GEP, an `addrspacecast`, and an alias that may have another address than its target: the
    /// result names the same contents, but not the same number.
    AcrossSpaces,
    /// Any GEP, and additions on the address as an integer: the same number, but perhaps not the
    /// same provenance.
    Numeric,
}

/// What an alias must share with its target, for the target to be taken in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sameness {
    /// The very address, and so the object.
    Address,
    /// The bytes that a load of constant memory reads, which a copy has too.
    Contents,
}

impl Pool {
    /// Whether a symbol's address is surely that of its definition in this module. It is not if
    /// the linker may pick another module's, even an equivalent one, or may merge or copy it.
    fn keeps_address(&self, id: GlobalId) -> bool {
        let global = self.global(id);
        (global.linkage == Linkage::External || global.linkage.is_local())
            && !self.is_interposable(id)
            && !global.flags.intersects(GlobalFlags::UNNAMED_ADDR | GlobalFlags::LOCAL_UNNAMED_ADDR)
    }

    /// The alignment that a global's address has under any data layout.
    pub(super) fn declared_align(&self, id: GlobalId) -> Align {
        let global = self.global(id);
        global.align.filter(|_| global.kind == GlobalKind::Variable).unwrap_or(Align::ONE)
    }

    /// The alignment that a global's address surely has.
    pub(crate) fn known_align(&self, id: GlobalId) -> Align {
        let global = self.global(id);
        match (global.kind, self.layout.function_align, self.layout_of(global.value_type)) {
            // Low bits of a function's address may select an instruction set.
            (GlobalKind::Function, Some(rule), _) if rule.follows_function => {
                rule.align.max(global.align.unwrap_or(Align::ONE))
            }
            (GlobalKind::Function, Some(rule), _) => rule.align,
            (GlobalKind::Variable, _, Some(layout)) if global.align.is_none() => {
                // Only a definition that this module emits gets the preferred alignment.
                let emitted = global.flags.contains(GlobalFlags::DEFINED)
                    && (global.linkage == Linkage::External || global.linkage.is_local());
                if emitted { layout.align.preferred } else { layout.align.abi }
            }
            _ => self.declared_align(id),
        }
    }

    /// How many bytes a variable surely has.
    pub(crate) fn dereferenceable_size(&self, id: GlobalId) -> Option<u64> {
        let global = self.global(id);
        let exists = global.kind == GlobalKind::Variable && global.linkage != Linkage::ExternWeak;
        let is_sized = self.version.declared_size_is_a_minimum() || self.is_defined_for_good(id);
        self.layout_of(global.value_type)
            .filter(|_| exists && is_sized)
            .map(|layout| layout.store_size())
    }

    /// Whether the module defines a global, and the linker cannot put another in its place.
    pub(super) fn is_defined_for_good(&self, id: GlobalId) -> bool {
        self.global(id).flags.contains(GlobalFlags::DEFINED) && !self.is_interposable(id)
    }

    /// Whether a global's address is surely not null.
    pub(crate) fn is_non_null(&self, id: GlobalId) -> bool {
        let global = self.global(id);
        global.linkage != Linkage::ExternWeak
            && !matches!(global.kind, GlobalKind::Alias | GlobalKind::IFunc)
            && !global.flags.contains(GlobalFlags::ABSOLUTE)
            && self.types.address_space(global.ty) == Some(AddressSpace(0))
    }
}

impl Folder<'_> {
    /// A scalar pointer as a base and a byte offset of the pointer's index width.
    pub(crate) fn strip_offsets(
        &mut self,
        pointer: ConstId,
        allowed: Offsets,
    ) -> Option<(ConstId, Int)> {
        let ty = Some(self.pool.type_of(pointer)).filter(|&ty| !self.pool.types.is_vector(ty))?;
        let width = self.pool.pointer_layout(ty)?.index_width;
        let (mut base, mut offset) = (pointer, Int::zero(width));
        for _ in 0..MAX_STEPS {
            let Some((inner, more)) = self.step_to_base(base, allowed) else { break };
            if more.significant_bits() > width.bits() {
                break;
            }
            base = inner;
            offset += more.resize(width, Signedness::Signed);
        }
        Some((base, offset))
    }

    fn step_to_base(&mut self, pointer: ConstId, allowed: Offsets) -> Option<(ConstId, Int)> {
        let ty = self.pool.type_of(pointer);
        let layout = *self.pool.pointer_layout(ty).filter(|_| !self.pool.types.is_vector(ty))?;
        let none = Int::zero(layout.index_width);
        if let Some(global) = self.pool.as_global(pointer) {
            let sameness = match allowed {
                Offsets::AcrossSpaces => Sameness::Contents,
                _ => Sameness::Address,
            };
            return Some((self.aliasee(global, sameness)?, none));
        }
        let expr = self.pool.as_expr(pointer)?;
        let inner = *expr.operands.first()?;
        match expr.opcode {
            Opcode::BitCast => Some((inner, none)),
            Opcode::AddrSpaceCast if allowed == Offsets::AcrossSpaces => Some((inner, none)),
            Opcode::GetElementPtr
                if expr.flags.contains(Flags::INBOUNDS)
                    || allowed != Offsets::InBounds && !self.pool.may_move_beyond_index(ty) =>
            {
                Some((inner, self.pool.gep_offset(expr.op(ty), layout.index_width)?))
            }
            Opcode::IntToPtr if allowed == Offsets::Numeric && !layout.is_non_integral() => {
                let [address, more] = self.operands_of(Opcode::Add, inner)?;
                let [inner] = self.operands_of(Opcode::PtrToInt, address)?;
                let more = self.pool.as_int(more).filter(|more| more.width() == layout.width)?;
                (self.pool.type_of(inner) == ty).then(|| (inner, more.clone()))
            }
            _ => None,
        }
    }

    /// What an alias stands for, unless the linker may change that.
    fn aliasee(&mut self, id: GlobalId, sameness: Sameness) -> Option<ConstId> {
        if self.pool.global(id).kind != GlobalKind::Alias || self.pool.is_interposable(id) {
            return None;
        }
        let aliasee = self.pool.definition(id, self.deferred)?;
        // The alias names this module's definition of the target, and the target's name may not.
        let operands =
            successors(Some(aliasee), |&outer| self.pool.as_expr(outer)?.operands.first().copied());
        let target = self.pool.as_global(operands.take(MAX_STEPS).last()?)?;
        let is_same = match sameness {
            Sameness::Address => self.pool.keeps_address(id) && self.pool.keeps_address(target),
            Sameness::Contents => !self.pool.is_interposable(target),
        };
        is_same.then_some(aliasee)
    }

    /// The global that a pointer is based on, at whatever offset.
    pub(crate) fn underlying_global(
        &mut self,
        mut pointer: ConstId,
        sameness: Sameness,
    ) -> Option<GlobalId> {
        for _ in 0..MAX_STEPS {
            pointer = match self.pool.as_global(pointer) {
                Some(global) => match self.aliasee(global, sameness) {
                    Some(aliasee) => aliasee,
                    None => return Some(global),
                },
                None => {
                    let expr = self.pool.as_expr(pointer)?;
                    let keeps_object = matches!(
                        expr.opcode,
                        Opcode::GetElementPtr | Opcode::BitCast | Opcode::AddrSpaceCast
                    );
                    keeps_object.then(|| expr.operands[0])?
                }
            };
        }
        None
    }

    /// The pointer of which `integer` is the `ptrtoint` or `ptrtoaddr`.
    pub(super) fn pointer_behind(&self, integer: ConstId) -> Option<ConstId> {
        let cast = |opcode| self.operands_of(opcode, integer).map(|[pointer]| pointer);
        cast(Opcode::PtrToInt).or_else(|| cast(Opcode::PtrToAddr))
    }

    /// A pointer, or its cast to an integer, as a global and a byte offset.
    pub(crate) fn offset_from_global(&mut self, constant: ConstId) -> Option<(GlobalId, Int)> {
        let pointer = self.pointer_behind(constant).unwrap_or(constant);
        let (base, offset) = self.strip_offsets(pointer, Offsets::Any)?;
        Some((self.pool.as_global(base)?, offset))
    }

    /// `a - b`, for two addresses in one global.
    pub(super) fn address_difference(&mut self, a: ConstId, b: ConstId) -> Option<ConstId> {
        self.pool.as_expr(a)?;
        let ty = self.pool.type_of(a);
        let width = self.pool.types.int_width(ty)?;
        let ((global, minuend), (other, subtrahend)) =
            (self.offset_from_global(a)?, self.offset_from_global(b)?);
        // A wider difference shows whether an address wrapped, which none within the object does.
        let size = self.pool.dereferenceable_size(global).unwrap_or(0);
        let within = |offset: &Int| {
            !offset.is_negative() && offset.to_u64().is_some_and(|offset| offset <= size)
        };
        let same_cast = self.pool.as_expr(a)?.opcode == self.pool.as_expr(b)?.opcode;
        let exact =
            width <= minuend.width() || same_cast && within(&minuend) && within(&subtrahend);
        (global == other && exact)
            .then(|| self.pool.int(ty, (minuend - subtrahend).resize(width, Signedness::Signed)))
    }

    /// `a & b`, where alignment or width decides the bits that matter.
    pub(super) fn masked_address(&mut self, a: ConstId, b: ConstId) -> Option<ConstId> {
        let (address, mask) = if self.pool.as_expr(a).is_some() { (a, b) } else { (b, a) };
        self.pool.as_expr(address)?;
        let mask = self.pool.as_int(mask)?.clone();
        let (known, value) = self.address_bits(address)?;
        if mask.is_subset_of(&known) {
            return Some(self.pool.int(self.pool.type_of(address), value & mask));
        }
        (mask | known & !value).is_all_ones().then_some(address)
    }

    /// Which bits of an address, as an integer, are known, and their values.
    pub(crate) fn address_bits(&mut self, address: ConstId) -> Option<(Int, Int)> {
        let ty = self.pool.type_of(address);
        let width = self.pool.scalar_width(ty).filter(|_| !self.pool.types.is_vector(ty))?;
        for opcode in [Opcode::Add, Opcode::Sub, Opcode::Xor] {
            if let Some([inner, number]) = self.operands_of(opcode, address) {
                let (known, value) = self.address_bits(inner)?;
                let known = Int::low_bits(width, known.trailing_ones());
                let value = super::binary::on_integers(opcode, &value, self.pool.as_int(number)?)?;
                return Some((known.clone(), value & known));
            }
        }
        let (global, offset) = self.offset_from_global(address)?;
        let low =
            Int::low_bits(width, self.pool.known_align(global).log2().min(offset.width().bits()));
        let pointer = self.pool.pointer_layout(self.pool.global(global).ty)?.width;
        let value = offset.resize(width, Signedness::Unsigned) & &low;
        Some((low | !Int::low_bits(width, pointer.bits()), value))
    }
}
