//! Folds on calls that need the call itself, and not only its arguments.

use super::query::constants;
use super::{Query, reason};
use crate::ir::{Const, InstId, Op, Value};

impl Query<'_> {
    /// Simplifies `call` to an ordinary function, were its arguments those of `op`.
    pub(super) fn simplify_call(&mut self, call: InstId, op: Op<'_>) -> Option<Value> {
        let callee = *self.function.uses(call).last()?;
        let undefined = match self.pool().get(callee.as_const()?) {
            Const::Null => !self.null_is_valid(callee),
            other => matches!(other, Const::Undef | Const::Poison),
        };
        if undefined {
            let poison = self.pool_mut().poison(op.ty);
            return self.because(&reason::UNDEFINED_CALLEE, poison);
        }
        let site = self.call_site(call)?;
        if let Some(answer) = self.simplify_sve_reduction(site.callee, op) {
            return Some(answer);
        }
        let arguments = constants(op.operands)?;
        let result = self.folder.call(site, op.on(&arguments))?;
        self.because(&reason::CONSTANT, result)
    }
}
