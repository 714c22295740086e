//! Dominance frontiers, cut down to what their iteration needs: LLVM's `IDFCalculator`.
//!
//! In a nest of loops the frontier of a block has the header of each, which is quadratic. But the
//! outer headers are in the frontier of the inner one too, so a block lists only that.

use std::iter::successors;

use super::Budget;
use crate::analysis::Flow;
use crate::ir::{BlockId, Function, Table, id};

id! {
    /// One block in the frontier of another.
    EntryId
}

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    latest: Option<EntryId>,
    /// A dominator of the block that is in its iterated frontier.
    header: Option<BlockId>,
}

#[derive(Debug, Default)]
pub(super) struct Frontiers {
    nodes: Table<BlockId, Node>,
    /// Each with the entry before it in the same frontier.
    entries: Table<EntryId, (BlockId, Option<EntryId>)>,
}

impl Frontiers {
    /// The algorithm of Cooper, Harvey and Kennedy, with inner loops first.
    pub(super) fn compute(
        &mut self,
        function: &Function,
        flow: &Flow,
        budget: &mut Budget,
    ) -> Option<()> {
        self.nodes.reset(function.block_count(), Node::default());
        self.entries.clear();
        for &join in flow.order().iter().rev() {
            let edges @ [_, _, ..] = flow.edges(flow.edges_into(join)) else { continue };
            let Some(top) = flow.dominator(join) else { continue };
            for edge in edges {
                let mut runner = self.outermost_header(edge.from);
                while runner != top && self.of(runner).next() != Some(join) {
                    budget.spend(1)?;
                    let node = &mut self.nodes[runner];
                    node.latest = Some(self.entries.push((join, node.latest)));
                    if runner != join && flow.dominates(join, runner) {
                        node.header = Some(join);
                    }
                    runner = self.outermost_header(flow.dominator(runner).unwrap_or(top));
                }
            }
        }
        Some(())
    }

    /// Follows the headers up from `block`, and shortens the path.
    #[inline]
    fn outermost_header(&mut self, mut block: BlockId) -> BlockId {
        let mut outermost = block;
        while let Some(header) = self.nodes[outermost].header {
            outermost = header;
        }
        while let Some(header) = &mut self.nodes[block].header {
            block = std::mem::replace(header, outermost);
        }
        outermost
    }

    /// Enough of the frontier of `block` that iterating gives all of its iterated frontier.
    #[inline]
    pub(super) fn of(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        successors(self.nodes[block].latest, |&entry| self.entries[entry].1)
            .map(|entry| self.entries[entry].0)
    }
}
