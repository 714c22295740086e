//! Folds on pointers.

use super::Query;
use crate::ir::{InstId, Op, Value};

impl Query<'_> {
    /// Simplifies an operation whose result or first operand is a pointer.
    /// `origin` is the instruction, unless the operation is made up.
    pub(super) fn simplify_pointer(
        &mut self,
        _op: Op<'_>,
        _origin: Option<InstId>,
    ) -> Option<Value> {
        None
    }
}
