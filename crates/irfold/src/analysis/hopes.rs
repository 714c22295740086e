//! Keeps track of facts that hold only if two uses of an undef see the same value.
//!
//! `x & (x - 1)` is even on that hope. The old code may choose to fulfil it, so a constant that
//! follows from it is a refinement. But the new code need not, so no fold may keep such a value on
//! the strength of it. Those folds wait for a sweep that hopes for nothing.

use smallvec::SmallVec;

use super::{Analysis, State};
use crate::ir::{InstId, Op, Opcode, Value};

/// A value that is computed from more instructions than this is taken to rest on a hope.
const MAX_SEARCHED: usize = 32;

#[derive(Debug, Default)]
pub(super) struct Hopes {
    /// Whether some instruction is marked as hopeful.
    any: bool,
    forbidden: bool,
    /// Whether a fold was held back.
    put_off: bool,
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
        if self.is_never_undef(a) || self.is_never_undef(b) {
            return true;
        }
        let allowed = !self.state.hopes.forbidden;
        self.state.marks[inst].hopeful |= allowed;
        self.state.hopes.any |= allowed;
        allowed
    }

    /// Whether what is known of `value` may rest on a hope.
    pub(super) fn rests_on_hope(&self, value: Value) -> bool {
        let Some(root) = value.as_inst().filter(|_| self.state.hopes.any) else { return false };
        let (mut found, mut next) = (SmallVec::<[InstId; MAX_SEARCHED]>::from_elem(root, 1), 0);
        while let Some(&inst) = found.get(next) {
            next += 1;
            if self.state.marks[inst].hopeful {
                return true;
            }
            if matches!(self.function[inst].opcode, Opcode::Freeze | Opcode::Load) {
                continue;
            }
            for operand in self.function.operands(inst).iter().filter_map(|used| used.as_inst()) {
                if found.len() == MAX_SEARCHED {
                    return true;
                }
                if !found.contains(&operand) {
                    found.push(operand);
                }
            }
        }
        false
    }

    /// Whether a fold to `replacement` must wait for a walk without hopes.
    #[inline]
    pub(crate) fn puts_off(&mut self, replacement: Value) -> bool {
        let waits = self.rests_on_hope(replacement);
        self.state.hopes.put_off |= waits;
        waits
    }
}
