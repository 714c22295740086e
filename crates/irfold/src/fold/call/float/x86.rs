//! x86's scalar conversions from float to integer.

use super::lane::{Answer, Lane};
use crate::ir::{Signedness, Special};
use crate::num::{FloatStatus, Rounding};

/// A conversion of the first lane of a vector.
pub(super) struct Conversion {
    truncates: bool,
    signedness: Signedness,
}

impl Conversion {
    pub(super) fn of(kind: Special) -> Option<Self> {
        let (truncates, signedness) = match kind {
            Special::SseRoundSigned | Special::Avx512RoundSigned => (false, Signedness::Signed),
            Special::SseTruncSigned | Special::Avx512TruncSigned => (true, Signedness::Signed),
            Special::Avx512RoundUnsigned => (false, Signedness::Unsigned),
            Special::Avx512TruncUnsigned => (true, Signedness::Unsigned),
            _ => return None,
        };
        Some(Self { truncates, signedness })
    }

    pub(super) fn fold(self, lane: &Lane) -> Option<Answer> {
        let Self { truncates, signedness } = self;
        // AVX-512 can name a mode in the instruction. Otherwise a control register holds it.
        let named = match lane.arguments.len() {
            1 => None,
            _ => match lane.int(1)?.to_u64()? {
                4 => None,
                8 => Some(Rounding::NearestEven),
                9 => Some(Rounding::Downward),
                10 => Some(Rounding::Upward),
                11 => Some(Rounding::TowardZero),
                _ => return None,
            },
        };
        let rounding = if truncates { Some(Rounding::TowardZero) } else { named };
        // That register also says whether a subnormal operand counts as zero.
        let x = lane.float(0).filter(|x| truncates || !x.is_subnormal())?;
        let (int, status) = x.to_int(lane.width?, signedness, rounding.unwrap_or_default());
        let is_known = status.is_empty() || status == FloatStatus::INEXACT && rounding.is_some();
        is_known.then(|| int.into())
    }
}
