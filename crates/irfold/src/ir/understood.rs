//! Which functions irfold understands well enough to change.

use hashbrown::HashSet;

use super::{Function, Op, Opcode, Pool, Type, TypeId, Value};

impl Function {
    /// Whether folds can rely on their model of the function. They cannot if it has an unknown
    /// attribute, depends on a data layout that is not known, or has a pointer whose null is not zero.
    #[inline]
    pub(crate) fn is_understood(&self, pool: &Pool) -> bool {
        let reads_layout = |inst| self.reads_layout(pool, self.op(inst), self.uses(inst));
        !(pool.global(self.global()).attrs.has_unknown()
            || pool.layout.is_guessed && self.ids().any(reads_layout)
            || pool.layout.has_null_of_ones && self.may_have_null_of_ones(pool))
    }

    /// As [`Self::is_understood`], for one operation on the function's values.
    pub(crate) fn understands(&self, pool: &Pool, op: Op<'_>) -> bool {
        !(pool.global(self.global()).attrs.has_unknown()
            || pool.layout.is_guessed && self.reads_layout(pool, op, op.operands)
            || pool.holds_null_of_ones([op.ty]))
            && op.operands.iter().all(|&operand| self.understands_value(pool, operand))
    }

    /// Whether a fact about `value` itself can be trusted.
    pub(crate) fn understands_value(&self, pool: &Pool, value: Value) -> bool {
        let has_odd_layout = pool.layout.is_guessed || pool.layout.has_null_of_ones;
        !(has_odd_layout && pool.is_expression(value)
            || pool.holds_null_of_ones([self.type_of(pool, value)]))
    }

    /// Whether the result of `op`, which has these `uses`, can depend on a size, an alignment or the
    /// byte order.
    #[cold]
    fn reads_layout(&self, pool: &Pool, op: Op<'_>, uses: &[Value]) -> bool {
        use Opcode::*;
        let types = &pool.types;
        let operand_types = || op.operands.iter().map(|&used| self.type_of(pool, used));
        let by_opcode = match op.opcode {
            Load | GetElementPtr | PtrToInt | PtrToAddr | IntToPtr | AddrSpaceCast => true,
            BitCast | ByteCast => {
                operand_types().any(|from| types.lanes(from) != types.lanes(op.ty))
            }
            ICmp(_) | Intrinsic(_) => operand_types().any(|ty| types.address_space(ty).is_some()),
            _ => false,
        };
        by_opcode || uses.iter().any(|&used| pool.is_expression(used))
    }

    /// An expression may hide such a pointer behind any type.
    #[cold]
    fn may_have_null_of_ones(&self, pool: &Pool) -> bool {
        let uses = || self.ids().flat_map(|inst| self.uses(inst));
        let results = self.ids().map(|inst| self[inst].ty);
        uses().any(|&used| pool.is_expression(used))
            || pool.holds_null_of_ones(results.chain(uses().map(|&used| self.type_of(pool, used))))
    }
}

impl Pool {
    /// Whether a value of one of `types` holds a pointer whose null is all ones. Folds take null
    /// for zero, so they must be kept from such values.
    pub(crate) fn holds_null_of_ones(&self, types: impl IntoIterator<Item = TypeId>) -> bool {
        if !self.layout.has_null_of_ones {
            return false;
        }
        let (mut pending, mut seen) = (Vec::from_iter(types), HashSet::new());
        while let Some(ty) = pending.pop() {
            match self.types.get(ty) {
                _ if !seen.insert(ty) => {}
                Type::Pointer { space, .. } if self.layout.pointer(space).null_is_ones => {
                    return true;
                }
                Type::Vector { element, .. } | Type::Array { element, .. } => pending.push(element),
                _ => pending.extend(self.types.fields(ty).unwrap_or_default()),
            }
        }
        false
    }
}
