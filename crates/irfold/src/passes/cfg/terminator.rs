//! Folds the terminators that have fewer ways to go than they list: LLVM's `ConstantFoldTerminator`.

use smallvec::SmallVec;

use super::{DECIDED_BRANCH, NEEDLESS_CASE, NO_UNWINDING, Run, UNTAKEN_EDGE};
use crate::ir::{
    BlockId, Detail, Function, FunctionFlags, InstId, Intrinsic, Op, Opcode, TypeId, Value,
};
use crate::simplify::Reason;

/// The operands of a `switch`, and its successors.
type Cases = (SmallVec<[Value; 8]>, SmallVec<[BlockId; 8]>);

impl Run<'_, '_, '_> {
    /// Says whether a block has lost instructions, so that branches to it may now fold.
    pub(super) fn fold_terminators(&mut self) -> bool {
        let (mut next, mut emptied) = (Some(Function::ENTRY), false);
        while let Some(block) = next {
            let terminator = self.terminator(block);
            match self.editor[terminator].opcode {
                Opcode::Br if self.editor[terminator].has_uses() => self.fold_branch(terminator),
                Opcode::Switch => self.fold_switch(terminator),
                Opcode::Unreachable => emptied |= self.drop_before_unreachable(terminator),
                Opcode::Invoke => self.has_invokes = true,
                _ => {}
            }
            next = self.editor.next_block(block);
        }
        self.editor.settle_phis();
        emptied
    }

    fn fold_branch(&mut self, branch: InstId) {
        let &[yes, no] = self.editor.blocks_of(branch) else { return };
        let target = match self.successor_for(branch, self.editor.operands(branch)[0]) {
            Some(target) => target,
            None if yes == no || self.is_unreachable_end(no) => yes,
            None if self.is_unreachable_end(yes) => no,
            None => return,
        };
        self.decide(branch, target);
    }

    fn decide(&mut self, terminator: InstId, target: BlockId) {
        if self.journal.admits(&DECIDED_BRANCH, terminator) {
            self.jump(self.editor[terminator].block, target);
        }
    }

    /// Where a `br` or `switch` goes if it tests `value`.
    pub(super) fn successor_for(&self, terminator: InstId, value: Value) -> Option<BlockId> {
        self.editor.successor_for(self.editor.pool, terminator, value.as_const()?)
    }

    /// Whether entering `block` is undefined behaviour at once.
    fn is_unreachable_end(&self, block: BlockId) -> bool {
        self.editor
            .first(block)
            .is_some_and(|first| self.editor[first].opcode == Opcode::Unreachable)
    }

    fn fold_switch(&mut self, switch: InstId) {
        let (operands, successors) = (self.editor.operands(switch), self.editor.blocks_of(switch));
        if let Some(target) = self.successor_for(switch, operands[0]) {
            return self.decide(switch, target);
        }
        let default = successors[0];
        let is_needed = |to: BlockId| to != default && !self.is_unreachable_end(to);
        let mut needed = successors[1..].iter().copied().filter(|&to| is_needed(to));
        match needed.next() {
            None => return self.decide(switch, default),
            Some(only) if self.is_unreachable_end(default) && needed.all(|to| to == only) => {
                return self.decide(switch, only);
            }
            Some(_) if successors[1..].iter().all(|&to| is_needed(to)) => return,
            Some(_) => {}
        }
        let cases = self.cases(switch, default, is_needed);
        self.rebuild_switch(switch, cases, &NEEDLESS_CASE);
    }

    /// Drops the edges of a `br` or `switch` that are never taken, if it has any others.
    pub(super) fn drop_untaken_edges(
        &mut self,
        terminator: InstId,
        is_taken: impl Fn(BlockId) -> bool,
    ) {
        let successors = self.editor.blocks_of(terminator);
        let mut taken = successors.iter().copied().filter(|&to| is_taken(to));
        let Some(first) = taken.next().filter(|_| !successors.iter().all(|&to| is_taken(to)))
        else {
            return;
        };
        if taken.any(|to| to != first) {
            // The first edge that is taken is the default's, or else takes its place.
            let cases = self.cases(terminator, first, |to| to != first && is_taken(to));
            self.rebuild_switch(terminator, cases, &UNTAKEN_EDGE);
        } else if self.editor.operands(terminator)[0].is_const() {
            self.decide(terminator, first);
        } else if self.journal.admits(&UNTAKEN_EDGE, terminator) {
            self.jump(self.editor[terminator].block, first);
        }
    }

    /// The operands and successors of `switch` with this `default`, and only the needed cases.
    fn cases(
        &self,
        switch: InstId,
        default: BlockId,
        is_needed: impl Fn(BlockId) -> bool,
    ) -> Cases {
        let (operands, successors) = (self.editor.operands(switch), self.editor.blocks_of(switch));
        let cases = operands.iter().copied().zip(successors.iter().copied()).skip(1);
        [(operands[0], default)].into_iter().chain(cases.filter(|&(_, to)| is_needed(to))).unzip()
    }

    fn rebuild_switch(
        &mut self,
        switch: InstId,
        (operands, successors): Cases,
        reason: &'static Reason,
    ) {
        // A profile is worth more than the cases, and its weights would no longer fit.
        let attachments = self.editor.attachments(self.editor.source, switch);
        if attachments.iter().all(|attachment| *attachment.kind != *b"prof")
            && self.journal.admits(reason, switch)
        {
            let op = Op::new(Opcode::Switch, TypeId::VOID, &operands);
            let new = self.editor.terminate(self.editor[switch].block, op, &successors);
            self.editor.carried_mut(new).attachments = attachments;
        }
    }

    /// Turns an `invoke` into a call, if its landing pad adds nothing. The jump that this takes is
    /// paid for by merging the block with the next.
    pub(super) fn demote_invoke(&mut self, invoke: InstId) {
        let &[_, pad] = self.editor.blocks_of(invoke) else { return };
        let mut insts = self.editor.insts(pad).skip(self.editor.phis(pad).take(8).count());
        // Funclets can catch faults, which `nounwind` does not rule out.
        let Some(landing) =
            insts.next().filter(|&inst| self.editor[inst].opcode == Opcode::LandingPad)
        else {
            return;
        };
        let is_marker =
            |&inst: &InstId| self.editor[inst].opcode == Opcode::Intrinsic(Intrinsic::LifetimeEnd);
        let only_passes_on = insts.take(16).find(|inst| !is_marker(inst)).is_some_and(|end| {
            self.editor[end].opcode == Opcode::Resume
                && self.editor.operands(end) == [landing.into()]
                && self.editor[landing].detail == Detail::Cleanup
                && !self.editor[landing].has_uses()
        });
        let flags = self.editor.call_flags(self.editor.pool, invoke);
        if (only_passes_on || flags.contains(FunctionFlags::NOUNWIND))
            && self.journal.admits(&NO_UNWINDING, invoke)
        {
            self.editor.demote_invoke(invoke);
        }
    }
}
