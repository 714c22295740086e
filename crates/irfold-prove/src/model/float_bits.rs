//! What can be read off a float's bits: its class, its sign and its order.

use irfold_ops::{FloatClass, FloatPredicate};

use super::{Lane, Scalar};
use crate::smt::{FloatFn, Format, Term};

impl Format {
    pub(crate) const HALF: Self = Self { exponent: 5, fraction: 10 };
    pub(crate) const BFLOAT: Self = Self { exponent: 8, fraction: 7 };
    pub(crate) const SINGLE: Self = Self { exponent: 8, fraction: 23 };
    pub(crate) const DOUBLE: Self = Self { exponent: 11, fraction: 52 };
    pub(crate) const QUAD: Self = Self { exponent: 15, fraction: 112 };

    pub(crate) fn width(self) -> u32 {
        1 + self.exponent + self.fraction
    }

    pub(super) fn bias(self) -> u32 {
        (1 << (self.exponent - 1)) - 1
    }

    pub(super) fn infinity(self) -> u128 {
        ((1 << self.exponent) - 1) << self.fraction
    }

    fn quiet_bit(self) -> u128 {
        1 << (self.fraction - 1)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Float<'t> {
    pub(crate) format: Format,
    pub(crate) bits: Term<'t>,
}

impl<'t> Float<'t> {
    pub(crate) fn of(lane: Lane<'t>) -> Option<Self> {
        let Scalar::Float(format) = lane.ty else { return None };
        Some(Self { format, bits: lane.bits })
    }

    pub(crate) fn lane(self) -> Lane<'t> {
        Lane::new(Scalar::Float(self.format), self.bits)
    }

    pub(super) fn with(self, bits: Term<'t>) -> Self {
        Self { bits, ..self }
    }

    fn pattern(self, bits: u128) -> Self {
        self.with(self.bits.like(bits))
    }

    /// `value` in this float's format, in which it must be normal or special, and exact.
    pub(crate) fn like(self, value: f64) -> Self {
        let Format { fraction, .. } = self.format;
        let magnitude = match value.abs() {
            0.0 => 0,
            f64::INFINITY => self.format.infinity(),
            _ if value.is_nan() => self.format.infinity() | self.format.quiet_bit(),
            number => {
                let bits = u128::from(number.to_bits());
                let exponent = (bits >> 52) + u128::from(self.format.bias()) - 1023;
                exponent << fraction | (bits % (1 << 52)) << 64 >> (116 - fraction)
            }
        };
        self.pattern(magnitude).with_sign(self.bits.terms.bool(value.is_sign_negative()))
    }

    pub(crate) fn largest(self) -> Self {
        self.pattern(self.format.infinity() - 1)
    }

    /// Two to the power of `exponent`, or infinity if that is too large.
    pub(super) fn power_of_two(self, exponent: u32) -> Self {
        let biased = (exponent + self.format.bias()).min((1 << self.format.exponent) - 1);
        self.pattern(u128::from(biased) << self.format.fraction)
    }

    pub(crate) fn sign(self) -> Term<'t> {
        self.bits.sign()
    }

    pub(super) fn magnitude(self) -> Term<'t> {
        self.bits.extract(0, self.format.width() - 1)
    }

    pub(crate) fn with_sign(self, sign: Term<'t>) -> Self {
        self.with(sign.concat(self.magnitude()))
    }

    pub(super) fn negated(self) -> Self {
        self.with_sign(!self.sign())
    }

    /// This float if `condition` holds, else `other`.
    pub(crate) fn when(self, condition: Term<'t>, other: Self) -> Self {
        self.with(condition.pick(self.bits, other.bits))
    }

    pub(crate) fn is_nan(self) -> Term<'t> {
        self.magnitude().like(self.format.infinity()).ult(self.magnitude())
    }

    pub(super) fn is_signalling(self) -> Term<'t> {
        self.is_nan() & !self.bits.bit(self.format.fraction - 1)
    }

    pub(super) fn is_infinite(self) -> Term<'t> {
        self.magnitude().is(self.format.infinity())
    }

    pub(super) fn is_zero(self) -> Term<'t> {
        self.magnitude().is(0)
    }

    pub(super) fn is_subnormal(self) -> Term<'t> {
        self.bits.extract(self.format.fraction, self.format.exponent).is(0) & !self.is_zero()
    }

    /// With the quiet bit set, if it is a NaN.
    pub(crate) fn quieted(self) -> Self {
        self.with(self.bits | self.bits.like(self.format.quiet_bit())).when(self.is_nan(), self)
    }

    /// Whether its class is in `mask`, which is numbered as for `llvm.is.fpclass`.
    pub(crate) fn is_in_mask(self, mask: Term<'t>) -> Term<'t> {
        let signed = |negative, positive| self.sign().pick(mask.bit(negative), mask.bit(positive));
        let finite = self.is_subnormal().pick(signed(4, 7), signed(3, 8));
        let number =
            self.is_infinite().pick(signed(2, 9), self.is_zero().pick(signed(5, 6), finite));
        self.is_nan().pick(self.is_signalling().pick(mask.bit(0), mask.bit(1)), number)
    }

    pub(crate) fn is_in(self, classes: FloatClass) -> Term<'t> {
        self.is_in_mask(self.bits.terms.int(10, classes.mask().into()))
    }

    /// The order of numbers in which -0.0 comes before +0.0.
    pub(super) fn precedes(self, other: Self) -> Term<'t> {
        let (a, b) = (self.magnitude(), other.magnitude());
        self.sign().pick(!other.sign() | b.ult(a), !other.sign() & a.ult(b))
    }

    pub(crate) fn compare(self, predicate: FloatPredicate, other: Self) -> Term<'t> {
        let holds = |names: &[&str]| self.bits.terms.bool(names.contains(&predicate.name()));
        let unordered = holds(&["uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true"]);
        let equal = holds(&["oeq", "oge", "ole", "ord", "ueq", "uge", "ule", "true"]);
        let less = holds(&["olt", "ole", "one", "ord", "ult", "ule", "une", "true"]);
        let greater = holds(&["ogt", "oge", "one", "ord", "ugt", "uge", "une", "true"]);
        let same = self.bits.equals(other.bits) | self.is_zero() & other.is_zero();
        let ordered = same.pick(equal, self.precedes(other).pick(less, greater));
        (self.is_nan() | other.is_nan()).pick(unordered, ordered)
    }

    /// SMT-LIB's function `name` of this float and `others`.
    pub(crate) fn apply(self, name: &'static str, rounding: Term<'t>, others: &[Self]) -> Self {
        let mut args = vec![rounding, self.bits];
        args.extend(others.iter().map(|other| other.bits));
        self.with(rounding.terms.float(FloatFn::Named(name, self.format), &args, self.bits.width()))
    }

    pub(super) fn convert(self, format: Format, rounding: Term<'t>) -> Self {
        let function = FloatFn::Convert(self.format, format);
        Self {
            format,
            bits: rounding.terms.float(function, &[rounding, self.bits], format.width()),
        }
    }

    /// The NaN of `format` with as much of this one's payload as fits, from the top.
    pub(super) fn payload_in(self, format: Format) -> Self {
        let (terms, own) = (self.bits.terms, self.format.fraction);
        let padded = self.bits.extract(0, own).concat(terms.int(format.fraction, 0));
        let head = terms.int(format.exponent + 1, (1 << format.exponent) - 1);
        Self { format, bits: head.concat(padded.extract(own, format.fraction)) }
    }
}
