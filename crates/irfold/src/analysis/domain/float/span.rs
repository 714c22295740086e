//! Bounds on the magnitude of a finite number that is not zero.
//!
//! Bounds are `f64`s whatever the format. Rust defines their arithmetic exactly, so nothing depends
//! on the host. For a format that fits in an `f64` the bounds are values of that format, and lose
//! nothing. For a wider one they are rounded outward, and zero and infinity stand for "no bound".

use irfold_ops::FloatClass;

use crate::num::{Float, FloatFormat, Int, Rounding};

/// The magnitudes from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Span {
    pub(super) low: f64,
    pub(super) high: f64,
}

impl Span {
    pub(super) const ALL: Self = Self::new(0.0, f64::INFINITY);
    pub(super) const EMPTY: Self = Self::new(f64::INFINITY, 0.0);

    pub(super) const fn new(low: f64, high: f64) -> Self {
        Self { low, high }
    }

    /// The span that holds the magnitude of `value`, which is finite.
    pub(super) fn around(value: Float) -> Self {
        let bound = |rounding| value.abs().convert(FloatFormat::Double, rounding).0.to_f64();
        match value.format() {
            FloatFormat::DoubleDouble => Self::ALL,
            format if fits(format) => Self::point(value.to_f64().abs()),
            _ => Self::new(bound(Rounding::TowardZero), bound(Rounding::Upward)),
        }
    }

    /// The span that holds `value`, read as unsigned.
    pub(super) fn around_int(value: &Int) -> Self {
        let dropped = value.active_bits().saturating_sub(f64::MANTISSA_DIGITS);
        let top = value.lshr(dropped).low_u64();
        let above = top + u64::from(value.trailing_zeros() < dropped);
        let scale = power_of_two(dropped.into());
        Self::new((top as f64 * scale).min(f64::MAX), above as f64 * scale)
    }

    pub(super) const fn point(magnitude: f64) -> Self {
        Self::new(magnitude, magnitude)
    }

    /// The magnitudes of `format`'s subnormal numbers, normal numbers or both, as `classes` says.
    pub(super) fn of_classes(classes: FloatClass, format: FloatFormat) -> Self {
        let (subnormal, normal) = match format {
            FloatFormat::DoubleDouble => (Self::ALL, Self::ALL),
            FloatFormat::X87 | FloatFormat::Quad => (Self::new(0.0, 0f64.next_up()), Self::ALL),
            _ => {
                let least_normal = power_of_two(format.min_exponent().into());
                let step = power_of_two(1 - i64::from(format.precision()));
                let greatest = (2.0 - step) * power_of_two(format.max_exponent().into());
                // Arithmetic on subnormal `f64`s is slow.
                let least = power_of_two(
                    i64::from(format.min_exponent()) + 1 - i64::from(format.precision()),
                );
                let below = if format == FloatFormat::Double {
                    least_normal.next_down()
                } else {
                    least_normal - least
                };
                (Self::new(least, below), Self::new(least_normal, greatest))
            }
        };
        let part = |class, span| if classes.intersects(class) { span } else { Self::EMPTY };
        part(FloatClass::SUBNORMAL, subnormal).join(part(FloatClass::NORMAL, normal))
    }

    pub(super) fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub(super) fn meet(self, other: Self) -> Self {
        let common = Self::new(self.low.max(other.low), self.high.min(other.high));
        if common.is_empty() { Self::EMPTY } else { common }
    }

    pub(super) fn join(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub(super) fn map(self, monotone: impl Fn(f64) -> f64) -> Self {
        Self::new(monotone(self.low), monotone(self.high))
    }

    /// True bounds, given the `f64`s nearest to them.
    pub(super) fn outward(self) -> Self {
        Self::new(self.low.next_down().max(0.0), self.high.next_up())
    }

    /// Bounds on these magnitudes once rounded to `format`. Zero and infinity can come out.
    pub(super) fn rounded(self, format: FloatFormat, rounding: Option<Rounding>) -> Self {
        if rounding == Some(Rounding::NearestEven) {
            return self.map(|bound| round(bound, format, f64::round_ties_even));
        }
        let greatest = Self::of_classes(FloatClass::NORMAL, format).high.min(f64::MAX);
        let low = round(self.low, format, f64::floor).min(greatest);
        Self::new(low, round(self.high, format, f64::ceil))
    }

    /// The magnitudes in `format` that are less than one of these.
    pub(super) fn below(self, format: FloatFormat) -> Self {
        let high = if fits(format) { self.high.next_down() } else { self.high };
        Self::new(0.0, round(high, format, f64::floor))
    }

    /// The magnitudes in `format` that are greater than one of these.
    pub(super) fn above(self, format: FloatFormat) -> Self {
        let low = if fits(format) { self.low.next_up() } else { self.low };
        Self::new(round(low, format, f64::ceil), f64::INFINITY)
    }
}

/// Whether an `f64` holds every value of `format`.
pub(super) fn fits(format: FloatFormat) -> bool {
    format.precision() <= f64::MANTISSA_DIGITS
}

/// Zero or infinity past the range of an `f64`.
pub(super) fn power_of_two(exponent: i64) -> f64 {
    match exponent {
        ..-1074 => 0.0,
        -1074..-1022 => f64::from_bits(1 << (exponent + 1074)),
        -1022..1024 => f64::from_bits(((exponent + 1023) as u64) << 52),
        _ => f64::INFINITY,
    }
}

/// `magnitude` in `format`, with `to_integer` picking among the neighbours.
fn round(magnitude: f64, format: FloatFormat, to_integer: fn(f64) -> f64) -> f64 {
    if format.precision() >= f64::MANTISSA_DIGITS || magnitude.is_infinite() {
        return magnitude;
    }
    let exponent = ((magnitude.to_bits() >> 52) as i64 - 1023).max(format.min_exponent().into());
    let unit = power_of_two(exponent + 1 - i64::from(format.precision()));
    let rounded = to_integer(magnitude / unit) * unit;
    let limit = power_of_two(i64::from(format.max_exponent()) + 1);
    if rounded < limit { rounded } else { f64::INFINITY }
}
