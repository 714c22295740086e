//! When two pointers differ because they point into different objects.

use smallvec::{SmallVec, smallvec};

use super::distance::{Distance, bases_of, distance_bounds};
use super::lifetime::coexist;
use super::origin::{Reach, object_of};
use crate::analysis::context::Context;
use crate::analysis::relations;
use crate::ir::{
    Detail, Function, FunctionFlags, GlobalFlags, GlobalId, InstId, Op, Opcode, TypeId, Value,
    ValueFlags,
};

/// Where an object lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Storage {
    Stack(InstId),
    /// The callee's copy of a `byval` argument.
    Argument(InstId),
    Global(GlobalId),
    /// The result of a `noalias` call, which may be null.
    Heap(InstId),
}

/// A place in or near an object that has at least `size` bytes.
#[derive(Debug)]
struct Place {
    storage: Storage,
    size: u64,
    offset: Distance,
}

/// How many operands of selects and phis one pointer is followed through.
const MAX_CHOICES: usize = 8;

/// Whether two pointers, with these `objects` as their provenance, must be unequal.
pub(super) fn are_in_separate_objects(
    cx: &mut Context<'_>,
    pointers: [Value; 2],
    objects: [Value; 2],
) -> bool {
    let is_opaque = |object: Value| cx.opcode(object) == Some(Opcode::Load);
    if let Some(loaded) = objects.into_iter().position(is_opaque) {
        return cannot_be_guessed(cx, pointers[1 - loaded], pointers[loaded]);
    }
    let Some(left) = places_of(cx, pointers[0]) else { return false };
    let Some(right) = places_of(cx, pointers[1]) else { return false };
    left.iter().all(|a| right.iter().all(|b| places_differ(cx, a, b)))
}

/// The places that `pointer` may be, if each is in an identified object.
fn places_of(cx: &mut Context<'_>, pointer: Value) -> Option<SmallVec<[Place; 1]>> {
    let mut places = SmallVec::new();
    let mut pending: SmallVec<[Value; MAX_CHOICES]> = smallvec![pointer];
    let mut next = 0;
    while let Some(&choice) = pending.get(next) {
        next += 1;
        let (base, offset) = bases_of(cx, choice, Reach::Wrapping).pop()?;
        let choices = match cx.def(base) {
            Some(op) if op.opcode == Opcode::Select => &op.operands[1..],
            Some(op) if op.opcode == Opcode::Phi => op.operands,
            _ => {
                // An incoming value may come from an earlier trip round a loop, with other indices.
                if next > 1 && !offset.terms.is_empty() {
                    return None;
                }
                let (storage, size) = storage_of(cx, base)?;
                places.push(Place { storage, size, offset });
                continue;
            }
        };
        if offset.bytes != 0
            || !offset.terms.is_empty()
            || pending.len() + choices.len() > MAX_CHOICES
        {
            return None;
        }
        for choice in choices {
            if !pending.contains(choice) {
                pending.push(*choice);
            }
        }
    }
    Some(places)
}

/// The object that starts at `base`, and its least size.
fn storage_of(cx: &mut Context<'_>, base: Value) -> Option<(Storage, u64)> {
    // The same memory, seen from another address space.
    let base = match cx.as_cast(base) {
        Some((Opcode::AddrSpaceCast, source)) => source,
        _ => base,
    };
    let size_of = |cx: &Context<'_>, ty: TypeId| Some(cx.pool().layout_of(ty)?.alloc_size);
    let Some(inst) = base.as_inst() else {
        let global = cx.as_global(base)?;
        return Some((Storage::Global(global), cx.pool().dereferenceable_size(global)?));
    };
    let data = cx.function[inst];
    if let Detail::Alloca { allocated, .. } = data.detail {
        let count = match cx.function.operands(inst) {
            &[count] => cx.as_int(count)?.to_u64()?,
            _ => 1,
        };
        return Some((Storage::Stack(inst), size_of(cx, allocated)?.checked_mul(count)?));
    }
    let attrs = cx.function.result_attrs(cx.pool(), inst);
    if data.opcode == Opcode::Parameter && attrs.flags.contains(ValueFlags::BYVAL) {
        return Some((Storage::Argument(inst), size_of(cx, attrs.pointee?)?));
    }
    // Even the result of an allocation of no bytes is no other object's address.
    (data.opcode.is_call() && attrs.flags.contains(ValueFlags::NOALIAS))
        .then_some((Storage::Heap(inst), attrs.dereferenceable.max(1).into()))
}

