//! The pointer that another is derived from, found in amortised constant time.

use smallvec::SmallVec;

use crate::analysis::context::Context;
use crate::fold::{Offsets, Sameness};
use crate::ir::{Flags, GlobalKind, InstId, Intrinsic, Opcode, Value};

/// How far back a pointer is traced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reach {
    /// Through `inbounds` GEPs, whose offsets add up without wrapping.
    InBounds,
    /// Through any GEP. Offsets add up modulo the index width.
    Wrapping,
    /// Through all that keeps the provenance, whatever it does to the address.
    Object,
}

/// A pointer as another plus a constant number of bytes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Origin {
    pub(super) base: Value,
    pub(super) offset: i128,
}

/// Chains up to this long are cheaper to walk again than to remember.
const SHORT_CHAIN: usize = 6;

/// The pointer whose provenance `pointer` has.
#[inline]
pub(crate) fn object_of(cx: &mut Context<'_>, pointer: Value) -> Value {
    origin_of(cx, pointer, Reach::Object).base
}

/// Traces `pointer` back over constant offsets. With [`Reach::Object`] the offset means nothing.
pub(super) fn origin_of(cx: &mut Context<'_>, pointer: Value, reach: Reach) -> Origin {
    let mut chain = SmallVec::<[(InstId, i128); SHORT_CHAIN]>::new();
    let mut end = Origin { base: pointer, offset: 0 };
    while let Some(inst) = end.base.as_inst() {
        if chain.len() >= SHORT_CHAIN
            && let Some(known) = cx.state.pointers.origins.get(&(inst, reach))
        {
            end = Origin { base: known.base, offset: end.offset + known.offset };
            break;
        }
        // Only a cycle in unreachable code is longer than the function.
        let step = step_back_from(cx, inst, reach).filter(|_| chain.len() < cx.function.len());
        let Some(step) = step else { break };
        chain.push((inst, end.offset));
        end = Origin { base: step.base, offset: end.offset + step.offset };
    }
    if chain.len() > SHORT_CHAIN {
        let origins = chain.iter().map(|&(inst, before)| {
            ((inst, reach), Origin { base: end.base, offset: end.offset - before })
        });
        cx.state.pointers.origins.extend(origins);
    }
    let Some(constant) = end.base.as_const() else { return end };
    let stripped = match reach {
        _ if cx.pool().as_expr(constant).is_none() && !is_alias(cx, end.base) => None,
        Reach::InBounds => cx.folder.strip_offsets(constant, Offsets::InBounds),
        Reach::Wrapping => cx.folder.strip_offsets(constant, Offsets::Any),
        Reach::Object => {
            let global = cx.folder.underlying_global(constant, Sameness::Address);
            let base = global.map_or(constant, |global| cx.pool_mut().address(global));
            return Origin { base: base.into(), offset: 0 };
        }
    };
    let moved = stripped.and_then(|(base, more)| Some((base, more.to_i64()?)));
    moved.map_or(end, |(base, more)| Origin {
        base: base.into(),
        offset: end.offset + i128::from(more),
    })
}

#[inline]
fn is_alias(cx: &Context<'_>, value: Value) -> bool {
    cx.as_global(value).is_some_and(|id| cx.pool().global(id).kind == GlobalKind::Alias)
}

#[inline]
fn step_back_from(cx: &Context<'_>, inst: InstId, reach: Reach) -> Option<Origin> {
    use Intrinsic::{LaunderInvariantGroup, PtrMask, StripInvariantGroup};
    let op = cx.function.op(inst);
    let mut offset = 0;
    match op.opcode {
        Opcode::GetElementPtr if reach == Reach::Object => {}
        Opcode::GetElementPtr if reach == Reach::Wrapping || op.flags.contains(Flags::INBOUNDS) => {
            offset = cx.constant_offset(op)?.to_i64()?.into();
        }
        Opcode::AddrSpaceCast | Opcode::Intrinsic(PtrMask) if reach == Reach::Object => {}
        Opcode::BitCast | Opcode::Intrinsic(LaunderInvariantGroup | StripInvariantGroup) => {}
        Opcode::Call | Opcode::Invoke => {
            return Some(Origin { base: cx.returned_argument(inst)?, offset });
        }
        _ => return None,
    }
    Some(Origin { base: op.operands[0], offset })
}
