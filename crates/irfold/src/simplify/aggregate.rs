//! Folds on structs and arrays.

use super::{Query, reason};
use crate::ir::{Op, Opcode, Value};

/// A chain of inserts is always followed this far; beyond it, that is charged to the budget.
const FREE_STEPS: usize = 16;

impl Query<'_> {
    /// Simplifies an `extractvalue` or an `insertvalue`.
    pub(super) fn simplify_aggregate(&mut self, op: Op<'_>) -> Option<Value> {
        match (op.opcode, op.operands) {
            (Opcode::ExtractValue, &[aggregate, ref path @ ..]) => {
                let member = self.member(aggregate, path)?;
                self.because(&reason::INSERTED, member)
            }
            (_, &[aggregate, member, ..]) if self.adds_nothing(member, aggregate) => {
                self.because(&reason::UNCHANGED, aggregate)
            }
            _ => {
                let whole = self.reassembled(op)?;
                self.because(&reason::REASSEMBLED, whole)
            }
        }
    }

    /// Whether `filler` is poison or undef, and any part of `whole` can stand for it.
    pub(super) fn adds_nothing(&mut self, filler: Value, whole: Value) -> bool {
        self.is_poison(filler)
            || self.is_choosable_undef(filler) && self.analysis.is_never_poison(whole)
    }

    /// The value that was inserted at `path`, or that a constant has there.
    fn member(&mut self, mut aggregate: Value, mut path: &[Value]) -> Option<Value> {
        let mut steps = 0;
        while let Some((&first, rest)) = path.split_first() {
            let index = self.lane_index(first)?;
            aggregate = self.analysis.skip_inserts(aggregate, index);
            if let Some(constant) = aggregate.as_const() {
                (aggregate, path) = (self.pool_mut().element(constant, index.into())?.into(), rest);
                continue;
            }
            let insert = self.def(aggregate).filter(|def| def.opcode == Opcode::InsertValue)?;
            let &[base, member, ref at @ ..] = insert.operands else { return None };
            steps += 1;
            if steps > FREE_STEPS && !self.analysis.spend(1) {
                return None;
            }
            match path.strip_prefix(at) {
                Some(rest) => (aggregate, path) = (member, rest),
                None if at.starts_with(path) => return None,
                None => aggregate = base,
            }
        }
        Some(aggregate)
    }

    /// The aggregate whose members `insert`, and the inserts before it, put back where they were.
    fn reassembled(&mut self, last: Op<'_>) -> Option<Value> {
        let mut insert = last;
        let whole = *self.def(insert.operands[1])?.operands.first()?;
        if self.type_of(whole) != insert.ty {
            return None;
        }
        let mut restored = Vec::new();
        for _ in 0..FREE_STEPS {
            let &[base, member, ref at @ ..] = insert.operands else { return None };
            let extract = self.def(member).filter(|def| def.opcode == Opcode::ExtractValue)?;
            if extract.operands.split_first() != Some((&whole, at)) {
                return None;
            }
            if at.len() == 1 && !restored.contains(&at[0]) {
                restored.push(at[0]);
            }
            let complete = self.types().element_count(insert.ty) == Some(restored.len() as u64);
            if complete || base == whole || self.adds_nothing(base, whole) {
                return Some(whole);
            }
            insert = self.def(base).filter(|def| def.opcode == Opcode::InsertValue)?;
        }
        None
    }
}
