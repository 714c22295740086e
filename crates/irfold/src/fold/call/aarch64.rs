//! AArch64's intrinsics.

use super::is_named;
use crate::fold::Folder;
use crate::ir::{ConstId, Op};

impl Folder<'_> {
    pub(super) fn aarch64_intrinsic(&mut self, name: &str, op: Op<'_, ConstId>) -> Option<ConstId> {
        let &[predicate] = op.operands else { return None };
        let empty = is_named(name, "sve.convert.from.svbool") && self.pool.is_zero(predicate);
        empty.then(|| self.pool.zero(op.ty))
    }
}
