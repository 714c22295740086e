//! Operations on integers of up to 64 bits.

use irfold_ops::{Flags, IntPredicate, Intrinsic, Opcode, Signedness};

use crate::lane::{Lane, Stop};

/// The number with its low `bits` bits set.
pub fn mask(bits: u32) -> u64 {
    u64::MAX >> (64 - bits)
}

/// `value`, read as a signed number of `bits` bits.
pub fn signed(value: u64, bits: u32) -> i128 {
    ((value << (64 - bits)) as i64 >> (64 - bits)).into()
}

pub(crate) fn limits(bits: u32, signedness: Signedness) -> (i128, i128) {
    match signedness {
        Signedness::Unsigned => (0, mask(bits).into()),
        Signedness::Signed => (-1 << (bits - 1), (1 << (bits - 1)) - 1),
    }
}

pub(crate) fn fits(value: i128, bits: u32, signedness: Signedness) -> bool {
    let (least, greatest) = limits(bits, signedness);
    (least..=greatest).contains(&value)
}

/// What `icmp` gives for operands of `bits` bits.
pub fn compare(predicate: IntPredicate, bits: u32, a: u64, b: u64) -> bool {
    predicate.holds(match predicate.signedness() {
        Some(Signedness::Signed) => signed(a, bits).cmp(&signed(b, bits)),
        _ => a.cmp(&b),
    })
}

/// An instruction or intrinsic on operands of `bits` bits, with a result of `to` bits. Operands that
/// it does not have are zeros. The result is unknown for an operation outside the model.
///
/// # Errors
///
/// If it is a division that is, or may be, undefined behaviour.
pub fn evaluate(
    opcode: Opcode,
    flags: Flags,
    (bits, to): (u32, u32),
    operands: [&Lane; 3],
) -> Result<Lane, Stop> {
    let [a, b, _] = operands;
    if opcode.is_int_division() {
        check_division(opcode, bits, a, b)?;
    }
    let apply = |values| apply(opcode, flags, bits, to, values);
    let is_partial = |lane: &Lane| matches!(lane, Lane::Partial { .. });
    if (is_partial(a) || is_partial(b))
        && let Some(((a, a_undef), (b, b_undef))) = a.bits().zip(b.bits())
    {
        use Opcode::*;
        let has_sign = a_undef >> (bits - 1) == 0;
        // In these, no bit of the result is clear because an undef bit is set, and no two bits of
        // it come from the same one. So the least and the greatest operands tell all.
        let is_monotone = match opcode {
            Xor => return Ok(Lane::with_undef_bits(a ^ b, a_undef | b_undef)),
            And | Or | ZExt | Trunc => true,
            Shl | LShr => b_undef == 0,
            AShr | SExt => b_undef == 0 && has_sign,
            _ => false,
        };
        if is_monotone && !flags.contains(Flags::NSW) {
            return Ok(match [[a, b, 0], [a | a_undef, b | b_undef, 0]].map(apply) {
                [Lane::One(least), Lane::One(greatest)] => {
                    Lane::with_undef_bits(least, least ^ greatest)
                }
                _ => Lane::Poison,
            });
        }
    }
    Ok(Lane::lift(operands, apply))
}

/// Stops the run unless the division is defined for every value of its operands.
fn check_division(opcode: Opcode, bits: u32, a: &Lane, b: &Lane) -> Result<(), Stop> {
    let by_minus_one = matches!(opcode, Opcode::SDiv | Opcode::SRem) && b.may_be(mask(bits));
    if b.may_be(0) || by_minus_one && a.may_be(1 << (bits - 1)) {
        Err(Stop::Undefined)
    } else if *b == Lane::Unknown || by_minus_one && *a == Lane::Unknown {
        Err(Stop::Unknown)
    } else {
        Ok(())
    }
}

/// The wrapped result of a `with.overflow` intrinsic, and whether it overflowed.
pub fn checked(intrinsic: Intrinsic, bits: u32, a: u64, b: u64) -> Option<[u64; 2]> {
    use Signedness::{Signed, Unsigned};
    use irfold_ops::Intrinsic::*;
    let (ua, ub, sa, sb) = (i128::from(a), i128::from(b), signed(a, bits), signed(b, bits));
    let (exact, signedness) = match intrinsic {
        UAddWithOverflow => (ua + ub, Unsigned),
        USubWithOverflow => (ua - ub, Unsigned),
        UMulWithOverflow => (ua.wrapping_mul(ub), Unsigned),
        SAddWithOverflow => (sa + sb, Signed),
        SSubWithOverflow => (sa - sb, Signed),
        SMulWithOverflow => (sa * sb, Signed),
        _ => return None,
    };
    Some([exact as u64 & mask(bits), u64::from(!fits(exact, bits, signedness))])
}

