//! The float literals of IR, in the spellings of every LLVM from 14 to 23.

use dashu_int::UBig;

use super::text::split_sign;
use super::{Exact, Float, FloatFormat};

impl Float {
    /// The value of a literal of `format`, if `text` is one.
    ///
    /// LLVM 23 rounds a decimal to its own type. Earlier releases round it to a double, and refuse
    /// it unless its type holds that double exactly. Where both accept it they agree, so no
    /// literal's value depends on the release.
    pub(crate) fn from_literal(format: FloatFormat, text: &str) -> Option<Self> {
        let (negative, magnitude) = split_sign(text);
        let has_sign = magnitude.len() < text.len();
        match (magnitude.strip_prefix("0x"), magnitude.contains('.')) {
            (Some(digits), true) => hexadecimal(format, negative, digits),
            (None, true) => Self::parse(format, text),
            (Some(digits), false) if !has_sign => older_bits(format, digits),
            _ if has_sign => Some(not_finite(format, magnitude)?.signed(negative)),
            _ => {
                let digits = text.strip_prefix("f0x")?;
                let fits = 4 * digits.len() == format.width().bits() as usize;
                Some(Self::from_bits(format, hex(digits).filter(|_| fits)?))
            }
        }
    }

    /// Whether LLVM 22 too reads `text`, which is a literal of `format`.
    pub(crate) fn is_older_literal(format: FloatFormat, text: &str) -> bool {
        if text.contains("0x") {
            return text.starts_with("0x") && !text.contains('.');
        }
        format.width().bits() <= 64
            && Self::parse(FloatFormat::Double, text).and_then(|x| x.respell(format)).is_some()
    }
}

fn is_hex(digits: &str) -> bool {
    digits.bytes().all(|digit| digit.is_ascii_hexdigit())
}

fn hex(digits: &str) -> Option<u128> {
    u128::from_str_radix(digits, 16).ok().filter(|_| is_hex(digits))
}

/// `inf`, `qnan`, `nan(0x1)` or `snan(0x1)`. Bits of a payload that do not fit are dropped.
fn not_finite(format: FloatFormat, text: &str) -> Option<Float> {
    let quiet = 1 << (format.precision() - 2);
    let payload = |rest: &str| {
        let digits = rest.strip_suffix(')').filter(|digits| is_hex(digits))?;
        Some(hex(&digits[digits.len().saturating_sub(32)..])? & (quiet - 1))
    };
    let fraction = match text.split_once("(0x") {
        None if text == "inf" => 0,
        None if text == "qnan" => quiet,
        Some(("nan", rest)) => quiet | payload(rest)?,
        // With no bit set it would be an infinity, so LLVM sets the highest.
        Some(("snan", rest)) => match payload(rest)? {
            0 => quiet >> 1,
            payload => payload,
        },
        _ => return None,
    };
    // LLVM gives a `ppc_fp128` a fraction of 105 bits, and then converts it, which makes it quiet.
    let surplus = format.precision() - 1 - format.fraction_bits();
    let made_quiet = if surplus > 0 && fraction != 0 { quiet } else { 0 };
    Some(Float::from_fields(format, format.top_exponent(), (fraction | made_quiet) >> surplus))
}

/// What follows the `0x` of a number such as `0x1.8p+1`, rounded to `format`.
fn hexadecimal(format: FloatFormat, negative: bool, text: &str) -> Option<Float> {
    let (number, power) = text.split_once(['p', 'P'])?;
    let ((whole, fraction), (shrinks, power)) = (number.split_once('.')?, split_sign(power));
    let digits = [whole, fraction].concat();
    let is_number = !power.is_empty() && power.bytes().all(|digit| digit.is_ascii_digit());
    if whole.is_empty() || !is_hex(&digits) || !is_number {
        return None;
    }
    let power = i64::from(power.parse().unwrap_or(u32::MAX));
    let exponent = if shrinks { -power } else { power } - 4 * fraction.len() as i64;
    let mantissa = UBig::from_str_radix(&digits, 16).ok()?;
    Some(Exact { negative, mantissa, exponent }.nearest(format))
}

/// What follows the `0x` of a bit pattern: a letter for the format and its bits, or else the bits
/// of the equal double.
fn older_bits(format: FloatFormat, text: &str) -> Option<Float> {
    let word = |digits: &str| match digits {
        "" => Some(0),
        _ => hex(digits).filter(|&bits| bits <= u64::MAX.into()),
    };
    let bits = match (format, text.split_at_checked(1)?) {
        (FloatFormat::Half, ("H", digits)) | (FloatFormat::BFloat, ("R", digits)) => {
            hex(digits).filter(|&bits| bits <= u16::MAX.into())?
        }
        (FloatFormat::X87, ("K", digits)) => {
            let (high, low) = digits.split_at_checked(digits.len().min(4))?;
            word(high)? << 64 | word(low)?
        }
        // The low half is written first, unless there are too few digits for it.
        (FloatFormat::Quad, ("L", digits)) | (FloatFormat::DoubleDouble, ("M", digits)) => {
            let (low, high) = digits.split_at_checked(16).unwrap_or(("", digits));
            word(high)? << 64 | word(low)?
        }
        _ => return Float::from_bits(FloatFormat::Double, word(text)?).respell(format),
    };
    Some(Float::from_bits(format, bits))
}
