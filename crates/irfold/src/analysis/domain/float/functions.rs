//! The results of the floating-point intrinsics.
//!
//! A libm function is not rounded correctly, so all that is claimed of one is what C requires:
//! its special cases, its sign and its mathematical range.

use irfold_ops::{Flags, FloatClass, FloatPredicate, Intrinsic};

use super::side::{INFINITE, NORMAL, SPANNED, Side, ZERO};
use super::span::Span;
use super::{FloatFacts, FloatOps};
use crate::num::{DenormalKind, FloatFormat};

const BELOW_ZERO: FloatClass = FloatClass::NEGATIVE.without(FloatClass::NEG_ZERO);
const ABOVE_ZERO: FloatClass = FloatClass::POSITIVE.without(FloatClass::POS_ZERO);

/// The magnitudes from zero to `high`.
fn up_to(high: f64) -> Side {
    Side::spanning(Span::new(0.0, high)).with(ZERO)
}

/// The magnitudes from one to infinity.
fn from_one() -> Side {
    Side::spanning(Span::new(1.0, f64::INFINITY)).with(INFINITE)
}

impl FloatFacts {
    /// This set if `condition` holds, and else the empty one.
    fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::EMPTY }
    }

    fn or_invalid_if(self, condition: bool) -> Self {
        self.join(Self::of(FloatClass::QNAN).when(condition))
    }

    /// `side`, with the signs of this set's numbers.
    fn signs_on(self, side: Side) -> Self {
        Self::signed(false, side).copy_sign(self.without(FloatClass::NAN))
    }
}

impl FloatOps {
    /// The result of an intrinsic that takes one float and gives one of the same format.
    pub(crate) fn unary(self, function: Intrinsic, operand: FloatFacts) -> FloatFacts {
        use Intrinsic::*;
        match function {
            FAbs => return operand.abs(),
            ArithmeticFence => return operand,
            Sqrt => return self.sqrt(operand),
            Canonicalize => return self.canonicalize(operand),
            _ => {}
        }
        let x = self.read(operand);
        let positive = |side| FloatFacts::signed(false, side);
        let beyond_one = x.magnitudes().has(INFINITE) || x.magnitudes().span.high > 1.0;
        let numbers =
            match function {
                Floor => self.to_integer(x, f64::floor, f64::ceil),
                Ceil => self.to_integer(x, f64::ceil, f64::floor),
                Trunc => self
                    .to_integer(x, f64::floor, f64::floor)
                    .only(x.classes() | FloatClass::FINITE),
                Round => self.to_integer(x, f64::round, f64::round),
                RoundEven => self.to_integer(x, f64::round_ties_even, f64::round_ties_even),
                Rint | NearbyInt => self
                    .to_integer(x, f64::floor, f64::floor)
                    .join(self.to_integer(x, f64::ceil, f64::ceil)),
                Exp | Exp2 | Exp10 => {
                    let small = positive(up_to(1.0)).when(x.can_be(FloatClass::NEGATIVE));
                    small.join(positive(from_one()).when(x.can_be(FloatClass::POSITIVE)))
                }
                Log | Log2 | Log10 => {
                    let finite = FloatFacts::of(FloatClass::NORMAL | FloatClass::POS_ZERO);
                    let pole = FloatFacts::of(FloatClass::NEG_INF).when(x.can_be(FloatClass::ZERO));
                    // Near one, a logarithm is about as small as the format's precision allows.
                    let tiny = matches!(self.format, FloatFormat::Half | FloatFormat::DoubleDouble);
                    let finite = finite.join(FloatFacts::of(FloatClass::SUBNORMAL).when(tiny));
                    (finite.when(x.positive.has(SPANNED)).join(pole))
                        .join(x.only(FloatClass::POS_INF))
                        .or_invalid_if(x.can_be(BELOW_ZERO))
                }
                Sin | Cos => FloatFacts::either_sign(up_to(1.0))
                    .when(x.can_be(FloatClass::FINITE))
                    .or_invalid_if(x.can_be(FloatClass::INF)),
                Tan => FloatFacts::of(FloatClass::NAN.complement())
                    .or_invalid_if(x.can_be(FloatClass::INF)),
                Asin => x.signs_on(up_to(2.0)).or_invalid_if(beyond_one),
                Acos => positive(up_to(4.0)).or_invalid_if(beyond_one),
                Atan => x.signs_on(up_to(2.0)),
                Sinh => x.signs_on(Side::of(FloatClass::POSITIVE)),
                Cosh => positive(from_one()),
                Tanh => x.signs_on(up_to(1.0)),
                _ => return FloatFacts::UNKNOWN,
            };
        self.write(numbers.join(x.propagated_nans()))
    }

    /// `x` rounded to an integer, given what that does to a positive and a negative magnitude.
    fn to_integer(
        self,
        x: FloatFacts,
        positive: fn(f64) -> f64,
        negative: fn(f64) -> f64,
    ) -> FloatFacts {
        let round = |side: Side, magnitude: fn(f64) -> f64| {
            let mut rounded = side.only(ZERO | INFINITE);
            if side.has(SPANNED) {
                let span = Span::new(side.span.low.max(0f64.next_up()), side.span.high);
                let span = span.map(magnitude);
                rounded = rounded.join(Side::spanning(span).integers());
                if span.low == 0.0 {
                    rounded = rounded.with(ZERO);
                }
                // Rounding the greatest double-double up can carry into its first half.
                if self.format == FloatFormat::DoubleDouble && span.high.is_infinite() {
                    rounded = rounded.with(INFINITE);
                }
            }
            rounded
        };
        FloatFacts { positive: round(x.positive, positive), negative: round(x.negative, negative) }
    }

