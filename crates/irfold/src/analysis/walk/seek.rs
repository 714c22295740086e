//! Goes to any place in a function, for a caller that does not follow the walk's order.

use std::iter::successors;

use super::Walker;
use crate::analysis::facts;
use crate::analysis::questions::Analysis;
use crate::ir::{BlockId, InstId};

impl Walker<'_> {
    /// Walks the whole function once, which finds the facts about its phis and edges.
    pub(crate) fn survey(&mut self, analysis: &mut Analysis<'_>) {
        for position in 0..analysis.flow().order().len() {
            let block = analysis.flow().order()[position];
            self.enter(analysis, block);
            self.replay(analysis, analysis.function.first(block), None);
            self.leave(analysis, block);
        }
    }

    /// After [`Self::survey`], goes from before `from` (at first, from nowhere) to before `to`.
    pub(crate) fn seek(&mut self, analysis: &mut Analysis<'_>, from: Option<InstId>, to: InstId) {
        let (function, target) = (analysis.function, analysis.function[to].block);
        analysis.cx.state.budget.refill(function.len());
        match from.filter(|&from| {
            function[from].block != target || function.position(from) <= function.position(to)
        }) {
            Some(from) if function[from].block == target => {
                return self.replay(analysis, Some(from), Some(to));
            }
            Some(from) if analysis.flow().dominates(function[from].block, target) => {
                self.replay(analysis, Some(from), None)
            }
            _ => {}
        }
        self.close_blocks(&mut analysis.cx, |flow, open| {
            open != target && flow.dominates(open, target)
        });
        let (flow, open) = (analysis.flow(), self.open_blocks.last().map(|entry| entry.0));
        let above = successors(flow.dominator(target), |&block| flow.dominator(block));
        let path: Vec<BlockId> = above.take_while(|&block| Some(block) != open).collect();
        for block in path.into_iter().rev() {
            self.enter(analysis, block);
            self.replay(analysis, function.first(block), None);
        }
        self.enter(analysis, target);
        self.replay(analysis, function.first(target), Some(to));
    }

    /// Passes the instructions from `first` up to `end`, or to the end of their block.
    fn replay(&mut self, analysis: &mut Analysis<'_>, first: Option<InstId>, end: Option<InstId>) {
        let function = analysis.function;
        let insts = successors(first, |&inst| function.next(inst));
        for inst in insts.take_while(|&inst| Some(inst) != end) {
            facts::define(&mut analysis.cx, inst);
            self.pass(analysis, inst);
        }
    }
}
