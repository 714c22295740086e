//! NVIDIA's intrinsics on floats.

use super::lane::{Answer, Lane};
use crate::ir::Special::{self, *};
use crate::ir::{PtxModifiers, Signedness, SpecialIntrinsic};
use crate::num::{DenormalKind, DenormalMode, Float, FloatEnv, FloatFormat, Int, Rounding};

/// [`PtxModifiers`], in the terms of irfold's arithmetic.
struct Modifiers {
    rounding: Option<Rounding>,
    flush: DenormalKind,
    keeps_nan: bool,
    xor_sign: bool,
}

impl From<PtxModifiers> for Modifiers {
    fn from(words: PtxModifiers) -> Self {
        let modes = [
            (PtxModifiers::NEAREST_EVEN, Rounding::NearestEven),
            (PtxModifiers::TOWARD_ZERO, Rounding::TowardZero),
            (PtxModifiers::UPWARD, Rounding::Upward),
            (PtxModifiers::DOWNWARD, Rounding::Downward),
        ];
        let flushes = words.contains(PtxModifiers::FLUSH);
        Self {
            rounding: modes.iter().find(|(word, _)| words.contains(*word)).map(|&(_, mode)| mode),
            flush: if flushes { DenormalKind::PreserveSign } else { DenormalKind::Ieee },
            keeps_nan: words.contains(PtxModifiers::KEEPS_NAN),
            xor_sign: words.contains(PtxModifiers::XOR_SIGN),
        }
    }
}

pub(super) fn fold(special: SpecialIntrinsic, lane: &Lane) -> Option<Answer> {
    let (operation, modifiers) = (special.kind, special.modifiers.into());
    match operation {
        NvvmToSigned => to_int(lane, &modifiers, Signedness::Signed),
        NvvmToUnsigned => to_int(lane, &modifiers, Signedness::Unsigned),
        NvvmFMin => extreme(lane, &modifiers, Float::minimum_num),
        NvvmFMax => extreme(lane, &modifiers, Float::maximum_num),
        // Which NaN these give is the hardware's choice.
        _ => arithmetic(operation, lane, &modifiers).filter(|x| !x.is_nan()).map(Answer::Float),
    }
}

fn arithmetic(operation: Special, lane: &Lane, modifiers: &Modifiers) -> Option<Float> {
    let flush = modifiers.flush;
    let mut env = FloatEnv::DEFAULT.with_denormals(DenormalMode { output: flush, input: flush });
    env.rounding = modifiers.rounding;
    let x = flush.flush(lane.float(0)?)?;
    let (zero, one) = (Float::zero(x.format()), Float::one(x.format()));
    match (operation, modifiers.rounding) {
        (NvvmAdd, Some(_)) => env.evaluate(lane.floats()?, |[a, b], mode| a.add(b, mode)),
        (NvvmMul, Some(_)) => env.evaluate(lane.floats()?, |[a, b], mode| a.mul(b, mode)),
        (NvvmDiv, Some(_)) => env.evaluate(lane.floats()?, |[a, b], mode| a.div(b, mode)),
        (NvvmFma, Some(_)) => env.evaluate(lane.floats()?, |[a, b, c], mode| a.fma(b, c, mode)),
        (NvvmReciprocal, Some(_)) => env.evaluate([x], |[x], mode| one.div(x, mode)),
        (NvvmSqrt, Some(_)) => env.evaluate([x], |[x], mode| x.sqrt(mode)),
        (NvvmSqrt, None) => lane.inputs().map(|[x]| x.sqrt(Rounding::NearestEven).0),
        (NvvmFAbs, None) => Some(x.abs()),
        (NvvmCeil, None) => Some(x.round_to_integral(Rounding::Upward).0),
        (NvvmFloor, None) => Some(x.round_to_integral(Rounding::Downward).0),
        (NvvmTrunc, None) => Some(x.round_to_integral(Rounding::TowardZero).0),
        // Unlike C's `round`, this is `cvt.rni`.
        (NvvmRound, None) => Some(x.round_to_integral(Rounding::NearestEven).0),
        (NvvmSaturate, None) => Some(x.maximum_num(zero).minimum(one)),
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
