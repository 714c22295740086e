//! The results of the operations that IEEE 754 rounds correctly.
//!
//! A set is cut into pieces on which an operation is monotone. Rounding is monotone too, so the
//! ends of the pieces bound the result.

use irfold_ops::{FloatClass, Signedness};

use super::FloatFacts;
use super::side::{INFINITE, NORMAL, SPANNED, SUBNORMAL, Side, ZERO};
use super::span::{Span, fits, power_of_two};
use crate::num::{FloatEnv, FloatFormat, Int, Rounding};

/// The transfer functions of one format in one environment. Fast-math flags are the caller's job:
/// see [`FloatFacts::under`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct FloatOps {
    pub(crate) format: FloatFormat,
    pub(crate) env: FloatEnv,
}

/// The operands of a binary operator.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Operands {
    Distinct(FloatFacts, FloatFacts),
    /// One value twice. It must not be undef, whose uses can differ.
    Same(FloatFacts),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Magnitude {
    Zero,
    Finite(Span),
    Infinite,
}
use Magnitude::{Finite, Infinite, Zero};

#[derive(Clone, Copy, Debug, PartialEq)]
struct Piece {
    negative: bool,
    magnitude: Magnitude,
}

const INVALID: FloatFacts = FloatFacts::of(FloatClass::QNAN);

impl FloatFacts {
    fn pieces(self) -> impl Iterator<Item = Piece> + Clone {
        [(false, self.positive), (true, self.negative)].into_iter().flat_map(|(negative, side)| {
            [(ZERO, Zero), (SPANNED, Finite(side.span)), (INFINITE, Infinite)]
                .into_iter()
                .filter(move |&(classes, _)| side.has(classes))
                .map(move |(_, magnitude)| Piece { negative, magnitude })
        })
    }

    fn integers_if(self, integral: bool) -> Self {
        if integral { self.map(Side::integers) } else { self }
    }
}

impl Piece {
    fn facts(self) -> FloatFacts {
        let side = match self.magnitude {
            Zero => Side::of(ZERO),
            Finite(span) => Side::spanning(span),
            Infinite => Side::of(INFINITE),
        };
        FloatFacts::signed(self.negative, side)
    }
}

impl Operands {
    fn both(self) -> [FloatFacts; 2] {
        match self {
            Self::Distinct(a, b) => [a, b],
            Self::Same(a) => [a, a],
        }
    }

    /// The common case, in which a sum, a product or a quotient can be anything.
    fn are_unknown(self) -> bool {
        matches!(self, Self::Distinct(a, b) if a == FloatFacts::UNKNOWN && b == FloatFacts::UNKNOWN)
    }

    fn are_integral(self) -> bool {
        self.both().iter().all(|operand| operand.is_integral())
    }
}

impl FloatOps {
    /// What an operation may take `operand` for.
    pub(crate) fn read(self, operand: FloatFacts) -> FloatFacts {
        operand.in_format(self.format).maybe_flushed(self.env.denormals.input)
    }

    /// What an operation may give for `result`.
    pub(crate) fn write(self, result: FloatFacts) -> FloatFacts {
        result.in_format(self.format).maybe_flushed(self.env.denormals.output)
    }

    /// The rounded magnitudes of numbers within `span`.
    fn rounded(self, span: Span) -> Side {
        let span = span.rounded(self.format, self.env.rounding);
        let class_if = |reached, class| if reached { class } else { FloatClass::NONE };
        let ends = class_if(span.low == 0.0, ZERO) | class_if(span.high.is_infinite(), INFINITE);
        let inside = span.high > 0.0 && span.low.is_finite();
        Side::spanning(if inside { span } else { Span::EMPTY }).with(ends)
    }

    /// As [`Self::rounded`], for bounds that one `f64` operation computed.
    ///
    /// An `f64` has more than twice the digits of each narrower format, so rounding to nearest
    /// twice is the same as rounding once.
    fn computed(self, span: Span) -> Side {
        self.rounded(match self.format {
            FloatFormat::DoubleDouble => Span::ALL,
            _ if fits(self.format) && self.env.rounding == Some(Rounding::NearestEven) => span,
            _ => span.outward(),
        })
    }

    /// The union of `apply` over the pairs of pieces that can occur together.
    fn pairwise(
        self,
        operands: Operands,
        apply: impl Fn(Piece, Piece) -> FloatFacts,
    ) -> FloatFacts {
        let [a, b] = operands.both().map(|operand| self.read(operand));
        let mut result = a.join(b).propagated_nans();
        for x in a.pieces() {
            for y in b.pieces().filter(|&y| matches!(operands, Operands::Distinct(..)) || x == y) {
                result = result.join(apply(x, y));
            }
        }
        result
    }

