//! WebAssembly's integer intrinsics.

use super::is_named;
use crate::fold::Folder;
use crate::ir::{ConstId, Op, Signedness, TypeId};
use crate::num::{Int, Width};

impl Folder<'_> {
    pub(super) fn wasm_intrinsic(&mut self, name: &str, op: Op<'_, ConstId>) -> Option<ConstId> {
        match *op.operands {
            [vector] if is_named(name, "anytrue") || is_named(name, "alltrue") => {
                let lanes = self.int_lanes(vector)?;
                let set = lanes.iter().filter(|lane| !lane.is_zero()).count();
                let holds = if is_named(name, "anytrue") { set > 0 } else { set == lanes.len() };
                Some(self.pool.scalar_int(Int::from_u64(Width::I32, holds.into())))
            }
            [a, b] if name == "dot" && self.pool.types.scalar(op.ty) == TypeId::I32 => {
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
