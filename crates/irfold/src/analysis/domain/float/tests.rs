//! Each transfer function against `num`'s arithmetic, on values from the edges of every class.

use irfold_ops::{FloatClass, FloatPredicate, Intrinsic, Signedness};

use super::{FloatFacts, FloatOps, Operands};
use crate::num::{DenormalKind, DenormalMode, Float, FloatEnv, FloatFormat, Int, Rounding, Width};

type Transfer = fn(FloatOps, Operands) -> FloatFacts;
type Operation = fn(Float, Float, Rounding) -> Float;

const OPERATORS: [(&str, Transfer, Operation); 5] = [
    ("fadd", FloatOps::add, |a, b, rounding| a.add(b, rounding).0),
    ("fsub", FloatOps::sub, |a, b, rounding| a.sub(b, rounding).0),
    ("fmul", FloatOps::mul, |a, b, rounding| a.mul(b, rounding).0),
    ("fdiv", FloatOps::div, |a, b, rounding| a.div(b, rounding).0),
    ("frem", FloatOps::rem, |a, b, _| a.fmod(b).0),
];

const NEAREST: Rounding = Rounding::NearestEven;

/// In rising order of magnitude, the positive ones first.
fn samples(format: FloatFormat) -> Vec<Float> {
    let (number, normal) = (|value| Float::from_f64(format, value), Float::smallest_normal(format));
    let magnitudes = [
        Float::zero(format),
        Float::smallest(format),
        normal.next_down(),
        normal,
        number(0.3),
        number(1.0),
        number(2.5),
        number(7.0),
        Float::largest(format),
        Float::infinity(format),
        Float::nan(format),
    ];
    [false, true].iter().flat_map(|&sign| magnitudes.map(|value| value.with_sign(sign))).collect()
}

/// Sets, each with the samples in it: single values, pairs of neighbours and whole classes.
fn sets(format: FloatFormat) -> Vec<(FloatFacts, Vec<Float>)> {
    let samples = samples(format);
    let runs = samples.chunks(1).chain(samples.windows(2).step_by(2));
    let mut sets: Vec<_> = runs.map(|run| (hull(run.iter().copied()), run.to_vec())).collect();
    for class in [FloatClass::SUBNORMAL, FloatClass::POS_NORMAL, FloatClass::NEG_NORMAL] {
        let members = samples.iter().copied().filter(|value| class.contains(value.class()));
        sets.push((FloatFacts::of(class), members.collect()));
    }
    sets
}

fn hull(values: impl IntoIterator<Item = Float>) -> FloatFacts {
    values.into_iter().map(FloatFacts::constant).fold(FloatFacts::EMPTY, FloatFacts::join)
}

fn admits(facts: FloatFacts, value: Float) -> bool {
    let fraction_allowed = !facts.is_integral() || !value.is_finite() || value.is_integer();
    fraction_allowed && !facts.meet(FloatFacts::constant(value)).is_empty()
}

fn plain(format: FloatFormat) -> FloatOps {
    FloatOps { format, env: FloatEnv::DEFAULT }
}

/// Every format in the default environment, and `half` in the others.
fn settings() -> Vec<FloatOps> {
    let half = |rounding, input, output| {
        let mut env = FloatEnv::DEFAULT.with_denormals(DenormalMode { input, output });
        env.rounding = Some(rounding);
        FloatOps { format: FloatFormat::Half, env }
    };
    let mut settings: Vec<_> = FloatFormat::ALL.iter().copied().map(plain).collect();
    settings.extend([
        half(Rounding::Downward, DenormalKind::Ieee, DenormalKind::Ieee),
        half(Rounding::Upward, DenormalKind::PreserveSign, DenormalKind::Ieee),
        half(NEAREST, DenormalKind::PositiveZero, DenormalKind::PositiveZero),
    ]);
    settings
}

/// Checks that `facts` admits the result of `operation` in the environment of `ops`.
fn check<const N: usize>(
    name: &str,
    ops: FloatOps,
    facts: FloatFacts,
    operands: [Float; N],
    operation: impl Fn([Float; N], Rounding) -> Float,
) {
    let DenormalMode { input, output } = ops.env.denormals;
    let flushed = operands.map(|operand| input.flush(operand).unwrap());
    let result = output.flush(operation(flushed, ops.env.rounding.unwrap())).unwrap();
    assert!(admits(facts, result), "{name} {operands:?} = {result:?} in {ops:?}, not {facts:?}");
}

/// Calls `visit` on each pair of sets, with the pairs of their members.
fn for_pairs(format: FloatFormat, mut visit: impl FnMut(FloatFacts, FloatFacts, &[[Float; 2]])) {
    let sets = sets(format);
    for (a, xs) in &sets {
        for (b, ys) in &sets {
            let pairs: Vec<_> = xs.iter().flat_map(|&x| ys.iter().map(move |&y| [x, y])).collect();
            visit(*a, *b, &pairs);
        }
    }
}

