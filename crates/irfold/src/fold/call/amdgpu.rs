//! AMDGPU's integer intrinsics.

use super::is_named;
use crate::fold::Folder;
use crate::ir::{ConstId, Op, TypeId};
use crate::num::{Int, Width};

/// The reductions over a wave that give back a value which every thread holds.
const IDEMPOTENT_REDUCTIONS: [&str; 6] = ["umin", "umax", "min", "max", "and", "or"];

impl Folder<'_> {
    pub(super) fn amdgpu_intrinsic(&mut self, name: &str, op: Op<'_, ConstId>) -> Option<ConstId> {
        match *op.operands {
            [high, low, selectors] if name == "perm" => self.permute_bytes(high, low, selectors),
            [value, _] => {
                let operation = name.strip_prefix("wave.reduce.")?;
                // A sum or a parity depends on how many threads are active, unless it is of zeros.
                let idempotent = IDEMPOTENT_REDUCTIONS.iter().any(|stem| is_named(operation, stem));
                let keeps = |number: &Int| idempotent || number.is_zero();
                (self.pool.as_int(value).is_some_and(keeps) || self.is_undefined(value))
                    .then_some(value)
            }
            [mask] => {
                let (mask, width) =
                    (self.pool.as_int(mask)?.to_u64()?, self.pool.types.int_width(op.ty)?);
                let quads = (0..16).filter(|quad| mask >> (4 * quad) & 0xf != 0);
                let bits = if is_named(name, "s.wqm") {
                    quads.map(|quad| 0xf << (4 * quad)).sum()
                } else if is_named(name, "s.quadmask") {
                    quads.map(|quad| 1 << quad).sum()
                } else if name == "s.bitreplicate" {
                    (0..32).filter(|bit| mask >> bit & 1 != 0).map(|bit| 0b11 << (2 * bit)).sum()
                } else {
                    return None;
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
