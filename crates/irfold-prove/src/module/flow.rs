//! A function's control flow: order, predecessors and dominators.

use std::ops::Range;

use foldhash::HashMap;
use irfold::{Block, Function};

/// The blocks that can be reached, numbered in reverse postorder.
pub(super) struct Flow<'m> {
    pub(super) blocks: Vec<Block<'m>>,
    numbers: HashMap<Block<'m>, usize>,
    /// In order, without repeats.
    pub(super) predecessors: Vec<Vec<usize>>,
    /// The immediate dominator of each block. The entry has itself.
    pub(super) dominator: Vec<usize>,
    /// Each block's subtree, as positions in a preorder of the dominator tree.
    subtrees: Vec<Range<usize>>,
}

impl<'m> Flow<'m> {
    pub(super) fn new(
        function: Function<'m>,
        successors: impl Fn(Block<'m>) -> Vec<Block<'m>>,
    ) -> Self {
        let (mut numbers, mut blocks, mut discoveries) =
            (HashMap::default(), Vec::new(), Vec::new());
        let mut stack: Vec<_> =
            function.blocks().take(1).map(|entry| (entry, Some(entry))).collect();
        while let Some((block, parent)) = stack.pop() {
            let Some(parent) = parent else {
                blocks.push(block);
                continue;
            };
            if numbers.insert(block, 0).is_none() {
                discoveries.push([block, parent]);
                stack.push((block, None));
                stack.extend(successors(block).into_iter().map(|next| (next, Some(block))));
            }
        }
        blocks.reverse();
        numbers.extend(blocks.iter().copied().zip(0..));
        let mut predecessors = vec![Vec::new(); blocks.len()];
        for (from, &block) in blocks.iter().enumerate() {
            for to in successors(block) {
                predecessors[numbers[&to]].push(from);
            }
        }
        predecessors.iter_mut().for_each(Vec::dedup);
        let search: Vec<_> =
            discoveries.iter().map(|pair| pair.map(|block| numbers[&block])).collect();
        let dominator = dominators(&search, &predecessors);
        Self { blocks, numbers, subtrees: subtrees(&dominator), dominator, predecessors }
    }

    pub(super) fn number(&self, block: Block<'m>) -> Option<usize> {
        self.numbers.get(&block).copied()
    }

    /// Whether an edge goes back to `block`.
    pub(super) fn is_in_cycle(&self, block: usize) -> bool {
        self.predecessors[block].last().is_some_and(|&from| from >= block)
    }

    /// `block` and its dominators, nearest first.
    pub(super) fn chain(&self, block: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(block), |&block| (block > 0).then(|| self.dominator[block]))
    }

    pub(super) fn dominates(&self, above: usize, block: usize) -> bool {
        self.subtrees[above].contains(&self.subtrees[block].start)
    }
}

/// Lays out the tree in which each block but the first has the parent `dominator[block] < block`.
fn subtrees(dominator: &[usize]) -> Vec<Range<usize>> {
    let mut sizes = vec![1; dominator.len()];
    for block in (1..sizes.len()).rev() {
        sizes[dominator[block]] += sizes[block];
    }
    // Each range grows from the block itself, as its children take their places.
    let mut subtrees = vec![Range { start: 0, end: 1 }; sizes.len()];
    for block in 1..sizes.len() {
        let start = subtrees[dominator[block]].end;
        subtrees[dominator[block]].end += sizes[block];
        subtrees[block] = start..start + 1;
    }
    subtrees
}

/// The simple algorithm of Lengauer and Tarjan. `search` has each block with its parent, in the
/// order that a depth-first search found them. Inside, a block is known by its place in that.
fn dominators(search: &[[usize; 2]], predecessors: &[Vec<usize>]) -> Vec<usize> {
    let mut place = vec![0; search.len()];
    search.iter().enumerate().for_each(|(at, &[block, _])| place[block] = at);
    let parent: Vec<_> = search.iter().map(|&[_, parent]| place[parent]).collect();
    let own: Vec<_> = (0..search.len()).collect();
    let mut forest = Forest { ancestor: parent.clone(), least: own.clone(), semidominator: own };
    let (mut above, mut waiting) = (vec![0; search.len()], vec![Vec::new(); search.len()]);
    for block in (1..search.len()).rev() {
        for &from in &predecessors[search[block][0]] {
            let least = forest.least_on_path(place[from], block + 1);
            forest.semidominator[block] =
                forest.semidominator[block].min(forest.semidominator[least]);
        }
        waiting[forest.semidominator[block]].push(block);
        for below in std::mem::take(&mut waiting[parent[block]]) {
            let least = forest.least_on_path(below, block);
            let is_direct = forest.semidominator[least] == parent[block];
            above[below] = if is_direct { parent[block] } else { least };
        }
    }
    for block in 1..search.len() {
        if above[block] != forest.semidominator[block] {
            above[block] = above[above[block]];
        }
    }
    place.iter().map(|&at| search[above[at]][0]).collect()
}

/// The tree of a depth-first search, with its paths compressed.
struct Forest {
    ancestor: Vec<usize>,
    /// The block with the least semidominator, from each block up to but without its `ancestor`.
    least: Vec<usize>,
    semidominator: Vec<usize>,
}

impl Forest {
    /// Of `block` and its ancestors from `linked` on, the one with the least semidominator.
    fn least_on_path(&mut self, block: usize, linked: usize) -> usize {
        let up = |&below: &usize| Some(self.ancestor[below]).filter(|&above| above >= linked);
        let path: Vec<_> = std::iter::successors(Some(block), up).collect();
        for &[below, above] in path.array_windows().rev() {
            if self.semidominator[self.least[above]] < self.semidominator[self.least[below]] {
                self.least[below] = self.least[above];
            }
            self.ancestor[below] = self.ancestor[above];
        }
        self.least[block]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_dominates_those_that_cannot_be_reached_without_it() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let count = random.usize(2..14);
            let block = |at| {
                let [a, b] = [(); 2].map(|()| random.usize(1..count));
                format!("b{at}: br i1 %c, label %b{a}, label %b{b}\n")
            };
            let body: String = (0..count).map(block).collect();
            let module =
                irfold::Module::parse(format!("define void @f(i1 %c) {{ {body} }}")).unwrap();
            let function = module.function("f").unwrap();
            let flow = Flow::new(function, Block::successors);
            for (above, &closed) in flow.blocks.iter().enumerate() {
                let without = Flow::new(function, |block| {
                    if block == closed { Vec::new() } else { block.successors() }
                });
                for (below, &block) in flow.blocks.iter().enumerate() {
                    let expected = below == above || without.number(block).is_none();
                    assert_eq!(flow.dominates(above, below), expected, "{body}");
                }
            }
        }
    }
}
