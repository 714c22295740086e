//! What the comparison with MPFR does not see: NaNs, exceptions, conversions, text and modes.

use irfold_ops::{FloatClass, FloatPredicate, Opcode, Signedness};

use super::Float;
use super::FloatFormat::{self, *};
use crate::num::Rounding::{self, *};
use crate::num::{DenormalMode, Exceptions, FloatEnv, FloatStatus, Int, Width};

fn single(bits: u32) -> Float {
    Float::from(f32::from_bits(bits))
}

#[test]
fn landmarks_have_their_classes_and_order() {
    for &format in FloatFormat::ALL {
        let ascending = [
            (Float::zero(format), FloatClass::POS_ZERO),
            (Float::smallest(format), FloatClass::POS_SUBNORMAL),
            (Float::smallest_normal(format), FloatClass::POS_NORMAL),
            (Float::one(format), FloatClass::POS_NORMAL),
            (Float::largest(format), FloatClass::POS_NORMAL),
            (Float::infinity(format), FloatClass::POS_INF),
        ];
        for (i, &(x, class)) in ascending.iter().enumerate() {
            assert_eq!((x.class(), (-x).class()), (class, class.negated()), "{x:?}");
            for (j, &(y, _)) in ascending.iter().enumerate() {
                assert_eq!((-x).compare(-y), Some(j.cmp(&i)), "{x:?} {y:?}");
            }
        }
        assert_eq!(Float::largest(format).next_up(), Float::infinity(format));
        assert_eq!(Float::one(format).to_f64(), 1.0);
        assert_eq!(Float::nan(format).class(), FloatClass::QNAN);
    }
    assert!(Float::from_bits(X87, 0x3fff_4000_0000_0000_0000).is_nan(), "an unnormal");
}

#[test]
fn conversions_agree_with_the_host() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let x = f64::from_bits(rng.u64(0x3600 << 48..0x4800 << 48) | u64::from(rng.bool()) << 63);
        let float = Float::from(x);
        assert_eq!(float.nearest(Single), Float::from(x as f32));
        for wider in [X87, Quad, DoubleDouble] {
            assert_eq!(float.nearest(wider).nearest(Double), float);
        }
        let whole = |rounding| float.round_to_integral(rounding).0;
        let host = [x.round_ties_even(), x.round(), x.trunc(), x.ceil(), x.floor()];
        assert!(Rounding::ALL.iter().copied().map(whole).eq(host.map(Float::from)), "{x}");
        let int = |width, sign| float.to_int(width, sign, TowardZero).0;
        assert_eq!(int(Width::I32, Signedness::Signed).to_i64(), Some((x as i32).into()));
        assert_eq!(int(Width::I128, Signedness::Unsigned).to_u128(), Some(x as u128));
        assert_eq!(float.next_down(), Float::from(x.next_down()));
        assert_eq!(
            Float::parse(Single, &format!("{:e}", x as f32)),
            Some(Float::from(x as f32)).filter(|x| x.is_finite())
        );

        let n = rng.i128(..) >> rng.u32(..128);
        let wide = Int::from_i128(Width::of(300), n);
        let from_int = Float::from_int(Double, &wide, Signedness::Signed, NearestEven).0;
        assert_eq!(from_int, Float::from(n as f64));
    }
}

#[test]
fn a_nan_keeps_its_sign_and_payload() {
    let (signaling, quiet, one) = (single(0xff80_0123), single(0x7fc0_0456), single(0x3f80_0000));
    assert_eq!(one.sub(signaling, NearestEven), (single(0xffc0_0123), FloatStatus::INVALID));
    assert_eq!(quiet.mul(signaling, NearestEven), (quiet, FloatStatus::INVALID));
    assert_eq!((-one).div(quiet, NearestEven), (quiet, FloatStatus::NONE));
    assert_eq!(signaling.nearest(Double).to_bits(), 0xfff8_0024_6000_0000);
    assert_eq!(signaling.respell(Double).and_then(|x| x.respell(Single)), Some(signaling));
    assert_eq!(signaling.respell(Half), None);
    assert_eq!([quiet.min_num(one), signaling.minimum_num(one)], [one; 2]);
    assert_eq!([one.min_num(signaling), one.maximum(signaling)], [signaling.quieted(); 2]);
}

