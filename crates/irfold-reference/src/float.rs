//! Operations on `float` and `double`, in the host's arithmetic.

use irfold_ops::{Flags, FloatClass, Intrinsic, Opcode, Signedness};
use irfold_rules::Scalar;

use crate::choices::Choices;
use crate::int;
use crate::lane::Lane;

/// The IEEE format of this many bits.
#[derive(Clone, Copy)]
pub struct Format(pub u32);

impl Format {
    fn sign(self) -> u64 {
        1 << (self.0 - 1)
    }

    fn quiet_bit(self) -> u64 {
        if self.0 == 32 { 1 << 22 } else { 1 << 51 }
    }

    pub fn number(self, bits: u64) -> f64 {
        if self.0 == 32 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) }
    }

    /// A double has enough digits that rounding twice does no harm to `+`, `-`, `*`, `/` or `sqrt`.
    pub fn bits(self, number: f64) -> u64 {
        if self.0 == 32 { (number as f32).to_bits().into() } else { number.to_bits() }
    }

    pub fn class(self, bits: u64) -> FloatClass {
        let magnitude = self.number(bits).abs();
        let least_normal = if self.0 == 32 { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE };
        // The classes of numbers go outwards from the zeros, which are bits 5 and 6.
        let rank = [f64::MIN_POSITIVE * f64::EPSILON, least_normal, f64::INFINITY]
            .iter()
            .filter(|&&bound| magnitude >= bound)
            .count();
        FloatClass::from_mask(match bits & self.sign() {
            _ if magnitude.is_nan() => 1 << usize::from(bits & self.quiet_bit() != 0),
            0 => 1 << (6 + rank),
            _ => 1 << (5 - rank),
        })
    }

    /// Any NaN that LangRef lets an operation on `operands` give.
    fn nan(self, operands: &[u64], choices: &mut Choices) -> u64 {
        let mut options = vec![self.bits(f64::INFINITY) | self.quiet_bit()];
        for operand in operands.iter().filter(|&&operand| self.number(operand).is_nan()) {
            options.extend([operand | self.quiet_bit(), *operand].map(|nan| nan & !self.sign()));
        }
        options.sort_unstable();
        options.dedup();
        choices.among(&options) | choices.among(&[0, self.sign()])
    }

    /// An operand or a result, as fast-math flags leave it.
    pub fn flagged(self, flags: Flags, bits: u64, choices: &mut Choices) -> Option<u64> {
        let number = self.number(bits);
        if flags.contains(Flags::NNAN) && number.is_nan()
            || flags.contains(Flags::NINF) && number.is_infinite()
        {
            return None;
        }
        let either_sign = flags.contains(Flags::NSZ) && number == 0.0;
        Some(if either_sign { choices.among(&[0, self.sign()]) } else { bits })
    }
}

/// An operation with floats on one side or both. `operands` are those of the type `from`.
pub fn apply(
    opcode: Opcode,
    flags: Flags,
    (from, to): (Scalar, Scalar),
    mut operands: [u64; 3],
    choices: &mut Choices,
) -> Lane {
    let (format, result) = (Format(from.bits()), Format(to.bits()));
    let floats = match opcode {
        _ if flags.contains(Flags::REASSOC) => return Lane::Unknown,
        Opcode::UIToFP | Opcode::SIToFP => {
            return from_int(opcode, flags, from, result, operands[0]);
        }
        Opcode::Intrinsic(intrinsic) => intrinsic.signature()[2..].matches('F').count(),
        Opcode::FCmp(_) => 2,
        _ => 1 + usize::from(opcode.is_binary()),
    };
    for operand in &mut operands[..floats] {
        let Some(bits) = format.flagged(flags, *operand, choices) else { return Lane::Poison };
        *operand = bits;
    }
    if let Scalar::Int(bits) = to {
        return to_int(opcode, format, bits, operands);
    }
    let ([a, b, _], sign) = (operands, format.sign());
    let bits = match opcode {
        Opcode::FNeg => a ^ sign,
        Opcode::Intrinsic(Intrinsic::FAbs) => a & !sign,
        Opcode::Intrinsic(Intrinsic::CopySign) => a & !sign | b & sign,
        _ => match arithmetic(opcode, format, operands, choices) {
            Some(number) if !number.is_nan() => result.bits(number),
            Some(_) if from == to => result.nan(&operands[..floats], choices),
            _ => return Lane::Unknown,
        },
    };
    result.flagged(flags, bits, choices).into()
}

