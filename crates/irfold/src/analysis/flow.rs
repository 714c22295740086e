//! The control-flow graph: predecessors, dominators, and the order in which blocks are visited.

use std::ops::Range;

use crate::ir::{BlockId, Function, Opcode, Table, Value};

/// One way into a block: successor number `slot` of block `from`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub(crate) from: BlockId,
    pub(crate) slot: u32,
    /// The depth-first number of `from`.
    number: u32,
}

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Node {
    /// The depth-first number, or `NONE` if the entry does not reach the block.
    number: u32,
    /// The positions in `order` of the block and of all that it dominates.
    start: u32,
    end: u32,
    first_edge: u32,
    edge_count: u32,
    only_entry: Option<BlockId>,
    has_back_edge: bool,
}

/// A block in the algorithm of Lengauer and Tarjan. All fields but `block` are depth-first numbers.
#[derive(Clone, Copy, Debug)]
struct Vertex {
    block: BlockId,
    parent: u32,
    semi: u32,
    idom: u32,
    ancestor: u32,
    best: u32,
    bucket: u32,
    next_in_bucket: u32,
    /// The size of its dominator subtree, and then the next free position within it.
    room: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Flow {
    nodes: Table<BlockId, Node>,
    /// Grouped by target, and sorted by the number of the source.
    edges: Vec<Edge>,
    /// Each edge with its target, in the order that the search finds them.
    found: Vec<(Edge, BlockId)>,
    order: Vec<BlockId>,
    vertices: Vec<Vertex>,
    postorder: Vec<u32>,
    stack: Vec<(u32, u32)>,
}

impl Flow {
    /// The graph of `function` as it is now.
    pub(crate) fn new(function: &Function) -> Self {
        let mut flow = Self::default();
        flow.compute(function);
        flow
    }

    pub(crate) fn compute(&mut self, function: &Function) {
        let unreached = Node {
            number: NONE,
            start: NONE,
            end: NONE,
            first_edge: 0,
            edge_count: 0,
            only_entry: None,
            has_back_edge: false,
        };
        self.nodes.reset(function.block_count(), unreached);
        self.search(function);
        self.link_edges();
        self.find_dominators();
        self.arrange();
        self.classify_edges();
    }

    /// Numbers the blocks depth first.
    fn search(&mut self, function: &Function) {
        self.vertices.clear();
        self.postorder.clear();
        self.found.clear();
        let mut path = Vec::with_capacity(function.block_count());
        let (mut number, mut rest) = self.discover(function, Function::ENTRY, NONE);
        loop {
            if let Some(edge) = rest.next() {
                let block = self.found[edge].1;
                self.nodes[block].edge_count += 1;
                if self.nodes[block].number == NONE {
                    path.push((number, rest));
                    (number, rest) = self.discover(function, block, number);
                }
            } else {
                self.postorder.push(number);
                let Some(parent) = path.pop() else { return };
                (number, rest) = parent;
            }
        }
    }

    /// Gives the number of `block`, and the positions of its edges among those found.
    #[inline(always)]
    fn discover(
        &mut self,
        function: &Function,
        block: BlockId,
        parent: u32,
    ) -> (u32, Range<usize>) {
        let (number, start) = (self.vertices.len() as u32, self.found.len());
        self.nodes[block].number = number;
        self.vertices.push(Vertex {
            block,
            parent,
            semi: number,
            idom: parent,
            ancestor: NONE,
            best: number,
            bucket: NONE,
            next_in_bucket: NONE,
            room: 1,
        });
        for (slot, &to) in (0..).zip(function.successors(block)) {
            self.found.push((Edge { from: block, slot, number }, to));
        }
        (number, start..self.found.len())
    }

    fn link_edges(&mut self) {
        let mut total = 0;
        for block in self.nodes.ids() {
            let node = &mut self.nodes[block];
            node.first_edge = total;
            total += std::mem::take(&mut node.edge_count);
        }
        self.edges.clear();
        self.edges.resize(total as usize, Edge { from: Function::ENTRY, slot: 0, number: 0 });
        for &(edge, to) in &self.found {
            let node = &mut self.nodes[to];
            self.edges[(node.first_edge + node.edge_count) as usize] = edge;
            node.edge_count += 1;
        }
    }

