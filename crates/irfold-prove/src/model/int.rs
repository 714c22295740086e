//! Operations on one lane of integers.

use irfold_ops::Signedness::{self, Signed, Unsigned};
use irfold_ops::{Flags, IntPredicate, Intrinsic, Opcode};

use super::{FlagTerms, Lane, Machine, OldMeaning, Pointer, Value};
use crate::smt::Term;

pub(crate) fn compare<'t>(predicate: IntPredicate, a: Term<'t>, b: Term<'t>) -> Term<'t> {
    use IntPredicate::*;
    match predicate {
        Ne => !a.equals(b),
        Ult => a.ult(b),
        Ule => a.ule(b),
        Ugt => b.ult(a),
        Uge => b.ule(a),
        Slt => a.less(b, Signed),
        Sle => !b.less(a, Signed),
        Sgt => b.less(a, Signed),
        Sge => !a.less(b, Signed),
        _ => a.equals(b),
    }
}

pub(crate) fn count_ones(a: Term<'_>) -> Term<'_> {
    let narrow = a.width().ilog2() + 1;
    let mut sums: Vec<_> = (0..a.width()).map(|index| a.bit(index).zext(narrow)).collect();
    while sums.len() > 1 {
        sums =
            sums.chunks(2).filter_map(|pair| pair.iter().copied().reduce(|a, b| a + b)).collect();
    }
    sums[0].zext(a.width())
}

pub(crate) fn leading_zeros(a: Term<'_>) -> Term<'_> {
    trailing_zeros(reverse(a, 1))
}

pub(crate) fn trailing_zeros(a: Term<'_>) -> Term<'_> {
    let none = a.like(a.width().into());
    (0..a.width()).rev().fold(none, |higher, index| a.bit(index).pick(a.like(index.into()), higher))
}

/// Reverses the order of the groups of `step` bits.
fn reverse(a: Term<'_>, step: u32) -> Term<'_> {
    let groups = (0..a.width() / step).map(|index| a.extract(index * step, step));
    groups.reduce(Term::concat).unwrap_or(a)
}

/// The wrapped result of `add`, `sub` or `mul`, and whether it differs from the true one.
pub(super) fn overflowing<'t>(
    opcode: Opcode,
    a: Term<'t>,
    b: Term<'t>,
    signedness: Signedness,
) -> (Term<'t>, Term<'t>) {
    let apply = |a: Term<'t>, b: Term<'t>| match opcode {
        Opcode::Add => a + b,
        Opcode::Sub => a - b,
        _ => a * b,
    };
    let wide = a.width() + if opcode == Opcode::Mul { a.width() } else { 1 };
    let exact = apply(a.resize(wide, signedness), b.resize(wide, signedness));
    (apply(a, b), !fits(exact, a.width(), signedness))
}

/// Whether `a` keeps its value when truncated to `width`.
pub(super) fn fits(a: Term<'_>, width: u32, signedness: Signedness) -> Term<'_> {
    a.resize(width, signedness).resize(a.width(), signedness).equals(a)
}

/// The value nearest to `a` that `width` bits can hold, for a signed and wider `a`.
fn saturate(a: Term<'_>, width: u32, signedness: Signedness) -> Term<'_> {
    let narrow = a.extract(0, width);
    let limit = a.sign().pick(narrow.least(signedness), narrow.greatest(signedness));
    fits(a, width, signedness).pick(narrow, limit)
}

fn shift_right<'t>(a: Term<'t>, amount: Term<'t>, signedness: Signedness) -> Term<'t> {
    if signedness == Signed { a.ashr(amount) } else { a.lshr(amount) }
}

fn shifts_too_far(amount: Term<'_>) -> Term<'_> {
    !amount.ult(amount.like(amount.width().into()))
}

fn shl_overflows<'t>(a: Term<'t>, amount: Term<'t>, signedness: Signedness) -> Term<'t> {
    !shift_right(a << amount, amount, signedness).equals(a)
}

impl<'t> Machine<'t> {
    /// One lane of an integer instruction, leaving out the poison of its operands.
    pub(super) fn int_instruction(
        &mut self,
        opcode: Opcode,
        flags: &FlagTerms<'t>,
        args: &[Lane<'t>],
        width: u32,
    ) -> Option<Lane<'t>> {
        let (x, y) = (*args.first()?, *args.last()?);
        let number = |lane| match Pointer::of(lane) {
            Some(pointer) if opcode != Opcode::PtrToInt => pointer.low(),
            _ => lane.number(),
        };
        let (a, b) = (number(x), number(y));
        let wraps = |wraps: &dyn Fn(Signedness) -> Term<'t>| {
            flags.has(Flags::NUW) & wraps(Unsigned) | flags.has(Flags::NSW) & wraps(Signed)
        };
        let (never, exact) = (self.terms.bool(false), flags.has(Flags::EXACT));
        if opcode.is_int_division() {
            self.ub |= y.poison | b.is(0);
        }
        if matches!(opcode, Opcode::SDiv | Opcode::SRem) {
            self.ub |= (!b).is(0) & (x.poison | a.equals(a.least(Signed)));
        }
        let (bits, poison) = match opcode {
            Opcode::Add | Opcode::Sub | Opcode::Mul => {
                let result = |signedness| overflowing(opcode, a, b, signedness);
                (result(Unsigned).0, wraps(&|signedness| result(signedness).1))
            }
            Opcode::UDiv => (a.udiv(b), exact & !a.urem(b).is(0)),
            Opcode::SDiv => (a.sdiv(b), exact & !a.srem(b).is(0)),
            Opcode::URem => (a.urem(b), never),
            Opcode::SRem => (a.srem(b), never),
            Opcode::Shl => {
                (a << b, shifts_too_far(b) | wraps(&|signedness| shl_overflows(a, b, signedness)))
            }
            Opcode::LShr | Opcode::AShr => {
                let bits = if opcode == Opcode::AShr { a.ashr(b) } else { a.lshr(b) };
                (bits, shifts_too_far(b) | exact & !(bits << b).equals(a))
            }
            Opcode::And => (a & b, never),
            Opcode::Or => (a | b, flags.has(Flags::DISJOINT) & !(a & b).is(0)),
            Opcode::Xor => (a ^ b, never),
            Opcode::ICmp(predicate) => {
                let whole = Pointer::of(x).map_or(never, |pointer| {
                    self.has_for(pointer, OldMeaning::WholePointerCompared)
                });
                let (all_a, all_b) = (x.number(), y.number());
                let signs_differ = whole.pick(all_a.sign() ^ all_b.sign(), a.sign() ^ b.sign());
                let holds = whole.pick(compare(predicate, all_a, all_b), compare(predicate, a, b));
                (holds, flags.has(Flags::SAMESIGN) & signs_differ)
            }
            Opcode::Trunc => {
                (a.extract(0, width), wraps(&|signedness| !fits(a, width, signedness)))
            }
            Opcode::ZExt => (a.zext(width), flags.has(Flags::NNEG) & a.sign()),
            Opcode::SExt => (a.resize(width, Signed), never),
            Opcode::PtrToInt | Opcode::PtrToAddr => (a.zext(width), never),
            _ => return None,
        };
        Some(Lane::int(bits).poison_if(poison))
    }
}

/// One lane of each field of an integer intrinsic's result, leaving out the poison of its operands.
pub(super) fn intrinsic<'t>(
    intrinsic: Intrinsic,
    args: &[Lane<'t>],
    width: u32,
) -> Option<Value<'t>> {
    use Intrinsic::*;
    let (a, last) = (args.first()?.bits, args.last()?.bits);
    let b = args.get(1).map_or(a, |lane| lane.bits);
    let signedness = if intrinsic.name().starts_with('s') { Signed } else { Unsigned };
    let checked = |opcode| {
        let (result, overflow) = overflowing(opcode, a, b, signedness);
        Some(vec![Lane::int(result), Lane::int(overflow)])
    };
    let widen = |term: Term<'t>, extra: u32| term.resize(width + extra, signedness);
    let mut poison = a.terms.bool(false);
    let bits = match intrinsic {
        Abs => {
            poison = b & a.equals(a.least(Signed));
            a.sign().pick(-a, a)
        }
        SMax | UMax => a.less(b, signedness).pick(b, a),
        SMin | UMin => a.less(b, signedness).pick(a, b),
        SCmp | UCmp => b.less(a, signedness).zext(width) - a.less(b, signedness).zext(width),
        BitReverse => reverse(a, 1),
        BSwap if width.is_multiple_of(8) => reverse(a, 8),
        CtPop => count_ones(a),
        Ctlz | Cttz => {
            if args.len() > 1 {
                poison = b & a.is(0);
            }
            if intrinsic == Ctlz { leading_zeros(a) } else { trailing_zeros(a) }
        }
        FShl | FShr => {
            let (pair, amount) = (a.concat(b), last.urem(a.like(width.into())).zext(2 * width));
            match intrinsic {
                FShl => (pair << amount).extract(width, width),
                _ => pair.lshr(amount).extract(0, width),
            }
        }
        ClMul => (0..width)
            .fold(a.like(0), |sum, at| sum ^ b.bit(at).pick(a << a.like(at.into()), a.like(0))),
        PExt => (0..width).rev().fold(a.like(0), |packed, at| {
            b.bit(at).pick(packed + packed + a.bit(at).zext(width), packed)
        }),
        PDep => {
            let (mut rest, mut placed) = (a, a.like(0));
            for at in 0..width {
                placed |= (b.bit(at) & rest.bit(0)).zext(width) << a.like(at.into());
                rest = b.bit(at).pick(rest.lshr(a.like(1)), rest);
            }
            placed
        }
        SAddWithOverflow | UAddWithOverflow => return checked(Opcode::Add),
        SSubWithOverflow | USubWithOverflow => return checked(Opcode::Sub),
        SMulWithOverflow | UMulWithOverflow => return checked(Opcode::Mul),
        SAddSat | UAddSat => saturate(widen(a, 2) + widen(b, 2), width, signedness),
        SSubSat | USubSat => saturate(widen(a, 2) - widen(b, 2), width, signedness),
        SShlSat | UShlSat => {
            poison = shifts_too_far(b);
            let negative = a.less(a.like(0), signedness);
            let limit = negative.pick(a.least(signedness), a.greatest(signedness));
            shl_overflows(a, b, signedness).pick(limit, a << b)
        }
        SMulFix | UMulFix | SMulFixSat | UMulFixSat => {
            let product = widen(a, width + 1) * widen(b, width + 1);
            let scaled = product.ashr(last.zext(product.width()));
            match intrinsic {
                SMulFix | UMulFix => scaled.extract(0, width),
                _ => saturate(scaled, width, signedness),
            }
        }
        Expect | ExpectWithProbability => a,
        _ => return None,
    };
    Some(vec![Lane::int(bits).poison_if(poison)])
}