#[test]
fn exceptions_are_reported() {
    let (zero, one, three) = (Float::zero(Half), Float::one(Half), Float::from_f64(Half, 3.0));
    let quotient = |a: Float, b| a.div(b, NearestEven).1;
    assert_eq!(quotient(three, one), FloatStatus::NONE);
    assert_eq!(quotient(one, three), FloatStatus::INEXACT);
    assert_eq!(quotient(one, zero), FloatStatus::DIVIDE_BY_ZERO);
    assert_eq!(quotient(zero, zero), FloatStatus::INVALID);
    assert_eq!(quotient(one, zero.next_up()), FloatStatus::OVERFLOW | FloatStatus::INEXACT);
    assert_eq!(quotient(zero.next_up(), three), FloatStatus::UNDERFLOW | FloatStatus::INEXACT);
}

#[test]
fn an_environment_gives_only_what_every_run_would() {
    let [tiny, one, three] = [single(1), Float::from(1.0f32), Float::from(3.0f32)];
    let dynamic = FloatEnv { rounding: None, ..FloatEnv::DEFAULT };
    assert_eq!(dynamic.binary(Opcode::FMul, one, three), Some(three));
    assert_eq!(dynamic.binary(Opcode::FDiv, one, three), None);
    assert_eq!(dynamic.binary(Opcode::FSub, one, one), None);
    let strict = FloatEnv { exceptions: Exceptions::Strict, ..FloatEnv::DEFAULT };
    assert_eq!(strict.binary(Opcode::FAdd, one, tiny), None);

    let mode = |text| FloatEnv::DEFAULT.with_denormals(DenormalMode::parse(text).unwrap());
    let product = |text| mode(text).binary(Opcode::FMul, -tiny, one);
    assert_eq!(product("ieee"), Some(-tiny));
    assert_eq!(product("preserve-sign,ieee"), Some(single(1 << 31)));
    assert_eq!(product("ieee,positive-zero"), Some(single(0)));
    assert_eq!(product("dynamic"), None);
    assert_eq!(mode("dynamic").compare(FloatPredicate::Olt, tiny, one), Some(true));
    assert_eq!(mode("dynamic").compare(FloatPredicate::Ogt, tiny, single(0)), None);
}

#[test]
fn a_pair_of_doubles_holds_a_gap() {
    let (one, small) = (Float::one(DoubleDouble), Float::from_f64(DoubleDouble, 0.5f64.powi(200)));
    let sum = one.add(small, NearestEven).0;
    assert_eq!(sum.to_string(), "0xM3FF00000000000003370000000000000");
    assert_eq!(sum.sub(one, NearestEven).0.to_f64(), small.to_f64());
    assert_eq!(sum.round_to_integral(Upward).0.to_f64(), 2.0);
}

#[test]
fn text_is_that_of_ir() {
    for (format, text, spelled) in [
        (Double, "-0", "-0.000000e+00"),
        (Double, "1.25e-100", "1.250000e-100"),
        (Double, "1e999", "0x7FF0000000000000"),
        (Single, ".1", "0x3FB99999A0000000"),
        (Half, "+65519.9", "0xH7BFF"),
        (BFloat, "1E-99999999999", "0xR0000"),
        (X87, "-3.", "0xKC000C000000000000000"),
        (Quad, "0.1", "0xL999999999999999A3FFB999999999999"),
    ] {
        assert_eq!(Float::parse(format, text).map(|x| x.to_string()).as_deref(), Some(spelled));
    }
    for text in ["", ".", "e5", "1e", "inf", "1.2.3", "0x1p3"] {
        assert_eq!(Float::parse(Double, text), None, "{text}");
    }
}
