//! Finds what one slot holds at the top of the blocks that read it, and the phis that this takes:
//! LLVM's `SSAUpdaterBulk`.
//!
//! The cost is that of the slot's accesses and phis, and not of the blocks between them:
//!
//! - Only a *scope* is searched: the blocks under a dominator at whose top the slot is not live.
//! - A *site* is a block that writes the slot, or is in the iterated frontier of those. The nearest
//!   site above a block is found by bisection, since a subtree is a range of the flow's order.
//! - A site gets a phi only once a read or another phi asks for it, which prunes by liveness.

use std::ops::Range;

use super::Budget;
use super::frontiers::Frontiers;
use super::script::Term;
use crate::ir::{BlockId, Function, Table, id};
use crate::passes::SharedFlow;

id! {
    /// A phi that is yet to be made.
    PhiId
}

/// What a phi costs of the budget, besides its edges.
const PHI_STEPS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Definition {
    Undefined,
    Written(Term),
    Phi(PhiId),
}

/// A block that writes the slot, and what it leaves there.
pub(super) type Write = (BlockId, Definition);

#[derive(Clone, Debug)]
pub(super) struct Phi {
    pub(super) block: BlockId,
    /// In [`Ssa::incoming`].
    edges: Range<usize>,
}

#[derive(Clone, Copy, Debug)]
struct Site {
    block: BlockId,
    written: Option<Definition>,
    /// Whether different definitions may meet at its top.
    is_join: bool,
    phi: Option<PhiId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Failure {
    LiveIntoScope,
    OverBudget,
}

#[derive(Debug, Default)]
pub(super) struct Ssa {
    /// The pipeline's, for as long as the pass runs.
    pub(super) flow: SharedFlow,
    has_flow: bool,
    frontiers: Frontiers,
    has_frontiers: bool,
    /// The target and source of each edge from an unreachable block, sorted.
    dead_edges: Vec<(BlockId, BlockId)>,
    sites: Vec<Site>,
    /// Where `sites` has each block, if what it has there is that block.
    site_of: Table<BlockId, u32>,
    /// From each of these positions in the order to the next, the nearest site is this one.
    nearest: Vec<(u32, u32)>,
    open_sites: Vec<u32>,
    pub(super) phis: Table<PhiId, Phi>,
    incoming: Vec<(BlockId, Definition)>,
    /// What each reader finds.
    pub(super) answers: Vec<Definition>,
}

impl Ssa {
    /// The edges may have changed.
    pub(super) fn forget_graph(&mut self) {
        (self.has_flow, self.has_frontiers) = (false, false);
    }

    /// Gives an answer for each of `readers`, the blocks that read the slot before they write it.
    pub(super) fn solve(
        &mut self,
        function: &Function,
        writes: &[Write],
        readers: &[BlockId],
        budget: &mut Budget,
    ) -> Option<()> {
        self.phis.clear();
        self.answers.clear();
        let everywhere = match writes {
            _ if readers.is_empty() => return Some(()),
            [] => Definition::Undefined,
            &[(Function::ENTRY, written)] => written,
            _ => return self.solve_on_graph(function, writes, readers, budget),
        };
        let answer = |&block| match block {
            Function::ENTRY => Definition::Undefined,
            _ => everywhere,
        };
        self.answers.extend(readers.iter().map(answer));
        Some(())
    }

    /// The edges into a phi from reachable blocks, each with what it brings.
    pub(super) fn incoming(&self, phi: PhiId) -> &[(BlockId, Definition)] {
        &self.incoming[self.phis[phi].edges.clone()]
    }

    /// The source of each other edge into `block`.
    pub(super) fn unreachable_predecessors(
        &self,
        block: BlockId,
    ) -> impl ExactSizeIterator<Item = BlockId> {
        let edges = &self.dead_edges[self.dead_edges.partition_point(|edge| edge.0 < block)..];
        edges[..edges.partition_point(|edge| edge.0 == block)].iter().map(|edge| edge.1)
    }

    fn solve_on_graph(
        &mut self,
        function: &Function,
        writes: &[Write],
        readers: &[BlockId],
        budget: &mut Budget,
    ) -> Option<()> {
        if !std::mem::replace(&mut self.has_flow, true) {
            self.read_graph(function);
        }
        for scope in [self.likely_scope(writes, readers, budget)?, Function::ENTRY] {
            self.place_sites(function, scope, writes, budget)?;
            match self.answer(scope, readers, budget) {
                Err(Failure::LiveIntoScope) => {}
                result => return result.ok(),
            }
        }
        unreachable!("nothing is live into the entry")
    }

    fn read_graph(&mut self, function: &Function) {
        self.flow.of(function);
        self.site_of.grow(function.block_count(), 0);
        self.dead_edges.clear();
        for from in function.blocks().filter(|&block| !self.flow.is_reachable(block)) {
            self.dead_edges.extend(function.successors(from).iter().map(|&to| (to, from)));
        }
        self.dead_edges.sort_unstable();
    }

    /// The nearest write that dominates every reader, which is surely a scope. Or else the nearest
    /// block that dominates every access, which is one unless the slot may be read before any write.
    fn likely_scope(
        &self,
        writes: &[Write],
        readers: &[BlockId],
        budget: &mut Budget,
    ) -> Option<BlockId> {
        let flow = &self.flow;
        let writers = || writes.iter().map(|write| write.0);
        let Some(read) = self.hull(readers.iter().copied()) else { return Some(Function::ENTRY) };
        let covers = |&block: &BlockId| {
            let below = flow.subtree(block);
            below.start < read.start && read.end <= below.end
        };
        if let Some(writer) = writers().filter(covers).max_by_key(|&b| flow.subtree(b).start) {
            return Some(writer);
        }
        let all = self.hull(writers().chain(readers.iter().copied()))?;
        let mut scope = flow.order()[all.start as usize];
        while flow.subtree(scope).end < all.end {
            budget.spend(1)?;
            scope = flow.dominator(scope)?;
        }
        Some(scope)
    }

