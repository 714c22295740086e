//! The target-independent intrinsics on floats, in the default environment.

use super::lane::{Answer, Lane};
use crate::ir::Intrinsic::{self, *};
use crate::ir::{FloatClass, LlvmVersion, Signedness};
use crate::num::{
    DenormalMode, Float, FloatFormat, FloatStatus, Int, MathFunction, Rounding, Width,
};

const NEAREST: Rounding = Rounding::NearestEven;

/// How a reduction combines two lanes.
pub(super) type Combiner = fn(Float, Float, Rounding) -> (Float, FloatStatus);

/// The intrinsic that gives, in LLVM 22, a result that `intrinsic` may give in `version`.
pub(super) fn as_meant_by(version: LlvmVersion, intrinsic: Intrinsic) -> Intrinsic {
    match intrinsic {
        _ if version.minnum_may_give_nan_for_signalling() => intrinsic,
        MinNum => MinimumNum,
        MaxNum => MaximumNum,
        _ => intrinsic,
    }
}

pub(super) fn reduction_step(intrinsic: Intrinsic, version: LlvmVersion) -> Option<Combiner> {
    let skips_nans = !version.minnum_may_give_nan_for_signalling();
    Some(match intrinsic {
        ReduceFMax if skips_nans => |a: Float, b, _| (a.maximum_num(b), FloatStatus::NONE),
        ReduceFMin if skips_nans => |a: Float, b, _| (a.minimum_num(b), FloatStatus::NONE),
        ReduceFAdd => Float::add,
        ReduceFMul => Float::mul,
        ReduceFMax => |a: Float, b, _| (a.max_num(b), FloatStatus::NONE),
        ReduceFMin => |a: Float, b, _| (a.min_num(b), FloatStatus::NONE),
        ReduceFMaximum => |a: Float, b, _| (a.maximum(b), FloatStatus::NONE),
        ReduceFMinimum => |a: Float, b, _| (a.minimum(b), FloatStatus::NONE),
        _ => return None,
    })
}

/// Whether the intrinsic cannot be folded in `strictfp` code, which may change the modes.
pub(in crate::fold) fn needs_default_modes(intrinsic: Intrinsic) -> bool {
    intrinsic.signature().contains('F')
        && !intrinsic.is_constrained()
        && !matches!(intrinsic, FAbs | CopySign | IsFpClass | Canonicalize)
        && whole_rounding(intrinsic).is_none()
}

/// How an intrinsic that gives a whole float rounds.
fn whole_rounding(intrinsic: Intrinsic) -> Option<Rounding> {
    Some(match intrinsic {
        Floor => Rounding::Downward,
        Ceil => Rounding::Upward,
        Trunc => Rounding::TowardZero,
        Round => Rounding::NearestAway,
        Rint | NearbyInt | RoundEven => NEAREST,
        _ => return None,
    })
}

pub(super) fn is_min_or_max(intrinsic: Intrinsic) -> bool {
    matches!(intrinsic, MinNum | MaxNum | Minimum | Maximum | MinimumNum | MaximumNum)
}

/// One lane of the result.
pub(super) fn fold(intrinsic: Intrinsic, lane: &Lane) -> Option<Answer> {
    if lane.is_undef(0) {
        return with_undef(intrinsic, lane);
    }
    match lane.width {
        Some(width) => integer(intrinsic, lane, width).map(Answer::Int),
        None => float(intrinsic, lane).map(Answer::Float),
    }
}

fn with_undef(intrinsic: Intrinsic, lane: &Lane) -> Option<Answer> {
    match intrinsic {
        // `cos` is only approximate, so zero is among its results.
        Canonicalize | Cos => lane.format.map(|format| Float::zero(format).into()),
        FPToSISat | FPToUISat => lane.width.map(|width| Int::zero(width).into()),
        _ => None,
    }
}

