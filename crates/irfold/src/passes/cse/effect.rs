//! What each instruction means to the pass: whether it can be merged, and what it does to memory.

use crate::ir::{
    Const, Contents, Detail, Function, FunctionFlags, InstId, Intrinsic, Opcode, Pool, TypeId,
    Untouched, Value, ValueFlags,
};

#[derive(Clone, Copy, Debug)]
pub(super) enum Effect {
    /// It touches no memory, and is not merged.
    None,
    /// Its result follows from its operands, and it does nothing else.
    Computes,
    /// Its result follows from its operands and from memory, and it writes nothing.
    Inspects,
    /// Its result follows from its operands, but it may leave the function, or never end.
    ComputesOrLeaves,
    /// It writes nothing, but may read memory, or leave the function so that another does.
    ReadsAnything,
    /// It may also write, or let the writes of another thread be seen.
    WritesAnything,
    /// A load that is neither volatile nor atomic.
    Load,
    /// A store that is neither volatile nor atomic.
    Store,
    /// A `memcpy`, `memmove` or `memset` that is not volatile.
    Fills { target: Value, source: Option<Value>, size: Option<u64> },
    /// The start or the end of the lifetime of what `pointer` points to. Up to LLVM 21 it has a size.
    Lifetime { pointer: Value, size: Option<u64> },
}

impl Effect {
    #[inline]
    pub(super) fn of(function: &Function, pool: &Pool, inst: InstId) -> Self {
        use Opcode::*;
        match (function[inst].opcode, function[inst].detail) {
            (_, Detail::Access(access)) if access.volatile || access.atomic.is_some() => {
                Self::WritesAnything
            }
            (Load, _) => Self::Load,
            (Store, _) => Self::Store,
            (Br | Switch | IndirectBr | Ret | Unreachable | Alloca, _) => Self::None,
            (Call, _) => of_call(function, pool, inst),
            (Intrinsic(intrinsic), _) => of_intrinsic(function, pool, inst, intrinsic),
            (
                GetElementPtr | Phi | Select | Freeze | FNeg | ExtractValue | InsertValue
                | ExtractElement | InsertElement | ShuffleVector,
                _,
            ) => of_computation(function, pool, inst),
            (opcode, _) if opcode.is_binary() || opcode.is_cast() || opcode.is_compare() => {
                of_computation(function, pool, inst)
            }
            _ => Self::WritesAnything,
        }
    }
}

#[inline]
fn of_computation(function: &Function, pool: &Pool, inst: InstId) -> Effect {
    if depends_on_place(function, pool, inst) { Effect::None } else { Effect::Computes }
}

/// Whether the result may change with the float environment, or with the thread on which a
/// coroutine resumes.
#[inline]
fn depends_on_place(function: &Function, pool: &Pool, inst: InstId) -> bool {
    let flags = pool.global(function.global()).attrs.flags;
    let is_float = |ty: TypeId| pool.types.float_format(ty).is_some();
    // Any address may be that of a thread-local variable.
    let names_symbol =
        |used: &Value| used.as_const().is_some_and(|used| pool.holds(used, Contents::SYMBOL));
    flags.contains(FunctionFlags::STRICTFP)
        && (is_float(function[inst].ty)
            || function.operands(inst).iter().any(|&used| is_float(function.type_of(pool, used))))
        || flags.contains(FunctionFlags::PRESPLIT_COROUTINE)
            && (function[inst].opcode == Opcode::Call
                || function.operands(inst).iter().any(names_symbol))
}

fn of_call(function: &Function, pool: &Pool, call: InstId) -> Effect {
    let untouched = function.untouched(pool, call);
    let flags = function.call_flags(pool, call);
    if !untouched.contains(Untouched::WRITES) || flags.contains(FunctionFlags::UNKNOWN) {
        return Effect::WritesAnything;
    }
    // The caller reads such an argument to copy it, whatever the callee does.
    let is_copied = |index| {
        let attrs = function.arg_attrs(pool, call, index);
        attrs.flags.intersects(ValueFlags::BYVAL | ValueFlags::CALLER_COPY)
    };
    let reads =
        !untouched.contains(Untouched::READS) || (0..function.operands(call).len()).any(is_copied);
    match (is_repeatable(function, pool, call), reads || !function.always_continues(pool, call)) {
        (true, false) => Effect::Computes,
        (true, true) if reads => Effect::Inspects,
        (true, true) => Effect::ComputesOrLeaves,
        (false, false) => Effect::None,
        (false, true) => Effect::ReadsAnything,
    }
}

fn of_intrinsic(function: &Function, pool: &Pool, call: InstId, intrinsic: Intrinsic) -> Effect {
    use Intrinsic::*;
    let size = |size: Value| pool.as_int(size.as_const()?)?.to_u64();
    match (intrinsic, function.operands(call)) {
        (Assume, _) => Effect::None,
        _ if function.bundles(call).next().is_some() || !function.always_continues(pool, call) => {
            Effect::WritesAnything
        }
        (NoAliasScopeDecl | SideEffect, _) => Effect::None,
        (MemCpy | MemMove, &[target, source, bytes, _]) => {
            Effect::Fills { target, source: Some(source), size: size(bytes) }
        }
        (MemSet, &[target, _, bytes, _]) => {
            Effect::Fills { target, source: None, size: size(bytes) }
        }
        (LifetimeStart | LifetimeEnd, &[ref bytes @ .., pointer]) => {
            Effect::Lifetime { pointer, size: bytes.first().and_then(|&bytes| size(bytes)) }
        }
        _ if intrinsic.is_pure() && is_repeatable(function, pool, call) => Effect::Computes,
        _ if intrinsic.is_pure() => Effect::None,
        _ if intrinsic.is_removable() => Effect::ReadsAnything,
        _ => Effect::WritesAnything,
    }
}

/// Whether a call that writes nothing may take its result from an earlier one that looks the same.
fn is_repeatable(function: &Function, pool: &Pool, call: InstId) -> bool {
    let is_opaque =
        |used: &Value| used.as_const().is_some_and(|used| *pool.get(used) == Const::Opaque);
    !matches!(function[call].ty, TypeId::VOID | TypeId::TOKEN)
        && function.call(call).is_some_and(|call| !call.must_tail)
        && function.bundles(call).next().is_none()
        && !function.uses(call).iter().any(is_opaque)
        && !function
            .call_flags(pool, call)
            .intersects(FunctionFlags::STRICTFP | FunctionFlags::UNIQUE_CALLS)
        && !function.result_attrs(pool, call).flags.contains(ValueFlags::NOALIAS)
        && !depends_on_place(function, pool, call)
}
