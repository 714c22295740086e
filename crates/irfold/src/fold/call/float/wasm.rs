//! WebAssembly's truncations from float to integer.

use super::lane::{Answer, Lane};
use crate::ir::{Signedness, Special};
use crate::num::Rounding;

pub(super) fn fold(kind: Special, lane: &Lane) -> Option<Answer> {
    use Special::{WasmSaturateSigned, WasmSaturateUnsigned, WasmTruncSigned, WasmTruncUnsigned};
    let signedness = match kind {
        WasmTruncSigned | WasmSaturateSigned => Signedness::Signed,
        WasmTruncUnsigned | WasmSaturateUnsigned => Signedness::Unsigned,
        _ => return None,
    };
    let (x, width) = (lane.float(0)?, lane.width?);
    if matches!(kind, WasmSaturateSigned | WasmSaturateUnsigned) {
        return Some(x.to_int(width, signedness, Rounding::TowardZero).0.into());
    }
    // Out of range, the instruction traps.
    x.checked_to_int(width, signedness, Rounding::TowardZero).map(Answer::Int)
}
