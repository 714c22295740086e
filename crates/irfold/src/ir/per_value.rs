//! A table by instruction that any operand can index.

use std::ops::{Index, IndexMut};

use super::{Function, Id, InstId, Value};

/// An entry for each instruction, and a spare one that all constants share. Whether an operand is a
/// constant is hard to predict, so the passes over every operand do without that branch.
#[derive(Debug)]
pub(crate) struct PerValue<T>(Vec<T>);

impl<T: Clone + Default> Default for PerValue<T> {
    fn default() -> Self {
        Self::uniform(T::default())
    }
}

impl<T: Clone> PerValue<T> {
    /// A table that gives `all` for every value.
    pub(crate) fn uniform(all: T) -> Self {
        Self(vec![all])
    }

    /// Gives `fill` to each instruction of `function`, and `spare` to the constants.
    pub(crate) fn reset(&mut self, function: &Function, fill: T, spare: T) {
        self.0.clear();
        self.0.resize(function.len(), fill);
        self.0.push(spare);
    }

    /// Gives `fill` to `inst` and to those before it that have no entry yet.
    #[inline]
    pub(crate) fn cover(&mut self, inst: InstId, fill: T) {
        let spare = self.0.len() - 1;
        if inst.index() >= spare {
            self.0.resize(inst.index() + 2, fill);
            self.0.swap(spare, inst.index() + 1);
        }
    }

    /// Gives `all` to every value.
    pub(crate) fn fill(&mut self, all: T) {
        self.0.clear();
        self.0.push(all);
    }
}

impl<T, V: Into<Value>> Index<V> for PerValue<T> {
    type Output = T;

    #[inline]
    fn index(&self, value: V) -> &T {
        &self.0[value.into().position().min(self.0.len() - 1)]
    }
}

impl<T, V: Into<Value>> IndexMut<V> for PerValue<T> {
    #[inline]
    fn index_mut(&mut self, value: V) -> &mut T {
        let spare = self.0.len() - 1;
        &mut self.0[value.into().position().min(spare)]
    }
}
