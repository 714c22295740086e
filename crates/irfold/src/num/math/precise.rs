//! Ordinary arguments in any format, by arbitrary-precision arithmetic.
//!
//! An approximation is accepted once its whole error interval rounds to one float. Arguments so
//! small or large that the result is plain are dealt with first, which bounds the precision needed.

use dashu_float::round::mode::HalfEven;
use dashu_float::{Context, FBig, FpResult, Repr};
use dashu_int::IBig;

use super::MathFunction::{self, *};
use super::special::power_is_negative;
use crate::num::float::Exact;
use crate::num::{Float, FloatFormat, Rounding};

type Real = FBig<HalfEven>;

/// An approximation is wrong in at most this many of its last bits. The worst case is a power,
/// whose logarithm has up to 16 bits before the point.
const NOISE_BITS: usize = 24;

/// The precision of the second and last attempt. What is still on a rounding boundary then is
/// taken to be an exact tie, such as 10 to the 23rd in a double: no other case is known, or
/// expected, to need even half as many bits.
const LAST_PRECISION: usize = 1024;

/// A number below two to the minus this is lost beside one, in any format.
const NEGLIGIBLE: i64 = 128;

/// A power of e or two with an exponent of two to this is out of any format's range.
const OUT_OF_RANGE: i64 = 15;

/// The result for arguments that are not special cases.
pub(super) fn value(f: MathFunction, format: FloatFormat, x: Float, y: Float) -> Option<Float> {
    let one = Float::one(format);
    let size = x.ilogb().map_or(0, i64::from);
    let tiny = size < -NEGLIGIBLE;
    match f {
        Cbrt => return Some(x.exact().root(3).nearest(format)),
        Hypot => {
            let square = |x: Float| x.exact() * x.exact();
            return Some((square(x) + square(y)).root(2).nearest(format));
        }
        Asin | Asinh | Atan | Atanh | Expm1 | Log1p | Sin | Sinh | Tan | Tanh if tiny => {
            return Some(x);
        }
        Cos | Cosh | Exp | Exp2 | Exp10 if tiny => return Some(one),
        Erf if size >= 4 => return Some(one.with_sign(x.is_negative())),
        Tanh if size >= 7 => return Some(one.with_sign(x.is_negative())),
        Expm1 if size >= 7 && x.is_negative() => return Some(-one),
        Atan2 if !y.is_negative() && !y.is_zero() && slope(x, y) < -2 * NEGLIGIBLE => {
            // The angle is just short of the quotient, which matters if that is a tie.
            let quotient = x.exact().quotient(&y.exact());
            let nudge =
                Exact::new(if x.is_negative() { 1 } else { -1 }.into(), quotient.exponent - 1);
            return Some((quotient + nudge).nearest(format));
        }
        _ => {}
    }
    let attempt = |precision| {
        let (mantissa, exponent) = approximate(f, x, y, precision)?.into_repr().into_parts();
        let middle = Exact::new(mantissa, exponent as i64);
        let noise = middle.magnitude() - (precision - NOISE_BITS) as i64;
        Some((middle, noise))
    };
    let (middle, noise) = attempt(format.precision() as usize + 2 * NOISE_BITS)?;
    let end = |sign: IBig| (middle.clone() + Exact::new(sign, noise)).nearest(format);
    let low = end(IBig::NEG_ONE);
    if low == end(IBig::ONE) {
        return Some(low);
    }
    let (middle, noise) = attempt(LAST_PRECISION)?;
    Some(middle.round_at(noise + 1, Rounding::NearestEven).0.nearest(format))
}

/// About the logarithm of `rise / run`, which is zero for two zeros or two infinities.
fn slope(rise: Float, run: Float) -> i64 {
    let size = |x: Float| match x.ilogb() {
        Some(exponent) => exponent.into(),
        None if x.is_zero() => i64::from(i32::MIN),
        None => i64::from(i32::MAX),
    };
    size(rise) - size(run)
}

fn repr(x: Exact) -> Repr<2> {
    Repr::new(x.signed(), x.exponent as isize)
}

fn magnitude(x: &Repr<2>) -> i64 {
    x.exponent() as i64 + x.digits() as i64 - 1
}

/// `x`, or plus or minus two to the `limit` if `x` is further from zero.
fn clamped(x: &Repr<2>, limit: i64) -> Repr<2> {
    if magnitude(x) < limit {
        x.clone()
    } else {
        Repr::new(x.significand().signum(), limit as isize)
    }
}

