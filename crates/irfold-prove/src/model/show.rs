//! Spells the values of a counterexample.

use irfold::{Int, Width};

use super::{Lane, Pointer, Scalar};
use crate::smt::{Format, Term};

/// A value whose terms are constants. `others` are further values of an undef input.
pub(super) fn value(lanes: &[(Lane<'_>, Vec<Term<'_>>)]) -> String {
    let texts = lanes.iter().map(|(lane, others)| {
        if lane.poison.is_true() {
            return "poison".into();
        }
        let mut all = vec![scalar(*lane)];
        for text in others.iter().map(|&bits| scalar(Lane { bits, ..*lane })) {
            if !all.contains(&text) {
                all.push(text);
            }
        }
        if all.len() == 1 { all.concat() } else { format!("undef ({})", all.join(" or ")) }
    });
    let text = texts.collect::<Vec<_>>().join(", ");
    if lanes.len() == 1 { text } else { format!("<{text}>") }
}

/// The bits of a lane whose terms are constants, unless it is poison or has `others` that differ.
pub(super) fn bits(lane: Lane<'_>, others: &[Term<'_>]) -> Option<Int> {
    let is_one = !lane.poison.is_true() && others.iter().all(|&other| other == lane.bits);
    let number = is_one.then(|| lane.number())?;
    let byte = |at: u32| number.extract(at, (number.width() - at).min(8)).value().map(|b| b as u8);
    let bytes = (0..number.width()).step_by(8).map(byte).collect::<Option<Vec<_>>>()?;
    Some(Int::from_le_bytes(Width::new(number.width())?, &bytes))
}

fn scalar(lane: Lane<'_>) -> String {
    if let Some(Pointer { address, object, .. }) = Pointer::of(lane) {
        return match address.value() {
            Some(0) => "null".into(),
            _ => format!("{} (from {}..{})", hex(address), hex(object.start), hex(object.end)),
        };
    }
    match (lane.ty, lane.bits.value()) {
        (Scalar::Int(1), Some(bit)) => (bit == 1).to_string(),
        (Scalar::Int(width), Some(bits)) => {
            ((bits << (128 - width)).cast_signed() >> (128 - width)).to_string()
        }
        (Scalar::Float(format), Some(bits)) if format.width() <= 64 => match number(format, bits) {
            nan if nan.is_nan() => format!("nan ({})", hex(lane.bits)),
            number if format.width() == 64 => format!("{number:?}"),
            number => format!("{:?}", number as f32),
        },
        _ => hex(lane.bits),
    }
}

fn hex(bits: Term<'_>) -> String {
    let digit = |at: u32| bits.extract(at, (bits.width() - at).min(4)).value().unwrap_or(0);
    let digits: String =
        (0..bits.width()).step_by(4).rev().map(|at| format!("{:x}", digit(at))).collect();
    format!("0x{:0>1}", digits.trim_start_matches('0'))
}

fn number(format: Format, bits: u128) -> f64 {
    let magnitude = bits % (1 << (format.width() - 1));
    let (exponent, fraction) = (magnitude >> format.fraction, magnitude % (1 << format.fraction));
    let significand = fraction as f64 / (1u64 << format.fraction) as f64 + exponent.min(1) as f64;
    let number = match magnitude.cmp(&format.infinity()) {
        std::cmp::Ordering::Greater => f64::NAN,
        std::cmp::Ordering::Equal => f64::INFINITY,
        _ => significand * 2f64.powi(exponent.max(1) as i32 - format.bias() as i32),
    };
    if magnitude == bits { number } else { -number }
}
