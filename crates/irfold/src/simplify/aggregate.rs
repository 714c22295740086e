//! Folds on structs and arrays.

use super::Query;
use crate::ir::{InstId, Op, Value};

impl Query<'_> {
    /// Simplifies an `extractvalue` or an `insertvalue`.
    /// `origin` is the instruction, unless the operation is made up.
    pub(super) fn simplify_aggregate(
        &mut self,
        _op: Op<'_>,
        _origin: Option<InstId>,
    ) -> Option<Value> {
        None
    }
}