fn float(intrinsic: Intrinsic, lane: &Lane) -> Option<Float> {
    let unary = || lane.inputs().map(|[x]| x);
    let binary = |operation: fn(Float, Float) -> Float| lane.inputs().map(|[a, b]| operation(a, b));
    if let Some(rounding) = whole_rounding(intrinsic) {
        return Some(unary()?.round_to_integral(rounding).0);
    }
    match intrinsic {
        FAbs => lane.float(0).map(Float::abs),
        CopySign => lane.floats().map(|[x, sign]| x.with_sign(sign.is_negative())),
        Canonicalize => {
            let x = lane.float(0)?;
            canonical(x, lane.caller.denormal_mode(x.format()))
        }
        // The runtime's root of a pair of doubles is not correctly rounded.
        Sqrt if lane.format? != FloatFormat::DoubleDouble => Some(unary()?.sqrt(NEAREST).0),
        Fma | FMulAdd => lane.inputs().map(|[a, b, c]| a.fma(b, c, NEAREST).0),
        MinNum => binary(Float::min_num),
        MaxNum => binary(Float::max_num),
        Minimum => binary(Float::minimum),
        Maximum => binary(Float::maximum),
        MinimumNum => binary(Float::minimum_num),
        MaximumNum => binary(Float::maximum_num),
        Ldexp => Some(unary()?.ldexp(clamped_power(lane.int(1)?), NEAREST).0),
        PowI => unary()?.powi(lane.int(1)?),
        FPTruncRound => Some(unary()?.convert(lane.format?, Rounding::parse(lane.text(0)?)?).0),
        ConvertFromFp16 => {
            let half = Float::from_bits(FloatFormat::Half, lane.int(0)?.to_u128()?);
            Some(half.nearest(lane.format?))
        }
        _ => match MathFunction::from_name(intrinsic.name())? {
            function if function.arity() == 1 => function.evaluate(&lane.inputs::<1>()?),
            function => function.evaluate(&lane.inputs::<2>()?),
        },
    }
}

fn integer(intrinsic: Intrinsic, lane: &Lane, width: Width) -> Option<Int> {
    // A subnormal number gives zero in each of these conversions, flushed or not.
    let x = lane.float(0)?;
    match intrinsic {
        IsFpClass => {
            let classes = FloatClass::from_mask(lane.int(1)?.low_u64() as u16);
            Some(Int::from_bool(classes.contains(x.class())))
        }
        FPToSISat => Some(x.to_int(width, Signedness::Signed, Rounding::TowardZero).0),
        FPToUISat => Some(x.to_int(width, Signedness::Unsigned, Rounding::TowardZero).0),
        LRound | LLRound => x.checked_to_int(width, Signedness::Signed, Rounding::NearestAway),
        LRint | LLRint => x.checked_to_int(width, Signedness::Signed, NEAREST),
        ConvertToFp16 => {
            lane.inputs().map(|[x]| Int::from_u128(width, x.nearest(FloatFormat::Half).to_bits()))
        }
        _ => None,
    }
}

/// One lane of field `index`, for an intrinsic that returns a pair.
pub(super) fn field(intrinsic: Intrinsic, index: usize, lane: &Lane) -> Option<Answer> {
    let [x] = lane.inputs()?;
    let whole = || x.round_to_integral(Rounding::TowardZero).0;
    Some(match (intrinsic, index) {
        (Frexp, 0) => x.frexp().0.into(),
        (Frexp, _) => {
            let power = i64::from(x.frexp().1);
            let int = Int::from_i64(lane.width?, power);
            (int.to_i64() == Some(power)).then_some(int)?.into()
        }
        (Modf, 0) if x.is_infinite() => Float::zero(x.format()).signed(x.is_negative()).into(),
        (Modf, 0) => x.fmod(Float::one(x.format())).0.into(),
        (Modf, _) => whole().into(),
        (SinCos, 0) => MathFunction::Sin.evaluate(&[x])?.into(),
        (SinCos, _) => MathFunction::Cos.evaluate(&[x])?.into(),
        _ => return None,
    })
}

/// A power of two, clamped to where it is still beyond the range of every format.
pub(super) fn clamped_power(power: &Int) -> i32 {
    let bound = if power.is_negative() { i32::MIN } else { i32::MAX };
    power.to_i64().and_then(|power| i32::try_from(power).ok()).unwrap_or(bound)
}

fn canonical(x: Float, mode: DenormalMode) -> Option<Float> {
    if x.is_zero() {
        return Some(Float::zero(x.format()).signed(x.is_negative()));
    }
    // The target chooses the canonical NaN, and among the encodings that these formats have.
    if x.is_nan() || matches!(x.format(), FloatFormat::X87 | FloatFormat::DoubleDouble) {
        return None;
    }
    mode.output.flush(mode.input.flush(x)?)
}