    /// The zero that is left when opposite numbers are added.
    fn cancelled(self) -> FloatFacts {
        FloatFacts::of(match self.env.rounding {
            Some(Rounding::Downward) => FloatClass::NEG_ZERO,
            Some(_) => FloatClass::POS_ZERO,
            None => FloatClass::ZERO,
        })
    }

    /// `x + y`, where `round` gives the magnitudes of a sum that is not zero.
    fn sum(self, x: Piece, y: Piece, round: impl Fn(Span) -> Side) -> FloatFacts {
        let opposite = x.negative != y.negative;
        match (x.magnitude, y.magnitude) {
            (Infinite, Infinite) if opposite => INVALID,
            (Zero, Zero) if opposite => self.cancelled(),
            (Infinite, _) | (_, Zero) => x.facts(),
            (_, Infinite) | (Zero, _) => y.facts(),
            (Finite(a), Finite(b)) if opposite => {
                let excess = |a: Span, b: Span| match a.high > b.low {
                    true => round(Span::new((a.low - b.high).max(0.0), a.high - b.low))
                        .only(FloatClass::FINITE),
                    false => Side::EMPTY,
                };
                let zero = if a.meet(b).is_empty() { FloatFacts::EMPTY } else { self.cancelled() };
                zero.join(FloatFacts::signed(x.negative, excess(a, b)))
                    .join(FloatFacts::signed(y.negative, excess(b, a)))
            }
            (Finite(a), Finite(b)) => {
                FloatFacts::signed(x.negative, round(Span::new(a.low + b.low, a.high + b.high)))
            }
        }
    }

    pub(crate) fn add(self, operands: Operands) -> FloatFacts {
        if operands.are_unknown() {
            return FloatFacts::UNKNOWN;
        }
        // A sum too small to be normal is exact, so none underflows to zero.
        let round = |span| self.computed(span).only(ZERO.complement());
        let sums = self.pairwise(operands, |x, y| self.sum(x, y, round));
        self.write(sums.integers_if(operands.are_integral()))
    }

    pub(crate) fn sub(self, operands: Operands) -> FloatFacts {
        if operands.are_unknown() {
            return FloatFacts::UNKNOWN;
        }
        match operands {
            // The second operand is flushed before it is negated.
            Operands::Distinct(a, b) => self.add(Operands::Distinct(a, self.read(b).negated())),
            Operands::Same(_) => self.pairwise(operands, |x, _| match x.magnitude {
                Infinite => INVALID,
                _ => self.cancelled(),
            }),
        }
    }

    fn product(x: Piece, y: Piece, round: impl Fn(Span) -> Side) -> FloatFacts {
        let side = match (x.magnitude, y.magnitude) {
            (Zero, Infinite) | (Infinite, Zero) => return INVALID,
            (Zero, _) | (_, Zero) => Side::of(ZERO),
            (Infinite, _) | (_, Infinite) => Side::of(INFINITE),
            (Finite(a), Finite(b)) => round(Span::new(a.low * b.low, a.high * b.high)),
        };
        FloatFacts::signed(x.negative != y.negative, side)
    }

    pub(crate) fn mul(self, operands: Operands) -> FloatFacts {
        if operands.are_unknown() {
            return FloatFacts::UNKNOWN;
        }
        let products = self.pairwise(operands, |x, y| Self::product(x, y, |s| self.computed(s)));
        self.write(products.integers_if(operands.are_integral()))
    }

    pub(crate) fn div(self, operands: Operands) -> FloatFacts {
        if operands.are_unknown() {
            return FloatFacts::UNKNOWN;
        }
        self.write(self.pairwise(operands, |x, y| {
            let side = match (x.magnitude, y.magnitude) {
                (Zero, Zero) | (Infinite, Infinite) => return INVALID,
                (Zero, _) | (_, Infinite) => Side::of(ZERO),
                (Infinite, _) | (_, Zero) => Side::of(INFINITE),
                _ if matches!(operands, Operands::Same(_)) => Side::spanning(Span::point(1.0)),
                (Finite(a), Finite(b)) => self.computed(Span::new(a.low / b.high, a.high / b.low)),
            };
            FloatFacts::signed(x.negative != y.negative, side)
        }))
    }

    pub(crate) fn rem(self, operands: Operands) -> FloatFacts {
        let remainders = self.pairwise(operands, |x, y| {
            let side = match (x.magnitude, y.magnitude) {
                (Infinite, _) | (_, Zero) => return INVALID,
                (Zero, _) | (_, Infinite) => return x.facts(),
                _ if matches!(operands, Operands::Same(_)) => Side::of(ZERO),
                (Finite(a), Finite(b)) if a.high < b.low => return x.facts(),
                (Finite(a), Finite(b)) => {
                    Side::spanning(b.below(self.format).meet(Span::new(0.0, a.high))).with(ZERO)
                }
            };
            FloatFacts::signed(x.negative, side)
        });
        self.write(remainders.integers_if(operands.are_integral()))
    }

