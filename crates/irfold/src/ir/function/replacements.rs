//! Replacements that a pass has decided on, and that the editor then makes all at once.

use super::Function;
use crate::ir::{InstId, PerValue, Value};

/// For each instruction, the value that is to stand for it. That may be replaced in turn.
#[derive(Debug, Default)]
pub(crate) struct Replacements {
    values: PerValue<Option<Value>>,
    count: usize,
}

impl Replacements {
    /// Replaces nothing in `function`.
    pub(crate) fn reset(&mut self, function: &Function) {
        self.values.reset(function, None, None);
        self.count = 0;
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// `new` must not lead back to `old`, which may have been added since the last reset.
    #[inline]
    pub(crate) fn insert(&mut self, old: InstId, new: Value) {
        self.values.cover(old, None);
        self.values[old] = Some(new);
        self.count += 1;
    }

    #[inline]
    pub(crate) fn contains(&self, value: impl Into<Value>) -> bool {
        self.values[value].is_some()
    }

    /// The value that stands for `value` now.
    #[inline]
    pub(crate) fn resolve(&mut self, value: Value) -> Value {
        match self.values[value] {
            None => value,
            Some(next) if !self.contains(next) => next,
            Some(_) => self.shorten(value),
        }
    }

    /// Points each link of the chain that starts at `value` to its end, and gives that.
    fn shorten(&mut self, mut value: Value) -> Value {
        let mut end = value;
        while let Some(next) = self.values[end] {
            end = next;
        }
        while let Some(next) = &mut self.values[value] {
            value = std::mem::replace(next, end);
        }
        end
    }
}
