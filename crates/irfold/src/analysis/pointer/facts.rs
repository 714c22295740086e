//! The facts about addresses: alignment, known offsets from it, and not being null.

use super::Reach;
use crate::analysis::facts::FactId;
use crate::analysis::{Analysis, IntFacts, KnownBits, Range};
use crate::fold::Offsets;
use crate::ir::Signedness::{Signed, Unsigned};
use crate::ir::{
    Align, Const, ConstId, Detail, Flags, GepTerm, GlobalId, InstId, Intrinsic, Op, Opcode, TypeId,
    Value, ValueFlags,
};
use crate::num::{Int, Width};

/// Nothing is inferred about a constant expression with more leaves than this.
const MAX_WEIGHT: u32 = 32;

impl Analysis<'_> {
    /// The fact about an operation that gives a pointer, converts one to an integer, or loads.
    /// `origin` is the instruction, unless the operation is made up.
    pub(in crate::analysis) fn pointer_fact(
        &mut self,
        op: Op<'_>,
        origin: Option<InstId>,
        width: Width,
    ) -> FactId {
        use Intrinsic::{LaunderInvariantGroup, PtrMask, StripInvariantGroup, ThreadLocalAddress};
        if self.pool().may_compare_beyond_index(op.ty) {
            return self.state.facts.unknown(width);
        }
        let computed = match (op.opcode, op.operands) {
            (Opcode::GetElementPtr, _) => return self.gep_fact(op, width),
            (Opcode::PtrToInt | Opcode::PtrToAddr, &[pointer]) => {
                return self.exposed_fact(pointer, width);
            }
            (Opcode::IntToPtr | Opcode::BitCast, &[a]) => {
                let resized = self.facts(a).resize(width, Unsigned);
                return self.state.facts.of_vague_int(resized);
            }
            (Opcode::Load, &[address]) => origin
                .and_then(|load| self.table_facts(load, address))
                .map(|facts| self.state.facts.of_int(facts)),
            (Opcode::Intrinsic(PtrMask), &[pointer, mask]) if self.width_of(mask) == width => {
                let operands = [self.int_fact(pointer), self.int_fact(mask)];
                Some(self.state.facts.apply(Opcode::And, Flags::NONE, width, &operands))
            }
            (
                Opcode::Intrinsic(LaunderInvariantGroup | StripInvariantGroup | ThreadLocalAddress),
                &[pointer],
            ) => Some(self.int_fact(pointer)),
            (Opcode::Call | Opcode::Invoke, _) => origin
                .and_then(|call| self.returned_argument(call))
                .map(|pointer| self.int_fact(pointer)),
            _ => None,
        };
        let computed = computed.unwrap_or_else(|| self.state.facts.unknown(width));
        let Some(inst) = origin.filter(|_| self.types().address_space(op.ty).is_some()) else {
            return computed;
        };
        let (align, non_null) = self.declared_address(inst);
        let declared = self.state.facts.aligned(width, align.log2(), non_null);
        self.state.facts.meet(computed, declared)
    }

    /// What an `alloca`, or the attributes of a parameter, call or load, say of a pointer: its
    /// alignment, and whether it is never null.
    fn declared_address(&self, inst: InstId) -> (Align, bool) {
        let (pool, data) = (self.pool(), &self.function[inst]);
        let natural = |ty: TypeId| pool.layout_of(ty).map(|layout| layout.align);
        if let Detail::Alloca { allocated, align, .. } = data.detail {
            let align = align.or_else(|| Some(natural(allocated)?.preferred)).unwrap_or_default();
            let non_null = pool.types.address_space(data.ty).is_some_and(|space| space.0 == 0);
            return (align, non_null);
        }
        let attrs = self.function.result_attrs(pool, inst);
        let is_copy = attrs.flags.intersects(ValueFlags::BYVAL | ValueFlags::CALLER_COPY);
        let non_null = attrs.flags.contains(ValueFlags::NONNULL)
            || (attrs.dereferenceable > 0 || is_copy) && !self.null_is_valid(inst.into());
        (attrs.align, non_null)
    }

    /// The fact about a pointer as an integer of `width` bits.
    fn exposed_fact(&mut self, pointer: Value, width: Width) -> FactId {
        if self.is_beyond_comparing(pointer) {
            return self.state.facts.unknown(width);
        }
        let fact = self.int_fact(pointer);
        let address = self.state.facts.int(fact);
        if width == address.width() {
            return fact;
        }
        let mut facts = address.resize(width, Unsigned);
        let size = self.pool().scalar_width(self.type_of(pointer)).unwrap_or(width);
        if width > address.width() && size != address.width() {
            // The pointer has bits above its address, of which nothing is known.
            let outside =
                Int::low_bits(width, address.width().bits()) | !Int::low_bits(width, size.bits());
            let at_least = Range::inclusive(facts.min(Unsigned), Int::all_ones(width));
            facts = IntFacts::from_bits(facts.bits().only(&outside)).within(&at_least);
        }
        self.state.facts.of_vague_int(facts)
    }

    fn gep_fact(&mut self, gep: Op<'_>, width: Width) -> FactId {
        let base = self.int_fact(gep.operands[0]);
        // Null is in bounds of no object, and nothing is in bounds of null but itself.
        let avoids_null = gep.flags.contains(Flags::NUW)
            || gep.flags.contains(Flags::INBOUNDS) && !self.null_is_valid(gep.operands[0]);
        let base = self.state.facts.int(base);
        let (mut bits, mut non_null) = (base.bits().clone(), avoids_null && base.is_non_zero());
        let says_more = !bits.is_unknown() || non_null != avoids_null;
        let Some(steps) = says_more.then(|| self.pool().gep_terms(gep)).flatten() else {
            return self.state.facts.aligned(width, 0, non_null);
        };
        non_null = non_null || avoids_null && steps.iter().any(|step| self.surely_moves(step));
        for step in &steps {
            if !bits.is_unknown() {
                bits = bits.add(&self.step_bits(step, width));
            }
        }
        let aligned = bits.min_trailing_zeros();
        if bits == KnownBits::low_zeros(width, aligned) {
            return self.state.facts.aligned(width, aligned, non_null);
        }
        let facts = IntFacts::from_bits(bits);
        self.state.facts.of_int(if non_null { facts.without_zero() } else { facts })
    }

    /// Whether a step of a GEP that does not wrap adds something.
    pub(super) fn surely_moves(&mut self, step: &GepTerm) -> bool {
        step.index.is_none_or(|index| self.is_non_zero(index))
    }

    fn step_bits(&mut self, step: &GepTerm, width: Width) -> KnownBits {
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
            _ if self.is_beyond_comparing(constant.into()) => IntFacts::unknown(width),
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
        let non_null = self.pool().is_non_null(global) || self.is_copy_of_non_null(address);
        IntFacts::aligned(width, align, non_null)
    }

    /// Whether `alias` names the contents of a global that is not at null. Then neither is it.
    fn is_copy_of_non_null(&mut self, alias: ConstId) -> bool {
        self.folder.strip_offsets(alias, Offsets::AcrossSpaces).is_some_and(|(base, offset)| {
            let pool = self.pool();
            offset.is_zero()
                && pool.types.address_space(pool.type_of(alias)).is_some_and(|space| space.0 == 0)
                && pool.as_global(base).is_some_and(|target| pool.is_non_null(target))
        })
    }
}
