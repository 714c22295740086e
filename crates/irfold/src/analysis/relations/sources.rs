//! The values that another is computed from by arithmetic.

use std::ops::Deref;

use crate::analysis::context::Context;
use crate::ir::{Intrinsic, Op, Opcode, Value};

/// How many of them are listed.
const MAX_SOURCES: usize = 16;

/// A value, and then what it is computed from, nearest first. One that is used twice is listed twice.
pub(crate) struct Sources {
    found: [Value; MAX_SOURCES],
    len: usize,
}

impl Deref for Sources {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        &self.found[..self.len]
    }
}

impl Sources {
    #[inline(always)]
    pub(crate) fn of(cx: &Context<'_>, value: Value) -> Self {
        let (mut found, mut next, mut len) = ([value; MAX_SOURCES], 0, 1);
        while next < len {
            let inst = found[next].as_inst().filter(|&inst| cx.is_arithmetic(inst.into()));
            next += 1;
            let Some(inst) = inst else { continue };
            for &operand in cx.function.operands(inst).iter().take(MAX_SOURCES) {
                if len < MAX_SOURCES && !operand.is_const() {
                    found[len] = operand;
                    len += 1;
                }
            }
        }
        Self { found, len }
    }

    /// Whether the two have a variable in common.
    #[inline]
    pub(crate) fn meets(&self, other: &Self) -> bool {
        self.iter().any(|source| other.iter().any(|each| each == source && !each.is_const()))
    }

    #[inline]
    pub(crate) fn has_repeats(&self) -> bool {
        (2..self.len).any(|at| self[1..at].iter().any(|&earlier| earlier == self[at]))
    }
}

/// Whether `op` is arithmetic other than a cast or a constant offset, which the order prover strips.
#[inline]
pub(crate) fn is_compound(op: Op<'_>) -> bool {
    use Intrinsic::{SMax, SMin, UAddSat, UMax, UMin, USubSat};
    match (op.opcode, op.operands) {
        (Opcode::Add | Opcode::Sub, &[_, b]) if b.is_const() => false,
        (Opcode::Select | Opcode::Intrinsic(UMin | UMax | SMin | SMax | USubSat | UAddSat), _) => {
            true
        }
        (Opcode::Intrinsic(_), _) => crate::analysis::facts::checked_operator(op.opcode).is_some(),
        (opcode, _) => opcode.is_int_binary(),
    }
}
