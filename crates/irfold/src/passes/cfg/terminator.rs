//! Folds the terminators that have fewer ways to go than they list: LLVM's `ConstantFoldTerminator`.

use smallvec::SmallVec;

use super::{DECIDED_BRANCH, NEEDLESS_CASE, NO_UNWINDING, Run};
use crate::ir::{
    BlockId, Const, Detail, Function, FunctionFlags, InstId, Intrinsic, Op, Opcode, TypeId, Value,
};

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

    /// Where a `br` or `switch` goes if it tests `value`. With undef or poison it may go anywhere.
    pub(super) fn successor_for(&self, terminator: InstId, value: Value) -> Option<BlockId> {
        let successors = self.editor.blocks_of(terminator);
        let slot = match (self.editor.pool.get(value.as_const()?), self.editor[terminator].opcode) {
            (Const::Undef | Const::Poison, _) => 0,
            (Const::Int(truth), Opcode::Br) => usize::from(truth.is_zero()),
            // Constants are uniqued, and operand 0 is the tested value, whose slot is the default's.
            (Const::Int(_), _) => {
                let cases = &self.editor.operands(terminator)[1..];
                cases.iter().position(|&case| case == value).map_or(0, |case| case + 1)
            }
            _ => return None,
        };
        Some(successors[slot])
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
        let kept = operands.iter().zip(successors).enumerate();
        let (operands, successors): (SmallVec<[Value; 8]>, SmallVec<[BlockId; 8]>) = kept
            .filter(|&(slot, (_, &to))| slot == 0 || is_needed(to))
            .map(|(_, (&a, &b))| (a, b))
            .unzip();
        // A profile is worth more than the cases, and its weights would no longer fit.
        let attachments = self.editor.attachments(self.editor.source, switch);
        if attachments.iter().all(|attachment| *attachment.kind != *b"prof")
            && self.journal.admits(&NEEDLESS_CASE, switch)
        {
            let op = Op::new(Opcode::Switch, TypeId::VOID, &operands);
            let new = self.editor.terminate(self.editor[switch].block, op, &successors);
            self.editor.carried_mut(new).attachments = attachments;
        }
    }

    /// Turns an `invoke` into a call, if its landing pad adds nothing. The jump that this takes is
    /// paid for by merging the block with the next.
    pub(super) fn demote_invoke(&mut self, invoke: InstId) -> bool {
        let &[_, pad] = self.editor.blocks_of(invoke) else { return false };
        let mut insts = self.editor.insts(pad).skip(self.editor.phis(pad).take(8).count());
        // Funclets can catch faults, which `nounwind` does not rule out.
        let Some(landing) =
            insts.next().filter(|&inst| self.editor[inst].opcode == Opcode::LandingPad)
        else {
            return false;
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
        let demotes = (only_passes_on || flags.contains(FunctionFlags::NOUNWIND))
            && self.journal.admits(&NO_UNWINDING, invoke);
        if demotes {
            self.editor.demote_invoke(invoke);
        }
        demotes
    }
}
