//! Keeps the work on a function linear in its size, where LLVM has a limit on depth.
//!
//! A search may always take a few steps, and pays for any more from the function's budget. Once
//! that is spent, answers are less precise, and never wrong.

use super::context::Context;

/// The steps that a function may take per instruction, and however small it is.
const STEPS_PER_INST: usize = 16;
const BASE_STEPS: usize = 20_000;
/// How often a transfer function may start a search within a search.
const MAX_NESTING: u32 = 4;

#[derive(Debug, Default)]
pub(super) struct Budget {
    left: usize,
    /// How many instructions have been given their share.
    len: usize,
    nesting: u32,
}

impl Budget {
    pub(super) fn refill(&mut self, len: usize) {
        (self.left, self.len) = (BASE_STEPS + STEPS_PER_INST * len, len);
    }

    pub(super) fn grow(&mut self, len: usize) {
        self.left += STEPS_PER_INST * len.saturating_sub(self.len);
        self.len = self.len.max(len);
    }
}

impl Context<'_> {
    /// Takes `steps` from the budget, if it has them.
    #[inline]
    pub(super) fn spend(&mut self, steps: usize) -> bool {
        let left = &mut self.state.budget.left;
        left.checked_sub(steps).map(|rest| *left = rest).is_some()
    }

    /// Whether half of the budget is left. A costly search starts only then, so that it cannot starve
    /// the cheap ones.
    pub(super) fn has_steps_to_spare(&self) -> bool {
        2 * self.state.budget.left >= BASE_STEPS + STEPS_PER_INST * self.state.budget.len
    }

    /// Runs `body` unless transfer functions are already nested deeply.
    #[inline]
    pub(super) fn nested<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.state.budget.nesting >= MAX_NESTING {
            return None;
        }
        self.state.budget.nesting += 1;
        let result = body(self);
        self.state.budget.nesting -= 1;
        Some(result)
    }

    /// Runs `body`, which looks at constants alone, as if nothing had called it.
    pub(super) fn unnested<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::take(&mut self.state.budget.nesting);
        let result = body(self);
        self.state.budget.nesting = outer;
        result
    }
}