fn from_int(opcode: Opcode, flags: Flags, from: Scalar, to: Format, value: u64) -> Lane {
    let signed = int::signed(value, from.bits());
    let number = if opcode == Opcode::SIToFP { signed } else { value.into() };
    let bits = to.bits(if to.0 == 32 { (number as f32).into() } else { number as f64 });
    (signed >= 0 || !flags.contains(Flags::NNEG)).then_some(bits).into()
}

fn to_int(opcode: Opcode, format: Format, bits: u32, [a, b, _]: [u64; 3]) -> Lane {
    let (x, y) = (format.number(a), format.number(b));
    let wrapped = |value: i128| value as u64 & int::mask(bits);
    let exact = |signedness| {
        (!x.is_nan() && int::fits(x as i128, bits, signedness)).then(|| wrapped(x as i128)).into()
    };
    let saturated = |signedness| {
        let (least, greatest) = int::limits(bits, signedness);
        Lane::One(wrapped((x as i128).clamp(least, greatest)))
    };
    match opcode {
        Opcode::FCmp(predicate) => Lane::One(predicate.holds(x.partial_cmp(&y)).into()),
        Opcode::FPToUI => exact(Signedness::Unsigned),
        Opcode::FPToSI => exact(Signedness::Signed),
        Opcode::Intrinsic(Intrinsic::FPToUISat) => saturated(Signedness::Unsigned),
        Opcode::Intrinsic(Intrinsic::FPToSISat) => saturated(Signedness::Signed),
        Opcode::Intrinsic(Intrinsic::IsFpClass) => {
            Lane::One((u64::from(format.class(a).mask()) & b != 0).into())
        }
        _ => Lane::Unknown,
    }
}

fn arithmetic(
    opcode: Opcode,
    format: Format,
    operands: [u64; 3],
    choices: &mut Choices,
) -> Option<f64> {
    use Intrinsic::*;
    let [x, y, z] = operands.map(|bits| format.number(bits));
    let (least, greatest) = match (x.is_nan(), y.is_nan()) {
        (true, _) => (y, y),
        (_, true) => (x, x),
        _ if x.total_cmp(&y).is_lt() => (x, y),
        _ => (y, x),
    };
    let signals = operands[..2].iter().any(|&bits| format.class(bits).mask() == 1);
    Some(match opcode {
        Opcode::FAdd => x + y,
        Opcode::FSub => x - y,
        Opcode::FMul => x * y,
        Opcode::FDiv => x / y,
        Opcode::FRem => x % y,
        Opcode::FPExt | Opcode::FPTrunc => x,
        Opcode::Intrinsic(intrinsic) => match intrinsic {
            Minimum | Maximum if x.is_nan() || y.is_nan() => f64::NAN,
            MinNum | MaxNum if signals && choices.pick(2) == 0 => f64::NAN,
            Minimum | MinNum | MinimumNum => least,
            Maximum | MaxNum | MaximumNum => greatest,
            Sqrt => x.sqrt(),
            Fma if format.0 == 32 => (x as f32).mul_add(y as f32, z as f32).into(),
            Fma => x.mul_add(y, z),
            Floor => x.floor(),
            Ceil => x.ceil(),
            Trunc => x.trunc(),
            Round => x.round(),
            Rint | NearbyInt | RoundEven => x.round_ties_even(),
            // The host's libm is close enough for a float, but not for a double.
            Exp if format.0 == 32 => x.exp(),
            Exp2 if format.0 == 32 => x.exp2(),
            Log if format.0 == 32 => x.ln(),
            Sin if format.0 == 32 => x.sin(),
            Cos if format.0 == 32 => x.cos(),
            _ => return None,
        },
        _ => return None,
    })
}