fn places_differ(cx: &mut Context<'_>, a: &Place, b: &Place) -> bool {
    if a.size == 0 || b.size == 0 || !never_overlap(cx, a.storage, b.storage) {
        return false;
    }
    // Were the places equal, the objects would start this far apart, and so overlap.
    let (least, most) = distance_bounds(cx, &a.offset.clone().minus(&b.offset));
    -i128::from(b.size) < least && most < i128::from(a.size)
}

fn never_overlap(cx: &mut Context<'_>, a: Storage, b: Storage) -> bool {
    use Storage::*;
    match (a, b) {
        _ if a == b => false,
        (Stack(a), Stack(b)) => coexist(cx, a, b),
        (Global(a), Global(b)) => cx.folder.has_own_address(a) && cx.folder.has_own_address(b),
        // One may be freed before the other is made, and both may be null.
        (Heap(_), Heap(_)) => false,
        (Heap(call), other) | (other, Heap(call)) => {
            !cx.null_is_valid(call.into()) && is_apart_from_heap(cx, other)
        }
        _ => true,
    }
}

fn is_apart_from_heap(cx: &Context<'_>, storage: Storage) -> bool {
    match storage {
        // A dynamic `alloca` may be lowered to a call to the allocator.
        Storage::Stack(alloca) => cx.function[alloca].block == Function::ENTRY,
        // The loader may allocate thread-local variables, and those of other libraries.
        Storage::Global(id) => {
            let global = cx.pool().global(id);
            let own = GlobalFlags::HIDDEN | GlobalFlags::PROTECTED | GlobalFlags::UNNAMED_ADDR;
            (global.linkage.is_local() || global.flags.intersects(own))
                && !global.flags.contains(GlobalFlags::THREAD_LOCAL)
        }
        Storage::Argument(_) => true,
        Storage::Heap(_) => false,
    }
}

/// Whether `allocation` is a new heap object whose address the program learns nothing of, but
/// by comparing it with `guess`. The allocator is then free to avoid that one address.
fn cannot_be_guessed(cx: &mut Context<'_>, allocation: Value, guess: Value) -> bool {
    let function = cx.function;
    let is_from_global =
        |load: Op<'_>| load.opcode == Opcode::Load && cx.as_global(load.operands[0]).is_some();
    let allocates =
        |call: InstId| function.call_flags(cx.pool(), call).contains(FunctionFlags::ALLOCATES);
    cx.def(guess).is_some_and(is_from_global)
        && allocation.as_inst().is_some_and(allocates)
        && relations::is_non_zero(cx, guess)
        // A function that is being built may yet get other uses.
        && cx.flow().is_reachable(Function::ENTRY)
        && cx.spend(function.len())
        && function.ids().all(|user| keeps_secret(cx, user, allocation, guess))
}

/// Whether `user` reveals nothing of the address of `allocation`, but that it is not `guess`.
fn keeps_secret(cx: &mut Context<'_>, user: InstId, allocation: Value, guess: Value) -> bool {
    let (data, uses) = (cx.function[user], cx.function.uses(user));
    let is_plain = matches!(data.detail, Detail::Access(access) if !access.volatile);
    uses.iter().enumerate().all(|(index, &operand)| match data.opcode {
        _ if object_of(cx, operand) != allocation => true,
        Opcode::GetElementPtr | Opcode::BitCast => true,
        Opcode::Load => is_plain,
        Opcode::Store => is_plain && index == 1,
        Opcode::ICmp(predicate) if predicate.is_equality() && operand == allocation => {
            uses[1 - index] == guess || cx.is_zero(uses[1 - index])
        }
        opcode => {
            opcode.is_call()
                && cx
                    .function
                    .arg_attrs(cx.pool(), user, index)
                    .flags
                    .contains(ValueFlags::NOCAPTURE)
        }
    })
}
