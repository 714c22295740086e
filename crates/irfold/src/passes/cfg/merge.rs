//! Joins a block to its only predecessor: LLVM's `MergeBlockIntoPredecessor`.

use smallvec::SmallVec;

use super::{MERGED_BLOCKS, ONLY_PREDECESSOR, Run};
use crate::ir::{BlockId, InstId, Opcode, TypeId};
use crate::simplify::Pins;

impl Run<'_, '_, '_> {
    /// Turns invokes into calls where the blocks can then be merged. Says whether there were any.
    pub(super) fn demote_invokes(&mut self) -> bool {
        let revision = self.editor.revision();
        for position in 0..self.own.graph.postorder().len() {
            let end = self.terminator(self.own.graph.postorder()[position]);
            if let (Opcode::Invoke, &[next, _]) =
                (self.editor[end].opcode, self.editor.blocks_of(end))
                && self.own.graph.edge_count(next) == 1
                && !self.editor.is_address_taken(next)
            {
                self.demote_invoke(end);
            }
        }
        self.editor.settle_phis();
        self.editor.revision() != revision
    }

    /// Says whether that may let a terminator be folded.
    pub(super) fn merge_blocks(&mut self) -> bool {
        let mut enables = self.replace_single_entry_phis();
        let has_convergence_tokens = self.editor.has_bundle(self.editor.pool, b"convergencectrl");
        // Each chain is merged from its head, so that no instruction moves twice.
        for position in (0..self.own.graph.postorder().len()).rev() {
            let block = self.own.graph.postorder()[position];
            while self.editor.has_block(block) {
                let Some(next) = self.jump_target(block) else { break };
                if !self.is_mergeable(next)
                    || has_convergence_tokens && self.defines_token(next)
                    || !self.journal.admits(&MERGED_BLOCKS, self.terminator(block))
                {
                    break;
                }
                enables |= self.editor[self.terminator(next)].opcode == Opcode::Unreachable;
                self.editor.merge_with_successor(block);
            }
        }
        self.editor.settle_phis();
        enables
    }

    fn is_mergeable(&self, block: BlockId) -> bool {
        self.own.graph.edge_count(block) == 1
            && self.editor.phis(block).next().is_none()
            && !self.editor.is_address_taken(block)
    }

    /// A convergence token must be defined before any other convergent call of its block.
    fn defines_token(&self, block: BlockId) -> bool {
        self.editor.insts(block).any(|inst| self.editor[inst].ty == TypeId::TOKEN)
    }

    /// Says whether there were any.
    fn replace_single_entry_phis(&mut self) -> bool {
        let (own, mut pins) = (&mut *self.own, Pins::default());
        let mut replaced = SmallVec::<[InstId; 8]>::new();
        for &block in own.graph.postorder().iter().rev() {
            if own.graph.edge_count(block) != 1 {
                continue;
            }
            for phi in self.editor.phis(block) {
                if replaced.is_empty() {
                    own.replacements.reset(self.editor);
                }
                let &[value] = self.editor.operands(phi) else { continue };
                let value = own.replacements.resolve(value);
                if value != phi.into()
                    && pins.admit(self.editor, self.editor.pool, phi, value)
                    && self.journal.admits_replacement(&ONLY_PREDECESSOR, phi, value)
                {
                    own.replacements.insert(phi, value);
                    replaced.push(phi);
                }
            }
        }
        if !replaced.is_empty() {
            self.editor.replace_all(&mut own.replacements);
        }
        replaced.iter().for_each(|&phi| self.editor.erase(phi));
        !replaced.is_empty()
    }
}