    fn find_dominators(&mut self) {
        for w in (1..self.vertices.len()).rev() {
            let Vertex { block, parent, .. } = self.vertices[w];
            let (edges, mut semi) = (self.edges_into(block), parent);
            if edges.len() > 1 {
                for edge in edges {
                    let mut v = self.edges[edge].number;
                    if v as usize > w {
                        let best = self.evaluate(v);
                        v = self.vertices[best as usize].semi;
                    }
                    semi = semi.min(v);
                }
            }
            (self.vertices[w].semi, self.vertices[w].ancestor) = (semi, parent);
            // A vertex whose semidominator is its parent has that for its dominator too.
            if semi != parent {
                self.vertices[w].next_in_bucket =
                    std::mem::replace(&mut self.vertices[semi as usize].bucket, w as u32);
            }
            let mut v = std::mem::replace(&mut self.vertices[parent as usize].bucket, NONE);
            while v != NONE {
                let best = self.evaluate(v);
                let best_semi = self.vertices[best as usize].semi;
                let vertex = &mut self.vertices[v as usize];
                vertex.idom = if best_semi < vertex.semi { best } else { parent };
                v = vertex.next_in_bucket;
            }
        }
        for w in 1..self.vertices.len() {
            let Vertex { idom, semi, .. } = self.vertices[w];
            if idom != semi {
                self.vertices[w].idom = self.vertices[idom as usize].idom;
            }
        }
    }

    /// The vertex of least semidominator on the linked path above `v`, which it compresses.
    #[inline(always)]
    fn evaluate(&mut self, v: u32) -> u32 {
        let mut at = v;
        loop {
            let above = self.vertices[at as usize].ancestor;
            if above == NONE || self.vertices[above as usize].ancestor == NONE {
                break;
            }
            self.stack.push((at, above));
            at = above;
        }
        while let Some((at, above)) = self.stack.pop() {
            let Vertex { best, ancestor, .. } = self.vertices[above as usize];
            let own = self.vertices[at as usize].best;
            if self.vertices[best as usize].semi < self.vertices[own as usize].semi {
                self.vertices[at as usize].best = best;
            }
            self.vertices[at as usize].ancestor = ancestor;
        }
        self.vertices[v as usize].best
    }

    fn arrange(&mut self) {
        for w in (1..self.vertices.len()).rev() {
            let Vertex { idom, room, .. } = self.vertices[w];
            self.vertices[idom as usize].room += room;
        }
        self.order.clear();
        self.order.resize(self.vertices.len(), Function::ENTRY);
        for &w in self.postorder.iter().rev() {
            let Vertex { block, idom, room: size, .. } = self.vertices[w as usize];
            let start = self.vertices.get_mut(idom as usize).map_or(0, |dominator| {
                dominator.room += size;
                dominator.room - size
            });
            self.vertices[w as usize].room = start + 1;
            self.nodes[block] = Node { start, end: start + size, ..self.nodes[block] };
            self.order[start as usize] = block;
        }
    }

    fn classify_edges(&mut self) {
        for &block in &self.order {
            let (only_entry, has_back_edge) = match self.edges(self.edges_into(block)) {
                [edge] if block != Function::ENTRY => (Some(edge.from), false),
                edges => {
                    let sources = || edges.iter().map(|edge| edge.from);
                    let mut outside = sources().filter(|&from| !self.dominates(block, from));
                    (
                        outside.next().filter(|&first| outside.all(|from| from == first)),
                        sources().any(|from| self.is_back_edge(from, block)),
                    )
                }
            };
            let node = &mut self.nodes[block];
            (node.only_entry, node.has_back_edge) = (only_entry, has_back_edge);
        }
    }

    /// The reachable blocks in a preorder of the dominator tree that is also a reverse postorder:
    /// a block comes after all its predecessors, but for those across a back edge.
    pub(crate) fn order(&self) -> &[BlockId] {
        &self.order
    }

    /// A block added since the graph was computed is not reachable.
    #[inline]
    pub(crate) fn is_reachable(&self, block: BlockId) -> bool {
        self.nodes.get(block).is_some_and(|node| node.number != NONE)
    }

    /// Whether `b` is reachable, and only by way of `a`.
    #[inline]
    pub(crate) fn dominates(&self, a: BlockId, b: BlockId) -> bool {
        self.nodes
            .get(a)
            .zip(self.nodes.get(b))
            .is_some_and(|(a, b)| a.start <= b.start && b.start < a.end)
    }

    /// Whether `value` is defined on every path to the top of `block`.
    pub(crate) fn is_available_in(
        &self,
        function: &Function,
        value: Value,
        block: BlockId,
    ) -> bool {
        let Some(inst) = value.as_inst() else { return true };
        let (opcode, home) = (function[inst].opcode, function[inst].block);
        match opcode {
            Opcode::Parameter => true,
            // The result of a terminator exists only along its first edge.
            _ if opcode.is_terminator() => {
                function.blocks_of(inst).split_first().is_some_and(|(&normal, others)| {
                    !others.contains(&normal)
                        && self.only_entry(normal) == Some(home)
                        && self.dominates(normal, block)
                })
            }
            _ => home != block && (home == Function::ENTRY || self.dominates(home, block)),
        }
    }

