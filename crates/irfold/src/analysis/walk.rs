//! Moves the current place through a function, in an order in which each block follows its
//! dominators, and keeps in force the conditions that hold there.

use super::Analysis;
use super::domain::IntFacts;
use super::readers::in_body;
use crate::ir::{BlockId, InstId, Opcode, Value};
use crate::num::Int;

impl Analysis<'_> {
    /// Goes to the top of `block`. Blocks come in the flow's order, and then the unreachable ones.
    pub(crate) fn enter(&mut self, block: BlockId) {
        self.close_blocks(|flow, open| flow.dominates(open, block));
        self.state.open_blocks.push((block, self.open_scope()));
        (self.state.place.block, self.state.place.passed) = (block, None);
        let mut live = self.flow().is_reachable(block) && !self.state.loses_edge[block]
            || self.keeps_an_entry(block);
        if let Some(from) = self.flow().only_entry(block)
            && self.branch_matters_from(from, in_body(self.flow(), block))
        {
            live &= self.try_edge(from, block).is_some();
        }
        self.state.live[block] = live;
        if live {
            self.settle_phis(block);
        }
    }

    fn keeps_an_entry(&self, block: BlockId) -> bool {
        let range = self.flow().edges_into(block);
        let mut edges = self.flow().edges(range.clone()).iter().zip(&self.state.cut[range]);
        edges.any(|(edge, &cut)| !cut && !self.flow().dominates(block, edge.from))
    }

    /// Leaves every block. Says whether folds inside a loop have let more be known of its phis.
    pub(crate) fn finish_walk(&mut self) -> bool {
        self.close_blocks(|_, _| false);
        self.state.loop_improved
    }

    /// Leaves the open blocks, innermost first, until one is to `stay`.
    #[inline]
    pub(super) fn close_blocks(&mut self, stay: impl Fn(&super::Flow, BlockId) -> bool) {
        while let Some(&(open, scope)) = self.state.open_blocks.last()
            && !stay(self.flow(), open)
        {
            if let Some(ended) = self.state.open_loops.pop_if(|ended| ended.header == open) {
                self.retry_loop(ended);
            }
            self.close_scope(scope);
            self.state.open_blocks.pop();
        }
    }

    /// Whether control may pass from `from` to `to`, as far as is known. In a block that is never
    /// reached every edge counts, which keeps its phis meaningful.
    #[inline]
    pub(crate) fn takes_edge(&self, from: BlockId, to: BlockId) -> bool {
        !self.state.loses_edge.get(to).is_some_and(|&loses| loses) && self.flow().is_reachable(from)
            || self.takes_doubtful_edge(from, to)
    }

    fn takes_doubtful_edge(&self, from: BlockId, to: BlockId) -> bool {
        let edges = self.flow().edges_between(from, to);
        !self.flow().is_reachable(to)
            || !edges.is_empty() && (!self.state.live[to] || !self.state.cut[edges.start])
    }

    /// Goes past the end of `block`. Says whether that showed a back edge never to be taken, which
    /// the phis at its end were simplified without knowing.
    #[inline(always)]
    pub(crate) fn leave(&mut self, block: BlockId) -> bool {
        if !self.flow().is_reachable(block) {
            return false;
        }
        let live = self.state.live[block] && self.state.place.doomed != Some(block);
        // The condition of a `br` has been folded if it could be.
        let test =
            self.function.terminator(block).filter(|&test| match self.function[test].opcode {
                Opcode::Br => self.function.operands(test).first().is_some_and(|on| on.is_const()),
                opcode => opcode == Opcode::Switch,
            });
        let cut_back_edge = (!live || test.is_some()) && self.cut_edges(block, live, test);
        self.feed_phis(block);
        cut_back_edge
    }

    /// Cuts the edges out of `block` that its `test` cannot choose, or all unless its end is `live`.
    /// Says whether a back edge is among them.
    fn cut_edges(&mut self, block: BlockId, live: bool, test: Option<InstId>) -> bool {
        let mut cut_back_edge = false;
        let known = test.map(|test| self.function.op(test));
        let known = known
            .map(|op| (op, self.int_facts(op.operands[0])))
            .filter(|(_, facts)| !facts.is_unknown());
        for (slot, &to) in
            self.function.successors(block).iter().enumerate().filter(|_| !live || known.is_some())
        {
            let edges = self.flow().edges_between(block, to);
            if self.flow().edges(edges.clone())[0].slot as usize != slot
                || self.state.cut[edges.start]
            {
                continue;
            }
            let possible = |(op, facts): &(_, _)| {
                self.flow()
                    .edges(edges.clone())
                    .iter()
                    .any(|edge| self.may_choose(*op, facts, edge.slot as usize))
            };
            if !live || !known.as_ref().is_some_and(possible) {
                self.state.cut[edges].fill(true);
                self.state.loses_edge[to] = true;
                cut_back_edge |= self.flow().is_back_edge(block, to);
            }
        }
        cut_back_edge
    }

    /// Whether a `br` or `switch` on a value within `facts` may go to its successor `slot`.
    fn may_choose(&self, terminator: crate::ir::Op<'_>, facts: &IntFacts, slot: usize) -> bool {
        let case = |&case: &Value| self.as_int(case);
        match (terminator.opcode, slot) {
            (Opcode::Br, _) => facts.contains(&Int::from_bool(slot == 0)),
            (_, 0) => facts.as_constant().is_none_or(|value| {
                !terminator.operands[1..].iter().filter_map(case).any(|case| case == value)
            }),
            _ => case(&terminator.operands[slot]).is_none_or(|case| facts.contains(case)),
        }
    }
}
