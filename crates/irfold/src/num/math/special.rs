//! The results that C's Annex F fixes: at NaNs, infinities, zeros, poles and outside a domain.

use std::cmp::Ordering;

use super::MathFunction::{self, *};
use crate::num::{Float, Rounding};

/// The result, if it takes no approximation.
pub(super) fn value(function: MathFunction, x: Float, y: Float) -> Option<Float> {
    let format = x.format();
    let (zero, one) = (Float::zero(format), Float::one(format));
    let (infinity, nan) = (Float::infinity(format), Float::nan(format));
    let is_one = |x: Float| x.compare(one) == Some(Ordering::Equal);
    let signals = x.is_signaling() || y.is_signaling();
    match function {
        Pow if !signals && (y.is_zero() || is_one(x)) => return Some(one),
        Hypot if !signals && (x.is_infinite() || y.is_infinite()) => return Some(infinity),
        _ => {}
    }
    if let Some((nan, _)) = Float::propagate_nan(&[x, y]) {
        return Some(nan);
    }
    let size = x.abs().compare(one)?;
    let negative = x.is_negative();
    Some(match function {
        Pow => return power(x, y, size),
        Atan2 if !y.is_negative() && (x.is_zero() || y.is_infinite() && x.is_finite()) => {
            zero.with_sign(negative)
        }
        Atan2 | Hypot => return None,

        Cos | Cosh | Exp | Exp2 | Exp10 if x.is_zero() => one,
        Log | Log2 | Log10 if x.is_zero() => -infinity,
        Acosh if negative || size.is_lt() => nan,
        Acos if x.is_zero() => return None,
        _ if x.is_zero() => x,

        Log | Log2 | Log10 if negative => nan,
        Log | Log2 | Log10 | Acos | Acosh if is_one(x) => zero,
        Acos | Asin | Atanh if size.is_gt() => nan,
        Atanh if size.is_eq() => infinity.with_sign(negative),
        Log1p if negative && size.is_gt() => nan,
        Log1p if negative && size.is_eq() => -infinity,
        _ if x.is_finite() => return None,

        Atan => return None,
        Cos | Sin | Tan => nan,
        Cosh => infinity,
        Erf | Tanh => one.with_sign(negative),
        Exp | Exp2 | Exp10 if negative => zero,
        Expm1 if negative => -one,
        _ => x,
    })
}

/// `size` is how the magnitude of `base` compares with one.
fn power(base: Float, exponent: Float, size: Ordering) -> Option<Float> {
    let format = base.format();
    let is_ordinary = base.ilogb().is_some() && exponent.is_finite();
    if is_ordinary && base.is_negative() && !exponent.is_integer() {
        return Some(Float::nan(format));
    }
    let magnitude = match size {
        Ordering::Equal => Float::one(format),
        _ if is_ordinary => return None,
        _ if size.is_gt() != exponent.is_negative() => Float::infinity(format),
        _ => Float::zero(format),
    };
    Some(magnitude.with_sign(power_is_negative(base, exponent)))
}

pub(super) fn power_is_negative(base: Float, exponent: Float) -> bool {
    let half = exponent.ldexp(-1, Rounding::NearestEven).0;
    base.is_negative() && exponent.is_integer() && !half.is_integer()
}
