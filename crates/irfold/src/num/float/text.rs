//! Floats as text, and as the doubles by which IR spells the narrower formats.

use std::fmt;

use dashu_int::UBig;

use super::{Exact, Float, FloatFormat};
use crate::num::Rounding;

/// No format reaches a power of ten this far from one.
const DECIMAL_RANGE: i64 = 5000;

impl Float {
    /// The value nearest to a decimal number such as `-1.5e3`. `None` for any other text.
    pub fn parse(format: FloatFormat, text: &str) -> Option<Self> {
        let (number, power) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let ((negative, number), (shrinks, power)) = (split_sign(number), split_sign(power));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let digits = [whole, fraction].concat();
        let is_number = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
        if !is_number(&digits) || !is_number(power) {
            return None;
        }
        match format {
            FloatFormat::Single => return text.parse::<f32>().ok().map(Self::from),
            FloatFormat::Double => return text.parse::<f64>().ok().map(Self::from),
            _ => {}
        }
        let power = i64::from(power.parse().unwrap_or(u32::MAX));
        let power = (if shrinks { -power } else { power } - fraction.len() as i64)
            .clamp(-DECIMAL_RANGE - digits.len() as i64, DECIMAL_RANGE);
        let value = Exact { negative, mantissa: digits.parse().ok()?, exponent: 0 };
        let scale = Exact::new(UBig::from(10u8).pow(power.unsigned_abs() as usize).into(), 0);
        Some(if power < 0 { value.quotient(&scale) } else { value * scale }.nearest(format))
    }

    /// The same value in `format`, if nothing is lost. Unlike a conversion, this leaves a
    /// signalling NaN signalling: IR spells a `float` or a `half` as the equal `double`.
    pub(crate) fn respell(self, format: FloatFormat) -> Option<Self> {
        if format == self.format {
            Some(self)
        } else if self.is_nan() {
            let nan = self.with_payload_in(format);
            (nan.with_payload_in(self.format) == self).then_some(nan)
        } else {
            let (value, status) = self.convert(format, Rounding::NearestEven);
            status.is_empty().then_some(value)
        }
    }
}

pub(super) fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['+', '-']).unwrap_or(text))
}

/// The value as every LLVM reads it: in decimal if six digits give it exactly, and else as its bits.
impl fmt::Display for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [low, high] = self.words;
        match self.format {
            FloatFormat::Half => write!(f, "0xH{low:04X}"),
            FloatFormat::BFloat => write!(f, "0xR{low:04X}"),
            FloatFormat::X87 => write!(f, "0xK{high:04X}{low:016X}"),
            FloatFormat::Quad => write!(f, "0xL{low:016X}{high:016X}"),
            FloatFormat::DoubleDouble => write!(f, "0xM{low:016X}{high:016X}"),
            FloatFormat::Single | FloatFormat::Double => {
                let bits = self.respell(FloatFormat::Double).ok_or(fmt::Error)?.words[0];
                let decimal = format!("{:.5e}", f64::from_bits(bits));
                match decimal.split_once('e') {
                    Some((digits, power)) if decimal.parse().map(f64::to_bits) == Ok(bits) => {
                        let (negative, power) = split_sign(power);
                        write!(f, "{digits}0e{}{power:0>2}", if negative { '-' } else { '+' })
                    }
                    _ => write!(f, "0x{bits:X}"),
                }
            }
        }
    }
}

impl fmt::Debug for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {self}", self.format.name())
    }
}
