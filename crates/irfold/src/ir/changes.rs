//! What simplifying a function did to it.

use super::{Function, InstId, Table, Value};

/// What became of one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Kept,
    /// Gone, and each use takes this value.
    Replaced(Value),
    /// Kept for its side effects, but each use takes this value.
    Bypassed(Value),
    /// Gone: only debug records and instructions that are gone too still name it.
    Deleted,
}

/// The fate of each instruction. A replacement is final: it is never itself replaced, though it
/// is [`Fate::Deleted`] if nothing that stays uses it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Changes {
    fates: Table<InstId, Fate>,
    any: bool,
}

impl Changes {
    /// Keeps every instruction of `function`.
    pub(crate) fn reset(&mut self, function: &Function) {
        self.fates.reset(function.len(), Fate::Kept);
        self.any = false;
    }

    #[inline]
    pub(crate) fn set(&mut self, id: InstId, fate: Fate) {
        self.fates[id] = fate;
        self.any |= fate != Fate::Kept;
    }

    /// Whether every instruction is kept.
    pub(crate) fn is_empty(&self) -> bool {
        !self.any
    }

    #[inline]
    pub(crate) fn fate(&self, id: InstId) -> Fate {
        self.fates[id]
    }

    #[inline]
    pub(crate) fn is_gone(&self, id: InstId) -> bool {
        matches!(self.fates[id], Fate::Replaced(_) | Fate::Deleted)
    }

    /// What a use of `value` becomes.
    #[inline]
    pub(crate) fn resolve(&self, value: Value) -> Value {
        match value.as_inst().map(|id| self.fates[id]) {
            Some(Fate::Replaced(new) | Fate::Bypassed(new)) => new,
            _ => value,
        }
    }
}
