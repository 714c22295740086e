//! Which instructions can go if nothing uses them: LLVM's `wouldInstructionBeTriviallyDead`.

use super::Query;
use super::query::constants;
use crate::ir::{
    Detail, FunctionFlags, GlobalFlags, InstId, Intrinsic, Opcode, Untouched, Value, ValueFlags,
};

/// When an instruction is live, and so must stay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Liveness {
    IfUsed,
    /// It has an effect, or shapes the control flow.
    Always,
    /// It marks the lifetime of this object, and matters only if something else uses the object.
    WithObject(InstId),
}

fn unless(removable: bool) -> Liveness {
    if removable { Liveness::IfUsed } else { Liveness::Always }
}

impl Query<'_> {
    #[inline(always)]
    pub(super) fn liveness(&mut self, inst: InstId) -> Liveness {
        use Opcode::*;
        match (self.function[inst].opcode, self.function[inst].detail) {
            (Load, Detail::Access(access)) => unless(
                !access.volatile
                    && (!access.ordered
                        || self.is_constant_global(self.function.operands(inst)[0])),
            ),
            (Intrinsic(intrinsic), _) => self.intrinsic_liveness(inst, intrinsic),
            (Call, _) => unless(self.is_removable_call(inst)),
            (
                Store | Fence | CmpXchg | AtomicRmw | VaArg | LandingPad | CatchPad | CleanupPad
                | Parameter,
                _,
            ) => Liveness::Always,
            (opcode, _) => unless(!opcode.is_terminator()),
        }
    }

    fn is_constant_global(&self, pointer: Value) -> bool {
        let global = pointer.as_const().and_then(|pointer| self.pool().as_global(pointer));
        global
            .is_some_and(|global| self.pool().global(global).flags.contains(GlobalFlags::CONSTANT))
    }

    fn is_string(&self, value: Value, text: &[u8]) -> bool {
        value.as_const().and_then(|value| self.pool().as_string(value)) == Some(text)
    }

    fn is_undef_or_poison(&self, value: Value) -> bool {
        self.is_choosable_undef(value) || self.is_poison(value)
    }

    #[inline(always)]
    fn intrinsic_liveness(&mut self, call: InstId, intrinsic: Intrinsic) -> Liveness {
        let function = self.function;
        match (intrinsic, function.operands(call)) {
            // The bundles of an assume are its own facts, and no runtime reads them.
            _ if intrinsic != Intrinsic::Assume
                && function.has_writing_bundle(self.pool(), call) =>
            {
                Liveness::Always
            }
            _ if intrinsic.is_removable() => Liveness::IfUsed,
            (Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd, &[.., object]) => match object
                .as_inst()
            {
                Some(object)
                    if matches!(function[object].opcode, Opcode::Alloca | Opcode::Parameter) =>
                {
                    Liveness::WithObject(object)
                }
                _ => unless(self.is_undef_or_poison(object)),
            },
            (Intrinsic::Assume | Intrinsic::Guard, &[condition, ..]) => {
                let silent = intrinsic == Intrinsic::Guard
                    || function.bundles(call).all(|(tag, _)| self.is_string(tag.into(), b"ignore"));
                unless(silent && self.as_int(condition).is_some_and(|condition| condition.is_one()))
            }
            (_, &[.., exceptions]) if intrinsic.is_constrained() => {
                let unobserved = self.is_string(exceptions, b"fpexcept.ignore")
                    || self.is_string(exceptions, b"fpexcept.maytrap");
                unless(unobserved || self.is_noop_call(call))
            }
            _ => Liveness::Always,
        }
    }

    fn is_removable_call(&mut self, call: InstId) -> bool {
        let (function, pool) = (self.function, self.pool());
        let is_idle = function.always_continues(pool, call)
            && (function.untouched(pool, call).contains(Untouched::WRITES)
                || self.is_idle_allocator_call(call));
        (is_idle || function.is_target_arithmetic(pool, call) || self.is_noop_call(call))
            && !self.is_must_tail(call)
            && !function.has_writing_bundle(self.pool(), call)
    }

    /// Whether a call only allocates, or frees no object. It may still throw or abort.
    fn is_idle_allocator_call(&self, call: InstId) -> bool {
        let (function, pool) = (self.function, self.pool());
        let flags = function.call_flags(pool, call);
        if !flags.contains(FunctionFlags::FREES) {
            return flags.contains(FunctionFlags::ALLOCATES);
        }
        let freed = function.operands(call).iter().enumerate().find(|&(index, _)| {
            function.arg_attrs(pool, call, index).flags.contains(ValueFlags::ALLOCATED_POINTER)
        });
        freed.is_some_and(|(_, &pointer)| {
            self.is_zero(pointer) && !self.null_is_valid(pointer)
                || self.is_undef_or_poison(pointer)
        })
    }

    /// Whether a call on constants is known to do nothing, such as `sqrt(4.0)`, which sets no
    /// `errno`.
    fn is_noop_call(&mut self, call: InstId) -> bool {
        let op = self.function.op(call);
        constants(op.operands)
            .zip(self.call_site(call))
            .is_some_and(|(arguments, site)| self.folder.call_is_noop(site, op.on(&arguments)))
    }
}
