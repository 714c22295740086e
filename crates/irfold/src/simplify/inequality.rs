//! Folds that rest on an inequality which takes some searching to prove. They come last, and only for
//! the function's own instructions.

use super::{Query, reason};
use crate::ir::IntPredicate::{self, Sge, Sle, Uge, Ule, Ult};
use crate::ir::{Intrinsic, Op, Opcode, Value};

/// How the result of a minimum or a maximum compares with the other operand.
#[inline]
fn winning_order(opcode: Opcode) -> Option<IntPredicate> {
    match opcode {
        Opcode::Intrinsic(Intrinsic::UMin) => Some(Ule),
        Opcode::Intrinsic(Intrinsic::UMax) => Some(Uge),
        Opcode::Intrinsic(Intrinsic::SMin) => Some(Sle),
        Opcode::Intrinsic(Intrinsic::SMax) => Some(Sge),
        _ => None,
    }
}

impl Query<'_> {
    #[inline(always)]
    pub(super) fn simplify_by_inequality(&mut self, op: Op<'_>) -> Option<Value> {
        let wins = match op.opcode {
            Opcode::ICmp(_) | Opcode::ExtractValue => {
                let holds = self.proved_truth(op)?;
                let answer = self.pool_mut().bool(op.ty, holds);
                return self.because(&reason::INEQUALITY, answer);
            }
            Opcode::URem => Ult,
            opcode => winning_order(opcode)?,
        };
        let &[a, b] = op.operands else { return None };
        let orders = &[(a, b), (b, a)][..if op.opcode == Opcode::URem { 1 } else { 2 }];
        let &(winner, _) = orders.iter().find(|&&(winner, loser)| {
            self.analysis.prove(wins, winner, loser) == Some(true)
                && self.analysis.is_never_undef(winner)
        })?;
        self.because(&reason::INEQUALITY, winner)
    }

    /// Whether `bounded` is a minimum or a maximum of `limit` and another value, and is `limit` here.
    pub(super) fn is_proved_bound(&mut self, bounded: Value, limit: Value) -> bool {
        let Some(op @ Op { operands: &[a, b], .. }) = self.def(bounded) else { return false };
        winning_order(op.opcode).is_some_and(|wins| {
            op.operands.contains(&limit)
                && self.analysis.prove(wins, limit, if a == limit { b } else { a }) == Some(true)
                && self.analysis.is_never_undef(bounded)
        })
    }

    /// The value of `op` unless it is poison, if it is a comparison or a flag of overflow.
    #[inline]
    pub(super) fn proved_truth(&mut self, op: Op<'_>) -> Option<bool> {
        match (op.opcode, op.operands) {
            (Opcode::ICmp(predicate), &[a, b]) => self.analysis.prove(predicate, a, b),
            (Opcode::ExtractValue, &[call, field]) if !self.is_zero(field) => {
                let call = self.def(call)?;
                self.analysis.prove_overflow(call)
            }
            _ => None,
        }
    }
}
