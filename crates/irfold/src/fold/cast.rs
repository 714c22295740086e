//! Casts, and pairs of casts.

use std::cmp::Ordering;

use super::{Folder, Offsets};
use crate::ir::{Const, ConstId, Op, Opcode, Signedness, Type, TypeId};
use crate::num::Width;

impl Folder<'_> {
    pub(super) fn build_cast(
        &mut self,
        opcode: Opcode,
        value: ConstId,
        to: TypeId,
    ) -> Option<ConstId> {
        self.build(Op::new(opcode, to, &[value]))
    }

    pub(super) fn fold_cast(
        &mut self,
        opcode: Opcode,
        value: ConstId,
        to: TypeId,
    ) -> Option<ConstId> {
        self.with_layout(Op::new(opcode, to, &[value]))
    }

    /// An integer, or the lanes of a vector, truncated or extended to `width`.
    pub(super) fn resize(
        &mut self,
        value: ConstId,
        width: Width,
        signedness: Signedness,
    ) -> Option<ConstId> {
        let from = self.pool.type_of(value);
        let scalar = self.pool.types.int(width);
        let to = self.pool.types.shaped_like(scalar, from);
        let extend = if signedness == Signedness::Signed { Opcode::SExt } else { Opcode::ZExt };
        self.fold_cast(self.by_size(from, to, Opcode::Trunc, extend), value, to)
    }

    /// The cast between two number types of one shape: a `bitcast` if they are equally wide.
    pub(crate) fn by_size(
        &self,
        from: TypeId,
        to: TypeId,
        narrow: Opcode,
        widen: Opcode,
    ) -> Opcode {
        match self.pool.types.primitive_bits(to).cmp(&self.pool.types.primitive_bits(from)) {
            Ordering::Less => narrow,
            Ordering::Equal => Opcode::BitCast,
            Ordering::Greater => widen,
        }
    }

    pub(super) fn cast(&mut self, opcode: Opcode, value: ConstId, to: TypeId) -> Option<ConstId> {
        use Opcode::*;
        let from = self.pool.type_of(value);
        if from == to {
            return Some(value);
        }
        if opcode == ByteCast {
            return self.byte_cast(value, to);
        }
        if self.pool.holds_null_of_ones([from, to]) {
            return None;
        }
        // LLVM allows no constant of this type as an argument.
        if self.pool.types.get(to) == Type::X86Amx {
            return None;
        }
        if self.pool.is_poison(value) {
            return Some(self.pool.poison(to));
        }
        if self.pool.is_undef(value) {
            // These casts cannot give every value.
            let widens = self.pool.scalar_width(from) < self.pool.scalar_width(to);
            let partial = matches!(opcode, ZExt | SExt | FPExt | UIToFP | SIToFP)
                || matches!(opcode, IntToPtr | PtrToInt) && widens;
            return Some(if partial { self.pool.zero(to) } else { self.pool.undef(to) });
        }
        // Null need not be null in another address space.
        if self.pool.is_zero(value) && opcode != AddrSpaceCast && self.has_zero(to) {
            return Some(self.pool.zero(to));
        }
        if let Some((merged, source)) = self.merged_casts(opcode, value, to) {
            return self.build_cast(merged, source, to);
        }
        let types = &self.pool.types;
        if types.lanes(from) != types.lanes(to) {
            return self.uniform_as(value, to);
        }
        if types.is_vector(to) {
            return self.lanewise(Op::new(opcode, to, &[value]), Self::build);
        }
        let Some(width) = types.int_width(to).filter(|_| types.int_width(from).is_some()) else {
            return self.float_cast(opcode, value, to);
        };
        let signedness = if opcode == SExt { Signedness::Signed } else { Signedness::Unsigned };
        let resized = self.pool.as_int(value)?.resize(width, signedness);
        Some(self.pool.int(to, resized))
    }

    /// A cast between a byte type and an integer of its shape. Any other may involve a pointer's
    /// provenance, or bits of which only some are poison.
    fn byte_cast(&mut self, value: ConstId, to: TypeId) -> Option<ConstId> {
        let types = &self.pool.types;
        let (scalar, lanes) = (types.scalar(to), types.lanes(to));
        let lane = match (self.pool.get(self.pool.unsplat(value)), types.get(scalar)) {
            (Const::Poison, _) => return Some(self.pool.poison(to)),
            _ if types.lanes(self.pool.type_of(value)) != lanes => return None,
            (Const::Int(bits), Type::Byte(_)) => Const::Byte(bits.clone()),
            (Const::Byte(bits), Type::Int(_)) => Const::Int(bits.clone()),
            _ => return None,
        };
        let lane = self.pool.intern(scalar, lane);
        Some(self.pool.splat(to, lane))
    }

    /// Whether LLVM can spell the value of `ty` whose bits are all zero.
    pub(super) fn has_zero(&self, ty: TypeId) -> bool {
        !matches!(self.pool.types.get(ty), Type::X86Amx | Type::X86Mmx | Type::Target(_))
            && !self.pool.holds_null_of_ones([ty])
    }

    /// One cast, with its operand, that does what `second` does to the cast `value`.
    fn merged_casts(
        &self,
        second: Opcode,
        value: ConstId,
        to: TypeId,
    ) -> Option<(Opcode, ConstId)> {
        use Opcode::*;
        let first = self.pool.as_expr(value)?.opcode;
        let [source] = self.operands_of(first, value)?;
        let from = self.pool.type_of(source);
        let merged = match (first, second) {
            (Trunc, Trunc) | (ZExt, ZExt | SExt) | (SExt, SExt) | (FPExt, FPExt) => first,
            (PtrToInt, Trunc) | (BitCast, BitCast) | (IntToPtr | AddrSpaceCast, BitCast) => first,
            (ZExt, UIToFP | IntToPtr) | (SExt, SIToFP) | (FPExt, FPToUI | FPToSI) => second,
            (BitCast, PtrToInt | PtrToAddr | AddrSpaceCast) => second,
            (ZExt, SIToFP) => UIToFP,
            (ZExt | SExt, Trunc) => self.by_size(from, to, Trunc, first),
            (FPExt, FPTrunc) if from == to => BitCast,
            (AddrSpaceCast, AddrSpaceCast) if self.pool.can_cast(BitCast, from, to) => BitCast,
            (AddrSpaceCast, AddrSpaceCast) => AddrSpaceCast,
            _ => return None,
        };
        self.pool.can_cast(merged, from, to).then_some((merged, source))
    }

    pub(super) fn cast_with_layout(
        &mut self,
        opcode: Opcode,
        value: ConstId,
        to: TypeId,
    ) -> Option<ConstId> {
        if self.pool.holds_null_of_ones([self.pool.type_of(value), to]) {
            return None;
        }
        if let Some((merged, source)) = self.merged_casts(opcode, value, to) {
            return self.fold_cast(merged, source, to);
        }
        match opcode {
            Opcode::BitCast => self.regroup_bits(value, to),
            Opcode::PtrToInt | Opcode::PtrToAddr => {
                let width = self.pool.types.int_width(to)?;
                let bits = self.bits_of_pointer(opcode, value, width)?;
                self.resize(bits, width, Signedness::Unsigned)
            }
            Opcode::IntToPtr => {
                let [pointer] = self.operands_of(Opcode::PtrToInt, value)?;
                let from = self.pool.type_of(pointer);
                let layout = self.pool.pointer_layout(from)?;
                let kept = self.pool.types.int_width(self.pool.type_of(value))? >= layout.width;
                let same =
                    kept && !layout.external_state && self.pool.can_cast(Opcode::BitCast, from, to);
                same.then(|| self.fold_cast(Opcode::BitCast, pointer, to))?
            }
            _ => None,
        }
    }

    /// What `ptrtoint` or `ptrtoaddr` sees in a pointer that was computed from integers, as far
    /// as its `wanted` low bits go.
    fn bits_of_pointer(
        &mut self,
        opcode: Opcode,
        pointer: ConstId,
        wanted: Width,
    ) -> Option<ConstId> {
        let layout = *self.pool.pointer_layout(self.pool.type_of(pointer))?;
        let width = if opcode == Opcode::PtrToAddr { layout.index_width } else { layout.width };
        if let Some([number]) = self.operands_of(Opcode::IntToPtr, pointer) {
            let own = self.pool.types.int_width(self.pool.type_of(number))?;
            return self.resize(number, own.min(width).min(wanted), Signedness::Unsigned);
        }
        let gep =
            self.pool.as_expr(pointer).filter(|gep| gep.opcode == Opcode::GetElementPtr)?.clone();
        let (base, offset) = self.strip_offsets(pointer, Offsets::Any)?;
        if self.pool.is_zero(base) {
            return Some(self.pool.scalar_int(offset));
        }
        // `p + (0 - n)` is how a difference is spelled with a GEP.
        let [base, index] = self.operands_of(Opcode::GetElementPtr, pointer)?;
        let [zero, subtrahend] = self.operands_of(Opcode::Sub, index)?;
        let ty = self.pool.types.int(width);
        let in_bytes = gep.source == Some(TypeId::I8) && self.pool.type_of(index) == ty;
        if !(in_bytes && self.pool.is_zero(zero) && width == layout.index_width) {
            return None;
        }
        let base = self.build_cast(opcode, base, ty)?;
        self.build_binary(Opcode::Sub, base, subtrahend)
    }
}
