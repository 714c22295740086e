//! The facts about addresses: alignment, known offsets from it, and not being null.

use super::origin::{Reach, origin_of};
use super::table::table_facts;
use crate::analysis::context::Context;
use crate::analysis::domain::{IntFacts, KnownBits, Range};
use crate::analysis::facts::FactId;
use crate::analysis::{facts, relations};
use crate::fold::Offsets;
use crate::ir::Signedness::{Signed, Unsigned};
use crate::ir::{
    Align, Const, ConstId, Detail, Flags, GepTerm, GlobalId, InstId, Intrinsic, Op, Opcode, TypeId,
    Value, ValueFlags,
};
use crate::num::{Int, Width};

/// Nothing is inferred about a constant expression with more leaves than this.
const MAX_WEIGHT: u32 = 32;

/// The fact about an operation that gives a pointer, converts one to an integer, or loads.
/// `origin` is the instruction, unless the operation is made up.
pub(crate) fn pointer_fact(
    cx: &mut Context<'_>,
    op: Op<'_>,
    origin: Option<InstId>,
    width: Width,
) -> FactId {
    use Intrinsic::{LaunderInvariantGroup, PtrMask, StripInvariantGroup, ThreadLocalAddress};
    if cx.pool().may_compare_beyond_index(op.ty) {
        return cx.state.facts.unknown(width);
    }
    let computed = match (op.opcode, op.operands) {
        (Opcode::GetElementPtr, _) => return gep_fact(cx, op, width),
        (Opcode::PtrToInt | Opcode::PtrToAddr, &[pointer]) => {
            return exposed_fact(cx, pointer, width);
        }
        (Opcode::IntToPtr | Opcode::BitCast, &[a]) => {
            let resized = facts::int_facts(cx, a).resize(width, Unsigned);
            return cx.state.facts.of_vague_int(resized);
        }
        (Opcode::Load, &[address]) => origin
            .and_then(|load| table_facts(cx, load, address))
            .map(|facts| cx.state.facts.of_int(facts)),
        (Opcode::Intrinsic(PtrMask), &[pointer, mask]) if cx.width_of(mask) == width => {
            let operands = [facts::int_fact(cx, pointer), facts::int_fact(cx, mask)];
            Some(cx.state.facts.apply(Opcode::And, Flags::NONE, width, &operands))
        }
        (
            Opcode::Intrinsic(LaunderInvariantGroup | StripInvariantGroup | ThreadLocalAddress),
            &[pointer],
        ) => Some(facts::int_fact(cx, pointer)),
        (Opcode::Call | Opcode::Invoke, _) => origin
            .and_then(|call| cx.returned_argument(call))
            .map(|pointer| facts::int_fact(cx, pointer)),
        _ => None,
    };
    let computed = computed.unwrap_or_else(|| cx.state.facts.unknown(width));
    let Some(inst) = origin.filter(|_| cx.types().address_space(op.ty).is_some()) else {
        return computed;
    };
    let (align, non_null) = declared_address(cx, inst);
    let declared = cx.state.facts.aligned(width, align.log2(), non_null);
    cx.state.facts.meet(computed, declared)
}

/// What an `alloca`, or the attributes of a parameter, call or load, say of a pointer: its
/// alignment, and whether it is never null.
fn declared_address(cx: &Context<'_>, inst: InstId) -> (Align, bool) {
    let (pool, data) = (cx.pool(), &cx.function[inst]);
    let natural = |ty: TypeId| pool.layout_of(ty).map(|layout| layout.align);
    if let Detail::Alloca { allocated, align, .. } = data.detail {
        let align = align.or_else(|| Some(natural(allocated)?.preferred)).unwrap_or_default();
        let non_null = pool.types.address_space(data.ty).is_some_and(|space| space.0 == 0);
        return (align, non_null);
    }
    let attrs = cx.function.result_attrs(pool, inst);
    let is_copy = attrs.flags.intersects(ValueFlags::BYVAL | ValueFlags::CALLER_COPY);
    let non_null = attrs.flags.contains(ValueFlags::NONNULL)
        || (attrs.dereferenceable > 0 || is_copy) && !cx.null_is_valid(inst.into());
    (attrs.align, non_null)
}

