//! What each operation computes, on plain numbers and independently of `Int`.

use irfold_ops::{Flags, Intrinsic, Opcode};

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
    let intrinsics = [SMax, SMin, UMax, UMin, SCmp, UCmp, FShl, FShr].into_iter().chain(saturating);
    operators.into_iter().chain(intrinsics.map(Opcode::Intrinsic)).flat_map(variants).collect()
}

pub(super) fn unary_operations() -> Vec<Operation> {
    use Intrinsic::*;
    let intrinsics = [Abs, BitReverse, CtPop, Ctlz, Cttz].map(Opcode::Intrinsic);
    let casts = [Opcode::Trunc, Opcode::ZExt, Opcode::SExt];
    casts.into_iter().chain(intrinsics).flat_map(variants).collect()
}

pub(super) fn mask(bits: u32) -> u64 {
    u64::MAX >> (64 - bits)
}

pub(super) fn signed(bits: u32, value: u64) -> i128 {
    i128::from((value << (64 - bits)) as i64 >> (64 - bits))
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
        use Intrinsic::*;
        let out = self.result_bits(bits)?;
        let (ua, ub, sa, sb) = (i128::from(a), i128::from(b), signed(bits, a), signed(bits, b));
        let (umax, smax) = (i128::from(mask(out)), i128::from(mask(out) >> 1));
        let unless = |flag, broken: bool| (!(self.flags.contains(flag) && broken)).then_some(());
        let wrapping = |unsigned: i128, signed: i128| {
            unless(Flags::NUW, !(0..=umax).contains(&unsigned))?;
            unless(Flags::NSW, !(!smax..=smax).contains(&signed)).map(|()| unsigned)
        };
        let power = || (b < bits.into()).then(|| 1i128 << b);
        let divide =
            |a: i128, b: i128| unless(Flags::EXACT, a.checked_rem(b)? != 0).map(|()| a / b);
        let no_overflow = || (sa != !smax || sb != -1).then_some(());
        let tolerates = |special: bool| (self.immediate != Some(1) || !special).then_some(());
        let (pair, turn) =
            (u128::from(a) << bits | u128::from(b), self.immediate.unwrap_or(0) as u32 % bits);
        let result = match self.opcode {
            Opcode::Add => wrapping(ua + ub, sa + sb)?,
            Opcode::Sub => wrapping(ua - ub, sa - sb)?,
            Opcode::Mul => wrapping(ua.wrapping_mul(ub), sa * sb)?,
            Opcode::Shl => wrapping(ua * power()?, sa * power()?)?,
            Opcode::UDiv => divide(ua, ub)?,
            Opcode::SDiv => no_overflow().and(divide(sa, sb))?,
            Opcode::URem => ua.checked_rem(ub)?,
            Opcode::SRem => no_overflow().and(sa.checked_rem(sb))?,
            Opcode::LShr => divide(ua, power()?)?,
            Opcode::AShr => divide(ua, power()?).map(|_| sa >> b)?,
            Opcode::And => ua & ub,
            Opcode::Or => unless(Flags::DISJOINT, a & b != 0).map(|()| ua | ub)?,
            Opcode::Xor => ua ^ ub,
            Opcode::Trunc => wrapping(ua, sa)?,
            Opcode::ZExt => unless(Flags::NNEG, sa < 0).map(|()| ua)?,
            Opcode::SExt => sa,
            Opcode::Intrinsic(intrinsic) => match intrinsic {
                SMax => sa.max(sb),
                SMin => sa.min(sb),
                UMax => ua.max(ub),
                UMin => ua.min(ub),
                SCmp => (sa - sb).signum(),
                UCmp => (ua - ub).signum(),
                FShl => (pair << turn >> bits) as i128,
                FShr => (pair >> turn) as i128,
                SAddSat => (sa + sb).clamp(!smax, smax),
                UAddSat => (ua + ub).min(umax),
                SSubSat => (sa - sb).clamp(!smax, smax),
                USubSat => (ua - ub).max(0),
                SShlSat => (sa * power()?).clamp(!smax, smax),
                UShlSat => (ua * power()?).min(umax),
                Abs => tolerates(sa == !smax).map(|()| sa.abs())?,
                BitReverse => (a.reverse_bits() >> (64 - bits)).into(),
                CtPop => a.count_ones().into(),
                Ctlz => tolerates(a == 0).map(|()| a.leading_zeros() - (64 - bits))?.into(),
                Cttz => tolerates(a == 0).map(|()| a.trailing_zeros().min(bits))?.into(),
                _ => unreachable!("{self:?} has no model"),
            },
            _ => unreachable!("{self:?} has no model"),
        };
        Some(result as u64 & mask(out))
    }
}