#[test]
fn operators_are_sound() {
    for ops in settings() {
        for (name, transfer, operation) in OPERATORS {
            let apply = |[x, y]: [Float; 2], rounding| operation(x, y, rounding);
            for_pairs(ops.format, |a, b, pairs| {
                let facts = transfer(ops, Operands::Distinct(a, b));
                pairs.iter().for_each(|&pair| check(name, ops, facts, pair, apply));
            });
            for (a, members) in sets(ops.format) {
                let facts = transfer(ops, Operands::Same(a));
                members.iter().for_each(|&x| check(name, ops, facts, [x, x], apply));
            }
        }
    }
}

#[test]
fn rounded_operators_on_constants_lose_nothing() {
    for format in [FloatFormat::Half, FloatFormat::BFloat, FloatFormat::Single, FloatFormat::Double]
    {
        for (name, transfer, operation) in &OPERATORS[..4] {
            for x in samples(format) {
                for y in samples(format) {
                    let facts = transfer(plain(format), Operands::Distinct(hull([x]), hull([y])));
                    let result = operation(x, y, NEAREST);
                    let expected = (!result.is_nan()).then_some(result);
                    assert_eq!(facts.as_constant(format), expected, "{name} {x:?} {y:?}");
                }
            }
        }
    }
}

#[test]
fn fused_multiply_add_is_sound() {
    for ops in [plain(FloatFormat::Half), plain(FloatFormat::Double)] {
        let samples = samples(ops.format);
        for &x in &samples {
            for &y in &samples[..samples.len() / 2] {
                for &z in &samples {
                    let facts = ops.fma(Operands::Distinct(hull([x]), hull([y])), hull([z]));
                    check("fma", ops, facts, [x, y, z], |[x, y, z], mode| x.fma(y, z, mode).0);
                }
            }
        }
    }
}

#[test]
fn minima_and_maxima_are_sound() {
    type Binary = fn(Float, Float) -> Float;
    let functions: [(Intrinsic, Binary); 6] = [
        (Intrinsic::MinNum, Float::min_num),
        (Intrinsic::MaxNum, Float::max_num),
        (Intrinsic::Minimum, Float::minimum),
        (Intrinsic::Maximum, Float::maximum),
        (Intrinsic::MinimumNum, Float::minimum_num),
        (Intrinsic::MaximumNum, Float::maximum_num),
    ];
    for ops in settings() {
        for (function, operation) in functions {
            for_pairs(ops.format, |a, b, pairs| {
                let facts = ops.binary(function, a, b);
                for &pair in pairs {
                    check(function.name(), ops, facts, pair, |[x, y], _| operation(x, y));
                }
            });
        }
    }
}

#[test]
fn exact_unary_functions_are_sound() {
    let roundings = [
        (Intrinsic::Floor, Rounding::Downward),
        (Intrinsic::Ceil, Rounding::Upward),
        (Intrinsic::Trunc, Rounding::TowardZero),
        (Intrinsic::Round, Rounding::NearestAway),
        (Intrinsic::RoundEven, NEAREST),
        (Intrinsic::Rint, NEAREST),
    ];
    for ops in settings() {
        for (a, members) in sets(ops.format) {
            for x in members {
                for (function, mode) in roundings {
                    let facts = ops.unary(function, a);
                    check(function.name(), ops, facts, [x], |[x], _| x.round_to_integral(mode).0);
                }
                check("sqrt", ops, ops.sqrt(a), [x], |[x], mode| x.sqrt(mode).0);
                check("frexp", ops, ops.mantissa(a), [x], |[x], _| x.frexp().0);
                check("canonicalize", ops, ops.unary(Intrinsic::Canonicalize, a), [x], |[x], _| x);
                for power in [-40_000, -1080, -3, 0, 2, 1030, 40_000] {
                    let facts = ops.ldexp(a, power.into(), power.into());
                    check("ldexp", ops, facts, [x], |[x], mode| x.ldexp(power, mode).0);
                }
                for &format in FloatFormat::ALL {
                    let target = FloatOps { format, ..ops };
                    let facts = target.convert(a, ops);
                    check("convert", target, facts, [x], |[x], mode| x.convert(format, mode).0);
                }
            }
        }
    }
}

#[test]
fn libm_functions_are_sound() {
    use Intrinsic::*;
    type Unary = fn(f64) -> f64;
    let functions: [(Intrinsic, Unary); 14] = [
        (Exp, f64::exp),
        (Exp2, f64::exp2),
        (Log, f64::ln),
        (Log2, f64::log2),
        (Log10, f64::log10),
        (Sin, f64::sin),
        (Cos, f64::cos),
        (Tan, f64::tan),
        (Asin, f64::asin),
        (Acos, f64::acos),
        (Atan, f64::atan),
        (Sinh, f64::sinh),
        (Cosh, f64::cosh),
        (Tanh, f64::tanh),
    ];
    for format in [FloatFormat::Half, FloatFormat::Double] {
        let (ops, narrow) = (plain(format), |value| Float::from_f64(format, value));
        for (a, members) in sets(format) {
            for x in members {
                for (function, host) in functions {
                    let facts = ops.unary(function, a);
                    check(function.name(), ops, facts, [x], |[x], _| narrow(host(x.to_f64())));
                }
                for power in [-3, 0, 2] {
                    let facts = ops.powi(a, power % 2 != 0);
                    check("powi", ops, facts, [x], |[x], _| narrow(x.to_f64().powi(power)));
                }
            }
        }
        for (function, host) in [(Pow, f64::powf as fn(_, _) -> _), (Atan2, f64::atan2)] {
            for_pairs(format, |a, b, pairs| {
                for &pair in pairs {
                    let apply = |[x, y]: [Float; 2], _| narrow(host(x.to_f64(), y.to_f64()));
                    check(function.name(), ops, ops.binary(function, a, b), pair, apply);
                }
            });
        }
    }
}

