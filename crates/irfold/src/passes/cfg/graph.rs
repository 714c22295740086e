//! Which blocks the entry reaches, in what order, and by which edges.
//!
//! The changes need no dominators, so this is cheaper to compute in each round than a `Flow`.

use crate::ir::{BlockId, Function, Table};

/// One way into a block: successor number `slot` of block `from`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub(super) from: BlockId,
    pub(super) slot: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    /// The position in the postorder, from 1. It is 0 until the search has left the block.
    rank: u32,
    is_reached: bool,
    /// Whether an edge closes a cycle here.
    heads_cycle: bool,
    edge_count: u32,
    /// The end of its edges in [`Graph::edges`].
    edge_end: u32,
}

#[derive(Debug, Default)]
pub(super) struct Graph {
    nodes: Table<BlockId, Node>,
    postorder: Vec<BlockId>,
    /// Grouped by target.
    edges: Vec<Edge>,
    path: Vec<(BlockId, u32)>,
}

impl Graph {
    /// Searches depth first. [`Self::edges_into`] also needs [`Self::list_edges`].
    pub(super) fn search(&mut self, function: &Function) {
        self.nodes.reset(function.block_count(), Node::default());
        self.postorder.clear();
        self.nodes[Function::ENTRY].is_reached = true;
        self.path.push((Function::ENTRY, 0));
        while let Some((block, slot)) = self.path.pop() {
            let unseen =
                (slot..).zip(&function.successors(block)[slot as usize..]).find(|(_, to)| {
                    let node = &mut self.nodes[**to];
                    node.edge_count += 1;
                    node.heads_cycle |= node.is_reached && node.rank == 0;
                    !std::mem::replace(&mut node.is_reached, true)
                });
            if let Some((slot, &to)) = unseen {
                self.path.extend([(block, slot + 1), (to, 0)]);
            } else {
                self.postorder.push(block);
                self.nodes[block].rank = self.postorder.len() as u32;
            }
        }
    }

    /// Lists the edges as they are now. Since the search, blocks may only have been merged.
    pub(super) fn list_edges(&mut self, function: &Function) {
        self.postorder.retain(|&block| function.has_block(block));
        let mut total = 0;
        for &block in &self.postorder {
            self.nodes[block].edge_end = total;
            total += self.nodes[block].edge_count;
        }
        self.edges.clear();
        self.edges.resize(total as usize, Edge { from: Function::ENTRY, slot: 0 });
        for &from in self.postorder.iter().rev() {
            for (slot, &to) in (0..).zip(function.successors(from)) {
                self.edges[self.nodes[to].edge_end as usize] = Edge { from, slot };
                self.nodes[to].edge_end += 1;
            }
        }
    }

    /// The reachable blocks, each after its successors but for those that close a cycle.
    pub(super) fn postorder(&self) -> &[BlockId] {
        &self.postorder
    }

    pub(super) fn is_reachable(&self, block: BlockId) -> bool {
        self.nodes[block].is_reached
    }

    pub(super) fn heads_cycle(&self, block: BlockId) -> bool {
        self.nodes[block].heads_cycle
    }

    /// Whether the edge from `from` to `to` closes a cycle.
    pub(super) fn retreats(&self, from: BlockId, to: BlockId) -> bool {
        self.nodes[to].rank >= self.nodes[from].rank
    }

    /// How many edges lead into `block` from reachable ones.
    pub(super) fn edge_count(&self, block: BlockId) -> usize {
        self.nodes[block].edge_count as usize
    }

    pub(super) fn edges_into(&self, block: BlockId) -> &[Edge] {
        let Node { edge_count, edge_end, .. } = self.nodes[block];
        &self.edges[(edge_end - edge_count) as usize..edge_end as usize]
    }
}
