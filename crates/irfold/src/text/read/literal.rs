//! Integer and float literals.

use super::lexer::{Fault, Lexer, Parsed, is_word_byte};
use super::parser::Parser;
use super::scan::{self, in_word};
use crate::ir::{ConstId, Id, Type, TypeId};
use crate::num::{Float, FloatFormat, Int, Width};

impl Lexer<'_> {
    /// The end of the number that comes next, in any spelling.
    pub(super) fn number_end(&self) -> usize {
        if self.sees(b"0x") || self.peek().is_ascii_alphabetic() {
            return scan::run_end(self.text, self.at, in_word);
        }
        let signed = |offset: usize| offset + usize::from(matches!(self.byte(offset), b'-' | b'+'));
        let whole = scan::digits_end(self.text, signed(self.at));
        if self.byte(whole) != b'.' {
            return whole;
        }
        let fraction = scan::digits_end(self.text, whole + 1);
        let exponent = signed(fraction + 1);
        let scaled =
            matches!(self.byte(fraction), b'e' | b'E') && self.byte(exponent).is_ascii_digit();
        if scaled { scan::digits_end(self.text, exponent) } else { fraction }
    }
}

impl Parser<'_, '_> {
    /// A number of type `ty`.
    #[inline]
    pub(super) fn literal(&mut self, ty: TypeId) -> Parsed<ConstId> {
        let negative = self.peek() == b'-';
        if let Some((magnitude, end)) = scan::decimal(self.text, self.at + usize::from(negative))
            && let Ok(magnitude) = i64::try_from(magnitude)
            && !is_word_byte(self.byte(end))
            && self.byte(end) != b'.'
            && let Some(constant) =
                self.small_int(ty, if negative { -magnitude } else { magnitude })
        {
            self.finish(end);
            return Ok(constant);
        }
        self.uncommon_literal(ty)
    }

    /// `None` unless `ty` is a scalar integer.
    #[inline(always)]
    pub(super) fn small_int(&mut self, ty: TypeId, value: i64) -> Option<ConstId> {
        let digest = (value as u64) ^ ((ty.index() as u64) << 20);
        match self.caches.ints.get(digest, (ty, value)) {
            None => self.new_small_int(ty, value, digest),
            known => known,
        }
    }

    #[inline(never)]
    fn new_small_int(&mut self, ty: TypeId, value: i64, digest: u64) -> Option<ConstId> {
        let Type::Int(width) = self.pool.types.get(ty) else { return None };
        let constant = self.pool.int(ty, Int::from_i64(width, value));
        Some(self.caches.ints.set(digest, (ty, value), constant))
    }

    #[inline(never)]
    fn uncommon_literal(&mut self, ty: TypeId) -> Parsed<ConstId> {
        let end = self.number_end();
        let spelling = str::from_utf8(&self.text[self.at..end]).unwrap_or_default();
        let constant = match self.pool.types.get(ty) {
            Type::Int(width) => int(width, spelling).map(|value| self.pool.int(ty, value)),
            Type::Float(format) => float(format, spelling).map(|value| self.pool.float(ty, value)),
            _ => None,
        };
        let shown = &spelling[..spelling.len().min(60)];
        let wrong = || {
            Fault::new(self.at, format!("`{shown}` is not a constant of type {}", self.show(ty)))
        };
        let constant = constant.ok_or_else(wrong)?;
        self.finish(end);
        Ok(constant)
    }
}

fn int(width: Width, spelling: &str) -> Option<Int> {
    if let Some(digits) = spelling.strip_prefix("u0x") {
        return Int::parse(width, digits, 16);
    }
    let Some(digits) = spelling.strip_prefix("s0x") else { return Int::parse(width, spelling, 10) };
    // The highest bit that is set is the sign, however many zeros are written before it.
    let (value, significant) = (Int::parse(width, digits, 16)?, digits.trim_start_matches('0'));
    let Some(top) = significant.chars().next().and_then(|digit| digit.to_digit(16)) else {
        return Some(value);
    };
    let sign_weight = format!("{:x}{}", 2 << top.ilog2(), "0".repeat(significant.len() - 1));
    Some(&value - &Int::parse(width, &sign_weight, 16)?)
}

fn float(format: FloatFormat, spelling: &str) -> Option<Float> {
    let Some(digits) = spelling.strip_prefix("0x") else {
        return Float::parse(FloatFormat::Double, spelling)
            .filter(|_| spelling.contains('.'))?
            .respell(format);
    };
    let hex = |digits: &str| {
        if digits.is_empty() {
            Some(0)
        } else {
            u64::from_str_radix(digits, 16).ok().map(u128::from)
        }
    };
    let bits = match (format, digits.split_at_checked(1)?) {
        (FloatFormat::Half, ("H", digits)) | (FloatFormat::BFloat, ("R", digits)) => {
            u16::from_str_radix(digits, 16).ok()?.into()
        }
        (FloatFormat::X87, ("K", digits)) => {
            let (high, low) = digits.split_at(digits.len().min(4));
            hex(high)? << 64 | hex(low)?
        }
        // The low half is written first, unless there are too few digits for it.
        (FloatFormat::Quad, ("L", digits)) | (FloatFormat::DoubleDouble, ("M", digits)) => {
            let (low, high) = digits.split_at_checked(16).unwrap_or(("", digits));
            hex(high)? << 64 | hex(low)?
        }
        _ => return Float::from_bits(FloatFormat::Double, hex(digits)?).respell(format),
    };
    Some(Float::from_bits(format, bits))
}
