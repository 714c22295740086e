//! Float operators, compares and casts.

use std::cmp::Ordering;

use super::Folder;
use crate::ir::{Const, ConstId, Contents, FloatPredicate, Op, Opcode, Signedness, Type, TypeId};
use crate::num::{DenormalKind, DenormalMode, Float, FloatEnv, FloatFormat, Int, Rounding};

impl Folder<'_> {
    /// How the caller treats subnormal operands of `op`.
    fn denormal_mode(&self, op: Op<'_, ConstId>) -> Option<DenormalMode> {
        let format = self.pool.types.float_format(self.pool.type_of(*op.operands.first()?))?;
        Some(self.caller.denormal_mode(format))
    }

    pub(super) fn flushes_denormals(&self, op: Op<'_, ConstId>) -> bool {
        (op.opcode.is_float_binary()
            || matches!(op.opcode, Opcode::FCmp(_) | Opcode::FPExt | Opcode::FPTrunc))
            && self.denormal_mode(op) != Some(DenormalMode::IEEE)
    }

    pub(super) fn with_denormals_flushed(&mut self, op: Op<'_, ConstId>) -> Option<ConstId> {
        if op.operands.iter().any(|&operand| self.pool.holds(operand, Contents::SYMBOL)) {
            return None;
        }
        let env = FloatEnv::DEFAULT.with_denormals(self.denormal_mode(op)?);
        self.lanewise(op, |folder, op| {
            let number = |index: usize| folder.pool.as_float(*op.operands.get(index)?);
            match (op.opcode, number(0), number(1)) {
                (Opcode::FCmp(predicate), Some(a), Some(b)) => {
                    Some(folder.pool.bool(op.ty, env.compare(predicate, a, b)?))
                }
                (_, Some(a), Some(b)) => {
                    Some(folder.pool.float(op.ty, env.binary(op.opcode, a, b)?))
                }
                // Targets differ on whether a conversion flushes its operand.
                (Opcode::FPExt | Opcode::FPTrunc, Some(a), _)
                    if a.is_subnormal() && env.denormals.input != DenormalKind::Ieee =>
                {
                    None
                }
                // Arithmetic that flushes subnormals cannot give every value, but can give a NaN.
                _ => match (folder.reduce(op)?, folder.pool.types.float_format(op.ty)) {
                    (result, Some(format)) if folder.pool.is_undef(result) => {
                        Some(folder.pool.float(op.ty, Float::nan(format)))
                    }
                    (result, _) => Some(result),
                },
            }
        })
    }

    pub(super) fn is_float_right_identity(&self, opcode: Opcode, constant: ConstId) -> bool {
        self.pool.as_float(constant).is_some_and(|value| match opcode {
            Opcode::FAdd => value == -Float::zero(value.format()),
            Opcode::FSub => value == Float::zero(value.format()),
            Opcode::FMul | Opcode::FDiv => value == Float::one(value.format()),
            _ => false,
        })
    }

    pub(super) fn float_binary(
        &mut self,
        opcode: Opcode,
        ty: TypeId,
        a: ConstId,
        b: ConstId,
    ) -> Option<ConstId> {
        let value =
            FloatEnv::DEFAULT.binary(opcode, self.pool.as_float(a)?, self.pool.as_float(b)?)?;
        Some(self.pool.float(ty, value))
    }

    /// Undef may be a NaN, and then so is the result.
    pub(super) fn float_binary_with_undef(
        &mut self,
        opcode: Opcode,
        ty: TypeId,
        a: ConstId,
        b: ConstId,
    ) -> ConstId {
        let negates = opcode == Opcode::FSub && self.is_float_right_identity(Opcode::FAdd, a);
        // The result is undef only if it can be any value, and no remainder is infinite.
        let is_free = negates || a == b && opcode != Opcode::FRem;
        match self.pool.types.float_format(ty) {
            Some(format) if !is_free => self.pool.float(ty, Float::nan(format)),
            _ => self.pool.undef(ty),
        }
    }

    pub(super) fn fneg(&mut self, value: ConstId) -> Option<ConstId> {
        let ty = self.pool.type_of(value);
        match *self.pool.get(value) {
            Const::Undef | Const::Poison => Some(value),
            Const::Float(float) => Some(self.pool.float(ty, -float)),
            Const::Expr(_) => None,
            _ => self.lanewise(Op::new(Opcode::FNeg, ty, &[value]), Self::build),
        }
    }

    pub(super) fn fcmp(
        &mut self,
        predicate: FloatPredicate,
        ty: TypeId,
        a: ConstId,
        b: ConstId,
    ) -> Option<ConstId> {
        let unordered = predicate.holds(None);
        let holds = if matches!(predicate, FloatPredicate::False | FloatPredicate::True) {
            unordered
        } else if self.pool.is_poison(a) || self.pool.is_poison(b) {
            return Some(self.pool.poison(ty));
        } else if self.pool.is_undef(a) || self.pool.is_undef(b) {
            unordered
        } else if self.pool.types.is_vector(ty) {
            return self.lanewise(Op::new(Opcode::FCmp(predicate), ty, &[a, b]), Self::build);
        } else if let (Some(a), Some(b)) = (self.pool.as_float(a), self.pool.as_float(b)) {
            predicate.holds(a.compare(b))
        } else if [a, b].iter().any(|&side| self.pool.as_float(side).is_some_and(Float::is_nan)) {
            unordered
        } else {
            // An expression equals itself unless it is a NaN.
            (a == b && predicate.holds(Some(Ordering::Equal)) == unordered).then_some(unordered)?
        };
        Some(self.pool.bool(ty, holds))
    }

    /// A cast of a scalar to or from a float.
    pub(super) fn float_cast(
        &mut self,
        opcode: Opcode,
        value: ConstId,
        to: TypeId,
    ) -> Option<ConstId> {
        let signed = matches!(opcode, Opcode::FPToSI | Opcode::SIToFP);
        let signedness = if signed { Signedness::Signed } else { Signedness::Unsigned };
        let nearest = Rounding::NearestEven;
        let float = match (opcode, self.pool.get(value), self.pool.types.get(to)) {
            // The order of a `ppc_fp128`'s halves in an integer depends on the byte order.
            (Opcode::BitCast, _, Type::Float(FloatFormat::DoubleDouble)) => return None,
            (Opcode::BitCast, Const::Float(float), _)
                if float.format() == FloatFormat::DoubleDouble =>
            {
                return None;
            }
            (Opcode::BitCast, Const::Int(int), Type::Float(format)) => {
                Float::from_bits(format, int.to_u128()?)
            }
            (Opcode::BitCast, Const::Float(float), Type::Float(format)) => {
                Float::from_bits(format, float.to_bits())
            }
            (Opcode::BitCast, Const::Float(float), Type::Int(width)) => {
                return Some(self.pool.int(to, Int::from_u128(width, float.to_bits())));
            }
            (_, Const::Int(int), Type::Float(format)) => {
                Float::from_int(format, int, signedness, nearest).0
            }
            (_, Const::Float(float), Type::Float(format)) => float.convert(format, nearest).0,
            (_, Const::Float(float), Type::Int(width)) => {
                return Some(match float.checked_to_int(width, signedness, Rounding::TowardZero) {
                    Some(int) => self.pool.int(to, int),
                    None => self.pool.poison(to),
                });
            }
            _ => return None,
        };
        Some(self.pool.float(to, float))
    }
}