/// As [`evaluate`], on numbers for which it is defined.
pub(crate) fn apply(opcode: Opcode, flags: Flags, bits: u32, to: u32, [a, b, c]: [u64; 3]) -> Lane {
    use Opcode::*;
    use Signedness::{Signed, Unsigned};
    use irfold_ops::Intrinsic::*;
    let (ua, ub, sa, sb) = (i128::from(a), i128::from(b), signed(a, bits), signed(b, bits));
    let unless = |poison: bool, value: i128| Lane::from((!poison).then(|| value as u64 & mask(to)));
    let plain = |value: i128| unless(false, value);
    let wrapping = |unsigned: i128, signed: i128| {
        let wraps = flags.contains(Flags::NUW) && !fits(unsigned, to, Unsigned)
            || flags.contains(Flags::NSW) && !fits(signed, to, Signed);
        unless(wraps, signed)
    };
    let exactly = |rest: i128, value| unless(flags.contains(Flags::EXACT) && rest != 0, value);
    let saturating = |value: i128, signedness| {
        let (least, greatest) = limits(to, signedness);
        plain(value.clamp(least, greatest))
    };
    let fixed_product =
        || i128::try_from((u128::from(a) * u128::from(b)) >> c).unwrap_or(i128::MAX);
    match opcode {
        Shl | LShr | AShr | Opcode::Intrinsic(UShlSat | SShlSat) if b >= bits.into() => {
            Lane::Poison
        }
        Add => wrapping(ua + ub, sa + sb),
        Sub => wrapping(ua - ub, sa - sb),
        Mul => wrapping(ua.wrapping_mul(ub), sa * sb),
        Shl => wrapping(ua << b, sa << b),
        Opcode::Trunc => wrapping(ua, sa),
        UDiv => exactly(ua % ub, ua / ub),
        SDiv => exactly(sa % sb, sa / sb),
        URem => plain(ua % ub),
        SRem => plain(sa % sb),
        LShr => exactly(ua % (1 << b), ua >> b),
        AShr => exactly(ua % (1 << b), sa >> b),
        And => plain(ua & ub),
        Or => unless(flags.contains(Flags::DISJOINT) && a & b != 0, ua | ub),
        Xor => plain(ua ^ ub),
        ZExt => unless(flags.contains(Flags::NNEG) && sa < 0, ua),
        SExt => plain(sa),
        PtrToInt | PtrToAddr | BitCast => plain(ua),
        ICmp(predicate) => {
            let poison = flags.contains(Flags::SAMESIGN) && (sa < 0) != (sb < 0);
            unless(poison, compare(predicate, bits, a, b).into())
        }
        Opcode::Intrinsic(intrinsic) => match intrinsic {
            Abs => unless(b == 1 && a == 1 << (bits - 1), sa.abs()),
            SMax => plain(sa.max(sb)),
            SMin => plain(sa.min(sb)),
            UMax => plain(ua.max(ub)),
            UMin => plain(ua.min(ub)),
            SCmp => plain((sa - sb).signum()),
            UCmp => plain((ua - ub).signum()),
            BitReverse => Lane::One(a.reverse_bits() >> (64 - bits)),
            BSwap => Lane::One(a.swap_bytes() >> (64 - bits)),
            CtPop => plain(a.count_ones().into()),
            Ctlz => unless(b == 1 && a == 0, (a.leading_zeros() + bits - 64).into()),
            Cttz => unless(b == 1 && a == 0, a.trailing_zeros().min(bits).into()),
            FShl => plain((ua << bits | ub) << (c % u64::from(bits)) >> bits),
            FShr => plain((ua << bits | ub) >> (c % u64::from(bits))),
            ClMul => {
                Lane::One(ones(b).fold(0, |sum, place| sum ^ a << place) & u64::MAX >> (64 - bits))
            }
            PDep => Lane::One(ones(b).enumerate().map(|(from, to)| (a >> from & 1) << to).sum()),
            PExt => Lane::One(ones(b).enumerate().map(|(to, from)| (a >> from & 1) << to).sum()),
            UAddSat => saturating(ua + ub, Unsigned),
            USubSat => saturating(ua - ub, Unsigned),
            UShlSat => saturating(ua << b, Unsigned),
            SAddSat => saturating(sa + sb, Signed),
            SSubSat => saturating(sa - sb, Signed),
            SShlSat => saturating(sa << b, Signed),
            // LangRef does not say which way these round. LLVM rounds down.
            UMulFix => unless(!fits(fixed_product(), to, Unsigned), fixed_product()),
            SMulFix => unless(!fits((sa * sb) >> c, to, Signed), (sa * sb) >> c),
            UMulFixSat => saturating(fixed_product(), Unsigned),
            SMulFixSat => saturating((sa * sb) >> c, Signed),
            Expect => plain(ua),
            _ => Lane::Unknown,
        },
        _ => Lane::Unknown,
    }
}

/// The places of the bits that `mask` has set, from the lowest.
fn ones(mask: u64) -> impl Iterator<Item = u32> {
    (0..u64::BITS).filter(move |place| mask >> place & 1 == 1)
}

/// The operation that a reduction repeats.
pub(crate) fn reducer(intrinsic: Intrinsic) -> Option<Opcode> {
    use irfold_ops::Intrinsic::*;
    Some(match intrinsic {
        ReduceAdd => Opcode::Add,
        ReduceMul => Opcode::Mul,
        ReduceAnd => Opcode::And,
        ReduceOr => Opcode::Or,
        ReduceXor => Opcode::Xor,
        ReduceSMax => Opcode::Intrinsic(SMax),
        ReduceSMin => Opcode::Intrinsic(SMin),
        ReduceUMax => Opcode::Intrinsic(UMax),
        ReduceUMin => Opcode::Intrinsic(UMin),
        _ => return None,
    })
}
