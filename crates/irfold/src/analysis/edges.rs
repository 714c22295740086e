//! Which edges may be taken, and so which blocks may be reached: the executable edges of LLVM's
//! `SCCP`. Each edge counts until the facts rule it out, and is then cut for every later sweep.

use super::code::Code;
use super::context::Context;
use super::domain::IntFacts;
use super::facts;
use super::flow::Flow;
use crate::ir::{BlockId, Function, InstId, Op, Opcode, Table, Value};
use crate::num::Int;

#[derive(Debug, Default)]
pub(super) struct Edges {
    /// For each edge of the flow, whether it is known never to be taken.
    cut: Vec<bool>,
    /// For each block, whether any edge into it is cut.
    loses_edge: Table<BlockId, bool>,
    /// For each block, whether it may be reached.
    live: Table<BlockId, bool>,
    /// Whether a `br` is decided by the facts about its condition, where that has not been folded.
    decides_branches: bool,
}

impl Edges {
    /// Lets every edge of a new function be taken.
    pub(super) fn begin(&mut self, function: &Function, flow: &Flow) {
        self.loses_edge.reset(function.block_count(), false);
        self.decides_branches = false;
        self.cut.clear();
        self.cut.resize(flow.edge_count(), false);
    }

    pub(super) fn decide_branches(&mut self) {
        self.decides_branches = true;
    }

    /// Whether the facts about its first operand may rule out some edges of `terminator`.
    #[inline]
    pub(super) fn may_be_decided(&self, terminator: Op<'_>) -> bool {
        match (terminator.opcode, terminator.operands) {
            (Opcode::Br, [condition]) => self.decides_branches || condition.is_const(),
            (opcode, _) => opcode == Opcode::Switch,
        }
    }

    /// Whether the last sweep has left open that control passes from `from` to `to`.
    pub(super) fn is_open(&self, flow: &Flow, from: BlockId, to: BlockId) -> bool {
        !self.loses_edge[to] || self.cut[flow.edges_between(from, to)].first() != Some(&true)
    }

    pub(super) fn rewind(&mut self) {
        self.live.reset(self.loses_edge.len(), true);
    }

    #[inline]
    pub(super) fn is_live(&self, block: BlockId) -> bool {
        self.live[block]
    }

    #[inline]
    pub(super) fn set_live(&mut self, block: BlockId, live: bool) {
        self.live[block] = live;
    }
}

/// Whether some edge that may be taken leads to `block` from outside the blocks that it dominates.
#[inline]
pub(super) fn may_enter(cx: &Context<'_>, block: BlockId) -> bool {
    cx.flow().is_reachable(block) && !cx.state.edges.loses_edge[block] || keeps_an_entry(cx, block)
}

fn keeps_an_entry(cx: &Context<'_>, block: BlockId) -> bool {
    let range = cx.flow().edges_into(block);
    let mut edges = cx.flow().edges(range.clone()).iter().zip(&cx.state.edges.cut[range]);
    edges.any(|(edge, &cut)| !cut && !cx.flow().dominates(block, edge.from))
}

/// Whether control may pass from `from` to `to`, as far as is known. In a block that is never
/// reached every edge counts, which keeps its phis meaningful.
#[inline]
pub(super) fn takes_edge(cx: &Context<'_>, from: BlockId, to: BlockId) -> bool {
    !cx.state.edges.loses_edge.get(to).is_some_and(|&loses| loses) && cx.flow().is_reachable(from)
        || takes_doubtful_edge(cx, from, to)
}

fn takes_doubtful_edge(cx: &Context<'_>, from: BlockId, to: BlockId) -> bool {
    let (edges, Edges { cut, live, .. }) = (cx.flow().edges_between(from, to), &cx.state.edges);
    !cx.flow().is_reachable(to) || !edges.is_empty() && (!live[to] || !cut[edges.start])
}

/// Cuts the edges out of `block` that its `test` cannot choose, or all unless its end is `live`.
/// Says whether a back edge is among them.
pub(super) fn cut_exits(
    cx: &mut Context<'_>,
    block: BlockId,
    live: bool,
    test: Option<InstId>,
) -> bool {
    let mut cut_back_edge = false;
    let known = test.map(|test| cx.function.op(test));
    let known = known
        .map(|op| (op, facts::int_facts(cx, op.operands[0]).clone()))
        .filter(|(_, facts)| !facts.is_unknown());
    for (slot, &to) in
        cx.function.successors(block).iter().enumerate().filter(|_| !live || known.is_some())
    {
        let edges = cx.flow().edges_between(block, to);
        if cx.flow().edges(edges.clone())[0].slot as usize != slot
            || cx.state.edges.cut[edges.start]
        {
            continue;
        }
        let possible = |(op, facts): &(_, _)| {
            let mut edges = cx.flow().edges(edges.clone()).iter();
            edges.any(|edge| may_choose(cx, *op, facts, edge.slot as usize))
        };
        if !live || !known.as_ref().is_some_and(possible) {
            cx.state.edges.cut[edges].fill(true);
            cx.state.edges.loses_edge[to] = true;
            cut_back_edge |= cx.flow().is_back_edge(block, to);
        }
    }
    cut_back_edge
}

/// Whether a `br` or `switch` on a value within `facts` may go to its successor `slot`.
fn may_choose(code: &Code<'_>, terminator: Op<'_>, facts: &IntFacts, slot: usize) -> bool {
    let case = |&case: &Value| code.as_int(case);
    match (terminator.opcode, slot) {
        (Opcode::Br, _) => facts.contains(&Int::from_bool(slot == 0)),
        (_, 0) => facts.as_constant().is_none_or(|value| {
            !terminator.operands[1..].iter().filter_map(case).any(|case| case == value)
        }),
        _ => case(&terminator.operands[slot]).is_none_or(|case| facts.contains(case)),
    }
}