    /// The least range of the order that has each of `blocks` that is reachable.
    fn hull(&self, blocks: impl Iterator<Item = BlockId>) -> Option<Range<u32>> {
        let reachable = blocks.filter(|&block| self.flow.is_reachable(block));
        reachable
            .map(|block| self.flow.subtree(block).start)
            .map(|position| position..position + 1)
            .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
    }

    fn place_sites(
        &mut self,
        function: &Function,
        scope: BlockId,
        writes: &[Write],
        budget: &mut Budget,
    ) -> Option<()> {
        self.sites.clear();
        self.site(scope);
        for &(block, written) in writes {
            if self.flow.dominates(scope, block) {
                self.site(block).written = Some(written);
            }
        }
        if self.sites.len() > 1 && !self.has_frontiers {
            self.frontiers.compute(function, &self.flow, budget)?;
            self.has_frontiers = true;
        }
        let frontiers = std::mem::take(&mut self.frontiers);
        let closed = self.add_joins(&frontiers, scope, budget);
        self.frontiers = frontiers;
        closed.map(|()| self.index_sites())
    }

    /// A path that leaves the scope comes back only by its top, so no join outside it matters.
    fn add_joins(
        &mut self,
        frontiers: &Frontiers,
        scope: BlockId,
        budget: &mut Budget,
    ) -> Option<()> {
        let mut next = 1;
        while let Some(&Site { block, .. }) = self.sites.get(next) {
            next += 1;
            for join in frontiers.of(block) {
                budget.spend(1)?;
                if join != scope && self.flow.dominates(scope, join) {
                    self.site(join).is_join = true;
                }
            }
        }
        Some(())
    }

    /// Makes `block` a site, if it is not one yet.
    #[inline]
    fn site(&mut self, block: BlockId) -> &mut Site {
        if self.sites.get(self.site_of[block] as usize).is_none_or(|site| site.block != block) {
            self.site_of[block] = self.sites.len() as u32;
            self.sites.push(Site { block, written: None, is_join: false, phi: None });
        }
        &mut self.sites[self.site_of[block] as usize]
    }

    fn index_sites(&mut self) {
        let Self { flow, sites, nearest, open_sites: open, .. } = self;
        let below = |site: &Site| flow.subtree(site.block);
        sites.sort_unstable_by_key(|site| below(site).start);
        nearest.clear();
        open.clear();
        let starts = sites.iter().map(|site| below(site).start);
        for (site, start) in (0..).zip(starts.chain([u32::MAX])) {
            while let [.., outer, inner] = open[..]
                && let end = below(&sites[inner as usize]).end
                && end <= start
            {
                open.pop();
                nearest.push((end, outer));
            }
            open.push(site);
            nearest.push((start, site));
        }
    }

    fn answer(
        &mut self,
        scope: BlockId,
        readers: &[BlockId],
        budget: &mut Budget,
    ) -> Result<(), Failure> {
        self.phis.clear();
        self.incoming.clear();
        self.answers.clear();
        for &block in readers {
            let answer = match block {
                _ if !self.flow.is_reachable(block) => Definition::Undefined,
                _ => self.at_top(block, scope)?,
            };
            self.answers.push(answer);
        }
        let mut next = 0;
        while let Some(&Phi { block, .. }) = self.phis.get(PhiId::at(next)) {
            let (edges, start) = (self.flow.edges_into(block), self.incoming.len());
            let steps = PHI_STEPS + edges.len() + self.unreachable_predecessors(block).len();
            budget.spend(steps).ok_or(Failure::OverBudget)?;
            for edge in edges {
                let from = self.flow.edges(edge..edge + 1)[0].from;
                let brought = self.at_bottom(from)?;
                self.incoming.push((from, brought));
            }
            self.phis[PhiId::at(next)].edges = start..self.incoming.len();
            next += 1;
        }
        Ok(())
    }

    #[inline]
    fn nearest_site(&self, block: BlockId) -> usize {
        let position = self.flow.subtree(block).start;
        self.nearest[self.nearest.partition_point(|entry| entry.0 <= position) - 1].1 as usize
    }

    fn at_top(&mut self, block: BlockId, scope: BlockId) -> Result<Definition, Failure> {
        let site = self.nearest_site(block);
        match self.flow.dominator(block) {
            _ if self.sites[site].block != block => self.at_bottom_of_site(site),
            Some(above) if block != scope && !self.sites[site].is_join => self.at_bottom(above),
            _ => self.at_top_of_site(site),
        }
    }

    fn at_bottom(&mut self, block: BlockId) -> Result<Definition, Failure> {
        self.at_bottom_of_site(self.nearest_site(block))
    }

    fn at_bottom_of_site(&mut self, site: usize) -> Result<Definition, Failure> {
        self.sites[site].written.map_or_else(|| self.at_top_of_site(site), Ok)
    }

    /// For a join, or the scope.
    fn at_top_of_site(&mut self, site: usize) -> Result<Definition, Failure> {
        match &mut self.sites[site] {
            Site { is_join: true, block, phi, .. } => {
                let make = || self.phis.push(Phi { block: *block, edges: 0..0 });
                Ok(Definition::Phi(*phi.get_or_insert_with(make)))
            }
            Site { block: Function::ENTRY, .. } => Ok(Definition::Undefined),
            _ => Err(Failure::LiveIntoScope),
        }
    }
}
