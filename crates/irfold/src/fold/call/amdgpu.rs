//! AMDGPU's integer intrinsics.

use crate::fold::Folder;
use crate::ir::{ConstId, Op, Special, TypeId};
use crate::num::{Int, Width};

impl Folder<'_> {
    pub(super) fn amdgpu_intrinsic(
        &mut self,
        kind: Special,
        op: Op<'_, ConstId>,
    ) -> Option<ConstId> {
        use Special::*;
        match (kind, op.operands) {
            (AmdgpuPerm, &[high, low, selectors]) => self.permute_bytes(high, low, selectors),
            (AmdgpuWaveReduce | AmdgpuWaveReduceIdempotent, &[value, _]) => {
                // A sum or a parity depends on how many threads are active, unless it is of zeros.
                let idempotent = kind == AmdgpuWaveReduceIdempotent;
                let keeps = |number: &Int| idempotent || number.is_zero();
                (self.pool.as_int(value).is_some_and(keeps) || self.is_undefined(value))
                    .then_some(value)
            }
            (AmdgpuWholeQuadMode | AmdgpuQuadMask | AmdgpuBitReplicate, &[mask]) => {
                let (mask, width) =
                    (self.pool.as_int(mask)?.to_u64()?, self.pool.types.int_width(op.ty)?);
                let quads = (0..16).filter(|quad| mask >> (4 * quad) & 0xf != 0);
                let bits = match kind {
                    AmdgpuWholeQuadMode => quads.map(|quad| 0xf << (4 * quad)).sum(),
                    AmdgpuQuadMask => quads.map(|quad| 1 << quad).sum(),
                    _ => (0..32)
                        .filter(|bit| mask >> bit & 1 != 0)
                        .map(|bit| 0b11 << (2 * bit))
                        .sum(),
                };
                Some(self.pool.int(op.ty, Int::from_u64(width, bits)))
            }
            _ => None,
        }
    }

    /// Each selector picks one of the eight bytes, the sign of one of the four halves, 0 or 255.
    fn permute_bytes(
        &mut self,
        high: ConstId,
        low: ConstId,
        selectors: ConstId,
    ) -> Option<ConstId> {
        if self.is_undefined(selectors) {
            return Some(self.pool.undef(TypeId::I32));
        }
        let mut bytes = Vec::new();
        for word in [low, high] {
            bytes.extend(match self.is_undefined(word) {
                true => [None; 4],
                false => (self.pool.as_int(word)?.low_u64() as u32).to_le_bytes().map(Some),
            });
        }
        let selectors = (self.pool.as_int(selectors)?.low_u64() as u32).to_le_bytes();
        let picked = selectors.map(|selector| match usize::from(selector) {
            byte @ 0..8 => bytes[byte],
            half @ 8..12 => {
                bytes[2 * (half - 8) + 1].map(|byte| if byte < 0x80 { 0 } else { 0xff })
            }
            12 => Some(0),
            _ => Some(0xff),
        });
        if picked == [None; 4] {
            return Some(self.pool.undef(TypeId::I32));
        }
        Some(
            self.pool
                .scalar_int(Int::from_le_bytes(Width::I32, &picked.map(|byte| byte.unwrap_or(0)))),
        )
    }
}
