//! `ppc_fp128`, the unevaluated sum of two doubles.
//!
//! Its addition and multiplication are not correctly rounded: they are defined by the algorithms
//! that PowerPC's runtime uses, which `rustc_apfloat` provides. All else rounds to 106 bits.

use rustc_apfloat::ppc::DoubleDouble;
use rustc_apfloat::{Float as _, Round, Status, StatusAnd};

use super::{Exact, Float, FloatFormat};
use crate::num::{FloatStatus, Rounding};

pub(super) const LARGEST: Float =
    Float::from_bits(FloatFormat::DoubleDouble, 0x7c8f_ffff_ffff_fffe_7fef_ffff_ffff_ffff);

impl Float {
    /// The greater double, then the lesser.
    pub(super) fn halves(self) -> [Self; 2] {
        self.words.map(|word| Self::from_bits(FloatFormat::Double, word.into()))
    }

    /// The pair nearest to `value` and whether it is inexact, or `None` on overflow.
    pub(super) fn from_sum(value: Exact) -> Option<(Self, bool)> {
        let high = value.clone().nearest(FloatFormat::Double);
        let (low, status) = (value + -high.exact()).round(FloatFormat::Double, Rounding::default());
        let words = [high.words[0], low.words[0]];
        let pair = Self { format: FloatFormat::DoubleDouble, words };
        high.is_finite().then_some((pair, !status.is_empty()))
    }

    /// [`Float::with_sign`] for a fresh result, in which a lesser half of zero stays positive.
    pub(crate) fn signed(self, negative: bool) -> Self {
        let mut value = self.with_sign(negative);
        if self.format == FloatFormat::DoubleDouble && value.halves()[1].is_zero() {
            value.words[1] = 0;
        }
        value
    }

    /// The value that division and `fma` work on. As in LLVM, a pair is first rounded to 106 bits.
    pub(super) fn operand(self) -> Exact {
        let value = self.exact();
        if self.format != FloatFormat::DoubleDouble {
            return value;
        }
        let quantum = value.magnitude() + 1 - i64::from(self.format.precision());
        value.round_at(quantum, Rounding::NearestEven).0
    }

    pub(super) fn add_pairs(self, other: Self, rounding: Rounding) -> (Self, FloatStatus) {
        from_library(self.to_library().add_r(other.to_library(), library_rounding(rounding)))
    }

    pub(super) fn mul_pairs(self, other: Self, rounding: Rounding) -> (Self, FloatStatus) {
        from_library(self.to_library().mul_r(other.to_library(), library_rounding(rounding)))
    }

    fn to_library(self) -> DoubleDouble {
        DoubleDouble::from_bits(self.to_bits())
    }
}

fn library_rounding(rounding: Rounding) -> Round {
    match rounding {
        Rounding::NearestEven => Round::NearestTiesToEven,
        Rounding::NearestAway => Round::NearestTiesToAway,
        Rounding::TowardZero => Round::TowardZero,
        Rounding::Upward => Round::TowardPositive,
        Rounding::Downward => Round::TowardNegative,
    }
}

fn from_library(result: StatusAnd<DoubleDouble>) -> (Float, FloatStatus) {
    let flags = [
        (Status::INVALID_OP, FloatStatus::INVALID),
        (Status::OVERFLOW, FloatStatus::OVERFLOW),
        (Status::UNDERFLOW, FloatStatus::UNDERFLOW),
        (Status::INEXACT, FloatStatus::INEXACT),
    ];
    let raised = flags.into_iter().filter(|flag| result.status.contains(flag.0));
    let status = raised.fold(FloatStatus::NONE, |all, flag| all | flag.1);
    (Float::from_bits(FloatFormat::DoubleDouble, result.value.to_bits()), status)
}
