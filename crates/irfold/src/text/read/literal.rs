//! Integer and float literals.

use super::lexer::{Fault, Lexer, Parsed, is_word_byte};
use super::parser::Parser;
use super::scan::{self, in_word};
use crate::ir::{Const, ConstId, Id, Type, TypeId};
use crate::num::{Float, Int, Width};

impl Lexer<'_> {
    /// The end of the number that comes next, in any spelling.
    pub(super) fn number_end(&self) -> usize {
        let signed = |offset: usize| offset + usize::from(matches!(self.byte(offset), b'-' | b'+'));
        let word_end = |offset: usize| scan::run_end(self.text, offset, in_word);
        let start = signed(self.at);
        if self.text[start..].starts_with(b"0x") || self.byte(start).is_ascii_alphabetic() {
            let end = word_end(start);
            return match self.byte(end) {
                // The payload in `+nan(0x1)`.
                b'(' if self.byte(word_end(end + 1)) == b')' => word_end(end + 1) + 1,
                // The fraction and the exponent in `0x1.8p+1`.
                b'.' => scan::digits_end(self.text, signed(word_end(end + 1))),
                _ => end,
            };
        }
        let whole = scan::digits_end(self.text, start);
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
            Type::Byte(width) => {
                int(width, spelling).map(|bits| self.pool.intern(ty, Const::Byte(bits)))
            }
            Type::Float(format) => Float::from_literal(format, spelling).map(|value| {
                let notes = &mut self.caches.notes;
                notes.saw_llvm_23 = notes.saw_llvm_23 || !Float::is_older_literal(format, spelling);
                self.pool.float(ty, value)
            }),
            _ => None,
        };
        let shown = &spelling[..spelling.len().min(60)];
        let wrong = || {
            Fault::syntax(self.at, format!("`{shown}` is not a constant of type {}", self.show(ty)))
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
