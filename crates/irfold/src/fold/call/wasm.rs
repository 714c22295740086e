//! WebAssembly's integer intrinsics.

use crate::fold::Folder;
use crate::ir::{ConstId, Contents, Op, Signedness, Special, TypeId};
use crate::num::{Int, Width};

impl Folder<'_> {
    pub(super) fn wasm_intrinsic(&mut self, kind: Special, op: Op<'_, ConstId>) -> Option<ConstId> {
        use Special::{WasmAllTrue, WasmAnyTrue, WasmDot};
        match (kind, op.operands) {
            (WasmAnyTrue | WasmAllTrue, &[vector]) => {
                // An undefined lane counts as set.
                let lanes =
                    self.lanes(vector).filter(|_| !self.pool.holds(vector, Contents::SYMBOL))?;
                let mut set = lanes.iter().map(|&lane| !self.pool.is_zero(lane));
                let holds =
                    if kind == WasmAnyTrue { set.any(|set| set) } else { set.all(|set| set) };
                Some(self.pool.scalar_int(Int::from_u64(Width::I32, holds.into())))
            }
            (WasmDot, &[a, b]) if self.pool.types.scalar(op.ty) == TypeId::I32 => {
                let (a, b) = (self.int_lanes(a)?, self.int_lanes(b)?);
                let wide = |lanes: &[Int], at: u64| {
                    Some(lanes.get(at as usize)?.resize(Width::I32, Signedness::Signed))
                };
                let product = |at| Some(wide(&a, at)? * wide(&b, at)?);
                self.vector_from(op.ty, |folder, at| {
                    Some(folder.pool.scalar_int(product(2 * at)? + product(2 * at + 1)?))
                })
            }
            _ => None,
        }
    }
}
