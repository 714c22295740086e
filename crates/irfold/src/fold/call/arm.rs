//! Arm's intrinsics.

use crate::fold::Folder;
use crate::ir::{ConstId, Op};

impl Folder<'_> {
    pub(super) fn arm_intrinsic(&mut self, name: &str, op: Op<'_, ConstId>) -> Option<ConstId> {
        match (name, op.operands) {
            ("mve.vctp8" | "mve.vctp16" | "mve.vctp32" | "mve.vctp64", &[count]) => {
                // `vctp64` once had four lanes, two to an element.
                if name == "mve.vctp64" && self.lane_count(op.ty) != Some(2) {
                    return None;
                }
                self.leading_lanes(op.ty, self.pool.as_int(count)?.to_u64()?)
            }
            _ => None,
        }
    }
}
