//! Whether a value can be undef or poison.

use super::Analysis;
use crate::ir::{Contents, Value};

impl Analysis<'_> {
    /// Whether no bit of `value` is undef here. It may be poison.
    pub(crate) fn is_never_undef(&mut self, value: Value) -> bool {
        value.as_const().is_some_and(|constant| !self.pool().holds(constant, Contents::UNDEF))
    }

    /// Whether no lane of `value` is poison here. It may be undef.
    pub(crate) fn is_never_poison(&mut self, value: Value) -> bool {
        value
            .as_const()
            .is_some_and(|constant| !self.pool().holds(constant, Contents::POISON | Contents::EXPR))
    }

    /// Whether `consequence` is poison in each lane where `cause` is.
    pub(crate) fn poison_implies_poison(&mut self, cause: Value, consequence: Value) -> bool {
        cause == consequence || self.is_never_poison(cause)
    }
}
