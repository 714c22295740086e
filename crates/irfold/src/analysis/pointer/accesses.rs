//! The pointers that cannot be null, since memory was read or written through them.

use crate::analysis::context::Context;
use crate::analysis::facts::FactId;
use crate::analysis::{facts, readers};
use crate::ir::{Flags, InstId, Opcode, Table, Value};

/// How many GEPs are searched for a pointer that is asked about, before that is presumed.
const MAX_DERIVATIONS: usize = 4;

/// The pointers that were accessed on the way to the current place.
#[derive(Debug, Default)]
pub(crate) struct Accesses {
    is_accessed: Table<InstId, bool>,
    log: Vec<InstId>,
}

impl Accesses {
    pub(crate) fn reset(&mut self, len: usize) {
        self.is_accessed.reset(len, false);
        self.log.clear();
    }

    pub(crate) fn grow(&mut self, len: usize) {
        self.is_accessed.grow(len, false);
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.log.len()
    }

    #[inline]
    pub(crate) fn truncate(&mut self, len: usize) {
        for &pointer in self.log.iter().skip(len) {
            self.is_accessed[pointer] = false;
        }
        self.log.truncate(len);
    }

    #[inline]
    pub(crate) fn contains(&self, pointer: InstId) -> bool {
        self.is_accessed[pointer]
    }
}

/// Whether some fold may ask about `pointer`, or about one that it is derived from.
#[inline(always)]
pub(crate) fn may_need_access(cx: &Context<'_>, mut pointer: Value) -> bool {
    for _ in 0..MAX_DERIVATIONS {
        let Some(inst) = pointer.as_inst() else { return false };
        if readers::is_ever_read(cx, inst) {
            return !cx.state.accesses.contains(inst);
        }
        if !matches!(cx.function[inst].opcode, Opcode::GetElementPtr | Opcode::BitCast) {
            return false;
        }
        pointer = cx.function.operands(inst)[0];
    }
    true
}

/// Notes that `pointer` is not null, and so neither is a pointer that it is in bounds of.
/// Accesses are too common to put each in the cache: one is only marked until a fold asks.
pub(crate) fn mark_accessed(cx: &mut Context<'_>, mut pointer: Value) {
    if cx.null_is_valid(pointer) {
        return;
    }
    while let Some(inst) = pointer.as_inst().filter(|&inst| !cx.state.accesses.contains(inst)) {
        cx.state.accesses.is_accessed[inst] = true;
        cx.state.accesses.log.push(inst);
        let data = &cx.function[inst];
        let in_bounds =
            data.opcode == Opcode::GetElementPtr && data.flags.contains(Flags::INBOUNDS);
        if !(in_bounds || data.opcode == Opcode::BitCast)
            || !cx.flow().is_reachable(data.block)
            || !cx.spend(1)
        {
            break;
        }
        pointer = cx.function.operands(inst)[0];
    }
}

/// `known`, with its width and with what [`mark_accessed`] marked, which moves into the cache.
pub(crate) fn with_accesses(cx: &mut Context<'_>, pointer: InstId, known: FactId) -> FactId {
    let known = facts::with_width(cx, known, pointer.into());
    if !cx.state.accesses.contains(pointer)
        || cx.state.place.isolated
        || cx.state.facts.int(known).is_non_zero()
    {
        return known;
    }
    let fact = cx.state.facts.non_zero(known);
    if cx.state.facts.is_empty(fact) {
        return known;
    }
    cx.state.cache.narrow(pointer, fact);
    fact
}
