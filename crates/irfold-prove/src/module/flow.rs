//! A function's control flow: order, predecessors and dominators.

use foldhash::HashMap;
use irfold::{Block, Function};

/// The blocks that can be reached, numbered in reverse postorder.
pub(super) struct Flow<'m> {
    pub(super) blocks: Vec<Block<'m>>,
    numbers: HashMap<Block<'m>, usize>,
    /// Without repeats.
    pub(super) predecessors: Vec<Vec<usize>>,
    /// The immediate dominator of each block. The entry has itself.
    pub(super) dominator: Vec<usize>,
}

impl<'m> Flow<'m> {
    pub(super) fn new(
        function: Function<'m>,
        successors: impl Fn(Block<'m>) -> Vec<Block<'m>>,
    ) -> Self {
        let mut numbers = HashMap::default();
        let mut blocks = Vec::new();
        let mut stack: Vec<_> = function.blocks().take(1).map(|entry| (entry, false)).collect();
        while let Some((block, finished)) = stack.pop() {
            if finished {
                blocks.push(block);
            } else if numbers.insert(block, 0).is_none() {
                stack.push((block, true));
                stack.extend(successors(block).into_iter().map(|next| (next, false)));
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
        Self { blocks, numbers, dominator: dominators(&predecessors), predecessors }
    }

    pub(super) fn number(&self, block: Block<'m>) -> Option<usize> {
        self.numbers.get(&block).copied()
    }

    /// Whether an edge goes back to `block`.
    pub(super) fn is_in_cycle(&self, block: usize) -> bool {
        self.predecessors[block].iter().any(|&from| from >= block)
    }

    /// `block` and its dominators, nearest first.
    pub(super) fn chain(&self, block: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(block), |&block| (block > 0).then(|| self.dominator[block]))
    }

    pub(super) fn dominates(&self, above: usize, block: usize) -> bool {
        self.chain(block).find(|&block| block <= above) == Some(above)
    }
}

/// The iterative algorithm of Cooper, Harvey and Kennedy.
fn dominators(predecessors: &[Vec<usize>]) -> Vec<usize> {
    // Each block but the entry starts with its first predecessor, which comes before it.
    let mut dominator: Vec<_> =
        predecessors.iter().map(|from| from.first().copied().unwrap_or(0)).collect();
    dominator[0] = 0;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (block, predecessors) in predecessors.iter().enumerate().skip(1) {
            let common = predecessors.iter().fold(dominator[block], |mut a, &(mut b)| {
                while a != b {
                    (a, b) = (a.min(b), dominator[a.max(b)]);
                }
                a
            });
            changed |= std::mem::replace(&mut dominator[block], common) != common;
        }
    }
    dominator
}