#[test]
fn comparisons_are_sound_and_decide_constants() {
    for ops in settings() {
        for &predicate in FloatPredicate::ALL {
            for_pairs(ops.format, |a, b, pairs| {
                let kept = ops.satisfying(predicate, a, b);
                for &[x, y] in pairs {
                    let holds = ops.env.compare(predicate, x, y).unwrap();
                    assert!(!holds || admits(kept, x), "{predicate:?} {x:?} {y:?} in {ops:?}");
                    if pairs.len() == 1 && ops.format == FloatFormat::Single {
                        assert_eq!(ops.compare(predicate, a, b), Some(holds), "{x:?} {y:?}");
                    }
                }
            });
        }
    }
}

#[test]
fn conversions_from_integers_are_sound() {
    for ops in settings() {
        for width in [1, 16, 64, 200, 1100].map(|bits| Width::new(bits).unwrap()) {
            for sign in [Signedness::Signed, Signedness::Unsigned] {
                let (least, greatest) = (Int::min_value(width, sign), Int::max_value(width, sign));
                let ints = [least, Int::all_ones(width), Int::zero(width), greatest];
                for x in &ints {
                    for y in &ints {
                        let facts = ops.of_int(&x.min(y, sign), &x.max(y, sign), sign);
                        let convert =
                            |[]: [Float; 0], mode| Float::from_int(ops.format, x, sign, mode).0;
                        check("from int", ops, facts, [], convert);
                    }
                }
            }
        }
    }
}

#[test]
fn bits_and_floats_agree() {
    for &format in FloatFormat::ALL {
        for (facts, members) in sets(format) {
            let (zeros, ones) = facts.known_bits(format);
            let [least, greatest] = facts.integer_bounds(format);
            let common = |bits: fn(Float) -> u128| members.iter().fold(!0, |all, &x| all & bits(x));
            let back =
                FloatFacts::of_bits(format, common(|x| !x.to_bits()), common(Float::to_bits));
            for &x in &members {
                assert_eq!((x.to_bits() & zeros, !x.to_bits() & ones), (0, 0), "{x:?}");
                assert!(admits(back, x), "{x:?}");
                let whole = x.to_f64() as i128;
                let within =
                    least.is_none_or(|b| b <= whole) && greatest.is_none_or(|b| whole <= b);
                assert!(within || !x.is_finite(), "{x:?}");
            }
        }
    }
}

#[test]
fn classes_are_as_few_as_they_can_be() {
    use FloatClass as C;
    let ops = plain(FloatFormat::Single);
    let (any, of) = (FloatFacts::UNKNOWN, FloatFacts::of);
    let byte = Width::new(8).unwrap();
    let small = ops.of_int(&Int::signed_min(byte), &Int::signed_max(byte), Signedness::Signed);
    let cases = [
        (ops.mul(Operands::Same(any)), C::POSITIVE | C::NAN),
        (ops.sub(Operands::Same(any)), C::POS_ZERO | C::NAN),
        (ops.add(Operands::Distinct(any, of(C::POS_ZERO))), C::NEG_ZERO.complement()),
        (ops.add(Operands::Distinct(small, small)), C::NORMAL | C::POS_ZERO),
        (ops.mul(Operands::Distinct(small, small)), C::NORMAL | C::ZERO),
        (ops.rem(Operands::Distinct(any.abs(), any)), C::POSITIVE.without(C::INF) | C::NAN),
        (ops.sqrt(of(C::FINITE)), C::ZERO | C::POS_NORMAL | C::QNAN),
        (ops.unary(Intrinsic::Floor, any), C::SUBNORMAL.complement()),
        (ops.binary(Intrinsic::Maximum, any, of(C::POS_ZERO)), C::POSITIVE | C::NAN),
        (plain(FloatFormat::X87).convert(any, ops), C::SUBNORMAL.complement()),
    ];
    for (index, (facts, classes)) in cases.into_iter().enumerate() {
        assert_eq!(facts.classes(), classes, "case {index}");
    }
}

#[test]
fn widening_a_growing_sum_ends() {
    let (ops, one) = (plain(FloatFormat::Double), hull([Float::one(FloatFormat::Double)]));
    let step = |sum: FloatFacts| sum.widen(ops.add(Operands::Distinct(sum, one)));
    let sum = step(step(step(one)));
    assert_eq!(step(sum), sum);
    assert_eq!(ops.compare(FloatPredicate::Oge, sum, one), Some(true));
}
