//! Keeps track of facts that hold only if two uses of an undef see the same value.
//!
//! `x & (x - 1)` is even on that hope. The old code may choose to fulfil it, so a constant that
//! follows from it is a refinement. But the new code need not, so no fold may keep such a value on
//! the strength of it. Those folds wait for a sweep that hopes for nothing.

use hashbrown::HashSet;
use smallvec::SmallVec;

use super::{Analysis, State};
use crate::ir::{InstId, Op, Opcode, Value};

/// How many of a value's sources may always be searched. A value with too many is taken to rest on
/// a hope.
const LEAST_SEARCHED: usize = 32;
/// How many are searched for an undef that is used twice, if there is fuel for it.
const MOST_SEARCHED: usize = 512;
/// A search gives up at an instruction with more operands than this.
const MAX_OPERANDS: usize = 256;

#[derive(Debug, Default)]
pub(super) struct Hopes {
    /// Whether some instruction is marked as hopeful.
    any: bool,
    forbidden: bool,
    /// Whether a fold was held back.
    put_off: bool,
    /// How many sources have been searched. Up to the function's length, that beats another walk.
    /// A search that gives up spends all that is left, since the other walk is then certain.
    searched: usize,
}

impl State {
    /// Allows no hopes until the next [`Self::rewind`].
    pub(crate) fn forbid_hopes(&mut self) {
        self.hopes.forbidden = true;
    }

    /// Whether a walk without hopes might make a fold that this one has not.
    pub(crate) fn has_put_off_folds(&self) -> bool {
        self.hopes.put_off
    }
}

impl Analysis<'_> {
    /// Whether facts that come of how the first two operands of `op` are related may be used.
    pub(super) fn may_correlate(&mut self, op: Op<'_>, origin: Option<InstId>) -> bool {
        let (Some(inst), &[a, b, ..]) = (origin, op.operands) else { return true };
        self.is_never_undef(a) || self.is_never_undef(b) || self.hope(inst)
    }

    /// Whether `choice`, if it is a select, may be taken to give `arm` as its condition saw it.
    pub(super) fn may_trust_test(&mut self, choice: Value, arm: Value) -> bool {
        let select = choice.as_inst().filter(|&inst| self.function[inst].opcode == Opcode::Select);
        select.is_none_or(|select| self.is_never_undef(arm) || self.hope(select))
    }

    /// Marks `inst` as hopeful, if this walk allows that.
    fn hope(&mut self, inst: InstId) -> bool {
        let allowed = !self.state.hopes.forbidden;
        self.state.marks[inst].hopeful |= allowed;
        self.state.hopes.any |= allowed;
        allowed
    }

    /// Whether what is known of `value` here holds of `freeze value`, which makes its own choice.
    pub(super) fn freeze_keeps_facts(&mut self, value: Value) -> bool {
        self.is_never_poison(value)
            && (!self.state.place.supposing || self.is_never_undef(value))
            && !self.puts_off(value)
    }

    /// Whether `value` uses twice something that may be undef, other than through those that are
    /// `settled`. Reasoning takes such uses to agree, so `value` may not be kept for what follows.
    pub(crate) fn may_disagree_with_itself(
        &mut self,
        value: Value,
        settled: impl Fn(Value) -> bool,
    ) -> bool {
        let Some(root) = value.as_inst() else { return false };
        if self.is_never_undef(value) {
            return false;
        }
        let search = |this: &Self, limit| {
            let mut repeated = SmallVec::<[Value; 4]>::new();
            this.undef_sources(root, limit, &settled, |inst| repeated.push(inst.into()))?;
            Some(repeated)
        };
        let repeated = search(self, LEAST_SEARCHED)
            .or_else(|| self.spend(MOST_SEARCHED).then(|| search(self, MOST_SEARCHED))?);
        // A search that gives up has ruled nothing out.
        repeated.is_none_or(|repeated| repeated.into_iter().any(|used| !self.is_never_undef(used)))
    }

    /// Whether what is known of `value` may rest on a hope.
    fn rests_on_hope(&mut self, value: Value) -> bool {
        let Some(root) = value.as_inst().filter(|_| self.state.hopes.any) else { return false };
        let limit = self.function.len().saturating_sub(self.state.hopes.searched);
        let sources = self.undef_sources(root, limit.max(LEAST_SEARCHED), |_| false, |_| {});
        self.state.hopes.searched += sources.as_ref().map_or(limit, Vec::len);
        sources.is_none_or(|sources| sources.iter().any(|&inst| self.state.marks[inst].hopeful))
    }

    /// `root` and all whose undef it can see, unless they are more than `limit`. The search stops at
    /// any that is `skipped`. Each that is reached a second time is passed to `again`.
    fn undef_sources(
        &self,
        root: InstId,
        limit: usize,
        skipped: impl Fn(Value) -> bool,
        mut again: impl FnMut(InstId),
    ) -> Option<Vec<InstId>> {
        let (mut found, mut next) = (vec![root], 0);
        let mut seen: HashSet<InstId> = HashSet::from([root]);
        while let Some(&inst) = found.get(next) {
            next += 1;
            if matches!(self.function[inst].opcode, Opcode::Freeze | Opcode::Load) {
                continue;
            }
            let operands = self.function.operands(inst);
            if operands.len() > MAX_OPERANDS {
                return None;
            }
            for operand in
                operands.iter().filter(|&&used| !skipped(used)).filter_map(|used| used.as_inst())
            {
                if !seen.insert(operand) {
                    again(operand);
                } else if found.len() < limit {
                    found.push(operand);
                } else {
                    return None;
                }
            }
        }
        Some(found)
    }

    /// Whether a fold that keeps `value`, or freezes its facts, must wait for a walk without hopes.
    #[inline]
    pub(crate) fn puts_off(&mut self, value: Value) -> bool {
        let waits = self.rests_on_hope(value);
        self.state.hopes.put_off |= waits;
        waits
    }
}
