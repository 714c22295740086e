//! The intrinsics on scalar integers.

use std::cmp::Ordering;

use crate::fold::Folder;
use crate::ir::Signedness::{Signed, Unsigned};
use crate::ir::{ConstId, Intrinsic, Op, Signedness, TypeId};
use crate::num::{Int, Width};

/// `clmul`, `pdep` and `pext` take time quadratic in the width, so wider ones are not folded.
const WIDEST_BIT_BY_BIT: Width = Width::of(256);

fn signedness(intrinsic: Intrinsic) -> Signedness {
    if intrinsic.name().starts_with('s') { Signed } else { Unsigned }
}

/// The wrapped result of an intrinsic that reports overflow, and whether it did.
fn with_overflow(intrinsic: Intrinsic, a: &Int, b: &Int) -> Option<(Int, bool)> {
    use Intrinsic::*;
    Some(match intrinsic {
        SAddWithOverflow | UAddWithOverflow => a.overflowing_add(b, signedness(intrinsic)),
        SSubWithOverflow | USubWithOverflow => a.overflowing_sub(b, signedness(intrinsic)),
        SMulWithOverflow | UMulWithOverflow => a.overflowing_mul(b, signedness(intrinsic)),
        _ => return None,
    })
}

/// Whether these arguments make the result poison.
fn is_poison(intrinsic: Intrinsic, arguments: &[Int]) -> bool {
    use Intrinsic::*;
    match (intrinsic, arguments) {
        (Abs, [a, strict]) => strict.is_one() && a.is_signed_min(),
        (Ctlz | Cttz, [a, strict]) => strict.is_one() && a.is_zero(),
        (SShlSat | UShlSat, [_, amount]) => amount.limited(u32::MAX) >= amount.width().bits(),
        _ => false,
    }
}

fn compute(intrinsic: Intrinsic, width: Width, arguments: &[Int]) -> Option<Int> {
    use Intrinsic::*;
    let count = |bits: u32| Int::from_u64(width, bits.into());
    let sign = signedness(intrinsic);
    Some(match (intrinsic, arguments) {
        (Abs, [a, _]) => a.abs(),
        (BitReverse, [a]) => a.reverse_bits(),
        (BSwap, [a]) => a.swap_bytes(),
        (CtPop, [a]) => count(a.count_ones()),
        (Ctlz, [a, ..]) => count(a.leading_zeros()),
        (Cttz, [a, ..]) => count(a.trailing_zeros()),
        (ClMul | PDep | PExt, _) if width > WIDEST_BIT_BY_BIT => return None,
        (ClMul, [a, b]) => a.carryless_mul(b),
        (PDep, [a, mask]) => a.deposit(mask),
        (PExt, [a, mask]) => a.extract(mask),
        (SMax | UMax, [a, b]) => a.max(b, sign),
        (SMin | UMin, [a, b]) => a.min(b, sign),
        (SCmp | UCmp, [a, b]) => Int::from_i64(width, a.compare(b, sign) as i64),
        (SAddSat | UAddSat, [a, b]) => a.saturating_add(b, sign),
        (SSubSat | USubSat, [a, b]) => a.saturating_sub(b, sign),
        (SShlSat | UShlSat, [a, b]) => a.saturating_shl(b.limited(u32::MAX), sign),
        (FShl | FShr, [high, low, amount]) => {
            let left = left_shift(intrinsic, amount);
            high.shl(left) | low.lshr(width.bits() - left)
        }
        (SMulFix | UMulFix | SMulFixSat | UMulFixSat, [a, b, scale]) => {
            let double = Width::new(2 * width.bits())?;
            let (product, scale) =
                (a.resize(double, sign) * b.resize(double, sign), scale.limited(u32::MAX));
            let scaled = if sign == Signed { product.ashr(scale) } else { product.lshr(scale) };
            let limit = match scaled.compare(&scaled.trunc(width).resize(double, sign), sign) {
                Ordering::Less if matches!(intrinsic, SMulFixSat) => Int::min_value(width, sign),
                Ordering::Greater if matches!(intrinsic, SMulFixSat | UMulFixSat) => {
                    Int::max_value(width, sign)
                }
                _ => scaled,
            };
            limit.trunc(width)
        }
        _ => return None,
    })
}

