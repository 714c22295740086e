//! The facts about operations that move or combine the lanes of vectors.

use super::{Analysis, IntFacts};
use crate::ir::Op;
use crate::num::Width;

impl Analysis<'_> {
    /// The facts about `extractelement`, `insertelement`, `shufflevector`, a `bitcast` of integers,
    /// or an intrinsic that is not lane by lane, such as a reduction or `vscale`.
    pub(super) fn lane_op_facts(&mut self, _op: Op<'_>, width: Width) -> IntFacts {
        IntFacts::unknown(width)
    }
}
