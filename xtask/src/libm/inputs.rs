//! Seeded operands that reach the special cases, the exact cases and the ends of each range.

use fastrand::Rng;
use irfold::{Float, FloatFormat, Rounding};

const NEAREST: Rounding = Rounding::NearestEven;

pub fn operand(rng: &mut Rng, format: FloatFormat) -> Float {
    let precision = format.precision() as i32;
    let least = format.min_exponent() - precision;
    let mut value = match rng.u8(..16) {
        0 => landmark(rng, format),
        1 | 2 => Float::from_f64(format, rng.u8(..64).into()),
        3 => Float::from_f64(format, rng.u16(..).into()).ldexp(rng.i32(-16..4), NEAREST).0,
        4..=6 => scaled(rng, format, least..=format.max_exponent()),
        7 => scaled(rng, format, -3 * precision..=0),
        8 => scaled(rng, format, -precision..=0).sub(Float::one(format), NEAREST).0,
        9 | 10 => scaled(rng, format, 0..=format.max_exponent().ilog2() as i32 + 1),
        _ => scaled(rng, format, -5..=3),
    };
    if rng.u8(..8) == 0 {
        value = if rng.bool() { value.next_up() } else { value.next_down() };
    }
    value.with_sign(rng.u8(..3) == 0)
}

/// A random significand, with one of `exponents`.
fn scaled(rng: &mut Rng, format: FloatFormat, exponents: std::ops::RangeInclusive<i32>) -> Float {
    let bits = Float::one(FloatFormat::Quad).to_bits() | rng.u128(..1 << 112);
    let significand = Float::from_bits(FloatFormat::Quad, bits).convert(format, NEAREST).0;
    significand.ldexp(rng.i32(exponents), NEAREST).0
}

fn landmark(rng: &mut Rng, format: FloatFormat) -> Float {
    let underflow = f64::from(format.precision() as i32 - format.min_exponent());
    let overflow = f64::from(format.max_exponent() + 1);
    let limit = if rng.bool() { underflow } else { overflow };
    let near = |value| Float::from_f64(format, value);
    match rng.u8(..12) {
        0 => Float::zero(format),
        1 => Float::one(format),
        2 => Float::infinity(format),
        3 => Float::nan(format),
        4 => Float::largest(format),
        5 => Float::smallest(format),
        6 => Float::smallest_normal(format),
        7 => near(limit),
        8 => near(limit * std::f64::consts::LN_2),
        9 => near(limit * std::f64::consts::LOG10_2),
        10 => near(10u64.pow(rng.u32(..19)) as f64),
        _ => near(f64::from(rng.u8(1..)) * std::f64::consts::FRAC_PI_2),
    }
}
