//! Leads edges past blocks that have only phis and a branch: LLVM's
//! `TryToSimplifyUncondBranchFromEmptyBlock`, and its threading of a branch on a phi of constants.
//!
//! All the edges that come to lead to one target are handled together, so that its phis are
//! rewritten once. A chain of such blocks is followed back from its end, so that each edge moves once.

use smallvec::SmallVec;

use super::graph::Edge;
use super::{BYPASSED_BLOCK, Run};
use crate::ir::{Attachment, BlockId, Function, InstId, Opcode, PerValue, Table, Value};

/// A `switch` with more successors is not looked through, since each edge would search its cases.
const MAX_SUCCESSORS: usize = 16;
/// Bypassing may add this many incoming values, or as many as it takes away.
const MAX_NEW_VALUES: usize = 1000;

#[derive(Debug, Default)]
pub(super) struct Storage {
    /// The blocks whose edges or phis this round has changed, so that the graph is out of date there.
    is_changed: Table<BlockId, bool>,
    /// The phis that are needed by more than their block's terminator and its successors' phis.
    escapes: PerValue<bool>,
    knows_escapes: bool,
    /// The phis of the block that is being bypassed.
    passed: super::Incoming,
    /// For each edge that the target gains, its source.
    new_sources: Vec<BlockId>,
    /// Those that now jump to the target and are otherwise as the graph has them.
    chained: Vec<BlockId>,
}

