//! The pointer that another is derived from, found in amortised constant time.

use smallvec::SmallVec;

use crate::analysis::Analysis;
use crate::fold::{Offsets, Sameness};
use crate::ir::{Flags, GlobalId, GlobalKind, InstId, Intrinsic, Op, Opcode, Value};
use crate::num::Int;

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

impl Analysis<'_> {
    /// The bytes that a GEP with constant indices adds to its base.
    pub(crate) fn constant_offset(&self, gep: Op<'_>) -> Option<Int> {
        self.pool().gep_offset(gep, self.fact_width(gep.ty)?)
    }

    /// The pointer whose provenance `pointer` has.
    #[inline]
    pub(crate) fn object_of(&mut self, pointer: Value) -> Value {
        self.origin(pointer, Reach::Object).base
    }

    /// Traces `pointer` back over constant offsets. With [`Reach::Object`] the offset means nothing.
    pub(super) fn origin(&mut self, pointer: Value, reach: Reach) -> Origin {
        let mut chain = SmallVec::<[(InstId, i128); SHORT_CHAIN]>::new();
        let mut end = Origin { base: pointer, offset: 0 };
        while let Some(inst) = end.base.as_inst() {
            if chain.len() >= SHORT_CHAIN
                && let Some(known) = self.state.memory.origins.get(&(inst, reach))
            {
                end = Origin { base: known.base, offset: end.offset + known.offset };
                break;
            }
            // Only a cycle in unreachable code is longer than the function.
            let step =
                self.step_back_from(inst, reach).filter(|_| chain.len() < self.function.len());
            let Some(step) = step else { break };
            chain.push((inst, end.offset));
            end = Origin { base: step.base, offset: end.offset + step.offset };
        }
        if chain.len() > SHORT_CHAIN {
            let origins = chain.iter().map(|&(inst, before)| {
                ((inst, reach), Origin { base: end.base, offset: end.offset - before })
            });
            self.state.memory.origins.extend(origins);
        }
        let Some(constant) = end.base.as_const() else { return end };
        let stripped = match reach {
            _ if self.pool().as_expr(constant).is_none() && !self.is_alias(end.base) => None,
            Reach::InBounds => self.folder.strip_offsets(constant, Offsets::InBounds),
            Reach::Wrapping => self.folder.strip_offsets(constant, Offsets::Any),
            Reach::Object => {
                let global = self.folder.underlying_global(constant, Sameness::Address);
                let base = global.map_or(constant, |global| self.pool_mut().address(global));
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
    fn is_alias(&self, value: Value) -> bool {
        self.as_global(value).is_some_and(|id| self.pool().global(id).kind == GlobalKind::Alias)
    }

    #[inline]
    pub(crate) fn as_global(&self, value: Value) -> Option<GlobalId> {
        self.pool().as_global(value.as_const()?)
    }

    #[inline]
    fn step_back_from(&self, inst: InstId, reach: Reach) -> Option<Origin> {
        use Intrinsic::{LaunderInvariantGroup, PtrMask, StripInvariantGroup};
        let op = self.function.op(inst);
        let mut offset = 0;
        match op.opcode {
            Opcode::GetElementPtr if reach == Reach::Object => {}
            Opcode::GetElementPtr
                if reach == Reach::Wrapping || op.flags.contains(Flags::INBOUNDS) =>
            {
                offset = self.constant_offset(op)?.to_i64()?.into();
            }
            Opcode::AddrSpaceCast | Opcode::Intrinsic(PtrMask) if reach == Reach::Object => {}
            Opcode::BitCast | Opcode::Intrinsic(LaunderInvariantGroup | StripInvariantGroup) => {}
            Opcode::Call | Opcode::Invoke => {
                return Some(Origin { base: self.returned_argument(inst)?, offset });
            }
            _ => return None,
        }
        Some(Origin { base: op.operands[0], offset })
    }

    /// The pointer that `integer` is the `ptrtoint` or `ptrtoaddr` of, if that is just its address.
    pub(crate) fn pointer_with_address(&self, integer: Value) -> Option<Value> {
        self.pointer_behind(integer)
            .filter(|&pointer| self.width_of(pointer) == self.width_of(integer))
    }

    /// The pointer that `integer` is the `ptrtoint` or `ptrtoaddr` of, at whatever width.
    #[inline(always)]
    pub(crate) fn pointer_behind(&self, integer: Value) -> Option<Value> {
        let (Opcode::PtrToInt | Opcode::PtrToAddr, pointer) = self.as_cast(integer)? else {
            return None;
        };
        let layout = self.pool().pointer_layout(self.type_of(pointer))?;
        (!layout.unstable).then_some(pointer)
    }

    /// The opcode and source of a cast, be it an instruction or a constant expression.
    #[inline(always)]
    pub(crate) fn as_cast(&self, value: Value) -> Option<(Opcode, Value)> {
        match self.def(value) {
            Some(op) => op.opcode.is_cast().then(|| (op.opcode, op.operands[0])),
            None => {
                let expr = self.pool().as_expr(value.as_const()?)?;
                expr.opcode.is_cast().then(|| (expr.opcode, expr.operands[0].into()))
            }
        }
    }
}