    /// The product of `factors` plus `addend`, rounded once.
    pub(crate) fn fma(self, factors: Operands, addend: FloatFacts) -> FloatFacts {
        let exact = |span: Span| Side::spanning(span.outward());
        let products = self.pairwise(factors, |x, y| Self::product(x, y, exact));
        let addend = self.read(addend);
        let mut sums = FloatFacts::EMPTY;
        for x in products.pieces() {
            for y in addend.pieces() {
                sums = sums.join(self.sum(x, y, exact));
            }
        }
        let result =
            self.round_numbers(sums).join(products.join(addend).join(sums).propagated_nans());
        self.write(result.integers_if(factors.are_integral() && addend.is_integral()))
    }

    /// The members of `exact` that are not NaNs, rounded.
    fn round_numbers(self, exact: FloatFacts) -> FloatFacts {
        self.map_finite(exact, |span| self.rounded(span))
    }

    /// The zeros and infinities of `operand`, and `apply` of its other numbers.
    fn map_finite(self, operand: FloatFacts, apply: impl Fn(Span) -> Side) -> FloatFacts {
        operand.map(|side| {
            let finite = if side.has(SPANNED) { apply(side.span) } else { Side::EMPTY };
            finite.join(side.only(ZERO | INFINITE))
        })
    }

    pub(crate) fn sqrt(self, operand: FloatFacts) -> FloatFacts {
        let operand = self.read(operand);
        let domain = FloatClass::POSITIVE | FloatClass::ZERO;
        let root = |span: Span| self.computed(span.map(f64::sqrt)).only(NORMAL);
        let roots = self.map_finite(operand.only(domain), root).join(operand.propagated_nans());
        let invalid = operand.can_be(FloatClass::NEGATIVE.without(domain));
        self.write(if invalid { roots.join(INVALID) } else { roots })
    }

    /// `operand` times two to a power from `least` to `greatest`.
    pub(crate) fn ldexp(self, operand: FloatFacts, least: i64, greatest: i64) -> FloatFacts {
        let operand = self.read(operand);
        let scaled = self.map_finite(operand, |span| {
            let low = span.low * power_of_two(least.min(1023));
            let high = span.high * power_of_two(greatest.max(-1074));
            let mut side = self.computed(Span::new(low, high));
            if least >= 0 {
                side = side.only(ZERO.complement());
            }
            if greatest <= 0 { side.only(FloatClass::FINITE) } else { side }
        });
        self.write(scaled.join(operand.propagated_nans()))
    }

    /// `fpext` or `fptrunc` of `operand`, which `source` reads.
    pub(crate) fn convert(self, operand: FloatFacts, source: Self) -> FloatFacts {
        let operand = source.read(operand);
        let (from, to) = (source.format, self.format);
        let extends =
            from.precision() <= to.precision() && from.max_exponent() <= to.max_exponent();
        let numbers = if extends {
            operand.without(FloatClass::NAN).map(|mut side| {
                // A double-double calls more of its numbers subnormal than a double does.
                if side.has(SUBNORMAL) || side.has(NORMAL) && to == FloatFormat::DoubleDouble {
                    side.classes |= SPANNED;
                }
                side
            })
        } else {
            self.round_numbers(operand).integers_if(operand.is_integral())
        };
        self.write(numbers.join(operand.propagated_nans()))
    }

    /// `sitofp` or `uitofp` of an integer from `least` to `greatest`.
    pub(crate) fn of_int(self, least: &Int, greatest: &Int, signedness: Signedness) -> FloatFacts {
        let is_negative = |int: &Int| signedness == Signedness::Signed && int.is_negative();
        let magnitude = |int: &Int| if is_negative(int) { int.abs() } else { int.clone() };
        let side = |near: &Int, far: &Int| {
            let low = match is_negative(near) == is_negative(far) {
                true => Span::around_int(&magnitude(near)).low.max(1.0),
                false => 1.0,
            };
            let far = magnitude(far);
            let side = self.rounded(Span::new(low, Span::around_int(&far).high)).integers();
            let overflows = i64::from(far.active_bits()) > self.format.max_exponent().into();
            if overflows { side } else { side.only(FloatClass::FINITE) }
        };
        let mut facts = FloatFacts::EMPTY;
        if is_negative(least) {
            facts.negative = side(greatest, least);
        }
        if !is_negative(greatest) && !greatest.is_zero() {
            facts.positive = side(least, greatest);
        }
        if least.is_zero() || is_negative(least) != is_negative(greatest) {
            facts = facts.with(FloatClass::POS_ZERO);
        }
        facts.in_format(self.format)
    }
}