impl Run<'_, '_, '_> {
    /// Says whether any edge changed.
    pub(super) fn bypass_blocks(&mut self) -> bool {
        let revision = self.editor.revision();
        self.own.graph.list_edges(self.editor);
        self.own.bypass.is_changed.reset(self.editor.block_count(), false);
        self.own.bypass.knows_escapes = false;
        for position in 0..self.own.graph.postorder().len() {
            let target = self.own.graph.postorder()[position];
            if !self.own.bypass.is_changed[target] {
                self.bypass_into(target);
            }
        }
        self.editor.revision() != revision
    }

    fn bypass_into(&mut self, target: BlockId) {
        let mut is_loaded = false;
        for position in 0..self.own.graph.edge_count(target) {
            let block = self.own.graph.edges_into(target)[position].from;
            if block == target || self.own.bypass.is_changed[block] || !self.only_passes_on(block) {
                continue;
            }
            if !std::mem::replace(&mut is_loaded, true)
                && self.own.incoming.load(self.editor, target).is_none()
            {
                return;
            }
            self.bypass(block, target, self.own.graph.edge_count(target) == 1);
        }
        while let Some(block) = self.own.bypass.chained.pop() {
            if self.only_passes_on(block) {
                self.bypass(block, target, false);
            }
        }
        if !self.own.bypass.new_sources.is_empty() {
            self.own.bypass.is_changed[target] = true;
            self.add_incoming_values();
        }
    }

    /// Whether `block` does nothing but choose where control goes next, and with which values.
    fn only_passes_on(&mut self, block: BlockId) -> bool {
        let end = self.terminator(block);
        let is_phi = |inst: InstId| self.editor[inst].opcode == Opcode::Phi;
        let last_phi = self.editor.previous(end);
        let is_own_phi = |tested: &Value| {
            tested.as_inst().is_some_and(|phi| is_phi(phi) && self.editor[phi].block == block)
        };
        last_phi.is_none_or(is_phi)
            && matches!(self.editor[end].opcode, Opcode::Br | Opcode::Switch)
            && self.editor.operands(end).first().is_none_or(is_own_phi)
            && self.editor.blocks_of(end).len() <= MAX_SUCCESSORS
            && block != Function::ENTRY
            // A loop would get a second way in.
            && !self.own.graph.heads_cycle(block)
            && !self.editor.is_address_taken(block)
            && (last_phi.is_none() || !self.has_escaping_phi(block))
    }

    /// Whether some phi of `block` is used where it needs the block to dominate.
    fn has_escaping_phi(&mut self, block: BlockId) -> bool {
        let (function, storage) = (&**self.editor, &mut self.own.bypass);
        if !std::mem::replace(&mut storage.knows_escapes, true) {
            storage.escapes.reset(function, false, false);
            for user in function.instructions() {
                let (data, uses) = (&function[user], function.uses(user));
                if !matches!(data.opcode, Opcode::Phi | Opcode::Br | Opcode::Switch) {
                    uses.iter().for_each(|&used| storage.escapes[used] = true);
                    continue;
                }
                for (&used, &from) in uses.iter().zip(function.blocks_of(user)) {
                    let at_end_of = if data.opcode == Opcode::Phi { from } else { data.block };
                    storage.escapes[used] |=
                        used.as_inst().is_some_and(|def| function[def].block != at_end_of);
                }
            }
        }
        function.phis(block).any(|phi| storage.escapes[phi])
    }

    /// Leads to `target` each edge into `block` from which control would go on to there.
    /// `is_only_way` says that nothing but `block` led to `target`.
    fn bypass(&mut self, block: BlockId, target: BlockId, is_only_way: bool) -> Option<()> {
        let (end, edge_count) = (self.terminator(block), self.own.graph.edge_count(block));
        self.own.bypass.passed.load(self.editor, block)?;
        let (own_phis, phis) =
            (self.own.bypass.passed.phis().len(), self.own.incoming.phis().len());
        let enters_loop =
            self.own.graph.heads_cycle(target) && !self.own.graph.retreats(block, target);
        // A loop keeps the one block that leads into it.
        if enters_loop && edge_count > 1
            || (edge_count - 1) * phis > MAX_NEW_VALUES.max(edge_count * own_phis)
        {
            return None;
        }
        let hint = self.own.graph.retreats(block, target).then(|| self.loop_hint(end)).flatten();
        let mut redirected = 0;
        for position in 0..edge_count {
            let edge = self.own.graph.edges_into(block)[position];
            redirected += usize::from(self.redirect(edge, block, target, hint.as_ref()).is_some());
        }
        if redirected > 0 {
            self.editor.repeat_records(block, target, is_only_way);
        }
        Some(())
    }

    /// `hint` is the `!llvm.loop` of the edge from `block` to `target`.
    fn redirect(
        &mut self,
        edge: Edge,
        block: BlockId,
        target: BlockId,
        hint: Option<&Attachment>,
    ) -> Option<()> {
        let branch = self.terminator(edge.from);
        if !matches!(self.editor[branch].opcode, Opcode::Br | Opcode::Switch | Opcode::Invoke) {
            return None;
        }
        let (passed, incoming) = (&self.own.bypass.passed, &self.own.incoming);
        let row = passed.row(edge.from)?;
        // What a value that is used at the end of `block` is for this edge.
        let translate = |value: Value| match value.as_inst() {
            Some(phi) if self.editor[phi].block == block => {
                let position = self.editor.position(phi);
                row[passed.phis().partition_point(|&other| self.editor.position(other) < position)]
                    .0
            }
            _ => value,
        };
        let end = self.terminator(block);
        if let Some(&tested) = self.editor.operands(end).first()
            && self.successor_for(end, translate(tested)) != Some(target)
        {
            return None;
        }
        let values: SmallVec<[Value; 8]> =
            incoming.row(block)?.iter().map(|&(value, _)| translate(value)).collect();
        // A phi takes one value from a block, by however many edges.
        let known = incoming.row(edge.from);
        if known.is_some_and(|known| !known.iter().map(|cell| &cell.0).eq(&values))
            || hint.is_some() && !self.can_take_hint(edge.from)
            || self.own.graph.retreats(block, target) && self.loop_hint(branch).is_some()
        {
            return None;
        }
        let is_new = known.is_none();
        self.journal.admits(&BYPASSED_BLOCK, branch).then_some(())?;
        if is_new {
            self.own.incoming.add_row(edge.from, &values);
        }
        self.editor.set_successor(branch, edge.slot as usize, target);
        self.editor.carried_mut(branch).attachments.extend(hint.cloned());
        // The graph cannot tell whether a new edge to the head of a cycle closes it.
        let is_link = self.jump_target(edge.from).is_some() && !self.own.graph.heads_cycle(target);
        let storage = &mut self.own.bypass;
        if is_link && !storage.is_changed[edge.from] {
            storage.chained.push(edge.from);
        }
        (storage.is_changed[block], storage.is_changed[edge.from]) = (true, true);
        storage.new_sources.push(edge.from);
        Some(())
    }

    /// Whether a hint about a loop, put on the terminator of `block`, would be about no other loop.
    fn can_take_hint(&self, block: BlockId) -> bool {
        let (graph, successors) = (&self.own.graph, self.editor.successors(block));
        successors.len() <= MAX_SUCCESSORS
            && !successors.iter().any(|&to| graph.retreats(block, to))
    }

    /// Gives the target's phis a value for each edge that it has gained.
    fn add_incoming_values(&mut self) {
        let (incoming, sources) = (&self.own.incoming, &mut self.own.bypass.new_sources);
        for (column, &phi) in incoming.phis().iter().enumerate() {
            let added = sources.iter().filter_map(|&from| Some(incoming.row(from)?[column].0));
            let values: SmallVec<[Value; 8]> =
                self.editor.operands(phi).iter().copied().chain(added).collect();
            let blocks: SmallVec<[BlockId; 8]> =
                self.editor.blocks_of(phi).iter().chain(&*sources).copied().collect();
            self.editor.set_incoming(phi, &values, &blocks);
        }
        sources.clear();
    }
}
