//! Reads the environment that an operation on floats runs in.

use super::Code;
use crate::analysis::domain::FloatOps;
use crate::ir::{FunctionFlags, Intrinsic, Op, Opcode, TypeId, Value};
use crate::num::{Exceptions, FloatEnv, Rounding};

/// No rounding mode or exception behaviour has a longer name.
const MAX_MODE_BYTES: usize = 32;

/// The plain operation that a constrained intrinsic performs.
pub(crate) fn unconstrained(opcode: Opcode) -> Option<Opcode> {
    use Intrinsic::*;
    let Opcode::Intrinsic(intrinsic) = opcode else { return None };
    Some(Opcode::Intrinsic(match intrinsic {
        ConstrainedFAdd => return Some(Opcode::FAdd),
        ConstrainedFSub => return Some(Opcode::FSub),
        ConstrainedFMul => return Some(Opcode::FMul),
        ConstrainedFDiv => return Some(Opcode::FDiv),
        ConstrainedFRem => return Some(Opcode::FRem),
        ConstrainedSIToFP => return Some(Opcode::SIToFP),
        ConstrainedUIToFP => return Some(Opcode::UIToFP),
        ConstrainedFma => Fma,
        ConstrainedFMulAdd => FMulAdd,
        ConstrainedSqrt => Sqrt,
        ConstrainedRint => Rint,
        ConstrainedNearbyInt => NearbyInt,
        ConstrainedFloor => Floor,
        ConstrainedCeil => Ceil,
        ConstrainedTrunc => Trunc,
        ConstrainedRound => Round,
        ConstrainedRoundEven => RoundEven,
        ConstrainedLdexp => Ldexp,
        _ => return None,
    }))
}

impl Code<'_> {
    /// The transfer functions for a float of type `ty`, in the function's environment.
    pub(crate) fn float_ops(&self, ty: TypeId) -> Option<FloatOps> {
        let format = self.types().float_format(ty)?;
        let mut env = FloatEnv::DEFAULT.with_denormals(self.folder.caller.denormal_mode(format));
        if self.folder.caller.flags.contains(FunctionFlags::STRICTFP) {
            env.rounding = None;
        }
        Some(FloatOps { format, env })
    }

    /// The operands of `op` that are not metadata, and `env` as the others change it.
    pub(crate) fn split_environment<'o>(
        &self,
        op: Op<'o>,
        mut env: FloatEnv,
    ) -> (&'o [Value], FloatEnv) {
        let is_metadata = |&operand: &Value| self.type_of(operand) == TypeId::METADATA;
        let count = op.operands.iter().position(is_metadata).unwrap_or(op.operands.len());
        let (operands, metadata) = op.operands.split_at(count);
        let text = |operand: Option<&Value>| {
            let word = self.pool().as_string(operand?.as_const()?)?;
            (word.len() <= MAX_MODE_BYTES).then(|| str::from_utf8(word).ok())?
        };
        env.rounding = text(metadata.first()).and_then(Rounding::parse);
        env.exceptions =
            text(metadata.last()).and_then(Exceptions::parse).unwrap_or(Exceptions::Strict);
        (operands, env)
    }
}
