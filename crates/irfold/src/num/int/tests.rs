//! Every operation against its definition on unbounded integers, on both sides of 64 bits.

use dashu_int::IBig;
use dashu_int::ops::{BitTest, RemEuclid};
use irfold_ops::Signedness::{self, Signed, Unsigned};

use super::{Int, Width};

const WIDTHS: [u32; 10] = [1, 2, 7, 32, 63, 64, 65, 128, 129, 200];

fn samples(width: Width) -> Vec<Int> {
    let mut rng = fastrand::Rng::with_seed(width.bits().into());
    let mut values = vec![Int::signed_min(width), Int::signed_max(width)];
    values.extend((-2..3).map(|value| Int::from_i64(width, value)));
    for _ in 0..6 {
        let bytes: Vec<u8> = (0..width.bytes()).map(|_| rng.u8(..)).collect();
        values.push(Int::from_le_bytes(width, &bytes).ashr(rng.u32(..width.bits())));
    }
    values
}

fn each_value(check: impl Fn(Width, &Int)) {
    for width in WIDTHS.map(Width::of) {
        samples(width).iter().for_each(|value| check(width, value));
    }
}

fn each_pair(check: impl Fn(Width, &Int, &Int, Signedness)) {
    each_value(|width, a| {
        for b in samples(width) {
            check(width, a, &b, Signed);
            check(width, a, &b, Unsigned);
        }
    });
}

/// The bits of `value`, lowest first.
fn bits(value: &Int) -> Vec<bool> {
    let number = value.to_big(Unsigned);
    (0..value.width().bits() as usize).map(|index| number.bit(index)).collect()
}

/// Checks the wrapped, checked and saturated forms of a result whose true value is `exact`.
fn check_forms(exact: IBig, sign: Signedness, wrapped: (Int, bool), saturated: Int) {
    let width = saturated.width();
    let modulus = IBig::ONE << width.bits() as usize;
    let least = if sign == Signed { -(&modulus >> 1) } else { IBig::ZERO };
    let clamped = exact.clone().clamp(least.clone(), &least + &modulus - 1);
    assert_eq!(wrapped.1, clamped != exact);
    assert_eq!(wrapped.0.to_big(sign), (exact - &least).rem_euclid(modulus) + least);
    assert_eq!(saturated.to_big(sign), clamped);
}

#[test]
fn arithmetic_matches_its_definition() {
    each_pair(|_, a, b, sign| {
        let (x, y) = (a.to_big(sign), b.to_big(sign));
        check_forms(&x + &y, sign, a.overflowing_add(b, sign), a.saturating_add(b, sign));
        check_forms(&x - &y, sign, a.overflowing_sub(b, sign), a.saturating_sub(b, sign));
        check_forms(&x * &y, sign, a.overflowing_mul(b, sign), a.saturating_mul(b, sign));
        assert_eq!(a + b, a.overflowing_add(b, sign).0);
        assert_eq!(a + -b, a.overflowing_sub(b, sign).0);
        assert_eq!(a * b, a.overflowing_mul(b, sign).0);
        assert_eq!(a.compare(b, sign), x.cmp(&y));
        let defined = !(b.is_zero() || a.is_signed_min() && y == IBig::NEG_ONE);
        assert_eq!(a.checked_div(b, sign).map(|q| q.to_big(sign)), defined.then(|| &x / &y));
        assert_eq!(a.checked_rem(b, sign).map(|r| r.to_big(sign)), defined.then(|| &x % &y));
    });
}

#[test]
fn shifts_match_their_definition() {
    each_value(|width, a| {
        for amount in [0, 1, width.bits() / 2, width.bits() - 1].map(|n| n % width.bits()) {
            let n = amount as usize;
            for sign in [Signed, Unsigned] {
                let exact = a.to_big(sign) << n;
                check_forms(
                    exact,
                    sign,
                    a.overflowing_shl(amount, sign),
                    a.saturating_shl(amount, sign),
                );
            }
            assert_eq!(a.lshr(amount).to_big(Unsigned), a.to_big(Unsigned) >> n);
            assert_eq!(a.ashr(amount).to_big(Signed), a.to_big(Signed) >> n);
            let mut rotated = bits(a);
            rotated.rotate_left(n);
            assert_eq!(bits(&a.rotate_right(amount)), rotated);
        }
        assert!(a.shl(u32::MAX).is_zero() && a.lshr(width.bits()).is_zero());
        assert_eq!(a.ashr(u32::MAX), Int::from_i64(width, -i64::from(a.is_negative())));
    });
}

#[test]
fn counts_match_the_bits() {
    each_value(|width, a| {
        let bits = bits(a);
        let low = |bit| bits.iter().take_while(|&&b| b == bit).count() as u32;
        let high = |bit| bits.iter().rev().take_while(|&&b| b == bit).count() as u32;
        assert_eq!((a.trailing_zeros(), a.trailing_ones()), (low(false), low(true)), "{a:?}");
        assert_eq!((a.leading_zeros(), a.leading_ones()), (high(false), high(true)), "{a:?}");
        assert_eq!(a.count_ones() as usize, bits.iter().filter(|&&b| b).count());
        assert!((0..width.bits()).map(|index| a.bit(index)).eq(bits.iter().copied()), "{a:?}");
        assert!(self::bits(&a.reverse_bits()).iter().eq(bits.iter().rev()));
        assert_eq!(a.is_signed_max(), *a == Int::signed_max(width));
    });
}

#[test]
fn widths_text_and_bytes_round_trip() {
    each_value(|width, a| {
        for wider in WIDTHS.map(Width::of).into_iter().filter(|&wider| wider >= width) {
            for sign in [Signed, Unsigned] {
                assert_eq!(a.resize(wider, sign).to_big(sign), a.to_big(sign));
                assert_eq!(&a.resize(wider, sign).trunc(width), a);
            }
            let offset = wider.bits() - width.bits();
            assert_eq!(&Int::all_ones(wider).insert_bits(offset, a).extract_bits(offset, width), a);
        }
        assert_eq!(Int::parse(width, &a.to_string(), 10).as_ref(), Some(a));
        assert_eq!(Int::parse(width, &format!("{a:x}"), 16).as_ref(), Some(a));
        assert_eq!(&Int::from_be_bytes(width, &a.to_be_bytes()), a);
        assert_eq!(a.swap_bytes(), Int::from_le_bytes(width, &a.to_be_bytes()));
    });
}

#[test]
fn only_digits_parse() {
    for text in ["", "-", "+1", "1_0", "1 ", "0x1", "--1"] {
        assert_eq!(Int::parse(Width::I8, text, 10), None, "{text}");
        assert_eq!(Int::parse(Width::I128, text, 10), None, "{text}");
    }
    let wraps = format!("1{}7", "0".repeat(300));
    assert_eq!(Int::parse(Width::I128, &wraps, 10).and_then(|int| int.to_u64()), Some(7));
}
