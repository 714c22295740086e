//! The pointer that another is derived from, found in amortised constant time.

use smallvec::SmallVec;

use crate::analysis::Analysis;
use crate::fold::{Offsets, gep_offset};
use crate::ir::{Flags, GlobalId, GlobalKind, InstId, Intrinsic, Op, Opcode, Type, Value};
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

/// What one index of a GEP adds: `bytes`, times `index` if there is one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub(crate) index: Option<Value>,
    pub(crate) bytes: u64,
    /// It is also multiplied by `vscale`.
    pub(crate) scalable: bool,
}

/// Chains up to this long are cheaper to walk again than to remember.
const SHORT_CHAIN: usize = 6;

impl Analysis<'_> {
    /// The steps of a GEP that may move the pointer, unless it indexes an unsized type.
    pub(crate) fn gep_steps(&self, gep: Op<'_>) -> Option<SmallVec<[Step; 4]>> {
        let (pool, mut steps) = (self.pool(), SmallVec::new());
        let mut owner = None;
        for &operand in &gep.operands[1..] {
            let (member, step) = match owner.map(|owner| (owner, pool.types.get(owner))) {
                Some((owner, Type::Struct(_))) => {
                    let (field, layout) = (self.as_int(operand)?.to_u64()?, pool.layout_of(owner)?);
                    let (bytes, scalable) = (*layout.offsets.get(field as usize)?, layout.scalable);
                    (pool.types.element(owner, field)?, Step { index: None, bytes, scalable })
                }
                sequence => {
                    let (member, packed) = match sequence {
                        Some((_, Type::Array { element, .. })) => (element, false),
                        Some((_, Type::Vector { element, .. })) => (element, true),
                        _ => (gep.source?, false),
                    };
                    let layout = pool.layout_of(member)?;
                    let bytes = if packed { layout.store_size() } else { layout.alloc_size };
                    (member, Step { index: Some(operand), bytes, scalable: layout.scalable })
                }
            };
            if step.bytes != 0 && !step.index.is_some_and(|index| self.is_zero(index)) {
                steps.push(step);
            }
            owner = Some(member);
        }
        Some(steps)
    }

    /// The bytes that a GEP with constant indices adds to its base.
    pub(crate) fn constant_offset(&self, gep: Op<'_>) -> Option<Int> {
        let indices = gep.operands[1..].iter().map(|index| index.as_const());
        gep_offset(self.pool(), gep.source?, indices, self.fact_width(gep.ty)?)
    }

    /// The pointer whose provenance `pointer` has.
    #[inline]
    pub(crate) fn object_of(&mut self, pointer: Value) -> Value {
        self.origin(pointer, Reach::Object).base
    }

    /// Whether `to` may stand for `from`, given that their addresses are equal. Equal pointers
    /// may still differ in what they can be used to access.
    pub(crate) fn has_provenance_for(&mut self, from: Value, to: Value) -> bool {
        self.is_zero(to) && !self.null_is_valid(to) || self.object_of(from) == self.object_of(to)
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
                let global = self.folder.underlying_global(constant);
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