    /// The immediate dominator of a reachable block other than the entry.
    pub(crate) fn dominator(&self, block: BlockId) -> Option<BlockId> {
        let vertex = self.vertices.get(self.nodes.get(block)?.number as usize)?;
        Some(self.vertices.get(vertex.idom as usize)?.block)
    }

    /// The position of a reachable block in [`Self::order`].
    #[inline]
    pub(super) fn position(&self, block: BlockId) -> u32 {
        self.nodes[block].start
    }

    /// The positions in [`Self::order`] of `block` and of all that it dominates. Empty if it is not
    /// reachable.
    #[inline]
    pub(crate) fn subtree(&self, block: BlockId) -> Range<u32> {
        self.nodes[block].start..self.nodes[block].end
    }

    /// Whether the edge goes against [`Self::order`]. Every cycle has such an edge.
    #[inline]
    pub(crate) fn is_back_edge(&self, from: BlockId, to: BlockId) -> bool {
        self.nodes[from].start >= self.nodes[to].start
    }

    #[inline]
    pub(crate) fn has_back_edge(&self, block: BlockId) -> bool {
        self.nodes.get(block).is_some_and(|node| node.has_back_edge)
    }

    pub(super) fn edge_count(&self) -> usize {
        self.edges.len()
    }

    #[inline]
    pub(crate) fn edges(&self, range: Range<usize>) -> &[Edge] {
        &self.edges[range]
    }

    /// The positions of the edges from reachable blocks into `block`.
    #[inline]
    pub(crate) fn edges_into(&self, block: BlockId) -> Range<usize> {
        self.nodes.get(block).map_or(0..0, |node| {
            node.first_edge as usize..(node.first_edge + node.edge_count) as usize
        })
    }

    /// The positions of the edges from one block to another; a `switch` may have several.
    #[inline]
    pub(crate) fn edges_between(&self, from: BlockId, to: BlockId) -> Range<usize> {
        let all = self.edges_into(to);
        let edges = self.edges(all.clone());
        let from = self.nodes.get(from).map_or(NONE, |node| node.number);
        all.start + edges.partition_point(|edge| edge.number < from)
            ..all.start + edges.partition_point(|edge| edge.number <= from)
    }

    /// The one predecessor by which control gets to `block` from outside the blocks it dominates.
    #[inline]
    pub(crate) fn only_entry(&self, block: BlockId) -> Option<BlockId> {
        self.nodes.get(block)?.only_entry
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::{Detail, Global, GlobalKind, Op, Pool, TypeId};

    fn random_graph(rng: &mut fastrand::Rng) -> Function {
        let mut pool = Pool::default();
        let global = pool.globals_mut().push(Global::new(
            b"f",
            GlobalKind::Function,
            TypeId::PTR,
            TypeId::VOID,
        ));
        let mut function = Function::new(&pool, global);
        let others: Vec<_> = (0..rng.usize(1..12)).map(|_| function.new_block()).collect();
        others.iter().for_each(|&block| function.append_block(block));
        for block in function.blocks().collect::<Vec<_>>() {
            let targets: Vec<_> =
                (0..rng.usize(1..4)).map(|_| others[rng.usize(..others.len())]).collect();
            let detail = Detail::Blocks(function.add_blocks(&targets));
            function.push(block, Op::new(Opcode::IndirectBr, TypeId::VOID, &[]), &[], detail);
        }
        function
    }

    fn reached_without(function: &Function, removed: Option<BlockId>) -> Vec<BlockId> {
        let (mut reached, mut pending) = (Vec::new(), vec![Function::ENTRY]);
        while let Some(block) = pending.pop() {
            if Some(block) != removed && !reached.contains(&block) {
                reached.push(block);
                pending.extend(function.successors(block));
            }
        }
        reached
    }

    #[test]
    fn dominance_matches_its_definition() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut flow = Flow::default();
        for _ in 0..500 {
            let function = random_graph(&mut rng);
            flow.compute(&function);
            let reachable = reached_without(&function, None);
            for a in function.blocks() {
                let spared = reached_without(&function, Some(a));
                for b in function.blocks() {
                    assert_eq!(
                        flow.dominates(a, b),
                        reachable.contains(&b) && !spared.contains(&b)
                    );
                }
            }
        }
    }
}
