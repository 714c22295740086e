//! The operations that have transfer functions. The reference interpreter says what each computes.

use irfold_ops::{Flags, Intrinsic, Opcode};
use irfold_reference::{Lane, int};

/// An operation on one or two operands of one width.
#[derive(Clone, Copy, Debug)]
pub(super) struct Operation {
    pub(super) opcode: Opcode,
    pub(super) flags: Flags,
    /// The constant last argument of an intrinsic: a flag, or a shift amount.
    pub(super) immediate: Option<u64>,
}

/// The operation with each combination of the flags that it allows.
fn variants(opcode: Opcode) -> Vec<Operation> {
    use Intrinsic::*;
    let both = Flags::NUW | Flags::NSW;
    let all =
        [Flags::NONE, Flags::NUW, Flags::NSW, both, Flags::EXACT, Flags::DISJOINT, Flags::NNEG];
    let immediates: &[_] = match opcode {
        Opcode::Intrinsic(Abs | Ctlz | Cttz | FShl | FShr) => &[Some(0), Some(1)],
        _ => &[None],
    };
    let allowed = all.into_iter().filter(|&flags| opcode.allowed_flags().contains(flags));
    allowed
        .flat_map(|flags| {
            immediates.iter().map(move |&immediate| Operation { opcode, flags, immediate })
        })
        .collect()
}

pub(super) fn binary_operations() -> Vec<Operation> {
    use Intrinsic::*;
    use Opcode::{AShr, Add, And, LShr, Mul, Or, SDiv, SRem, Shl, Sub, UDiv, URem, Xor};
    let operators = [Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor];
    let saturating = [SAddSat, UAddSat, SSubSat, USubSat, SShlSat, UShlSat];
    let intrinsics = [SMax, SMin, UMax, UMin, SCmp, UCmp, FShl, FShr, ClMul, PDep, PExt];
    let intrinsics = intrinsics.into_iter().chain(saturating);
    operators.into_iter().chain(intrinsics.map(Opcode::Intrinsic)).flat_map(variants).collect()
}

pub(super) fn unary_operations() -> Vec<Operation> {
    use Intrinsic::*;
    let intrinsics = [Abs, BitReverse, CtPop, Ctlz, Cttz].map(Opcode::Intrinsic);
    let casts = [Opcode::Trunc, Opcode::ZExt, Opcode::SExt];
    casts.into_iter().chain(intrinsics).flat_map(variants).collect()
}

impl Operation {
    /// The width of the result, if the operation exists on operands of `bits` bits.
    pub(super) fn result_bits(self, bits: u32) -> Option<u32> {
        match self.opcode {
            Opcode::Trunc => (bits > 1).then_some(bits.div_ceil(2)),
            Opcode::ZExt | Opcode::SExt => (bits < 63).then_some(bits + 2),
            Opcode::Intrinsic(Intrinsic::SCmp | Intrinsic::UCmp) => Some(2),
            _ => Some(bits),
        }
    }

    /// `None` for poison or undefined behaviour. A unary operation ignores `b`.
    pub(super) fn evaluate(self, bits: u32, a: u64, b: u64) -> Option<u64> {
        let [a, b, c] = match (self.opcode, self.immediate) {
            (Opcode::Intrinsic(Intrinsic::FShl | Intrinsic::FShr), Some(amount)) => [a, b, amount],
            (_, flag) => [a, flag.unwrap_or(b), 0],
        }
        .map(Lane::One);
        match int::evaluate(self.opcode, self.flags, (bits, self.result_bits(bits)?), [&a, &b, &c])
        {
            Ok(Lane::One(result)) => Some(result),
            Ok(Lane::Poison) | Err(_) => None,
            Ok(_) => unreachable!("{self:?} has no model"),
        }
    }
}
