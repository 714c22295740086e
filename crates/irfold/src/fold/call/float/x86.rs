//! x86's scalar conversions from float to integer.

use super::lane::{Answer, Lane};
use crate::ir::Signedness;
use crate::num::{FloatStatus, Rounding};

/// `name` is what follows `llvm.x86.`, such as `sse2.cvttsd2si64`.
pub(super) fn fold(name: &str, lane: &Lane) -> Option<Answer> {
    let (extension, name) = name.split_once('.')?;
    let (source, target) = name.trim_start_matches('v').strip_prefix("cvt")?.split_once('2')?;
    let truncates = match source {
        "ss" | "sd" => false,
        "tss" | "tsd" => true,
        _ => return None,
    };
    let signedness = match target.trim_end_matches(|c: char| c.is_ascii_digit()) {
        "si" => Signedness::Signed,
        "usi" => Signedness::Unsigned,
        _ => return None,
    };
    // AVX-512 can name a mode in the instruction. Otherwise a control register holds it.
    let named = match extension {
        "sse" | "sse2" => None,
        "avx512" => match lane.int(1)?.to_u64()? {
            4 => None,
            8 => Some(Rounding::NearestEven),
            9 => Some(Rounding::Downward),
            10 => Some(Rounding::Upward),
            11 => Some(Rounding::TowardZero),
            _ => return None,
        },
        _ => return None,
    };
    let rounding = if truncates { Some(Rounding::TowardZero) } else { named };
    // That register also says whether a subnormal operand counts as zero.
    let x = lane.float(0).filter(|x| truncates || !x.is_subnormal())?;
    let (int, status) = x.to_int(lane.width?, signedness, rounding.unwrap_or_default());
    let is_known = status.is_empty() || status == FloatStatus::INEXACT && rounding.is_some();
    is_known.then(|| int.into())
}
