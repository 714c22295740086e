//! When two stack slots exist together. Those that never do may share an address.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::origin::object_of;
use crate::analysis::context::Context;
use crate::ir::{Function, Id, InstId, Intrinsic, Opcode};

/// The instructions of one function that begin or end the life of stack slots.
#[derive(Debug, Default)]
pub(super) struct Lifetimes {
    /// Each slot's `lifetime.start` and `lifetime.end` calls.
    markers: HashMap<InstId, SmallVec<[InstId; 2]>>,
    /// Some marker names a slot that could not be identified, as LLVM 21 and older allowed.
    has_stray_marker: bool,
    /// A `stackrestore` may free the slots made after this instruction, or outside the entry block.
    first_save: Option<InstId>,
}

/// Slots with more markers than this are not searched for a time when both are alive.
const MAX_MARKERS: usize = 8;

const START: Opcode = Opcode::Intrinsic(Intrinsic::LifetimeStart);
const END: Opcode = Opcode::Intrinsic(Intrinsic::LifetimeEnd);

/// Whether two different `alloca`s are both alive at some time.
pub(super) fn coexist(cx: &mut Context<'_>, a: InstId, b: InstId) -> bool {
    // A function that is being built may yet get markers.
    if !cx.flow().is_reachable(Function::ENTRY) {
        return false;
    }
    let lifetimes = cx.state.pointers.lifetimes.take().unwrap_or_else(|| find_lifetimes(cx));
    let markers = [a, b].map(|slot| lifetimes.markers.get(&slot));
    let is_kept = |slot: InstId| {
        lifetimes.first_save.is_none_or(|save| {
            let in_entry = |inst: InstId| cx.function[inst].block == Function::ENTRY;
            in_entry(slot) && (!in_entry(save) || slot.index() < save.index())
        })
    };
    let lasts = |slot, markers: Option<_>| markers.is_none() && is_kept(slot);
    let together = !lifetimes.has_stray_marker
        && match markers {
            [Some(first), Some(second)] => {
                (is_kept(a) && is_kept(b))
                    && (starts_during(cx, first, second) || starts_during(cx, second, first))
            }
            [first, second] => lasts(a, first) || lasts(b, second),
        };
    cx.state.pointers.lifetimes = Some(lifetimes);
    together
}

/// Whether, on the way to the current block, one slot's life starts during the other's.
fn starts_during(cx: &Context<'_>, inner: &[InstId], outer: &[InstId]) -> bool {
    let (function, flow, here) = (cx.function, cx.flow(), cx.block());
    let is_alive_at = |start: InstId| {
        let earlier = outer.iter().filter(|&&marker| {
            function[marker].block == function[start].block && marker.index() < start.index()
        });
        earlier
            .max_by_key(|marker| marker.index())
            .is_some_and(|&last| function[last].opcode == START)
    };
    inner.len().max(outer.len()) <= MAX_MARKERS
        && flow.is_reachable(here)
        && inner.iter().any(|&start| {
            function[start].opcode == START
                && flow.dominates(function[start].block, here)
                && is_alive_at(start)
        })
}

fn find_lifetimes(cx: &mut Context<'_>) -> Lifetimes {
    let (function, mut lifetimes) = (cx.function, Lifetimes::default());
    for inst in function.blocks().flat_map(|block| function.insts(block)) {
        match (function[inst].opcode, function.operands(inst).last()) {
            (Opcode::Intrinsic(Intrinsic::StackSave), _) => {
                lifetimes.first_save.get_or_insert(inst);
            }
            (START | END, Some(&pointer)) => match object_of(cx, pointer).as_inst() {
                Some(slot) if function[slot].opcode == Opcode::Alloca => {
                    lifetimes.markers.entry(slot).or_default().push(inst);
                }
                Some(other) if matches!(function[other].opcode, Opcode::Phi | Opcode::Select) => {
                    lifetimes.has_stray_marker = true;
                }
                _ => {}
            },
            _ => {}
        }
    }
    lifetimes
}
