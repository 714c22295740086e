//! The order of a function's blocks and instructions, apart from their identity: Cranelift's `Layout`.
//!
//! Both are doubly linked, so inserting or removing one moves nothing else. Each instruction also
//! has a sequence number, so that two in one block are compared without a walk.

use crate::ir::{BlockId, InstId, Table};

/// Where an instruction stands in its block. A later one has a greater position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position(u64);

impl Position {
    /// Before every instruction, as the parameters are.
    pub(crate) const START: Self = Self(0);
    pub(crate) const END: Self = Self(u64::MAX);
    /// The gap that appending leaves for later insertions.
    const STRIDE: u64 = 1 << 24;

    /// After this instruction, and no later than the next.
    pub(crate) fn just_after(self) -> Self {
        Self(self.0 + 1)
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct InstNode {
    previous: Option<InstId>,
    next: Option<InstId>,
    position: Position,
}

#[derive(Clone, Copy, Debug, Default)]
struct BlockNode {
    previous: Option<BlockId>,
    next: Option<BlockId>,
    first: Option<InstId>,
    last: Option<InstId>,
    is_placed: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    insts: Table<InstId, InstNode>,
    blocks: Table<BlockId, BlockNode>,
    last_block: Option<BlockId>,
}

/// Blocks.
impl Layout {
    pub(super) fn clear(&mut self) {
        self.insts.clear();
        self.blocks.clear();
        self.last_block = None;
    }

    pub(super) fn block_ids(&self) -> impl ExactSizeIterator<Item = BlockId> + use<> {
        self.blocks.ids()
    }

    /// An empty block that has no place yet.
    #[inline]
    pub(super) fn new_block(&mut self) -> BlockId {
        self.blocks.push(BlockNode::default())
    }

    #[inline]
    pub(super) fn has_block(&self, block: BlockId) -> bool {
        self.blocks[block].is_placed
    }

    #[inline]
    pub(super) fn next_block(&self, block: BlockId) -> Option<BlockId> {
        self.blocks[block].next
    }

    #[inline]
    pub(super) fn append_block(&mut self, block: BlockId) {
        self.place_block(block, self.last_block);
    }

    /// Puts `block` after `previous`, which only the entry lacks.
    #[inline]
    pub(super) fn place_block(&mut self, block: BlockId, previous: Option<BlockId>) {
        let next = previous.and_then(|previous| self.blocks[previous].next.replace(block));
        match next {
            Some(next) => self.blocks[next].previous = Some(block),
            None => self.last_block = Some(block),
        }
        let node = &mut self.blocks[block];
        (node.previous, node.next, node.is_placed) = (previous, next, true);
    }

    pub(super) fn remove_block(&mut self, block: BlockId) {
        let BlockNode { previous, next, .. } = self.blocks[block];
        self.blocks[previous.expect("the entry block stays")].next = next;
        match next {
            Some(next) => self.blocks[next].previous = previous,
            None => self.last_block = previous,
        }
        self.blocks[block].is_placed = false;
    }
}

/// Instructions.
impl Layout {
    /// Makes room for the next id, which is in no block yet.
    #[inline]
    pub(super) fn new_inst(&mut self) {
        self.insts.push(InstNode::default());
    }

    #[inline]
    pub(super) fn first(&self, block: BlockId) -> Option<InstId> {
        self.blocks[block].first
    }

    #[inline]
    pub(super) fn last(&self, block: BlockId) -> Option<InstId> {
        self.blocks[block].last
    }

    #[inline]
    pub(super) fn next(&self, inst: InstId) -> Option<InstId> {
        self.insts[inst].next
    }

    #[inline]
    pub(super) fn previous(&self, inst: InstId) -> Option<InstId> {
        self.insts[inst].previous
    }

    #[inline]
    pub(super) fn position(&self, inst: InstId) -> Position {
        self.insts[inst].position
    }

    #[inline(always)]
    pub(super) fn append(&mut self, inst: InstId, block: BlockId) {
        let previous = self.blocks[block].last.replace(inst);
        let before = self.link_after(previous, block, Some(inst));
        let position = Position(before.0 + Position::STRIDE);
        self.insts[inst] = InstNode { previous, next: None, position };
    }

    /// Puts `inst` into `block` before `next`, or else at the end.
    pub(super) fn insert(&mut self, inst: InstId, block: BlockId, next: Option<InstId>) {
        let Some(next) = next else { return self.append(inst, block) };
        let previous = self.insts[next].previous.replace(inst);
        let before = self.link_after(previous, block, Some(inst));
        self.insts[inst] = InstNode { previous, next: Some(next), position: before };
        self.spread_from(inst);
    }

    /// The links of `inst` itself stay, so a walk that has just reached it can go on.
    #[inline]
    pub(super) fn remove(&mut self, inst: InstId, block: BlockId) {
        let InstNode { previous, next, .. } = self.insts[inst];
        self.link_after(previous, block, next);
        match next {
            Some(next) => self.insts[next].previous = previous,
            None => self.blocks[block].last = previous,
        }
    }

    /// Makes `next` follow `previous`, or else start `block`. Gives the position before it.
    #[inline(always)]
    fn link_after(
        &mut self,
        previous: Option<InstId>,
        block: BlockId,
        next: Option<InstId>,
    ) -> Position {
        let Some(previous) = previous else {
            self.blocks[block].first = next;
            return Position::START;
        };
        self.insts[previous].next = next;
        self.insts[previous].position
    }

    /// Gives `first`, which has the position of its predecessor, one of its own. If there is no
    /// gap, the next few are spread out too: as many as make the room greater than their number
    /// squared. By Dietz and Sleator, that costs amortised logarithmic time.
    fn spread_from(&mut self, first: InstId) {
        let base = self.insts[first].position.0;
        let (mut count, mut end) = (1, self.next(first));
        let step = loop {
            let Some(bound) = end else { break Position::STRIDE };
            let room = self.insts[bound].position.0 - base;
            if room > (count + 1) * (count + 1) {
                break room / (count + 1);
            }
            (count, end) = (count + 1, self.next(bound));
        };
        let mut inst = first;
        for rank in 1..=count {
            self.insts[inst].position = Position(base + rank * step);
            inst = self.next(inst).unwrap_or(inst);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::Id;

    #[test]
    fn positions_rise_whatever_is_inserted_and_removed() {
        let (mut layout, mut model) = (Layout::default(), Vec::new());
        let block = layout.new_block();
        let mut random = 1_usize;
        for inst in (0..3000).map(InstId::new) {
            random = (random * 75 + 74) % 65_537;
            // Most go to the same few places, which uses up the gaps there.
            let at = [0, 1, model.len() / 2, random][random % 4] % (model.len() + 1);
            layout.new_inst();
            layout.insert(inst, block, model.get(at).copied());
            model.insert(at, inst);
            if random.is_multiple_of(7) {
                layout.remove(model.remove(random % model.len()), block);
            }
        }
        let walk = |from, step: fn(&Layout, InstId) -> Option<InstId>| -> Vec<_> {
            std::iter::successors(from, |&inst| step(&layout, inst)).collect()
        };
        assert_eq!(walk(layout.first(block), Layout::next), model);
        assert!(walk(layout.last(block), Layout::previous).iter().eq(model.iter().rev()));
        assert!(model.is_sorted_by(|&a, &b| layout.position(a) < layout.position(b)));
        assert!(layout.position(model[0]) > Position::START);
    }
}
