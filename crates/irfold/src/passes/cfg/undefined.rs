//! Removes the code that can only run before or after undefined behaviour, and the blocks that
//! nothing reaches: LLVM's `removeUnreachableBlocks` and `changeToUnreachable`.

use smallvec::SmallVec;

use super::{BEFORE_UNREACHABLE, NO_RETURN, Run, UNREACHABLE_BLOCK};
use crate::ir::{
    AddressSpace, BlockId, Const, Detail, Function, FunctionFlags, InstId, Intrinsic, Opcode,
    TypeId, Value,
};

impl Run<'_, '_, '_> {
    /// Ends each block at the first instruction that control cannot get past.
    pub(super) fn cut_at_undefined_behaviour(&mut self) {
        let mut next = Some(Function::ENTRY);
        while let Some(block) = next {
            let last = self.editor.insts(block).find(|&inst| self.never_continues(inst));
            if let Some(last) = last
                && self
                    .editor
                    .next(last)
                    .is_some_and(|next| self.editor[next].opcode != Opcode::Unreachable)
                && !self.needs_rest_of_block(last)
                && self.journal.admits(&NO_RETURN, last)
            {
                while let Some(after) = self.editor.next(last) {
                    self.editor.erase_records_before(after);
                    self.editor.erase(after);
                }
                self.end_unreachable(block, last);
                self.has_dangling_uses = true;
            }
            next = self.editor.next_block(block);
        }
    }

    /// A deoptimisation needs its `ret`, and other functions need an `llvm.localescape`.
    fn needs_rest_of_block(&self, last: InstId) -> bool {
        let pool = &*self.editor.pool;
        let callees = std::iter::successors(Some(last), |&inst| self.editor.next(inst))
            .filter_map(|inst| self.editor.named_callee(pool, inst));
        callees.map(|callee| &pool.global(callee).name).any(|name| {
            name.starts_with(b"llvm.experimental.deoptimize")
                || name.starts_with(b"llvm.localescape")
        })
    }

    #[inline]
    fn never_continues(&self, inst: InstId) -> bool {
        let (function, pool) = (&**self.editor, &*self.editor.pool);
        let constant = |value: Value| value.as_const().map(|id| pool.get(id));
        let is_undefined = |value| matches!(constant(value), Some(Const::Undef | Const::Poison));
        match (function[inst].opcode, function[inst].detail) {
            (Opcode::Call, _) => {
                function.call_flags(pool, inst).contains(FunctionFlags::NORETURN)
                    && function.call(inst).is_some_and(|call| !call.must_tail)
            }
            (Opcode::Intrinsic(Intrinsic::Assume), _) => {
                function.operands(inst)[0].as_const().is_some_and(|truth| pool.is_zero(truth))
            }
            (Opcode::Store, Detail::Access(access)) => {
                let pointer = function.operands(inst)[1];
                let is_null = || {
                    let flags = pool.global(function.global()).attrs.flags;
                    constant(pointer) == Some(&Const::Null)
                        && !flags.contains(FunctionFlags::NULL_POINTER_IS_VALID)
                        && pool.types.address_space(function.type_of(pool, pointer))
                            == Some(AddressSpace::default())
                        && pool
                            .fixed_size(function.type_of(pool, function.operands(inst)[0]))
                            .is_some_and(|bytes| bytes > 0)
                };
                !access.volatile && pointer.is_const() && (is_undefined(pointer) || is_null())
            }
            _ => false,
        }
    }

    /// Drops the instructions from which control surely goes on to `end`, an `unreachable`. Says
    /// whether there were any.
    pub(super) fn drop_before_unreachable(&mut self, end: InstId) -> bool {
        let revision = self.editor.revision();
        while let Some(last) = self.editor.previous(end)
            && !matches!(
                self.editor[last].opcode,
                Opcode::Phi | Opcode::LandingPad | Opcode::CatchPad | Opcode::CleanupPad
            )
            && self.editor[last].ty != TypeId::TOKEN
            && self.editor.always_continues(self.editor.pool, last)
            && !self.is_pinned_by_the_verifier(last)
            && self.journal.admits(&BEFORE_UNREACHABLE, last)
        {
            // Code that nothing reaches may use any value.
            self.has_dangling_uses = true;
            self.editor.erase(last);
        }
        self.editor.revision() != revision
    }

    /// Whether `inst` is a call to an intrinsic that irfold does not know, such as `llvm.localescape`,
    /// which other parts of the module may need to be there.
    fn is_pinned_by_the_verifier(&self, inst: InstId) -> bool {
        let pool = &*self.editor.pool;
        self.editor[inst].opcode == Opcode::Call
            && (self.editor.named_callee(pool, inst))
                .is_some_and(|callee| pool.global(callee).name.starts_with(b"llvm."))
    }

    /// Searches the graph, and says whether every block that is left is reachable or is a lone
    /// `unreachable`.
    pub(super) fn remove_unreachable_blocks(&mut self) -> bool {
        self.own.graph.search(self.editor);
        self.has_graph = true;
        let must_go = std::mem::take(&mut self.has_dangling_uses);
        if self.editor.blocks().all(|block| self.own.graph.is_reachable(block)) {
            self.editor.settle_phis();
            return true;
        }
        let is_left_as_it_is = |block: BlockId| {
            self.own.graph.is_reachable(block)
                || self.editor.is_address_taken(block)
                    && self
                        .editor
                        .first(block)
                        .is_some_and(|first| self.editor[first].opcode == Opcode::Unreachable)
        };
        let dead: SmallVec<[BlockId; 8]> =
            self.editor.blocks().filter(|&block| !is_left_as_it_is(block)).collect();
        let ends: SmallVec<[InstId; 8]> =
            dead.iter().map(|&block| self.terminator(block)).collect();
        // They may use each other's values, so all go or none.
        if !dead.is_empty()
            && !self.journal.admits_all(&UNREACHABLE_BLOCK, ends.iter().copied())
            && !must_go
        {
            return false;
        }
        for (block, end) in dead.into_iter().zip(ends) {
            if self.editor.is_address_taken(block) {
                self.editor.clear_block(block);
                self.end_unreachable(block, end);
            } else {
                self.editor.erase_block(block);
            }
        }
        self.editor.settle_phis();
        true
    }
}
