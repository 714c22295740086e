//! The runtime of the matcher that is generated from the rules.

use super::{Query, Reason};
use crate::ir::{Op, Value};

/// Every rule.
pub(super) fn catalogue() -> impl Iterator<Item = &'static Reason> {
    std::iter::empty()
}

impl Query<'_> {
    /// The result of the first rule that matches `op` and that the query's mode allows.
    pub(super) fn match_rules(&mut self, _op: Op<'_>) -> Option<Value> {
        None
    }
}
