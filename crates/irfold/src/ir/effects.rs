//! What an instruction may do besides giving a result.

use super::{Detail, Function, FunctionFlags, InstId, Opcode, Pool, Untouched};

impl Function {
    /// The flags of a call and of its callee together.
    pub(crate) fn call_flags(&self, pool: &Pool, call: InstId) -> FunctionFlags {
        let own = self.call(call).map(|call| call.attrs.flags).unwrap_or_default();
        self.callee(pool, call).map_or(own, |callee| own | pool.global(callee).attrs.flags)
    }

    /// The accesses that a call and its callee rule out. A bundle may add to what the callee does.
    pub(crate) fn untouched(&self, pool: &Pool, call: InstId) -> Untouched {
        let own = self.call(call).map(|call| call.attrs.untouched).unwrap_or_default();
        let declared = self
            .callee(pool, call)
            .map(|callee| pool.global(callee).attrs.untouched)
            .unwrap_or_default();
        let left = self.bundles(call).fold(declared, |left, (tag, _)| match pool.as_string(tag) {
            Some(b"ptrauth" | b"kcfi" | b"convergencectrl") => left,
            Some(b"deopt" | b"funclet") => left & Untouched::WRITES,
            _ => Untouched::NONE,
        });
        own | left
    }

    /// Whether control surely passes from `inst` to the next instruction, undefined behaviour aside.
    #[inline]
    pub(crate) fn always_continues(&self, pool: &Pool, inst: InstId) -> bool {
        match (self[inst].opcode, self[inst].detail) {
            (Opcode::Intrinsic(intrinsic), _) if intrinsic.always_returns() => true,
            (Opcode::Call | Opcode::Intrinsic(_), _) => self
                .call_flags(pool, inst)
                .contains(FunctionFlags::NOUNWIND | FunctionFlags::WILLRETURN),
            (_, Detail::Access(access)) => !access.volatile,
            (opcode, _) => !opcode.is_terminator() && opcode != Opcode::CatchPad,
        }
    }
}
