//! AMDGPU's intrinsics on floats.

use std::cmp::Ordering;
use std::f64::consts::TAU;

use super::lane::{Answer, Lane};
use crate::ir::Special;
use crate::num::{Float, FloatFormat, MathFunction, Rounding};

const NEAREST: Rounding = Rounding::NearestEven;

pub(super) fn fold(kind: Special, lane: &Lane) -> Option<Answer> {
    use Special::*;
    // In the legacy operations, zero times anything is positive zero.
    let factors = |a: Float, b: Float| {
        if a.is_zero() || b.is_zero() { [Float::zero(a.format()); 2] } else { [a, b] }
    };
    let result = match kind {
        AmdgpuFMulLegacy => {
            let [a, b] = lane.inputs().map(|[a, b]| factors(a, b))?;
            a.mul(b, NEAREST).0
        }
        AmdgpuFmaLegacy => {
            let [a, b, c] = lane.inputs()?;
            let [a, b] = factors(a, b);
            a.fma(b, c, NEAREST).0
        }
        AmdgpuFract => lane.inputs().map(|[x]| fract(x))?,
        AmdgpuSin => lane.inputs().and_then(|[x]| of_turns(MathFunction::Sin, x))?,
        AmdgpuCos => lane.inputs().and_then(|[x]| of_turns(MathFunction::Cos, x))?,
        AmdgpuCubeId => CubeFace::hit_by(lane.inputs()?).id,
        AmdgpuCubeS => CubeFace::hit_by(lane.inputs()?).s,
        AmdgpuCubeT => CubeFace::hit_by(lane.inputs()?).t,
        AmdgpuCubeMajor => CubeFace::hit_by(lane.inputs()?).major.ldexp(1, NEAREST).0,
        _ => return None,
    };
    Some(result.into())
}

/// Stays below one even where the subtraction rounds up to it.
fn fract(x: Float) -> Float {
    let fraction = x.sub(x.round_to_integral(Rounding::Downward).0, NEAREST).0;
    fraction.minimum(Float::one(x.format()).next_down())
}

/// The sine or cosine of an angle in turns. The hardware is approximate, but exact on quarters.
fn of_turns(function: MathFunction, angle: Float) -> Option<Float> {
    let turns = angle.to_f64();
    // Generations of the hardware differ beyond this.
    if !(-256.0..=256.0).contains(&turns) || angle.format().precision() > 53 {
        return None;
    }
    let result = if angle.nearest(FloatFormat::Double).ldexp(2, NEAREST).0.is_integer() {
        let quarter = (4.0 * turns) as i32 + i32::from(function == MathFunction::Cos);
        Float::from([0.0f64, 1.0, 0.0, -1.0][quarter.rem_euclid(4) as usize])
    } else {
        function.evaluate(&[Float::from(turns * TAU)])?
    };
    Some(result.nearest(angle.format()))
}

/// A point on a cube map.
struct CubeFace {
    id: Float,
    /// The greatest coordinate of the direction.
    major: Float,
    s: Float,
    t: Float,
}

impl CubeFace {
    fn hit_by([x, y, z]: [Float; 3]) -> Self {
        let outweighs = |a: Float, b: Float| a.abs().compare(b.abs()).is_some_and(Ordering::is_ge);
        let (axis, major) = if outweighs(z, x) && outweighs(z, y) {
            (2, z)
        } else if outweighs(y, x) {
            (1, y)
        } else {
            (0, x)
        };
        let backward = major.compare(Float::zero(x.format())) == Some(Ordering::Less);
        let id = 2 * axis + u8::from(backward);
        let (s, t) = [(-z, -y), (z, -y), (x, z), (x, -z), (x, -y), (-x, -y)][usize::from(id)];
        Self { id: Float::from_f64(x.format(), id.into()), major, s, t }
    }
}
