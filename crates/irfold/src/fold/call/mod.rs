//! Calls: which fold a callee gets.

mod amdgpu;
mod float;
mod integer;
mod memory;
mod reduce;
mod vector;
mod wasm;

use super::{CallSite, Folder};
use crate::ir::{ConstId, FunctionFlags, Intrinsic, Op, Opcode, Special};

impl Folder<'_> {
    /// The value of a call to an intrinsic or a library function.
    pub(crate) fn call(&mut self, site: CallSite, op: Op<'_, ConstId>) -> Option<ConstId> {
        if site.attrs.flags.contains(FunctionFlags::NOBUILTIN) {
            return None;
        }
        self.afford(op)?;
        if let Opcode::Intrinsic(intrinsic) = op.opcode {
            let is_strict = site.attrs.flags.contains(FunctionFlags::STRICTFP);
            if is_strict && float::needs_default_modes(intrinsic) {
                return None;
            }
            return self.intrinsic(intrinsic, op);
        }
        if self.is_disabled(op) {
            return None;
        }
        let Some(special) = self.pool.global(site.callee).special else {
            return self.library_call(site, op);
        };
        let value = self
            .target_intrinsic(special.kind, op)
            .or_else(|| self.target_float_intrinsic(site, special, op))?;
        // The table leaves some of a target's types open, such as the number of lanes.
        (self.pool.type_of(value) == op.ty).then_some(value)
    }

    /// Whether a call with these arguments has no effect, so that it can go if it is unused.
    pub(crate) fn call_is_noop(&mut self, site: CallSite, op: Op<'_, ConstId>) -> bool {
        if self.pool.global(site.callee).special.is_some() {
            // A target's intrinsic folds only where giving a value is all that it does.
            return self.call(site, op).is_some();
        }
        self.is_quiet_library_call(site, op)
    }

    /// Whether the result depends on floating-point modes that the caller may have changed.
    fn has_unknown_modes(&self, intrinsic: Intrinsic) -> bool {
        self.caller.flags.contains(FunctionFlags::STRICTFP) && float::needs_default_modes(intrinsic)
    }

    /// Whether `-disable-fp-call-folding` covers this call.
    fn is_disabled(&self, op: Op<'_, ConstId>) -> bool {
        let mut types =
            op.operands.iter().map(|&operand| self.pool.type_of(operand)).chain([op.ty]);
        self.library.disable_float_calls
            && types.any(|ty| self.pool.types.float_format(ty).is_some())
    }

    pub(super) fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        op: Op<'_, ConstId>,
    ) -> Option<ConstId> {
        if self.is_disabled(op) || self.has_unknown_modes(intrinsic) {
            return None;
        }
        if intrinsic.is_constrained() {
            return self.lanewise(op, |folder, op| folder.float_intrinsic(intrinsic, op));
        }
        if intrinsic.is_lanewise() {
            return self.lanewise(op, |folder, op| folder.scalar_intrinsic(intrinsic, op));
        }
        if intrinsic == Intrinsic::IsConstant {
            // Anything else may yet become a constant.
            return self.is_manifest(op.operands[0]).then(|| self.pool.bool(op.ty, true));
        }
        self.vector_intrinsic(intrinsic, op)
            .or_else(|| self.reduction(intrinsic, op))
            .or_else(|| self.float_reduction(intrinsic, op))
            .or_else(|| self.memory_intrinsic(intrinsic, op))
    }

    /// One lane of an intrinsic that works lane by lane.
    fn scalar_intrinsic(&mut self, intrinsic: Intrinsic, op: Op<'_, ConstId>) -> Option<ConstId> {
        // Poison would do, but `opt` keeps the number.
        if let (Intrinsic::Ldexp, &[number, power]) = (intrinsic, op.operands)
            && self.pool.is_poison(power)
        {
            return Some(number);
        }
        if intrinsic.signature().contains('F') {
            return self.float_intrinsic(intrinsic, op);
        }
        if op.operands.iter().any(|&operand| self.pool.is_poison(operand)) {
            // Poison would do for these too, but `opt` gives zero.
            return Some(match intrinsic {
                Intrinsic::ClMul | Intrinsic::PDep | Intrinsic::PExt => self.pool.zero(op.ty),
                _ => self.pool.poison(op.ty),
            });
        }
        self.integer_intrinsic(intrinsic, op)
    }

    /// A target's intrinsic on integers.
    fn target_intrinsic(&mut self, kind: Special, op: Op<'_, ConstId>) -> Option<ConstId> {
        use Special::*;
        match (kind, op.operands) {
            (SveFromSvbool, &[predicate]) => {
                self.pool.is_zero(predicate).then(|| self.pool.zero(op.ty))
            }
            // It once had four lanes, two to an element.
            (MveTailPredicate64, _) if self.lane_count(op.ty) != Some(2) => None,
            (MveTailPredicate | MveTailPredicate64, &[count]) => {
                self.leading_lanes(op.ty, self.pool.as_int(count)?.to_u64()?)
            }
            _ => self.amdgpu_intrinsic(kind, op).or_else(|| self.wasm_intrinsic(kind, op)),
        }
    }
}
