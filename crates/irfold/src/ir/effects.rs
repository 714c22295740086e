//! What an instruction may do besides giving a result.

use super::{
    Detail, Function, FunctionFlags, InstId, Intrinsic, Opcode, Pool, Special, TypeId, Untouched,
    Value,
};

impl Function {
    /// The special intrinsic, such as a target's, that a call is to.
    pub(crate) fn special_intrinsic(&self, pool: &Pool, call: InstId) -> Option<Special> {
        Some(pool.global(self.callee(pool, call)?).special?.kind)
    }

    /// Whether a call is to a target's intrinsic that has no effect, whatever its declaration says.
    pub(crate) fn is_target_arithmetic(&self, pool: &Pool, call: InstId) -> bool {
        let is_pointer =
            |&operand: &Value| pool.types.address_space(self.type_of(pool, operand)).is_some();
        self.special_intrinsic(pool, call).is_some_and(Special::only_computes)
            && self[call].ty != TypeId::VOID
            && !self.operands(call).iter().any(is_pointer)
    }

    /// The flags of a call and of its callee together.
    pub(crate) fn call_flags(&self, pool: &Pool, call: InstId) -> FunctionFlags {
        let own = self.call(call).map(|call| call.attrs.flags).unwrap_or_default();
        self.callee(pool, call).map_or(own, |callee| own | pool.global(callee).attrs.flags)
    }

    /// The accesses that a call and its callee rule out.
    pub(crate) fn untouched(&self, pool: &Pool, call: InstId) -> Untouched {
        let declared = self.callee(pool, call).map(|callee| pool.global(callee).attrs.untouched);
        self.untouched_given(pool, call, declared.unwrap_or_default())
    }

    /// Whether a bundle lets a call write memory, whatever its callee does.
    #[inline]
    pub(crate) fn has_writing_bundle(&self, pool: &Pool, call: InstId) -> bool {
        !self.untouched_given(pool, call, Untouched::ALL).contains(Untouched::WRITES)
    }

    /// The accesses that are ruled out for a call whose callee rules out `declared`. A bundle adds
    /// to what the callee does, and only the call's own attributes overrule it.
    #[inline]
    fn untouched_given(&self, pool: &Pool, call: InstId, declared: Untouched) -> Untouched {
        let own = self.call(call).map(|call| call.attrs.untouched).unwrap_or_default();
        let left = self.bundles(call).fold(declared, |left, (tag, _)| match pool.as_string(tag) {
            Some(b"ptrauth" | b"kcfi" | b"convergencectrl") => left,
            Some(b"deopt" | b"funclet") => left & Untouched::WRITES,
            _ => Untouched::NONE,
        });
        own | left
    }

    /// Whether a call is to an intrinsic that accesses memory, with its volatile flag set.
    fn is_volatile_call(&self, pool: &Pool, call: InstId) -> bool {
        use Intrinsic::{MemCpy, MemMove, MemSet};
        let position = match self[call].opcode {
            Opcode::Intrinsic(MemCpy | MemMove | MemSet) => Some(3),
            Opcode::Intrinsic(_) => None,
            _ => self.special_intrinsic(pool, call).and_then(Special::volatile_flag),
        };
        let is_set = |flag: &Value| !flag.as_const().is_some_and(|flag| pool.is_zero(flag));
        position.and_then(|position| self.operands(call).get(position)).is_some_and(is_set)
    }

    /// Whether control surely passes from `inst` to the next instruction, undefined behaviour aside.
    /// A volatile access may stop the program, and so may a float exception that is unmasked.
    #[inline]
    pub(crate) fn always_continues(&self, pool: &Pool, inst: InstId) -> bool {
        match (self[inst].opcode, self[inst].detail) {
            (Opcode::Intrinsic(intrinsic), _) if intrinsic.is_constrained() => {
                let exceptions = self.operands(inst).last().and_then(|last| last.as_const());
                exceptions.and_then(|text| pool.as_string(text)) == Some(b"fpexcept.ignore")
            }
            (Opcode::Intrinsic(intrinsic), _) if intrinsic.always_returns() => {
                !self.is_volatile_call(pool, inst)
            }
            (Opcode::Call | Opcode::Intrinsic(_), _) => {
                let returns = FunctionFlags::NOUNWIND | FunctionFlags::WILLRETURN;
                self.call_flags(pool, inst).contains(returns) && !self.is_volatile_call(pool, inst)
            }
            (_, Detail::Access(access)) => !access.volatile,
            (opcode, _) => !opcode.is_terminator() && opcode != Opcode::CatchPad,
        }
    }
}