    fn canonicalize(self, operand: FloatFacts) -> FloatFacts {
        let mut result = operand.without(FloatClass::NAN).in_format(self.format);
        // Unlike arithmetic, this must flush.
        for kind in [self.env.denormals.input, self.env.denormals.output] {
            result = result.maybe_flushed(kind);
            if matches!(kind, DenormalKind::PreserveSign | DenormalKind::PositiveZero) {
                result = result.without(FloatClass::SUBNORMAL);
            }
        }
        result.or_invalid_if(operand.can_be(FloatClass::NAN))
    }

    /// The result of an intrinsic that takes two floats.
    pub(crate) fn binary(self, function: Intrinsic, a: FloatFacts, b: FloatFacts) -> FloatFacts {
        use Intrinsic::*;
        if function == CopySign {
            return a.copy_sign(b);
        }
        let (a, b) = (self.read(a), self.read(b));
        let nans = a.join(b).propagated_nans();
        self.write(match function {
            MinNum | Minimum | MinimumNum => self.minimum(function, a, b),
            MaxNum | Maximum | MaximumNum => {
                self.minimum(function, a.negated(), b.negated()).negated()
            }
            Atan2 => a.signs_on(up_to(4.0)).join(nans),
            Pow if !a.can_be(FloatClass::NEGATIVE) => {
                FloatFacts::of(FloatClass::POSITIVE).join(nans)
            }
            _ => FloatFacts::UNKNOWN,
        })
    }

    /// The lesser operand, with the NaNs and zeros of `function`'s family.
    fn minimum(self, function: Intrinsic, a: FloatFacts, b: FloatFacts) -> FloatFacts {
        use Intrinsic::*;
        let propagates = matches!(function, Minimum | Maximum);
        let is_ieee_2008 = matches!(function, MinNum | MaxNum);
        let chosen = |x: FloatFacts, other: FloatFacts| {
            if !propagates && other.can_be(FloatClass::NAN) {
                return x.without(FloatClass::NAN);
            }
            let kept = self.satisfying(FloatPredicate::Ole, x, other);
            // LLVM 22 orders the zeros for `minnum` too, but earlier versions and libms do not.
            let loses = !is_ieee_2008 && !other.can_be(ABOVE_ZERO | FloatClass::POS_ZERO);
            if loses { kept.without(FloatClass::POS_ZERO) } else { kept }
        };
        let gives_nan = propagates
            || a.can_be(FloatClass::NAN) && b.can_be(FloatClass::NAN)
            || is_ieee_2008 && a.join(b).can_be(FloatClass::SNAN);
        chosen(a, b).join(chosen(b, a)).join(a.join(b).propagated_nans().when(gives_nan))
    }

    /// Whether `chosen` can stand for the minimum or maximum of itself and `other`.
    pub(crate) fn always_chooses(
        self,
        function: Intrinsic,
        flags: Flags,
        chosen: FloatFacts,
        other: FloatFacts,
    ) -> bool {
        use Intrinsic::*;
        let [chosen, other] = match function {
            MinNum | Minimum | MinimumNum => [chosen, other],
            MaxNum | Maximum | MaximumNum => [chosen.negated(), other.negated()],
            _ => return false,
        }
        .map(|operand| operand.under(flags));
        let flushes = self.env.denormals.input != DenormalKind::Ieee;
        let is_number = |facts: FloatFacts| facts.can_be(FloatClass::NAN.complement());
        let nans_agree = match function {
            Minimum | Maximum => !(other.can_be(FloatClass::NAN) && is_number(chosen)),
            MinNum | MaxNum if other.can_be(FloatClass::SNAN) && is_number(chosen) => false,
            _ => !(chosen.can_be(FloatClass::NAN) && is_number(other)),
        };
        let zeros_agree = flags.contains(Flags::NSZ)
            || !chosen.can_be(FloatClass::POS_ZERO)
            || !other.can_be(FloatClass::NEG_ZERO);
        let meets_flush = flushes
            && (chosen.can_be(FloatClass::SUBNORMAL)
                || chosen.can_be(FloatClass::ZERO) && other.can_be(FloatClass::SUBNORMAL));
        nans_agree
            && zeros_agree
            && !meets_flush
            && self.satisfying(FloatPredicate::Ogt, chosen, other).is_empty()
    }

    /// `base` to an integer power that may or may not be odd.
    pub(crate) fn powi(self, base: FloatFacts, maybe_odd: bool) -> FloatFacts {
        let base = self.read(base);
        let numbers = match maybe_odd && base.can_be(FloatClass::NEGATIVE) {
            true => FloatClass::NAN.complement(),
            false => FloatClass::POSITIVE,
        };
        FloatFacts::of(numbers).join(base.propagated_nans())
    }

    /// The first result of `frexp`.
    pub(crate) fn mantissa(self, operand: FloatFacts) -> FloatFacts {
        let operand = self.read(operand);
        let unit = Side::spanning(Span::new(0.5, 1.0).meet(Span::point(1.0).below(self.format)));
        let unit = if self.format == FloatFormat::DoubleDouble { unit } else { unit.only(NORMAL) };
        let numbers = operand.map(|side| {
            side.only(ZERO | INFINITE).join(if side.has(SPANNED) { unit } else { Side::EMPTY })
        });
        numbers.join(operand.propagated_nans())
    }
}
