//! Reductions of integer vectors.

use crate::fold::Folder;
use crate::ir::{ConstId, Contents, Intrinsic, Op, Opcode};

impl Folder<'_> {
    pub(super) fn reduction(
        &mut self,
        intrinsic: Intrinsic,
        op: Op<'_, ConstId>,
    ) -> Option<ConstId> {
        let step = match intrinsic {
            Intrinsic::ReduceAdd => Opcode::Add,
            Intrinsic::ReduceMul => Opcode::Mul,
            Intrinsic::ReduceAnd => Opcode::And,
            Intrinsic::ReduceOr => Opcode::Or,
            Intrinsic::ReduceXor => Opcode::Xor,
            Intrinsic::ReduceSMax => Opcode::Intrinsic(Intrinsic::SMax),
            Intrinsic::ReduceSMin => Opcode::Intrinsic(Intrinsic::SMin),
            Intrinsic::ReduceUMax => Opcode::Intrinsic(Intrinsic::UMax),
            Intrinsic::ReduceUMin => Opcode::Intrinsic(Intrinsic::UMin),
            _ => return None,
        };
        let vector = op.operands[0];
        if self.pool.holds(vector, Contents::SYMBOL) {
            return None;
        }
        if self.pool.holds(vector, Contents::POISON) {
            return Some(self.pool.poison(op.ty));
        }
        if self.pool.holds(vector, Contents::UNDEF) {
            return None;
        }
        let combine = |folder: &mut Self, a, b| folder.fold(Op::new(step, op.ty, &[a, b]));
        // A lane that combines with itself to itself is the result at any length.
        let lane = self.pool.unsplat(vector);
        if lane != vector && combine(self, lane, lane) == Some(lane) {
            return Some(lane);
        }
        let pairs_up = self.pool.types.lanes(self.pool.type_of(vector))?.count % 2 == 0;
        if lane != vector && step == Opcode::Xor && pairs_up {
            return Some(self.pool.zero(op.ty));
        }
        let lanes = self.lanes(vector)?;
        lanes[1..].iter().try_fold(lanes[0], |total, &lane| combine(self, total, lane))
    }
}
