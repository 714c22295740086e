//! Folds on pointers. A pointer is only ever replaced by one with its provenance and its very type.

use super::{Query, reason};
use crate::analysis::Reach;
use crate::ir::{
    Const, ConstId, Detail, Flags, GepTerm, InstId, Intrinsic, Op, Opcode, TypeId, Value, ValueKind,
};
use crate::num::Int;

/// Each GEP glances at the one that it is based on, unless that has more operands than this.
const MAX_GLANCED_OPERANDS: usize = 32;

impl Query<'_> {
    /// Simplifies an operation whose result or first operand is a pointer.
    pub(super) fn simplify_pointer(&mut self, op: Op<'_>) -> Option<Value> {
        match (op.opcode, op.operands) {
            (Opcode::GetElementPtr, _) if self.pool().may_move_beyond_index(op.ty) => None,
            (Opcode::GetElementPtr, _) => self.simplify_gep(op),
            (Opcode::Intrinsic(Intrinsic::StructuredGep), &[base]) => {
                self.because(&reason::NO_OFFSET, base)
            }
            (Opcode::PtrToInt | Opcode::PtrToAddr, &[pointer]) => {
                self.simplify_address(op.ty, pointer)
            }
            (Opcode::AddrSpaceCast, &[source]) => self.undo_space_cast(op.ty, source),
            (Opcode::Intrinsic(Intrinsic::GcRelocate), &[token, _, derived]) => {
                self.simplify_relocate(op.ty, token, derived)
            }
            _ => None,
        }
    }

    /// Whether a GEP plainly moves forward or by a variable, which no fold applies to. A quarter
    /// of all instructions are.
    #[inline(always)]
    pub(super) fn is_plain_gep(&self, gep: InstId) -> bool {
        use Opcode::{AShr, GetElementPtr, LShr, SDiv, Sub, UDiv, Xor};
        let (function, pool) = (self.function, self.pool());
        let (&[base, ref middle @ .., last], Detail::Gep(source)) =
            (function.operands(gep), function[gep].detail)
        else {
            return false;
        };
        let moves = match last.kind() {
            ValueKind::Inst(last) => {
                !matches!(function[last].opcode, Sub | Xor | SDiv | UDiv | AShr | LShr)
            }
            ValueKind::Const(last) => {
                self.forward_index(last).is_some_and(|index| !index.is_zero())
            }
        };
        moves
            && base.as_inst().is_some_and(|base| {
                !matches!(function[base].opcode, GetElementPtr)
                    || function.operands(base).len() <= MAX_GLANCED_OPERANDS
                        && !self.may_go_back(&function.operands(base)[1..])
            })
            && !self.may_go_back(middle)
            && pool.layout_of(source).is_some_and(|layout| !layout.has_empty_part)
    }

    /// The value of `index`, if it is a scalar that is not negative.
    #[inline(always)]
    fn forward_index(&self, index: ConstId) -> Option<&Int> {
        match self.pool().get(index) {
            Const::Int(index) if !index.is_negative() => Some(index),
            _ => None,
        }
    }

    /// Whether a constant among the `indices` of a GEP may be negative.
    #[inline(always)]
    fn may_go_back(&self, indices: &[Value]) -> bool {
        let mut constants = indices.iter().filter_map(|index| index.as_const());
        constants.any(|index| self.forward_index(index).is_none())
    }

    #[inline]
    fn simplify_gep(&mut self, gep: Op<'_>) -> Option<Value> {
        let base = gep.operands[0];
        if self.is_choosable_undef(base)
            && self.types().lanes(self.type_of(base)) == self.types().lanes(gep.ty)
        {
            let undef = self.pool_mut().undef(gep.ty);
            return self.because(&reason::UNDEF_BASE, undef);
        }
        let mut steps = self.pool().gep_terms(gep)?;
        steps.retain(|step| !step.index.is_some_and(|index| self.may_be_taken_as_zero(index)));
        let same = match steps[..] {
            [] => base,
            [GepTerm { index: Some(index), bytes, scalable: false }] if !index.is_const() => {
                return self.follow_difference(gep, index, bytes);
            }
            _ => self.undo_gep(gep)?,
        };
        (self.type_of(same) == gep.ty).then(|| self.because(&reason::NO_OFFSET, same))?
    }

    fn may_be_taken_as_zero(&self, index: Value) -> bool {
        self.is_choosable_undef(index)
            || index.as_const().is_some_and(|index| {
                self.pool().is_zero(self.pool().unsplat_allowing_poison(index))
            })
    }

    /// The base of the GEP that `gep` exactly reverses. Two that go forward all the way round the
    /// address space are left alone, as [`Self::is_plain_gep`] presumes.
    #[inline]
    fn undo_gep(&self, gep: Op<'_>) -> Option<Value> {
        let inner = self.def(gep.operands[0]).filter(|op| op.opcode == Opcode::GetElementPtr)?;
        let is_undone = (self.constant_offset(inner)? + self.constant_offset(gep)?).is_zero()
            && [inner, gep].iter().any(|op| self.may_go_back(&op.operands[1..]));
        is_undone.then_some(inner.operands[0])
    }

    /// Folds a GEP whose one step of `index` times `stride` bytes is a difference of addresses.
    fn follow_difference(&mut self, gep: Op<'_>, index: Value, stride: u64) -> Option<Value> {
        let (base, width) = (gep.operands[0], self.fact_width(gep.ty)?);
        let bytes = self.undivided(index, stride).filter(|&bytes| self.width_of(bytes) == width)?;
        let (target, start) = match self.def(bytes)? {
            Op { opcode: Opcode::Sub, operands: &[target, start], .. } => (target, start),
            // The complement is a difference from -1.
            Op { opcode: Opcode::Xor, operands: &[start, ones], .. } => {
                self.as_int(ones).filter(|ones| ones.is_all_ones()).map(|_| (ones, start))?
            }
            _ => return None,
        };
        let from = self
            .pointer_with_address(start)
            .filter(|&from| self.type_of(from) == self.type_of(base))?;
        if let Some(target) = self.pointer_with_address(target) {
            let lands = from == base
                && self.type_of(target) == gep.ty
                && self.analysis.object_of(target) == self.analysis.object_of(base);
            return lands.then(|| self.because(&reason::ADDRESS_ARITHMETIC, target))?;
        }
        // A `ptrtoint` exposes the provenance, so `inttoptr` can pick it up; but never null.
        let target = self.as_int(target)?.clone();
        let distance = self
            .analysis
            .pointer_distance(base, from, Reach::Wrapping)
            .filter(|distance| distance.terms.is_empty())?;
        let address = target + Int::from_i128(width, distance.bytes);
        let is_plain = !self.pool().pointer_layout(gep.ty)?.is_non_integral()
            && !self.types().is_vector(gep.ty);
        if address.is_zero() || !is_plain || self.opcode(start) == Some(Opcode::PtrToAddr) {
            return None;
        }
        let address = self.pool_mut().scalar_int(address);
        let pointer = self.folder.fold(Op::new(Opcode::IntToPtr, gep.ty, &[address]))?;
        self.because(&reason::ADDRESS_ARITHMETIC, pointer)
    }

    /// The value that `index` times `stride` is. A division must be `exact`, or a remainder is
    /// lost.
    fn undivided(&self, index: Value, stride: u64) -> Option<Value> {
        if stride == 1 {
            return Some(index);
        }
        let op = self.def(index).filter(|op| op.flags.contains(Flags::EXACT))?;
        let by = self.as_int(op.operands[1])?.to_u64()?;
        let undone = match op.opcode {
            Opcode::SDiv | Opcode::UDiv => by == stride,
            _ => stride.is_power_of_two() && by == stride.ilog2().into(),
        };
        undone.then_some(op.operands[0])
    }

    /// Folds the `ptrtoint` or `ptrtoaddr`, to `ty`, of a GEP that adds the distance from its base to
    /// an integer.
    fn simplify_address(&mut self, ty: TypeId, pointer: Value) -> Option<Value> {
        let gep = self.def(pointer).filter(|op| match (op.opcode, op.operands.last()) {
            (Opcode::GetElementPtr, Some(index)) => !index.is_const() || op.operands.len() > 2,
            _ => false,
        })?;
        let [GepTerm { index: Some(index), bytes, scalable: false }] =
            self.pool().gep_terms(gep)?[..]
        else {
            return None;
        };
        let Op { opcode: Opcode::Sub, operands: &[integer, start], .. } =
            self.def(self.undivided(index, bytes)?)?
        else {
            return None;
        };
        let lands =
            self.pointer_with_address(start)? == gep.operands[0] && self.type_of(integer) == ty;
        lands.then(|| self.because(&reason::ADDRESS_ARITHMETIC, integer))?
    }

    /// Folds an `addrspacecast`, to `ty`, back to the pointer that `source` was cast from.
    fn undo_space_cast(&mut self, ty: TypeId, source: Value) -> Option<Value> {
        let (Opcode::AddrSpaceCast, pointer) = self.as_cast(source)? else { return None };
        (self.type_of(pointer) == ty).then(|| self.because(&reason::POINTER_ROUND_TRIP, pointer))?
    }

    /// Folds `a - b`, for the addresses of two pointers with a common base.
    #[inline]
    pub(super) fn simplify_difference(&mut self, op: Op<'_>) -> Option<Value> {
        let (a, b) = (self.pointer_behind(op.operands[0])?, self.pointer_behind(op.operands[1])?);
        if self.types().address_space(self.type_of(a))
            != self.types().address_space(self.type_of(b))
            || self.analysis.object_of(a) != self.analysis.object_of(b)
        {
            return None;
        }
        // A difference wider than the addresses shows whether they wrapped.
        let width = self.types().int_width(op.ty)?;
        let reach = if width <= self.width_of(a) { Reach::Wrapping } else { Reach::InBounds };
        let distance =
            self.analysis.pointer_distance(a, b, reach).filter(|distance| distance.is_closed())?;
        let difference = match (&distance.terms[..], distance.bytes) {
            ([], bytes) => self.pool_mut().int(op.ty, Int::from_i128(width, bytes)).into(),
            (&[(index, 1)], 0) if self.type_of(index) == op.ty => index,
            _ => return None,
        };
        self.because(&reason::ADDRESS_ARITHMETIC, difference)
    }

    /// A collector leaves null and undefined pointers as they are.
    fn simplify_relocate(&mut self, ty: TypeId, token: Value, derived: Value) -> Option<Value> {
        let original = match token.as_inst() {
            Some(statepoint) => self.live_pointer(statepoint, derived)?.as_const()?,
            None => self.pool_mut().undef(ty),
        };
        let same = match self.pool().get(original) {
            Const::Undef | Const::Poison => self.pool_mut().undef(ty),
            Const::Null => self.pool_mut().zero(ty),
            _ => return None,
        };
        self.because(&reason::NOT_RELOCATED, same)
    }

    /// The pointer at `index` among those that a statepoint keeps alive.
    fn live_pointer(&self, statepoint: InstId, index: Value) -> Option<Value> {
        let is_live = |tag| self.pool().as_string(tag) == Some(b"gc-live");
        let (_, live) = self.function.bundles(statepoint).find(|&(tag, _)| is_live(tag))?;
        live.get(usize::try_from(self.as_int(index)?.to_u64()?).ok()?).copied()
    }
}
