//! One lane of integer IR, from LangRef, for widths up to 64.

use irfold_ops::{Flags, IntPredicate, Intrinsic, Opcode, Signedness};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Number {
    pub bits: u32,
    pub value: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lane {
    Number(Number),
    /// A result and whether it overflowed.
    Pair(Number, bool),
    Poison,
    Undefined,
}

impl Number {
    pub fn new(bits: u32, value: i128) -> Self {
        Self { bits, value: value as u64 & u64::MAX >> (64 - bits) }
    }

    pub fn all(bits: u32) -> impl Iterator<Item = Self> {
        (0..1 << bits).map(move |value| Self { bits, value })
    }

    pub fn unsigned(self) -> i128 {
        self.value.into()
    }

    pub fn signed(self) -> i128 {
        self.unsigned() << (128 - self.bits) >> (128 - self.bits)
    }

    fn read(self, signed: bool) -> i128 {
        if signed { self.signed() } else { self.unsigned() }
    }

    pub fn holds(self, predicate: IntPredicate, other: Self) -> bool {
        let signed = predicate.signedness() == Some(Signedness::Signed);
        predicate.holds(self.read(signed).cmp(&other.read(signed)))
    }

    pub fn leading_zeros(self) -> u32 {
        self.value.leading_zeros() - (64 - self.bits)
    }

    pub fn trailing_zeros(self) -> u32 {
        self.value.trailing_zeros().min(self.bits)
    }
}

fn fits(bits: u32, exact: i128, signed: bool) -> bool {
    Number::new(bits, exact).read(signed) == exact
}

/// The result of an operation, which has `bits` bits.
pub fn apply(opcode: Opcode, flags: Flags, bits: u32, operands: &[Lane]) -> Lane {
    let zero = Lane::Number(Number::new(bits, 0));
    match (opcode, operands) {
        _ if operands.contains(&Lane::Undefined) => return Lane::Undefined,
        (Opcode::Select, &[Lane::Number(condition), yes, no]) => {
            return if condition.value == 1 { yes } else { no };
        }
        (Opcode::ExtractValue, &[Lane::Pair(value, overflow), Lane::Number(field)]) => {
            return Lane::Number(if field.value == 0 {
                value
            } else {
                Number::new(1, overflow.into())
            });
        }
        (_, &[dividend, divisor]) if opcode.is_int_division() => {
            let signed = matches!(opcode, Opcode::SDiv | Opcode::SRem);
            let may_be_min = [Lane::Poison, Lane::Number(Number::new(bits, 1 << (bits - 1)))]
                .contains(&dividend);
            let overflows = signed && may_be_min && divisor == Lane::Number(Number::new(bits, -1));
            if divisor == zero || divisor == Lane::Poison || overflows {
                return Lane::Undefined;
            }
        }
        _ => {}
    }
    let mut numbers = [Number::new(1, 0); 3];
    for (number, operand) in numbers.iter_mut().zip(operands) {
        let &Lane::Number(value) = operand else { return Lane::Poison };
        *number = value;
    }
    let result = match opcode {
        Opcode::Intrinsic(intrinsic) if intrinsic.name().ends_with("with.overflow") => {
            let signed = intrinsic.name().starts_with('s');
            let exact = arithmetic(intrinsic, numbers);
            return Lane::Pair(Number::new(bits, exact), !fits(bits, exact, signed));
        }
        Opcode::Intrinsic(intrinsic) => call(intrinsic, bits, numbers),
        _ => instruction(opcode, flags, bits, numbers),
    };
    result.map_or(Lane::Poison, |value| Lane::Number(Number::new(bits, value)))
}

/// `None` is poison.
fn instruction(opcode: Opcode, flags: Flags, bits: u32, [a, b, _]: [Number; 3]) -> Option<i128> {
    let unless = |flag, broken: bool, value| (!(flags.contains(flag) && broken)).then_some(value);
    let wrapping = |exact: &dyn Fn(bool) -> i128| {
        unless(Flags::NUW, !fits(bits, exact(false), false), 0)?;
        unless(Flags::NSW, !fits(bits, exact(true), true), exact(true))
    };
    let signed = matches!(opcode, Opcode::SDiv | Opcode::SRem | Opcode::AShr);
    let (x, y) = (a.read(signed), b.read(signed));
    match opcode {
        Opcode::Shl | Opcode::LShr | Opcode::AShr if b.value >= bits.into() => None,
        Opcode::Add => wrapping(&|signed| a.read(signed) + b.read(signed)),
        Opcode::Sub => wrapping(&|signed| a.read(signed) - b.read(signed)),
        Opcode::Mul => wrapping(&|signed| a.read(signed) * b.read(signed)),
        Opcode::Shl => wrapping(&|signed| a.read(signed) << b.value),
        Opcode::Trunc => wrapping(&|signed| a.read(signed)),
        Opcode::UDiv | Opcode::SDiv => unless(Flags::EXACT, x % y != 0, x / y),
        Opcode::URem | Opcode::SRem => Some(x % y),
        Opcode::LShr | Opcode::AShr => unless(Flags::EXACT, x % (1 << b.value) != 0, x >> b.value),
        Opcode::And => Some(x & y),
        Opcode::Or => unless(Flags::DISJOINT, x & y != 0, x | y),
        Opcode::Xor => Some(x ^ y),
        Opcode::ZExt => unless(Flags::NNEG, a.signed() < 0, x),
        Opcode::SExt => Some(a.signed()),
        Opcode::BitCast => Some(x),
        Opcode::ICmp(predicate) => unless(
            Flags::SAMESIGN,
            (a.signed() < 0) != (b.signed() < 0),
            a.holds(predicate, b).into(),
        ),
        _ => panic!("no model of {opcode:?}"),
    }
}

/// The unbounded result of an intrinsic named like `sadd.sat`.
fn arithmetic(intrinsic: Intrinsic, [a, b, scale]: [Number; 3]) -> i128 {
    let signed = intrinsic.name().starts_with('s');
    match intrinsic.name().get(1..5) {
        Some("add.") => a.read(signed) + b.read(signed),
        Some("sub.") => a.read(signed) - b.read(signed),
        Some("mul.") => (a.read(signed) * b.read(signed)) >> scale.value,
        Some("shl.") => a.read(signed) << b.value,
        _ => panic!("no model of {intrinsic:?}"),
    }
}

fn call(intrinsic: Intrinsic, bits: u32, operands @ [a, b, c]: [Number; 3]) -> Option<i128> {
    use Intrinsic::*;
    let signed = intrinsic.name().starts_with('s');
    let (x, y) = (a.read(signed), b.read(signed));
    let (joined, turn) = (x << bits | y, c.value % u64::from(bits));
    let places = |mask: i128| (0..bits).filter(move |place| mask >> place & 1 == 1);
    Some(match intrinsic {
        Abs if b.value == 1 && !fits(bits, a.signed().abs(), true) => return None,
        Ctlz | Cttz if b.value == 1 && x == 0 => return None,
        UShlSat | SShlSat if b.value >= bits.into() => return None,
        Abs => a.signed().abs(),
        Ctlz => a.leading_zeros().into(),
        Cttz => a.trailing_zeros().into(),
        CtPop => x.count_ones().into(),
        BSwap => (a.value.swap_bytes() >> (64 - bits)).into(),
        BitReverse => (a.value.reverse_bits() >> (64 - bits)).into(),
        UMin | SMin => x.min(y),
        UMax | SMax => x.max(y),
        UCmp | SCmp => (x - y).signum(),
        ClMul => places(y).fold(0, |sum, place| sum ^ x << place),
        PDep => places(y).enumerate().map(|(from, to)| (x >> from & 1) << to).sum(),
        PExt => places(y).enumerate().map(|(to, from)| (x >> from & 1) << to).sum(),
        FShl => joined << turn >> bits,
        FShr => joined >> turn,
        // Overflow is worse than this for `mul.fix`, which only makes the check stricter.
        UMulFix | SMulFix => arithmetic(intrinsic, operands),
        _ => {
            let least = if signed { -1 << (bits - 1) } else { 0 };
            arithmetic(intrinsic, operands).clamp(least, least + (1 << bits) - 1)
        }
    })
}
