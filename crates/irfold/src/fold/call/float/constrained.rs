//! The constrained intrinsics, whose arguments say how to round and whether exceptions count.

use super::intrinsic::clamped_power;
use super::lane::{Answer, Lane, environment};
use crate::ir::Intrinsic::{self, *};
use crate::ir::{FloatPredicate, Opcode, Signedness};
use crate::num::{Exceptions, Float, FloatEnv, FloatFormat, FloatStatus, Int, Rounding};

/// One lane of the result.
pub(super) fn fold(intrinsic: Intrinsic, lane: &Lane) -> Option<Answer> {
    let format = lane.float(0).map(Float::format).or(lane.format)?;
    let mut env = environment(&lane.caller, format);
    env.exceptions = Exceptions::parse(lane.text(0)?)?;
    env.rounding = match intrinsic {
        ConstrainedFloor => Some(Rounding::Downward),
        ConstrainedCeil => Some(Rounding::Upward),
        ConstrainedTrunc => Some(Rounding::TowardZero),
        ConstrainedRound => Some(Rounding::NearestAway),
        ConstrainedRoundEven => Some(Rounding::NearestEven),
        _ => lane.text(1).and_then(Rounding::parse),
    };
    // The runtime's arithmetic on pairs of doubles heeds neither the mode nor the flags.
    let is_default = env.rounding == Some(Rounding::NearestEven) && env.may_hide(true);
    if format == FloatFormat::DoubleDouble
        && !is_default
        && lane.float(1).is_some()
        && lane.width.is_none()
    {
        return None;
    }
    let binary = |opcode| lane.floats().and_then(|[a, b]| env.binary(opcode, a, b));
    let from_int = |signedness| {
        let int = lane.int(0)?;
        env.evaluate([], |[], rounding| Float::from_int(format, int, signedness, rounding))
    };
    let result = match intrinsic {
        ConstrainedFCmp | ConstrainedFCmpS => return compare(intrinsic, lane, env),
        ConstrainedFAdd => binary(Opcode::FAdd),
        ConstrainedFSub => binary(Opcode::FSub),
        ConstrainedFMul => binary(Opcode::FMul),
        ConstrainedFDiv => binary(Opcode::FDiv),
        ConstrainedFRem => binary(Opcode::FRem),
        ConstrainedFma | ConstrainedFMulAdd => {
            env.evaluate(lane.floats()?, |[a, b, c], rounding| a.fma(b, c, rounding))
        }
        ConstrainedSqrt => env.evaluate(lane.floats()?, |[x], rounding| x.sqrt(rounding)),
        ConstrainedLdexp => {
            let power = clamped_power(lane.int(1)?);
            env.evaluate(lane.floats()?, |[x], rounding| x.ldexp(power, rounding))
        }
        ConstrainedSIToFP => from_int(Signedness::Signed),
        ConstrainedUIToFP => from_int(Signedness::Unsigned),
        ConstrainedRint => env.evaluate(lane.floats()?, |[x], rounding| whole(x, rounding)),
        ConstrainedNearbyInt | ConstrainedFloor | ConstrainedCeil | ConstrainedTrunc
        | ConstrainedRound | ConstrainedRoundEven => {
            env.evaluate(lane.floats()?, |[x], rounding| {
                let (value, status) = whole(x, rounding);
                (value, status.without(FloatStatus::INEXACT))
            })
        }
        _ => None,
    };
    result.map(Answer::Float)
}

/// Any quiet NaN would do for a signalling one. `opt` gives the one with no payload.
fn whole(x: Float, rounding: Rounding) -> (Float, FloatStatus) {
    let (value, status) = x.round_to_integral(rounding);
    (if x.is_signaling() { Float::nan(x.format()) } else { value }, status)
}

fn compare(intrinsic: Intrinsic, lane: &Lane, env: FloatEnv) -> Option<Answer> {
    let [a, b] = lane.floats()?;
    let result = env.compare(FloatPredicate::from_keyword(lane.text(1)?)?, a, b)?;
    let signals = intrinsic == ConstrainedFCmpS && (a.is_nan() || b.is_nan());
    env.may_hide(signals).then(|| Int::from_bool(result).into())
}