/// How far a funnel shift moves its first argument to the left: at most the whole width.
fn left_shift(intrinsic: Intrinsic, amount: &Int) -> u32 {
    let bits = amount.width().bits();
    let modulus = Int::from_u64(amount.width(), bits.into());
    let amount = amount.checked_rem(&modulus, Unsigned).map_or(0, |amount| amount.limited(bits));
    if intrinsic == Intrinsic::FShl { amount } else { bits - amount }
}

impl Folder<'_> {
    pub(super) fn integer_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        op: Op<'_, ConstId>,
    ) -> Option<ConstId> {
        let &first = op.operands.first()?;
        let width = self.pool.types.int_width(self.pool.type_of(first))?;
        if op.operands.iter().any(|&operand| self.pool.is_undef(operand)) {
            return self.integer_intrinsic_with_undef(intrinsic, op, width);
        }
        let arguments = op.operands.iter().map(|&operand| self.pool.as_int(operand).cloned());
        let arguments = arguments.collect::<Option<Vec<_>>>()?;
        if is_poison(intrinsic, &arguments) {
            return Some(self.pool.poison(op.ty));
        }
        if let [a, b] = &arguments[..]
            && let Some((value, overflowed)) = with_overflow(intrinsic, a, b)
        {
            return Some(self.with_flag(op.ty, value, overflowed));
        }
        let value = compute(intrinsic, self.pool.types.int_width(op.ty)?, &arguments)?;
        Some(self.pool.int(op.ty, value))
    }

    fn with_flag(&mut self, ty: TypeId, value: Int, flag: bool) -> ConstId {
        let members = [self.pool.scalar_int(value), self.pool.bool(TypeId::BOOL, flag)];
        self.pool.aggregate(ty, &members)
    }

    /// The result is undef if it can be any value. If not, undef takes a value that decides it.
    fn integer_intrinsic_with_undef(
        &mut self,
        intrinsic: Intrinsic,
        op: Op<'_, ConstId>,
        width: Width,
    ) -> Option<ConstId> {
        use Intrinsic::*;
        let (a, b) = (op.operands[0], op.operands.get(1).copied().unwrap_or(op.operands[0]));
        let both = self.pool.is_undef(a) && self.pool.is_undef(b);
        Some(match intrinsic {
            BitReverse | BSwap => a,
            Abs | Ctlz | Cttz if self.pool.as_int(b).is_some_and(Int::is_one) => {
                self.pool.poison(op.ty)
            }
            SMax | UMax | SMin | UMin | SAddSat | UAddSat | SSubSat | USubSat
                if both && !self.deferred.llvm_version(self.pool).picks_number_for_two_undefs() =>
            {
                a
            }
            SMax | UMax => self.pool.int(op.ty, Int::max_value(width, signedness(intrinsic))),
            SMin | UMin => self.pool.int(op.ty, Int::min_value(width, signedness(intrinsic))),
            // `x + ~x` is all ones, with no overflow.
            SAddSat | UAddSat => self.pool.int(op.ty, Int::all_ones(width)),
            SAddWithOverflow | UAddWithOverflow => {
                self.with_flag(op.ty, Int::all_ones(width), false)
            }
            SShlSat | UShlSat if self.pool.is_undef(b) => self.pool.poison(op.ty),
            SMulFix | UMulFix | SMulFixSat | UMulFixSat if self.pool.is_undef(op.operands[2]) => {
                return None;
            }
            Abs | CtPop | Ctlz | Cttz | SCmp | UCmp | SSubSat | USubSat | SShlSat | UShlSat
            | SSubWithOverflow | USubWithOverflow | SMulWithOverflow | UMulWithOverflow
            | SMulFix | UMulFix | SMulFixSat | UMulFixSat | ClMul | PDep | PExt => {
                self.pool.zero(op.ty)
            }
            FShl | FShr => {
                let amount = self.pool.as_int(op.operands[2]).cloned();
                let amount = amount
                    .or_else(|| self.pool.is_undef(op.operands[2]).then(|| Int::zero(width)))?;
                match left_shift(intrinsic, &amount) {
                    0 => a,
                    left if both || left == width.bits() => b,
                    _ => {
                        let zero = self.pool.zero(op.ty);
                        let [a, b] =
                            [a, b].map(|half| if self.pool.is_undef(half) { zero } else { half });
                        self.integer_intrinsic(intrinsic, op.on(&[a, b, op.operands[2]]))?
                    }
                }
            }
            _ => return None,
        })
    }
}
