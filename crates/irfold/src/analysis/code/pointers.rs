//! Reads how a pointer is made.

use super::Code;
use crate::ir::{FunctionFlags, GlobalId, InstId, Op, Opcode, Value};
use crate::num::Int;

/// How many steps back from an address count as a glance.
const MAX_GLANCE: usize = 4;

impl Code<'_> {
    /// The bytes that a GEP with constant indices adds to its base.
    pub(crate) fn constant_offset(&self, gep: Op<'_>) -> Option<Int> {
        self.pool().gep_offset(gep, self.fact_width(gep.ty)?)
    }

    #[inline]
    pub(crate) fn as_global(&self, value: Value) -> Option<GlobalId> {
        self.pool().as_global(value.as_const()?)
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

    /// Whether the null pointer of `pointer`'s address space may be the address of an object.
    #[inline]
    pub(crate) fn null_is_valid(&self, pointer: Value) -> bool {
        self.folder.caller.flags.contains(FunctionFlags::NULL_POINTER_IS_VALID)
            || self.types().address_space(self.type_of(pointer)).is_none_or(|space| space.0 != 0)
    }

    /// Whether `value` is a pointer of which an `icmp` may see more bits than its facts cover.
    #[inline]
    pub(in crate::analysis) fn is_beyond_comparing(&self, value: Value) -> bool {
        let pool = self.pool();
        !pool.version.compares_addresses() && pool.may_compare_beyond_index(self.type_of(value))
    }

    /// Whether it is plain at a glance that `load` reads no constant global.
    #[inline(always)]
    pub(crate) fn reads_variable(&self, load: InstId) -> bool {
        use Opcode::{AddrSpaceCast, BitCast, GetElementPtr};
        let function = self.function;
        let mut pointer = function.operands(load)[0];
        for _ in 0..MAX_GLANCE {
            let Some(inst) = pointer.as_inst() else { break };
            match function[inst].opcode {
                GetElementPtr | BitCast | AddrSpaceCast => pointer = function.operands(inst)[0],
                opcode => return !opcode.is_call(),
            }
        }
        false
    }
}
