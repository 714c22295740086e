//! `select`.

use super::Folder;
use crate::ir::{Const, ConstId, Contents, Op, Opcode};

impl Folder<'_> {
    pub(super) fn select(&mut self, condition: ConstId, a: ConstId, b: ConstId) -> Option<ConstId> {
        let ty = self.pool.type_of(a);
        if let Some(condition) = self.pool.as_int(condition) {
            return Some(if condition.is_zero() { b } else { a });
        }
        match self.pool.get(condition) {
            Const::Poison => return Some(self.pool.poison(ty)),
            Const::Undef => return Some(if self.is_undefined(a) { a } else { b }),
            Const::Aggregate(_) => {
                let operands = [condition, a, b];
                let lanes = self.lanewise(Op::new(Opcode::Select, ty, &operands), Self::reduce);
                if lanes.is_some() {
                    return lanes;
                }
            }
            _ => {}
        }
        // Undef may become the other choice only if that is not poison, which an expression may be.
        let gives_way = |choice, other| {
            self.pool.is_poison(choice)
                || self.pool.is_undef(choice)
                    && !self.pool.holds(other, Contents::POISON | Contents::EXPR)
        };
        if a == b || gives_way(a, b) { Some(b) } else { gives_way(b, a).then_some(a) }
    }
}
