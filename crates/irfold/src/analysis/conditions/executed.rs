//! What it says of its operands that an instruction has run: an assume, a division or an access.

use super::{Learnt, assume, assume_flags_hold, assume_non_zero, learn};
use crate::analysis::context::Context;
use crate::analysis::domain::IntFacts;
use crate::analysis::{facts, pointer};
use crate::ir::{Const, Detail, Flags, InstId, Intrinsic, Opcode, Signedness, Value, ValueFlags};
use crate::num::Int;

/// Takes `inst` to have run.
#[inline(always)]
pub(crate) fn assume_executed(cx: &mut Context<'_>, inst: InstId) {
    use Intrinsic::{Assume, Guard};
    let (function, data) = (cx.function, &cx.function[inst]);
    match (data.opcode, data.detail) {
        (Opcode::Load | Opcode::Store, Detail::Access(access)) if !access.volatile => {
            if let Some(&pointer) = function.operands(inst).last()
                && pointer::may_need_access(cx, pointer)
            {
                pass_access(cx, inst, pointer);
            }
        }
        (Opcode::Call, _) => pass_call(cx, inst),
        (Opcode::Intrinsic(Assume | Guard), _) => pass_check(cx, inst),
        (opcode, _) if opcode.is_int_division() => pass_check(cx, inst),
        _ => {}
    }
}

/// Goes past a load or a store. One of no bytes needs no object.
fn pass_access(cx: &mut Context<'_>, access: InstId, pointer: Value) {
    let ty = match *cx.function.operands(access) {
        [stored, _] => cx.type_of(stored),
        _ => cx.function[access].ty,
    };
    if cx.pool().fixed_size(ty) != Some(0) {
        pointer::mark_accessed(cx, pointer);
    }
}

fn pass_call(cx: &mut Context<'_>, call: InstId) {
    for (index, &argument) in cx.function.operands(call).iter().enumerate() {
        if let Some(flagged) = bounding_operation(cx, argument)
            && cx.function.arg_attrs(cx.pool(), call, index).is_noundef()
        {
            pass_defined(cx, flagged);
        }
        if pointer::may_need_access(cx, argument) {
            let attrs = cx.function.arg_attrs(cx.pool(), call, index);
            if attrs.dereferenceable > 0
                || attrs.flags.contains(ValueFlags::NONNULL | ValueFlags::NOUNDEF)
            {
                pointer::mark_accessed(cx, argument);
            }
        }
    }
}

/// The operation that `value` is or extends, if its flags say much of its operands. That a signed sum
/// does not overflow rules out only a few values, and is said of most sums in C.
#[inline(always)]
fn bounding_operation(cx: &Context<'_>, value: Value) -> Option<InstId> {
    use Opcode::{Add, GetElementPtr, SExt, Sub, ZExt};
    let mut inst = value.as_inst()?;
    if matches!(cx.function[inst].opcode, ZExt | SExt) && cx.function[inst].flags.is_empty() {
        inst = cx.function.operands(inst)[0].as_inst()?;
    }
    let data = &cx.function[inst];
    let bounds = match data.opcode {
        _ if data.flags.is_empty() => false,
        GetElementPtr => false,
        Add | Sub => data.flags.contains(Flags::NUW),
        opcode => opcode.is_int_binary() || matches!(opcode, ZExt | Opcode::Trunc),
    };
    bounds.then_some(inst)
}

/// Goes past a use at which poison in `inst` would be undefined behaviour.
#[cold]
fn pass_defined(cx: &mut Context<'_>, inst: InstId) {
    let scope = cx.open_scope();
    if assume_flags_hold(cx, inst).is_err() {
        cx.close_scope(scope);
    }
}

/// Goes past an assume, a guard or a division.
fn pass_check(cx: &mut Context<'_>, inst: InstId) {
    let scope = cx.open_scope();
    let outcome = match (cx.function[inst].opcode, cx.function.operands(inst)) {
        (Opcode::Intrinsic(Intrinsic::Assume), &[condition]) => {
            assume_bundles(cx, inst).and_then(|()| assume(cx, condition, true))
        }
        (Opcode::Intrinsic(_), &[condition, ..]) => assume(cx, condition, true),
        (_, &[_, divisor]) if !divisor.is_const() => assume_non_zero(cx, divisor),
        _ => Ok(()),
    };
    if outcome.is_err() {
        cx.close_scope(scope);
        cx.state.place.unreachable_end = Some(cx.state.place.block);
    }
}

fn assume_bundles(cx: &mut Context<'_>, assume: InstId) -> Learnt {
    for (tag, operands) in cx.function.bundles(assume) {
        let Const::String(tag) = cx.pool().get(tag).clone() else { continue };
        let Some((&pointer, arguments)) = operands.split_first() else { continue };
        if cx.is_beyond_comparing(pointer) {
            continue;
        }
        let Some(width) =
            cx.pool().pointer_layout(cx.type_of(pointer)).map(|layout| layout.index_width)
        else {
            continue;
        };
        match (&*tag, arguments) {
            (b"nonnull", []) => assume_non_zero(cx, pointer)?,
            (b"dereferenceable", &[size])
                if cx.as_int(size).is_some_and(|size| !size.is_zero()) =>
            {
                pointer::mark_accessed(cx, pointer)
            }
            (b"align", &[align, ref offset @ ..]) => {
                let offset = offset.first().map_or(Some(Int::zero(width)), |&offset| {
                    Some(cx.as_int(offset)?.resize(width, Signedness::Signed))
                });
                let Some((align, offset)) =
                    cx.as_int(align).filter(|align| align.is_power_of_two()).zip(offset)
                else {
                    continue;
                };
                let mask = Int::low_bits(width, align.trailing_zeros().min(width.bits()));
                let low = IntFacts::constant(&offset & &mask);
                let operands = [&facts::int_facts(cx, pointer).clone(), &IntFacts::constant(mask)];
                let aligned = IntFacts::operand_given(Opcode::And, Flags::NONE, 0, &low, &operands);
                let aligned = cx.state.facts.of_int(aligned);
                learn(cx, pointer, aligned)?;
            }
            _ => {}
        }
    }
    Ok(())
}
