//! Draws a function's control-flow graph. Some path from the entry leads forward to each block
//! that can be reached, so its dominators come before it.

use super::{Generator, Inputs};

/// No more statements are nested once a graph has this many blocks.
const ENOUGH_BLOCKS: usize = 10;
/// The first kind of statement that is a loop.
const LOOP: u8 = 9;

#[derive(Default)]
pub struct Graph {
    pub successors: Vec<Vec<usize>>,
    /// The landing pads. A block whose second successor is one ends with an `invoke`.
    pub pads: Vec<usize>,
    /// The blocks that have nothing but `unreachable`.
    pub dead_ends: Vec<usize>,
}

impl Graph {
    /// A new block, with an edge from each of `sources`.
    fn after(&mut self, sources: &[usize]) -> usize {
        let block = self.successors.len();
        self.successors.push(Vec::new());
        sources.iter().for_each(|&from| self.successors[from].push(block));
        block
    }

    pub fn invokes(&self, block: usize) -> bool {
        self.successors[block].get(1).is_some_and(|second| self.pads.contains(second))
    }
}

impl Generator<'_> {
    pub(super) fn graph(&mut self) -> Graph {
        if self.style.inputs != Inputs::Memory || self.chance(25) {
            return Graph { successors: self.tangle(), ..Graph::default() };
        }
        let mut graph = Graph::default();
        let entry = graph.after(&[]);
        (0..self.rng.u8(u8::from(self.style.is_cyclic)..4))
            .fold(entry, |end, _| self.statement(&mut graph, end));
        graph
    }

    /// A new block after `from`, and perhaps a statement. Gives the block in which that ends.
    fn branch(&mut self, graph: &mut Graph, from: usize) -> usize {
        let start = graph.after(&[from]);
        let nests = graph.successors.len() < ENOUGH_BLOCKS && self.chance(30);
        if nests { self.statement(graph, start) } else { start }
    }

    /// The blocks that a front end writes for one statement. Gives the block in which it ends.
    fn statement(&mut self, graph: &mut Graph, start: usize) -> usize {
        let kind = if self.style.is_cyclic && self.chance(60) { LOOP } else { self.habit(16) };
        let end = match kind {
            // `if`, with and without `else`
            0..3 => {
                let arms = [(); 2].map(|()| self.branch(graph, start));
                graph.after(&arms)
            }
            3..6 => {
                let arm = self.branch(graph, start);
                graph.after(&[start, arm])
            }
            // `a && b`
            6 => {
                let second = graph.after(&[start]);
                let join = graph.after(&[start, second]);
                let arm = self.branch(graph, join);
                graph.after(&[join, arm])
            }
            // A `switch`, in which cases share blocks
            7..LOOP => {
                let arms = [(); 2].map(|()| self.branch(graph, start));
                let join = graph.after(&arms);
                let targets = [join, graph.successors[start][0], graph.successors[start][1]];
                graph.successors[start].push(self.pick(&targets));
                match self.rng.u8(..3) {
                    0 => graph.successors[start].push(self.pick(&targets)),
                    // Rust's `match` has an unreachable default.
                    1 => {
                        let default = graph.after(&[start]);
                        graph.dead_ends.push(default);
                        graph.successors[start].rotate_right(usize::from(self.chance(80)));
                        return join;
                    }
                    _ => {}
                }
                join
            }
            // `while` and `do`
            LOOP..12 => {
                let header = graph.after(&[start]);
                let latch = if self.chance(80) { self.branch(graph, header) } else { header };
                graph.successors[latch].push(header);
                graph.after(&[if self.rng.bool() { header } else { latch }])
            }
            // An early way out
            12 => {
                self.branch(graph, start);
                graph.after(&[start])
            }
            13 => graph.after(&[start]),
            _ => return self.invoke(graph, start),
        };
        self.rng.shuffle(&mut graph.successors[start]);
        end
    }

    fn invoke(&mut self, graph: &mut Graph, start: usize) -> usize {
        let normal = graph.after(&[start]);
        if let Some(&shared) = self.rng.choice(&graph.pads).filter(|_| self.rng.bool()) {
            graph.successors[start].push(shared);
            return normal;
        }
        let pad = graph.after(&[start]);
        graph.pads.push(pad);
        if self.rng.bool() { graph.after(&[normal, pad]) } else { normal }
    }

    /// The successors of each block. Loops may have several ways in, and the last block no way.
    fn tangle(&mut self) -> Vec<Vec<usize>> {
        let count = self.pick(&[1, 1, 1, 3, 3, 4, 4, 5, 6, 8]);
        let mut successors = vec![Vec::new(); count];
        for to in 1..count {
            let from = to - 1 - if self.chance(70) { 0 } else { self.rng.usize(..to.min(3)) };
            successors[from].push(to);
        }
        let loops = self.pick(&[0, 0, 40, 70]);
        for (from, targets) in successors.iter_mut().enumerate().take(count - 1) {
            let edges = self.pick(&[1, 1, 2, 2, 2, 2, 2, 2, 3, 4]);
            while targets.len() < edges {
                let back = from > 0 && self.chance(loops);
                targets.push(self.rng.usize(if back { 1..from + 1 } else { from + 1..count }));
            }
            self.rng.shuffle(targets);
        }
        if count > 1 && self.chance(5) {
            successors.push(vec![self.rng.usize(1..=count)]);
        }
        successors
    }
}
