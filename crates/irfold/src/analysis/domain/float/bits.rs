//! From facts about a float to facts about its bits or its integer part, and back.

use irfold_ops::FloatClass;

use super::FloatFacts;
use super::side::{INFINITE, SPANNED, SUBNORMAL, Side, ZERO};
use super::span::{Span, fits};
use crate::num::{Float, FloatFormat};

/// The fields of an IEEE 754 interchange format, as masks.
struct Fields {
    sign: u128,
    exponent: u128,
    fraction: u128,
    quiet: u128,
}

impl Fields {
    fn of(format: FloatFormat) -> Option<Self> {
        if matches!(format, FloatFormat::X87 | FloatFormat::DoubleDouble) {
            return None;
        }
        let sign = 1 << (format.width().bits() - 1);
        let quiet = 1 << (format.precision() - 2);
        let fraction = 2 * quiet - 1;
        Some(Self { sign, exponent: sign - 1 - fraction, fraction, quiet })
    }
}

/// The sign bit. That of a double-double is in no one place: it depends on the byte order.
fn sign_mask(format: FloatFormat) -> u128 {
    u128::from(format != FloatFormat::DoubleDouble) << (format.width().bits() - 1)
}

impl FloatFacts {
    /// The floats whose bits include none of `zeros` and all of `ones`.
    pub(crate) fn of_bits(format: FloatFormat, zeros: u128, ones: u128) -> Self {
        let side = Fields::of(format).map_or(Side::ALL, |fields| {
            let Fields { sign, exponent, fraction, quiet } = fields;
            let can_be = |mask: u128, bits: u128| bits & zeros == 0 && mask & ones & !bits == 0;
            let has_fraction = fraction & !zeros != 0;
            let special = can_be(exponent, exponent);
            let classes = [
                (ZERO, can_be(sign - 1, 0)),
                (INFINITE, can_be(sign - 1, exponent)),
                (FloatClass::QNAN, special && can_be(quiet, quiet)),
                (FloatClass::SNAN, special && can_be(quiet, 0) && (quiet - 1) & !zeros != 0),
                (SUBNORMAL, can_be(exponent, 0) && has_fraction),
                (FloatClass::POS_NORMAL, exponent & !zeros != 0 && exponent & !ones != 0),
            ];
            let classes = classes.iter().filter(|(_, possible)| *possible);
            let side = Side::of(classes.fold(FloatClass::NONE, |all, (class, _)| all | *class));
            // Magnitudes are in the order of their bits.
            let bound = |bits: u128| {
                Span::around(Float::from_bits(format, (bits & !sign).min(exponent - 1)))
            };
            let span = Span::new(bound(ones).low, bound(!zeros & (sign - 1)).high);
            side.meet(Side::spanning(span).with(SPANNED.complement())).in_format(format)
        });
        let unless = |known: u128| if known & sign_mask(format) == 0 { side } else { Side::EMPTY };
        Self { positive: unless(ones), negative: unless(zeros) }
    }

    /// The bits that are clear in every member, and those that are set.
    pub(crate) fn known_bits(self, format: FloatFormat) -> (u128, u128) {
        let (mut zeros, mut ones) = (0, 0);
        let side = self.magnitudes().in_format(format);
        if let Some(Fields { sign, exponent, fraction, quiet }) = Fields::of(format) {
            let bits = |bound| Float::from_f64(format, bound).to_bits();
            let finite = match fits(format) && side.has(SPANNED) {
                true => (bits(side.span.low), bits(side.span.high)),
                false => (1, exponent - 1),
            };
            let runs = [
                (ZERO, (0, 0)),
                (SPANNED, finite),
                (INFINITE, (exponent, exponent)),
                (FloatClass::SNAN, (exponent + 1, exponent + quiet - 1)),
                (FloatClass::QNAN, (exponent + quiet, exponent + fraction)),
            ];
            if !side.is_empty() {
                (zeros, ones) = (sign - 1, sign - 1);
            }
            for (_, (first, last)) in runs.into_iter().filter(|&(class, _)| side.has(class)) {
                let varying = u128::MAX.unbounded_shr((first ^ last).leading_zeros());
                zeros &= !first & !varying;
                ones &= first & !varying;
            }
        }
        match self.sign_bit() {
            Some(true) => (zeros, ones | sign_mask(format)),
            Some(false) => (zeros | sign_mask(format), ones),
            None => (zeros, ones),
        }
    }

    /// Bounds on the finite members, truncated to integers. `None` stands for no bound.
    pub(crate) fn integer_bounds(self, format: FloatFormat) -> [Option<i128>; 2] {
        let facts = self.only(FloatClass::FINITE).in_format(format);
        let greatest = |facts: Self| {
            let bound = if facts.positive.has(SPANNED) {
                facts.positive.span.high
            } else if facts.can_be(FloatClass::ZERO) {
                0.0
            } else {
                -facts.negative.span.low
            };
            (bound.abs() < i128::MAX as f64).then_some(bound as i128)
        };
        [greatest(facts.negated()).map(|bound| -bound), greatest(facts)]
    }
}