/// The fact about a pointer as an integer of `width` bits.
fn exposed_fact(cx: &mut Context<'_>, pointer: Value, width: Width) -> FactId {
    if cx.is_beyond_comparing(pointer) {
        return cx.state.facts.unknown(width);
    }
    let fact = facts::int_fact(cx, pointer);
    let address = cx.state.facts.int(fact);
    if width == address.width() {
        return fact;
    }
    let mut facts = address.resize(width, Unsigned);
    let size = cx.pool().scalar_width(cx.type_of(pointer)).unwrap_or(width);
    if width > address.width() && size != address.width() {
        // The pointer has bits above its address, of which nothing is known.
        let outside =
            Int::low_bits(width, address.width().bits()) | !Int::low_bits(width, size.bits());
        let at_least = Range::inclusive(facts.min(Unsigned), Int::all_ones(width));
        facts = IntFacts::from_bits(facts.bits().only(&outside)).within(&at_least);
    }
    cx.state.facts.of_vague_int(facts)
}

fn gep_fact(cx: &mut Context<'_>, gep: Op<'_>, width: Width) -> FactId {
    let base = facts::int_fact(cx, gep.operands[0]);
    // Null is in bounds of no object, and nothing is in bounds of null but itself.
    let avoids_null = gep.flags.contains(Flags::NUW)
        || gep.flags.contains(Flags::INBOUNDS) && !cx.null_is_valid(gep.operands[0]);
    let base = cx.state.facts.int(base);
    let (mut bits, mut non_null) = (base.bits().clone(), avoids_null && base.is_non_zero());
    let says_more = !bits.is_unknown() || non_null != avoids_null;
    let Some(steps) = says_more.then(|| cx.pool().gep_terms(gep)).flatten() else {
        return cx.state.facts.aligned(width, 0, non_null);
    };
    non_null = non_null || avoids_null && steps.iter().any(|step| surely_moves(cx, step));
    for step in &steps {
        if !bits.is_unknown() {
            bits = bits.add(&step_bits(cx, step, width));
        }
    }
    let aligned = bits.min_trailing_zeros();
    if bits == KnownBits::low_zeros(width, aligned) {
        return cx.state.facts.aligned(width, aligned, non_null);
    }
    let facts = IntFacts::from_bits(bits);
    cx.state.facts.of_int(if non_null { facts.without_zero() } else { facts })
}

/// Whether a step of a GEP that does not wrap adds something.
pub(super) fn surely_moves(cx: &mut Context<'_>, step: &GepTerm) -> bool {
    step.index.is_none_or(|index| relations::is_non_zero(cx, index))
}

fn step_bits(cx: &mut Context<'_>, step: &GepTerm, width: Width) -> KnownBits {
    let bytes = Int::from_u64(width, step.bytes);
    let bits = match step.index.map(|index| (index, cx.as_int(index))) {
        None => KnownBits::constant(bytes),
        Some((_, Some(count))) => KnownBits::constant(count.sext(width) * bytes),
        Some((index, None)) => {
            let index = facts::int_facts(cx, index).clone().bits().resize(width, Signed);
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
pub(crate) fn symbol_facts(cx: &mut Context<'_>, constant: ConstId, width: Width) -> IntFacts {
    let pool = cx.pool();
    match pool.get(constant) {
        _ if cx.is_beyond_comparing(constant.into()) => IntFacts::unknown(width),
        &Const::Global(global) => global_facts(cx, global, constant, width),
        Const::Expr(expr) if pool.summary(constant).weight <= MAX_WEIGHT => {
            let operands: Vec<Value> =
                expr.operands.iter().map(|&operand| operand.into()).collect();
            let op = expr.op(pool.type_of(constant)).on(&operands);
            cx.nested(|cx| facts::op_facts(cx, op, None))
                .unwrap_or_else(|| IntFacts::unknown(width))
        }
        Const::BlockAddress { .. } => {
            IntFacts::aligned(width, 0, !cx.null_is_valid(constant.into()))
        }
        _ => IntFacts::unknown(width),
    }
}

fn global_facts(
    cx: &mut Context<'_>,
    global: GlobalId,
    address: ConstId,
    width: Width,
) -> IntFacts {
    // An alias has the facts of what it stands for.
    let target = origin_of(cx, address.into(), Reach::InBounds);
    let global = cx.as_global(target.base).unwrap_or(global);
    let align = cx.pool().known_align(global).log2().min(target.offset.trailing_zeros());
    let non_null = cx.pool().is_non_null(global) || is_copy_of_non_null(cx, address);
    IntFacts::aligned(width, align, non_null)
}

/// Whether `alias` names the contents of a global that is not at null. Then neither is it.
fn is_copy_of_non_null(cx: &mut Context<'_>, alias: ConstId) -> bool {
    cx.folder.strip_offsets(alias, Offsets::AcrossSpaces).is_some_and(|(base, offset)| {
        let pool = cx.pool();
        offset.is_zero()
            && pool.types.address_space(pool.type_of(alias)).is_some_and(|space| space.0 == 0)
            && pool.as_global(base).is_some_and(|target| pool.is_non_null(target))
    })
}
