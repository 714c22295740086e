//! Goes to any place in a function, for a caller that does not follow the walk's order.

use std::iter::successors;

use super::Analysis;
use crate::ir::{BlockId, InstId};

impl Analysis<'_> {
    /// Walks the whole function once, which finds the facts about its phis and edges.
    pub(crate) fn survey(&mut self) {
        for position in 0..self.flow().order().len() {
            let block = self.flow().order()[position];
            self.enter(block);
            self.replay(self.function.first(block), None);
            self.leave(block);
        }
    }

    /// After [`Self::survey`], goes from before `from` (at first, from nowhere) to before `to`.
    pub(crate) fn seek(&mut self, from: Option<InstId>, to: InstId) {
        let (function, target) = (self.function, self.function[to].block);
        self.state.cache.refuel();
        match from.filter(|&from| {
            function[from].block != target || function.position(from) <= function.position(to)
        }) {
            Some(from) if function[from].block == target => {
                return self.replay(Some(from), Some(to));
            }
            Some(from) if self.flow().dominates(function[from].block, target) => {
                self.replay(Some(from), None)
            }
            _ => {}
        }
        self.close_blocks(|flow, open| open != target && flow.dominates(open, target));
        let open = self.state.open_blocks.last().map(|entry| entry.0);
        let above =
            successors(self.flow().dominator(target), |&block| self.flow().dominator(block));
        let path: Vec<BlockId> = above.take_while(|&block| Some(block) != open).collect();
        for block in path.into_iter().rev() {
            self.enter(block);
            self.replay(function.first(block), None);
        }
        self.enter(target);
        self.replay(function.first(target), Some(to));
    }

    /// Passes the instructions from `first` up to `end`, or to the end of their block.
    fn replay(&mut self, first: Option<InstId>, end: Option<InstId>) {
        let function = self.function;
        for inst in
            successors(first, |&inst| function.next(inst)).take_while(|&inst| Some(inst) != end)
        {
            self.define(inst);
            self.pass(inst);
        }
    }
}
