//! The pointer that another is derived from, found in amortised constant time.

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::analysis::Code;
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

/// See [`Origins::trace`].
#[inline]
pub(super) fn origin_of(cx: &mut Context<'_>, pointer: Value, reach: Reach) -> Origin {
    cx.state.pointers.origins.trace(&mut cx.code, pointer, reach)
}

/// The ends of the long chains of pointers in one function.
#[derive(Debug, Default)]
pub(super) struct Origins(HashMap<(InstId, Reach), Origin>);

impl Origins {
    pub(super) fn reset(&mut self) {
        if !self.0.is_empty() {
            self.0 = HashMap::new();
        }
    }

    /// Traces `pointer` back over constant offsets. With [`Reach::Object`] the offset means nothing.
    pub(super) fn trace(&mut self, code: &mut Code<'_>, pointer: Value, reach: Reach) -> Origin {
        let mut chain = SmallVec::<[(InstId, i128); SHORT_CHAIN]>::new();
        let mut end = Origin { base: pointer, offset: 0 };
        while let Some(inst) = end.base.as_inst() {
            if chain.len() >= SHORT_CHAIN
                && let Some(known) = self.0.get(&(inst, reach))
            {
                end = Origin { base: known.base, offset: end.offset + known.offset };
                break;
            }
            // Only a cycle in unreachable code is longer than the function.
            let step =
                step_back_from(code, inst, reach).filter(|_| chain.len() < code.function.len());
            let Some(step) = step else { break };
            chain.push((inst, end.offset));
            end = Origin { base: step.base, offset: end.offset + step.offset };
        }
        if chain.len() > SHORT_CHAIN {
            let origins = chain.iter().map(|&(inst, before)| {
                ((inst, reach), Origin { base: end.base, offset: end.offset - before })
            });
            self.0.extend(origins);
        }
        let Some(constant) = end.base.as_const() else { return end };
        let stripped = match reach {
            _ if code.pool().as_expr(constant).is_none() && !is_alias(code, end.base) => None,
            Reach::InBounds => code.folder.strip_offsets(constant, Offsets::InBounds),
            Reach::Wrapping => code.folder.strip_offsets(constant, Offsets::Any),
            Reach::Object => {
                let global = code.folder.underlying_global(constant, Sameness::Address);
                let base = global.map_or(constant, |global| code.pool_mut().address(global));
                return Origin { base: base.into(), offset: 0 };
            }
        };
        let moved = stripped.and_then(|(base, more)| Some((base, more.to_i64()?)));
        moved.map_or(end, |(base, more)| Origin {
            base: base.into(),
            offset: end.offset + i128::from(more),
        })
    }
}

#[inline]
fn is_alias(code: &Code<'_>, value: Value) -> bool {
    code.as_global(value).is_some_and(|id| code.pool().global(id).kind == GlobalKind::Alias)
}

#[inline]
fn step_back_from(code: &Code<'_>, inst: InstId, reach: Reach) -> Option<Origin> {
    use Intrinsic::{LaunderInvariantGroup, PtrMask, StripInvariantGroup};
    let op = code.function.op(inst);
    let mut offset = 0;
    match op.opcode {
        Opcode::GetElementPtr if reach == Reach::Object => {}
        Opcode::GetElementPtr if reach == Reach::Wrapping || op.flags.contains(Flags::INBOUNDS) => {
            offset = code.constant_offset(op)?.to_i64()?.into();
        }
        Opcode::AddrSpaceCast | Opcode::Intrinsic(PtrMask) if reach == Reach::Object => {}
        Opcode::BitCast | Opcode::Intrinsic(LaunderInvariantGroup | StripInvariantGroup) => {}
        Opcode::Call | Opcode::Invoke => {
            return Some(Origin { base: code.returned_argument(inst)?, offset });
        }
        _ => return None,
    }
    Some(Origin { base: op.operands[0], offset })
}