fn real(result: FpResult<Real>) -> Option<Real> {
    Some(result.ok()?.value())
}

/// The result to `precision` bits, all but [`NOISE_BITS`] of which are right.
fn approximate(f: MathFunction, x: Float, y: Float, precision: usize) -> Option<Real> {
    let context = Context::<HalfEven>::new(precision);
    let argument = repr(x.exact());
    let exponent = clamped(&argument, OUT_OF_RANGE);
    let whole = |n: u8| Repr::new(n.into(), 0);
    real(match f {
        Acos if x.is_zero() || magnitude(&argument) < -2 * NEGLIGIBLE => {
            context.acos(&whole(0), None)
        }
        Acos => context.acos(&argument, None),
        Acosh => context.acosh(&argument, None),
        Asin => context.asin(&argument, None),
        Asinh => context.asinh(&argument, None),
        Atan => context.atan(&clamped(&argument, 2 * NEGLIGIBLE), None),
        Atanh => context.atanh(&argument, None),
        Cos => context.cos(&argument, None),
        Cosh => context.cosh(&exponent, None),
        Exp => context.exp(&exponent, None),
        Expm1 => context.exp_m1(&exponent, None),
        Log => context.ln(&argument, None),
        Log1p => context.ln_1p(&argument, None),
        Sin => context.sin(&argument, None),
        Sinh => context.sinh(&exponent, None),
        Tan => context.tan(&argument, None),
        Tanh => context.tanh(&argument, None),
        Log2 | Log10 => {
            let base = real(context.ln(&whole(if f == Log2 { 2 } else { 10 }), None))?;
            context.div(real(context.ln(&argument, None))?.repr(), base.repr())
        }
        Exp2 => return power(context, &whole(2), &argument),
        Exp10 => return power(context, &whole(10), &argument),
        Pow => {
            let magnitude = power(context, &repr(x.abs().exact()), &repr(y.exact()))?;
            return Some(if power_is_negative(x, y) { -magnitude } else { magnitude });
        }
        Atan2 => return angle(context, x, y),
        Erf => return error_function(context, &argument),
        Cbrt | Hypot => return None,
    })
}

/// By way of the logarithm: the library's own power function does not finish on an exact tie.
fn power(context: Context<HalfEven>, base: &Repr<2>, exponent: &Repr<2>) -> Option<Real> {
    let logarithm = real(context.mul(real(context.ln(base, None))?.repr(), exponent))?;
    if magnitude(logarithm.repr()) < -NEGLIGIBLE {
        return Some(Real::ONE);
    }
    real(context.exp(&clamped(logarithm.repr(), OUT_OF_RANGE), None))
}

fn angle(context: Context<HalfEven>, rise: Float, run: Float) -> Option<Real> {
    let limit = 4 * NEGLIGIBLE;
    let tangent = match slope(rise, run) {
        _ if rise.is_zero() => Repr::new(IBig::ONE, -limit as isize),
        steep if steep.abs() > limit => Repr::new(IBig::ONE, (steep.signum() * limit) as isize),
        _ => real(context.div(&repr(rise.abs().exact()), &repr(run.abs().exact())))?.into_repr(),
    };
    let acute = real(context.atan(&tangent, None))?;
    let angle = if run.is_negative() { context.pi(None).value() - acute } else { acute };
    Some(if rise.is_negative() { -angle } else { angle })
}

/// 2/√π · exp(-x²) · Σ 2ⁿx²ⁿ⁺¹/(2n+1)!!, a series whose terms do not cancel.
fn error_function(context: Context<HalfEven>, x: &Repr<2>) -> Option<Real> {
    let square = real(context.mul(x, x))?;
    let mut term = real(context.mul(x, &Repr::one()))?;
    let mut sum = term.clone();
    for n in 1u32.. {
        term = ((term * &square) << 1) / (2 * n + 1);
        if magnitude(term.repr()) < magnitude(sum.repr()) - context.precision() as i64 {
            break;
        }
        sum += &term;
    }
    if magnitude(square.repr()) >= -(context.precision() as i64) {
        sum *= real(context.exp((-square).repr(), None))?;
    }
    Some((sum << 1) / real(context.sqrt(context.pi::<2>(None).value().repr()))?)
}
