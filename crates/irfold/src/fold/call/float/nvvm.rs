//! NVIDIA's intrinsics on floats. Their names spell out the PTX instruction and its modifiers.

use super::lane::{Answer, Lane};
use crate::ir::Signedness;
use crate::num::{DenormalKind, DenormalMode, Float, FloatEnv, FloatFormat, Int, Rounding};

/// The words of a name after the first.
#[derive(Default)]
struct Modifiers {
    rounding: Option<Rounding>,
    /// `ftz`: subnormal operands and results become zeros.
    flush: DenormalKind,
    /// `nan`: a minimum or maximum with a NaN is a NaN.
    keeps_nan: bool,
    /// `xorsign.abs`: compare magnitudes, and multiply the signs.
    xor_sign: bool,
}

impl Modifiers {
    /// `None` if any is unknown, such as `approx`.
    fn parse<'a>(words: impl Iterator<Item = &'a str>) -> Option<Self> {
        let mut modifiers = Self::default();
        for word in words {
            match word {
                "rn" => modifiers.rounding = Some(Rounding::NearestEven),
                "rz" => modifiers.rounding = Some(Rounding::TowardZero),
                "rp" => modifiers.rounding = Some(Rounding::Upward),
                "rm" => modifiers.rounding = Some(Rounding::Downward),
                "ftz" => modifiers.flush = DenormalKind::PreserveSign,
                "nan" => modifiers.keeps_nan = true,
                "xorsign" => modifiers.xor_sign = true,
                "abs" | "f" | "d" | "f32" | "f64" => {}
                _ => return None,
            }
        }
        Some(modifiers)
    }
}

/// `name` is what follows `llvm.nvvm.`, such as `add.rm.ftz.f`.
pub(super) fn fold(name: &str, lane: &Lane) -> Option<Answer> {
    let mut words = name.split('.');
    let operation = words.next()?;
    let modifiers = Modifiers::parse(words)?;
    match operation {
        "f2i" | "f2ll" | "d2i" | "d2ll" => to_int(lane, &modifiers, Signedness::Signed),
        "f2ui" | "f2ull" | "d2ui" | "d2ull" => to_int(lane, &modifiers, Signedness::Unsigned),
        "fmin" => extreme(lane, &modifiers, Float::minimum_num),
        "fmax" => extreme(lane, &modifiers, Float::maximum_num),
        // Which NaN these give is the hardware's choice.
        _ => arithmetic(operation, lane, &modifiers).filter(|x| !x.is_nan()).map(Answer::Float),
    }
}

fn arithmetic(operation: &str, lane: &Lane, modifiers: &Modifiers) -> Option<Float> {
    let flush = modifiers.flush;
    let mut env = FloatEnv::DEFAULT.with_denormals(DenormalMode { output: flush, input: flush });
    env.rounding = modifiers.rounding;
    let x = flush.flush(lane.float(0)?)?;
    let (zero, one) = (Float::zero(x.format()), Float::one(x.format()));
    match (operation, modifiers.rounding) {
        ("add", Some(_)) => env.evaluate(lane.floats()?, |[a, b], mode| a.add(b, mode)),
        ("mul", Some(_)) => env.evaluate(lane.floats()?, |[a, b], mode| a.mul(b, mode)),
        ("div", Some(_)) => env.evaluate(lane.floats()?, |[a, b], mode| a.div(b, mode)),
        ("fma", Some(_)) => env.evaluate(lane.floats()?, |[a, b, c], mode| a.fma(b, c, mode)),
        ("rcp", Some(_)) => env.evaluate([x], |[x], mode| one.div(x, mode)),
        ("sqrt", Some(_)) => env.evaluate([x], |[x], mode| x.sqrt(mode)),
        ("sqrt", None) => lane.inputs().map(|[x]| x.sqrt(Rounding::NearestEven).0),
        ("fabs", None) => Some(x.abs()),
        ("ceil", None) => Some(x.round_to_integral(Rounding::Upward).0),
        ("floor", None) => Some(x.round_to_integral(Rounding::Downward).0),
        ("trunc", None) => Some(x.round_to_integral(Rounding::TowardZero).0),
        // Unlike C's `round`, this is `cvt.rni`.
        ("round", None) => Some(x.round_to_integral(Rounding::NearestEven).0),
        ("saturate", None) => Some(x.maximum_num(zero).minimum(one)),
        _ => None,
    }
}

fn to_int(lane: &Lane, modifiers: &Modifiers, signedness: Signedness) -> Option<Answer> {
    let (x, width) = (modifiers.flush.flush(lane.float(0)?)?, lane.width?);
    // A NaN gives zero only where both types have 32 bits.
    if x.is_nan() && (width.bits(), x.format()) != (32, FloatFormat::Single) {
        return Some(Int::signed_min(width).into());
    }
    Some(x.to_int(width, signedness, modifiers.rounding?).0.into())
}

fn extreme(lane: &Lane, modifiers: &Modifiers, pick: fn(Float, Float) -> Float) -> Option<Answer> {
    const CANONICAL_NAN: Float = Float::from_bits(FloatFormat::Single, 0x7fff_ffff);

    // Undef can be whatever leaves the other operand as the result.
    let beside_undef = |x: Float| [x, if modifiers.xor_sign { x.abs() } else { x }];
    let [a, b] = match (lane.is_undef(0), lane.is_undef(1)) {
        (true, true) => return Some(Answer::Undef),
        (true, false) => beside_undef(lane.float(1)?),
        (false, true) => beside_undef(lane.float(0)?),
        (false, false) => lane.floats()?,
    };
    if a.is_nan() && b.is_nan() || modifiers.keeps_nan && (a.is_nan() || b.is_nan()) {
        return Some(if a.format() == FloatFormat::Single { CANONICAL_NAN } else { b }.into());
    }
    let (a, b) = (modifiers.flush.flush(a)?, modifiers.flush.flush(b)?);
    Some(Answer::Float(if modifiers.xor_sign {
        pick(a.abs(), b.abs()).with_sign(a.is_negative() != b.is_negative())
    } else {
        pick(a, b)
    }))
}
