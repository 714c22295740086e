//! The edits that change blocks and the edges between them.
//!
//! A phi has one incoming value for each edge into its block. Mending the phis edge by edge would be
//! quadratic for a block with many predecessors, so the editor notes what is owed, and pays it all
//! in [`Editor::settle_phis`].

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::{Detail, Editor, Function, Place};
use crate::ir::{
    Attachment, BlockId, Const, ConstId, Gap, InstId, Op, Opcode, Pool, TypeId, Value,
};

/// What the phis do not show yet. Only one kind of change is owed at a time.
#[derive(Default)]
pub(super) struct StalePhis {
    /// Edges that are gone: the target, and then the source.
    lost_edges: Vec<(BlockId, BlockId)>,
    /// For each block that was merged into another, that other.
    merged: HashMap<BlockId, BlockId>,
    /// The blocks with phis that may name a merged block.
    after_merged: Vec<BlockId>,
}

impl Editor<'_> {
    /// An empty block, after `previous` or else at the end of the function.
    pub(crate) fn add_block(&mut self, previous: Option<BlockId>) -> BlockId {
        let layout = &mut self.change().layout;
        let block = layout.new_block();
        match previous {
            Some(_) => layout.place_block(block, previous),
            None => layout.append_block(block),
        }
        block
    }

    /// Erases a block and all in it. Nothing that stays may name the block or use its values.
    pub(crate) fn erase_block(&mut self, block: BlockId) {
        self.clear_block(block);
        self.change().layout.remove_block(block);
    }

    /// Erases all the instructions and debug records of a block.
    pub(crate) fn clear_block(&mut self, block: BlockId) {
        while let Some(inst) = self.first(block) {
            self.erase_records_before(inst);
            self.erase(inst);
        }
        self.function.debug.erase_all(Gap::End(block));
    }

    /// Turns an `invoke` into a call, and a jump to where it returns.
    pub(crate) fn demote_invoke(&mut self, invoke: InstId) {
        let (&[normal, pad], Detail::Call(call)) = (self.blocks_of(invoke), self[invoke].detail)
        else {
            return;
        };
        // Its weights were those of two edges.
        self.carried_mut(invoke).attachments.retain(|attachment| *attachment.kind != *b"prof");
        let block = self[invoke].block;
        self.drop_edge(block, pad);
        self.function.insts[invoke].opcode = Opcode::Call;
        self.function.calls[call].successors = Default::default();
        let jump = self.terminate(block, Op::new(Opcode::Br, TypeId::VOID, &[]), &[normal]);
        self.copy_attachments(invoke, jump, &[Attachment::LOCATION]);
    }

    /// Ends `block` with a terminator that is not a call, in place of any that it has. The phis of a
    /// successor that it did not have as often before are the caller's to give values.
    pub(crate) fn terminate(
        &mut self,
        block: BlockId,
        op: Op<'_>,
        successors: &[BlockId],
    ) -> InstId {
        if let Some(old) = self.terminator(block) {
            self.keep_edges(old, successors);
            self.erase(old);
        }
        self.function.edge_revision += 1;
        let detail = Detail::Blocks(self.function.add_blocks(successors));
        self.insert(Place::End(block), op, &[], detail)
    }

    /// Takes the edges to `kept` off a terminator that is about to be erased, so that they are not lost.
    fn keep_edges(&mut self, terminator: InstId, kept: &[BlockId]) {
        let mut kept: SmallVec<[BlockId; 4]> = kept.into();
        let mut lost: SmallVec<[BlockId; 4]> = self.blocks_of(terminator).into();
        kept.sort_unstable();
        lost.sort_unstable();
        let mut kept = kept.into_iter().peekable();
        lost.retain(|&mut to| {
            while kept.next_if(|&other| other < to).is_some() {}
            kept.next_if_eq(&to).is_none()
        });
        self.function.insts[terminator].detail = Detail::Blocks(self.function.add_blocks(&lost));
    }

    /// Notes that the edges of `terminator` are gone.
    pub(super) fn drop_edges(&mut self, terminator: InstId) {
        for slot in 0..self.blocks_of(terminator).len() {
            self.drop_edge(self[terminator].block, self.blocks_of(terminator)[slot]);
        }
    }

    fn drop_edge(&mut self, from: BlockId, to: BlockId) {
        self.function.edge_revision += 1;
        if self.phis(to).next().is_some() {
            self.settle_merges();
            self.stale_phis.lost_edges.push((to, from));
        }
    }

    /// Makes an edge lead to another block. The phis there are the caller's to give values.
    pub(crate) fn set_successor(&mut self, terminator: InstId, slot: usize, to: BlockId) {
        self.carried_mut(terminator);
        self.drop_edge(self[terminator].block, self.blocks_of(terminator)[slot]);
        self.function.blocks_of_mut(terminator)[slot] = to;
    }

    /// Adds a phi with no incoming values yet.
    pub(crate) fn insert_phi(&mut self, place: Place, ty: TypeId) -> InstId {
        self.insert(place, Op::new(Opcode::Phi, ty, &[]), &[], Detail::Blocks(Default::default()))
    }

    /// Sets all that a phi takes: each of `values` comes from the block beside it.
    pub(crate) fn set_incoming(&mut self, phi: InstId, values: &[Value], blocks: &[BlockId]) {
        self.set_operands(phi, values);
        self.function.insts[phi].detail = Detail::Blocks(self.function.add_blocks(blocks));
    }

    /// Moves `first` and all after it to a new block, to which the old one then jumps.
    pub(crate) fn split_block(&mut self, first: InstId) -> BlockId {
        self.settle_phis();
        let old = self[first].block;
        let new = self.add_block(Some(old));
        self.move_tail(first, new);
        let mut successors = self.successors(new).to_vec();
        successors.sort_unstable();
        successors.dedup();
        for successor in successors {
            self.rename_incoming(successor, |from| if from == old { new } else { from });
        }
        self.terminate(old, Op::new(Opcode::Br, TypeId::VOID, &[]), &[new]);
        new
    }

    /// Appends to `block` its one successor, which has no other predecessor and no phis.
    pub(crate) fn merge_with_successor(&mut self, block: BlockId) {
        self.settle_lost_edges();
        let jump = self.terminator(block).expect("the block has a successor");
        let successor = self.blocks_of(jump)[0];
        self.erase(jump);
        let first = self.first(successor).expect("the successor has a terminator");
        self.move_tail(first, block);
        let function = &mut *self.function;
        function.debug.shift(Gap::End(block), Gap::Before(first));
        function.layout.remove_block(successor);
        let has_phis = |&&next: &&BlockId| function.phis(next).next().is_some();
        let StalePhis { merged, after_merged, .. } = &mut self.stale_phis;
        let known = after_merged.len();
        after_merged.extend(function.successors(block).iter().filter(has_phis));
        if after_merged.len() > known {
            merged.insert(successor, block);
        }
    }

    /// Moves the instructions from `first` on to the end of `block`, each with its debug records.
    fn move_tail(&mut self, first: InstId, block: BlockId) {
        let function = self.change();
        let (old, mut next) = (function[first].block, Some(first));
        while let Some(inst) = next {
            next = function.next(inst);
            function.layout.remove(inst, old);
            function.layout.append(inst, block);
            function.insts[inst].block = block;
        }
        function.debug.shift(Gap::End(old), Gap::End(block));
    }

    /// Brings every phi up to date with the edges. A pass must do this before it reads phis again.
    pub(crate) fn settle_phis(&mut self) {
        self.settle_lost_edges();
        self.settle_merges();
    }

    /// Replaces by poison the phis of the blocks that have lost all their edges. LLVM 14 and 15
    /// cannot read a phi with no incoming value.
    pub(crate) fn erase_emptied_phis(&mut self) {
        self.settle_phis();
        for phi in std::mem::take(&mut self.emptied_phis) {
            if !self[phi].is_erased && !self[phi].has_uses() {
                let poison = self.pool.poison(self[phi].ty);
                self.replace_all_uses(phi, poison.into());
                self.erase(phi);
            }
        }
    }

    fn settle_lost_edges(&mut self) {
        if self.stale_phis.lost_edges.is_empty() {
            return;
        }
        let mut lost = std::mem::take(&mut self.stale_phis.lost_edges);
        lost.sort_unstable();
        let (mut values, mut blocks, mut owed) = (Vec::new(), Vec::new(), Vec::new());
        for edges in lost.chunk_by(|a, b| a.0 == b.0) {
            let phis: SmallVec<[InstId; 4]> = self.phis(edges[0].0).collect();
            for phi in phis {
                owed.clear();
                owed.extend(edges.chunk_by(|a, b| a == b).map(|same| (same[0].1, same.len())));
                for (&value, &from) in self.operands(phi).iter().zip(self.blocks_of(phi)) {
                    match owed.binary_search_by_key(&from, |&(from, _)| from) {
                        Ok(at) if owed[at].1 > 0 => owed[at].1 -= 1,
                        _ => {
                            values.push(value);
                            blocks.push(from);
                        }
                    }
                }
                self.set_incoming(phi, &values, &blocks);
                self.emptied_phis.extend(values.is_empty().then_some(phi));
                values.clear();
                blocks.clear();
            }
        }
    }

    fn settle_merges(&mut self) {
        if self.stale_phis.merged.is_empty() {
            return;
        }
        let StalePhis { mut merged, mut after_merged, .. } = std::mem::take(&mut self.stale_phis);
        after_merged.sort_unstable();
        after_merged.dedup();
        for block in after_merged {
            self.rename_incoming(block, |from| {
                let mut end = from;
                while let Some(&next) = merged.get(&end) {
                    end = next;
                }
                if end != from {
                    merged.insert(from, end);
                }
                end
            });
        }
    }

    fn rename_incoming(&mut self, block: BlockId, mut rename: impl FnMut(BlockId) -> BlockId) {
        let phis: SmallVec<[InstId; 4]> = self.phis(block).collect();
        for phi in phis {
            self.carried_mut(phi);
            self.function.blocks_of_mut(phi).iter_mut().for_each(|from| *from = rename(*from));
        }
    }
}

impl Function {
    /// Where a `br` or `switch` goes if it tests `value`. With undef or poison it may go anywhere.
    pub(crate) fn successor_for(
        &self,
        pool: &Pool,
        terminator: InstId,
        value: ConstId,
    ) -> Option<BlockId> {
        let slot = match (pool.get(value), self[terminator].opcode) {
            (Const::Undef | Const::Poison, _) => 0,
            (Const::Int(truth), Opcode::Br) => usize::from(truth.is_zero()),
            // Constants are uniqued, and operand 0 is the tested value, whose slot is the default's.
            (Const::Int(_), _) => {
                let cases = &self.operands(terminator)[1..];
                cases.iter().position(|&case| case == value.into()).map_or(0, |case| case + 1)
            }
            _ => return None,
        };
        Some(self.blocks_of(terminator)[slot])
    }

    /// The phis at the top of `block`.
    #[inline]
    pub(crate) fn phis(&self, block: BlockId) -> impl Iterator<Item = InstId> + Clone {
        self.insts(block).take_while(|&inst| self[inst].opcode == Opcode::Phi)
    }
}
