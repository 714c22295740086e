//! WebAssembly's truncations from float to integer.

use super::lane::{Answer, Lane};
use crate::ir::Signedness;
use crate::num::Rounding;

/// `name` is what follows `llvm.wasm.`, such as `trunc.signed.i32.f32`.
pub(super) fn fold(name: &str, lane: &Lane) -> Option<Answer> {
    let name = name.strip_prefix("trunc.")?;
    let saturating = name.strip_prefix("saturate.");
    let signedness = match saturating.unwrap_or(name).split('.').next()? {
        "signed" => Signedness::Signed,
        "unsigned" => Signedness::Unsigned,
        _ => return None,
    };
    let (x, width) = (lane.float(0)?, lane.width?);
    match saturating {
        Some(_) => Some(x.to_int(width, signedness, Rounding::TowardZero).0.into()),
        // Out of range, the instruction traps.
        None => x.checked_to_int(width, signedness, Rounding::TowardZero).map(Answer::Int),
    }
}
