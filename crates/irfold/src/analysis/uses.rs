//! How often each value is used: LLVM's `hasOneUse`.

use super::context::Context;
use crate::ir::{Function, InstId, Table, Value};

/// The count for each instruction, saturated. It is empty until the first question.
#[derive(Debug, Default)]
pub(super) struct UseCounts(Table<InstId, u8>);

impl UseCounts {
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// Notes that `value` takes over the users of another.
    pub(super) fn note_new_users(&mut self, value: Value) {
        if let Some(inst) = value.as_inst().filter(|&inst| self.0.get(inst).is_some()) {
            self.0[inst] = u8::MAX;
        }
    }
}

/// Whether just one operand in the function is `inst`. Replaced instructions count as users, since
/// their own users may come to use it.
pub(super) fn has_one_use(cx: &mut Context<'_>, inst: InstId) -> bool {
    let (function, counts) = (cx.function, &mut cx.state.use_counts.0);
    // A function that is being built has no flow, and can yet get more uses.
    if counts.len() == 0 && cx.state.flow.is_reachable(Function::ENTRY) {
        counts.reset(function.len(), 0);
        let uses = function.ids().flat_map(|id| function.uses(id));
        for used in uses.filter_map(|used| used.as_inst()) {
            counts[used] = counts[used].saturating_add(1);
        }
    }
    counts.get(inst) == Some(&1)
}
