//! Folds on AArch64's intrinsics whose arguments are not all constants.

use super::{Query, reason};
use crate::ir::{GlobalId, Op, Opcode, Special, Value};
use crate::num::Int;

impl Query<'_> {
    /// Simplifies a call to `callee`, if that reduces the active lanes of an SVE integer vector.
    pub(super) fn simplify_sve_reduction(&mut self, callee: GlobalId, op: Op<'_>) -> Option<Value> {
        use Special::*;
        let kind = self.pool().global(callee).special?.kind;
        let (&[active, vector], width) = (op.operands, self.types().int_width(op.ty)?) else {
            return None;
        };
        let neutral = match kind {
            SveReduceXor | SveReduceOr | SveReduceAdd | SveReduceUMax => Int::zero(width),
            SveReduceAnd | SveReduceUMin => Int::all_ones(width),
            SveReduceSMax => Int::signed_min(width),
            SveReduceSMin => Int::signed_max(width),
            _ => return None,
        };
        let (is_sum, is_xor) = (kind == SveReduceAdd, kind == SveReduceXor);
        let all_neutral = self.as_int(vector).is_some_and(|lane| lane.sext(width) == neutral);
        let answer = if self.is_zero(active) || all_neutral {
            self.pool_mut().int(op.ty, neutral).into()
        } else {
            let lane = self.splatted_scalar(vector).filter(|&lane| self.type_of(lane) == op.ty)?;
            if is_sum || !self.as_int(active)?.is_one() {
                return None;
            }
            // An SVE vector has an even number of lanes.
            if is_xor { self.pool_mut().zero(op.ty).into() } else { lane }
        };
        self.because(&reason::SVE_REDUCTION, answer)
    }

    fn splatted_scalar(&self, vector: Value) -> Option<Value> {
        match self.def(vector) {
            Some(op) if op.opcode == Opcode::ShuffleVector => {
                Some(self.splatted_insert(op)?.operands[1])
            }
            Some(_) => None,
            None => Some(self.pool().unsplat(vector.as_const()?).into()),
        }
    }
}
