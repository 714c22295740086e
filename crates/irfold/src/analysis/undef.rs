//! Keeps track of the facts that are undef-dependent: they hold only if two uses of an undef see
//! the same value. LLVM's nearest counterpart is `SimplifyQuery::CanUseUndef`.
//!
//! That `x & (x - 1)` is even is such a fact. The old code may choose to make the uses agree, so a
//! constant that follows from it is a refinement. But the new code need not, so no fold may keep
//! such a value on the strength of it. Such a fold must be found again by an analysis that has no such
//! facts: at once by one that knows nothing of control flow, or else in a second sweep.

use hashbrown::HashSet;
use smallvec::SmallVec;

use super::context::Context;
use super::poison;
use crate::ir::{InstId, Op, Opcode, Table, Value};

/// How many of a value's sources may always be searched. A value with too many is taken to be
/// undef-dependent.
const LEAST_SEARCHED: usize = 32;
/// How many are searched for an undef that is used twice, if the budget allows.
const MOST_SEARCHED: usize = 512;
/// A search gives up at an instruction with more operands than this.
const MAX_OPERANDS: usize = 256;

/// What a sweep takes two uses of an undef to see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum UndefUses {
    #[default]
    Agree,
    MayDiffer,
}

#[derive(Debug, Default)]
pub(super) struct UndefDependence {
    uses: UndefUses,
    /// For each instruction, whether its own fact is undef-dependent. Empty until one is.
    dependent: Table<InstId, bool>,
    has_deferred_folds: bool,
    /// How many sources have been searched. Up to the function's length, that beats another sweep.
    /// A search that gives up spends all that is left, since the other sweep is then certain.
    searched: usize,
}

impl UndefDependence {
    pub(super) fn reset(&mut self, uses: UndefUses) {
        self.dependent.clear();
        (self.uses, self.has_deferred_folds, self.searched) = (uses, false, 0);
    }

    pub(super) fn has_dependent_facts(&self) -> bool {
        self.dependent.len() > 0
    }

    pub(super) fn has_deferred_folds(&self) -> bool {
        self.has_deferred_folds
    }
}

/// Whether facts that come of how the first two operands of `op` are related may be used.
pub(super) fn may_correlate(cx: &mut Context<'_>, op: Op<'_>, origin: Option<InstId>) -> bool {
    let (Some(inst), &[a, b, ..]) = (origin, op.operands) else { return true };
    poison::is_never_undef(cx, a) || poison::is_never_undef(cx, b) || depend_on_undef(cx, inst)
}

/// Whether `choice`, if it is a select, may be taken to give `arm` as its condition saw it.
pub(super) fn may_trust_test(cx: &mut Context<'_>, choice: Value, arm: Value) -> bool {
    let select = choice.as_inst().filter(|&inst| cx.function[inst].opcode == Opcode::Select);
    select.is_none_or(|select| poison::is_never_undef(cx, arm) || depend_on_undef(cx, select))
}

/// Marks the fact about `inst` as undef-dependent, if this sweep allows that.
fn depend_on_undef(cx: &mut Context<'_>, inst: InstId) -> bool {
    let allowed = cx.state.undef.uses == UndefUses::Agree;
    if allowed {
        cx.state.undef.dependent.grow(cx.code.function.len(), false);
        cx.state.undef.dependent[inst] = true;
    }
    allowed
}

/// Whether what is known of `value` here holds of `freeze value`, which makes its own choice.
pub(super) fn freeze_keeps_facts(cx: &mut Context<'_>, value: Value) -> bool {
    poison::is_never_poison(cx, value)
        && (!cx.state.place.supposing || poison::is_never_undef(cx, value))
        && !defers(cx, value)
}

/// Whether `value` uses twice something that may be undef, other than through those that are
/// `settled`. Reasoning takes such uses to agree, so `value` may not be kept for what follows.
pub(super) fn may_disagree_with_itself(
    cx: &mut Context<'_>,
    value: Value,
    settled: impl Fn(Value) -> bool,
) -> bool {
    let Some(root) = value.as_inst() else { return false };
    if poison::is_never_undef(cx, value) {
        return false;
    }
    let search = |cx: &Context<'_>, limit| {
        let mut repeated = SmallVec::<[Value; 4]>::new();
        undef_sources(cx, root, limit, &settled, |inst| repeated.push(inst.into()))?;
        Some(repeated)
    };
    let repeated = search(cx, LEAST_SEARCHED)
        .or_else(|| cx.spend(MOST_SEARCHED).then(|| search(cx, MOST_SEARCHED))?);
    // A search that gives up has ruled nothing out.
    repeated
        .is_none_or(|repeated| repeated.into_iter().any(|used| !poison::is_never_undef(cx, used)))
}

/// Whether what is known of `value` may be undef-dependent.
fn is_undef_dependent(cx: &mut Context<'_>, value: Value) -> bool {
    let Some(root) = value.as_inst().filter(|_| cx.state.undef.has_dependent_facts()) else {
        return false;
    };
    let limit = cx.function.len().saturating_sub(cx.state.undef.searched);
    let sources = undef_sources(cx, root, limit.max(LEAST_SEARCHED), |_| false, |_| {});
    cx.state.undef.searched += sources.as_ref().map_or(limit, Vec::len);
    sources.is_none_or(|sources| sources.iter().any(|&inst| cx.state.undef.dependent[inst]))
}

/// `root` and all whose undef it can see, unless they are more than `limit`. The search stops at
/// any that is `skipped`. Each that is reached a second time is passed to `again`.
fn undef_sources(
    cx: &Context<'_>,
    root: InstId,
    limit: usize,
    skipped: impl Fn(Value) -> bool,
    mut again: impl FnMut(InstId),
) -> Option<Vec<InstId>> {
    let (mut found, mut next) = (vec![root], 0);
    let mut seen: HashSet<InstId> = HashSet::from([root]);
    while let Some(&inst) = found.get(next) {
        next += 1;
        if matches!(cx.function[inst].opcode, Opcode::Freeze | Opcode::Load) {
            continue;
        }
        let operands = cx.function.operands(inst);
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

/// Whether a fold that keeps `value`, or freezes its facts, must wait for a sweep in which none is
/// undef-dependent.
pub(super) fn defers(cx: &mut Context<'_>, value: Value) -> bool {
    let waits = is_undef_dependent(cx, value);
    cx.state.undef.has_deferred_folds |= waits;
    waits
}
