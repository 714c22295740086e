//! The facts about addresses: alignment, known offsets from it, and not being null.

use super::{Reach, Step};
use crate::analysis::{Analysis, IntFacts, KnownBits, Range};
use crate::ir::Signedness::{Signed, Unsigned};
use crate::ir::{
    Const, ConstId, Detail, Flags, GlobalId, InstId, Intrinsic, Op, Opcode, TypeId, Value,
    ValueFlags,
};
use crate::num::{Int, Width};

/// Nothing is inferred about a constant expression with more leaves than this.
const MAX_WEIGHT: u32 = 32;

impl Analysis<'_> {
    /// The facts about an operation that gives a pointer, converts one to an integer, or loads.
    /// `origin` is the instruction, unless the operation is made up.
    pub(in crate::analysis) fn pointer_facts(
        &mut self,
        op: Op<'_>,
        origin: Option<InstId>,
        width: Width,
    ) -> IntFacts {
        use Intrinsic::{LaunderInvariantGroup, PtrMask, StripInvariantGroup, ThreadLocalAddress};
        let computed = match (op.opcode, op.operands) {
            (Opcode::GetElementPtr, _) => return self.gep_facts(op, width),
            (Opcode::PtrToInt | Opcode::PtrToAddr, &[pointer]) => {
                return self.exposed_facts(pointer, width);
            }
            (Opcode::IntToPtr | Opcode::BitCast, &[a]) => {
                return self.int_facts(a).resize(width, Unsigned);
            }
            (Opcode::Load, &[address]) => origin.and_then(|load| self.table_facts(load, address)),
            (Opcode::Intrinsic(PtrMask), &[pointer, mask]) if self.width_of(mask) == width => {
                let operands = [&self.int_facts(pointer), &self.int_facts(mask)];
                Some(IntFacts::apply(Opcode::And, Flags::NONE, width, &operands))
            }
            (
                Opcode::Intrinsic(LaunderInvariantGroup | StripInvariantGroup | ThreadLocalAddress),
                &[pointer],
            ) => Some(self.int_facts(pointer)),
            (Opcode::Call | Opcode::Invoke, _) => origin
                .and_then(|call| self.returned_argument(call))
                .map(|pointer| self.int_facts(pointer)),
            _ => None,
        };
        let is_pointer = self.types().address_space(op.ty).is_some();
        let declared = origin.filter(|_| is_pointer).map(|inst| self.declared_address(inst, width));
        match (computed, declared) {
            (Some(computed), Some(declared)) => computed.meet(&declared),
            (computed, declared) => {
                computed.or(declared).unwrap_or_else(|| IntFacts::unknown(width))
            }
        }
    }

    /// What an `alloca`, or the attributes of a parameter, call or load, say of a pointer.
    fn declared_address(&self, inst: InstId, width: Width) -> IntFacts {
        let (pool, data) = (self.pool(), &self.function[inst]);
        let natural = |ty: TypeId| pool.layout_of(ty).map(|layout| layout.align);
        if let Detail::Alloca { allocated, align } = data.detail {
            let align = align.or_else(|| Some(natural(allocated)?.preferred)).unwrap_or_default();
            let non_null = pool.types.address_space(data.ty).is_some_and(|space| space.0 == 0);
            return IntFacts::aligned(width, align.log2(), non_null);
        }
        let attrs = self.function.result_attrs(pool, inst);
        let is_copy = attrs.flags.intersects(ValueFlags::BYVAL | ValueFlags::CALLER_COPY);
        let non_null = attrs.flags.contains(ValueFlags::NONNULL)
            || (attrs.dereferenceable > 0 || is_copy) && !self.null_is_valid(inst.into());
        IntFacts::aligned(width, attrs.align.log2(), non_null)
    }

    /// The facts about a pointer as an integer of `width` bits.
    fn exposed_facts(&mut self, pointer: Value, width: Width) -> IntFacts {
        let address = self.int_facts(pointer);
        let facts = address.resize(width, Unsigned);
        let size = self.pool().scalar_width(self.type_of(pointer)).unwrap_or(width);
        if width <= address.width() || size == address.width() {
            return facts;
        }
        // The pointer has bits above its address, of which nothing is known.
        let outside =
            Int::low_bits(width, address.width().bits()) | !Int::low_bits(width, size.bits());
        let at_least = Range::inclusive(facts.min(Unsigned), Int::all_ones(width));
        IntFacts::from_bits(facts.bits().only(&outside)).within(&at_least)
    }

    fn gep_facts(&mut self, gep: Op<'_>, width: Width) -> IntFacts {
        let base = self.int_facts(gep.operands[0]);
        // Null is in bounds of no object, and nothing is in bounds of null but itself.
        let avoids_null = gep.flags.contains(Flags::NUW)
            || gep.flags.contains(Flags::INBOUNDS) && !self.null_is_valid(gep.operands[0]);
        let mut non_null = avoids_null && base.is_non_zero();
        if base.bits().is_unknown() && non_null == avoids_null {
            return IntFacts::aligned(width, 0, non_null);
        }
        let Some(steps) = self.gep_steps(gep) else { return IntFacts::aligned(width, 0, non_null) };
        non_null = non_null || avoids_null && steps.iter().any(|step| self.surely_moves(step));
        let mut bits = base.bits().clone();
        for step in &steps {
            if !bits.is_unknown() {
                bits = bits.add(&self.step_bits(step, width));
            }
        }
        let aligned = bits.min_trailing_zeros();
        if bits == KnownBits::low_zeros(width, aligned) {
            return IntFacts::aligned(width, aligned, non_null);
        }
        let facts = IntFacts::from_bits(bits);
        if non_null { facts.without_zero() } else { facts }
    }

    /// Whether a step of a GEP that does not wrap adds something.
    pub(super) fn surely_moves(&mut self, step: &Step) -> bool {
        step.index.is_none_or(|index| self.is_non_zero(index))
    }

    fn step_bits(&mut self, step: &Step, width: Width) -> KnownBits {
        let bytes = Int::from_u64(width, step.bytes);
        let bits = match step.index.map(|index| (index, self.as_int(index))) {
            None => KnownBits::constant(bytes),
            Some((_, Some(count))) => KnownBits::constant(count.sext(width) * bytes),
            Some((index, None)) => {
                let index = self.int_facts(index).bits().resize(width, Signed);
                if bytes.is_power_of_two() {
                    index.shl(bytes.trailing_zeros())
                } else {
                    index.mul(&KnownBits::constant(bytes))
                }
            }
        };
        if step.scalable { KnownBits::low_zeros(width, bits.min_trailing_zeros()) } else { bits }
    }

    /// The facts about a global's address or a constant expression.
    pub(in crate::analysis) fn symbol_facts(
        &mut self,
        constant: ConstId,
        width: Width,
    ) -> IntFacts {
        let pool = self.pool();
        match pool.get(constant) {
            &Const::Global(global) => self.global_facts(global, constant, width),
            Const::Expr(expr) if pool.summary(constant).weight <= MAX_WEIGHT => {
                let operands: Vec<Value> =
                    expr.operands.iter().map(|&operand| operand.into()).collect();
                let op = expr.op(pool.type_of(constant)).on(&operands);
                self.nested(|this| this.op_facts(op, None))
                    .unwrap_or_else(|| IntFacts::unknown(width))
            }
            Const::BlockAddress { .. } => {
                IntFacts::aligned(width, 0, !self.null_is_valid(constant.into()))
            }
            _ => IntFacts::unknown(width),
        }
    }

    fn global_facts(&mut self, global: GlobalId, address: ConstId, width: Width) -> IntFacts {
        // An alias has the facts of what it stands for.
        let target = self.origin(address.into(), Reach::InBounds);
        let global = self.as_global(target.base).unwrap_or(global);
        let align = self.pool().known_align(global).log2().min(target.offset.trailing_zeros());
        IntFacts::aligned(width, align, self.pool().is_non_null(global))
    }
}
